//! The changes of one watched landblock, worked out once for all its watchers.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use footfall_physics::{Body, ObjectId, Position};
use footfall_world::{Object, Resident};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

/// Past this many objects that nobody has looked at, the whole landblock is looked at instead.
const MOST_UNREAD: usize = 65_536;
/// Departures that are remembered. A watcher that has missed older ones checks all that it knows.
const DEPARTURES: usize = 4096;

/// Its locks are taken in one order: `log`, then the landblock, then `unread`.
pub(crate) struct Journal {
    /// Goes up with each note, so that a watcher can tell without a lock that nothing has changed.
    notes: AtomicU64,
    /// The objects that may have changed since the log was brought up to date. `None` means all.
    unread: Mutex<Option<FxHashSet<ObjectId>>>,
    pub(crate) log: Mutex<Log>,
}

/// The objects that stand in the landblock, and the order in which they last changed.
#[derive(Default)]
pub(crate) struct Log {
    /// The number of the last change.
    pub(crate) latest: u64,
    objects: FxHashMap<ObjectId, Entry>,
    /// Each object's last change, and the latest departures.
    changes: BTreeMap<u64, ObjectId>,
    departures: VecDeque<u64>,
    /// The number of the last departure that has been forgotten.
    pub(crate) forgotten: u64,
}

/// A body as a watcher sees it, and the waypoint that it is making for.
pub(crate) type Motion = (Body, Option<Position>);

pub(crate) struct Entry {
    pub(crate) object: Arc<Object>,
    pub(crate) motion: Motion,
    change: u64,
}

impl Default for Journal {
    fn default() -> Self {
        Self { notes: AtomicU64::new(1), unread: Mutex::new(None), log: Mutex::default() }
    }
}

impl Journal {
    pub(crate) fn notes(&self) -> u64 {
        self.notes.load(Relaxed)
    }

    pub(super) fn note(&self, objects: Option<&[ObjectId]>) {
        let mut unread = self.unread.lock();
        match (&mut *unread, objects) {
            (Some(unread), Some(objects)) if unread.len() < MOST_UNREAD => unread.extend(objects),
            _ => *unread = None,
        }
        self.notes.fetch_add(1, Relaxed);
    }

    /// Takes the objects that have been noted. `None` means all.
    pub(crate) fn take_unread(&self) -> Option<FxHashSet<ObjectId>> {
        self.unread.lock().replace(FxHashSet::default())
    }
}

impl Log {
    pub(crate) fn get(&self, id: ObjectId) -> Option<&Entry> {
        self.objects.get(&id)
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&ObjectId, &Entry)> {
        self.objects.iter()
    }

    /// The objects that have changed or left after a change.
    pub(crate) fn since(&self, change: u64) -> impl Iterator<Item = ObjectId> {
        self.changes.range(change + 1..).map(|(_, &id)| id)
    }

    /// Brings the `unread` objects, or else all, up to date with the landblock's residents.
    pub(crate) fn update<T: Default>(
        &mut self,
        unread: Option<&FxHashSet<ObjectId>>,
        residents: &FxHashMap<ObjectId, Box<Resident<T>>>,
        motion: impl Fn(ObjectId, Body) -> Motion,
    ) {
        let all = unread
            .is_none()
            .then(|| self.objects.keys().chain(residents.keys()).copied().collect());
        for &id in unread.or(all.as_ref()).into_iter().flatten() {
            match residents.get(&id) {
                Some(resident) => self.put(id, resident.object(None), motion(id, resident.body)),
                None => self.remove(id),
            }
        }
    }

    fn put(&mut self, id: ObjectId, object: Object, motion: Motion) {
        let same = self.objects.get(&id).filter(|old| *old.object == object);
        if same.is_some_and(|old| old.motion == motion) {
            return;
        }
        let object = same.map_or_else(|| Arc::new(object), |old| Arc::clone(&old.object));
        let entry = Entry { object, motion, change: self.next_change(id) };
        if let Some(old) = self.objects.insert(id, entry) {
            self.changes.remove(&old.change);
        }
    }

    fn remove(&mut self, id: ObjectId) {
        let Some(old) = self.objects.remove(&id) else { return };
        self.changes.remove(&old.change);
        let departure = self.next_change(id);
        self.departures.push_back(departure);
        if self.departures.len() > DEPARTURES {
            self.forgotten = self.departures.pop_front().unwrap_or_default();
            self.changes.remove(&self.forgotten);
        }
    }

    fn next_change(&mut self, id: ObjectId) -> u64 {
        self.latest += 1;
        self.changes.insert(self.latest, id);
        self.latest
    }
}
