//! One walker, and the ways that its walk can go.

use footfall_builder::{Landscape, Side, Solid, builtin, frame, models, outdoors};
use footfall_engine::host::{
    Cause, Command, Ending, Follow, Object, Order, QueryWalk, Refusal, Reply, TICK_SECONDS,
};
use footfall_physics::{Body, Kind, Placement, Profile, State, Vec3};

use crate::test_simulation::*;

/// A deck 3 m up on nothing, over x 20 to 24 and y 30 to 36, and open stairs that climb north to it.
fn deck() -> Landscape {
    let tread = |step: u8| {
        let (y, z) = (24.0 + f32::from(step) * 0.6, f32::from(step + 1) * 0.3);
        Solid::cuboid([21.0, y, z - 0.1], [23.0, y + 0.6, z])
    };
    let land = Landscape::flat().block([20.0, 30.0, 2.8], [24.0, 36.0, 3.0]);
    land.solid((1..10).map(tread).fold(tread(0), Solid::and))
}

fn steps(track: &[Body]) -> Vec<Vec3> {
    track.windows(2).map(|pair| point(&pair[1]) - point(&pair[0])).collect()
}

#[test]
fn it_faces_its_way_keeps_its_speed_and_slows_to_the_spot() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [50.0, 50.0, 0.0]);
    simulation.send(WALKER, [50.0, 30.0, 0.0]);
    let track = simulation.play_out(WALKER);
    simulation.assert_arrived(WALKER, [50.0, 30.0, 0.0]);
    assert!(length(&track) < 20.01, "it neither overshoots nor wanders");

    let moving = steps(&track).into_iter().zip(&track[1..]).filter(|(step, _)| step.length() > 0.0);
    let mut speeds = Vec::new();
    for (step, body) in moving {
        assert!(body.position.rotation.rotate(Vec3::Y).dot(step.normalize()) > 0.85);
        speeds.push(step.length() / TICK_SECONDS);
    }
    assert!((speeds[10] - 4.0).abs() < 0.01 && speeds[speeds.len() - 1] < 1.0, "{speeds:?}");
    assert!(speeds.windows(2).all(|pair| pair[1] <= pair[0] + 0.01), "{speeds:?}");
}

#[test]
fn it_comes_out_from_under_a_staircase_and_goes_round_to_its_top() {
    let mut simulation = TestSimulation::new(deck());
    simulation.enter(WALKER, [22.0, 30.2, 0.0]);
    simulation.send(WALKER, [22.0, 30.3, 3.0]);
    let track = simulation.play_out(WALKER);
    simulation.assert_arrived(WALKER, [22.0, 30.3, 3.0]);
    assert!(track.iter().all(Body::on_walkable) && length(&track) < 22.0, "{}", length(&track));
}

#[test]
fn a_goal_just_past_a_ledge_is_reached_by_the_stairs() {
    for state in [State::WALKER, State::WALKER - State::EDGE_SLIDE] {
        let mut simulation = TestSimulation::new(deck());
        let walker = Object::new(Profile::new(WALKER, Kind::Creature, state), models::HUMAN);
        simulation.stand(walker, outdoors([23.7, 34.0, 3.005]));
        simulation.send(WALKER, [24.1, 34.0, 0.0]);
        let track = simulation.play_out(WALKER);
        simulation.assert_arrived(WALKER, [24.1, 34.0, 0.0]);
        assert!(track.iter().all(Body::on_walkable), "it does not jump");
    }
}

#[test]
fn only_a_body_that_may_walk_off_edges_drops_where_there_is_no_other_way_down() {
    let land = Landscape::flat().block([20.0, 30.0, 0.0], [24.0, 36.0, 3.0]);
    let endings = [State::WALKER, State::WALKER - State::EDGE_SLIDE].map(|state| {
        let mut simulation = TestSimulation::new(land.clone());
        let walker = Object::new(Profile::new(WALKER, Kind::Creature, state), models::HUMAN);
        simulation.stand(walker, outdoors([22.0, 34.0, 3.005]));
        simulation.send(WALKER, [27.0, 34.0, 0.0]);
        simulation.play_out(WALKER);
        simulation.endings(WALKER)
    });
    assert_eq!(endings, [[Ending::Unreachable(Cause::NoRoute)], [Ending::Arrived]]);
}

