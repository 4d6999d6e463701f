//! The client sees the server's world late: objects, and its own size and limits.

use footfall_builder::{Landscape, Side, Solid, models, outdoors};
use footfall_engine::host::{Check, Command, PlayerLimits, Update, Verdict};
use footfall_physics::{Body, Kind, ModelId};

use crate::test_world::*;

/// Flat land, and a model of this shape that objects can have.
fn land_with(solid: &Solid) -> (Landscape, ModelId) {
    let mut land = Landscape::flat();
    let model = land.add_mesh(solid.mesh());
    (land, model)
}

/// The player stands on a platform, 5 m up and 20 m long.
fn on_a_platform() -> TestWorld {
    let (land, model) = land_with(&Solid::cuboid([-2.0, -2.0, 0.0], [18.0, 2.0, 5.0]));
    TestWorld::furnished(land, up(5.0), vec![thing(Kind::Object, model, START)]).enforcing()
}

fn ways_to_take_it_away() -> [Command; 3] {
    let elsewhere = Some(Body::at(outdoors([20.0, 60.0, 0.0])));
    [
        Command::Remove(THING),
        Update { id: THING, at: elsewhere, ..Update::default() }.into(),
        Update { id: THING, state: Some(OPEN), ..Update::default() }.into(),
    ]
}

#[test]
fn a_support_that_has_just_gone_still_bears_a_player() {
    for change in ways_to_take_it_away() {
        let mut world = on_a_platform();
        world.run(change);
        assert_accepted(&world.stand(2.0, [28.0, 20.0, 5.0]));
        assert_accepted(&world.stand(2.0, [36.0, 20.0, 0.0]));
    }
}

#[test]
fn a_body_at_rest_stays_in_the_air_until_it_moves() {
    for change in ways_to_take_it_away() {
        for (then, verdict) in [(east(3.0), Verdict::Accept), ([28.0, 20.0, 5.0], Verdict::Reject)]
        {
            let mut world = on_a_platform();
            world.run(change.clone());
            assert_accepted(&world.stand(60.0, up(5.0)));
            assert_accepted(&world.stand(60.0, up(5.0)));
            assert_eq!(world.stand(1.1, then).verdict, verdict);
        }
    }
}

#[test]
fn a_ramp_that_has_just_appeared_may_be_climbed_or_run_through() {
    for z in [0.0, 3.05] {
        let (land, model) = land_with(&Solid::ramp([2.0, -2.0, 0.0], [12.0, 2.0, 5.0], Side::East));
        let mut world = TestWorld::new(land, START);
        world.run(thing(Kind::Object, model, START));
        assert_accepted(&world.stand(1.0, [28.0, 20.0, z]));
    }
}

#[test]
fn an_object_that_lands_on_a_player_may_be_left_at_any_time() {
    let mut world = TestWorld::new(Landscape::flat(), START).enforcing();
    world.run(thing(Kind::Object, models::TABLE, START));
    assert_accepted(&world.stand(100.0, east(0.3)));
    assert_accepted(&world.stand(100.0, east(5.0)));
    assert_rejected(&world.stand(1.0, START), Check::Solid);
}

#[test]
fn a_creature_bears_a_player_until_its_death_is_known() {
    let giant = thing(Kind::Creature, models::LARGE_CREATURE, east(3.0));
    let mut world = TestWorld::furnished(Landscape::flat(), START, vec![giant]);
    world = world.limited_to(PlayerLimits { jump_height: 5.0, ..LIMITS });
    assert_accepted(&world.jump(1.0, START, [0.0, 3.0, 9.5]));
    assert_accepted(&world.stand(1.5, [23.0, 20.0, 3.8]));
    assert_accepted(&world.stand(1.0, [23.2, 20.0, 3.79]));
    world.run(Command::Remove(THING));
    assert_accepted(&world.stand(2.0, [23.0, 20.2, 3.79]));
    assert_rejected(&world.stand(60.0, [25.0, 22.0, 3.79]), Check::Height);
}

fn resize(world: &mut TestWorld, scale: f32) {
    world.run(Update { id: PLAYER, scale: Some(scale), ..Update::default() });
}

#[test]
fn a_player_keeps_its_old_size_while_lag_explains_it() {
    for (after, verdict) in [(2.0, Verdict::Accept), (60.0, Verdict::Reject)] {
        let mut world = TestWorld::new(yard(9.0, 1.1), START);
        resize(&mut world, 3.0);
        assert_eq!(world.stand(after, [27.0, 21.7, 0.0]).verdict, verdict, "after {after} s");
    }
}

#[test]
fn a_player_who_has_outgrown_a_room_may_still_leave_it() {
    let mut world = TestWorld::new(cottage(), INSIDE);
    resize(&mut world, 3.0);
    assert_accepted(&world.stand(100.0, [61.0, 60.0, 0.0]));
    assert_accepted(&world.stand(100.0, OUTSIDE));
}

#[test]
fn old_limits_hold_only_while_lag_explains_them() {
    for (after, verdict) in [(9.0, Verdict::Accept), (30.0, Verdict::Reject)] {
        let mut world = TestWorld::new(Landscape::flat(), START);
        world.run(Command::SetLimits { id: PLAYER, limits: BEGINNER });
        assert_eq!(world.jump(after, START, [0.0, 10.0, 7.6]).verdict, verdict, "after {after} s");
    }
}

#[test]
fn a_body_may_be_wedged_in_an_object_that_has_appeared_around_it() {
    let (land, model) = land_with(&Solid::cuboid([-2.0, -2.0, 0.0], [2.0, 2.0, 5.0]));
    let mut world = TestWorld::new(land, START);
    assert_accepted(&world.jump(1.0, START, [0.0, 0.0, 7.6]));
    world.run(thing(Kind::Object, model, START));
    assert_accepted(&world.stand(0.5, up(2.0)));
    assert_accepted(&world.jump(5.0, up(2.0), [0.0, 0.0, 7.6]));
}

#[test]
fn a_body_that_grows_in_mid_jump_may_be_wedged_under_the_ceiling() {
    let mut world = TestWorld::new(cottage(), INSIDE);
    assert_accepted(&world.jump(1.0, INSIDE, [0.0, 0.0, 7.6]));
    resize(&mut world, 1.5);
    assert_not_rejected(&world.stand(0.5, [60.0, 59.0, 1.1]));
    assert_not_rejected(&world.jump(40.0, [60.0, 59.0, 1.1], [0.0, 0.0, 7.6]));
}
