//! Things that fall and fly.

use footfall_builder::{Ground, Landscape, Solid, models, outdoors};
use footfall_engine::host::{Command, Happening, Order, Reply, Update};
use footfall_physics::{State, Surface, Vec3};

use crate::test_simulation::*;

const FALLS: State = State::GRAVITY.union(State::REPORT_COLLISIONS);

fn shoot(simulation: &mut TestSimulation, from: [f32; 3]) {
    let state = State::MISSILE | State::ALIGN_PATH | State::PATH_CLIPPED | State::INELASTIC;
    simulation.spawn(thing(WALKER, models::ARROW, state), outdoors(from));
    simulation.launch(WALKER, [0.0, 50.0, 0.0]);
    simulation.play_out(WALKER);
}

#[test]
fn a_dropped_item_falls_by_gravity_lands_once_and_sleeps() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.spawn(thing(WALKER, models::SMALL_ITEM, FALLS), outdoors([30.0, 30.0, 10.0]));
    simulation.order(WALKER, DROP);
    simulation.tick(30);
    assert!((simulation.at(WALKER).z - 5.1).abs() < 0.02, "{}", simulation.at(WALKER));
    simulation.play_out(WALKER);
    assert_near(simulation.at(WALKER), [30.0, 30.0, 0.0], 0.01);
    let told = simulation.happenings(WALKER);
    assert!(
        matches!(told[..], [Happening::Collided { with: Surface::Terrain(_), velocity }, Happening::Rested]
            if (velocity.z + 14.0).abs() < 0.4),
        "{told:?}"
    );
    assert_eq!(simulation.session.world().instances_to_tick(), []);
}

#[test]
fn an_object_moves_by_itself_only_between_an_order_and_its_release() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    for id in [WALKER, OTHER] {
        simulation
            .spawn(thing(id, models::SMALL_ITEM, FALLS), outdoors([id.0 as u8 as f32, 9.0, 50.0]));
    }
    simulation.order(OTHER, Order::Stop);
    simulation.order(WALKER, DROP);
    simulation.tick(30);
    simulation.order(WALKER, Order::Release);
    let released = simulation.at(WALKER);
    assert_eq!(simulation.tick(30).awake, 0);
    assert!(
        released.z < 46.0 && simulation.at(WALKER) == released && simulation.at(OTHER).z == 50.0
    );
}

#[test]
fn a_jump_rises_as_high_as_its_speed_says_and_friction_ends_the_skid() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [30.0, 30.0, 0.0]);
    simulation.launch(WALKER, [3.0, 0.0, 5.662]);
    let track = simulation.play_out(WALKER);
    let peak = track.iter().map(|body| point(body).z).fold(0.0, f32::max);
    assert!((peak - 1.636).abs() < 0.02, "{peak}");
    assert!(
        (33.5..35.0).contains(&simulation.at(WALKER).x) && simulation.body(WALKER).on_walkable()
    );
}

#[test]
fn a_body_slides_down_ground_too_steep_to_stand_on() {
    let hill = |x: f32, _| Ground::from(if x >= 48.0 { 40.0 } else { 0.0 });
    let mut simulation = TestSimulation::new(Landscape::shaped(hill));
    simulation.spawn(thing(WALKER, models::SMALL_ITEM, FALLS), outdoors([36.0, 30.0, 21.0]));
    simulation.order(WALKER, DROP);
    simulation.play_out(WALKER);
    assert!(
        simulation.at(WALKER).x < 24.1 && simulation.at(WALKER).z < 0.05,
        "{}",
        simulation.at(WALKER)
    );
}

