//! The worlds by name, each with what the service keeps about it.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::SystemTime;

use dashmap::{DashMap, Entry, OccupiedEntry};
use footfall_engine::host::{Refusal, Reply, Session, Universe, World, conceal};
use footfall_physics::RuleSet;
use footfall_record::Intake;
use footfall_wire::{Numbered, pb};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::admission::{Budgets, Mover};
use crate::game_servers::GameServers;
use crate::judging::JudgeDefaults;
use crate::metrics::BodyCounts;
use crate::reject_log::RejectLog;
use crate::world_name::{DEFAULT, checked};

pub(crate) struct Worlds {
    pub(crate) universe: Universe,
    by_name: DashMap<String, Arc<HostedWorld>>,
    judge_defaults: JudgeDefaults,
    stopping: CancellationToken,
}

/// A world as the service holds it.
pub(crate) struct HostedWorld {
    pub(crate) name: String,
    pub(crate) epoch: u64,
    pub(crate) world: Arc<World>,
    /// Cancelled when the world is dropped, or the server stops.
    pub(crate) closed: CancellationToken,
    /// Whether only its callers tick it.
    pub(crate) stepped: bool,
    pub(crate) budgets: Budgets,
    pub(crate) idle_timer: IdleTimer,
    rules: RuleSet,
    pub(crate) reject_log: RejectLog,
    /// Its way into the record.
    pub(crate) intake: Arc<Intake>,
    pub(crate) game_servers: GameServers,
    /// Its bodies, while the service's clock is ticking it.
    pub(crate) ticking: Mutex<Option<BodyCounts>>,
    /// Warm sessions, between one call or job and the next.
    idle: Mutex<Vec<Session>>,
}

/// Whether anyone still uses a world. A stream holds a clone for as long as it is open.
#[derive(Clone, Default)]
pub(crate) struct IdleTimer(Arc<AtomicU32>);

impl IdleTimer {
    pub(crate) fn note_call(&self) {
        self.0.store(0, Relaxed);
    }

    /// Counts a second that has passed, and returns how many have without a stream or a call.
    pub(crate) fn count_second(&self) -> u32 {
        if Arc::strong_count(&self.0) > 1 {
            self.note_call();
        }
        self.0.fetch_add(1, Relaxed).saturating_add(1)
    }
}

/// What to do when a new world's name is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum IfTaken {
    Refuse,
    Join,
    Replace,
}

impl Worlds {
    /// Starts with the default world alone.
    pub(crate) fn new(
        universe: Universe,
        rules: RuleSet,
        judge_defaults: JudgeDefaults,
        stopping: CancellationToken,
    ) -> Result<Self, Refusal> {
        let worlds = Self { universe, by_name: DashMap::new(), judge_defaults, stopping };
        worlds.create(DEFAULT, rules, false, IfTaken::Refuse)?;
        Ok(worlds)
    }

    pub(crate) fn get(&self, name: &str) -> Result<Arc<HostedWorld>, Refusal> {
        let name = checked("world", name)?;
        let hosted = self.by_name.get(name).ok_or_else(|| Refusal::UnknownWorld(name.into()))?;
        Ok(hosted.clone())
    }

    pub(crate) fn create(
        &self,
        name: &str,
        rules: RuleSet,
        stepped: bool,
        if_taken: IfTaken,
    ) -> Result<Arc<HostedWorld>, Refusal> {
        let name = checked("name", name)?;
        match self.by_name.entry(name.into()) {
            Entry::Occupied(_) if if_taken == IfTaken::Refuse => {
                Err(Refusal::DuplicateWorld(name.into()))
            }
            Entry::Occupied(entry) if if_taken == IfTaken::Replace && name != DEFAULT => {
                self.renew(entry, rules, stepped)
            }
            Entry::Occupied(entry) if entry.get().rules != rules => {
                let why = format!("the world {name:?} exists, with {} rules", entry.get().rules);
                Err(Refusal::invalid("rules", why))
            }
            Entry::Occupied(entry) if entry.get().stepped != stepped => {
                let why = format!("the world {name:?} exists, with stepped = {}", !stepped);
                Err(Refusal::invalid("stepped", why))
            }
            Entry::Occupied(entry) if if_taken == IfTaken::Replace => {
                self.renew(entry, rules, stepped)
            }
            Entry::Occupied(entry) => Ok(entry.get().clone()),
            Entry::Vacant(entry) => {
                let world = self.universe.create_world(name, rules)?;
                tracing::info!(world = name, %rules, "world created");
                Ok(entry.insert(self.host(world, rules, stepped)).clone())
            }
        }
    }

