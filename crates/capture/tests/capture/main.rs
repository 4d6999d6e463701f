//! The capture format, as a reader and a writer of files meet it.

mod agreement;
mod format;
mod reading;
mod store;

use std::io::Cursor;
use std::sync::Arc;

use footfall_builder::Landscape;
use footfall_capture::{Entry, Line, Reader, Score, result_json};
use footfall_engine::host::{Limits, Session, Universe};

fn reader(bytes: impl Into<Vec<u8>>) -> Reader {
    Reader::new("test.jsonl", Cursor::new(bytes.into())).unwrap()
}

fn entry(line: &str) -> Entry {
    match reader(line).next().unwrap().unwrap() {
        Line::Entry(entry) => entry,
        other => panic!("not a command: {other:?}"),
    }
}

/// Replays a capture on flat land, insists that each result agrees, and counts the results.
fn replay(capture: &[u8], mut score: Score) -> u64 {
    let universe = Universe::new(Arc::new(Landscape::flat()), Limits::default());
    let mut session = None;
    for (index, line) in reader(capture).enumerate() {
        match line.unwrap() {
            Line::Header(header) => {
                let world = universe.create_world(&index.to_string(), header.rules.unwrap());
                session = Some(Session::new(world.unwrap()));
            }
            Line::Gap { .. } => {}
            Line::Entry(entry) => {
                let request = entry.request.as_ref().unwrap();
                let reply = session.as_mut().unwrap().execute(request).unwrap();
                let miss = score.add(&entry, &result_json(&request.command, &reply));
                assert_eq!(miss, None, "line {}", entry.line);
            }
        }
    }
    score.scored().total
}