#[test]
fn a_goal_just_behind_a_wall_is_reached_round_its_end() {
    let mut simulation =
        TestSimulation::new(Landscape::flat().wall([180.0, 20.0], [190.0, 20.0], 3.0));
    simulation.enter(WALKER, [188.0, 19.3, 0.0]);
    simulation.send(WALKER, [188.0, 20.7, 0.0]);
    let track = simulation.play_out(WALKER);
    simulation.assert_arrived(WALKER, [188.0, 20.7, 0.0]);
    assert!((4.0..10.0).contains(&length(&track)), "{}", length(&track));
}

#[test]
fn it_goes_from_a_cellar_to_another_landblock() {
    let (mut simulation, sites) = (TestSimulation::new(builtin::world()), builtin::sites());
    simulation.stand(creature(WALKER), sites.cellar);
    simulation.order(WALKER, Order::Walk { to: sites.crag_foot, speed: 10.0 });
    simulation.play_out(WALKER);
    assert_eq!(simulation.endings(WALKER), [Ending::Arrived]);
    assert_ne!(simulation.body(WALKER).position.cell.landblock(), sites.cellar.cell.landblock());
}

#[test]
fn a_route_is_for_the_walkers_own_size_and_step() {
    let (mut simulation, sites) = (TestSimulation::new(builtin::world()), builtin::sites());
    simulation
        .stand(Object { setup: models::LARGE_CREATURE, ..creature(WALKER) }, sites.crossroads);
    simulation.order(WALKER, Order::Walk { to: sites.hall, speed: 4.0 });
    simulation.play_out(WALKER);
    assert!(matches!(simulation.endings(WALKER)[..], [Ending::Unreachable(_)]));

    let ramp = Solid::ramp([44.0, 40.0, 0.0], [48.0, 42.0, 0.5], Side::West);
    let land = Landscape::flat().block([40.0, 40.0, 0.0], [44.0, 44.0, 0.5]).solid(ramp);
    let walked = [1.0, 0.5].map(|scale| {
        let (mut simulation, mut walker) = (TestSimulation::new(land.clone()), creature(WALKER));
        walker.profile.scale = scale;
        simulation.stand(walker, outdoors([38.0, 42.0, 0.005]));
        simulation.send(WALKER, [41.0, 42.0, 0.5]);
        let track = simulation.play_out(WALKER);
        simulation.assert_arrived(WALKER, [41.0, 42.0, 0.5]);
        length(&track)
    });
    assert!(walked[0] < 4.0 && walked[1] > 10.0, "{walked:?}");
}

#[test]
fn a_new_order_in_mid_step_takes_effect_at_once() {
    let mut simulation = TestSimulation::new(deck());
    simulation.enter(WALKER, [22.0, 20.0, 0.0]);
    simulation.send(WALKER, [22.0, 34.0, 3.0]);
    simulation.tick(60);
    assert!((0.5..2.5).contains(&simulation.at(WALKER).z), "it is on the stairs");
    simulation.send(WALKER, [22.0, 33.0, 0.0]);
    let track = simulation.play_out(WALKER);
    simulation.assert_arrived(WALKER, [22.0, 33.0, 0.0]);
    assert!(track.iter().all(|body| point(body).z < 2.6));
}

#[test]
fn an_order_in_mid_fall_is_planned_from_where_it_lands() {
    let mut simulation = TestSimulation::new(deck());
    simulation.enter(WALKER, [23.0, 34.0, 3.0]);
    simulation.launch(WALKER, [4.0, 0.0, 3.0]);
    simulation.tick(19);
    assert!(simulation.body(WALKER).contact.is_none() && simulation.at(WALKER).x > 25.0);
    simulation.send(WALKER, [23.0, 34.0, 3.0]);
    let track = simulation.play_out(WALKER);
    simulation.assert_arrived(WALKER, [23.0, 34.0, 3.0]);
    assert!(track.iter().any(|body| point(body).z < 0.1));
}

