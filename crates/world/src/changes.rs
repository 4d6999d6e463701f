//! What a transaction has changed, for its caller to read before the locks are let go.

use footfall_physics::{CellId, ObjectId};

/// The changes that have not been read yet. `T` is what is attached to an object.
pub struct Changes<T> {
    /// In order. Ordinary moves are left out, since they are nearly all there is.
    pub events: Vec<Change<T>>,
    /// Every object that has changed in any way. Some may come more than once.
    pub objects: Vec<ObjectId>,
    /// Whether a landblock has been overwritten, whose objects are not listed.
    pub has_overwritten: bool,
    /// The objects again, with their cells. It is kept only if the caller has set it to `Some`.
    pub touched: Option<Touched>,
}

/// Something that has happened to an object.
pub enum Change<T> {
    /// It has been registered.
    Added(ObjectId),
    /// It has been removed, with this attached to it.
    Removed(ObjectId, T),
    /// It has been put somewhere untested, or has a new shape or new settings.
    Updated {
        /// The object.
        id: ObjectId,
        /// Whether its physics state was set.
        has_new_state: bool,
    },
    /// It has changed for the first time since it was
    /// [flagged](crate::LockedLandblocks::flag_next_change).
    Flagged(ObjectId),
}

/// Objects that have changed.
#[derive(Default)]
pub struct Touched {
    /// Some may come more than once.
    pub objects: Vec<ObjectId>,
    /// The cells that they were in before.
    pub cells: Vec<CellId>,
}

impl<T> Default for Changes<T> {
    fn default() -> Self {
        Self { events: Vec::new(), objects: Vec::new(), has_overwritten: false, touched: None }
    }
}

impl<T> Changes<T> {
    /// Whether nothing has been changed.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty() && !self.has_overwritten
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.events.clear();
        self.objects.clear();
        (self.has_overwritten, self.touched) = (false, None);
    }
}
