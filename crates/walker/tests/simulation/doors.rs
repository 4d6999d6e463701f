//! Doors that close, and walkers that meet them.

use footfall_builder::{Landscape, Plan, builtin, outdoors};
use footfall_physics::{Frame, State, Vec3};
use footfall_world::{Cause, Ending, Happening, Order};

use crate::stage::*;

fn is_open(stage: &mut Stage) -> bool {
    stage.object(DOOR).0.profile.state.contains(State::ETHEREAL)
}

fn occupied_doorway() -> Stage {
    let mut stage = Stage::new(Landscape::flat());
    stage.spawn(door(OPEN), outdoors([30.0, 30.0, 0.0]));
    stage.enter(WALKER, [30.0, 30.1, 0.0]);
    stage.order(DOOR, Order::Close);
    stage.tick(30);
    stage
}

#[test]
fn a_door_told_to_close_waits_until_its_doorway_is_clear() {
    let mut stage = occupied_doorway();
    assert!(is_open(&mut stage));
    stage.send(WALKER, [30.0, 35.0, 0.0]);
    stage.play_out(WALKER);
    assert!(!is_open(&mut stage));
    assert_eq!(stage.happenings(DOOR), [Happening::Closed]);
    stage.assert_arrived(WALKER, [30.0, 35.0, 0.0]);
}

#[test]
fn setting_a_doors_state_is_at_once_and_cancels_its_closing() {
    let mut stage = occupied_doorway();
    stage.set_state(DOOR, SOLID);
    assert!(!is_open(&mut stage));
    stage.set_state(DOOR, OPEN);
    stage.send(WALKER, [30.0, 35.0, 0.0]);
    stage.play_out(WALKER);
    assert!(is_open(&mut stage));
}

#[test]
fn a_goal_behind_a_closed_door_is_reported_as_such() {
    let (sites, doors) = (builtin::sites(), builtin::doors());
    for (from, to, hung) in [
        (sites.crossroads, sites.upstairs, doors[0]),
        (sites.cellar, sites.crossroads, doors[0]),
        (sites.dungeon_entrance, sites.dungeon_vault, doors[doors.len() - 1]),
    ] {
        let mut stage = Stage::new(builtin::world());
        stage.spawn(door(SOLID), hung.position);
        stage.stand(creature(WALKER), from);
        stage.order(WALKER, Order::Walk { to, speed: 4.0 });
        assert!(stage.play_out(WALKER).len() < 30 * 3);
        stage.set_state(DOOR, OPEN);
        stage.order(WALKER, Order::Walk { to, speed: 4.0 });
        stage.play_out(WALKER);
        let closed = Ending::Unreachable(Cause::ClosedDoor(DOOR));
        assert_eq!(stage.endings(WALKER), [closed, Ending::Arrived]);
    }
}

#[test]
fn a_walker_turns_back_as_soon_as_a_door_shuts_on_its_route() {
    let plan = Plan::from_map(&["b..", "d#.", ".#.", ".#.", ".#.", "a.."], 1.9, 2.4);
    let corner = Vec3::new(20.0, 20.0, -10.0);
    let mut stage = Stage::new(Landscape::flat().dungeon(&plan, Frame::at(corner)));
    let spot = |mark| plan.mark(mark) + corner;
    stage.spawn(door(OPEN), stage.land.stand(spot('d')));
    stage.enter(WALKER, spot('a'));
    stage.send(WALKER, spot('b'));
    stage.tick(15);
    stage.order(DOOR, Order::Close);
    let track = stage.play_out(WALKER);
    stage.assert_arrived(WALKER, spot('b'));
    assert!(track.iter().all(|body| point(body).distance(spot('d')) > 1.3));
}
