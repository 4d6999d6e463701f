//! Bodies that end up in a solid.

use footfall_builder::{House, Landscape, Plan, Solid, frame, models, outdoors};
use footfall_physics::{Frame, Kind, ObjectId, Rules, Surface, Vec3};
use footfall_world::{Happening, Object};

use crate::stage::*;

fn player() -> Object {
    let mut player = creature(WALKER);
    player.profile.kind = Kind::Player;
    player
}

/// Flat ground on which strangers are kept out of the square from 48 to 72.
fn estate() -> Landscape {
    Landscape::flat().barrier([60.0, 60.0], ObjectId(9))
}

fn was_freed(stage: &Stage) -> bool {
    !stage.freed_from(WALKER).is_empty()
}

#[test]
fn a_body_that_something_is_spawned_on_is_freed_on_its_own_side_of_the_wall() {
    let wall = Solid::wall([20.0, 40.0, 0.0], [40.0, 40.0, 0.0], 0.02, 3.0);
    let mut stage = Stage::new(Landscape::flat().solid(wall));
    stage.enter(WALKER, [30.0, 39.5, 0.0]);
    stage.order(WALKER, DROP);
    stage.play_out(WALKER);
    stage.events.clear();
    // The nearest free spot of all is 1 m off, beyond the wall.
    stage.spawn(thing(OTHER, models::TABLE, SOLID), outdoors([30.0, 39.2, 0.0]));
    stage.play_out(WALKER);
    let told = stage.happenings(WALKER);
    assert!(
        matches!(told[..], [Happening::Freed { solid: Surface::Object(OTHER), .. }]),
        "{told:?}"
    );
    let at = stage.at(WALKER);
    assert!(at.y < 39.52 && at.distance(Vec3::new(30.0, 39.5, 0.0)) < 1.8, "{at}");
    stage.assert_stands_free(WALKER);
}

#[test]
fn a_body_that_is_put_in_a_wall_is_freed() {
    let mut stage = Stage::new(Landscape::flat().wall([20.0, 40.0], [40.0, 40.0], 3.0));
    stage.spawn(creature(WALKER), outdoors([30.0, 40.3, 0.005]));
    stage.order(WALKER, DROP);
    stage.play_out(WALKER);
    assert!(matches!(stage.happenings(WALKER)[0], Happening::Freed { .. }));
    assert_near(stage.at(WALKER), [30.0, 40.7, 0.0], 0.1);
    stage.assert_stands_free(WALKER);
}

#[test]
fn a_stranger_is_not_freed_into_a_house() {
    for rules in [Rules::RETAIL, Rules::ACE] {
        let mut stage = Stage::under(rules, estate());
        stage.stand(player(), stage.land.stand([60.0, 47.4, 0.0]));
        stage.order(WALKER, DROP);
        // The nearest free spot of all is behind the barrier.
        stage.spawn(thing(OTHER, models::TABLE, SOLID), outdoors([60.0, 47.2, 0.0]));
        stage.play_out(WALKER);
        assert!(was_freed(&stage) && stage.at(WALKER).y < 47.53, "{}", stage.at(WALKER));
    }
}

#[test]
fn a_stranger_who_is_caught_in_a_barrier_is_freed_outwards() {
    for rules in [Rules::RETAIL, Rules::ACE] {
        let mut stage = Stage::under(rules, estate());
        stage.spawn(player(), outdoors([60.0, 47.9, 0.005]));
        stage.order(WALKER, DROP);
        stage.play_out(WALKER);
        assert_near(stage.at(WALKER), [60.0, 47.5, 0.0], 0.03);
    }
}

#[test]
fn a_stranger_whom_the_rules_let_stay_in_a_house_is_freed_within_it() {
    let mut stage = Stage::under(Rules::ACE, estate());
    stage.spawn(player(), outdoors([60.0, 60.0, 0.005]));
    stage.spawn(thing(OTHER, models::CRATE, SOLID), outdoors([60.0, 60.2, 0.0]));
    stage.order(WALKER, DROP);
    stage.play_out(WALKER);
    assert!(was_freed(&stage), "{:?}", stage.happenings(WALKER));
    stage.assert_stands_free(WALKER);
}

