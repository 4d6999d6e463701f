//! One copy of the map, with its own objects.
//!
//! Locks are taken in one order: the instance's own, then landblocks in ascending order. Its maps are
//! locked only for the length of one look-up, with nothing taken inside them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, PoisonError};

use crossbeam_utils::sync::{ShardedLock, ShardedLockReadGuard, ShardedLockWriteGuard};
use dashmap::DashMap;
use footfall_physics::{LandblockId, ObjectId};
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

use crate::directory::SHARDS;
use crate::{Attachments, Directory, LandblockState, Registered};

/// One of a world's independent copies of the map. Instances share geometry and nothing else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceId(pub u64);

pub(crate) type SharedState<A> = Arc<Mutex<LandblockState<A>>>;

/// The objects of one instance.
pub struct Instance<A: Attachments> {
    /// Which instance it is.
    pub id: InstanceId,
    /// Shared by transactions that touch only the landblocks that they lock, and held alone by those
    /// that change which objects exist. Each thread reads its own shard, so sharing is not contended.
    lock: ShardedLock<()>,
    landblocks: DashMap<LandblockId, SharedState<A>, FxBuildHasher>,
    /// Where its objects are.
    pub directory: Arc<Directory>,
    /// The user's own.
    pub attached: A::Instance,
    /// Set, with the lock held alone, when it leaves its store. Connections then look it up again.
    retired: AtomicBool,
}

/// Proof that an instance's lock is held alone.
pub(crate) type Exclusive<'a> = ShardedLockWriteGuard<'a, ()>;

impl<A: Attachments> Instance<A> {
    pub(crate) fn new(id: InstanceId) -> Self {
        Self {
            id,
            lock: ShardedLock::new(()),
            landblocks: DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS),
            directory: Arc::new(Directory::new()),
            attached: Default::default(),
            retired: AtomicBool::new(false),
        }
    }

    /// The lock guards no data of its own, so a panic behind it poisons nothing.
    #[inline]
    pub(crate) fn shared(&self) -> ShardedLockReadGuard<'_, ()> {
        self.lock.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn exclusive(&self) -> Exclusive<'_> {
        self.lock.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// The state of a landblock, created if need be.
    pub(crate) fn landblock(&self, id: LandblockId) -> SharedState<A> {
        let new = || Arc::new(Mutex::new(LandblockState::new(id)));
        Arc::clone(&self.landblocks.entry(id).or_insert_with(new))
    }

    /// Shows `read` a landblock, if it has any state. Its movers wait meanwhile, so only copy.
    pub fn read<T>(
        &self,
        id: LandblockId,
        read: impl FnOnce(&LandblockState<A>) -> T,
    ) -> Option<T> {
        let state = self.landblocks.get(&id).map(|state| Arc::clone(&state))?;
        Some(read(&state.lock()))
    }

    /// The landblocks that have any state, in ascending order.
    pub fn landblock_ids(&self) -> Vec<LandblockId> {
        let mut ids: Vec<_> = self.landblocks.iter().map(|entry| *entry.key()).collect();
        ids.sort_unstable();
        ids
    }

    /// A registered object, unless it is just then crossing into another landblock.
    pub fn find(&self, id: ObjectId) -> Option<Registered> {
        let (home, access) = (self.directory.home_of(id)?, self.directory.access(id));
        self.read(home, |state| Some(state.residents.get(&id)?.describe(access)))?
    }

    /// Entries that its objects have on cells' shadow lists.
    pub fn shadow_count(&self) -> usize {
        let count = |id| self.read(id, |state| state.registry.shadow_count());
        self.landblock_ids().into_iter().filter_map(count).sum()
    }

    fn states(&self) -> Vec<SharedState<A>> {
        self.landblocks.iter().map(|entry| Arc::clone(entry.value())).collect()
    }

    /// Whether it holds nothing that a new instance would not.
    pub(crate) fn is_empty(&self) -> bool {
        self.directory.0.is_empty() && self.landblocks.is_empty()
    }

    /// Lets go of idle geometry, and of idle landblocks that are empty. Returns whether nothing is left.
    pub(crate) fn evict_idle(&self, history_since: f64) -> bool {
        for state in self.states() {
            let mut state = state.lock();
            state.history.forget_before(history_since);
            if state.release_if_idle() {
                self.landblocks.remove(&state.id);
            }
        }
        if self.directory.0.len() < self.directory.0.capacity() / 4 {
            self.directory.0.shrink_to_fit();
        }
        self.is_empty()
    }

    #[inline]
    pub(crate) fn is_retired(&self) -> bool {
        self.retired.load(Relaxed)
    }

    /// Empties it, since connections that remember it may outlive it.
    pub(crate) fn retire(&self, _: &Exclusive) {
        self.retired.store(true, Relaxed);
        self.states().iter().for_each(|state| state.lock().retire());
        self.landblocks.clear();
        self.directory.0.clear();
        self.directory.0.shrink_to_fit();
    }
}