    fn host(&self, world: Arc<World>, rules: RuleSet, stepped: bool) -> Arc<HostedWorld> {
        Arc::new(HostedWorld {
            intake: self.judge_defaults.attach(&world),
            game_servers: GameServers::default(),
            name: world.name().into(),
            epoch: RandomState::new().hash_one(SystemTime::now()).max(1),
            world,
            closed: self.stopping.child_token(),
            rules,
            stepped,
            budgets: Budgets::default(),
            idle_timer: IdleTimer::default(),
            reject_log: RejectLog::default(),
            ticking: Mutex::default(),
            idle: Mutex::default(),
        })
    }

    /// Puts an empty world in another's place.
    fn renew(
        &self,
        mut entry: OccupiedEntry<'_, String, Arc<HostedWorld>>,
        rules: RuleSet,
        stepped: bool,
    ) -> Result<Arc<HostedWorld>, Refusal> {
        let hosted = self.host(self.universe.replace_world(entry.key(), rules)?, rules, stepped);
        entry.insert(hosted.clone()).closed.cancel();
        tracing::info!(world = hosted.name, %rules, "world replaced");
        Ok(hosted)
    }

    /// Empties a world under a new epoch, unless that has happened already. Returns whether it did.
    pub(crate) fn reset(&self, hosted: &HostedWorld) -> bool {
        let Entry::Occupied(entry) = self.by_name.entry(hosted.name.clone()) else { return false };
        entry.get().epoch == hosted.epoch && self.renew(entry, hosted.rules, hosted.stepped).is_ok()
    }

    /// Drops an abandoned world, or empties it if it is the default. Returns whether it did.
    pub(crate) fn expire(&self, hosted: &Arc<HostedWorld>) -> bool {
        let Entry::Occupied(entry) = self.by_name.entry(hosted.name.clone()) else { return false };
        let is_default = hosted.name == DEFAULT;
        if !Arc::ptr_eq(entry.get(), hosted) || (is_default && hosted.world.object_count() == 0) {
            return false;
        }
        tracing::info!(world = hosted.name, "world abandoned for limits.abandoned_seconds");
        if is_default {
            self.renew(entry, hosted.rules, hosted.stepped).is_ok()
        } else {
            self.discard(entry).is_ok()
        }
    }

    fn discard(&self, entry: OccupiedEntry<'_, String, Arc<HostedWorld>>) -> Result<(), Refusal> {
        self.universe.drop_world(entry.key())?;
        let hosted = entry.remove();
        hosted.closed.cancel();
        tracing::info!(world = hosted.name, "world dropped");
        Ok(())
    }

    pub(crate) fn remove(&self, name: &str) -> Result<(), Refusal> {
        let name = checked("name", name)?;
        if name == DEFAULT {
            return Err(Refusal::invalid("name", "the default world cannot be dropped"));
        }
        let Entry::Occupied(entry) = self.by_name.entry(name.into()) else {
            return Err(Refusal::UnknownWorld(name.into()));
        };
        self.discard(entry)
    }

    /// Every world, in order of name.
    pub(crate) fn all(&self) -> Vec<Arc<HostedWorld>> {
        let mut by_name: Vec<_> = self.by_name.iter().map(|hosted| hosted.clone()).collect();
        by_name.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        by_name
    }

    /// Frees the geometry unused since the last call, and the idle sessions that might hold it.
    pub(crate) fn evict_idle(&self) {
        for hosted in self.all() {
            hosted.idle.lock().clear();
        }
        self.universe.evict_idle();
    }
}

impl HostedWorld {
    pub(crate) fn describe(&self) -> pb::World {
        pb::World {
            name: self.name.clone(),
            rules: self.rules.number(),
            epoch: self.epoch,
            stepped: self.stepped,
        }
    }

    /// The reply to the command `id`, as the game `client` that sent it may see it, if one did.
    #[inline(always)]
    pub(crate) fn reply(
        &self,
        id: u64,
        client: Option<Mover>,
        result: &mut Result<Reply, Refusal>,
    ) -> pb::Reply {
        if let (Some(mover), Ok(reply)) = (client, &mut *result) {
            conceal(&self.world, mover, reply);
        }
        footfall_wire::reply(id, result)
    }

    /// Lends a session to a call or a job.
    pub(crate) fn with_session<T>(&self, work: impl FnOnce(&mut Session) -> T) -> T {
        let idle = self.idle.lock().pop();
        let mut session = idle.unwrap_or_else(|| Session::new(self.world.clone()));
        let result = work(&mut session);
        self.idle.lock().push(session);
        result
    }
}
