//! Logins, teleports, and players who are picked up in mid-play.

use footfall_builder::{Landscape, frame, models, outdoors};
use footfall_engine::host::{Check, Command, Keys, Report, Verdict};
use footfall_physics::Kind;

use crate::test_world::*;

#[test]
fn a_client_echoes_its_destination_with_contact_and_then_places_itself() {
    for z in [60.0, 1.0, -0.4, -3.0] {
        let mut world = TestWorld::new(Landscape::flat(), START).enforcing();
        world.arrive([100.0, 100.0, z]);
        assert_accepted(&world.stand(0.1, [100.0, 100.0, z]));
        assert_accepted(&world.stand(0.0, [100.0, 100.0, z]));
        assert_not_rejected(&world.stand(6.0, [100.0, 100.0, 0.0]));
        assert_accepted(&world.stand(1.0, [108.0, 100.0, 0.0]));
    }
}

#[test]
fn a_client_that_arrives_in_a_solid_steps_out_of_it() {
    for way_out in [[101.6, 100.0, 0.0], [100.0, 98.4, 0.0]] {
        let land = Landscape::flat().object(models::ROCK, frame([100.0, 100.0, 0.0], 0.0));
        let mut world = TestWorld::new(land, START).enforcing();
        world.arrive([100.0, 100.0, 0.0]);
        assert_accepted(&world.stand(0.1, [100.0, 100.0, 0.0]));
        assert_not_rejected(&world.stand(2.0, way_out));
    }
}

#[test]
fn where_nothing_fits_a_client_stays_where_it_was() {
    let land = Landscape::flat().post([100.0, 100.0, 0.0], 9.0, 30.0);
    let mut world = TestWorld::new(land, START).enforcing();
    world.arrive([100.0, 100.0, 0.0]);
    assert_accepted(&world.stand(0.1, [100.0, 100.0, 0.0]));
    assert_accepted(&world.stand(2.0, START));
    assert_accepted(&world.stand(1.0, east(9.0)));
}

fn door_y() -> f32 {
    door_of(&cottage()).at.position.origin.y
}

#[test]
fn an_arrival_on_a_free_spot_is_no_way_through_a_door() {
    for (before, after) in [(0.6, 0.1), (1.0, 2.0), (3.0, 600.0)] {
        let mut world = TestWorld::at_the_door();
        world.run(Command::Remove(PLAYER));
        world.arrive([60.0, door_y() - before, 0.0]);
        let mut world = world.limited_to(LIMITS);
        assert_rejected(&world.stand(after, [60.0, door_y() + 1.5, 0.0]), Check::Door);
    }
}

#[test]
fn an_arrival_on_a_creature_may_slide_past_a_door_but_not_far() {
    for (before, verdict) in [(1.0, Verdict::Suspect), (9.0, Verdict::Reject)] {
        let (mut world, to) = (TestWorld::at_the_door(), [60.0, door_y() - before, 0.0]);
        world.run(thing(Kind::Creature, models::HUMAN, to));
        world.arrive(to);
        assert_eq!(world.stand(2.0, [60.0, door_y() + 1.5, 0.0]).verdict, verdict, "{before} m");
    }
}

#[test]
fn a_resumed_player_may_have_run_on_but_not_through_a_door() {
    let mut world = TestWorld::at_the_door().enforcing();
    world.resume(OUTSIDE);
    assert_accepted(&world.stand(0.1, [150.0, 53.0, 0.0]));
    world.resume(OUTSIDE);
    assert_eq!(world.stand(0.1, INSIDE).verdict, Verdict::Reject);
}

#[test]
fn a_player_resumed_in_mid_fall_may_press_keys_all_the_way_down() {
    let mut world = TestWorld::new(Landscape::flat(), START).enforcing();
    world.resume(up(100.0));
    for step in 1..=20 {
        let time = 0.2 * step as f32;
        assert_accepted(&world.float(0.2, [20.0 + 10.0 * time, 20.0, 100.0 - 4.9 * time * time]));
    }
    assert_accepted(&world.stand(0.5, east(45.0)));
}

