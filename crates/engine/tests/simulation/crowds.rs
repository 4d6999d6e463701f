//! Walkers among other bodies.

use footfall_builder::{Landscape, Plan, builtin, models, outdoors};
use footfall_engine::host::{Cause, Ending, Happening, Order};
use footfall_physics::{Frame, ObjectId, Surface, Vec3};

use crate::test_simulation::*;

fn id(number: u8) -> ObjectId {
    ObjectId(0x8000_0100 + u64::from(number))
}

/// A corridor from y = 20 to 60 about x = 30, closed at both ends, under the ground.
fn corridor(width: f32) -> Landscape {
    let half = width / 2.0;
    let plan = Plan::new().room([30.0 - half, 20.0, -10.0], [30.0 + half, 60.0, -7.0]);
    Landscape::flat().dungeon(&plan, Frame::default())
}

#[test]
fn it_goes_round_a_body_without_touching_it() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [30.0, 30.0, 0.0]);
    simulation.enter(OTHER, [30.0, 35.0, 0.0]);
    simulation.send(WALKER, [30.0, 40.0, 0.0]);
    let track = simulation.play_out(WALKER);
    simulation.assert_arrived(WALKER, [30.0, 40.0, 0.0]);
    assert!(length(&track) < 11.0, "{}", length(&track));
    assert!(
        !simulation
            .happenings(WALKER)
            .iter()
            .any(|what| matches!(what, Happening::Collided { .. }))
    );
}

#[test]
fn two_groups_pass_in_a_corridor() {
    for width in [2.6, 3.0, 4.0, 6.0] {
        let mut simulation = TestSimulation::new(corridor(width));
        // Each group starts two abreast, and ends in file along a wall, where it shuts nobody out.
        let along =
            |number: u8, metres: f32| if number < 6 { 21.0 + metres } else { 59.0 - metres };
        let goal = |number: u8| {
            [29.5 + width / 2.0, along(number, 29.0 + f32::from(number % 6) * 1.5), -10.0]
        };
        for number in 0..12 {
            let (x, row) = (29.4 + f32::from(number % 2) * 1.2, f32::from(number % 6 / 2));
            simulation.enter(id(number), [x, along(number, 3.0 + row * 1.5), -10.0]);
            simulation.send(id(number), goal(number));
        }
        let ticks = simulation.play_out(id(0)).len();
        (0..12).for_each(|number| simulation.assert_arrived(id(number), goal(number)));
        assert!(ticks < 30 * 20, "{ticks} ticks in {width} m");
    }
}

#[test]
fn ten_walkers_pressed_into_a_dead_end_all_stop_and_none_is_in_a_wall() {
    let mut simulation = TestSimulation::new(corridor(2.0));
    for number in 0..10 {
        simulation.enter(id(number), [30.0, 40.0 + f32::from(number) * 1.5, -10.0]);
        simulation.send(id(number), [30.0, 20.5, -10.0]);
    }
    assert!(simulation.play_out(id(0)).len() < 30 * 30);
    simulation.assert_arrived(id(0), [30.0, 20.5, -10.0]);
    for number in 1..10 {
        let endings = simulation.endings(id(number));
        let by_a_body = |by| matches!(by, Some(Surface::Object(_)));
        assert!(matches!(endings[..], [Ending::Blocked(Cause::Obstructed(by))] if by_a_body(by)));
        simulation.assert_stands_free(id(number));
        let at = simulation.at(id(number));
        assert!((at.x - 30.0).abs() < 0.53 && (20.47..32.0).contains(&at.y), "{at}");
    }
}

#[test]
fn it_finds_another_way_when_a_body_fills_the_first() {
    let plan = Plan::from_map(&["a.x.b", ".###.", "....."], 1.5, 3.0);
    let mut simulation = TestSimulation::new(
        Landscape::flat().dungeon(&plan, Frame::at([20.0, 20.0, -10.0].into())),
    );
    let spot = |mark| plan.mark(mark) + footfall_physics::Vec3::new(20.0, 20.0, -10.0);
    simulation.enter(WALKER, spot('a'));
    simulation.enter(OTHER, spot('x'));
    simulation.send(WALKER, spot('b'));
    simulation.play_out(WALKER);
    simulation.assert_arrived(WALKER, spot('b'));
}

