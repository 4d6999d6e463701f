//! All the worlds of one process, and the geometry that they share.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use footfall_physics::records::Source;
use footfall_physics::{Atlas, Landblock, LandblockId, Rules};
use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use crate::survey::Census;
use crate::{Limits, Refusal, World, check};

/// Wraps each load of a landblock, which blocks while it reads the data.
type Loader = dyn Fn(&mut dyn FnMut()) + Send + Sync;

/// The worlds that stand on one set of data.
pub struct Universe {
    shared: Shared,
    worlds: RwLock<FxHashMap<String, Arc<World>>>,
}

/// What every world uses and none owns.
#[derive(Clone)]
pub(crate) struct Shared {
    pub(crate) atlas: Arc<Atlas>,
    pub(crate) limits: Limits,
    pub(crate) census: Arc<OnceLock<Census>>,
    loader: Arc<Loader>,
}

/// How much a universe holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Worlds.
    pub worlds: usize,
    /// Instances, over all worlds.
    pub instances: usize,
    /// Registered objects.
    pub objects: usize,
    /// Entries that registered objects have on cells' shadow lists.
    pub shadows: usize,
    /// Landblocks whose geometry is in memory.
    pub landblocks: usize,
    /// Missing or damaged records that those landblocks need.
    pub holes: usize,
}

impl Universe {
    /// A universe with no worlds. Nothing is read until a command needs it.
    pub fn new(source: Arc<dyn Source>, limits: Limits) -> Self {
        let atlas = Arc::new(Atlas::new(source));
        Self {
            shared: Shared {
                atlas,
                limits,
                census: Arc::default(),
                loader: Arc::new(|load| load()),
            },
            worlds: RwLock::default(),
        }
    }

    /// Has each blocking load of a landblock run by `loader`, which must call its argument once.
    #[must_use]
    pub fn with_loader(
        mut self,
        loader: impl Fn(&mut dyn FnMut()) + Send + Sync + 'static,
    ) -> Self {
        self.shared.loader = Arc::new(loader);
        self
    }

    /// The shared geometry.
    pub fn atlas(&self) -> &Arc<Atlas> {
        &self.shared.atlas
    }

    /// The limits that its worlds keep to.
    pub fn limits(&self) -> &Limits {
        &self.shared.limits
    }

    /// Creates an empty world.
    pub fn create_world(&self, name: &str, rules: impl Into<Rules>) -> Result<Arc<World>, Refusal> {
        check::world_name(name)?;
        let mut worlds = self.worlds.write();
        if worlds.contains_key(name) {
            return Err(Refusal::DuplicateWorld(name.to_owned()));
        }
        check::room_for("worlds", worlds.len() + 1, self.shared.limits.worlds)?;
        let world = Arc::new(World::new(name, rules.into(), self.shared.clone()));
        worlds.insert(name.to_owned(), Arc::clone(&world));
        Ok(world)
    }

    /// Puts an empty world in the place of one that exists, which is dropped.
    pub fn replace_world(
        &self,
        name: &str,
        rules: impl Into<Rules>,
    ) -> Result<Arc<World>, Refusal> {
        let world = Arc::new(World::new(name, rules.into(), self.shared.clone()));
        let old =
            self.worlds.write().get_mut(name).map(|old| std::mem::replace(old, world.clone()));
        old.ok_or_else(|| Refusal::UnknownWorld(name.to_owned()))?.close();
        Ok(world)
    }

    /// The world of this name.
    pub fn world(&self, name: &str) -> Result<Arc<World>, Refusal> {
        check::world_name(name)?;
        self.worlds.read().get(name).cloned().ok_or_else(|| Refusal::UnknownWorld(name.to_owned()))
    }

    /// Drops a world and all in it. Sessions on it have every later command refused.
    pub fn drop_world(&self, name: &str) -> Result<(), Refusal> {
        check::world_name(name)?;
        let world = self.worlds.write().remove(name);
        world.map(|world| world.close()).ok_or_else(|| Refusal::UnknownWorld(name.to_owned()))
    }

    /// Every world, by name.
    pub fn worlds(&self) -> Vec<Arc<World>> {
        let mut worlds: Vec<_> = self.worlds.read().values().cloned().collect();
        worlds.sort_by(|a, b| a.name().cmp(b.name()));
        worlds
    }

    /// Lets go of geometry that no command has used since the last call, and of idle instances that
    /// hold nothing. Registered objects are never evicted.
    pub fn evict_idle(&self) {
        self.worlds().iter().for_each(|world| world.evict_idle());
        self.shared.atlas.release_unused();
    }

    /// Counts what it holds, taking each landblock's lock in turn.
    pub fn stats(&self) -> Stats {
        let worlds = self.worlds();
        let instances: Vec<_> = worlds.iter().flat_map(|world| world.instances()).collect();
        let landblocks = self.shared.atlas.held_landblocks();
        let holes = landblocks.iter().flat_map(|landblock| landblock.layout().holes());
        Stats {
            worlds: worlds.len(),
            instances: instances.len(),
            objects: worlds.iter().map(|world| world.object_count()).sum(),
            shadows: instances.iter().map(|instance| instance.shadow_count()).sum(),
            landblocks: landblocks.len(),
            holes: holes.map(|hole| (hole.kind, hole.record)).collect::<HashSet<_>>().len(),
        }
    }
}

impl Shared {
    /// A landblock's geometry, read through the loader if it is not in memory.
    pub(crate) fn landblock(&self, id: LandblockId, rules: &Rules) -> Arc<Landblock> {
        let mut landblock = self.atlas.held_landblock(id, rules);
        if landblock.is_none() {
            (self.loader)(&mut || landblock = Some(self.atlas.landblock(id, rules)));
        }
        landblock.unwrap_or_else(|| self.atlas.landblock(id, rules))
    }
}
