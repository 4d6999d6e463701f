//! The worlds by name, each with what the service keeps about it.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::SystemTime;

use dashmap::{DashMap, Entry, OccupiedEntry};
use footfall_physics::RuleSet;
use footfall_wire::{Numbered, pb};
use footfall_world::{Refusal, Universe, World};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::access::Budgets;
use crate::executor::Executor;
use crate::judging::Bench;

/// The world that an empty name means.
const DEFAULT: &str = "default";
/// The longest name, in bytes. Names go into logs and headers.
const NAME_BYTES: usize = 64;

pub(crate) struct Worlds {
    pub(crate) universe: Universe,
    tenants: DashMap<String, Arc<Tenant>>,
    bench: Bench,
    stopping: CancellationToken,
}

/// A world as the service holds it.
pub(crate) struct Tenant {
    pub(crate) name: String,
    pub(crate) epoch: u64,
    pub(crate) world: Arc<World>,
    /// Cancelled when the world is dropped, or the server stops.
    pub(crate) closed: CancellationToken,
    /// Whether only its callers tick it.
    pub(crate) stepped: bool,
    pub(crate) budgets: Budgets,
    pub(crate) attendance: Attendance,
    rules: RuleSet,
    /// Warm executors, between one unary call and the next.
    idle: Mutex<Vec<Executor>>,
}

/// Whether anyone still uses a world. A stream holds a clone for as long as it is open.
#[derive(Clone, Default)]
pub(crate) struct Attendance(Arc<AtomicU32>);

impl Attendance {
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
        bench: Bench,
        stopping: CancellationToken,
    ) -> Result<Self, Refusal> {
        let worlds = Self { universe, tenants: DashMap::new(), bench, stopping };
        worlds.create(DEFAULT, rules, false, IfTaken::Refuse)?;
        Ok(worlds)
    }

    pub(crate) fn get(&self, name: &str) -> Result<Arc<Tenant>, Refusal> {
        let name = checked("world", name)?;
        let tenant = self.tenants.get(name).ok_or_else(|| Refusal::UnknownWorld(name.into()))?;
        Ok(tenant.clone())
    }

    pub(crate) fn create(
        &self,
        name: &str,
        rules: RuleSet,
        stepped: bool,
        if_taken: IfTaken,
    ) -> Result<Arc<Tenant>, Refusal> {
        let name = checked("name", name)?;
        match self.tenants.entry(name.into()) {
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
                Ok(entry.insert(self.house(world, rules, stepped)).clone())
            }
        }
    }

    fn house(&self, world: Arc<World>, rules: RuleSet, stepped: bool) -> Arc<Tenant> {
        self.bench.swear_in(&world);
        Arc::new(Tenant {
            name: world.name().into(),
            epoch: RandomState::new().hash_one(SystemTime::now()).max(1),
            world,
            closed: self.stopping.child_token(),
            rules,
            stepped,
            budgets: Budgets::default(),
            attendance: Attendance::default(),
            idle: Mutex::default(),
        })
    }

    /// Puts an empty world in another's place.
    fn renew(
        &self,
        mut entry: OccupiedEntry<'_, String, Arc<Tenant>>,
        rules: RuleSet,
        stepped: bool,
    ) -> Result<Arc<Tenant>, Refusal> {
        let tenant = self.house(self.universe.replace_world(entry.key(), rules)?, rules, stepped);
        entry.insert(tenant.clone()).closed.cancel();
        tracing::info!(world = tenant.name, %rules, "world replaced");
        Ok(tenant)
    }

    /// Drops an abandoned world, or empties it if it is the default. Returns whether it did.
    pub(crate) fn expire(&self, tenant: &Arc<Tenant>) -> bool {
        let Entry::Occupied(entry) = self.tenants.entry(tenant.name.clone()) else { return false };
        let is_default = tenant.name == DEFAULT;
        if !Arc::ptr_eq(entry.get(), tenant) || (is_default && tenant.world.object_count() == 0) {
            return false;
        }
        tracing::info!(world = tenant.name, "world abandoned for limits.abandoned_seconds");
        if is_default {
            self.renew(entry, tenant.rules, tenant.stepped).is_ok()
        } else {
            self.discard(entry).is_ok()
        }
    }

    fn discard(&self, entry: OccupiedEntry<'_, String, Arc<Tenant>>) -> Result<(), Refusal> {
        self.universe.drop_world(entry.key())?;
        let tenant = entry.remove();
        tenant.closed.cancel();
        tracing::info!(world = tenant.name, "world dropped");
        Ok(())
    }

    pub(crate) fn remove(&self, name: &str) -> Result<(), Refusal> {
        let name = checked("name", name)?;
        if name == DEFAULT {
            return Err(Refusal::invalid("name", "the default world cannot be dropped"));
        }
        let Entry::Occupied(entry) = self.tenants.entry(name.into()) else {
            return Err(Refusal::UnknownWorld(name.into()));
        };
        self.discard(entry)
    }

    /// Every world, in order of name.
    pub(crate) fn all(&self) -> Vec<Arc<Tenant>> {
        let mut tenants: Vec<_> = self.tenants.iter().map(|tenant| tenant.clone()).collect();
        tenants.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        tenants
    }

    /// Frees the geometry unused since the last call, and the idle executors that might hold it.
    pub(crate) fn evict_idle(&self) {
        for tenant in self.all() {
            tenant.idle.lock().clear();
        }
        self.universe.evict_idle();
    }
}

impl Tenant {
    pub(crate) fn describe(&self) -> pb::World {
        pb::World {
            name: self.name.clone(),
            rules: self.rules.number(),
            epoch: self.epoch,
            stepped: self.stepped,
        }
    }

    /// Lends an executor to a unary call.
    pub(crate) fn with_executor<T>(&self, call: impl FnOnce(&mut Executor) -> T) -> T {
        let idle = self.idle.lock().pop();
        let mut executor = idle.unwrap_or_else(|| Executor::new(self.world.clone()));
        let result = call(&mut executor);
        self.idle.lock().push(executor);
        result
    }
}

/// The name that `name` means, if a world can have it.
pub(crate) fn checked<'a>(field: &str, name: &'a str) -> Result<&'a str, Refusal> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b".-_".contains(&byte);
    match name {
        "" => Ok(DEFAULT),
        _ if name.len() <= NAME_BYTES && name.bytes().all(allowed) => Ok(name),
        _ => {
            let why = format!("must be at most {NAME_BYTES} letters, digits, '.', '-' and '_'");
            Err(Refusal::invalid(field, why))
        }
    }
}
