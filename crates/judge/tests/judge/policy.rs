//! What is done about a reject, and what is not judged at all.

use footfall_builder::{HOME, Landscape};
use footfall_physics::Position;
use footfall_world::players::{Check, Notice, Policy, Report, Terms, Tolerances, Verdict};
use footfall_world::{Command, Refusal};

use crate::court::*;

#[test]
fn by_default_a_cheat_is_observed_and_followed() {
    let mut court = Court::at_the_door();
    let judgement = court.stand(1.0, INSIDE);
    assert_eq!((judgement.correction, judgement.discard), (None, false));
    assert_eq!(judgement.resolved, court.land.stand(INSIDE));
    assert_accepted(&court.stand(1.0, [61.0, 59.0, 0.0]));
}

#[test]
fn a_correction_is_sent_once_and_repeated_only_if_ignored() {
    let mut court = Court::at_the_door().enforcing();
    let outside = Some(court.land.stand(OUTSIDE));
    assert_eq!(court.stand(1.0, INSIDE).correction, outside);
    let later: Vec<_> = (0..10).map(|_| court.stand(1.0, INSIDE)).collect();
    assert!(later.iter().all(|judgement| judgement.discard));
    let repeats: Vec<_> = later.iter().map(|judgement| judgement.correction).collect();
    assert_eq!(repeats, [[None; 8].as_slice(), &[outside, None]].concat());

    // The client obeys the first, runs off, and is pulled back by the second.
    court.stamps.1 = 1;
    assert_accepted(&court.stand(0.1, OUTSIDE));
    (1..6).for_each(|i| assert_accepted(&court.stand(1.0, [60.0, 53.0 - 10.0 * i as f32, 0.0])));
    court.stamps.1 = 2;
    assert_accepted(&court.stand(0.1, OUTSIDE));
}

#[test]
fn making_up_a_force_stamp_does_not_answer_a_correction() {
    let mut court = Court::at_the_door().enforcing();
    court.stand(1.0, INSIDE);
    court.stamps.1 = 1;
    assert_rejected(&court.stand(1.0, INSIDE), Check::Door);
}

#[test]
fn tripping_an_observed_check_does_not_get_past_an_enforced_one() {
    let mut court = Court::at_the_door();
    court.run(Notice::SetPolicy(Policy { enforce: [Check::Door].into(), ..Policy::default() }));
    let judgement = court.jump(1.0, INSIDE, [0.0, 0.0, 30.0]);
    assert_rejected(&judgement, Check::Door);
    assert!(judgement.correction.is_some());
}

#[test]
fn players_and_landblocks_can_be_exempt() {
    let players = Policy { exempt_players: [PLAYER].into(), ..Policy::enforcing() };
    let landblocks = Policy { exempt_landblocks: [HOME].into(), ..Policy::enforcing() };
    for policy in [players, landblocks] {
        let mut court = Court::at_the_door();
        court.run(Notice::SetPolicy(policy));
        let judgement = court.stand(1.0, INSIDE);
        assert_eq!((judgement.verdict, judgement.exempt), (Verdict::Accept, true));
    }
}

#[test]
fn an_unfinished_mirror_or_an_unloaded_landblock_gives_unknown() {
    let mut court = Court::empty(cottage());
    assert_verdict(&court.stand(0.0, INSIDE), Verdict::Unknown, Check::Data);

    let gaps: [Command; 3] = [
        Notice::Mirror { finished: false, loaded_only: false }.into(),
        Notice::Mirror { finished: true, loaded_only: true }.into(),
        Command::UnloadLandblock(HOME),
    ];
    for gap in gaps {
        let mut court = Court::at_the_door().enforcing();
        court.run(gap);
        assert_verdict(&court.stand(1.0, [160.0, 59.0, 30.0]), Verdict::Unknown, Check::Data);
    }
}

#[test]
fn a_hole_in_the_data_gives_unknown() {
    let room = cottage().stand(INSIDE);
    let mut court = Court::new(cottage().without_room(room.cell), OUTSIDE).enforcing();
    for _ in 0..20 {
        assert_verdict(&court.hear(1.0, Report::standing(room)), Verdict::Unknown, Check::Data);
    }
}

#[test]
fn a_made_up_cell_is_no_stepping_stone_through_a_door() {
    let mut court = Court::at_the_door().enforcing();
    let nowhere = Position { cell: HOME.cell(0x7777).unwrap(), ..court.land.stand(INSIDE) };
    assert_verdict(&court.hear(1.0, Report::standing(nowhere)), Verdict::Unknown, Check::Data);
    assert_rejected(&court.stand(1.0, INSIDE), Check::Door);
}

#[test]
fn running_out_of_budget_is_unknown_until_it_becomes_a_habit() {
    let mut court = Court::at_the_door();
    let tolerances = Tolerances { search_moves: 50, ..Tolerances::default() };
    court.session.world().set_terms(Terms { tolerances, ..Terms::default() });
    let blinks: Vec<_> =
        [INSIDE, OUTSIDE].repeat(3).iter().map(|&at| court.stand(1.0, at)).collect();
    assert_verdict(&blinks[0], Verdict::Unknown, Check::Way);
    assert_rejected(&blinks[5], Check::Doubt);
}

#[test]
fn a_report_that_makes_no_sense_is_refused() {
    let mut court = Court::new(Landscape::flat(), OUTSIDE);
    let mut report = court.standing(OUTSIDE);
    report.at.origin.z = f32::NAN;
    let claim = footfall_world::players::Claim { id: PLAYER, report, explain: false };
    let refusal = court.session.execute(&court.request(claim)).unwrap_err();
    assert!(matches!(refusal, Refusal::Invalid { field, .. } if field == "at.origin"));
}
