//! One world's instances, and its clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use footfall_physics::{Atlas, Rules};
use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use crate::clock::Seconds;
use crate::{Attachments, Clock, Geometry, Instance, InstanceId, Refusal, StoreLimits, check};

/// The objects of one world. Change them through a [`Connection`](crate::Connection).
pub struct Store<A: Attachments> {
    /// The world's name.
    pub name: String,
    /// The rules that all its movers follow.
    pub rules: Rules,
    /// What it stands on.
    pub geometry: Geometry,
    /// What it keeps to.
    pub limits: StoreLimits,
    /// The world's time.
    pub clock: Clock,
    /// Seconds for which its landblocks keep the former states of objects.
    pub(crate) history_seconds: Seconds,
    instances: RwLock<FxHashMap<InstanceId, Arc<Instance<A>>>>,
    objects: AtomicUsize,
    closed: AtomicBool,
    damaged: AtomicBool,
}

impl<A: Attachments> Store<A> {
    /// An empty store, which keeps no history.
    pub fn new(name: &str, rules: Rules, geometry: Geometry, limits: StoreLimits) -> Self {
        let (name, (clock, history_seconds, instances, objects, closed, damaged)) =
            (name.to_owned(), Default::default());
        Self {
            name,
            rules,
            geometry,
            limits,
            clock,
            history_seconds,
            instances,
            objects,
            closed,
            damaged,
        }
    }

    /// The atlas of its geometry.
    #[inline]
    pub fn atlas(&self) -> &Arc<Atlas> {
        self.geometry.atlas()
    }

    /// Has its landblocks keep the former states of objects for so many seconds.
    pub fn keep_history(&self, seconds: f64) {
        self.history_seconds.set(seconds);
    }

    /// The objects registered in all its instances.
    pub fn object_count(&self) -> usize {
        self.objects.load(Relaxed)
    }

    /// Whether it has been closed.
    pub fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }

    /// Has every later transaction refused, since a panic may have left it half changed.
    pub fn mark_damaged(&self) {
        self.damaged.store(true, Relaxed);
    }

    /// Whether it has been marked so.
    #[inline]
    pub fn is_damaged(&self) -> bool {
        self.damaged.load(Relaxed)
    }

    /// The instances that exist, in ascending order.
    pub fn instances(&self) -> Vec<Arc<Instance<A>>> {
        let mut instances: Vec<_> = self.instances.read().values().cloned().collect();
        instances.sort_by_key(|instance| instance.id);
        instances
    }

    /// The instance with this id, if it exists.
    pub fn existing(&self, id: InstanceId) -> Option<Arc<Instance<A>>> {
        self.instances.read().get(&id).cloned()
    }

    /// The instance with this id, created if need be.
    pub fn instance(&self, id: InstanceId) -> Result<Arc<Instance<A>>, Refusal> {
        let mut instances = self.instances.write();
        if self.is_closed() {
            return Err(Refusal::UnknownWorld(self.name.clone()));
        }
        if !instances.contains_key(&id) {
            check::room_for("instances", instances.len() + 1, self.limits.instances)?;
        }
        Ok(Arc::clone(instances.entry(id).or_insert_with(|| Arc::new(Instance::new(id)))))
    }

    /// Counts objects in and out, unless that would pass the limit.
    pub(crate) fn count_objects(&self, added: usize, removed: usize) -> Result<(), Refusal> {
        let limit = self.limits.objects;
        let after = |count: usize| (count + added).saturating_sub(removed);
        let allowed =
            |count| Some(after(count)).filter(|&count| added <= removed || count <= limit);
        (self.objects.fetch_update(Relaxed, Relaxed, allowed))
            .map_or_else(|count| check::room_for("objects", after(count), limit), |_| Ok(()))
    }

    /// Empties it, and has every later transaction refused.
    pub fn close(&self) {
        self.closed.store(true, Relaxed);
        let instances = std::mem::take(&mut *self.instances.write());
        instances.values().for_each(|instance| instance.retire(&instance.exclusive()));
    }

    /// Lets go of geometry that has not been used since the last call, and of idle, empty instances.
    pub fn evict_idle(&self) {
        for instance in self.instances() {
            if instance.evict_idle(self.clock.latest() - self.history_seconds.get()) {
                let exclusive = instance.exclusive();
                if instance.is_empty() {
                    instance.retire(&exclusive);
                    self.instances.write().remove(&instance.id);
                }
            }
        }
    }
}
