//! How long a tick of 10,000 moving bodies takes on one thread, against the 33.3 ms that it has.
//!
//! `cargo bench -p footfall-walker` runs it on the built-in world, whose nine landblocks of village
//! and wooded hills they fill. Whoever stops is sent off again at once. A word after `--` picks
//! the scenes whose names hold it.

use std::sync::Arc;
use std::time::Instant;

use footfall_builder::{builtin, models};
use footfall_engine::host::{
    Command, Happening, Limits, Object, Order, QueryGround, QueryPlace, Reply, Session, Spawn,
    TICK_SECONDS, Ticked, Universe,
};
use footfall_physics::{
    Body, Kind, ObjectId, Placement, Position, Profile, Rotation, Rules, State, Vec3,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Enough that 10,000 are moving, while the others land or wait for a route.
const BODIES: u64 = 11_000;
/// Metres from the crossroads, each way, within which the bodies stay: all of the dry land.
const HALF_SIDE: f32 = 230.0;
/// The ticks that are timed, from the very first, in which all the walkers want a route at once.
const TICKS: usize = 900;
/// Each tick does the same work in every pass, so its fastest time is free of the machine's hiccups.
const PASSES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Scene {
    Thrown,
    Walkers,
    /// One in a hundred is sent behind a closed door, so that the planning budget is always spent.
    WalkersAndLostCauses,
}

const SCENES: [(&str, Scene); 3] = [
    ("Thrown bodies", Scene::Thrown),
    ("Walkers in the open", Scene::Walkers),
    ("Walkers, 1% sent behind a closed door", Scene::WalkersAndLostCauses),
];

struct Bench {
    session: Session,
    dice: ChaCha8Rng,
    scene: Scene,
    crossroads: Position,
    lost_cause: Position,
}

impl Bench {
    fn new(scene: Scene) -> Self {
        let universe = Universe::new(Arc::new(builtin::world()), Limits::default());
        let world = universe.create_world("bench", Rules::RETAIL).expect("it is the first");
        let (sites, dice) = (builtin::sites(), ChaCha8Rng::seed_from_u64(1));
        let (crossroads, lost_cause) = (sites.crossroads, sites.hall);
        let mut bench = Self { session: Session::new(world), dice, scene, crossroads, lost_cause };
        for door in builtin::doors() {
            let profile = Profile::new(door.id, Kind::Door, State::HAS_PHYSICS_BSP);
            let object = Object::new(profile, models::DOOR);
            bench.run(Spawn { object, at: Body::at(door.position) }.into());
        }
        let spawn = |id| {
            let at = bench.spot(bench.crossroads, HALF_SIDE);
            bench.run(Spawn { object: creature(id), at }.into());
            (id, at.position)
        };
        let bodies: Vec<_> = (1..=BODIES).map(ObjectId).map(spawn).collect();
        bodies.into_iter().for_each(|(id, at)| bench.set_off(id, at));
        bench
    }

    fn run(&mut self, command: Command) -> Reply {
        self.session.execute(&command.into()).expect("the benchmark's commands are sound")
    }

    /// A random free spot on the island's ground, within `range` metres each way of `near`.
    fn spot(&mut self, near: Position, range: f32) -> Body {
        loop {
            let [x, y] = [(); 2].map(|()| self.dice.random_range(-range..range));
            let Some(mut at) = near.offset(Vec3::new(x, y, 0.0)).outdoors() else { continue };
            let query =
                QueryGround { landblock: at.cell.landblock(), point: [at.origin.x, at.origin.y] };
            let off = self.crossroads.displacement_to(&at).abs();
            let Reply::Ground(Some(ground)) = self.run(query.into()) else { continue };
            at.origin.z = ground.height + 0.05;
            let (object, placement) = (creature(ObjectId(BODIES + 1)), Placement::exactly(at));
            if off.x.max(off.y) < HALF_SIDE
                && let Reply::Resolution(placed) = self.run(QueryPlace { object, placement }.into())
                && placed.body.on_walkable()
            {
                return placed.body;
            }
        }
    }

    fn set_off(&mut self, id: ObjectId, from: Position) {
        let order = match self.scene {
            Scene::Thrown => {
                let heading = Rotation::from_heading(self.dice.random_range(0.0..360.0));
                Order::Launch { velocity: Some(heading.rotate(Vec3::new(0.0, 3.0, 8.0))) }
            }
            Scene::WalkersAndLostCauses if id.0.is_multiple_of(100) => {
                Order::Walk { to: self.lost_cause, speed: 4.0 }
            }
            _ => Order::Walk { to: self.spot(from, 50.0).position, speed: 4.0 },
        };
        self.run(order.to(id));
    }

    /// One tick, and the milliseconds that it took.
    fn tick(&mut self) -> (Ticked, f64) {
        let began = Instant::now();
        let reply = self.run(Command::Tick { dt: TICK_SECONDS, count: 1 });
        let took = began.elapsed().as_secs_f64() * 1e3;
        let Reply::Ticked(ticked) = reply else { unreachable!("a tick is answered by Ticked") };
        for event in &ticked.events {
            if matches!(event.what, Happening::Ended { .. } | Happening::Rested) {
                self.set_off(event.id, event.position);
            }
        }
        (*ticked, took)
    }
}

fn creature(id: ObjectId) -> Object {
    Object::new(Profile::new(id, Kind::Creature, State::WALKER), models::HUMAN)
}

fn late(times: &[f64]) -> usize {
    times.iter().filter(|&&took| took > f64::from(TICK_SECONDS) * 1e3).count()
}

fn measure(name: &str, scene: Scene) {
    let (mut ticks, mut times, mut late_in_passes) = (vec![], vec![f64::MAX; TICKS], vec![]);
    for _ in 0..PASSES {
        let mut bench = Bench::new(scene);
        let pass: Vec<_>;
        (ticks, pass) = (0..TICKS).map(|_| bench.tick()).unzip();
        times.iter_mut().zip(&pass).for_each(|(fastest, took)| *fastest = fastest.min(*took));
        late_in_passes.push(late(&pass));
    }
    let first = times[0];
    times.sort_by(f64::total_cmp);
    let settled = &ticks[TICKS * 2 / 3..];
    let mean = |of: fn(&Ticked) -> u64| settled.iter().map(of).sum::<u64>() / settled.len() as u64;
    let endings: Vec<_> = (ticks.iter().flat_map(|ticked| &ticked.events))
        .filter(|event| matches!(event.what, Happening::Ended { .. }))
        .collect();
    let arrived = endings.iter().filter(|event| event.what.name() == "arrived").count();
    println!(
        "| {name} | {} | {} | {arrived} of {} | {first:.1} | {:.1} | {:.1} | {:.1} | {} | {late_in_passes:?} |",
        mean(|ticked| (ticked.awake - ticked.planning).into()),
        mean(|ticked| ticked.planning_moves),
        endings.len(),
        times[TICKS / 2],
        times[TICKS * 99 / 100],
        times[TICKS - 1],
        late(&times),
    );
}

fn main() {
    println!(
        "| Scene | Moving | Planning moves | Arrived | First ms | Median | p99 | Worst | Late | In each pass |"
    );
    println!("| --- | --: | --: | --: | --: | --: | --: | --: | --: | --: |");
    let wanted = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    for (name, scene) in SCENES.into_iter().filter(|(name, _)| name.contains(&wanted)) {
        measure(name, scene);
    }
}
