//! The `way` check: something leads from the anchor to the claim.

use footfall_builder::{House, Landscape, frame, models};
use footfall_engine::host::{Check, Update, Verdict};
use footfall_physics::Kind;

use crate::test_world::*;

#[test]
fn going_round_a_wall_is_honest_if_the_time_allows() {
    let wall = |half: f32| Landscape::flat().wall([22.0, 50.0 - half], [22.0, 50.0 + half], 9.0);
    let (before, behind) = ([20.0, 50.0, 0.0], [24.0, 50.0, 0.0]);
    assert_accepted(&TestWorld::new(wall(6.0), before).stand(1.0, behind));
    assert_rejected(&TestWorld::new(wall(30.0), before).stand(1.0, behind), Check::Way);
}

#[test]
fn a_gap_that_just_fits_a_body_is_a_way_and_a_slit_is_not() {
    for (gap, verdict) in [(0.97, Verdict::Accept), (1.1, Verdict::Accept), (0.4, Verdict::Reject)]
    {
        let judgement = TestWorld::new(yard(9.0, gap), START).stand(1.0, [27.0, 18.0, 0.0]);
        assert_eq!(judgement.verdict, verdict, "a gap of {gap} m: {}", judgement.reason);
    }
}

#[test]
fn a_window_lower_than_a_body_is_no_way() {
    for (top, verdict) in [(2.85, Verdict::Accept), (2.5, Verdict::Reject)] {
        let land = yard(9.0, 1.5)
            .block([24.0, 21.0, 0.0], [24.3, 23.0, 1.0])
            .block([24.0, 21.0, top], [24.3, 23.0, 9.0]);
        assert_eq!(TestWorld::new(land, START).stand(1.0, east(7.0)).verdict, verdict, "{top}");
    }
}

#[test]
fn a_wall_can_be_jumped_only_within_the_limit() {
    for (height, verdict) in [(2.9, Verdict::Accept), (6.0, Verdict::Reject)] {
        let mut world = TestWorld::new(yard(height, 0.0), START);
        assert_accepted(&world.jump(1.0, START, [0.0, 5.0, 7.6]));
        assert_eq!(world.stand(1.6, east(8.0)).verdict, verdict, "a wall of {height} m");
    }
}

#[test]
fn a_creature_is_never_in_the_way() {
    let giant = thing(Kind::Creature, models::LARGE_CREATURE, [24.0, 21.8, 0.0]);
    let mut world = TestWorld::furnished(yard(9.0, 1.5), START, vec![giant]);
    assert_accepted(&world.stand(1.0, [24.1, 21.8, 0.0]));
    assert_accepted(&world.stand(1.0, east(8.0)));
}

#[test]
fn a_pit_is_crossed_only_by_a_jump() {
    let banks = || {
        Landscape::flat()
            .block([10.0, 0.0, 0.0], [21.0, 48.0, 9.0])
            .block([27.0, 0.0, 0.0], [40.0, 48.0, 9.0])
    };
    let (near, far) = (up(9.0), [28.0, 20.0, 9.0]);
    assert_rejected(&TestWorld::new(banks(), near).stand(1.0, far), Check::Height);
    let mut world = TestWorld::new(banks(), near);
    assert_accepted(&world.jump(1.0, near, [0.0, 10.0, 4.0]));
    assert_accepted(&world.stand(1.0, far));
}

#[test]
fn a_fall_that_ends_short_of_a_rim_gets_no_footing_from_it() {
    let banks = Landscape::flat()
        .block([10.0, 0.0, 0.0], [21.0, 48.0, 9.0])
        .block([26.0, 0.0, 0.0], [40.0, 48.0, 9.0]);
    let mut world = TestWorld::new(banks, up(9.0)).limited_to(BEGINNER);
    // The first two make up a landing, whose speed would carry it further.
    let claims = [[20.0, 9.8], [20.5, 9.0], [21.45, 9.0], [24.9, 8.6], [28.0, 9.0]];
    assert!(first_reject(claims.map(|[x, z]| world.stand(0.5, [x, 20.0, z]))).is_some());
}

#[test]
fn a_fall_of_hundreds_of_metres_needs_no_search() {
    let mut world = TestWorld::new(Landscape::flat(), START);
    world.teleport(up(600.0), 0);
    let landing = world.stand(16.0, east(10.0));
    assert_accepted(&landing);
    assert!(landing.work < 2000);
}

#[test]
fn a_great_fall_may_end_far_away() {
    let mut world = TestWorld::new(Landscape::flat(), START).enforcing();
    world.arrive(up(1000.0));
    assert_accepted(&world.stand(24.0, east(200.0)));
}

#[test]
fn stairs_are_a_way_for_a_body_of_any_size() {
    let land = || Landscape::flat().house(&House::inn(), frame([60.0, 56.0, 0.0], 0.0));
    for (scale, x) in [0.6, 0.9, 1.0, 1.2]
        .into_iter()
        .flat_map(|scale| [61.3, 61.4, 61.5, 61.6].map(|x| (scale, x)))
    {
        let mut world = TestWorld::new(land(), [x, x - 4.4, 0.0]);
        world.run(Update { id: PLAYER, scale: Some(scale), ..Update::default() });
        assert_accepted(&world.stand(60.0, [66.9, 64.5, 2.84]));
    }
}
