//! The capture reader. Whatever it reads must be written and read again unchanged, and must be safe
//! to score and to carry out on a world.
#![no_main]

use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use footfall_builder::Landscape;
use footfall_capture::{Entry, Line, Reader, Score, refusal_json, request_line, result_json};
use footfall_engine::host::{Limits, Session, Universe};
use footfall_physics::RuleSet;
use libfuzzer_sys::fuzz_target;

const STORED: &str = include_str!("../../crates/capture/tests/capture/format-1.jsonl");
const VIOLATION: &str = include_str!("../../crates/capture/tests/capture/format-1-violation.jsonl");
/// Small, so that a little gzip cannot make an input slow.
const LINE_BYTES: usize = 1 << 14;
const LINES: usize = 100;

static UNIVERSE: LazyLock<Universe> =
    LazyLock::new(|| Universe::new(Arc::new(Landscape::flat()), Limits::default()));

fn seeds() -> Vec<Vec<u8>> {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    std::io::Write::write_all(&mut gzip, STORED.as_bytes()).expect("memory is writable");
    let whole = [
        STORED.into(),
        VIOLATION.into(),
        utf16(STORED),
        gzip.finish().expect("memory is writable"),
    ];
    STORED.lines().map(Vec::from).chain(whole).collect()
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = Line> + use<> {
    let reader = Reader::new("input", Cursor::new(bytes.to_vec()));
    reader.into_iter().flat_map(|reader| reader.max_line_bytes(LINE_BYTES)).flatten().take(LINES)
}

fn exercise(session: &mut Session, entry: &Entry) {
    let Ok(request) = &entry.request else { return };
    let result = match session.execute(request) {
        Ok(reply) => {
            let written = request_line(request, None);
            if written.len() <= LINE_BYTES {
                let Some(Line::Entry(again)) = lines(written.as_bytes()).next() else {
                    panic!("{written} cannot be read");
                };
                assert_eq!(again.request.as_ref(), Ok(request));
            }
            result_json(&request.command, &reply)
        }
        Err(refusal) => refusal_json(refusal),
    };
    Score::new(true).add(entry, &result);
}

fuzz_target!(init: footfall_fuzz::seed("capture", seeds()), |input: &[u8]| {
    let world = UNIVERSE.create_world("fuzz", RuleSet::Retail).expect("the last one was dropped");
    let mut session = Session::new(world);
    for line in lines(input) {
        if let Line::Entry(entry) = line {
            exercise(&mut session, &entry);
        }
    }
    UNIVERSE.drop_world("fuzz").expect("it was just made");
    // Inputs name landblocks all over the map.
    if UNIVERSE.atlas().held_landblocks().len() > 200 {
        UNIVERSE.evict_idle();
    }
});
