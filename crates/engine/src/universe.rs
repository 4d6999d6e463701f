//! All the worlds of one process, and the geometry that they share.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use footfall_physics::records::Source;
use footfall_physics::{Atlas, LandblockId, ModelId, Position, Rules};
use footfall_world::{Geometry, Refusal, check};
use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use crate::limits::Limits;
use crate::pacer::Pacer;
use crate::survey::{self, LandblockIndex, Locale, Survey};
use crate::world::World;

/// The worlds that stand on one set of data.
pub struct Universe {
    geometry: Geometry,
    limits: Limits,
    index: OnceLock<LandblockIndex>,
    worlds: RwLock<FxHashMap<String, Arc<World>>>,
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
        let geometry = Geometry::new(Arc::new(Atlas::new(source)));
        Self { geometry, limits, index: OnceLock::new(), worlds: RwLock::default() }
    }

    /// Has each blocking load of a landblock run by `loader`, which must call its argument once.
    #[must_use]
    pub fn with_loader(self, loader: impl Fn(&mut dyn FnMut()) + Send + Sync + 'static) -> Self {
        Self { geometry: self.geometry.with_loader(loader), ..self }
    }

    /// The shared geometry.
    pub fn atlas(&self) -> &Arc<Atlas> {
        self.geometry.atlas()
    }

    /// The limits that its worlds keep to.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Creates an empty world.
    pub fn create_world(&self, name: &str, rules: impl Into<Rules>) -> Result<Arc<World>, Refusal> {
        check::world_name(name)?;
        let mut worlds = self.worlds.write();
        if worlds.contains_key(name) {
            return Err(Refusal::DuplicateWorld(name.to_owned()));
        }
        check::room_for("worlds", worlds.len() + 1, self.limits.worlds)?;
        let world = Arc::new(World::new(name, rules.into(), self.geometry.clone(), self.limits));
        worlds.insert(name.to_owned(), Arc::clone(&world));
        Ok(world)
    }

    /// Puts an empty world in the place of one that exists, which is dropped.
    pub fn replace_world(
        &self,
        name: &str,
        rules: impl Into<Rules>,
    ) -> Result<Arc<World>, Refusal> {
        let world = Arc::new(World::new(name, rules.into(), self.geometry.clone(), self.limits));
        let old =
            self.worlds.write().get_mut(name).map(|old| std::mem::replace(old, world.clone()));
        old.ok_or_else(|| Refusal::UnknownWorld(name.to_owned()))?.store.close();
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
        world.map(|world| world.store.close()).ok_or_else(|| Refusal::UnknownWorld(name.to_owned()))
    }

    /// Every world, by name.
    pub fn worlds(&self) -> Vec<Arc<World>> {
        let mut worlds: Vec<_> = self.worlds.read().values().cloned().collect();
        worlds.sort_by(|a, b| a.name().cmp(b.name()));
        worlds
    }

    /// Finds places to stand under a world's rules, whatever objects are there. It blocks while it
    /// reads the data, and the first call reads every landblock's terrain.
    pub fn survey(
        &self,
        world: &World,
        survey: &Survey,
        pacer: &dyn Pacer,
    ) -> Result<Vec<Locale>, Refusal> {
        survey::survey(
            world,
            self.index.get_or_init(|| LandblockIndex::of(self.atlas().source())),
            survey,
            pacer,
        )
    }

    /// Finds places to stand in one landblock: in its country, its town and its rooms. `count` says how
    /// many in each, given its number of rooms.
    pub fn spots_in(
        &self,
        world: &World,
        landblock: LandblockId,
        setup: ModelId,
        count: impl Fn(usize) -> usize,
        seed: u64,
    ) -> Result<Vec<Position>, Refusal> {
        survey::spots_in(world, landblock, setup, count, seed)
    }

    /// Lets go of geometry that no command has used since the last call, and of idle instances that
    /// hold nothing. Registered objects are never evicted.
    pub fn evict_idle(&self) {
        self.worlds().iter().for_each(|world| world.evict_idle());
        self.atlas().release_unused();
    }

    /// Counts what it holds, taking each landblock's lock in turn.
    pub fn stats(&self) -> Stats {
        let worlds = self.worlds();
        let instances: Vec<_> = worlds.iter().flat_map(|world| world.store.instances()).collect();
        let landblocks = self.atlas().held_landblocks();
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
