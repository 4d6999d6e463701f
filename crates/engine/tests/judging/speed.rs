//! The `speed` check: the account of time, keys, and melee.

use footfall_builder::{Landscape, models};
use footfall_engine::host::{
    Check, Judgement, Keys, PlayerLimits, Report, ReportKind, Update, Verdict,
};
use footfall_physics::Kind;

use crate::test_world::*;

/// The first of some one-second strides to be rejected, running to and fro.
fn first_too_fast(world: &mut TestWorld, speed: f32, arrivals: &[f64]) -> Option<usize> {
    let turn = |(i, &after): (usize, &f64)| world.stand(after, east(speed * ((i + 1) % 2) as f32));
    arrivals.iter().enumerate().map(turn).position(|j| j.check == Some(Check::Speed))
}

#[test]
fn three_seconds_of_reports_at_once_are_honest() {
    let arrivals = [1.0, 1.0, 4.0, 0.0, 0.0, 0.0].repeat(20);
    assert_eq!(
        first_too_fast(&mut TestWorld::new(Landscape::flat(), START), 10.6, &arrivals),
        None
    );
}

#[test]
fn standing_still_banks_no_more_than_lag_explains() {
    let mut world = TestWorld::new(Landscape::flat(), START);
    world.time += 1000.0;
    assert_eq!(first_too_fast(&mut world, 10.0, &[0.0; 10]), Some(5));
    assert_rejected(&world.stand(1000.0, east(60.0)), Check::Speed);
}

#[test]
fn a_steady_quarter_over_the_limit_is_caught() {
    let caught = first_too_fast(&mut TestWorld::new(Landscape::flat(), START), 12.5, &[1.0; 60]);
    assert!(caught.is_some_and(|second| second < 30), "{caught:?}");
}

#[test]
fn made_up_hops_buy_no_more_speed_than_real_ones() {
    let mut world = TestWorld::new(Landscape::flat(), START);
    let mut hop = |i: usize| {
        world.jump(0.05, east(2.0 * (i % 2) as f32), [0.0, 10.0, 2.6]);
        world.stand(0.05, east(2.0 * ((i + 1) % 2) as f32)).check
    };
    assert!((0..300).any(|i| hop(i) == Some(Check::Speed)));
}

#[test]
fn a_cleared_contact_bit_buys_no_speed() {
    for every in [1, 2] {
        let mut world = TestWorld::new(Landscape::flat(), START).limited_to(BEGINNER);
        let stride = |i: u16| match (east(3.0 * f32::from(i)), i % every) {
            (at, 0) => world.float(0.1, at),
            (at, _) => world.stand(0.1, at),
        };
        assert!(first_reject((1..20).map(stride)).is_some_and(|at| at < 10));
    }
}

#[test]
fn a_jump_buys_no_warp() {
    let mut world = TestWorld::new(Landscape::flat(), START).limited_to(BEGINNER);
    assert_accepted(&world.jump(1.0, START, [0.0, 4.0, 2.6]));
    assert_rejected(&world.stand(100.0, east(20.0)), Check::Speed);
}

/// The second at which one who jumps along a slope, and then runs on at twice its speed, is rejected.
fn first_reject_of_a_glide(slope: f32) -> Option<usize> {
    let at = |metres: f32| [20.0, 10.0 + metres, 20.0 * slope];
    let limits = PlayerLimits { run_speed: 5.0, jump_height: 3.0 };
    let land = Landscape::shaped(move |x, _| x.max(0.0) * slope);
    let mut world = TestWorld::new(land, at(0.0)).limited_to(limits);
    assert_accepted(&world.jump(60.0, at(0.0), [0.0, 5.0, 7.6]));
    assert_accepted(&world.stand(1.6, at(7.5)));
    first_reject((1..17).map(|second: u8| world.stand(1.0, at(7.5 + 10.0 * f32::from(second)))))
}

#[test]
fn a_hard_landing_on_a_slope_may_double_the_speed_for_some_seconds_more() {
    let [level, sloping] = [0.0, 1.0 / 6.0].map(|slope| first_reject_of_a_glide(slope).unwrap());
    assert!(level <= 5 && (10..14).contains(&sloping), "{level}, {sloping}");
}

