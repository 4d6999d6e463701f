//! How the next tick learns of orders, and of what has changed.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use footfall_physics::{ObjectId, Position};
use parking_lot::Mutex;

use crate::command::Follow;

/// Notes for one instance's next tick.
#[derive(Default)]
pub(crate) struct Inbox {
    /// Whether any object here has ever had an order. Until then nothing is noted.
    in_use: AtomicBool,
    notes: Mutex<BTreeMap<ObjectId, Note>>,
}

/// What the simulation has to do with a registered object.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SimulationRole {
    /// Ticks move it.
    pub(crate) simulated: bool,
    /// It has had an order, so the roster may know it.
    pub(crate) ordered: bool,
}

/// All that has happened to one object since the last tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct Note {
    /// It was removed. The other fields are about any object that has had its id since.
    pub(crate) gone: bool,
    /// It changed while it slept, or while something slept on it.
    pub(crate) stirred: bool,
    /// It was put somewhere untested, or has a new shape or state, so bodies may now be inside it.
    pub(crate) intrudes: bool,
    pub(crate) task: Option<Task>,
    /// Whether it is now to close, or no longer to.
    pub(crate) closing: Option<bool>,
}

/// The latest order about walking.
#[derive(Clone, Copy)]
pub(crate) enum Task {
    /// Wake, and keep to any walk that it is on.
    GoOn,
    Walk {
        to: Position,
        speed: f32,
    },
    Follow(Follow),
    Stop,
}

impl Inbox {
    pub(crate) fn note(&self, id: ObjectId, write: impl FnOnce(&mut Note)) {
        self.in_use.store(true, Relaxed);
        write(self.notes.lock().entry(id).or_default());
    }

    pub(crate) fn notes_waiting(&self) -> usize {
        self.notes.lock().len()
    }

    pub(crate) fn take_notes(&self) -> BTreeMap<ObjectId, Note> {
        std::mem::take(&mut self.notes.lock())
    }

    pub(crate) fn is_in_use(&self) -> bool {
        self.in_use.load(Relaxed)
    }

    /// An object has changed that sleeps, or that something sleeps on.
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
    pub(crate) fn forget(&self, id: ObjectId, attention: SimulationRole) {
        if self.in_use.load(Relaxed) {
            let mut notes = self.notes.lock();
            let was_known = notes.remove(&id).is_some_and(|note| note.gone || note.stirred);
            if was_known || attention.ordered {
                notes.insert(id, Note { gone: true, stirred: true, ..Note::default() });
            }
        }
    }
}
