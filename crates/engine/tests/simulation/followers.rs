//! Followers whose target is hard to get at, and many followers of one target.

use footfall_builder::{House, Landscape, Side, builtin, frame, models};
use footfall_engine::host::{Cause, Ending, Follow, Order, Update};
use footfall_physics::{Body, ObjectId, State, Vec3};

use crate::test_simulation::*;

const CHASE: Follow =
    Follow { target: OTHER, speed: 5.0, distance: 0.6, persist: true, search_moves: None };
const NO_ROUTE: Ending = Ending::Unreachable(Cause::NoRoute);

/// Sends followers after `OTHER`, from rows that begin at a point of the floor.
fn send_pack(
    simulation: &mut TestSimulation,
    count: u8,
    from: [f32; 3],
    follow: Follow,
) -> Vec<ObjectId> {
    let send = |number: u8| {
        let id = ObjectId(0x8000_0100 + u64::from(number));
        let place = Vec3::new(f32::from(number % 4), -f32::from(number / 4), 0.0) * 1.5;
        simulation.enter(id, Vec3::from(from) + place);
        simulation.order(id, Order::Follow(follow));
        id
    };
    (0..count).map(send).collect()
}

fn with_target_on_a_block(half: f32, height: f32) -> TestSimulation {
    let (low, high) = (50.0 - half, 50.0 + half);
    let mut simulation =
        TestSimulation::new(Landscape::flat().block([low, low, 0.0], [high, high, height]));
    simulation.enter(OTHER, [50.0, 50.0, height]);
    simulation
}

#[test]
fn it_arrives_beside_a_block_that_its_target_stands_on() {
    let mut simulation = with_target_on_a_block(0.8, 1.5);
    let pack = send_pack(&mut simulation, 1, [50.0, 30.0, 0.0], CHASE);
    let moves = simulation.tick(150).planning_moves;
    assert!(moves < 2_000, "{moves}");
    assert_eq!(simulation.endings(pack[0]), [Ending::Arrived]);
}

#[test]
fn under_a_target_that_hovers_out_of_reach_it_has_not_arrived() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    let mut wisp = creature(OTHER);
    wisp.profile.state -= State::GRAVITY;
    simulation.spawn(wisp, simulation.land.stand([50.0, 50.0, 0.0]).offset(Vec3::Z * 6.0));
    let pack = send_pack(&mut simulation, 1, [50.0, 40.0, 0.0], CHASE);
    simulation.tick(200);
    let out_of_reach = Ending::Unreachable(Cause::NoRoomAtGoal);
    assert_eq!(simulation.endings(pack[0]), [out_of_reach]);
    assert!(simulation.at(pack[0]).distance(Vec3::new(50.0, 50.0, 0.0)) < 2.0);

    let at = Some(Body::at(simulation.land.stand([50.0, 55.0, 0.0])));
    simulation.run(Update { id: OTHER, at, ..Update::default() });
    simulation.tick(90);
    assert_eq!(simulation.endings(pack[0]), [out_of_reach, Ending::Arrived]);
}

#[test]
fn it_gives_up_soon_and_cheaply_under_a_target_that_sways_or_bobs_at_any_height() {
    for (height, swing) in [(6.0, Vec3::X * 0.05), (6.0, Vec3::Z * 0.5), (30.0, Vec3::Z * 0.5)] {
        let mut simulation = TestSimulation::new(Landscape::flat());
        let middle = simulation.land.stand([50.0, 50.0, 0.0]).offset(Vec3::Z * height);
        simulation.spawn(creature(OTHER), middle);
        let follow = Follow { persist: false, ..CHASE };
        let (pack, mut moves) = (send_pack(&mut simulation, 1, [50.0, 40.0, 0.0], follow), 0);
        for tick in 0..240_u8 {
            let at = Some(Body::at(middle.offset(swing * (f32::from(tick) / 10.0).sin())));
            simulation.run(Update { id: OTHER, at, ..Update::default() });
            moves += simulation.tick(1).planning_moves;
        }
        assert_eq!(simulation.endings(pack[0]), [Ending::Unreachable(Cause::NoRoomAtGoal)]);
        assert!(moves < 10_000, "{moves}");
    }
}

#[test]
fn it_waits_for_a_target_that_has_jumped_to_come_down() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(OTHER, [50.0, 50.0, 0.0]);
    simulation.launch(OTHER, [0.0, 0.0, 13.0]);
    simulation.tick(15);
    let pack = send_pack(&mut simulation, 1, [50.0, 47.0, 0.0], Follow { persist: false, ..CHASE });
    simulation.tick(40);
    assert_eq!(simulation.endings(pack[0]), []);
    simulation.tick(60);
    assert_eq!(simulation.endings(pack[0]), [Ending::Arrived]);
}

#[test]
fn a_giant_arrives_outside_a_doorway_that_is_too_small() {
    let (sites, mut simulation) = (builtin::sites(), TestSimulation::new(builtin::world()));
    let mut giant = creature(WALKER);
    giant.profile.scale = 2.5;
    simulation.stand(giant, sites.crossroads);
    simulation.stand(creature(OTHER), sites.inside_door);
    simulation.order(WALKER, Order::Follow(Follow { distance: 2.0, ..CHASE }));
    simulation.tick(300);
    assert_eq!(simulation.endings(WALKER), [Ending::Arrived]);
    assert!(!simulation.body(WALKER).position.cell.is_room());
}