#[test]
fn glides_buy_no_more_speed_over_two_minutes_than_hopping() {
    let land = Landscape::shaped(|x, _| x.max(0.0) / 6.0);
    let at = |metres: f32| [20.0, 10.0 + metres, 20.0 / 6.0];
    let limits = PlayerLimits { run_speed: 5.0, jump_height: 3.0 };
    let mut world = TestWorld::new(land, at(0.0)).limited_to(limits);
    let mut judgements = Vec::new();
    // Each lap is 70 m in 10 s, which is 1.4 times its limit.
    for lap in 0..12 {
        let along = |metres: f32| at(if lap % 2 == 0 { metres } else { 70.0 - metres });
        judgements.push(world.jump(0.4, along(0.0), [0.0, 5.0, 7.6]));
        judgements.push(world.stand(1.6, along(7.5)));
        judgements.extend((1..=8_u8).map(|i| world.stand(1.0, along(7.5 + 7.8125 * f32::from(i)))));
    }
    let first = judgements.iter().position(|it| it.verdict == Verdict::Reject).unwrap();
    assert!(first > 10 && judgements[first].check == Some(Check::Speed), "{first}");
}

/// Runs for 3 s and stands for 5 s, over and over, saying which keys are down.
fn stop_and_go(speed: f32) -> Vec<Judgement> {
    let mut world = TestWorld::new(Landscape::flat(), START);
    let (mut judgements, mut x) = (Vec::new(), 0.0);
    for lap in 0..30 {
        let keyed = |world: &TestWorld, x, keys| Report {
            kind: ReportKind::MoveState,
            keys: Some(keys),
            ..world.standing(east(x))
        };
        judgements.push(world.report(5.0, keyed(&world, x, Keys::RUN | Keys::FORWARD)));
        for second in 1..=3 {
            x += if lap % 2 == 0 { speed } else { -speed };
            judgements.push(match second {
                3 => world.report(1.0, keyed(&world, x, Keys::RUN)),
                _ => world.stand(1.0, east(x)),
            });
        }
    }
    judgements
}

#[test]
fn keys_show_a_slight_cheat_who_often_stops() {
    stop_and_go(10.0).iter().for_each(assert_accepted);
    let judgements = stop_and_go(12.5);
    judgements.iter().for_each(assert_not_rejected);
    let is_suspect =
        |it: &&Judgement| (it.verdict, it.check) == (Verdict::Suspect, Some(Check::Speed));
    assert!(judgements.iter().filter(is_suspect).count() >= 3);
}

/// The first reject of a beginner who moves at 20 m/s, and turns back after each `lap` of seconds.
fn first_reject_of_sticking(charging: bool, lap: u16) -> Option<usize> {
    let target = thing(Kind::Creature, models::HUMAN, [30.0, 22.0, 0.0]);
    let mut world =
        TestWorld::furnished(Landscape::flat(), START, vec![target]).limited_to(BEGINNER);
    first_reject((1..60).map(|second| {
        let at = east(20.0 * f32::from(lap - (second % (2 * lap)).abs_diff(lap)));
        world.report(1.0, Report { charging, ..world.standing(at) })
    }))
}

#[test]
fn sticking_to_a_target_is_honest_at_five_times_the_run_speed() {
    assert_eq!(first_reject_of_sticking(true, 1), None);
}

#[test]
fn sticking_needs_the_servers_word_and_a_target_near() {
    assert_eq!(first_reject_of_sticking(false, 1), Some(0));
    assert!(first_reject_of_sticking(true, 15).is_some_and(|second| second < 8));
}

#[test]
fn a_small_player_may_fly_down_a_slope_that_it_could_have_walked() {
    let land = Landscape::shaped(|x, _| (48.0 - x).clamp(0.0, 24.0));
    let mut world = TestWorld::new(land, up(24.0));
    world.run(Update { id: PLAYER, scale: Some(0.6), ..Update::default() });
    assert_accepted(&world.stand(60.0, [24.1, 20.0, 24.0]));
    assert_accepted(&world.stand(2.4, [61.0, 20.0, 0.0]));
}
