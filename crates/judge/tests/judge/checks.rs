//! Each check, a few reports at a time.

use footfall_builder::{Ground, HOME, Landscape, frame, models, outdoors};
use footfall_physics::{Body, Kind, ObjectId, Position, Profile, State, Surface};
use footfall_world::players::{Check, Notice, PlayerLimits, Report, Verdict};
use footfall_world::{HouseAccess, Object, Spawn, Update};

use crate::court::*;

const START: [f32; 3] = [20.0, 20.0, 0.0];

fn east(metres: f32) -> [f32; 3] {
    [START[0] + metres, START[1], 0.0]
}

fn up(metres: f32) -> [f32; 3] {
    [START[0], START[1], metres]
}

/// A yard 8 m square around `START`, with a gap of this width in its east wall.
fn yard(height: f32, gap: f32) -> Landscape {
    let ([west, south], [east, north]) = ([16.0, 16.0], [24.0, 24.0]);
    Landscape::flat()
        .block([west - 0.3, south, 0.0], [west, north, height])
        .block([west - 0.3, south - 0.3, 0.0], [east + 0.3, south, height])
        .block([west - 0.3, north, 0.0], [east + 0.3, north + 0.3, height])
        .block([east, south, 0.0], [east + 0.3, 21.13, height])
        .block([east, 21.13 + gap, 0.0], [east + 0.3, north, height])
}

#[test]
fn nobody_stands_in_a_tree_or_under_the_ground() {
    let wood = || Landscape::flat().object(models::TREE, frame(east(3.0), 0.0));
    assert_rejected(&Court::new(wood(), START).stand(1.0, east(3.0)), Check::Solid);
    assert_rejected(&Court::new(wood(), START).stand(1.0, up(-0.5)), Check::Solid);
    assert_accepted(&Court::new(wood(), START).stand(1.0, east(2.25)));
}

#[test]
fn a_point_must_lie_in_the_cell_that_it_names() {
    let mut court = Court::new(Landscape::flat(), START);
    let elsewhere = Position { cell: HOME.land_cell(5, 5), ..court.land.stand(START) };
    assert_rejected(&court.hear(1.0, Report::standing(elsewhere)), Check::Solid);
}

#[test]
fn the_foot_of_a_cliff_on_a_border_is_not_under_the_next_landblock() {
    let beyond = HOME.neighbours().find(|id| (id.x(), id.y()) == (HOME.x() + 1, HOME.y())).unwrap();
    let land = Landscape::flat().in_landblock(beyond).land(0, |_, _| 8.0).in_landblock(HOME);
    let mut court = Court::new(land, [190.0, 20.0, 0.0]);
    let border = Position::new(HOME.land_cell(7, 0), [192.0, 20.0, 0.005].into());
    assert_accepted(&court.hear(1.0, Report::standing(border)));
}

#[test]
fn a_wader_sinks_far_at_the_foot_of_a_cliff() {
    let shore =
        |x: f32, _| Ground { water: x < 100.0, ..Ground::from(if x < 40.0 { 200.0 } else { 0.0 }) };
    let mut court = Court::new(Landscape::shaped(shore), [50.0, 20.0, -0.9]);
    let in_the_face = court.float(1.0, [47.9, 20.0, -3.0]);
    assert_ne!(in_the_face.check, Some(Check::Solid), "{}", in_the_face.reason);
}

#[test]
fn going_round_a_wall_is_honest_if_the_time_allows() {
    let wall = |half: f32| Landscape::flat().wall([22.0, 50.0 - half], [22.0, 50.0 + half], 9.0);
    let (before, behind) = ([20.0, 50.0, 0.0], [24.0, 50.0, 0.0]);
    assert_accepted(&Court::new(wall(6.0), before).stand(1.0, behind));
    assert_rejected(&Court::new(wall(30.0), before).stand(1.0, behind), Check::Way);
}

