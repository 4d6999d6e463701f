//! On the reference vectors, tracing changes no result and every query can be explained.

use std::path::PathBuf;
use std::sync::Arc;

use footfall_capture::{Line, Reader, result_json};
use footfall_dat::Dats;
use footfall_engine::host::{Limits, Session, Universe};
use footfall_explain::explain;
use footfall_physics::trace::{Event, Observer};
use footfall_physics::{Position, RuleSet};

use crate::harness::drawn;

/// One query in this many is also put into words and drawn, which takes far longer than tracing.
const SAMPLE: u64 = 101;

struct Counter(usize);

impl Observer for Counter {
    fn see(&mut self, _: &Position, _: Event) {
        self.0 += 1;
    }
}

#[test]
#[ignore = "needs the reference data in $SHARED"]
fn tracing_changes_no_result() {
    let shared = PathBuf::from(std::env::var_os("SHARED").expect("SHARED is set"));
    let dats = Dats::open(&shared.join("worlds/proving-ground")).unwrap();
    let universe = Universe::new(Arc::new(dats), Limits::default());
    let (mut queries, mut events) = (0, Counter(0));
    let files = std::fs::read_dir(shared.join("vectors")).unwrap().map(|it| it.unwrap().path());
    for file in files.filter(|path| path.extension().is_some_and(|it| it == "gz")) {
        for rules in [RuleSet::Retail, RuleSet::Ace] {
            let mut session = Session::new(universe.create_world("w", rules).unwrap());
            for line in Reader::open(&file).unwrap() {
                let Line::Entry(entry) = line.unwrap() else { continue };
                let request = entry.request.unwrap();
                let plain = session.execute(&request).unwrap();
                let Some(name) = entry.name else { continue };
                let traced = session.execute_observed(&request, &mut events).unwrap();
                assert_eq!(format!("{traced:?}"), format!("{plain:?}"), "{name} under {rules}");
                queries += 1;
                if queries % SAMPLE == 0 {
                    let explanation = explain(&mut session, &name, &request);
                    assert_eq!(explanation.result(), result_json(&request.command, &plain));
                    let (text, svg) = (explanation.to_string(), explanation.svg());
                    assert!(drawn(&svg, "summary") > 0);
                    assert!(!(text + &svg).contains("NaN"), "{name} under {rules}");
                }
            }
            universe.drop_world("w").unwrap();
        }
    }
    println!("{queries} answers compared, with {} events", events.0);
    assert!(queries > 100_000 && events.0 > 500_000);
}