#[test]
fn a_walker_whose_floor_is_removed_falls_and_goes_on() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.spawn(thing(OTHER, models::TABLE, SOLID), outdoors([30.0, 30.0, 0.0]));
    simulation.enter(WALKER, [29.2, 30.0, 1.0]);
    simulation.order(WALKER, Order::Walk { to: outdoors([40.0, 30.0, 0.005]), speed: 1.0 });
    simulation.tick(15);
    assert!(simulation.at(WALKER).z > 0.9);
    simulation.run(Command::Remove(OTHER));
    let track = simulation.play_out(WALKER);
    simulation.assert_arrived(WALKER, [40.0, 30.0, 0.0]);
    assert!(track.iter().any(|body| body.contact.is_none()));
}

#[test]
fn a_walker_that_has_fallen_into_a_crack_walks_out() {
    for (gap, y) in [(0.75, 30.0), (0.94, 30.0), (0.94, 20.1), (0.85, 19.9)] {
        let land = Landscape::flat().block([20.0, 20.0, 0.0], [30.0, 40.0, 3.0]);
        let mut simulation =
            TestSimulation::new(land.block([30.0 + gap, 20.0, 0.0], [40.0, 40.0, 3.0]));
        simulation.spawn(creature(WALKER), outdoors([29.5 + gap, y, 3.5]));
        simulation.send(WALKER, [25.0, 30.0, 3.0]);
        simulation.play_out(WALKER);
        simulation.assert_arrived(WALKER, [25.0, 30.0, 3.0]);
    }
}

#[test]
fn a_walker_that_is_teleported_goes_on_from_there() {
    let mut simulation =
        TestSimulation::new(Landscape::flat().wall([20.0, 20.0], [30.0, 20.0], 3.0));
    simulation.enter(WALKER, [25.0, 40.0, 0.0]);
    simulation.send(WALKER, [25.0, 22.0, 0.0]);
    simulation.tick(10);
    let placement = Box::new(Placement::near(outdoors([25.0, 15.0, 0.005])));
    simulation.run(Command::Place { id: WALKER, placement });
    simulation.play_out(WALKER);
    simulation.assert_arrived(WALKER, [25.0, 22.0, 0.0]);
}

#[test]
fn stop_ends_a_walk_where_it_is() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [50.0, 50.0, 0.0]);
    simulation.send(WALKER, [50.0, 90.0, 0.0]);
    simulation.tick(30);
    simulation.order(WALKER, Order::Stop);
    simulation.play_out(WALKER);
    assert_near(simulation.at(WALKER), [50.0, 54.0, 0.0], 0.05);
    assert_eq!(simulation.endings(WALKER), []);
}

#[test]
fn a_goal_that_cannot_be_reached_says_why() {
    let land = Landscape::flat().block([40.0, 40.0, 0.0], [50.0, 50.0, 4.0]);
    for (goal, cause) in [
        (outdoors([45.0, 45.0, 4.005]), Cause::NoRoute),
        (outdoors([45.0, 45.0, 1.0]), Cause::NoRoomAtGoal),
        (outdoors([30.0, 45.0, 9.0]), Cause::NoRoomAtGoal),
        (outdoors([5000.0, 45.0, 0.0]), Cause::TooFar),
    ] {
        let mut simulation = TestSimulation::new(land.clone());
        simulation.enter(WALKER, [30.0, 30.0, 0.0]);
        simulation.order(WALKER, Order::Walk { to: goal, speed: 4.0 });
        let ticks = simulation.play_out(WALKER).len();
        assert_eq!(simulation.endings(WALKER), [Ending::Unreachable(cause)]);
        assert!(ticks < 30 * 10, "{ticks}");
    }
}

