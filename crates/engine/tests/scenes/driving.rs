//! A player that is moved by its keys.

use footfall_builder::{HOME, Landscape, builtin, outdoors};
use footfall_engine::host::{
    Command, Drive, Engine, Keys, PlayerLimits, Report, ReportKind, RuleSet, Skills, TICK_SECONDS,
    Teleport, Verdict,
};
use footfall_physics::{Body, Rules, State, Vec3};

use crate::test_scene::{PLAYER, TestScene, assert_near, end};

const LIMITS: PlayerLimits = PlayerLimits { run_speed: 10.0, jump_height: 3.0 };
const RUN: Keys = Keys::FORWARD.union(Keys::RUN);
const START: Vec3 = Vec3::new(50.0, 50.0, 0.0);

fn scene_on(land: Landscape, floor: Vec3) -> TestScene {
    let mut scene = TestScene::new(land);
    scene.enter(floor);
    scene.run(Command::SetLimits { id: PLAYER, limits: LIMITS });
    scene
}

fn frame(keys: Keys) -> Drive {
    Drive { id: PLAYER, dt: TICK_SECONDS, keys, ..Drive::default() }
}

/// The body after each of so many frames.
fn hold(scene: &mut TestScene, keys: Keys, frames: u32) -> Vec<Body> {
    (0..frames).map(|_| scene.resolve(frame(keys)).body).collect()
}

fn point(body: &Body) -> Vec3 {
    body.position.origin_in(HOME)
}

#[test]
fn each_key_gives_the_games_speed_at_any_frame_rate() {
    for (keys, [x, y]) in [
        (RUN, [0.0, 10.0]),
        (Keys::FORWARD, [0.0, 3.12]),
        (Keys::BACK, [0.0, -2.028]),
        (Keys::BACK | Keys::RUN, [0.0, -5.07]),
        (Keys::LEFT, [-1.56, 0.0]),
        (RUN | Keys::RIGHT, [3.75, 10.0]),
        (RUN | Keys::BACK, [0.0, 0.0]),
    ] {
        for frames in [1_u8, 30, 144] {
            let mut scene = scene_on(Landscape::flat(), START);
            let drive = Drive { dt: 1.0 / f32::from(frames), ..frame(keys) };
            let last = (0..frames).map(|_| scene.resolve(drive)).collect::<Vec<_>>().pop().unwrap();
            assert_near(end(&last), START + Vec3::new(x, y, 0.0), 0.02);
        }
    }
}

#[test]
fn a_jump_has_the_height_of_its_power_and_ends_at_rest() {
    for (jump, height) in [(1.0, 3.0), (0.5, 1.5), (0.01, 0.35)] {
        let mut scene = scene_on(Landscape::flat(), START);
        scene.resolve(Drive { jump, heading: Some(90.0), ..frame(RUN) });
        let track = hold(&mut scene, Keys::empty(), 150);
        let top = track.iter().map(|body| point(body).z).fold(0.0, f32::max);
        assert!((top - height).abs() < 0.02, "{top}");
        let flight = 10.0 * 2.0 * (height / 4.9).sqrt();
        let (last, coast) = (track[149], point(&track[149]).x - START.x - flight);
        assert!(last.on_walkable() && last.velocity == Vec3::ZERO, "{last:?}");
        assert!((2.0..6.0).contains(&coast), "{coast}");
    }
}

#[test]
fn in_the_air_it_turns_but_neither_steers_nor_jumps() {
    let mut scene = scene_on(Landscape::flat(), START);
    scene.resolve(Drive { jump: 1.0, ..frame(RUN) });
    let turning = Drive { dt: 1.0, jump: 1.0, ..frame(RUN | Keys::TURN_RIGHT | Keys::LEFT) };
    let body = scene.resolve(turning).body;
    assert!((body.position.rotation.heading() - 2.25_f32.to_degrees()).abs() < 0.1, "{body:?}");
    assert_near(body.velocity, [0.0, 10.0, LIMITS.take_off_speed() - 9.8 * 31.0 / 30.0], 0.01);
}

#[test]
fn it_leaves_a_ledge_in_an_arc() {
    let land = Landscape::flat().block([40.0, 40.0, 0.0], [60.0, 52.0, 4.9]);
    let mut scene = scene_on(land, START.with_z(4.9));
    scene.set_state(PLAYER, State::GRAVITY);
    let track = hold(&mut scene, RUN, 60);
    let landing = track.iter().map(point).find(|at| at.z < 0.1).unwrap();
    assert!((62.0..63.2).contains(&landing.y), "{landing}");
}