#[test]
fn a_player_resumed_in_the_air_can_neither_warp_nor_stay_there() {
    let resumed = || {
        let mut world = TestWorld::new(Landscape::flat(), START).enforcing();
        world.resume(up(9.0));
        world
    };
    let warp = Report::standing(outdoors(east(5000.0)));
    assert_rejected(&resumed().report(0.1, warp), Check::Speed);
    let mut world = resumed();
    assert!(first_reject((0..30).map(|_| world.float(1.0, up(9.0)))).is_some());
}

#[test]
fn reports_from_before_a_teleport_are_let_go_but_not_for_ever() {
    let mut world = TestWorld::new(Landscape::flat(), START);
    world.teleport(START, u16::MAX);
    world.stamps.0 = u16::MAX;
    world.teleport([150.0, 150.0, 0.0], 0);
    for _ in 0..8 {
        let late = world.stand(1.0, START);
        assert_verdict(&late, Verdict::Unknown, Check::Stamps);
        assert!(late.discard);
    }
    assert_rejected(&world.stand(1.0, START), Check::Stamps);
}

#[test]
fn a_client_cannot_declare_its_own_teleport() {
    let mut world = TestWorld::new(Landscape::flat(), START);
    world.stamps = (1, 1);
    assert_rejected(&world.stand(1.0, east(100.0)), Check::Speed);
}

#[test]
fn a_report_is_judged_from_where_moves_have_taken_the_player() {
    let mut world = TestWorld::new(Landscape::flat(), START).enforcing();
    for step in 1..=30 {
        world.time += 0.2;
        let to = world.land.stand([20.0 + 2.0 * step as f32, 20.0, 0.0]);
        world.run(Command::Move { id: PLAYER, to, velocity: None });
    }
    assert_accepted(&world.stand(0.2, [81.0, 20.0, 0.0]));
    assert_rejected(&world.stand(0.2, START), Check::Speed);
}

#[test]
fn a_player_may_be_resumed_before_it_has_echoed_a_teleport() {
    let mut world = TestWorld::new(Landscape::flat(), START).enforcing();
    world.resume(up(40.0));
    assert_accepted(&world.stand(0.3, up(40.0)));
    assert_accepted(&world.stand(5.0, START));
}

#[test]
fn a_melee_target_does_not_follow_a_player_through_a_teleport() {
    let mut world = TestWorld::new(Landscape::flat(), START);
    world.report(1.0, Report { charging: true, ..world.standing(east(1.0)) });
    world.arrive([180.0, 180.0, 0.0]);
    assert_accepted(
        &world.report(1.0, Report { charging: true, ..world.standing([180.0, 181.0, 0.0]) }),
    );
}

#[test]
fn teleports_in_a_row_may_all_find_no_room() {
    let land = Landscape::flat().post([100.0, 100.0, 0.0], 9.0, 30.0);
    let mut world = TestWorld::new(land, START).enforcing();
    world.arrive([100.0, 100.0, 0.0]);
    world.arrive([101.0, 100.0, 0.0]);
    assert_accepted(&world.stand(2.0, START));
}

#[test]
fn a_player_may_be_resumed_at_rest_where_its_support_has_gone() {
    let mut world = TestWorld::new(Landscape::flat(), START).enforcing();
    world.resume(up(3.0));
    assert_accepted(&world.stand(60.0, up(3.0)));
    assert_accepted(&world.stand(1.0, east(2.0)));
}

#[test]
fn a_key_may_have_gone_down_before_a_player_is_resumed() {
    let mut world = TestWorld::new(Landscape::flat(), START);
    world.report(1.0, Report { keys: Some(Keys::RUN), ..world.standing(START) });
    world.resume(START);
    assert_accepted(&world.stand(1.0, east(0.5)));
    world.time += 10.0;
    (1..=10_u16).for_each(|i| assert_accepted(&world.stand(0.001, east(f32::from(10 * i)))));
}