fn follow(persist: bool) -> Order {
    Order::Follow(Follow { target: OTHER, speed: 5.0, distance: 0.5, persist, search_moves: None })
}

#[test]
fn a_follower_catches_a_target_that_goes_round_a_wall() {
    let mut simulation =
        TestSimulation::new(Landscape::flat().wall([20.0, 40.0], [40.0, 40.0], 3.0));
    simulation.enter(WALKER, [30.0, 10.0, 0.0]);
    simulation.enter(OTHER, [30.0, 38.0, 0.0]);
    simulation.send(OTHER, [30.0, 40.7, 0.0]);
    simulation.order(WALKER, follow(false));
    simulation.play_out(WALKER);
    assert_eq!(simulation.endings(WALKER), [Ending::Arrived]);
    let (follower, target) = (simulation.at(WALKER), simulation.at(OTHER));
    assert!(follower.y > 40.0 && (0.96..1.8).contains(&follower.distance(target)), "{follower}");
}

#[test]
fn a_follower_gives_up_a_target_that_keeps_ahead_unless_it_is_to_persist() {
    for (persist, endings) in [(false, &[Ending::Blocked(Cause::Outrun)][..]), (true, &[])] {
        let mut simulation = TestSimulation::new(Landscape::flat());
        simulation.enter(WALKER, [20.0, 30.0, 0.0]);
        simulation.enter(OTHER, [30.0, 30.0, 0.0]);
        simulation.order(
            OTHER,
            Order::Walk { to: simulation.land.stand([180.0, 30.0, 0.0]), speed: 1.1 },
        );
        simulation.order(
            WALKER,
            Order::Follow(Follow {
                target: OTHER,
                speed: 1.0,
                distance: 0.5,
                persist,
                search_moves: None,
            }),
        );
        simulation.tick(30 * 59);
        assert_eq!(simulation.endings(WALKER), []);
        simulation.tick(30 * 10);
        assert_eq!(simulation.endings(WALKER), endings);
    }
}

#[test]
fn a_follower_that_is_gaining_again_is_not_outrun() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [20.0, 30.0, 0.0]);
    simulation.enter(OTHER, [25.0, 30.0, 0.0]);
    simulation
        .order(OTHER, Order::Walk { to: simulation.land.stand([100.0, 30.0, 0.0]), speed: 8.0 });
    simulation.order(
        WALKER,
        Order::Follow(Follow {
            target: OTHER,
            speed: 1.0,
            distance: 0.5,
            persist: false,
            search_moves: None,
        }),
    );
    simulation.tick(30 * 35);
    simulation.tick(30 * 35);
    simulation.send(OTHER, [100.0, 34.0, 0.0]);
    simulation.play_out(WALKER);
    assert_eq!(simulation.endings(WALKER), [Ending::Arrived]);
}

#[test]
fn a_follower_makes_for_the_ground_below_a_target_that_jumps() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [30.0, 30.0, 0.0]);
    simulation.enter(OTHER, [30.0, 50.0, 0.0]);
    simulation.launch(OTHER, [0.0, 0.0, 10.0]);
    simulation.tick(25);
    simulation.order(WALKER, follow(false));
    simulation.play_out(WALKER);
    assert_eq!(simulation.endings(WALKER), [Ending::Arrived]);
    assert!(simulation.at(WALKER).distance(simulation.at(OTHER)) < 1.8);
}

#[test]
fn a_persistent_follower_that_is_thrown_aside_comes_back() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [30.0, 30.0, 0.0]);
    simulation.enter(OTHER, [30.0, 35.0, 0.0]);
    simulation.order(WALKER, follow(true));
    simulation.tick(90);
    simulation.launch(WALKER, [10.0, 0.0, 6.0]);
    simulation.tick(300);
    assert_eq!(simulation.endings(WALKER), [Ending::Arrived; 2]);
    assert!(simulation.at(WALKER).distance(simulation.at(OTHER)) < 1.8);
}