#[test]
fn a_body_wakes_and_falls_when_its_support_goes() {
    let away = Some(footfall_physics::Body::at(outdoors([40.0, 30.0, 0.0])));
    let removals: [Command; 3] = [
        Command::Remove(OTHER),
        Update { id: OTHER, state: Some(OPEN), ..Update::default() }.into(),
        Update { id: OTHER, at: away, ..Update::default() }.into(),
    ];
    for (removal, state) in removals.into_iter().zip([FALLS, State::WALKER, State::WALKER]) {
        let mut simulation = TestSimulation::new(Landscape::flat());
        simulation.spawn(thing(OTHER, models::TABLE, SOLID), outdoors([30.0, 30.0, 0.0]));
        simulation.spawn(thing(WALKER, models::HUMAN, state), outdoors([30.0, 30.0, 2.0]));
        simulation.order(WALKER, DROP);
        simulation.play_out(WALKER);
        simulation.set_state(OTHER, SOLID | State::LIGHTING_ON);
        simulation.play_out(WALKER);
        assert_near(simulation.at(WALKER), [30.0, 30.0, 1.0], 0.01);
        simulation.run(removal);
        assert!(simulation.play_out(WALKER).len() > 10, "it falls, and is not just set down");
        assert_near(simulation.at(WALKER), [30.0, 30.0, 0.0], 0.01);
    }
}

#[test]
fn an_arrow_at_50_metres_a_second_stops_at_a_thin_wall() {
    let wall = Solid::wall([25.0, 40.0, 0.0], [35.0, 40.0, 0.0], 0.01, 3.0);
    let land = Landscape::flat().solid(wall);
    // A tick covers 1.67 m, so these meet the wall at every phase of one.
    for start in 0..17 {
        let mut simulation = TestSimulation::new(land.clone());
        shoot(&mut simulation, [30.0, 20.0 + start as f32 * 0.1, 1.5]);
        assert!((39.8..40.0).contains(&simulation.at(WALKER).y), "{}", simulation.at(WALKER));
        let told = simulation.happenings(WALKER);
        assert!(matches!(told[0], Happening::Collided { with: Surface::Scenery { .. }, .. }));
    }
}

#[test]
fn a_missile_reports_the_creature_that_it_hits() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(OTHER, [30.0, 40.0, 0.0]);
    shoot(&mut simulation, [30.0, 20.0, 1.3]);
    let hit = Happening::Collided { with: Surface::Object(OTHER), velocity: Vec3::Y * 50.0 };
    assert_eq!(simulation.happenings(WALKER), [hit, Happening::Rested]);
    assert!(!simulation.object(WALKER).0.profile.state.contains(State::MISSILE));
}

#[test]
fn a_missile_that_leaves_the_data_is_halted() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    shoot(&mut simulation, [30.0, 20.0, 1.3]);
    assert_eq!(simulation.happenings(WALKER), [Happening::Halted]);
}

#[test]
fn a_jump_lasts_as_long_at_every_tick_rate_and_a_walker_lands_and_arrives() {
    for hz in [10.0, 30.0, 40.0, 60.0, 144.0, 240.0_f32] {
        let mut simulation = TestSimulation::new(Landscape::flat());
        simulation.enter(WALKER, [30.0, 30.0, 0.0]);
        simulation.launch(WALKER, [0.0, 0.0, 4.9]);
        simulation.send(WALKER, [30.0, 33.0, 0.0]);
        let mut aloft = 0.0;
        for _ in 0..(4.0 * hz) as u32 {
            let Reply::Ticked(ticked) = simulation.run(Command::Tick { dt: 1.0 / hz, count: 1 })
            else {
                panic!()
            };
            simulation.events.extend(ticked.events);
            aloft += if simulation.body(WALKER).on_walkable() { 0.0 } else { 1.0 / hz };
        }
        assert!((aloft - 1.0).abs() < 0.11, "{aloft} s at {hz} Hz");
        simulation.assert_arrived(WALKER, [30.0, 33.0, 0.0]);
    }
}

#[test]
fn steps_too_short_to_try_do_not_creep_through_the_ground() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.spawn(creature(WALKER), outdoors([30.0, 30.0, 0.05]));
    for dt in [0.005, 0.0005].repeat(2000) {
        simulation.run(Command::Step { id: WALKER, dt, velocity: None });
    }
    assert_near(simulation.at(WALKER), [30.0, 30.0, 0.005], 0.01);
}