#[test]
fn with_no_way_they_search_once_come_near_and_go_on_when_it_comes_down() {
    let mut simulation = with_target_on_a_block(4.0, 4.0);
    let pack = send_pack(&mut simulation, 4, [48.0, 30.0, 0.0], CHASE);
    let moves = simulation.tick(300).planning_moves;
    assert!(moves < 450_000, "{moves}");
    for &id in &pack {
        assert_eq!(simulation.endings(id), [NO_ROUTE]);
        assert!(simulation.at(id).distance(Vec3::new(50.0, 50.0, 0.0)) < 7.0);
    }
    simulation.send(OTHER, [52.0, 50.0, 4.0]);
    let moves = simulation.tick(90).planning_moves;
    assert!(moves < 50_000, "{moves}");

    let at = Some(Body::at(simulation.land.stand([50.0, 60.0, 0.0])));
    simulation.run(Update { id: OTHER, at, ..Update::default() });
    simulation.tick(300);
    pack.iter().for_each(|&id| assert_eq!(simulation.endings(id), [NO_ROUTE, Ending::Arrived]));
}

#[test]
fn an_order_caps_its_search() {
    let mut simulation = with_target_on_a_block(4.0, 4.0);
    let follow = Follow { persist: false, search_moves: Some(5_000), ..CHASE };
    let pack = send_pack(&mut simulation, 1, [50.0, 30.0, 0.0], follow);
    let ticked = simulation.tick(300);
    assert!(ticked.planning_moves < 6_000 && ticked.awake == 0, "{ticked:?}");
    assert_eq!(simulation.endings(pack[0]), [NO_ROUTE]);
    assert!(simulation.at(pack[0]).y > 45.0);
}

#[test]
fn they_wait_at_a_closed_door_and_go_in_when_it_opens() {
    // The second pack comes from behind the house, whose back wall is nearer to the target.
    for from in [[58.0, 39.0, 0.0], [58.0, 80.0, 0.0]] {
        wait_at_the_door(from);
    }
}

fn wait_at_the_door(from: [f32; 3]) {
    let place = frame([60.0, 56.0, 0.0], 0.0);
    let mut simulation = TestSimulation::new(Landscape::flat().house(&House::cottage(), place));
    simulation.spawn(door(SOLID), simulation.land.position(House::door(place)));
    simulation.enter(OTHER, [60.0, 61.0, 0.0]);
    let pack = send_pack(&mut simulation, 4, from, CHASE);
    let moves = simulation.tick(450).planning_moves;
    assert!(moves < 20_000, "{moves}");
    let shut_out = Ending::Unreachable(Cause::ClosedDoor(DOOR));
    for &id in &pack {
        assert_eq!(simulation.endings(id), [shut_out]);
        assert!(simulation.at(id).distance(place.origin) < 4.0, "{}", simulation.at(id));
    }
    simulation.set_state(DOOR, OPEN);
    simulation.tick(450);
    pack.iter().for_each(|&id| assert_eq!(simulation.endings(id), [shut_out, Ending::Arrived]));
}

#[test]
fn twelve_keep_up_with_a_runner_cheaply_and_stand_round_it() {
    let mut simulation = TestSimulation::new(builtin::world());
    simulation.enter(OTHER, [97.0, 98.0, 20.0]);
    let pack =
        send_pack(&mut simulation, 12, [94.0, 92.0, 20.0], Follow { distance: 1.5, ..CHASE });
    let mut moves = 0;
    for [x, y] in [[110.0, 118.0], [132.0, 98.0], [138.5, 70.0], [97.0, 70.0], [97.0, 110.0]] {
        simulation
            .order(OTHER, Order::Walk { to: simulation.land.stand([x, y, 20.0]), speed: 6.0 });
        moves += simulation.tick(240).planning_moves;
    }
    assert!(moves < 200_000, "{moves}");
    simulation.tick(450);
    let target = simulation.at(OTHER);
    for id in pack {
        assert_eq!(simulation.endings(id).last(), Some(&Ending::Arrived), "{id}");
        assert!(simulation.at(id).distance(target) < 2.8);
    }
}

#[test]
fn it_catches_a_slower_target_that_is_still_running() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(OTHER, [30.0, 30.0, 0.0]);
    simulation
        .order(OTHER, Order::Walk { to: simulation.land.stand([180.0, 30.0, 0.0]), speed: 7.0 });
    let follow = Follow { speed: 9.0, persist: false, ..CHASE };
    let pack = send_pack(&mut simulation, 1, [20.0, 30.0, 0.0], follow);
    simulation.tick(180);
    assert_eq!(simulation.endings(pack[0]), [Ending::Arrived]);
}

#[test]
fn it_goes_round_a_shut_house_to_an_opening_through_which_it_can_only_see_its_target() {
    let with_opening = |half: f32, sill: f32| {
        let hall = House::doorway().room([-10.6, 0.4, 0.0], [10.6, 13.6, 3.0]);
        hall.room([-half, 13.6, sill], [half, 14.0, 2.0]).exit(Side::North)
    };
    let barricade = with_opening(0.6, 0.0).furnished(models::CRATE, frame([0.0, 13.8, 0.0], 0.0));
    let place = frame([60.0, 56.0, 0.0], 0.0);
    for (plan, target, distance) in [
        (with_opening(0.5, 1.0), [60.0, 64.0, 0.0], 15.0),
        (with_opening(10.0, 1.0), [69.5, 68.8, 0.0], 2.0),
        (barricade, [60.0, 68.0, 0.0], 10.0),
    ] {
        let house = House::around(plan, 22.0, 14.0, 3.4);
        let mut simulation = TestSimulation::new(Landscape::flat().house(&house, place));
        simulation.spawn(door(SOLID), simulation.land.position(House::door(place)));
        simulation.enter(OTHER, target);
        let pack = send_pack(&mut simulation, 1, [60.0, 30.0, 0.0], Follow { distance, ..CHASE });
        simulation.tick(900);
        assert_eq!(simulation.endings(pack[0]), [Ending::Arrived], "at {target:?}");
        assert!(simulation.at(pack[0]).y > 70.0);
    }
}
