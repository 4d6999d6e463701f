use footfall_builder::builtin;
use footfall_engine::host::{Command, QueryCamera, QueryPlace, QueryStep, Spawn, Update};
use footfall_physics::{Body, ObjectId, Placement, State, Vec3};

use crate::harness::*;

fn open_the_inn(village: &mut TestVillage) {
    let state = Some(State::HAS_PHYSICS_BSP | State::ETHEREAL);
    village.run(Update { id: INN_DOOR, state, ..Update::default() });
}

#[test]
fn a_closed_door_and_its_slab_are_named_and_drawn() {
    let explanation = TestVillage::new().explain_move(SITES.outside_door, [0.0, 4.0, 0.0]);

    assert_says(
        explanation.summary(),
        "Player 0x50000001 was stopped by the slab of closed door 0x70000001 (part 0, polygon ",
    );
    let hit = &json(&explanation)["hit"];
    assert_eq!((&hit["surface"]["id"], &hit["part"]), (&"0x70000001".into(), &0.into()));
    assert!(hit["normal"][1].as_f64().unwrap() < -0.99);
    assert_says(&explanation.to_string(), "step up by at most 0.60 m: nowhere to stand");
    let svg = explanation.svg();
    assert_says(&svg, ">closed door 0x70000001</text>");
    assert_eq!([drawn(&svg, "struck"), drawn(&svg, "wanted"), drawn(&svg, "path")], [2, 2, 2]);
}

#[test]
fn a_mover_that_keeps_pushing_is_still_told_of_the_door() {
    let mut village = TestVillage::new();
    let outside = village.stand(SITES.outside_door);
    let pressed = village.body_after(push(outside, [0.0, 4.0, 0.0]));

    let explanation = village.explain(push(pressed, [0.0, 0.45, 0.0]));
    assert_says(explanation.result(), "not_found");
    assert_says(explanation.summary(), "the slab of closed door 0x70000001");

    open_the_inn(&mut village);
    let explanation = village.explain(push(pressed, [0.0, 0.45, 0.0]));
    assert_says(explanation.summary(), "a slide that it remembers");
}

#[test]
fn what_was_skipped_is_told_apart_from_what_was_missed() {
    let mut village = TestVillage::new();
    let beside = village.stand(SITES.crossroads.offset(Vec3::new(2.5, 3.0, 0.0)));
    village.run(Spawn { object: human(ObjectId(0x5000_0002)), at: beside });
    let explanation = village
        .explain_move(SITES.crossroads.offset(Vec3::splat(2.0).with_z(0.0)), [0.0, 2.0, 0.0]);
    let about_the_other = |event: &&serde_json::Value| event["surface"]["id"] == "0x50000002";
    let skips = events(&explanation, "skipped");
    let reason = &skips.iter().rfind(about_the_other).unwrap()["reason"];
    assert_says(reason.as_str().unwrap(), "pass through each other");

    let explanation = village.explain_move(SITES.outside_door, [0.0, 2.51, 0.0]);
    let text = explanation.to_string();
    assert_says(&text, "skipped closed door 0x70000001: out of reach");
    assert_says(&text, "tested and missed building");
}

#[test]
fn an_open_door_is_passed_through() {
    let mut village = TestVillage::new();
    open_the_inn(&mut village);
    let explanation = village.explain_move(SITES.outside_door, [0.0, 4.9, 0.0]);
    assert_says(
        explanation.summary(),
        "with nothing in its way, passing through open door 0x70000001",
    );
    assert_eq!(drawn(&explanation.svg(), "culprit"), 0);
}

#[test]
fn stairs_show_each_step_up_and_the_polygon_stood_on() {
    let explanation = TestVillage::new().explain_move(SITES.stairs_foot, [0.0, 3.0, 0.0]);
    assert!(events(&explanation, "step_up").iter().any(|step| step["found"] == true));
    let contact = json(&explanation)["facts"]["Contact"].clone();
    assert_says(contact.as_str().unwrap(), "from the floor of room 0x808001");
}

#[test]
fn a_wall_met_at_an_angle_is_slid_along() {
    let explanation = TestVillage::new().explain_move(SITES.wall_start, [3.0, 3.0, 0.0]);
    assert_says(explanation.summary(), "slid along scenery");
    assert_eq!(events(&explanation, "slide")[0]["answer"], "slid");
}

#[test]
fn a_placement_names_the_polygon_that_left_no_room() {
    let placement = Placement::exactly(builtin::doors().last().unwrap().position);
    let explanation = TestVillage::new().explain(QueryPlace { object: human(PLAYER), placement });
    assert_says(explanation.summary(), "found no room at 0x01800100");
    assert_says(explanation.summary(), "the slab of closed door 0x7000000A (part 0");
}

#[test]
fn a_fall_ends_in_a_landing() {
    let above = Body::at(SITES.paddock.offset(Vec3::Z * 0.2));
    let from = Body { velocity: Vec3::Z * -5.0, ..above };
    let explanation =
        TestVillage::new().explain(QueryStep { object: human(PLAYER), from, dt: 0.1 });
    assert_says(explanation.summary(), "landed on the terrain of 0x8080");
}

#[test]
fn a_camera_is_stopped_by_a_wall() {
    let from = SITES.dungeon_corridor.offset(Vec3::Z * 1.5);
    let to = from.offset(Vec3::X * -4.0);
    let explanation = TestVillage::new().explain(QueryCamera { from, to, viewer: None });
    assert_says(explanation.summary(), "The camera was stopped by a wall of room 0x0180");
    assert_eq!(drawn(&explanation.svg(), "terrain"), 0);
}

#[test]
fn a_registered_mover_is_explained_from_where_it_was() {
    let mut village = TestVillage::new();
    let at = village.stand(SITES.outside_door);
    village.run(Spawn { object: human(PLAYER), at });
    let explanation =
        village.explain(Command::Move { id: PLAYER, to: SITES.inside_door, velocity: None });
    assert_says(explanation.summary(), "closed door 0x70000001");
    assert_says(&explanation.to_string(), &format!("From        {:#}", at.position));
}

#[test]
fn a_mover_that_is_let_off_a_perch_is_told_so_and_goes_only_one_stride() {
    let mut village = TestVillage::new();
    let mut at = village.stand(SITES.crossroads);
    at.position.origin.z += 5.0;
    at.contact.as_mut().unwrap().plane.d -= 5.0;
    let id = ObjectId(0x5000_0009);
    village.run(Spawn { object: human(id), at });

    let to = at.position.offset(Vec3::Y * 20.0);
    let explanation = village.explain(Command::Move { id, to, velocity: None });
    assert_says(explanation.summary(), "was let off them for one stride and went 0.50 m");
}