#[test]
fn a_gap_that_just_fits_a_body_is_a_way_and_a_slit_is_not() {
    for (gap, verdict) in [(0.97, Verdict::Accept), (1.1, Verdict::Accept), (0.4, Verdict::Reject)]
    {
        let judgement = Court::new(yard(9.0, gap), START).stand(1.0, [27.0, 18.0, 0.0]);
        assert_eq!(judgement.verdict, verdict, "a gap of {gap} m: {}", judgement.reason);
    }
}

#[test]
fn a_window_lower_than_a_body_is_no_way() {
    for (top, verdict) in [(2.85, Verdict::Accept), (2.5, Verdict::Reject)] {
        let land = yard(9.0, 1.5)
            .block([24.0, 21.0, 0.0], [24.3, 23.0, 1.0])
            .block([24.0, 21.0, top], [24.3, 23.0, 9.0]);
        assert_eq!(Court::new(land, START).stand(1.0, east(7.0)).verdict, verdict, "{top}");
    }
}

#[test]
fn a_wall_can_be_jumped_only_within_the_limit() {
    for (height, verdict) in [(2.9, Verdict::Accept), (6.0, Verdict::Reject)] {
        let mut court = Court::new(yard(height, 0.0), START);
        assert_accepted(&court.jump(1.0, START, [0.0, 5.0, 7.6]));
        assert_eq!(court.stand(1.6, east(8.0)).verdict, verdict, "a wall of {height} m");
    }
}

#[test]
fn a_closed_door_is_named_with_where_to_put_the_player_back() {
    let mut court = Court::at_the_door();
    let judgement = court.stand(1.0, INSIDE);
    assert_rejected(&judgement, Check::Door);
    assert_eq!(judgement.blocked_by, Some(Surface::Object(DOOR)));
    assert_eq!(judgement.put_back, Some(court.land.stand(OUTSIDE)));
    assert!(judgement.reason.contains("closed door 0x70000001"), "{}", judgement.reason);
}

#[test]
fn a_door_blocks_only_once_lag_no_longer_explains_it() {
    for (shut_for, verdict) in [(3.9, Verdict::Accept), (7.0, Verdict::Reject)] {
        let mut court = Court::at_the_door();
        court.set_door(OPEN);
        court.time += 10.0;
        court.set_door(CLOSED);
        assert_accepted(&court.stand(shut_for, OUTSIDE));
        assert_eq!(court.stand(0.5, INSIDE).verdict, verdict, "shut for {shut_for} s");
    }
}

#[test]
fn whoever_stands_in_a_door_may_leave_but_not_come_back() {
    let mut court = Court::at_the_door();
    court.set_door(OPEN);
    let doorway = door_of(&court.land).at.position.origin.to_array();
    assert_accepted(&court.stand(1.0, doorway));
    court.set_door(CLOSED);
    for _ in 0..3 {
        assert_accepted(&court.stand(40.0, doorway));
    }
    assert_accepted(&court.stand(1.0, INSIDE));
    assert_rejected(&court.stand(1.0, OUTSIDE), Check::Door);
}

#[test]
fn a_closed_door_cannot_be_crept_through() {
    let mut court = Court::at_the_door().enforcing();
    let steps = (0..120).map(|step| [60.0, 53.0 + 0.05 * step as f32, 0.0]);
    let stopped = steps.map(|at| (at, court.stand(0.1, at))).find(|(_, j)| j.correction.is_some());
    assert!(stopped.unwrap().0[1] < door_of(&court.land).at.position.origin.y);
}