#[test]
fn a_stranger_is_not_freed_from_one_house_into_the_next() {
    let mut stage = Stage::under(Rules::ACE, estate().barrier([80.0, 60.0], ObjectId(10)));
    stage.spawn(player(), outdoors([71.7, 60.0, 0.005]));
    stage.spawn(thing(OTHER, models::CRATE, SOLID), outdoors([71.2, 60.0, 0.0]));
    stage.order(WALKER, DROP);
    stage.play_out(WALKER);
    assert!(was_freed(&stage) && stage.at(WALKER).x < 71.53, "{}", stage.at(WALKER));
}

#[test]
fn a_body_in_a_crate_and_a_barrier_or_a_wall_is_freed_from_both() {
    let cellar = Plan::new().room([50.0, 40.0, -10.0], [70.0, 48.5, -7.0]);
    for (land, z) in
        [(estate(), 0.0), (Landscape::flat().dungeon(&cellar, Frame::default()), -10.0)]
    {
        let mut stage = Stage::new(land);
        stage.spawn(player(), stage.land.stand([60.0, 48.3, z]));
        stage.spawn(thing(OTHER, models::CRATE, SOLID), stage.land.stand([60.0, 48.0, z]));
        stage.order(WALKER, DROP);
        stage.play_out(WALKER);
        assert!(was_freed(&stage), "{:?}", stage.happenings(WALKER));
        stage.assert_stands_free(WALKER);
    }
}

#[test]
fn a_walker_that_is_freed_as_it_begins_to_plan_plans_from_where_it_is_put() {
    let mut stage = Stage::new(Landscape::flat());
    stage.spawn(creature(WALKER), outdoors([30.0, 30.0, 1.0]));
    stage.send(WALKER, [30.0, 40.0, 0.0]);
    assert!((0..60).any(|_| stage.tick(1).planning == 1), "it lands, and needs a plan");
    stage.spawn(thing(OTHER, models::CRATE, SOLID), outdoors([30.0, 30.0, 0.0]));
    stage.play_out(WALKER);
    assert!(was_freed(&stage));
    stage.assert_arrived(WALKER, [30.0, 40.0, 0.0]);
}

#[test]
fn a_body_that_a_door_shuts_on_stays_on_its_own_side_however_crowded_that_is() {
    let site = frame([60.0, 60.0, 0.0], 0.0);
    for y in [59.55, 59.7, 59.85] {
        let mut stage = Stage::new(Landscape::flat().house(&House::cottage(), site));
        stage.spawn(door(OPEN), stage.land.position(House::door(site)));
        stage.enter(WALKER, [60.0, y, 0.0]);
        stage.order(WALKER, DROP);
        for (id, [dx, dy]) in (100..).zip([[0.0, -0.97], [0.9, -0.5], [-0.9, -0.5]]) {
            stage.enter(ObjectId(id), [60.0 + dx, y + dy, 0.0]);
        }
        stage.play_out(WALKER);
        stage.set_state(DOOR, SOLID);
        stage.play_out(WALKER);
        assert!(was_freed(&stage) && stage.at(WALKER).y < 59.6, "{}", stage.at(WALKER));
        stage.assert_stands_free(WALKER);
    }
}

#[test]
fn a_stranger_whom_the_rules_let_stay_is_freed_into_the_next_room() {
    let closet = Plan::new().room([50.0, 40.0, -10.0], [52.0, 42.0, -7.0]);
    let plan = closet.room([52.0, 40.0, -10.0], [60.0, 42.0, -7.0]).guarded_by(ObjectId(9));
    let mut stage = Stage::under(Rules::ACE, Landscape::flat().dungeon(&plan, Frame::default()));
    let middle = stage.land.stand([51.0, 41.0, -10.0]);
    stage.spawn(player(), middle);
    stage.spawn(thing(OTHER, models::CRATE, SOLID), middle);
    stage.order(WALKER, DROP);
    stage.play_out(WALKER);
    assert!(was_freed(&stage) && stage.at(WALKER).x > 52.0, "{}", stage.at(WALKER));
}
