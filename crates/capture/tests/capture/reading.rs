use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use footfall_capture::{Line, Reader};

use crate::reader;

const CLEAN: &str = r#"{"op":"header","version":1,"world":"Dereth é"}
{"op":"despawn","id":"0x7A9B4001"}
{"op":"ground","name":"höhe 𝄞","landblock":"0xA9B4FFFF","point":[-1.5,1e-5],"fragile":true}
"#;

fn lines(bytes: impl Into<Vec<u8>>) -> Vec<Line> {
    reader(bytes).collect::<Result<_, _>>().unwrap()
}

fn error(bytes: impl Into<Vec<u8>>) -> String {
    reader(bytes).find_map(Result::err).unwrap().to_string()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let with_bom = format!("\u{FEFF}{}", CLEAN.replace('\n', "\r\n"));
    let saved: [(&str, Vec<u8>); _] = [
        ("gzip", gzip(CLEAN.as_bytes())),
        ("BOM and CRLF", with_bom.clone().into()),
        ("CR", CLEAN.replace('\n', "\r").into()),
        ("UTF-16 LE", utf16(&with_bom, u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&with_bom, u16::to_be_bytes)),
        ("upper-case names", CLEAN.replace("despawn", "Despawn").into()),
        ("gzipped UTF-16", gzip(&utf16(&with_bom, u16::to_le_bytes))),
        ("lower-case hex", CLEAN.replace("A9B4FFFF", "a9b4ffff").into()),
        ("a whole number with a point", CLEAN.replace(":1,", ":1.0,").into()),
        ("no last line break", CLEAN.trim_end().into()),
        ("blank lines after", format!("{CLEAN}\n \t\n").into()),
        ("unknown fields", CLEAN.replace('{', r#"{"later":[{"x":null}],"#).into()),
    ];
    for (how, bytes) in saved {
        assert_eq!(lines(bytes), lines(CLEAN), "{how}");
    }
}

#[test]
fn a_file_cut_at_any_byte_reads_up_to_its_last_whole_line() {
    let whole = lines(CLEAN);
    let encodings: [fn(&str) -> Vec<u8>; _] = [
        |text| text.into(),
        |text| utf16(&format!("\u{FEFF}{text}"), u16::to_le_bytes),
        // Stored without compression, and with its trailer of 8 bytes dropped.
        |text| gzip(text.as_bytes()).split_last_chunk::<8>().unwrap().0.into(),
    ];
    for encode in encodings {
        let last_line = CLEAN.rfind("{\"op").unwrap();
        for end in encode(&CLEAN[..=last_line]).len()..encode(CLEAN.trim_end()).len() {
            let mut cut = reader(&encode(CLEAN)[..end]);
            let read: Vec<_> = cut.by_ref().collect::<Result<_, _>>().unwrap();
            assert_eq!(read, whole[..2], "cut at {end}");
            assert_eq!(
                cut.cut_off().unwrap(),
                "test.jsonl: cut off after line 2; read up to there"
            );
        }
    }
}

#[test]
fn a_whole_file_is_not_called_cut_off() {
    let mut whole = reader(CLEAN.trim_end());
    assert_eq!(whole.by_ref().count(), 3);
    assert_eq!(whole.cut_off(), None);
}

#[test]
fn an_error_names_the_file_the_line_and_the_cause() {
    assert_eq!(error(""), "test.jsonl: is empty");
    assert_eq!(error("\r\n\r\n{\"op\":\"despawn\"}"), "test.jsonl:3: id: is missing");
    assert_eq!(error("{\"op\":x}\n"), "test.jsonl:1: not JSON: expected value at column 7");
    assert_eq!(error(b"{\"op\":\"\xE9\"}\n"), "test.jsonl:1: not UTF-8 or UTF-16 text");
    assert_eq!(error("[1]"), r#"test.jsonl:1: expected a JSON object on each line, found "[1]""#);
    assert!(error("{\n\"op\":\"gap\"}").contains(":1: the object does not end on its line"));
}

#[test]
fn a_newer_format_is_refused() {
    assert_eq!(
        error(r#"{"op":"header","version":2}"#),
        "test.jsonl:1: version: format 2 needs a newer footfall; this one reads up to 1"
    );
}

#[test]
fn an_endless_line_is_refused_at_the_limit() {
    let mut endless = Reader::new("x", std::io::repeat(b' ')).unwrap().max_line_bytes(100_000);
    let error = endless.next().unwrap().unwrap_err().to_string();
    assert_eq!(error, "x:1: the line is longer than the limit max-line-bytes = 100000");
    assert!(endless.next().is_none());
}

#[test]
fn a_damaged_gzip_stream_is_an_error() {
    let mut bytes = gzip(CLEAN.as_bytes());
    let checksum = bytes.len() - 8;
    bytes[checksum] ^= 1;
    let mut lines = Reader::new("x", Cursor::new(bytes)).unwrap();
    assert!(lines.find_map(Result::err).unwrap().to_string().contains("checksum"));
}

#[test]
fn a_header_tells_other_data_from_its_own() {
    let line = r#"{"op":"header","version":1,"portal_sha256":"AB","cell_sha256":"cd"}"#;
    let [Line::Header(header)] = &lines(line)[..] else { panic!() };
    assert_eq!(header.other_data("ab", "cd"), None);
    assert!(header.other_data("ab", "ce").unwrap().contains("the cell file differs"));
}
