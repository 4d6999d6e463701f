//! What waits for a world's watchers: events, and the changes of the landblocks that they watch.

mod journal;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use footfall_physics::{LandblockId, ObjectId};
use footfall_world::InstanceId;
use parking_lot::{Mutex, RwLock};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::journal::{Entry, Journal};
use crate::command::Event;

/// Events that wait for one watcher. A crowd of 10,000 makes about as many in a second.
const MOST_EVENTS: usize = 16_384;

/// Those who watch one world.
#[derive(Default)]
pub(crate) struct Watchers {
    any: AtomicBool,
    queues: RwLock<Vec<Arc<EventQueue>>>,
    /// One for each landblock that anyone watches.
    journals: RwLock<FxHashMap<(InstanceId, LandblockId), Arc<Journal>>>,
}

/// One watcher's events.
pub(crate) struct EventQueue {
    pub(crate) instance: InstanceId,
    pub(crate) landblocks: FxHashSet<LandblockId>,
    /// The events, and how many older ones were dropped.
    pub(crate) waiting: Mutex<(VecDeque<Event>, u64)>,
}

impl Watchers {
    #[inline]
    pub(crate) fn any(&self) -> bool {
        self.any.load(Relaxed)
    }

    pub(crate) fn add(&self, queue: Arc<EventQueue>) {
        let mut queues = self.queues.write();
        queues.push(queue);
        self.any.store(true, Relaxed);
    }

    /// Puts `new` in the place of `old`, with the events that were waiting there.
    pub(crate) fn replace(&self, old: &Arc<EventQueue>, new: Arc<EventQueue>) {
        let mut queues = self.queues.write();
        *new.waiting.lock() = std::mem::take(&mut *old.waiting.lock());
        queues.retain(|other| !Arc::ptr_eq(other, old));
        queues.push(new);
        self.journals.write().retain(|_, journal| Arc::strong_count(journal) > 1);
    }

    pub(crate) fn remove(&self, queue: &Arc<EventQueue>) {
        let mut queues = self.queues.write();
        queues.retain(|other| !Arc::ptr_eq(other, queue));
        self.any.store(!queues.is_empty(), Relaxed);
        self.journals.write().retain(|_, journal| Arc::strong_count(journal) > 1);
    }

    /// The journal of a landblock, which is kept until its last watcher is removed.
    pub(crate) fn journal(&self, instance: InstanceId, landblock: LandblockId) -> Arc<Journal> {
        Arc::clone(self.journals.write().entry((instance, landblock)).or_default())
    }

    /// Notes that `objects`, or else any objects, have changed in these landblocks.
    pub(crate) fn note(
        &self,
        instance: InstanceId,
        landblocks: impl Iterator<Item = LandblockId>,
        objects: Option<&[ObjectId]>,
    ) {
        let journals = self.journals.read();
        landblocks.filter_map(|id| journals.get(&(instance, id))).for_each(|one| one.note(objects));
    }

    pub(crate) fn publish(&self, instance: InstanceId, events: &[Event]) {
        if events.is_empty() || !self.any() {
            return;
        }
        for watcher in self.queues.read().iter().filter(|watcher| watcher.instance == instance) {
            let (queue, missed) = &mut *watcher.waiting.lock();
            let in_view =
                |event: &&Event| watcher.landblocks.contains(&event.position.cell.landblock());
            for event in events.iter().filter(in_view) {
                if queue.len() == MOST_EVENTS {
                    queue.pop_front();
                    *missed += 1;
                }
                queue.push_back(*event);
            }
        }
    }
}
