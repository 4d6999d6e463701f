//! The `height` check: support, jumps and flights.

use footfall_builder::{Landscape, builtin, frame, models};
use footfall_engine::host::{Check, PlayerLimits, Verdict};
use footfall_physics::{GRAVITY, Kind, ObjectId};

use crate::test_world::*;

#[test]
fn contact_needs_support_and_a_jump_needs_the_ground() {
    assert_rejected(&TestWorld::new(Landscape::flat(), START).stand(1.0, up(1.5)), Check::Height);
    let mut world = TestWorld::new(Landscape::flat(), START);
    assert_accepted(&world.jump(1.0, START, [0.0, 0.0, 7.6]));
    assert_rejected(&world.jump(0.5, up(2.5), [0.0, 0.0, 7.6]), Check::Height);
}

#[test]
fn hanging_over_an_edge_by_the_rim_is_no_cause_for_doubt() {
    let land = Landscape::flat().block([10.0, 10.0, 0.0], [20.0, 30.0, 5.0]);
    let mut world = TestWorld::new(land, [19.0, 12.0, 5.0]);
    for step in 0..12 {
        assert_accepted(&world.stand(1.0, [20.55, 13.0 + step as f32, 5.0]));
    }
}

#[test]
fn a_jump_keeps_to_its_limit_whatever_it_declares() {
    let mut world = TestWorld::new(Landscape::flat(), START);
    assert_accepted(&world.jump(1.0, START, [0.0, 0.0, 7.6]));
    assert_accepted(&world.float(0.7, up(3.0)));
    assert_rejected(&world.float(0.2, up(4.0)), Check::Height);
}

#[test]
fn nobody_hovers() {
    let mut world = TestWorld::new(Landscape::flat(), START);
    world.jump(1.0, START, [0.0, 0.0, 7.6]);
    let caught = (0..20).position(|_| world.float(1.0, up(2.9)).check == Some(Check::Height));
    assert_eq!(caught, Some(5));
}

#[test]
fn a_rock_nearby_does_not_excuse_hovering_for_long() {
    let mut world =
        TestWorld::new(Landscape::flat().object(models::ROCK, frame(east(2.8), 0.0)), START);
    world.jump(1.0, START, [0.0, 0.0, 7.6]);
    let caught = (0..20).position(|_| world.float(1.0, up(2.9)).check == Some(Check::Height));
    // It may have glanced off the rock, and no flight from this jump lasts over 4.2 s, plus the lag.
    assert_eq!(caught, Some(8));
}

#[test]
fn dips_do_not_keep_a_player_in_the_air() {
    let mut world = TestWorld::new(Landscape::flat(), START);
    world.jump(1.0, START, [0.0, 0.0, 7.6]);
    let dips = (0..40).map(|i| world.float(0.5, up(if i % 2 == 0 { 2.9 } else { 2.5 })));
    assert!(first_reject(dips).is_some_and(|at| at < 12));
}

/// It rises by 5 m in each metre east of x = 24.
fn cliff() -> Landscape {
    Landscape::shaped(|x, _| if x > 30.0 { 120.0 } else { 0.0 })
}

#[test]
fn small_steps_climb_neither_a_cliff_nor_the_air_over_a_rock() {
    let rock = Landscape::flat().object(models::ROCK, frame([25.2, 20.0, 0.0], 0.0));
    for (land, lean) in [(cliff(), 0.2), (rock, 0.0)] {
        let mut world = TestWorld::new(land, [23.5, 20.0, 0.0]).limited_to(BEGINNER);
        let heights = (1..40_u16).map(|step| 0.44 * f32::from(step));
        let steps = heights.map(|z| world.stand(0.5, [23.5 + lean * z, 20.0, z]));
        assert!(first_reject(steps).is_some_and(|at| at < 4));
    }
}

#[test]
fn a_client_cannot_live_on_doubt() {
    let land = Landscape::flat().block([10.0, 21.0, 0.0], [60.0, 22.0, 9.0]);
    let mut world = TestWorld::new(land, START);
    let mut hang_by_the_wall = || {
        assert_accepted(&world.jump(1.0, START, [0.0, 0.0, 7.6]));
        let judgement = world.stand(0.5, [20.0, 20.4, 2.5]);
        assert_accepted(&world.stand(1.1, START));
        judgement
    };
    (0..5).for_each(|_| assert_verdict(&hang_by_the_wall(), Verdict::Suspect, Check::Height));
    assert_rejected(&hang_by_the_wall(), Check::Doubt);
}

