//! A seeded crowd of callers on many threads, with geometry being evicted under them.
//!
//! `OPERATIONS` sets the length and `SEED` the seed: `OPERATIONS=1000000 cargo test threads`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use footfall_builder::Landscape;
use footfall_engine::host::{
    Command, InstanceId, Limits, Refusal, Reply, Request, Session, Spawn, Universe, World,
};
use footfall_physics::{Body, LandblockId, ObjectId, Placement, Position, Rules, Vec3};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::test_scene::creature;

const CALLERS: u64 = 6;
const OBJECTS_EACH: u64 = 12;
const INSTANCES: u64 = 3;
/// With no progress for this long, the threads are deadlocked.
const PATIENCE: Duration = Duration::from_secs(120);

static LAND: LazyLock<Arc<Landscape>> =
    LazyLock::new(|| Arc::new(Landscape::empty().land(CALLERS as i32 + 2, |_, _| 0.0)));

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

/// Makes up one caller's operations, around the corner where four landblocks meet.
struct Caller {
    random: Xoshiro256PlusPlus,
    /// Which corner, and which ids. Callers with the same one get in each other's way.
    territory: u64,
}

impl Caller {
    fn new(seed: u64, index: u64, territory: u64) -> Self {
        Self { random: SeedableRng::seed_from_u64(seed * CALLERS + index), territory }
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.random.next_u64() % bound
    }

    /// Territories are two landblocks apart, and so adjoin without overlapping.
    fn spot(&mut self) -> Position {
        let corner = 192.0 * (2.0 * self.territory as f32 - CALLERS as f32);
        let [x, y] = [(); 2].map(|()| self.below(800) as f32 / 100.0 - 4.0);
        LAND.locate(Vec3::new(corner + x, y, 0.005))
    }

    fn landblock(&mut self) -> LandblockId {
        self.spot().cell.landblock()
    }

    /// `None` is a disconnection.
    fn next(&mut self) -> Option<Request> {
        let id = ObjectId(1 + self.territory * OBJECTS_EACH + self.below(OBJECTS_EACH));
        let to = self.spot();
        let spawn = Spawn { object: creature(id.0), at: Body::at(to) };
        let command = match self.below(100) {
            0 => return None,
            1 => Command::UnloadLandblock(self.landblock()),
            2 => {
                let landblock = to.cell.landblock();
                Command::LoadLandblock { landblock, objects: vec![spawn], replace: true }
            }
            3..=6 => Command::Remove(id),
            7..=24 => Command::Spawn { spawn: Box::new(spawn), replace: self.below(2) == 0 },
            25..=34 => Command::Place { id, placement: Box::new(Placement::near(to)) },
            35..=44 => Command::Step { id, dt: 0.03, velocity: None },
            45..=49 => Command::Get(id),
            _ => Command::Move { id, to, velocity: None },
        };
        Some(Request { instance: InstanceId(self.below(INSTANCES)), time: 0.0, command })
    }

    /// Plays its part, and hands each answer to `hear`.
    fn play(mut self, world: &Arc<World>, mut hear: impl FnMut(Result<Reply, Refusal>)) {
        let mut session = Session::new(world.clone());
        for _ in 0..setting("OPERATIONS", 30_000).div_ceil(CALLERS) {
            match self.next() {
                Some(request) => hear(session.execute(&request)),
                None => session = Session::new(world.clone()),
            }
        }
    }
}

fn fresh_world() -> (Arc<Universe>, Arc<World>) {
    let universe = Universe::new(LAND.clone(), Limits::default());
    let world = universe.create_world("crowd", Rules::RETAIL).unwrap();
    (Arc::new(universe), world)
}

/// Runs every caller at once, and returns what each was answered.
fn play_at_once(seed: u64, territory: fn(u64) -> u64) -> Vec<Vec<Result<Reply, Refusal>>> {
    let (universe, world) = fresh_world();
    let (answers, heard) = mpsc::channel();
    let start = |index| {
        let (caller, world) = (Caller::new(seed, index, territory(index)), world.clone());
        let answers = answers.clone();
        thread::spawn(move || caller.play(&world, |one| answers.send((index, one)).unwrap()))
    };
    let mut threads: Vec<_> = (0..CALLERS).map(start).collect();
    drop(answers);
    let is_over = Arc::new(AtomicBool::new(false));
    let (housekeeper, closing_time) = (universe.clone(), is_over.clone());
    threads.push(thread::spawn(move || {
        while !closing_time.load(Relaxed) {
            housekeeper.evict_idle();
            housekeeper.stats();
            thread::sleep(Duration::from_millis(1));
        }
    }));

    let mut by_caller = vec![Vec::new(); CALLERS as usize];
    loop {
        match heard.recv_timeout(PATIENCE) {
            Ok((index, answer)) => by_caller[index as usize].push(answer),
            Err(RecvTimeoutError::Timeout) => panic!("deadlock with SEED={seed}"),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    is_over.store(true, Relaxed);
    assert!(threads.into_iter().all(|thread| thread.join().is_ok()), "panic with SEED={seed}");
    assert_no_shadow_leaks(&universe, world, seed);
    by_caller
}

fn assert_no_shadow_leaks(universe: &Universe, world: Arc<World>, seed: u64) {
    let (mut session, counted) = (Session::new(world), universe.stats());
    let (mut objects, mut shadows) = (0, 0);
    for instance in (0..INSTANCES).map(InstanceId) {
        let mut ask = |command| session.execute(&Request { instance, time: 0.0, command });
        for id in (1..=CALLERS * OBJECTS_EACH).map(ObjectId) {
            if let Ok(Reply::Registered(found)) = ask(Command::Get(id)) {
                (objects, shadows) = (objects + 1, shadows + found.cells.len());
                ask(Command::Remove(id)).unwrap();
            }
        }
    }
    assert!(shadows > 0, "nothing was left with SEED={seed}");
    assert_eq!((counted.objects, counted.shadows), (objects, shadows), "SEED={seed}");
    assert_eq!((universe.stats().objects, universe.stats().shadows), (0, 0), "SEED={seed}");
}

#[test]
fn callers_in_adjoining_landblocks_get_the_answers_that_one_thread_gives() {
    let seed = setting("SEED", 1);
    let (_universe, world) = fresh_world();
    let mut moves = 0;
    for (index, answers) in (0..).zip(play_at_once(seed, |index| index)) {
        let mut answers = answers.into_iter();
        Caller::new(seed, index, index).play(&world, |alone| {
            moves += u32::from(matches!(alone, Ok(Reply::Resolution(_))));
            assert_eq!(answers.next(), Some(alone), "caller {index} with SEED={seed}");
        });
    }
    assert!(moves > 0);
}

#[test]
fn callers_that_fight_over_the_same_objects_neither_deadlock_nor_leak_a_shadow() {
    play_at_once(setting("SEED", 1), |index| index % 2);
}
