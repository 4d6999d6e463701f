//! Sends simulated honest players through the landblocks of some data, and has the judge judge them.
//!
//! Internal to footfall; its API may change in any release. What is found depends only on the data and
//! the seed, and not on the number of threads.

mod finding;
mod player;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use footfall_engine::host::{Command, InstanceId, Limits, Refusal, Session, Universe, World};
use footfall_physics::records::Source;
use footfall_physics::{LandblockId, ModelId, RuleSet};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus as Dice;
use rand::seq::SliceRandom;
use serde::Serialize;

pub use crate::finding::{Finding, Trouble};
use crate::player::Player;

const HUMAN: ModelId = ModelId(0x0200_0001);
/// Players for each kind of place in a landblock, and the rooms that get one more.
const PLAYERS: usize = 2;
const ROOMS_FOR_A_PLAYER: usize = 4;
/// Findings that keep their capture. Later ones are only listed.
const MOST_CAPTURES: usize = 100;
/// Landblocks between two looks for geometry to let go.
const EVICTION_PERIOD: usize = 256;

/// What came of a self-test.
#[derive(Debug, Default, Serialize)]
pub struct Outcome {
    /// How many were tried.
    pub landblocks: usize,
    /// Those of them in which a player can stand.
    pub landblocks_played: usize,
    /// How many played, each for about half a minute of the game's time.
    pub players: usize,
    /// Those who stopped early at a missing or damaged record.
    pub met_holes: usize,
    /// How many were judged.
    pub reports: usize,
    /// In order of landblock. A player stops at its first.
    pub findings: Vec<Finding>,
}

/// Plays in every landblock, or in a `sample` of so many. `progress` is told how many are done, of how many.
pub fn play(
    source: Arc<dyn Source>,
    sample: Option<usize>,
    seed: u64,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Outcome, Refusal> {
    let mut landblocks = source.landblocks();
    landblocks.shuffle(&mut Dice::seed_from_u64(seed));
    landblocks.truncate(sample.unwrap_or(usize::MAX));
    // Neighbours share the geometry that is loaded.
    landblocks.sort_unstable();
    let universe = Universe::new(source, Limits::default());
    let world = universe.create_world("self-test", RuleSet::Retail)?;
    Session::new(world.clone()).execute(&Command::MIRRORED.into())?;

    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = |thread: u64| {
        let mut outcome = Outcome::default();
        while let Some(&landblock) = landblocks.get(next.fetch_add(1, Relaxed)) {
            let instances = [2 * thread, 2 * thread + 1].map(InstanceId);
            outcome.play_in(&universe, &world, landblock, instances, seed)?;
            let done = done.fetch_add(1, Relaxed) + 1;
            progress(done, landblocks.len());
            if done % EVICTION_PERIOD == 0 {
                universe.evict_idle();
            }
        }
        Ok::<_, Refusal>(outcome)
    };
    let cores = thread::available_parallelism().map_or(1, usize::from) as u64;
    let mut whole = Outcome { landblocks: landblocks.len(), ..Outcome::default() };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..cores).map(|index| scope.spawn(move || work(index))).collect();
        threads.into_iter().try_for_each(|thread| {
            let part = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            part.map(|part| whole.add(part))
        })
    })?;
    whole.findings.sort_by_key(|finding| finding.landblock);
    whole.findings.iter_mut().skip(MOST_CAPTURES).for_each(|finding| finding.capture.clear());
    Ok(whole)
}

impl Outcome {
    fn play_in(
        &mut self,
        universe: &Universe,
        world: &Arc<World>,
        landblock: LandblockId,
        instances: [InstanceId; 2],
        seed: u64,
    ) -> Result<(), Refusal> {
        let mut dice = Dice::seed_from_u64(seed ^ u64::from(landblock.raw()) << 32);
        let count = |rooms| PLAYERS + rooms / ROOMS_FOR_A_PLAYER;
        let spots = universe.spots_in(world, landblock, HUMAN, count, seed)?;
        self.landblocks_played += usize::from(!spots.is_empty());
        for spot in spots {
            let mut player = Player::new(Session::new(world.clone()), instances, &mut dice);
            let played = player.play(spot);
            (self.players, self.reports) = (self.players + 1, self.reports + player.reports);
            match played {
                Ok(None) => {}
                Ok(Some((trouble, why, at))) => {
                    let has_room = self.findings.len() < MOST_CAPTURES;
                    let capture = if has_room { player.capture() } else { String::new() };
                    self.findings.push(Finding {
                        trouble,
                        why,
                        at: format!("{at:#.3}"),
                        capture,
                        landblock,
                    });
                }
                Err(Refusal::Hole(_)) => self.met_holes += 1,
                Err(refusal) => return Err(refusal),
            }
            player.leave();
        }
        Ok(())
    }

    fn add(&mut self, other: Self) {
        self.landblocks_played += other.landblocks_played;
        self.players += other.players;
        self.met_holes += other.met_holes;
        self.reports += other.reports;
        self.findings.extend(other.findings);
    }
}