#[test]
fn a_walker_goes_on_after_any_number_of_jumps() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [30.0, 30.0, 0.0]);
    simulation.send(WALKER, [30.0, 60.0, 0.0]);
    for _ in 0..20 {
        simulation.launch(WALKER, [0.0, 0.0, 4.0]);
        simulation.tick(28);
    }
    simulation.play_out(WALKER);
    simulation.assert_arrived(WALKER, [30.0, 60.0, 0.0]);
}

#[test]
fn a_persistent_follower_sets_off_again_until_its_target_is_gone() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [30.0, 30.0, 0.0]);
    simulation.enter(OTHER, [30.0, 35.0, 0.0]);
    simulation.order(WALKER, follow(true));
    simulation.tick(90);
    assert_eq!(simulation.endings(WALKER), [Ending::Arrived]);
    simulation.send(OTHER, [50.0, 35.0, 0.0]);
    simulation.tick(240);
    assert!(simulation.at(WALKER).distance(simulation.at(OTHER)) < 1.8);
    simulation.run(Command::Remove(OTHER));
    simulation.play_out(WALKER);
    assert_eq!(simulation.endings(WALKER).last(), Some(&Ending::Unreachable(Cause::TargetGone)));
}

#[test]
fn a_walk_query_foretells_the_walk_and_changes_nothing() {
    let mut simulation = TestSimulation::new(deck());
    simulation.enter(WALKER, [22.0, 33.0, 0.0]);
    let ((object, from), to) =
        (simulation.object(WALKER), simulation.land.stand([22.0, 33.0, 3.0]));
    let Reply::Trip(trip) = simulation.run(QueryWalk { object, from, to, speed: 4.0 }) else {
        panic!()
    };
    assert_eq!((simulation.body(WALKER), simulation.tick(1).awake), (from, 0));
    simulation.order(WALKER, Order::Walk { to, speed: 4.0 });
    simulation.play_out(WALKER);
    assert_eq!((trip.ending, trip.body), (Ending::Arrived, simulation.body(WALKER)));
}

#[test]
fn a_move_to_each_point_of_a_walk_query_follows_it() {
    let (sites, mut simulation) = (builtin::sites(), TestSimulation::new(builtin::world()));
    simulation.stand(creature(WALKER), sites.outside_door);
    for to in [sites.cellar, sites.upstairs, sites.stage, sites.paddock] {
        let (object, from) = simulation.object(WALKER);
        let Reply::Trip(trip) = simulation.run(QueryWalk { object, from, to, speed: 4.0 }) else {
            panic!()
        };
        for to in trip.path {
            simulation.run(Command::Move { id: WALKER, to, velocity: None });
        }
        assert!(simulation.body(WALKER).position.displacement_to(&to).length() < 0.05);
    }
}

#[test]
fn orders_that_make_no_sense_are_refused_by_name() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [30.0, 30.0, 0.0]);
    simulation.spawn(
        thing(DOOR, models::CRATE, State::STATIC),
        simulation.land.position(frame([9.0; 3], 0.0)),
    );
    let walk = |x: f32, speed| Order::Walk { to: outdoors([1.0; 3]).offset(Vec3::X * x), speed };
    for (command, named) in [
        (walk(1.0, -1.0).to(WALKER), "speed"),
        (walk(f32::NAN, 4.0).to(WALKER), "to.origin"),
        (walk(1.0, 4.0).to(DOOR), "id"),
        (walk(1.0, 4.0).to(OTHER), "id"),
        (follow(false).to(WALKER), "target"),
        (Command::Tick { dt: 1.0, count: 1 }, "dt"),
        (Command::Tick { dt: 0.1, count: 1_000_000 }, "count"),
    ] {
        let refusal: Refusal = simulation.attempt(command).unwrap_err();
        assert!(refusal.to_string().starts_with(&format!("{named}:")), "{refusal}");
    }
    assert_eq!(simulation.tick(1).awake, 0);
}