#[test]
fn a_barrier_blocks_as_a_door_does_and_lets_the_evicted_out() {
    let house = ObjectId(0x7000_0002);
    let access = |open| Some(HouseAccess { open, guests: Vec::new() });
    let profile = Profile::new(house, Kind::Object, State::ETHEREAL);
    let object = Object { access: access(true), ..Object::new(profile, models::SMALL_ITEM) };
    let spawn = Spawn { object, at: Body::at(outdoors([40.0, 10.0, 0.0])) };
    let mut court =
        Court::furnished(Landscape::flat().barrier([30.0, 20.0], house), START, vec![spawn]);
    assert_accepted(&court.stand(1.0, east(8.0)));
    court.run(Update { id: house, access: access(false), ..Update::default() });
    assert_accepted(&court.stand(60.0, east(9.0)));
    assert_accepted(&court.stand(1.0, START));
    assert_rejected(&court.stand(1.0, east(8.0)), Check::Door);
}

#[test]
fn a_creature_never_causes_a_reject() {
    let profile = Profile::new(ObjectId(0x8000_0001), Kind::Creature, State::WALKER);
    let giant = Object::new(profile, models::LARGE_CREATURE);
    let spawn = Spawn { object: giant, at: Body::at(outdoors([24.0, 21.8, 0.0])) };
    let mut court = Court::furnished(yard(9.0, 1.5), START, vec![spawn]);
    assert_accepted(&court.stand(1.0, [24.1, 21.8, 0.0]));
    assert_accepted(&court.stand(1.0, east(8.0)));
}

/// The first of some one-second strides to be rejected, running to and fro.
fn first_too_fast(court: &mut Court, speed: f32, arrivals: &[f64]) -> Option<usize> {
    let turn = |(i, &after): (usize, &f64)| court.stand(after, east(speed * ((i + 1) % 2) as f32));
    arrivals.iter().enumerate().map(turn).position(|j| j.check == Some(Check::Speed))
}

#[test]
fn three_seconds_of_reports_at_once_are_honest() {
    let arrivals = [1.0, 1.0, 4.0, 0.0, 0.0, 0.0].repeat(20);
    assert_eq!(first_too_fast(&mut Court::new(Landscape::flat(), START), 10.6, &arrivals), None);
}

#[test]
fn standing_still_banks_no_more_than_lag_explains() {
    let mut court = Court::new(Landscape::flat(), START);
    court.time += 1000.0;
    assert_eq!(first_too_fast(&mut court, 10.0, &[0.0; 10]), Some(5));
    assert_rejected(&court.stand(1000.0, east(60.0)), Check::Speed);
}

#[test]
fn a_steady_quarter_over_the_limit_is_caught() {
    let caught = first_too_fast(&mut Court::new(Landscape::flat(), START), 12.5, &[1.0; 60]);
    assert!(caught.is_some_and(|second| second < 30), "{caught:?}");
}

#[test]
fn made_up_hops_buy_no_more_speed_than_real_ones() {
    let mut court = Court::new(Landscape::flat(), START);
    let mut hop = |i: usize| {
        court.jump(0.05, east(2.0 * (i % 2) as f32), [0.0, 10.0, 2.6]);
        court.stand(0.05, east(2.0 * ((i + 1) % 2) as f32)).check
    };
    assert!((0..300).any(|i| hop(i) == Some(Check::Speed)));
}

#[test]
fn old_limits_hold_only_while_lag_explains_them() {
    let mut court = Court::new(Landscape::flat(), START);
    court.run(Notice::Limits {
        id: PLAYER,
        limits: PlayerLimits { run_speed: 4.0, jump_height: 1.0 },
    });
    assert_accepted(&court.jump(4.4, START, [0.0, 10.0, 7.6]));
    assert_accepted(&court.stand(1.6, east(15.0)));
    assert_accepted(&court.stand(1.0, east(15.0)));
    assert_rejected(&court.jump(1.0, east(15.0), [0.0, 4.0, 7.6]), Check::Height);
}

#[test]
fn contact_needs_support_and_a_jump_needs_the_ground() {
    assert_rejected(&Court::new(Landscape::flat(), START).stand(1.0, up(1.5)), Check::Height);
    let mut court = Court::new(Landscape::flat(), START);
    assert_accepted(&court.jump(1.0, START, [0.0, 0.0, 7.6]));
    assert_rejected(&court.jump(0.5, up(2.5), [0.0, 0.0, 7.6]), Check::Height);
}

