//! Bodies that end up in a solid.

use footfall_builder::{House, Landscape, Plan, Solid, frame, models, outdoors};
use footfall_engine::host::{Happening, Object, Update};
use footfall_physics::{Body, Frame, Kind, ObjectId, Rules, Surface, Vec3};

use crate::test_simulation::*;

fn player() -> Object {
    let mut player = creature(WALKER);
    player.profile.kind = Kind::Player;
    player
}

/// Flat ground on which strangers are kept out of the square from 48 to 72.
fn estate() -> Landscape {
    Landscape::flat().barrier([60.0, 60.0], ObjectId(9))
}

fn was_freed(simulation: &TestSimulation) -> bool {
    !simulation.freed_from(WALKER).is_empty()
}

#[test]
fn a_body_that_something_is_spawned_on_is_freed_on_its_own_side_of_the_wall() {
    let wall = Solid::wall([20.0, 40.0, 0.0], [40.0, 40.0, 0.0], 0.02, 3.0);
    let mut simulation = TestSimulation::new(Landscape::flat().solid(wall));
    simulation.enter(WALKER, [30.0, 39.5, 0.0]);
    simulation.order(WALKER, DROP);
    simulation.play_out(WALKER);
    simulation.events.clear();
    // The nearest free spot of all is 1 m off, beyond the wall.
    simulation.spawn(thing(OTHER, models::TABLE, SOLID), outdoors([30.0, 39.2, 0.0]));
    simulation.play_out(WALKER);
    let told = simulation.happenings(WALKER);
    assert!(
        matches!(told[..], [Happening::Freed { solid: Surface::Object(OTHER), .. }]),
        "{told:?}"
    );
    let at = simulation.at(WALKER);
    assert!(at.y < 39.52 && at.distance(Vec3::new(30.0, 39.5, 0.0)) < 1.8, "{at}");
    simulation.assert_stands_free(WALKER);
}

#[test]
fn a_body_that_is_put_in_a_wall_is_freed() {
    let mut simulation =
        TestSimulation::new(Landscape::flat().wall([20.0, 40.0], [40.0, 40.0], 3.0));
    simulation.spawn(creature(WALKER), outdoors([30.0, 40.3, 0.005]));
    simulation.order(WALKER, DROP);
    simulation.play_out(WALKER);
    assert!(matches!(simulation.happenings(WALKER)[0], Happening::Freed { .. }));
    assert_near(simulation.at(WALKER), [30.0, 40.7, 0.0], 0.1);
    simulation.assert_stands_free(WALKER);
}

#[test]
fn a_stranger_is_not_freed_into_a_house() {
    for rules in [Rules::RETAIL, Rules::ACE] {
        let mut simulation = TestSimulation::under(rules, estate());
        simulation.stand(player(), simulation.land.stand([60.0, 47.4, 0.0]));
        simulation.order(WALKER, DROP);
        // The nearest free spot of all is behind the barrier.
        simulation.spawn(thing(OTHER, models::TABLE, SOLID), outdoors([60.0, 47.2, 0.0]));
        simulation.play_out(WALKER);
        assert!(
            was_freed(&simulation) && simulation.at(WALKER).y < 47.53,
            "{}",
            simulation.at(WALKER)
        );
    }
}

#[test]
fn a_stranger_who_is_caught_in_a_barrier_is_freed_outwards() {
    for rules in [Rules::RETAIL, Rules::ACE] {
        let mut simulation = TestSimulation::under(rules, estate());
        simulation.spawn(player(), outdoors([60.0, 47.9, 0.005]));
        simulation.order(WALKER, DROP);
        simulation.play_out(WALKER);
        assert_near(simulation.at(WALKER), [60.0, 47.5, 0.0], 0.03);
    }
}

#[test]
fn a_stranger_whom_the_rules_let_stay_in_a_house_is_freed_within_it() {
    let mut simulation = TestSimulation::under(Rules::ACE, estate());
    simulation.spawn(player(), outdoors([60.0, 60.0, 0.005]));
    simulation.spawn(thing(OTHER, models::CRATE, SOLID), outdoors([60.0, 60.2, 0.0]));
    simulation.order(WALKER, DROP);
    simulation.play_out(WALKER);
    assert!(was_freed(&simulation), "{:?}", simulation.happenings(WALKER));
    simulation.assert_stands_free(WALKER);
}

#[test]
fn a_stranger_is_not_freed_from_one_house_into_the_next() {
    let mut simulation =
        TestSimulation::under(Rules::ACE, estate().barrier([80.0, 60.0], ObjectId(10)));
    simulation.spawn(player(), outdoors([71.7, 60.0, 0.005]));
    simulation.spawn(thing(OTHER, models::CRATE, SOLID), outdoors([71.2, 60.0, 0.0]));
    simulation.order(WALKER, DROP);
    simulation.play_out(WALKER);
    assert!(was_freed(&simulation) && simulation.at(WALKER).x < 71.53, "{}", simulation.at(WALKER));
}

