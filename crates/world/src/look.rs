//! Looking at a world from outside, as the map does. It creates nothing and loads nothing.

use std::sync::Arc;

use footfall_physics::{Body, LandblockId, ObjectId, Obstacle};

use crate::instance::Instance;
use crate::{InstanceId, Registered, World};

impl World {
    /// Shows `see` each object that stands in a landblock that `wanted` picks, a landblock at a
    /// time. That landblock's movers wait meanwhile, so `see` should only copy.
    pub fn look(
        &self,
        instance: InstanceId,
        wanted: impl Fn(LandblockId) -> bool,
        mut see: impl FnMut(&Obstacle, &Body),
    ) {
        for zone in self.existing(instance).iter().flat_map(|instance| instance.zones()) {
            let zone = zone.lock();
            if wanted(zone.id) {
                zone.residents.values().for_each(|one| see(&one.obstacle, &one.body));
            }
        }
    }

    /// A registered object, unless it is just then crossing into another landblock.
    pub fn find(&self, instance: InstanceId, id: ObjectId) -> Option<Registered> {
        let instance = self.existing(instance)?;
        let (home, access) = (instance.directory.get(&id))
            .map(|listing| (listing.home, listing.access.as_deref().cloned()))?;
        let zone = instance.zone(home);
        zone.lock().residents.get(&id).map(|resident| resident.describe(access))
    }

    pub(crate) fn existing(&self, id: InstanceId) -> Option<Arc<Instance>> {
        self.instances().into_iter().find(|instance| instance.id == id)
    }
}
