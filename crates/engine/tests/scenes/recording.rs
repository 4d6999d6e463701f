//! A recording replays alone to the same bits, whatever it leaves out.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;

use footfall_builder::{HOME, Landscape, models, outdoors};
use footfall_engine::host::{
    Blocker, Command, HouseAccess, Order, Recorder, Recording, Reply, Request, Scope, Session,
    Teleport, Update,
};
use footfall_physics::{CellId, ObjectId, Position, Rules, State, Surface, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::properties::{WORLD, rules, script};
use crate::test_scene::{PLAYER, TestScene, creature, player, thing};

/// A recorder that keeps everything in memory, and can be made to lose commands or change segments.
#[derive(Default)]
struct Tape {
    segments: Mutex<BTreeMap<u64, Vec<(Request, Reply)>>>,
    asked: AtomicU64,
    /// Bit n % 64 says that the nth command finds no room.
    full: u64,
    commands_on_a_segment: Option<u64>,
}

impl Recorder for Tape {
    fn segment(&self) -> Option<u64> {
        let n = self.asked.fetch_add(1, Relaxed);
        (self.full >> (n % 64) & 1 == 0)
            .then(|| self.commands_on_a_segment.map_or(0, |each| n / each))
    }

    fn lose(&self) {}

    fn record(&self, segment: u64, request: Request, reply: Reply) {
        self.segments.lock().unwrap().entry(segment).or_default().push((request, reply));
    }
}

impl Tape {
    /// Replays each segment in a fresh world, and counts the answers that it has checked.
    fn replay(&self, original: &TestScene) -> usize {
        let mut answers = 0;
        for segment in self.segments.lock().unwrap().values() {
            let mut scene =
                TestScene::under(*original.session.world().rules(), original.land.clone());
            for (request, reply) in segment {
                // Compared as text, which tells every two numbers apart.
                let again = scene.session.execute(request).map(|again| format!("{again:?}"));
                assert_eq!(again, Ok(format!("{reply:?}")), "{request:?}");
                answers += usize::from(*reply != Reply::Done);
            }
        }
        answers
    }
}

/// A dozen creatures, packed where four landblocks meet.
fn crowd(rules: Rules) -> TestScene {
    let mut scene = TestScene::under(rules, Landscape::flat());
    for n in 0..12_u8 {
        let at = outdoors([f32::from(n % 4) - 1.5, f32::from(n / 4) - 1.0, 0.005]);
        scene.spawn(creature(u64::from(n) + 1), at);
    }
    scene
}

/// Moves that take the creatures with these ids back and forth through the middle of the crowd.
fn jostling(ids: &[u64]) -> impl Iterator<Item = Command> {
    (0..100_u8).flat_map(move |round| {
        ids.iter().map(move |&id| {
            let (x, y) = (f32::from(round) * 2.4 + id as f32).sin_cos();
            let to = outdoors([1.5 * x, 1.5 * y, 0.0]);
            Command::Move { id: ObjectId(id), to, velocity: None }
        })
    })
}

#[test]
fn a_crowd_moved_by_several_threads_replays_in_the_order_of_effect() {
    for rules in [Rules::RETAIL, Rules::ACE] {
        let scene = crowd(rules);
        let world = scene.session.world();
        let tape = Arc::new(Tape { commands_on_a_segment: Some(500), ..Tape::default() });
        let _recording = Recording::start(world, Scope::default(), tape.clone());
        thread::scope(|threads| {
            for ids in [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]] {
                threads.spawn(move || {
                    let mut session = Session::new(world.clone());
                    jostling(&ids).for_each(|step| drop(session.execute(&step.into()).unwrap()));
                });
            }
        });
        assert_eq!(tape.replay(&scene), 1200);
    }
}

#[test]
fn one_mover_in_a_crowd_replays_without_the_commands_of_the_others() {
    for rules in [Rules::RETAIL, Rules::ACE] {
        let (mut scene, tape) = (crowd(rules), Arc::new(Tape::default()));
        let scope = Scope { object: Some(ObjectId(6)), ..Scope::default() };
        let recording = Recording::start(scene.session.world(), scope, tape.clone());
        let everyone: Vec<u64> = (1..=12).collect();
        jostling(&everyone).for_each(|step| drop(scene.run(step)));
        drop(recording);
        jostling(&[6]).for_each(|step| drop(scene.run(step)));
        assert_eq!(tape.replay(&scene), 100);
    }
}

