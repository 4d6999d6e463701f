//! The `door` check: closed doors, and the barriers of houses.

use footfall_builder::{House, Landscape, frame, models, outdoors};
use footfall_engine::host::{Check, HouseAccess, Object, Spawn, Update, Verdict};
use footfall_physics::{Body, Kind, ObjectId, Profile, State, Surface};

use crate::test_world::*;

#[test]
fn a_closed_door_is_named_with_where_to_put_the_player_back() {
    let mut world = TestWorld::at_the_door();
    let judgement = world.stand(1.0, INSIDE);
    assert_rejected(&judgement, Check::Door);
    assert_eq!(judgement.blocked_by, Some(Surface::Object(DOOR)));
    assert_eq!(judgement.put_back, Some(world.land.stand(OUTSIDE)));
    assert!(judgement.reason.contains("closed door 0x70000001"), "{}", judgement.reason);
}

/// The door has been open for long, and shuts now.
fn as_the_door_shuts() -> TestWorld {
    let mut world = TestWorld::at_the_door();
    world.set_door(OPEN);
    assert_accepted(&world.stand(60.0, OUTSIDE));
    world.set_door(CLOSED);
    world
}

#[test]
fn a_door_blocks_only_once_a_slow_link_no_longer_explains_it() {
    // The news takes 4 s, the door 1 s, the stride 1 s, and its report 4 s.
    for (shut_for, verdict) in [(9, Verdict::Accept), (11, Verdict::Reject)] {
        let mut world = as_the_door_shuts();
        for second in 1..shut_for {
            assert_accepted(&world.stand(1.0, [60.0 + (second % 2) as f32, 53.0, 0.0]));
        }
        assert_eq!(world.stand(1.0, INSIDE).verdict, verdict, "shut for {shut_for} s");
    }
}

#[test]
fn a_player_who_was_heard_all_along_cannot_pass_a_door_that_shut_ten_seconds_ago() {
    for (silence, verdict) in
        [(0.1, Verdict::Reject), (2.0, Verdict::Reject), (10.0, Verdict::Accept)]
    {
        let mut world = as_the_door_shuts();
        world.silence = Some(silence);
        assert_eq!(world.stand(10.0, INSIDE).verdict, verdict, "silent for {silence} s");
    }
}

#[test]
fn neither_a_made_up_room_nor_a_correction_holds_a_door_open() {
    for cell in [0x7777, 1] {
        let mut world = as_the_door_shuts().enforcing();
        world.silence = Some(1.0);
        let mut report = world.standing(OUTSIDE);
        report.at.cell = footfall_builder::HOME.cell(cell).unwrap();
        world.stamps.1 += u16::from(world.report(0.0, report).correction.is_some());
        assert_rejected(&world.stand(10.0, INSIDE), Check::Door);
    }
}

#[test]
fn silence_after_a_jump_keeps_a_door_open_only_as_long_as_a_stall_lasts() {
    for (silence, verdict) in [(10.0, Verdict::Accept), (30.0, Verdict::Reject)] {
        let mut world = as_the_door_shuts();
        assert_accepted(&world.jump(0.0, OUTSIDE, [0.0, 0.0, 3.0]));
        assert_eq!(world.stand(silence, INSIDE).verdict, verdict, "after {silence} s");
    }
}

#[test]
fn whoever_stands_in_a_door_may_leave_but_not_come_back() {
    let mut world = TestWorld::at_the_door();
    world.set_door(OPEN);
    let doorway = door_of(&world.land).at.position.origin.to_array();
    assert_accepted(&world.stand(1.0, doorway));
    world.set_door(CLOSED);
    for _ in 0..3 {
        assert_accepted(&world.stand(40.0, doorway));
    }
    assert_accepted(&world.stand(1.0, INSIDE));
    assert_rejected(&world.stand(1.0, OUTSIDE), Check::Door);
}

#[test]
fn a_closed_door_cannot_be_crept_through() {
    let mut world = TestWorld::at_the_door().enforcing();
    let steps = (0..120).map(|step| [60.0, 53.0 + 0.05 * step as f32, 0.0]);
    let stopped = steps.map(|at| (at, world.stand(0.1, at))).find(|(_, j)| j.correction.is_some());
    assert!(stopped.unwrap().0[1] < door_of(&world.land).at.position.origin.y);
}

#[test]
fn a_barrier_blocks_as_a_door_does_and_lets_the_evicted_out() {
    let house = ObjectId(0x7000_0002);
    let access = |open| Some(HouseAccess { open, guests: Vec::new() });
    let profile = Profile::new(house, Kind::Object, State::ETHEREAL);
    let object = Object { access: access(true), ..Object::new(profile, models::SMALL_ITEM) };
    let spawn = Spawn { object, at: Body::at(outdoors([40.0, 10.0, 0.0])) };
    let mut world =
        TestWorld::furnished(Landscape::flat().barrier([30.0, 20.0], house), START, vec![spawn]);
    assert_accepted(&world.stand(1.0, east(8.0)));
    world.run(Update { id: house, access: access(false), ..Update::default() });
    assert_accepted(&world.stand(60.0, east(9.0)));
    assert_accepted(&world.stand(1.0, START));
    assert_rejected(&world.stand(1.0, east(8.0)), Check::Door);
}

#[test]
fn a_sealed_room_is_sealed_from_any_distance() {
    let mut world = TestWorld::at_the_door().enforcing();
    world.arrive([60.0, -100.0, 900.0]);
    assert_rejected(&world.stand(30.0, INSIDE), Check::Way);
}

#[test]
fn a_jump_in_place_on_a_houses_grounds_does_not_keep_a_door_open() {
    let middle = 21.13 + House::DOORWAY_WIDTH / 2.0;
    let land = yard(9.0, House::DOORWAY_WIDTH).block([24.0, 21.0, 2.4], [24.3, 23.5, 9.0]);
    let land = land.barrier([20.0, 20.0], ObjectId(0x7000_0002));
    let at = Body::at(land.position(frame([24.15, middle, 0.0], 90.0)));
    let (gate, spot) = (Spawn { at, ..door_of(&land) }, [23.0, middle, 0.0]);
    let mut world = TestWorld::furnished(land, spot, vec![gate]);
    world.set_door(OPEN);
    assert_accepted(&world.jump(1.0, spot, [0.0, 0.0, 5.0]));
    assert_accepted(&world.float(0.1, [23.0, middle, 0.4]));
    world.time += 1.0;
    world.set_door(CLOSED);
    assert_accepted(&world.stand(300.0, [23.7, middle, 0.0]));
    assert_rejected(&world.stand(1.0, [26.0, middle, 0.0]), Check::Door);
}
