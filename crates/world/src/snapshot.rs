//! A copy of some landblocks, for all work that holds no lock: searches, routes, tools and tests.

use std::sync::{Arc, OnceLock};

use footfall_physics::{
    Admission, Block, CellId, Landblock, LandblockId, ObjectId, Obstacle, Registry, Rules, Scene,
};
use rustc_hash::FxHashMap;

use crate::{Abort, Attachments, Directory, Geometry, History, Listing, LockedLandblocks};

/// Landblocks as they were when each was added. Their geometry is loaded when it is first asked for.
/// Clones share what has been copied.
#[derive(Clone)]
pub struct Snapshot {
    geometry: Geometry,
    rules: Rules,
    landblocks: Vec<CopiedLandblock>,
    /// Asked about any object whose listing has not been copied, since a house may stand anywhere.
    directory: Option<Arc<Directory>>,
}

#[derive(Clone)]
struct CopiedLandblock {
    id: LandblockId,
    geometry: OnceLock<Arc<Landblock>>,
    registry: Arc<Registry>,
    past: Option<Arc<Past>>,
}

struct Past {
    history: History,
    listings: FxHashMap<ObjectId, Listing>,
}

impl Snapshot {
    /// One with no landblocks.
    pub fn new(geometry: Geometry, rules: Rules) -> Self {
        Self { geometry, rules, landblocks: Vec::new(), directory: None }
    }

    /// Adds a landblock with no objects, unless it is there already.
    pub fn add_empty(&mut self, id: LandblockId) {
        if self.get(id).is_none() {
            self.add(Registry::new(id), id);
        }
    }

    /// Adds a locked landblock, with the objects that `copy` takes from its registry.
    pub fn copy<A: Attachments>(
        &mut self,
        from: &LockedLandblocks<A>,
        id: LandblockId,
        copy: impl FnOnce(&Registry) -> Registry,
    ) -> Result<(), Abort> {
        self.add(copy(&from.get(id)?.registry), id);
        self.directory = Some(Arc::clone(&from.instance.directory));
        Ok(())
    }

    /// Adds the recent past of a landblock that has just been copied, and the listings of `objects`.
    pub fn copy_past<A: Attachments>(
        &mut self,
        from: &LockedLandblocks<A>,
        id: LandblockId,
        objects: impl Iterator<Item = ObjectId>,
    ) -> Result<(), Abort> {
        let listings = objects.filter_map(|id| Some((id, from.instance.directory.get(id)?)));
        let past = Past { history: from.get(id)?.history.clone(), listings: listings.collect() };
        if let Some(copy) = self.landblocks.iter_mut().find(|copy| copy.id == id) {
            copy.past = Some(Arc::new(past));
        }
        Ok(())
    }

    /// Adds the landblocks of another, which it shares with that one.
    pub fn merge(&mut self, other: &Self) {
        self.landblocks.retain(|copy| other.get(copy.id).is_none());
        self.landblocks.extend(other.landblocks.iter().cloned());
        self.directory.clone_from(&other.directory);
    }

    /// Shadows an object in those of `cells` whose landblocks it holds, and in no others.
    pub fn register(&mut self, obstacle: &Obstacle, cells: &[CellId]) {
        for copy in &mut self.landblocks {
            let is_there = cells.iter().any(|cell| cell.landblock() == copy.id);
            if is_there || copy.registry.get(obstacle.profile().id).is_some() {
                Arc::make_mut(&mut copy.registry).register(obstacle, cells, &self.rules);
            }
        }
    }

    /// Whether anything has asked for a landblock.
    pub fn has_used(&self, id: LandblockId) -> bool {
        self.get(id).is_some_and(|copy| copy.geometry.get().is_some())
    }

    /// A landblock's recent past, if that has been copied.
    pub fn history(&self, id: LandblockId) -> Option<&History> {
        Some(&self.get(id)?.past.as_ref()?.history)
    }

    /// An object's [`Listing::solid_since`], if it is registered.
    pub fn solid_since(&self, id: ObjectId) -> Option<f64> {
        let copied = self.listing(id).map(|listing| listing.solid_since);
        copied.or_else(|| self.directory.as_ref()?.solid_since(id))
    }

    fn add(&mut self, registry: Registry, id: LandblockId) {
        let (geometry, registry) = (OnceLock::new(), Arc::new(registry));
        self.landblocks.retain(|copy| copy.id != id);
        self.landblocks.push(CopiedLandblock { id, geometry, registry, past: None });
    }

    fn listing(&self, id: ObjectId) -> Option<&Listing> {
        self.landblocks.iter().find_map(|copy| copy.past.as_ref()?.listings.get(&id))
    }

    #[inline]
    fn get(&self, id: LandblockId) -> Option<&CopiedLandblock> {
        self.landblocks.iter().find(|copy| copy.id == id)
    }
}

impl Scene for Snapshot {
    #[inline]
    fn block(&self, id: LandblockId) -> Option<Block<'_>> {
        let copy = self.get(id)?;
        let landblock = copy.geometry.get_or_init(|| self.geometry.landblock(id, &self.rules));
        Some(Block { landblock, registry: &copy.registry })
    }

    fn admission(&self, house: ObjectId, player: ObjectId) -> Admission {
        match (self.listing(house), &self.directory) {
            (Some(listing), _) => listing.admission(player),
            (None, Some(directory)) => directory.admission(house, player),
            (None, None) => Admission::NoSuchHouse,
        }
    }
}