#[test]
fn it_gets_out_from_between_a_bystander_and_furniture() {
    for (model, [furniture, bystander, start, goal]) in [
        (models::TABLE, [[28.9, 36.6], [30.8, 38.2], [26.0, 38.2], [32.2, 37.0]]),
        (models::TABLE, [[28.5, 38.0], [30.8, 39.3], [26.6, 38.6], [31.7, 38.4]]),
        (models::CRATE, [[29.5, 37.5], [29.6, 39.3], [26.7, 38.0], [33.8, 38.7]]),
        (models::CRATE, [[28.7, 37.1], [30.0, 38.8], [26.8, 37.4], [33.3, 37.9]]),
    ] {
        let floor = |[x, y]: [f32; 2]| [x, y, 0.0];
        let mut simulation =
            TestSimulation::new(Landscape::flat().wall([20.0, 40.0], [40.0, 40.0], 3.0));
        simulation.spawn(thing(id(0), model, SOLID), outdoors(floor(furniture)));
        simulation.spawn(creature(OTHER), simulation.land.stand(floor(bystander)));
        simulation.enter(WALKER, floor(start));
        simulation.send(WALKER, floor(goal));
        simulation.play_out(WALKER);
        simulation.assert_arrived(WALKER, floor(goal));
    }
}

#[test]
fn it_does_not_circle_a_body_that_stands_on_its_goal() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [30.0, 30.0, 0.0]);
    simulation.enter(OTHER, [30.1, 35.0, 0.0]);
    simulation.send(WALKER, [30.0, 35.0, 0.0]);
    let track = simulation.play_out(WALKER);
    let blocked = Ending::Blocked(Cause::Obstructed(Some(Surface::Object(OTHER))));
    assert_eq!(simulation.endings(WALKER), [blocked]);
    assert!(length(&track) < 5.0 && track.len() < 30 * 6, "{} {}", length(&track), track.len());
}

#[test]
fn planning_keeps_to_its_budget_and_an_easy_route_does_not_wait_for_hard_ones() {
    let mut simulation =
        TestSimulation::new(Landscape::flat().block([40.0, 40.0, 0.0], [50.0, 50.0, 4.0]));
    for number in 0..20 {
        simulation.enter(id(number), [10.0 + f32::from(number) * 2.0, 20.0, 0.0]);
        simulation.send(id(number), [45.0, 45.0, 4.0]);
    }
    simulation.tick(5);
    simulation.enter(WALKER, [100.0, 100.0, 0.0]);
    simulation.send(WALKER, [100.0, 110.0, 0.0]);
    for _ in 0..30 {
        let ticked = simulation.tick(1);
        assert_eq!(ticked.planning, 20);
        assert!((12_000..12_500).contains(&ticked.planning_moves), "{}", ticked.planning_moves);
    }
    assert_near(simulation.at(WALKER), [100.0, 104.0, 0.0], 0.05);
}

#[test]
fn from_outdoors_it_sees_and_goes_round_a_body_just_inside_a_door() {
    let (sites, mut simulation) = (builtin::sites(), TestSimulation::new(builtin::world()));
    for (instance, back) in (0..).zip([0.9, 1.1, 1.3]) {
        simulation = simulation.in_instance(instance);
        simulation.stand(creature(WALKER), sites.outside_door);
        simulation.stand(creature(OTHER), sites.inside_door.offset(Vec3::new(-0.6, -back, 0.0)));
        simulation.order(WALKER, Order::Walk { to: sites.hall, speed: 4.0 });
        simulation.play_out(WALKER);
        let told = simulation.happenings(WALKER);
        assert!(matches!(told[..], [Happening::Ended { ending: Ending::Arrived, .. }]), "{told:?}");
    }
}
