//! Seeded trips between points that a wandering mover has connected on foot.

use std::collections::{BTreeMap, HashSet};
use std::env;
use std::path::PathBuf;
use std::sync::Arc;

use footfall_builder::{builtin, models};
use footfall_capture::{Line, Reader};
use footfall_engine::host::{
    Command, Ending, Limits, Object, QueryMove, QueryPlace, QueryWalk, Reply, Request, Session,
    Trip, Universe,
};
use footfall_physics::{
    Body, Kind, ObjectId, Outcome, Placement, Position, Profile, Resolution, Rotation, Rules,
    State, Vec3,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn human() -> Object {
    Object::new(Profile::new(ObjectId(0x8000_0001), Kind::Creature, State::WALKER), models::HUMAN)
}

struct Trials {
    session: Session,
    dice: ChaCha8Rng,
}

impl Trials {
    fn ask(&mut self, query: impl Into<Command>) -> Option<Reply> {
        self.session.execute(&Request::from(query.into())).ok()
    }

    fn resolve(&mut self, query: impl Into<Command>) -> Option<Resolution> {
        match self.ask(query)? {
            Reply::Resolution(resolution) => Some(resolution).filter(|r| r.outcome == Outcome::Ok),
            _ => None,
        }
    }

    /// Where a mover gets to by holding random headings. It keeps going back to ground that it has
    /// only lately found, so it reaches lofts, ledges and far rooms that a plain random walk misses.
    fn wander(&mut self, object: &Object, start: Body) -> Position {
        let (mut found, mut seen) = (vec![start], HashSet::new());
        for _ in 0..self.dice.random_range(10..150) {
            let mut body = found[found.len() - 1 - self.dice.random_range(0..found.len().min(25))];
            let heading = Rotation::from_heading(self.dice.random_range(0.0..360.0));
            let stride = heading.rotate(Vec3::Y) * self.dice.random_range(0.05..0.45);
            for _ in 0..self.dice.random_range(5..60) {
                let to = Position { rotation: heading, ..body.position.offset(stride) };
                let moved = self.resolve(QueryMove { object: object.clone(), from: body, to });
                let Some(moved) = moved.filter(|moved| moved.body.on_walkable()) else { break };
                body = moved.body;
                let square = (body.position.origin / 0.7).floor().to_array().map(|v| v as i32);
                if seen.insert((body.position.cell, square)) {
                    found.push(body);
                }
            }
        }
        found[self.dice.random_range(found.len() / 2..found.len())].position
    }

    /// How far a placement moves a body, which is next to nothing unless it is in a solid.
    fn push_out(&mut self, object: &Object, at: Position) -> f32 {
        let query = QueryPlace { object: object.clone(), placement: Placement::near(at) };
        let placed = self.resolve(query).map(|placed| placed.body.position);
        placed.map_or(f32::INFINITY, |to| at.displacement_to(&to).with_z(0.0).length())
    }

    /// Returns the share that arrive, having checked how every one ends.
    fn run(&mut self, starts: &[(Object, Body)], count: usize) -> f64 {
        let (mut endings, mut metres, mut seconds) = (BTreeMap::new(), 0.0, 0.0);
        let (mut indoors, mut done) = (0, 0);
        while done < count {
            let (object, from) = &starts[self.dice.random_range(0..starts.len())];
            let to = self.wander(object, *from);
            // The pipeline itself lets a mover into a few solids.
            if self.push_out(object, to).max(self.push_out(object, from.position)) > 0.05 {
                continue;
            }
            let query = QueryWalk { object: object.clone(), from: *from, to, speed: 4.0 };
            let Some(Reply::Trip(trip)) = self.ask(query) else { panic!("{from:?} to {to}") };
            self.check(object, from, &to, &trip);
            *endings.entry(trip.ending.to_string()).or_insert(0) += 1;
            metres += from.position.displacement_to(&to).length();
            indoors += usize::from(from.position.cell.is_room() || to.cell.is_room());
            (seconds, done) = (seconds + trip.seconds, done + 1);
        }
        let (metres, seconds) = (metres / count as f32, seconds / count as f64);
        println!("{endings:?}: {indoors} indoors, on average {metres:.1} m apart, {seconds:.1} s");
        f64::from(endings["arrived"]) / count as f64
    }

    fn check(&mut self, object: &Object, from: &Body, to: &Position, trip: &Trip) {
        let (end, Object { profile, setup, .. }) = (trip.body.position, object);
        let story = format!(
            "{} after {:.1} s: {setup} x{} {:#x} from {:#.2} to {to:#.2}, at {end:#.2}",
            trip.ending, trip.seconds, profile.scale, profile.state, from.position
        );
        if trip.ending == Ending::Arrived {
            assert!(end.displacement_to(to).length() <= 0.5, "{story}");
        } else {
            println!("{story}");
        }
        assert!(trip.body.on_walkable(), "in the air: {story}");
        assert!(self.push_out(object, end) <= 0.05, "in a solid: {story}");
    }
}

fn trials(source: Arc<dyn footfall_physics::records::Source>, rules: Rules) -> Trials {
    let world = Universe::new(source, Limits::default()).create_world("trips", rules).unwrap();
    let seed = env::var("SEED").map_or(7, |seed| seed.parse().unwrap());
    println!("SEED={seed}");
    Trials { session: Session::new(world), dice: ChaCha8Rng::seed_from_u64(seed) }
}

#[test]
fn trips_in_the_built_in_world_arrive() {
    let mut trials = trials(Arc::new(builtin::world()), Rules::RETAIL);
    let stand = |(_, at)| {
        let query = QueryPlace { object: human(), placement: Placement::near(at) };
        (human(), trials.resolve(query).unwrap().body)
    };
    let starts: Vec<_> = builtin::sites().named().into_iter().map(stand).collect();
    assert!(trials.run(&starts, 100) >= 0.99);
}

/// The movers and their starts are those of the recorded moves, among the same spawned objects.
fn on_the_proving_ground(rules: Rules) -> f64 {
    let shared = PathBuf::from(env::var_os("SHARED").expect("$SHARED names the reference data"));
    let dats = footfall_dat::Dats::open(&shared.join("worlds/proving-ground")).unwrap();
    let (mut trials, mut starts) = (trials(Arc::new(dats), rules), Vec::new());
    for file in ["terrain", "objects", "buildings", "dungeon"] {
        for line in Reader::open(&shared.join(format!("vectors/{file}.jsonl.gz"))).unwrap() {
            let Line::Entry(entry) = line.unwrap() else { continue };
            match entry.request.unwrap().command {
                Command::QueryMove(query) if query.from.on_walkable() => {
                    starts.push((query.object, query.from))
                }
                query if query.is_read_only() => {}
                change if file == "buildings" => drop(trials.session.execute(&change.into())),
                _ => {}
            }
        }
    }
    trials.run(&starts, 1000)
}

#[test]
#[ignore = "needs the reference data in $SHARED"]
fn trips_on_the_proving_ground_arrive_under_retail_rules() {
    assert!(on_the_proving_ground(Rules::RETAIL) >= 0.99);
}

#[test]
#[ignore = "needs the reference data in $SHARED"]
fn trips_on_the_proving_ground_arrive_under_ace_rules() {
    assert!(on_the_proving_ground(Rules::ACE) >= 0.99);
}
