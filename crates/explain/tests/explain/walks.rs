use footfall_engine::host::QueryWalk;
use footfall_explain::Explanation;
use footfall_physics::Position;

use crate::harness::*;

fn walk(from: Position, to: Position) -> Explanation {
    let mut village = TestVillage::new();
    let from = village.stand(from);
    village.explain(QueryWalk { object: human(PLAYER), from, to, speed: 4.0 })
}

#[test]
fn a_walk_upstairs_lists_the_rooms_on_its_route() {
    let explanation = walk(SITES.hall, SITES.upstairs);
    assert_says(explanation.summary(), &format!("and arrived at {}", SITES.upstairs.cell));
    let route = json(&explanation)["facts"]["Route"].clone();
    assert_says(route.as_str().unwrap(), &format!("\n{}", SITES.stairs_top.cell));
    assert!(json(&explanation)["route"].as_array().unwrap().len() > 10);
    assert_eq!(drawn(&explanation.svg(), "path"), 2);
}

#[test]
fn a_walk_that_a_door_shuts_out_names_and_draws_it() {
    let explanation = walk(SITES.dungeon_ramp_foot, SITES.dungeon_vault);
    assert_says(explanation.summary(), "the only route leads through closed door 0x7000000A");
    assert!(drawn(&explanation.svg(), "culprit") > 0);
}
