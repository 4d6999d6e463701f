//! What cannot be judged is no place to start from.

use footfall_builder::{HOME, Landscape, outdoors};
use footfall_engine::host::{Check, Command, Report, Terms, Tolerances, Verdict};
use footfall_physics::{LandblockId, Position};

use crate::test_world::*;

fn in_no_room(world: &TestWorld, at: [f32; 3]) -> Report {
    Report::standing(Position { cell: HOME.cell(0x7777).unwrap(), ..world.land.stand(at) })
}

#[test]
fn nothing_counts_against_anybody_until_the_mirror_is_finished() {
    assert_verdict(&TestWorld::empty(cottage()).stand(0.0, INSIDE), Verdict::Unknown, Check::Data);
    let mut world = TestWorld::at_the_door().enforcing();
    world.run(Command::SetMirror { finished: false, loaded_only: false });
    let judgement = world.stand(1.0, [160.0, 59.0, 30.0]);
    assert_verdict(&judgement, Verdict::Unknown, Check::Data);
    assert!(!judgement.discard);
}

#[test]
fn a_landblock_without_its_objects_is_judged_by_its_walls_and_by_speed() {
    let gaps: [Command; 2] =
        [Command::SetMirror { finished: true, loaded_only: true }, Command::UnloadLandblock(HOME)];
    let claims = [
        (east(2.0), Verdict::Unknown),
        (east(8.0), Verdict::Reject),
        (east(100.0), Verdict::Reject),
    ];
    for (gap, (to, verdict)) in gaps.iter().flat_map(|gap| claims.map(|claim| (gap, claim))) {
        let roofed = yard(4.0, 0.0).block([15.0, 15.0, 4.0], [25.0, 25.0, 4.3]);
        let mut world = TestWorld::new(roofed, START).enforcing();
        world.run(gap.clone());
        let judgement = world.stand(1.0, to);
        assert_eq!((judgement.verdict, judgement.discard), (verdict, verdict == Verdict::Reject));
    }
}

#[test]
fn a_hole_in_the_data_gives_unknown() {
    let room = cottage().stand(INSIDE);
    let mut world = TestWorld::new(cottage().without_room(room.cell), OUTSIDE).enforcing();
    for _ in 0..20 {
        assert_verdict(&world.report(1.0, Report::standing(room)), Verdict::Unknown, Check::Data);
    }
}

#[test]
fn no_unjudged_report_is_a_step_through_a_door_or_across_the_map() {
    let here = outdoors(OUTSIDE);
    let next = LandblockId::new(HOME.x() - 1, HOME.y()).unwrap();
    let nowhere = LandblockId::new(3, 3).unwrap();
    let named = |id: LandblockId, cell| Position {
        cell: id.cell(cell).unwrap(),
        origin: here.origin_in(id),
        ..here
    };
    for step in [named(HOME, 0x7777), named(next, 0x100), named(next, 1), named(nowhere, 0x100)] {
        for to in [INSIDE, [160.0, 150.0, 0.0]] {
            let mut world = TestWorld::at_the_door();
            world.run(Command::UnloadLandblock(next));
            let mut world = world.enforcing();
            let first = world.report(1.0, Report::standing(step));
            assert!(first.discard, "{step}: {}", first.reason);
            world.stamps.1 = u16::from(first.correction.is_some());
            assert_eq!(world.stand(1.0, to).verdict, Verdict::Reject, "by way of {step}");
        }
    }
}

#[test]
fn made_up_rooms_are_doubts() {
    let mut world = TestWorld::new(Landscape::flat(), START).enforcing();
    let report = in_no_room(&world, START);
    (0..5).for_each(|_| assert_verdict(&world.report(1.0, report), Verdict::Unknown, Check::Data));
    assert_rejected(&world.report(1.0, report), Check::Doubt);
}

#[test]
fn a_made_up_room_does_not_turn_a_rest_into_a_stride() {
    let mut world = TestWorld::new(Landscape::flat(), START).enforcing();
    world.report(100.0, in_no_room(&world, START));
    assert_rejected(&world.stand(0.1, [120.0, 20.0, 0.0]), Check::Speed);
}

#[test]
fn a_far_report_from_deep_underground_is_no_fall() {
    let mut world = TestWorld::new(Landscape::flat(), START).enforcing();
    let judgement = world.float(1.0, [220.0, 20.0, -400.0]);
    assert_rejected(&judgement, Check::Solid);
    assert_eq!(judgement.correction, Some(world.land.stand(START)));
}

#[test]
fn a_search_that_runs_out_moves_nobody_and_cannot_become_a_habit() {
    let world = TestWorld::behind_a_gate();
    let tolerances = Tolerances { search_moves: 50, ..Tolerances::default() };
    world.session.world().set_terms(Terms { tolerances, ..Terms::default() });
    let mut world = world.enforcing();
    let beyond = |step: u8| {
        [BEYOND_THE_GATE[0] + 0.1 * f32::from(step), BEYOND_THE_GATE[1], BEYOND_THE_GATE[2]]
    };
    // Standing on one such spot is one doubt.
    for step in [0, 0, 0, 1, 2, 3, 4, 4] {
        let blink = world.stand(1.0, beyond(step));
        assert_verdict(&blink, Verdict::Unknown, Check::Way);
        assert_eq!((blink.discard, blink.resolved), (true, world.land.stand(START)));
    }
    assert_rejected(&world.stand(1.0, beyond(5)), Check::Doubt);
}

#[test]
fn a_made_up_room_buys_no_height_and_no_fall() {
    let next = LandblockId::new(HOME.x() - 1, HOME.y()).unwrap();
    for (z, then) in [(30.0, [22.0, 20.0, 30.0]), (300.0, east(60.0)), (-300.0, east(60.0))] {
        let tower = Landscape::flat().block([21.0, 19.0, 0.0], [23.0, 21.0, 30.0]);
        let mut world = TestWorld::new(tower, START).enforcing();
        world.run(Command::UnloadLandblock(next));
        let at = Position::new(next.cell(0x100).unwrap(), outdoors(up(z)).origin_in(next));
        assert!(world.report(1.0, Report::standing(at)).discard);
        assert_eq!(world.stand(20.0, then).verdict, Verdict::Reject, "by way of {z} m");
    }
}
