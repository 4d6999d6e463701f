//! One landblock of one instance: the unit of locking.

use std::sync::Arc;

use footfall_physics::{Landblock, LandblockId, ObjectId, Registry};
use rustc_hash::FxHashMap;

use crate::history::History;
use crate::recording::Backlog;
use crate::resident::Resident;

pub(crate) struct Zone {
    pub(crate) id: LandblockId,
    /// `None` until a command needs it, and again once it has been idle.
    pub(crate) geometry: Option<Arc<Landblock>>,
    /// The objects that can be hit here, wherever they stand.
    pub(crate) registry: Registry,
    /// The objects that stand here.
    pub(crate) residents: FxHashMap<ObjectId, Box<Resident>>,
    /// The objects that have moved, changed or gone of late, as they were.
    pub(crate) history: History,
    /// What each recording that has seen it has yet to learn of it.
    pub(crate) backlogs: Vec<Backlog>,
    /// Whether a command has locked it since the last eviction.
    pub(crate) used: bool,
    /// Set when it leaves its instance. Sessions then look it up again.
    pub(crate) retired: bool,
}

impl Zone {
    pub(crate) fn new(id: LandblockId) -> Self {
        let (registry, residents) = (Registry::new(id), FxHashMap::default());
        Self {
            id,
            geometry: None,
            registry,
            residents,
            history: History::default(),
            backlogs: Vec::new(),
            used: true,
            retired: false,
        }
    }

    /// The ids of its residents, in ascending order.
    pub(crate) fn resident_ids(&self) -> Vec<ObjectId> {
        let mut ids: Vec<_> = self.residents.keys().copied().collect();
        ids.sort_unstable();
        ids
    }

    /// Starts to fetch an object that is about to move, if it stands here.
    pub(crate) fn prefetch(&self, id: ObjectId) {
        if let Some(resident) = self.residents.get(&id) {
            footfall_physics::prefetch::<Resident>(resident);
            self.registry.prefetch(id);
        }
    }

    /// Drops its geometry if it has been idle. Returns whether it has retired, being empty too.
    pub(crate) fn rest(&mut self) -> bool {
        if std::mem::take(&mut self.used) || self.retired {
            return false;
        }
        self.geometry = None;
        if self.residents.is_empty() && self.registry.is_empty() && self.history.is_empty() {
            self.retire();
        }
        self.retired
    }

    pub(crate) fn retire(&mut self) {
        *self = Self { retired: true, ..Self::new(self.id) };
    }
}
