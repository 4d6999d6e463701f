//! The capture format, as a reader and a writer of files meet it.

mod agreement;
mod format;
mod reading;

use std::io::Cursor;

use footfall_capture::{Entry, Line, Reader};

fn reader(bytes: impl Into<Vec<u8>>) -> Reader {
    Reader::new("test.jsonl", Cursor::new(bytes.into())).unwrap()
}

fn entry(line: &str) -> Entry {
    match reader(line).next().unwrap().unwrap() {
        Line::Entry(entry) => entry,
        other => panic!("not a command: {other:?}"),
    }
}
