//! Who is recording a world.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use footfall_physics::{LandblockId, ObjectId};
use footfall_world::InstanceId;
use parking_lot::RwLock;

use crate::command::{Reply, Request};

/// Where a world's commands go. It is called with locks held, so it must not wait for anything.
pub trait Recorder: Send + Sync {
    /// The segment to record the next command on, or `None` if there is no room for it. Each segment
    /// replays alone. The number must never go down.
    fn segment(&self) -> Option<u64>;

    /// Notes that a command in scope took effect, and found no room.
    fn lose(&self);

    /// Takes a command that was carried out, and its reply.
    fn record(&self, segment: u64, request: Request, reply: Reply);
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

/// A recorder, and what it has asked for.
#[derive(Clone)]
pub(crate) struct Subscription {
    pub(crate) id: u64,
    pub(crate) scope: Scope,
    pub(crate) recorder: Arc<dyn Recorder>,
}

/// A world's recorders.
#[derive(Default)]
pub(crate) struct Recorders {
    any: AtomicBool,
    subscriptions: RwLock<Arc<[Subscription]>>,
    next_id: AtomicU64,
}

impl Recorders {
    /// Whether anything records. Ask with a command's landblocks locked: the lock ensures that no
    /// command misses a recorder that an earlier one in the landblock has seen.
    #[inline]
    pub(crate) fn any(&self) -> bool {
        self.any.load(Relaxed)
    }

    pub(crate) fn subscriptions(&self) -> Arc<[Subscription]> {
        Arc::clone(&self.subscriptions.read())
    }

    /// Returns the id of the subscription.
    pub(crate) fn add(&self, scope: Scope, recorder: Arc<dyn Recorder>) -> u64 {
        let id = self.next_id.fetch_add(1, Relaxed);
        self.edit(|all| all.push(Subscription { id, scope, recorder }));
        id
    }

    pub(crate) fn remove(&self, id: u64) {
        self.edit(|all| all.retain(|other| other.id != id));
    }

    fn edit(&self, edit: impl FnOnce(&mut Vec<Subscription>)) {
        let mut subscriptions = self.subscriptions.write();
        let mut edited = subscriptions.to_vec();
        edit(&mut edited);
        self.any.store(!edited.is_empty(), Relaxed);
        *subscriptions = edited.into();
    }
}
