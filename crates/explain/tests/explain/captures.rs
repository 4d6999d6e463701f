use std::io::Cursor;
use std::sync::Arc;

use footfall_builder::builtin;
use footfall_capture::{Reader, request_line};
use footfall_engine::host::Command;
use footfall_explain::{Explanation, NotExplained, find};

use crate::harness::*;

/// Closed doors, a push at the inn's called `first`, its removal, and the same push called `second`.
/// Both are recorded as stopped.
fn capture(first: &str) -> String {
    let mut village = TestVillage::new();
    let query = Command::from(push(village.stand(SITES.outside_door), [0.0, 4.0, 0.0]));
    let reply = village.run(query.clone());
    let named = |name| request_line(&query.clone().into(), Some((name, &reply)));
    let mut lines: Vec<_> = doors().map(|door| request_line(&door.into(), None)).collect();
    lines.extend([
        named(first),
        request_line(&Command::Remove(INN_DOOR).into(), None),
        named("second"),
    ]);
    lines.join("\n")
}

fn explain_in(capture: String, name: Option<&str>) -> Result<Explanation, NotExplained> {
    let reader = Reader::new("test.jsonl", Cursor::new(capture)).unwrap();
    find(reader, name, Arc::new(builtin::world()), None).map(|found| found.explanation)
}

#[test]
fn a_query_is_explained_in_the_world_of_its_own_line() {
    let first = explain_in(capture("first"), Some("first")).unwrap();
    assert_says(first.summary(), "closed door");
    assert!(json(&first).get("warnings").is_none());

    let last = explain_in(capture("first"), None).unwrap();
    assert_says(last.summary(), "nothing in its way");
    assert_says(&last.to_string(), "Warning: under the retail rules it is not as recorded");
}

#[test]
fn a_wrong_name_is_answered_with_one_like_it() {
    let error = explain_in(capture("inn/First/7"), Some("first")).err().unwrap().to_string();
    assert_eq!(error, r#"test.jsonl has no query named "first"; one of its own is "inn/First/7""#);
}

#[test]
fn a_name_made_of_markup_stays_text() {
    let name = "</text><script>alert(1)</script>&\u{1B}[2J";
    let explanation = explain_in(capture(name), Some(name)).unwrap();
    let svg = explanation.svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(document.descendants().all(|node| !node.has_tag_name("script")));
    assert!(
        document
            .descendants()
            .any(|node| node.text().is_some_and(|it| it.starts_with("</text><script>")))
    );
    assert!(!explanation.to_string().contains('\u{1B}'));
}

#[test]
fn a_refused_query_is_explained_by_its_reason() {
    let line = r#"{"op":"move","name":"bad","object":{"id":"0x1","setup":"0x02000001"}}"#;
    let explanation = explain_in(line.to_owned(), Some("bad")).unwrap();
    assert_says(explanation.summary(), "refused: from");
    assert_eq!(drawn(&explanation.svg(), "summary"), 1);
}
