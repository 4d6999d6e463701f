//! Stalls of the link or of the game server.

use footfall_builder::Landscape;
use footfall_engine::host::{Check, Keys, Report, ReportKind, Verdict};

use crate::test_world::*;

/// The player has been running east at its limit, and is `metres` from `START`.
fn running(silence: Option<f32>) -> (TestWorld, f32) {
    let mut world = TestWorld::new(Landscape::flat(), START).enforcing();
    world.silence = silence;
    (1..=3_u16)
        .for_each(|second| assert_accepted(&world.stand(1.0, east(10.0 * f32::from(second)))));
    (world, 30.0)
}

/// Sends `seconds` of running all at once, `after` so many seconds.
fn burst(world: &mut TestWorld, metres: &mut f32, after: f64, seconds: u16) -> Option<usize> {
    world.time += after;
    first_reject((0..seconds).map(|_| {
        *metres += 10.0;
        let judgement = world.stand(0.001, east(*metres));
        world.silence = world.silence.map(|_| 0.0);
        judgement
    }))
}

#[test]
fn fifteen_seconds_of_running_may_arrive_at_once() {
    for is_told in [false, true] {
        let (mut world, mut metres) = running(is_told.then_some(0.1));
        world.silence = is_told.then_some(15.0);
        assert_eq!(burst(&mut world, &mut metres, 15.0, 15), None);
        assert_accepted(&world.stand(1.0, east(metres + 10.0)));
    }
}

#[test]
fn a_slow_link_may_take_some_seconds_over_its_backlog() {
    for gap in [0.12, 0.2] {
        let (mut world, metres) = running(None);
        world.time += 15.0;
        (1..=16_u16)
            .for_each(|i| assert_accepted(&world.stand(gap, east(metres + f32::from(10 * i)))));
    }
}

#[test]
fn a_link_may_stall_while_the_server_makes_a_player_run() {
    let mut world = TestWorld::new(Landscape::flat(), START);
    world.report(1.0, Report { keys: Some(Keys::RUN), ..world.standing(START) });
    assert_accepted(&world.stand(1.0, east(10.0)));
    assert_eq!(burst(&mut world, &mut 10.0, 12.0, 12), None);
}

#[test]
fn so_may_fifteen_seconds_of_jumping() {
    let (mut world, mut metres) = running(None);
    world.time += 15.0;
    for _ in 0..9 {
        assert_accepted(&world.jump(0.001, east(metres), [0.0, 10.0, 7.6]));
        assert_accepted(&world.float(0.001, [START[0] + metres + 7.7, 20.0, 2.9]));
        metres += 16.0;
        assert_accepted(&world.stand(0.001, east(metres)));
    }
}

#[test]
fn a_client_that_was_heard_from_has_had_no_outage() {
    let (mut world, mut metres) = running(Some(0.1));
    assert!(burst(&mut world, &mut metres, 15.0, 15).is_some_and(|at| at <= 5));
}

#[test]
fn only_the_burst_that_ends_an_outage_may_spend_it() {
    let (mut world, mut metres) = running(None);
    assert_eq!(burst(&mut world, &mut metres, 15.0, 1), None);
    assert!(burst(&mut world, &mut metres, 1.0, 14).is_some_and(|at| at <= 5));
}

#[test]
fn a_teleport_during_an_outage_is_answered_after_it() {
    let (mut world, mut metres) = running(None);
    world.time += 1.0;
    world.teleport([100.0, 100.0, 0.0], 1);
    world.time += 14.0;
    for _ in 0..15 {
        metres += 10.0;
        assert_verdict(&world.stand(0.001, east(metres)), Verdict::Unknown, Check::Stamps);
    }
    world.stamps.0 = 1;
    assert_accepted(&world.stand(0.5, [100.0, 100.0, 0.0]));
}

#[test]
fn a_link_may_stall_while_a_landing_still_carries_the_player_on() {
    let mut world = TestWorld::new(Landscape::flat(), START);
    world.jump(1.0, START, [0.0, 10.0, 7.6]);
    let keys = Some(Keys::RUN);
    world.report(
        0.8,
        Report {
            kind: ReportKind::MoveState,
            contact: false,
            keys,
            ..world.standing([28.0, 20.0, 2.9])
        },
    );
    assert_accepted(&world.stand(0.8, east(15.5)));
    assert_accepted(&world.stand(15.0, east(18.0)));
    assert_eq!(burst(&mut world, &mut 18.0, 0.0, 13), None);
}
