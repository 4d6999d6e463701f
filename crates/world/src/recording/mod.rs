//! Recording a live world so that it replays to the same bits.
//!
//! A command is handed to its recorders while its zones are still locked, so they get commands in an
//! order in which they took effect. Nothing ever stops the whole world to save it. Instead, just
//! before a recorded command, each zone that it has locked is brought up to date with a [`Restore`]:
//! the whole zone the first time, and after that only what changed unrecorded. That one rule covers
//! starting in mid-play, starting a new file, recording one object, and losing commands to overload.

mod backlog;
mod restore;
mod save;
mod tap;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use footfall_physics::{LandblockId, ObjectId};
use parking_lot::RwLock;

pub(crate) use self::backlog::Backlog;
pub use self::restore::{Restore, Saved, SavedFormer, Shadows};
pub(crate) use self::tap::Tap;
use crate::{InstanceId, Reply, Request, World};

/// Where a world's commands go. It is called with locks held, so it must not wait for anything.
pub trait Recorder: Send + Sync {
    /// The reel to record the next command on, or `None` if there is no room for it. Each reel
    /// replays alone. The number must never go down.
    fn reel(&self) -> Option<u64>;

    /// Notes that a command in scope took effect, and found no room.
    fn lose(&self);

    /// Takes a command that was carried out, and its reply.
    fn record(&self, reel: u64, request: Request, reply: Reply);
}

/// Which commands to record: those that meet every condition given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    /// Those in this instance.
    pub instance: Option<InstanceId>,
    /// Those that touch this landblock.
    pub landblock: Option<LandblockId>,
    /// Those about this object.
    pub object: Option<ObjectId>,
}

/// Records until it is dropped.
pub struct Recording {
    world: Arc<World>,
    id: u64,
}

#[derive(Clone)]
struct Attached {
    id: u64,
    scope: Scope,
    recorder: Arc<dyn Recorder>,
}

/// A world's recorders.
#[derive(Default)]
pub(crate) struct Recorders {
    any: AtomicBool,
    attached: RwLock<Arc<[Attached]>>,
    next_id: AtomicU64,
}

impl Recorders {
    /// A tap for one command, if anything records. Ask with the command's zones locked: the lock
    /// ensures that no command misses a recorder that an earlier one in the zone has seen.
    #[inline]
    pub(crate) fn tap(&self) -> Option<Box<Tap>> {
        if self.any.load(Relaxed) { Some(self.open_tap()) } else { None }
    }

    #[cold]
    fn open_tap(&self) -> Box<Tap> {
        Box::new(Tap::new(Arc::clone(&self.attached.read())))
    }

    fn edit(&self, edit: impl FnOnce(&mut Vec<Attached>)) {
        let mut attached = self.attached.write();
        let mut edited = attached.to_vec();
        edit(&mut edited);
        self.any.store(!edited.is_empty(), Relaxed);
        *attached = edited.into();
    }
}

impl World {
    /// Starts handing `recorder` the commands in `scope`, and the state that they need.
    pub fn record(self: &Arc<Self>, scope: Scope, recorder: Arc<dyn Recorder>) -> Recording {
        let id = self.recorders.next_id.fetch_add(1, Relaxed);
        self.recorders.edit(|attached| attached.push(Attached { id, scope, recorder }));
        Recording { world: Arc::clone(self), id }
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        self.world.recorders.edit(|attached| attached.retain(|other| other.id != self.id));
    }
}
