//! A copy of some landblocks, on which long work is done with no lock held.

use std::sync::Arc;

use footfall_physics::{
    Admission, Block, Landblock, LandblockId, ObjectId, Pipeline, Registry, Scene, Unresolved,
};
use rustc_hash::FxHashMap;

use crate::Refusal;
use crate::instance::Instance;
use crate::visit::{Gate, Start, Visit};

/// The landblocks that some work has needed so far, each as it was when it was first needed.
pub(super) struct Replica {
    blocks: FxHashMap<LandblockId, (Arc<Landblock>, Registry)>,
    instance: Arc<Instance>,
    has_creatures: bool,
}

impl Scene for Replica {
    fn block(&self, id: LandblockId) -> Option<Block<'_>> {
        self.blocks.get(&id).map(|(landblock, registry)| Block { landblock, registry })
    }

    fn admission(&self, house: ObjectId, player: ObjectId) -> Admission {
        self.instance.admission(house, player)
    }
}

impl Replica {
    pub(super) fn of(visit: &Visit) -> Self {
        let instance = Arc::clone(&visit.foothold.instance);
        Self { blocks: FxHashMap::default(), instance, has_creatures: true }
    }

    /// For work that overlooks creatures, which are most of what there is to copy and to test.
    pub(super) fn deserted(visit: &Visit) -> Self {
        Self { has_creatures: false, ..Self::of(visit) }
    }

    /// Asks a question of the copy, adding to that whatever landblocks it turns out to need.
    pub(super) fn ask<T>(
        &mut self,
        visit: &mut Visit,
        mut question: impl FnMut(&mut Pipeline) -> Result<T, Unresolved>,
    ) -> Result<T, Refusal> {
        loop {
            match question(&mut Pipeline::new(self, &visit.world.rules, &mut visit.tools.scratch)) {
                Ok(answer) => return Ok(answer),
                Err(Unresolved::Hole(hole)) => return Err(Refusal::Hole(*hole)),
                Err(Unresolved::Needs(id)) => self.copy_in(visit, id)?,
            }
        }
    }

    fn copy_in(&mut self, visit: &mut Visit, id: LandblockId) -> Result<(), Refusal> {
        let block = visit.within(Gate::Shared, Start::Landblock(id), |area| {
            let zone = area.zones.zone(id)?;
            let geometry = zone.geometry.clone().ok_or(Unresolved::Needs(id))?;
            let registry = match self.has_creatures {
                true => zone.registry.clone(),
                false => zone.registry.only(|object| !object.profile().kind.is_creature()),
            };
            Ok((geometry, registry))
        })?;
        self.blocks.insert(id, block);
        Ok(())
    }
}
