//! Reports that are made up to get the next one past a check, and the honest ones that they mimic.

use footfall_builder::{HOME, Landscape};
use footfall_physics::{Position, Vec3};
use footfall_world::Command;
use footfall_world::players::{Check, Notice, Policy, Report, ReportKind, Teleport, Verdict};

use crate::court::*;

const START: [f32; 3] = [20.0, 20.0, 0.0];

fn enforce(court: &mut Court, checks: &[Check]) {
    let enforce = checks.iter().copied().collect();
    court.run(Notice::SetPolicy(Policy { enforce, ..Policy::default() }));
}

/// Flat land that goes on into the landblock to the east.
fn plain() -> Landscape {
    let east = HOME.neighbours().find(|id| (id.x(), id.y()) == (HOME.x() + 1, HOME.y())).unwrap();
    Landscape::flat().in_landblock(east).land(0, |_, _| 0.0).in_landblock(HOME)
}

/// 200 m east of `START`, at this height.
fn far(court: &Court, z: f32) -> Position {
    court.land.stand(START).offset(Vec3::new(200.0, 0.0, z)).outdoors().unwrap()
}

fn airborne(at: Position) -> Report {
    Report { kind: ReportKind::MoveState, contact: false, ..Report::standing(at) }
}

fn in_no_room(court: &Court, at: [f32; 3]) -> Report {
    Report::standing(Position { cell: HOME.cell(0x7777).unwrap(), ..court.land.stand(at) })
}

#[test]
fn a_far_report_from_deep_underground_is_no_fall() {
    for check in [Check::Solid, Check::Way] {
        let mut court = Court::new(plain(), START);
        enforce(&mut court, &[check]);
        let judgement = court.hear(1.0, airborne(far(&court, -400.0)));
        assert_rejected(&judgement, check);
        assert_eq!(judgement.correction, Some(court.land.stand(START)));
    }
}

#[test]
fn a_great_fall_may_end_far_away() {
    let mut court = Court::new(plain(), START).enforcing();
    court.teleport([20.0, 20.0, 1000.0], 0);
    let landing = Report::standing(far(&court, 0.0));
    assert_verdict(&court.hear(24.0, landing), Verdict::Unknown, Check::Data);
    assert_accepted(&court.hear(1.0, landing));
}

fn resumed_in_the_air(height: f32) -> Court {
    let mut court = Court::new(plain(), START).enforcing();
    let teleport = Teleport { resume: true, ..Teleport::to(court.land.stand(START)) };
    court.run(Notice::Teleport { id: PLAYER, teleport, object: None });
    assert_verdict(&court.float(1.0, [20.0, 20.0, height]), Verdict::Unknown, Check::Data);
    court
}

#[test]
fn staying_in_the_air_keeps_nobody_unjudged() {
    let mut court = resumed_in_the_air(5.0);
    let warp = court.land.stand(START).offset(Vec3::new(5000.0, 0.0, 5.0)).outdoors().unwrap();
    assert_rejected(&court.hear(0.1, airborne(warp)), Check::Speed);

    let mut court = resumed_in_the_air(5.0);
    assert!((0..30).any(|_| court.float(1.0, [20.0, 20.0, 5.0]).check == Some(Check::Height)));
}

#[test]
fn a_player_picked_up_in_mid_fall_may_press_keys_all_the_way_down() {
    let mut court = resumed_in_the_air(100.0);
    for step in 1..=20 {
        let time = 0.2 * step as f32;
        assert_accepted(&court.float(0.2, [20.0 + 25.0 * time, 20.0, 100.0 - 4.9 * time * time]));
    }
    assert_accepted(&court.stand(0.5, [133.0, 20.0, 0.0]));
}

#[test]
fn made_up_rooms_are_doubts() {
    let mut court = Court::new(Landscape::flat(), START).enforcing();
    let report = in_no_room(&court, START);
    (0..5).for_each(|_| assert_verdict(&court.hear(1.0, report), Verdict::Unknown, Check::Data));
    assert_rejected(&court.hear(1.0, report), Check::Doubt);
}

