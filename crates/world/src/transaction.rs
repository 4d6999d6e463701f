//! One attempt at a piece of work, with its landblocks locked.
//!
//! Work first does all that can fail, changing nothing, and only then commits. So when it turns out
//! to need another landblock, it can let go of everything and start again with that one too.
//!
//! `objects.rs`, `movers.rs` and `overwrite.rs` hold the changes that a transaction can make.

use footfall_physics::trace::Observer;
use footfall_physics::{Pipeline, Scratch};

use crate::{Attachments, LockedLandblocks, Models, Store};

/// What a piece of work is given.
pub struct Transaction<'a, 'o, A: Attachments> {
    /// The store that it works on.
    pub store: &'a Store<A>,
    /// What it has locked.
    pub landblocks: LockedLandblocks<'a, A>,
    /// The pipeline's working memory.
    pub scratch: &'a mut Scratch,
    /// The models that its connection has used.
    pub models: &'a mut Models,
    pub(crate) observer: Option<&'a mut (dyn Observer + 'o)>,
}

impl<'a, A: Attachments> Transaction<'a, '_, A> {
    /// The pipeline over the locked landblocks, and those to look into meanwhile.
    #[inline]
    pub fn pipeline(&mut self) -> (Pipeline<'_>, &LockedLandblocks<'a, A>) {
        let pipeline = Pipeline::new(&self.landblocks, &self.store.rules, self.scratch);
        match &mut self.observer {
            Some(observer) => (pipeline.observed_by(&mut **observer), &self.landblocks),
            None => (pipeline, &self.landblocks),
        }
    }
}

impl<A: Attachments> Drop for Transaction<'_, '_, A> {
    /// A panic may have left its changes half made. The store is marked before the locks are let go.
    #[inline]
    fn drop(&mut self) {
        if std::thread::panicking() && !self.landblocks.changes.is_empty() {
            self.store.mark_damaged();
        }
    }
}