#[test]
fn a_body_in_a_crate_and_a_barrier_or_a_wall_is_freed_from_both() {
    let cellar = Plan::new().room([50.0, 40.0, -10.0], [70.0, 48.5, -7.0]);
    for (land, z) in
        [(estate(), 0.0), (Landscape::flat().dungeon(&cellar, Frame::default()), -10.0)]
    {
        let mut simulation = TestSimulation::new(land);
        simulation.spawn(player(), simulation.land.stand([60.0, 48.3, z]));
        simulation
            .spawn(thing(OTHER, models::CRATE, SOLID), simulation.land.stand([60.0, 48.0, z]));
        simulation.order(WALKER, DROP);
        simulation.play_out(WALKER);
        assert!(was_freed(&simulation), "{:?}", simulation.happenings(WALKER));
        simulation.assert_stands_free(WALKER);
    }
}

#[test]
fn a_walker_that_is_freed_as_it_begins_to_plan_plans_from_where_it_is_put() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.spawn(creature(WALKER), outdoors([30.0, 30.0, 1.0]));
    simulation.send(WALKER, [30.0, 40.0, 0.0]);
    assert!((0..60).any(|_| simulation.tick(1).planning == 1), "it lands, and needs a plan");
    simulation.spawn(thing(OTHER, models::CRATE, SOLID), outdoors([30.0, 30.0, 0.0]));
    simulation.play_out(WALKER);
    assert!(was_freed(&simulation));
    simulation.assert_arrived(WALKER, [30.0, 40.0, 0.0]);
}

#[test]
fn a_body_that_a_door_shuts_on_stays_on_its_own_side_however_crowded_that_is() {
    let site = frame([60.0, 60.0, 0.0], 0.0);
    for y in [59.55, 59.7, 59.85] {
        let mut simulation = TestSimulation::new(Landscape::flat().house(&House::cottage(), site));
        simulation.spawn(door(OPEN), simulation.land.position(House::door(site)));
        simulation.enter(WALKER, [60.0, y, 0.0]);
        simulation.order(WALKER, DROP);
        for (id, [dx, dy]) in (100..).zip([[0.0, -0.97], [0.9, -0.5], [-0.9, -0.5]]) {
            simulation.enter(ObjectId(id), [60.0 + dx, y + dy, 0.0]);
        }
        simulation.play_out(WALKER);
        simulation.set_state(DOOR, SOLID);
        simulation.play_out(WALKER);
        assert!(
            was_freed(&simulation) && simulation.at(WALKER).y < 59.6,
            "{}",
            simulation.at(WALKER)
        );
        simulation.assert_stands_free(WALKER);
    }
}

#[test]
fn a_stranger_whom_the_rules_let_stay_is_freed_into_the_next_room() {
    let closet = Plan::new().room([50.0, 40.0, -10.0], [52.0, 42.0, -7.0]);
    let plan = closet.room([52.0, 40.0, -10.0], [60.0, 42.0, -7.0]).guarded_by(ObjectId(9));
    let mut simulation =
        TestSimulation::under(Rules::ACE, Landscape::flat().dungeon(&plan, Frame::default()));
    let middle = simulation.land.stand([51.0, 41.0, -10.0]);
    simulation.spawn(player(), middle);
    simulation.spawn(thing(OTHER, models::CRATE, SOLID), middle);
    simulation.order(WALKER, DROP);
    simulation.play_out(WALKER);
    assert!(was_freed(&simulation) && simulation.at(WALKER).x > 52.0, "{}", simulation.at(WALKER));
}

#[test]
fn a_body_whose_floor_is_raised_a_little_stays_on_it() {
    for rise in [0.03, 0.1, 0.4] {
        let mut simulation = TestSimulation::new(Landscape::flat());
        let mut floor = thing(DOOR, models::CRATE, SOLID);
        floor.profile.scale = 3.0;
        simulation.spawn(floor, outdoors([50.0, 50.0, 0.0]));
        simulation.spawn(creature(WALKER), outdoors([50.0, 50.0, 5.0]));
        simulation.order(WALKER, DROP);
        simulation.play_out(WALKER);
        let (before, at) = (simulation.at(WALKER), Some(Body::at(outdoors([50.0, 50.0, rise]))));
        simulation.run(Update { id: DOOR, at, ..Update::default() });
        simulation.play_out(WALKER);
        assert_near(simulation.at(WALKER), before + Vec3::Z * rise, 0.02);
    }
}