#[test]
fn a_made_up_room_does_not_turn_a_rest_into_a_stride() {
    let mut court = Court::new(Landscape::flat(), START).enforcing();
    court.hear(100.0, in_no_room(&court, START));
    assert_rejected(&court.stand(0.1, [120.0, 20.0, 0.0]), Check::Speed);
}

#[test]
fn a_dip_into_the_ground_is_no_way_through_a_door() {
    for (to, verdict) in [(INSIDE, Verdict::Reject), ([62.0, 50.0, 0.0], Verdict::Accept)] {
        let mut court = Court::at_the_door();
        enforce(&mut court, &[Check::Door]);
        let dip = court.stand(1.0, [60.0, 53.0, -0.4]);
        assert_rejected(&dip, Check::Solid);
        let next = court.stand(0.1, to);
        assert_eq!(next.verdict, verdict, "{}", next.reason);
        assert_eq!(next.correction.is_some(), verdict == Verdict::Reject);
    }
}

#[test]
fn a_placement_excuses_only_a_door_that_it_can_have_slid_past() {
    let door = door_of(&cottage()).at.position.origin.y;
    // Metres before the door and beyond it, and seconds after the teleport.
    let cases = [
        (1.0, 1.5, 600.0, Verdict::Suspect),
        (2.0, 4.0, 10.0, Verdict::Suspect),
        (2.0, 4.0, 600.0, Verdict::Reject),
        (6.0, 1.5, 10.0, Verdict::Reject),
    ];
    for (before, beyond, after, verdict) in cases {
        let mut court = Court::at_the_door();
        court.teleport([60.0, door - before, 0.0], 0);
        assert_verdict(&court.stand(after, [60.0, door + beyond, 0.0]), verdict, Check::Door);
    }
}

#[test]
fn a_report_is_judged_from_where_moves_have_taken_the_player() {
    let mut court = Court::new(Landscape::flat(), START).enforcing();
    for step in 1..=30 {
        court.time += 0.2;
        let to = court.land.stand([20.0 + 2.0 * step as f32, 20.0, 0.0]);
        court.run(Command::Move { id: PLAYER, to, velocity: None });
    }
    assert_accepted(&court.stand(0.2, [81.0, 20.0, 0.0]));
    assert_rejected(&court.stand(0.2, START), Check::Speed);
}

#[test]
fn an_observed_warp_is_not_where_to_put_the_player_back() {
    for metres in [200.0, 5000.0] {
        let mut court = Court::new(plain(), START);
        let start = court.land.stand(START);
        let warp = start.offset(Vec3::X * metres).outdoors().unwrap();
        assert_eq!(court.hear(1.0, Report::standing(warp)).put_back, Some(start));
    }
}

#[test]
fn an_observed_reject_hides_no_doubt() {
    let mut court = Court::new(Landscape::flat(), START);
    enforce(&mut court, &[Check::Doubt]);
    let too_fast = in_no_room(&court, [180.0, 20.0, 0.0]);
    (0..5).for_each(|_| assert_rejected(&court.hear(1.0, too_fast), Check::Speed));
    assert_rejected(&court.hear(1.0, too_fast), Check::Doubt);
}

#[test]
fn silence_after_a_jump_keeps_a_door_open_only_as_long_as_a_flight_lasts() {
    for (silence, verdict) in [(10.0, Verdict::Accept), (60.0, Verdict::Reject)] {
        let mut court = Court::at_the_door();
        court.set_door(OPEN);
        assert_accepted(&court.jump(1.0, OUTSIDE, [0.0, 0.0, 3.0]));
        court.set_door(CLOSED);
        assert_eq!(court.stand(silence, INSIDE).verdict, verdict, "after {silence} s");
    }
}

#[test]
fn a_game_clients_own_report_is_held_whatever_the_policy() {
    let mut court = Court::at_the_door();
    let judgement = court.hear(1.0, Report { binding: true, ..court.standing(INSIDE) });
    assert_eq!(judgement.correction, Some(court.land.stand(OUTSIDE)));
    assert_eq!(judgement.resolved, court.land.stand(OUTSIDE));
}