/// A beginner at the foot of a wall that stands 0.6 m to its north.
fn by_a_wall() -> TestWorld {
    let land = Landscape::flat().block([0.0, 20.6, 0.0], [40.0, 21.6, 60.0]);
    TestWorld::new(land, START).limited_to(BEGINNER)
}

#[test]
fn pressing_into_a_wall_gives_no_foothold() {
    for y in [20.13, 20.25, 20.39] {
        let mut world = by_a_wall();
        let steps = (1..9_u16).map(|step| world.stand(40.0, [20.0, y, 0.7 * f32::from(step)]));
        assert!(first_reject(steps).is_some_and(|at| at <= 2), "{y}");
    }
}

#[test]
fn what_is_forgiven_above_an_arc_is_forgiven_once() {
    for dip in [0.0, 0.5] {
        let mut world = by_a_wall();
        assert_accepted(&world.jump(1.0, START, [0.0, 0.0, 2.6]));
        assert_not_rejected(&world.stand(0.2, up(0.82)));
        let higher = (1..9_u16).flat_map(|step| {
            let (z, next) = (0.38 + 0.44 * f32::from(step), 0.82 + 0.44 * f32::from(step));
            [
                world.float(0.0, up(z - dip)),
                world.stand(0.0, up(z)),
                world.jump(40.0, up(z), [0.0, 0.0, 2.6]),
                world.stand(0.2, up(next)),
            ]
        });
        assert!(first_reject(higher).is_some_and(|at| at < 12), "with dips of {dip} m");
    }
}

#[test]
fn a_cliff_lifts_a_jump_that_enters_it_once() {
    let mut world = TestWorld::new(cliff(), [23.5, 20.0, 0.0]).limited_to(BEGINNER);
    assert_accepted(&world.jump(1.0, [23.5, 20.0, 0.0], [0.0, 4.0, 2.6]));
    assert_accepted(&world.float(0.3, [24.45, 20.0, 2.6]));
    assert_rejected(&world.float(0.3, [24.9, 20.0, 5.0]), Check::Height);
}

#[test]
fn a_creature_may_turn_a_jump_upwards() {
    for (x, verdict) in [(2.0, Verdict::Accept), (25.0, Verdict::Reject)] {
        let creature = thing(Kind::Creature, models::HUMAN, east(x));
        let mut world = TestWorld::furnished(Landscape::flat(), START, vec![creature]);
        assert_accepted(&world.jump(1.0, START, [0.0, 10.0, 7.6]));
        assert_eq!(world.float(0.8, [24.0, 20.0, 4.5]).verdict, verdict);
    }
}

#[test]
fn a_jump_may_catch_the_edge_of_a_roof_and_go_on_from_there() {
    let (land, below, edge) = (builtin::world(), [110.85, 116.23, 20.0], [111.3, 113.59, 23.13]);
    let mut world = TestWorld::new(land, below);
    assert_accepted(&world.jump(1.0, below, [0.0, 4.0, 7.6]));
    assert_accepted(&world.stand(1.0, edge));
    assert_accepted(&world.jump(1.0, edge, [0.0, 4.0, 7.6]));
    assert_accepted(&world.float(0.7, [111.6, 111.4, 26.0]));
}

#[test]
fn a_cliff_lifts_a_body_that_rebounds_into_it_from_a_landing() {
    let mut world = TestWorld::new(cliff(), [21.5, 20.0, 0.0]).limited_to(BEGINNER);
    assert_accepted(&world.jump(1.0, [21.5, 20.0, 0.0], [0.0, 4.0, 2.6]));
    assert_accepted(&world.stand(0.6, [23.7, 20.0, 0.0]));
    assert_accepted(&world.float(0.2, [24.45, 20.0, 2.3]));
}

#[test]
fn a_long_frame_carries_a_runner_level_over_a_slope() {
    let (land, start) = (Landscape::shaped(|x, _| (48.0 - x).clamp(0.0, 24.0)), [16.0, 20.0, 24.0]);
    let mut world = TestWorld::new(land, start);
    assert_accepted(&world.jump(1.0, start, [0.0, 10.0, 3.7]));
    assert_accepted(&world.stand(0.8, [23.9, 20.0, 24.0]));
    assert_accepted(&world.float(0.8, [33.6, 20.0, 22.2]));
}

