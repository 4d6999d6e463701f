//! One copy of the map, with its own objects.
//!
//! Locks are taken in one order: the instance's gate, then zones in ascending order of landblock.
//! The two maps are locked only for the length of one look-up, with nothing taken inside them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, PoisonError};

use crossbeam_utils::sync::{ShardedLock, ShardedLockReadGuard, ShardedLockWriteGuard};
use dashmap::DashMap;
use footfall_physics::{Admission, LandblockId, ObjectId};
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

use crate::zone::Zone;
use crate::{HouseAccess, InstanceId};

/// Shards in each of an instance's maps. Sessions remember what they look up, so few are needed,
/// and a server may have thousands of instances.
const SHARDS: usize = 4;

pub(crate) struct Instance {
    pub(crate) id: InstanceId,
    /// Shared by commands that touch only the zones that they lock, and held alone by those that
    /// change which objects exist. Each thread reads its own shard, so sharing costs no contention.
    gate: ShardedLock<()>,
    zones: DashMap<LandblockId, Arc<Mutex<Zone>>, FxBuildHasher>,
    pub(crate) directory: DashMap<ObjectId, Listing, FxBuildHasher>,
    pub(crate) simulation: crate::sim::Simulation,
    /// Set, with the gate held alone, when it leaves its world. Sessions then look it up again.
    retired: AtomicBool,
}

/// What can be learnt of an object without locking its zone.
pub(crate) struct Listing {
    /// The landblock that it stands in. Changed only with both zones locked.
    pub(crate) home: LandblockId,
    /// Kept here because the cells that a house guards may be anywhere.
    pub(crate) access: Option<Box<HouseAccess>>,
    /// When it last appeared, moved, changed shape or turned solid, or shut someone out. For a
    /// creature, only when it appeared or changed its shape or its rights.
    pub(crate) solid_since: f64,
}

/// Proof that an instance's gate is held alone.
pub(crate) type Alone<'a> = ShardedLockWriteGuard<'a, ()>;

impl Instance {
    pub(crate) fn new(id: InstanceId) -> Self {
        Self {
            id,
            gate: ShardedLock::new(()),
            zones: DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS),
            directory: DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS),
            simulation: Default::default(),
            retired: AtomicBool::new(false),
        }
    }

    /// The gate guards no data of its own, so a panic behind it poisons nothing.
    #[inline]
    pub(crate) fn shared(&self) -> ShardedLockReadGuard<'_, ()> {
        self.gate.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn exclusive(&self) -> Alone<'_> {
        self.gate.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// The zone of a landblock, created if need be.
    pub(crate) fn zone(&self, id: LandblockId) -> Arc<Mutex<Zone>> {
        Arc::clone(&self.zones.entry(id).or_insert_with(|| Arc::new(Mutex::new(Zone::new(id)))))
    }

    pub(crate) fn existing_zone(&self, id: LandblockId) -> Option<Arc<Mutex<Zone>>> {
        self.zones.get(&id).map(|zone| Arc::clone(&zone))
    }

    /// The zones that exist, in ascending order.
    pub(crate) fn zones(&self) -> Vec<Arc<Mutex<Zone>>> {
        let mut zones: Vec<_> =
            self.zones.iter().map(|z| (*z.key(), Arc::clone(z.value()))).collect();
        zones.sort_by_key(|&(id, _)| id);
        zones.into_iter().map(|(_, zone)| zone).collect()
    }

    pub(crate) fn home_of(&self, id: ObjectId) -> Option<LandblockId> {
        self.directory.get(&id).map(|listing| listing.home)
    }

    pub(crate) fn admission(&self, house: ObjectId, player: ObjectId) -> Admission {
        let Some(listing) = self.directory.get(&house) else { return Admission::NoSuchHouse };
        match &listing.access {
            Some(access) if !access.open && !access.guests.contains(&player) => Admission::Refused,
            _ => Admission::Admitted,
        }
    }

    pub(crate) fn shadow_count(&self) -> usize {
        self.zones().iter().map(|zone| zone.lock().registry.shadow_count()).sum()
    }

    /// Whether it holds nothing that a new instance would not.
    pub(crate) fn is_empty(&self) -> bool {
        self.directory.is_empty() && self.zones.is_empty()
    }

    /// Lets go of idle geometry, and of idle zones that are empty. Returns whether nothing is left.
    pub(crate) fn evict_idle(&self, history_since: f64) -> bool {
        for zone in self.zones() {
            let mut zone = zone.lock();
            zone.history.forget_before(history_since);
            if zone.rest() {
                self.zones.remove(&zone.id);
            }
        }
        self.is_empty()
    }

    #[inline]
    pub(crate) fn is_retired(&self) -> bool {
        self.retired.load(Relaxed)
    }

    /// Empties it, since sessions that remember it may outlive it.
    pub(crate) fn retire(&self, _: &Alone) {
        self.retired.store(true, Relaxed);
        self.zones().iter().for_each(|zone| zone.lock().retire());
        self.zones.clear();
        self.directory.clear();
        self.directory.shrink_to_fit();
    }
}