#[test]
fn a_barrier_replays_though_its_house_stands_in_another_landblock() {
    let house = ObjectId(9);
    let mut scene = TestScene::new(Landscape::flat().barrier([60.0, 60.0], house));
    scene.spawn(thing(house.0, models::CRATE, State::empty()), outdoors([300.0, 60.0, 0.0]));
    let tape = Arc::new(Tape::default());
    let scope = Scope { object: Some(PLAYER), ..Scope::default() };
    let _recording = Recording::start(scene.session.world(), scope, tape.clone());
    let access = |open| Some(HouseAccess { open, guests: Vec::new() });
    let admit =
        |open| Command::from(Update { id: house, access: access(open), ..Update::default() });
    let changes = [admit(false), admit(true), Command::Remove(house)];
    for (change, is_barred) in changes.into_iter().zip([true, false, true]) {
        scene.run(change);
        scene.enter([46.0, 60.0, 0.0]);
        let hit = scene.dash([4.0, 0.0, 0.0]).hit;
        assert_eq!(matches!(hit, Some(Surface::Barrier { .. })), is_barred);
    }
    assert!(tape.replay(&scene) > 3);
}

#[test]
fn a_player_who_left_unrecorded_arrives_afresh() {
    let (mut scene, tape) = (TestScene::new(Landscape::flat()), Arc::new(Tape::default()));
    let scope = Scope { landblock: Some(HOME), ..Scope::default() };
    let _recording = Recording::start(scene.session.world(), scope, tape.clone());
    let teleport = |x: f32, object| {
        let to = outdoors([x, 60.0, 0.005]);
        let teleport = Teleport { to, teleport_stamp: 1, force_stamp: None, resume: false };
        Command::Teleport { id: PLAYER, teleport, object, identity: None }
    };
    let mut giant = player();
    giant.profile.scale = 2.0;
    scene.run(teleport(60.0, Some(Box::new(giant))));
    scene.run(teleport(700.0, None));
    scene.run(Command::Remove(PLAYER));
    scene.run(teleport(60.0, None));
    assert_eq!(scene.get(PLAYER).object.profile.scale, 1.0);
    assert_eq!(tape.replay(&scene), 1);
}

#[test]
fn a_simulated_fall_is_recorded_step_by_step() {
    let (mut scene, tape) = (TestScene::new(Landscape::flat()), Arc::new(Tape::default()));
    scene.spawn(player(), outdoors([60.0, 60.0, 9.0]));
    let _recording = Recording::start(scene.session.world(), Scope::default(), tape.clone());
    scene.run(Order::Launch { velocity: None }.to(PLAYER));
    scene.run(Command::Tick { dt: 0.05, count: 10 });
    assert_eq!(tape.replay(&scene), 10);
}

#[test]
fn a_saved_slide_that_is_not_finite_is_refused() {
    let (mut scene, tape) = (crowd(Rules::RETAIL), Arc::new(Tape::default()));
    let _recording = Recording::start(scene.session.world(), Scope::default(), tape.clone());
    scene.get(ObjectId(1));
    let Command::Restore(mut restore) = tape.segments.lock().unwrap()[&0][0].0.command.clone()
    else {
        panic!("a segment begins with its state");
    };
    let (id, state, pk) = Default::default();
    let position = Position::new(CellId::FIRST, Vec3::INFINITY);
    restore.objects[0].sliding_on =
        Some(Blocker::Object { id, position, state, setup: models::HUMAN, scale: 1.0, pk });
    let refusal = scene.attempt(Command::Restore(restore)).unwrap_err().to_string();
    assert!(refusal.starts_with("objects[0].sliding_on.at.origin: "), "{refusal}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        max_global_rejects: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_part_of_any_play_replays(
        rules in rules(),
        script in script(),
        start in 0..30_usize,
        object in proptest::option::weighted(0.3, Just(PLAYER)),
        in_one_landblock: bool,
        full in prop_oneof![Just(0), any::<u64>()],
        commands_on_a_segment in proptest::option::of(1..40_u64),
    ) {
        let mut scene = TestScene::under(rules, WORLD.clone());
        let landblock = script.iter().filter(|_| in_one_landblock).find_map(|command| match command {
            Command::Move { to, .. } => Some(to.cell.landblock()),
            _ => None,
        });
        script[..start].iter().for_each(|command| drop(scene.attempt(command.clone())));
        let tape = Arc::new(Tape { full, commands_on_a_segment, ..Tape::default() });
        let scope = Scope { object, landblock, instance: None };
        let _recording = Recording::start(scene.session.world(), scope, tape.clone());
        script.iter().cycle().take(180).for_each(|command| drop(scene.attempt(command.clone())));
        prop_assume!(tape.replay(&scene) > 0);
    }
}
