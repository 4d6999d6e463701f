//! Doors that close, and walkers that meet them.

use footfall_builder::{House, Landscape, Plan, builtin, frame, outdoors};
use footfall_engine::host::{Cause, Ending, Happening, Order};
use footfall_physics::{Frame, State, Vec3};

use crate::test_simulation::*;

fn is_open(simulation: &mut TestSimulation) -> bool {
    simulation.object(DOOR).0.profile.state.contains(State::ETHEREAL)
}

fn occupied_doorway() -> TestSimulation {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.spawn(door(OPEN), outdoors([30.0, 30.0, 0.0]));
    simulation.enter(WALKER, [30.0, 30.1, 0.0]);
    simulation.order(DOOR, Order::Close);
    simulation.tick(30);
    simulation
}

#[test]
fn a_door_told_to_close_waits_until_its_doorway_is_clear() {
    let mut simulation = occupied_doorway();
    assert!(is_open(&mut simulation));
    simulation.send(WALKER, [30.0, 35.0, 0.0]);
    simulation.play_out(WALKER);
    assert!(!is_open(&mut simulation));
    assert_eq!(simulation.happenings(DOOR), [Happening::Closed]);
    simulation.assert_arrived(WALKER, [30.0, 35.0, 0.0]);
}

#[test]
fn setting_a_doors_state_is_at_once_and_cancels_its_closing() {
    let mut simulation = occupied_doorway();
    simulation.set_state(DOOR, SOLID);
    assert!(!is_open(&mut simulation));
    simulation.set_state(DOOR, OPEN);
    simulation.send(WALKER, [30.0, 35.0, 0.0]);
    simulation.play_out(WALKER);
    assert!(is_open(&mut simulation));
}

#[test]
fn a_goal_behind_a_closed_door_is_reported_as_such() {
    let (sites, doors) = (builtin::sites(), builtin::doors());
    for (from, to, hung) in [
        (sites.crossroads, sites.upstairs, doors[0]),
        (sites.cellar, sites.crossroads, doors[0]),
        (sites.dungeon_entrance, sites.dungeon_vault, doors[doors.len() - 1]),
    ] {
        let mut simulation = TestSimulation::new(builtin::world());
        simulation.spawn(door(SOLID), hung.position);
        simulation.stand(creature(WALKER), from);
        simulation.order(WALKER, Order::Walk { to, speed: 4.0 });
        assert!(simulation.play_out(WALKER).len() < 30 * 3);
        simulation.set_state(DOOR, OPEN);
        simulation.order(WALKER, Order::Walk { to, speed: 4.0 });
        simulation.play_out(WALKER);
        let closed = Ending::Unreachable(Cause::ClosedDoor(DOOR));
        assert_eq!(simulation.endings(WALKER), [closed, Ending::Arrived]);
    }
}

#[test]
fn a_walker_turns_back_as_soon_as_a_door_shuts_on_its_route() {
    let plan = Plan::from_map(&["b..", "d#.", ".#.", ".#.", ".#.", "a.."], 1.9, 2.4);
    let corner = Vec3::new(20.0, 20.0, -10.0);
    let mut simulation = TestSimulation::new(Landscape::flat().dungeon(&plan, Frame::at(corner)));
    let spot = |mark| plan.mark(mark) + corner;
    simulation.spawn(door(OPEN), simulation.land.stand(spot('d')));
    simulation.enter(WALKER, spot('a'));
    simulation.send(WALKER, spot('b'));
    simulation.tick(15);
    simulation.order(DOOR, Order::Close);
    let track = simulation.play_out(WALKER);
    simulation.assert_arrived(WALKER, spot('b'));
    assert!(track.iter().all(|body| point(body).distance(spot('d')) > 1.3));
}

#[test]
fn the_rooms_spare_a_walker_the_search_for_a_way_into_a_sealed_house() {
    let hall = House::doorway().room([-4.6, 0.4, 0.0], [4.6, 7.6, 5.0]);
    let (house, place) = (House::around(hall, 10.0, 8.0, 5.4), frame([60.0, 56.0, 0.0], 0.0));
    for (scale, state, cause) in
        [(1.0, SOLID, Cause::ClosedDoor(DOOR)), (2.0, OPEN, Cause::NoRoute)]
    {
        let mut simulation = TestSimulation::new(Landscape::flat().house(&house, place));
        simulation.spawn(door(state), simulation.land.position(House::door(place)));
        let mut walker = creature(WALKER);
        walker.profile.scale = scale;
        simulation.stand(walker, outdoors([50.0, 40.0, 0.0]));
        simulation.send(WALKER, [60.0, 61.0, 0.0]);
        let moves = simulation.tick(300).planning_moves;
        assert_eq!(simulation.endings(WALKER), [Ending::Unreachable(cause)]);
        assert!(moves < 15_000, "{moves}");
    }
}
