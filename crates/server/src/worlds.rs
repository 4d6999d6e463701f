//! The worlds by name, each with what the service keeps about it.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::SystemTime;

use dashmap::{DashMap, Entry};
use footfall_physics::RuleSet;
use footfall_wire::{Numbered, pb};
use footfall_world::{Refusal, Universe, World};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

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
    rules: RuleSet,
    /// Warm executors, between one unary call and the next.
    idle: Mutex<Vec<Executor>>,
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
        worlds.create(DEFAULT, rules, false, false)?;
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
        exist_ok: bool,
    ) -> Result<Arc<Tenant>, Refusal> {
        let name = checked("name", name)?;
        match self.tenants.entry(name.into()) {
            Entry::Occupied(_) if !exist_ok => Err(Refusal::DuplicateWorld(name.into())),
            Entry::Occupied(entry) if entry.get().rules != rules => {
                let why = format!("the world {name:?} exists, with {} rules", entry.get().rules);
                Err(Refusal::invalid("rules", why))
            }
            Entry::Occupied(entry) if entry.get().stepped != stepped => {
                let why = format!("the world {name:?} exists, with stepped = {}", !stepped);
                Err(Refusal::invalid("stepped", why))
            }
            Entry::Occupied(entry) => Ok(entry.get().clone()),
            Entry::Vacant(entry) => {
                let tenant = Arc::new(Tenant {
                    name: name.into(),
                    epoch: RandomState::new().hash_one(SystemTime::now()).max(1),
                    world: self.universe.create_world(name, rules)?,
                    closed: self.stopping.child_token(),
                    rules,
                    stepped,
                    idle: Mutex::default(),
                });
                self.bench.swear_in(&tenant.world);
                tracing::info!(world = name, %rules, "world created");
                Ok(entry.insert(tenant).clone())
            }
        }
    }

    pub(crate) fn remove(&self, name: &str) -> Result<(), Refusal> {
        let name = checked("name", name)?;
        if name == DEFAULT {
            return Err(Refusal::invalid("name", "the default world cannot be dropped"));
        }
        let Entry::Occupied(entry) = self.tenants.entry(name.into()) else {
            return Err(Refusal::UnknownWorld(name.into()));
        };
        self.universe.drop_world(name)?;
        entry.remove().closed.cancel();
        tracing::info!(world = name, "world dropped");
        Ok(())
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
