//! The self-test, on sound worlds and on one with a fault.

use std::io::Cursor;
use std::sync::Arc;

use footfall_builder::{Ground, Landscape, builtin};
use footfall_capture::{Line, Reader, difference, result_json};
use footfall_engine::host::{Limits, Session, Universe};
use footfall_physics::RuleSet;
use footfall_selftest::{Outcome, Trouble, play};

fn played(land: Landscape, sample: Option<usize>) -> Outcome {
    play(Arc::new(land), sample, 1, &|_, _| {}).unwrap()
}

/// Level ground, of which every third vertex each way is the bottom of a pit with steep sides.
fn pits() -> Landscape {
    let is_pit = |metres: f32| (metres / 24.0).round() as i32 % 3 == 0;
    Landscape::empty()
        .land(1, move |x, y| Ground::from(if is_pit(x) && is_pit(y) { 0.0 } else { 60.0 }))
}

#[test]
fn nothing_is_found_in_the_built_in_world() {
    let outcome = played(builtin::world(), None);

    assert!(outcome.landblocks_played > 1 && outcome.reports > 20 * outcome.players, "{outcome:?}");
    assert_eq!(outcome.findings.iter().map(|it| &it.why).next(), None);
}

#[test]
fn a_sample_is_of_the_size_asked() {
    assert_eq!(played(Landscape::flat(), Some(2)).landblocks, 2);
}

#[test]
fn a_pit_with_no_way_out_is_found_and_its_capture_replays() {
    let outcome = played(pits(), None);

    let finding =
        outcome.findings.iter().find(|it| it.trouble == Trouble::Stuck).expect("nobody is stuck");
    let universe = Universe::new(Arc::new(pits()), Limits::default());
    let mut session = Session::new(universe.create_world("replay", RuleSet::Retail).unwrap());
    let mut compared = 0;
    for line in Reader::new("finding", Cursor::new(finding.capture.clone())).unwrap() {
        let Line::Entry(entry) = line.unwrap() else { continue };
        let request = entry.request.unwrap();
        let ours = result_json(&request.command, &session.execute(&request).unwrap());
        if let Some(recorded) = entry.result {
            assert!(difference(&recorded.parse().unwrap(), &ours.parse().unwrap()).is_none());
            compared += 1;
        }
    }
    assert_eq!(compared, 1);
}
