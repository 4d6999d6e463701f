//! Things that fall and fly.

use footfall_builder::{Ground, Landscape, Solid, models, outdoors};
use footfall_physics::{State, Surface, Vec3};
use footfall_world::{Command, Happening, Order, Reply, Update};

use crate::stage::*;

const FALLS: State = State::GRAVITY.union(State::REPORT_COLLISIONS);

fn shoot(stage: &mut Stage, from: [f32; 3]) {
    let state = State::MISSILE | State::ALIGN_PATH | State::PATH_CLIPPED | State::INELASTIC;
    stage.spawn(thing(WALKER, models::ARROW, state), outdoors(from));
    stage.launch(WALKER, [0.0, 50.0, 0.0]);
    stage.play_out(WALKER);
}

#[test]
fn a_dropped_item_falls_by_gravity_lands_once_and_sleeps() {
    let mut stage = Stage::new(Landscape::flat());
    stage.spawn(thing(WALKER, models::SMALL_ITEM, FALLS), outdoors([30.0, 30.0, 10.0]));
    stage.order(WALKER, DROP);
    stage.tick(30);
    assert!((stage.at(WALKER).z - 5.1).abs() < 0.02, "{}", stage.at(WALKER));
    stage.play_out(WALKER);
    assert_near(stage.at(WALKER), [30.0, 30.0, 0.0], 0.01);
    let told = stage.happenings(WALKER);
    assert!(
        matches!(told[..], [Happening::Collided { with: Surface::Terrain(_), velocity }, Happening::Rested]
            if (velocity.z + 14.0).abs() < 0.4),
        "{told:?}"
    );
    assert_eq!(stage.session.world().restless_instances(), []);
}

#[test]
fn an_object_moves_by_itself_only_between_an_order_and_its_release() {
    let mut stage = Stage::new(Landscape::flat());
    for id in [WALKER, OTHER] {
        stage.spawn(thing(id, models::SMALL_ITEM, FALLS), outdoors([id.0 as u8 as f32, 9.0, 50.0]));
    }
    stage.order(OTHER, Order::Stop);
    stage.order(WALKER, DROP);
    stage.tick(30);
    stage.order(WALKER, Order::Release);
    let released = stage.at(WALKER);
    assert_eq!(stage.tick(30).awake, 0);
    assert!(released.z < 46.0 && stage.at(WALKER) == released && stage.at(OTHER).z == 50.0);
}

#[test]
fn a_jump_rises_as_high_as_its_speed_says_and_friction_ends_the_skid() {
    let mut stage = Stage::new(Landscape::flat());
    stage.enter(WALKER, [30.0, 30.0, 0.0]);
    stage.launch(WALKER, [3.0, 0.0, 5.662]);
    let track = stage.play_out(WALKER);
    let peak = track.iter().map(|body| point(body).z).fold(0.0, f32::max);
    assert!((peak - 1.636).abs() < 0.02, "{peak}");
    assert!((33.5..35.0).contains(&stage.at(WALKER).x) && stage.body(WALKER).on_walkable());
}

#[test]
fn a_body_slides_down_ground_too_steep_to_stand_on() {
    let hill = |x: f32, _| Ground::from(if x >= 48.0 { 40.0 } else { 0.0 });
    let mut stage = Stage::new(Landscape::shaped(hill));
    stage.spawn(thing(WALKER, models::SMALL_ITEM, FALLS), outdoors([36.0, 30.0, 21.0]));
    stage.order(WALKER, DROP);
    stage.play_out(WALKER);
    assert!(stage.at(WALKER).x < 24.1 && stage.at(WALKER).z < 0.05, "{}", stage.at(WALKER));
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
        let mut stage = Stage::new(Landscape::flat());
        stage.spawn(thing(OTHER, models::TABLE, SOLID), outdoors([30.0, 30.0, 0.0]));
        stage.spawn(thing(WALKER, models::HUMAN, state), outdoors([30.0, 30.0, 2.0]));
        stage.order(WALKER, DROP);
        stage.play_out(WALKER);
        stage.set_state(OTHER, SOLID | State::LIGHTING_ON);
        stage.play_out(WALKER);
        assert_near(stage.at(WALKER), [30.0, 30.0, 1.0], 0.01);
        stage.run(removal);
        assert!(stage.play_out(WALKER).len() > 10, "it falls, and is not just set down");
        assert_near(stage.at(WALKER), [30.0, 30.0, 0.0], 0.01);
    }
}

#[test]
fn an_arrow_at_50_metres_a_second_stops_at_a_thin_wall() {
    let wall = Solid::wall([25.0, 40.0, 0.0], [35.0, 40.0, 0.0], 0.01, 3.0);
    let land = Landscape::flat().solid(wall);
    // A tick covers 1.67 m, so these meet the wall at every phase of one.
    for start in 0..17 {
        let mut stage = Stage::new(land.clone());
        shoot(&mut stage, [30.0, 20.0 + start as f32 * 0.1, 1.5]);
        assert!((39.8..40.0).contains(&stage.at(WALKER).y), "{}", stage.at(WALKER));
        let told = stage.happenings(WALKER);
        assert!(matches!(told[0], Happening::Collided { with: Surface::Scenery { .. }, .. }));
    }
}

#[test]
fn a_missile_reports_the_creature_that_it_hits() {
    let mut stage = Stage::new(Landscape::flat());
    stage.enter(OTHER, [30.0, 40.0, 0.0]);
    shoot(&mut stage, [30.0, 20.0, 1.3]);
    let hit = Happening::Collided { with: Surface::Object(OTHER), velocity: Vec3::Y * 50.0 };
    assert_eq!(stage.happenings(WALKER), [hit, Happening::Rested]);
    assert!(!stage.object(WALKER).0.profile.state.contains(State::MISSILE));
}

#[test]
fn a_missile_that_leaves_the_data_is_halted() {
    let mut stage = Stage::new(Landscape::flat());
    shoot(&mut stage, [30.0, 20.0, 1.3]);
    assert_eq!(stage.happenings(WALKER), [Happening::Halted]);
}

#[test]
fn a_jump_lasts_as_long_at_every_tick_rate_and_a_walker_lands_and_arrives() {
    for hz in [10.0, 30.0, 40.0, 60.0, 144.0, 240.0_f32] {
        let mut stage = Stage::new(Landscape::flat());
        stage.enter(WALKER, [30.0, 30.0, 0.0]);
        stage.launch(WALKER, [0.0, 0.0, 4.9]);
        stage.send(WALKER, [30.0, 33.0, 0.0]);
        let mut aloft = 0.0;
        for _ in 0..(4.0 * hz) as u32 {
            let Reply::Ticked(ticked) = stage.run(Command::Tick { dt: 1.0 / hz, count: 1 }) else {
                panic!()
            };
            stage.events.extend(ticked.events);
            aloft += if stage.body(WALKER).on_walkable() { 0.0 } else { 1.0 / hz };
        }
        assert!((aloft - 1.0).abs() < 0.11, "{aloft} s at {hz} Hz");
        stage.assert_arrived(WALKER, [30.0, 33.0, 0.0]);
    }
}

#[test]
fn steps_too_short_to_try_do_not_creep_through_the_ground() {
    let mut stage = Stage::new(Landscape::flat());
    stage.spawn(creature(WALKER), outdoors([30.0, 30.0, 0.05]));
    for dt in [0.005, 0.0005].repeat(2000) {
        stage.run(Command::Step { id: WALKER, dt, velocity: None });
    }
    assert_near(stage.at(WALKER), [30.0, 30.0, 0.005], 0.01);
}