#[test]
fn a_barrier_that_stops_a_jump_gives_it_a_floor_once() {
    let land = Landscape::flat().barrier([30.0, 20.0], ObjectId(0x7000_0002));
    let mut world = TestWorld::new(land, START);
    assert_accepted(&world.jump(1.0, START, [0.0, 10.0, 7.6]));
    assert_accepted(&world.stand(0.6, [23.5, 20.0, 2.5]));
    assert_accepted(&world.jump(1.0, [23.5, 20.0, 2.5], [0.0, 0.0, 7.6]));
    assert_rejected(&world.stand(0.8, [23.5, 20.0, 5.4]), Check::Height);
}

#[test]
fn an_object_that_has_just_appeared_may_turn_a_jump_upwards() {
    for (age, verdict) in [(1.0, Verdict::Accept), (60.0, Verdict::Reject)] {
        let mut world = TestWorld::new(Landscape::flat(), START);
        world.run(thing(Kind::Object, models::STUMP, [22.0, 22.0, 0.0]));
        assert_accepted(&world.jump(age, START, [0.0, 10.0, 7.6]));
        assert_eq!(world.float(0.8, [24.0, 20.0, 4.5]).verdict, verdict);
    }
}

#[test]
fn a_flier_among_trees_that_it_cannot_have_climbed_needs_no_search() {
    let plant = |land: Landscape, at| land.object(models::TREE, frame(at, 0.0));
    let trees = [[24.0, 22.0, 0.0], [17.0, 24.0, 0.0], [22.0, 15.0, 0.0]];
    let land = trees.into_iter().fold(Landscape::flat(), plant);
    let mut world = TestWorld::new(land, START).limited_to(BEGINNER);
    assert_accepted(&world.jump(1.0, START, [0.0, 0.0, 2.6]));
    let judgement = world.float(0.5, up(2.5));
    assert_rejected(&judgement, Check::Height);
    assert!(judgement.work < 100, "{}", judgement.work);
}

#[test]
fn a_jump_from_a_tower_may_land_on_another_far_across_open_air_and_run_off_that() {
    let tower = |land: Landscape, [west, east]: [f32; 2], top| {
        land.block([west, 17.0, 0.0], [east, 23.0, top])
    };
    for (top, verdict) in [(20.0, Verdict::Accept), (8.0, Verdict::Reject)] {
        let land = tower(tower(Landscape::flat(), [14.0, 21.0], 20.0), [32.0, 44.0], top);
        let mut world = TestWorld::new(land, up(20.0));
        assert_accepted(&world.jump(1.0, up(20.0), [10.0, 0.0, 7.6]));
        let judgement = world.float(2.8, [47.0, 20.0, 19.5]);
        assert_eq!(judgement.verdict, verdict, "a top at {top} m: {}", judgement.reason);
    }
}

#[test]
fn a_run_off_a_pier_onto_the_next_roof_and_off_that_is_honest_at_any_height() {
    const SPEED: f32 = 9.8;
    for (top, pier, drop) in
        [(13.6, 5.0, 1.0), (20.0, 7.0, 1.0), (20.0, 7.0, 3.0), (70.0, 5.0, 1.0)]
    {
        let flight = (2.0 * drop / GRAVITY).sqrt();
        let roof = 20.9 + pier + SPEED * flight;
        let land = Landscape::flat()
            .block([18.0, 18.0, 0.0], [21.0, 23.0, top])
            .block([21.0, 22.0, 0.0], [21.0 + pier, 23.0, top])
            .block([roof, 18.0, 0.0], [roof + 4.0, 24.0, top - drop]);
        let seconds = (7.5 + pier) / SPEED + flight + 0.4;
        let falling = [roof + 4.0 + 0.3 * SPEED, 22.5, top - drop - 0.45];
        let judgement = TestWorld::new(land, up(top)).float(seconds.into(), falling);
        assert_accepted(&judgement);
        assert!(judgement.work < 100_000, "{}", judgement.work);
    }
}

#[test]
fn the_search_for_a_flier_near_a_rock_does_not_fill_the_open_air_under_its_arc() {
    let land = Landscape::flat().object(models::ROCK, frame(east(4.0), 0.0));
    let limits = PlayerLimits { run_speed: 10.0, jump_height: 8.0 };
    let mut world = TestWorld::new(land, START).limited_to(limits);
    assert_accepted(&world.jump(1.0, START, [5.0, 0.0, 12.5]));
    let judgement = world.float(1.2, [27.0, 20.0, 9.5]);
    assert_rejected(&judgement, Check::Height);
    // With a node at every point of the air, it takes over 300,000.
    assert!(judgement.work < 60_000, "{}", judgement.work);
}