#[test]
fn hanging_over_an_edge_by_the_rim_is_no_cause_for_doubt() {
    let land = Landscape::flat().block([10.0, 10.0, 0.0], [20.0, 30.0, 5.0]);
    let mut court = Court::new(land, [19.0, 12.0, 5.0]);
    for step in 0..12 {
        assert_accepted(&court.stand(1.0, [20.55, 13.0 + step as f32, 5.0]));
    }
}

#[test]
fn a_jump_keeps_to_its_limit_whatever_it_declares() {
    let mut court = Court::new(Landscape::flat(), START);
    assert_accepted(&court.jump(1.0, START, [0.0, 0.0, 7.6]));
    assert_accepted(&court.float(0.7, up(3.0)));
    assert_rejected(&court.float(0.2, up(4.0)), Check::Height);
}

#[test]
fn nobody_hovers() {
    let mut court = Court::new(Landscape::flat(), START);
    court.jump(1.0, START, [0.0, 0.0, 7.6]);
    let caught = (0..20).position(|_| court.float(1.0, up(2.9)).check == Some(Check::Height));
    assert_eq!(caught, Some(5));
}

#[test]
fn a_teleport_may_end_in_the_air_or_a_little_underground() {
    for (stamp, z) in [(1, 60.0), (2, -0.4)] {
        let mut court = Court::new(Landscape::flat(), START);
        court.teleport([100.0, 100.0, z], stamp);
        court.stamps.0 = stamp;
        assert_accepted(&court.stand(30.0, [100.0, 100.0, 0.0]));
    }
}

#[test]
fn reports_from_before_a_teleport_are_let_go_but_not_for_ever() {
    let mut court = Court::new(Landscape::flat(), START);
    court.teleport(START, u16::MAX);
    court.stamps.0 = u16::MAX;
    court.teleport([150.0, 150.0, 0.0], 0);
    let late = court.stand(3.0, START);
    assert_verdict(&late, Verdict::Unknown, Check::Stamps);
    assert!(late.discard);
    assert_rejected(&court.stand(6.0, START), Check::Stamps);
}

#[test]
fn a_client_cannot_declare_its_own_teleport() {
    let mut court = Court::new(Landscape::flat(), START);
    court.stamps = (1, 1);
    assert_rejected(&court.stand(1.0, east(100.0)), Check::Speed);
}

#[test]
fn a_client_cannot_live_on_doubt() {
    let land = Landscape::flat().block([10.0, 21.0, 0.0], [60.0, 22.0, 9.0]);
    let mut court = Court::new(land, START);
    let along_the_wall = (1..10).map(|step| court.stand(1.0, [20.0 + step as f32, 20.4, 2.0]));
    let verdicts: Vec<_> = along_the_wall.map(|j| (j.verdict, j.check.unwrap())).collect();
    assert_eq!(verdicts[0], (Verdict::Suspect, Check::Height));
    assert_eq!(verdicts[8], (Verdict::Reject, Check::Doubt));
}

#[test]
fn a_rock_nearby_does_not_excuse_hovering_for_long() {
    let mut court =
        Court::new(Landscape::flat().object(models::ROCK, frame(east(2.8), 0.0)), START);
    court.jump(1.0, START, [0.0, 0.0, 7.6]);
    let caught = (0..20).position(|_| court.float(1.0, up(2.9)).check == Some(Check::Height));
    assert!(caught.is_some_and(|second| second < 8), "{caught:?}");
}

#[test]
fn a_fall_of_hundreds_of_metres_needs_no_search() {
    let mut court = Court::new(Landscape::flat(), START);
    court.teleport(up(600.0), 0);
    let landing = court.stand(16.0, east(10.0));
    assert_accepted(&landing);
    assert!(landing.work < 2000);
}
