use footfall_capture::{Score, difference};
use serde_json::{Value, json};

use crate::entry;

fn field(expected: Value, actual: Value) -> Option<String> {
    difference(&expected, &actual).map(|miss| miss.field)
}

#[test]
fn answers_agree_within_the_tolerances_and_no_further() {
    let cases = [
        ("origin", json!([1, 2, 3]), json!([1.0005, 2.0005, 3]), json!([1.0008, 2.0008, 3])),
        ("velocity", Value::Null, json!([0.009, 0, 0]), json!([0.011, 0, 0])),
        ("collided", json!(["0x0A", "0x0B"]), json!(["0xb", "0xa"]), json!(["0x0A"])),
        ("flags", json!(["a", "b"]), json!(["b", "a"]), json!(["a"])),
        ("normal", json!([0, 0, 1]), json!([0.0009, 0.0009, 1]), Value::Null),
        ("verdict", json!("accept"), json!("accept"), json!("reject")),
        ("rotation", Value::Null, json!({"w": -1, "x": 0, "y": 0, "z": 0}), json!({"w": 1})),
    ];
    for (name, recorded, near, far) in cases {
        assert_eq!(field(json!({name: recorded}), json!({name: near})), None, "{name}");
        assert_eq!(field(json!({name: recorded}), json!({name: far})).unwrap(), name);
    }
}

#[test]
fn planes_are_compared_at_the_body_in_the_landblock_of_the_contact() {
    let body = |plane: Value| {
        json!({"cell": "0x02010001", "origin": [8, 0, 0],
               "contact_cell": "0x01010039", "contact_plane": plane})
    };
    let level = || body(json!([0, 0, 1, 0]));
    assert_eq!(field(level(), body(json!([0.0005, 0, 1, -0.1]))), None);
    assert_eq!(field(level(), body(json!([0.0005, 0, 1, -0.004]))).unwrap(), "contact_plane");
}

#[test]
fn statics_agree_in_any_order() {
    let tree = |x: u8| json!({"setup": "0x02000001", "cell": "0x01010001", "origin": [x, 0, 0]});
    let trees = |xs: &[u8]| json!({"statics": xs.iter().copied().map(tree).collect::<Value>()});
    assert_eq!(field(trees(&[1, 2]), trees(&[2, 1])), None);
    assert!(field(trees(&[1, 1]), trees(&[1, 2])).is_some());
    assert!(field(trees(&[1]), trees(&[1, 2])).is_some());
}

fn height_query(marks: &str) -> footfall_capture::Entry {
    entry(&format!(r#"{{"op":"get","id":"0x1","name":"q","result":{{"height":1}}{marks}}}"#))
}

#[test]
fn fragile_and_defective_results_are_not_scored() {
    let mut score = Score::new(false);
    assert!(score.add(&height_query(r#","fragile":true"#), "{}").is_none());
    assert!(score.add(&height_query(r#","defect":"embedded""#), "{}").is_none());
    assert!(score.add(&height_query(""), r#"{"height":1.0001}"#).is_none());
    assert!(score.add(&height_query(""), "{}").is_some());
    assert!(score.scored().reaches(50.0) && !score.scored().reaches(50.1));
    assert!(
        score.to_string().ends_with("defect (not scored): 0/1 agree\nagreement: 1/2 = 50.000%")
    );
}

#[test]
fn an_exact_score_misses_the_last_bit_but_allows_a_newer_field() {
    let mut score = Score::new(true);
    assert!(score.add(&height_query(""), r#"{"height":1.0000001}"#).is_some());
    assert!(score.add(&height_query(""), r#"{"height":1,"later":2}"#).is_none());
}
