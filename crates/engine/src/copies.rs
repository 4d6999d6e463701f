//! Copies of landblocks without their creatures, which all who wait share while nothing there changes.

use std::sync::Arc;

use footfall_physics::{LandblockId, Obstacle};
use footfall_world::{Abort, Snapshot};

use crate::command::Restore;
use crate::recording::{save_history, save_some};
use crate::state::{FixtureCopy, LandblockState, LockedLandblocks};
use crate::world::World;

/// About what one copied object takes, in its registry, its listing and its saved form.
pub(crate) const OBJECT_BYTES: usize = 1024;

/// Some landblocks, each as it was when it was added.
#[derive(Default)]
pub(crate) struct Copies {
    pub(crate) landblocks: Vec<Arc<FixtureCopy>>,
    /// About how much memory those take that nobody had yet.
    pub(crate) new_bytes: usize,
}

impl Copies {
    /// A landblock and the eight around it.
    pub(crate) fn around(
        world: &World,
        from: &mut LockedLandblocks,
        home: LandblockId,
    ) -> Result<Self, Abort> {
        let around = || home.neighbours().chain([home]);
        around().try_for_each(|id| from.get(id).map(drop))?;
        let mut copies = Self::default();
        around().try_for_each(|id| copies.add(world, from, id))?;
        copies.landblocks.sort_by_key(|copy| copy.saved.landblock);
        Ok(copies)
    }

    pub(crate) fn add(
        &mut self,
        world: &World,
        from: &mut LockedLandblocks,
        id: LandblockId,
    ) -> Result<(), Abort> {
        let state = from.get(id)?;
        if let Some(shared) = state.attached.copy.upgrade().filter(|copy| is_current(copy, state)) {
            self.landblocks.push(shared);
            return Ok(());
        }
        let is_fixture = |object: &Obstacle| !object.profile().kind.is_creature();
        let history = Some(save_history(state)).filter(|states| !states.is_empty());
        let saved = Restore { history, ..save_some(state, &from.instance.directory, is_fixture) };
        let mut snapshot = world.empty_snapshot();
        snapshot.copy(from, id, |all| all.only(is_fixture))?;
        snapshot.copy_past(from, id, saved.objects.iter().map(|saved| saved.object.profile.id))?;
        self.new_bytes +=
            (1 + saved.objects.len() + saved.history.as_ref().map_or(0, Vec::len)) * OBJECT_BYTES;

        let copy = Arc::new(FixtureCopy { snapshot, saved, revision: revision(state) });
        from.edit_attached(|state, attached| {
            if state.id == id {
                attached.copy = Arc::downgrade(&copy);
            }
        });
        self.landblocks.push(copy);
        Ok(())
    }

    pub(crate) fn has(&self, id: LandblockId) -> bool {
        self.landblocks.iter().any(|copy| copy.saved.landblock == id)
    }

    /// All of them as one scene.
    pub(crate) fn snapshot(&self, world: &World) -> Snapshot {
        let mut snapshot = world.empty_snapshot();
        self.landblocks.iter().for_each(|copy| snapshot.merge(&copy.snapshot));
        snapshot
    }
}

/// Whether a copy is the landblock's latest, and nothing that it holds has changed since.
pub(crate) fn is_current(copy: &Arc<FixtureCopy>, state: &LandblockState) -> bool {
    state.attached.copy.as_ptr() == Arc::as_ptr(copy) && copy.revision == revision(state)
}

fn revision(state: &LandblockState) -> (u64, u64) {
    (state.fixture_changes, state.history.revision)
}