#[test]
fn skills_give_the_games_limits() {
    for (skill, burden, speed, height) in [
        (0, 0.0, 4.0, 0.05),
        (200, 0.9, 9.5, 3.01),
        (200, 1.5, 6.75, 1.505),
        (800, 0.0, 18.0, 8.507),
    ] {
        let limits = Skills { run: skill, jump: skill, burden }.limits(1.0, &Rules::RETAIL);
        assert_near(
            Vec3::new(limits.run_speed, limits.jump_height, 0.0),
            [speed, height, 0.0],
            1e-3,
        );
    }
}

#[test]
fn a_drive_that_makes_no_sense_is_refused_by_name() {
    let mut scene = TestScene::new(Landscape::flat());
    scene.enter(START);
    for (drive, named) in [
        (frame(RUN), "id:"),
        (Drive { dt: 3.0, ..frame(RUN) }, "dt:"),
        (Drive { jump: 1.5, ..frame(RUN) }, "jump:"),
        (Drive { heading: Some(f32::NAN), ..frame(RUN) }, "heading:"),
    ] {
        let refusal = scene.attempt(drive).unwrap_err().to_string();
        assert!(refusal.starts_with(named), "{refusal}");
    }
}

#[test]
fn one_that_is_moved_and_stepped_stands_still_after_a_running_jump() {
    let mut scene = scene_on(Landscape::flat(), START);
    let step = |velocity| Command::Step { id: PLAYER, dt: TICK_SECONDS, velocity };
    let mut body = scene.resolve(step(Some(Vec3::new(0.0, 10.0, 4.9)))).body;
    for _ in 0..150 {
        let stay = Command::Move { id: PLAYER, to: body.position, velocity: None };
        body = scene.resolve(if body.on_walkable() { stay } else { step(None) }).body;
    }
    assert_eq!(body.velocity, Vec3::ZERO);
    assert!(body.position.displacement_to(&outdoors([50.0, 60.0, 0.0])).length() < 0.5, "{body:?}");
}

/// One engine drives the player, and another judges the reports that the retail client would send.
#[test]
fn an_hour_of_random_keys_draws_no_reject() {
    let [mut client, mut judge] = [(); 2].map(|()| Engine::built_in(RuleSet::Retail));
    let sites = builtin::sites().named();
    judge.set_mirror(true, false).unwrap();
    let mut seed = 17_u64;
    let mut random = |below: u64| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) % below
    };
    let (mut time, mut reports) = (0.0, 0);
    for (teleport_stamp, (name, site)) in (1..).zip(sites.iter().take(20)) {
        let skills = Skills { run: random(500) as u32, jump: random(300) as u32, burden: 0.0 };
        let limits = skills.limits(1.0, &Rules::RETAIL);
        for engine in [&mut client, &mut judge] {
            engine
                .teleport(PLAYER, Teleport { teleport_stamp, ..Teleport::to(*site) }, None)
                .unwrap();
            engine.set_skills(PLAYER, skills).unwrap();
        }
        let (mut body, mut keys) = (client.get(PLAYER).unwrap().body, Keys::empty());
        let (mut sent, mut sent_at) = (None::<Body>, time);
        for _ in 0..180 * 30 {
            let mut send = |kind, body: &Body, keys, jump_velocity, time| {
                let (contact, standing) = (body.on_walkable(), Report::standing(body.position));
                let report =
                    Report { kind, contact, keys, jump_velocity, teleport_stamp, ..standing };
                judge.set_time(time);
                let judgement = judge.report(PLAYER, report).unwrap();
                assert_ne!(judgement.verdict, Verdict::Reject, "{name}, {time}: {judgement:?}");
                reports += 1;
            };
            if sent.is_none() || random(25) == 0 {
                keys = Keys::from_bits_truncate(random(128) as u8);
                send(ReportKind::MoveState, &body, Some(keys), None, time);
                sent_at = time;
            }
            let mut drive = frame(keys);
            if body.on_walkable() && random(150) == 0 {
                drive.jump = (1 + random(10)) as f32 / 10.0;
                let own = limits.air_velocity(keys, 1.0).with_z(limits.jump_speed(drive.jump));
                send(ReportKind::Jump, &body, None, Some(own), time);
            }
            (body, time) = (client.drive(drive).unwrap().body, time + f64::from(drive.dt));
            let ground = |body: &Body| (body.position.cell, body.contact.map(|it| it.plane));
            let is_due = |sent: Body| {
                ground(&sent) != ground(&body)
                    || time - sent_at > 1.0 && sent.position != body.position
            };
            if body.on_walkable() && sent.is_none_or(is_due) {
                send(ReportKind::Position, &body, None, None, time);
                (sent, sent_at) = (Some(body), time);
            }
        }
    }
    assert!(time > 3599.0 && reports > 5000, "{time} {reports}");
}
