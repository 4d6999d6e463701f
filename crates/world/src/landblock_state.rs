//! One landblock of one instance: the unit of locking.

use std::sync::Arc;

use footfall_physics::{Landblock, LandblockId, ObjectId, Registry};
use rustc_hash::FxHashMap;

use crate::{Attachments, History, Resident};

/// All that an instance holds of a landblock.
pub struct LandblockState<A: Attachments> {
    /// Which landblock it is.
    pub id: LandblockId,
    /// `None` until a transaction needs it, and again once it has been idle.
    pub geometry: Option<Arc<Landblock>>,
    /// The objects that can be hit here, wherever they stand.
    pub registry: Registry,
    /// The objects that stand here.
    pub residents: FxHashMap<ObjectId, Box<Resident<A::Object>>>,
    /// The objects that have moved, changed or gone of late, as they were.
    pub history: History,
    /// Goes up whenever an object here that is no creature may have changed.
    pub fixture_changes: u64,
    /// The user's own.
    pub attached: A::Landblock,
    /// Whether a transaction has locked it since the last eviction.
    pub(crate) used: bool,
    /// Set when it leaves its instance. Connections then look it up again.
    pub(crate) retired: bool,
}

impl<A: Attachments> LandblockState<A> {
    pub(crate) fn new(id: LandblockId) -> Self {
        let (registry, (geometry, residents, history, attached)) =
            (Registry::new(id), Default::default());
        Self {
            id,
            geometry,
            registry,
            residents,
            history,
            fixture_changes: 0,
            attached,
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
    pub fn prefetch(&self, id: ObjectId) {
        if let Some(resident) = self.residents.get(&id) {
            footfall_physics::prefetch::<Resident<A::Object>>(resident);
            self.registry.prefetch(id);
        }
    }

    /// Drops its geometry if it has been idle. Returns whether it has retired, being empty too.
    pub(crate) fn release_if_idle(&mut self) -> bool {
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
