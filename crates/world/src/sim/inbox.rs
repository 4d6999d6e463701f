//! How commands tell the next tick what has changed.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use footfall_physics::{ObjectId, Position};
use parking_lot::Mutex;

use super::Follow;
use super::roster::Roster;

/// One instance's simulation.
///
/// The roster is locked before anything else, and only by a tick. The inbox is locked last, with
/// nothing taken inside it.
#[derive(Default)]
pub(crate) struct Simulation {
    /// Whether any object here has ever had an order. Until then nothing is noted.
    in_use: AtomicBool,
    inbox: Mutex<BTreeMap<ObjectId, Note>>,
    pub(super) roster: Mutex<Roster>,
}

/// What the simulation has to do with a registered object.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Attention {
    /// Ticks move it.
    pub(crate) simulated: bool,
    /// It has had an order, so the roster may know it.
    pub(crate) ordered: bool,
    /// It sleeps, or something sleeps on it, so its next change must be noted.
    pub(crate) heeded: bool,
}

/// All that has happened to one object since the last tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Note {
    /// It was removed. The other fields are about any object that has had its id since.
    pub(super) gone: bool,
    /// It changed while it was heeded.
    pub(super) stirred: bool,
    /// It was put somewhere untested, or has a new shape or state, so bodies may now be inside it.
    pub(super) intrudes: bool,
    pub(super) task: Option<Task>,
    /// Whether it is now to close, or no longer to.
    pub(super) closing: Option<bool>,
}

/// The latest order about walking.
#[derive(Clone, Copy)]
pub(super) enum Task {
    /// Wake, and keep to any walk that it is on.
    GoOn,
    Walk {
        to: Position,
        speed: f32,
    },
    Follow(Follow),
    Stop,
}

impl Simulation {
    pub(super) fn note(&self, id: ObjectId, write: impl FnOnce(&mut Note)) {
        self.in_use.store(true, Relaxed);
        write(self.inbox.lock().entry(id).or_default());
    }

    pub(super) fn notes_waiting(&self) -> usize {
        self.inbox.lock().len()
    }

    pub(super) fn take_notes(&self) -> BTreeMap<ObjectId, Note> {
        std::mem::take(&mut self.inbox.lock())
    }

    /// Whether a tick would do anything.
    pub(crate) fn has_work(&self) -> bool {
        self.in_use.load(Relaxed)
            && (self.notes_waiting() > 0 || self.roster.try_lock().is_none_or(|r| r.has_work()))
    }

    /// A heeded object has changed.
    #[cold]
    pub(crate) fn stir(&self, id: ObjectId) {
        self.note(id, |note| note.stirred = true);
    }

    /// An object has been spawned or updated. A new state takes the place of an order to close.
    #[inline]
    pub(crate) fn intrude(&self, id: ObjectId, restated: bool) {
        if self.in_use.load(Relaxed) {
            self.note(id, |note| {
                note.intrudes = true;
                note.closing = if restated { Some(false) } else { note.closing };
            });
        }
    }

    /// An object has been removed.
    pub(crate) fn forget(&self, id: ObjectId, attention: Attention) {
        if self.in_use.load(Relaxed) {
            let mut inbox = self.inbox.lock();
            let was_known = inbox.remove(&id).is_some_and(|note| note.gone || note.stirred);
            if was_known || attention.ordered || attention.heeded {
                inbox.insert(id, Note { gone: true, stirred: true, ..Note::default() });
            }
        }
    }
}
