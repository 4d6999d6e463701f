//! What is done about a reject, and who is not judged at all.

use footfall_builder::{HOME, Landscape};
use footfall_engine::host::{Check, Command, Policy, Refusal, Report, Verdict};

use crate::test_world::*;

#[test]
fn by_default_a_cheat_is_observed_and_followed() {
    let mut world = TestWorld::at_the_door();
    let judgement = world.stand(1.0, INSIDE);
    assert_eq!((judgement.correction, judgement.discard), (None, false));
    assert_eq!(judgement.resolved, world.land.stand(INSIDE));
    assert_accepted(&world.stand(1.0, [61.0, 59.0, 0.0]));
}

#[test]
fn the_verdict_is_the_same_whatever_is_enforced() {
    for to in [INSIDE, [60.0, 53.0, -0.4], [60.0, 53.0, 9.0], [160.0, 53.0, 0.0]] {
        let observed = TestWorld::at_the_door().stand(1.0, to);
        for check in Check::ALL {
            let mut world = TestWorld::at_the_door();
            world.enforce(&[check]);
            let enforced = world.stand(1.0, to);
            assert_eq!((enforced.check, &enforced.reason), (observed.check, &observed.reason));
        }
    }
}

#[test]
fn tripping_a_check_that_is_left_out_gets_nobody_through_a_door() {
    let tricks: [fn(&mut TestWorld) -> Report; 5] = [
        |world| world.standing([60.0, 59.0, -0.4]),
        |world| world.standing([60.0, 59.0, 1.1]),
        |world| world.standing([64.8, 59.0, 0.0]),
        |world| Report { teleport_stamp: u16::MAX, ..world.standing(INSIDE) },
        |world| {
            world.stand(1.0, [60.0, -100.0, 0.0]);
            world.standing(INSIDE)
        },
    ];
    for (number, trick) in tricks.into_iter().enumerate() {
        let mut world = TestWorld::at_the_door();
        world.enforce(&[Check::Door]);
        let report = trick(&mut world);
        let judgements = [world.report(1.0, report), world.stand(1.0, INSIDE)];
        assert!(judgements.iter().all(|judgement| judgement.discard), "trick {number}");
    }
}

#[test]
fn a_warp_hides_from_no_check() {
    for check in [Check::Solid, Check::Way, Check::Door, Check::Height] {
        let mut world = TestWorld::new(Landscape::flat(), START);
        world.enforce(&[check]);
        assert!(world.stand(1.0, [150.0, 20.0, 100.0]).discard, "{check:?}");
    }
}

#[test]
fn a_dive_under_the_ground_is_no_way_to_outrun_the_speed_check() {
    let mut world = TestWorld::new(Landscape::flat(), START).limited_to(BEGINNER);
    world.enforce(&[Check::Speed]);
    assert!(world.stand(1.0, [60.0, 20.0, -90.0]).discard);
}

#[test]
fn jumps_from_the_air_lead_over_no_wall() {
    for check in [Check::Way, Check::Door] {
        let mut world = TestWorld::new(yard(20.0, 0.0), START);
        world.enforce(&[check]);
        assert_accepted(&world.jump(1.0, START, [0.0, 0.0, 7.6]));
        assert!(world.jump(0.7, up(2.9), [0.0, 0.0, 7.6]).discard, "{check:?}");
    }
}

#[test]
fn a_closed_door_is_no_place_to_blink_to() {
    let walled = || cottage().block([0.0, 50.0, 0.0], [190.0, 50.5, 20.0]);
    let doorway = door_of(&walled()).at.position.origin.to_array();
    for (start, passes_a_wall) in [(OUTSIDE, false), ([60.0, 48.0, 0.0], true)] {
        let mut world = TestWorld::furnished(walled(), start, vec![door_of(&walled())]);
        world.enforce(&[Check::Way]);
        let judgement = world.stand(1.0, doorway);
        assert_rejected(&judgement, Check::Door);
        assert_eq!(judgement.discard, passes_a_wall);
    }
}

#[test]
fn players_and_landblocks_can_be_exempt() {
    let players = Policy { exempt_players: [PLAYER].into(), ..Policy::enforcing() };
    let landblocks = Policy { exempt_landblocks: [HOME].into(), ..Policy::enforcing() };
    for policy in [players, landblocks] {
        let mut world = TestWorld::at_the_door();
        world.run(Command::from(policy));
        let judgement = world.stand(1.0, INSIDE);
        assert_eq!((judgement.verdict, judgement.exempt), (Verdict::Accept, true));
    }
}

#[test]
fn a_game_clients_own_report_is_held_whatever_the_policy() {
    let mut world = TestWorld::at_the_door();
    let judgement = world.report(1.0, Report { binding: true, ..world.standing(INSIDE) });
    assert_eq!(judgement.correction, Some(world.land.stand(OUTSIDE)));
    assert_eq!(judgement.resolved, world.land.stand(OUTSIDE));
}

#[test]
fn a_report_that_makes_no_sense_is_refused() {
    let mut world = TestWorld::new(Landscape::flat(), OUTSIDE);
    let mut report = world.standing(OUTSIDE);
    report.at.origin.z = f32::NAN;
    let claim = footfall_engine::host::PlayerReport { id: PLAYER, report, explain: false };
    let refusal = world.session.execute(&world.request(claim)).unwrap_err();
    assert!(matches!(refusal, Refusal::Invalid { field, .. } if field == "at.origin"));
}
