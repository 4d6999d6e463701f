//! One tenant: a name, a rule set and its instances.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use footfall_physics::{Atlas, Rules};
use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use crate::clock::{Clock, Seconds};
use crate::instance::Instance;
use crate::recording::Recorders;
use crate::universe::Shared;
use crate::{InstanceId, Refusal, check};

/// Objects that only its own sessions see. Send it commands through a [`Session`](crate::Session).
pub struct World {
    name: String,
    pub(crate) rules: Rules,
    pub(crate) shared: Shared,
    pub(crate) recorders: Recorders,
    instances: RwLock<FxHashMap<InstanceId, Arc<Instance>>>,
    pub(crate) court: crate::players::Court,
    pub(crate) watchers: crate::sim::Watchers,
    clock: Clock,
    /// Seconds for which its landblocks keep the former states of objects.
    pub(crate) history_seconds: Seconds,
    objects: AtomicUsize,
    closed: AtomicBool,
}

impl World {
    pub(crate) fn new(name: &str, rules: Rules, shared: Shared) -> Self {
        let (recorders, instances, objects, closed) = Default::default();
        Self {
            name: name.to_owned(),
            court: Default::default(),
            watchers: Default::default(),
            clock: Clock::default(),
            history_seconds: Seconds::default(),
            rules,
            shared,
            recorders,
            instances,
            objects,
            closed,
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The rules that all its movers follow.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Its clock.
    #[inline]
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// The geometry that it stands on.
    pub fn atlas(&self) -> &Arc<Atlas> {
        &self.shared.atlas
    }

    /// The objects registered in all its instances.
    pub fn object_count(&self) -> usize {
        self.objects.load(Relaxed)
    }

    /// Whether it has been dropped.
    pub fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }

    /// The instances that exist, in ascending order.
    pub fn instance_ids(&self) -> Vec<InstanceId> {
        self.instances().iter().map(|instance| instance.id).collect()
    }

    /// Whether the instance exists.
    pub fn has_instance(&self, id: InstanceId) -> bool {
        self.instances.read().contains_key(&id)
    }

    pub(crate) fn instances(&self) -> Vec<Arc<Instance>> {
        let mut instances: Vec<_> = self.instances.read().values().cloned().collect();
        instances.sort_by_key(|instance| instance.id);
        instances
    }

    /// The instance with this id, created if need be.
    pub(crate) fn instance(&self, id: InstanceId) -> Result<Arc<Instance>, Refusal> {
        let mut instances = self.instances.write();
        if self.is_closed() {
            return Err(Refusal::UnknownWorld(self.name.clone()));
        }
        if !instances.contains_key(&id) {
            check::room_for("instances", instances.len() + 1, self.shared.limits.instances)?;
        }
        Ok(Arc::clone(instances.entry(id).or_insert_with(|| Arc::new(Instance::new(id)))))
    }

    /// Counts objects in and out, unless that would pass the limit.
    pub(crate) fn count_objects(&self, added: usize, removed: usize) -> Result<(), Refusal> {
        let limit = self.shared.limits.objects;
        let after = |count: usize| (count + added).saturating_sub(removed);
        let allowed =
            |count| Some(after(count)).filter(|&count| added <= removed || count <= limit);
        (self.objects.fetch_update(Relaxed, Relaxed, allowed))
            .map_or_else(|count| check::room_for("objects", after(count), limit), |_| Ok(()))
    }

    pub(crate) fn close(&self) {
        self.closed.store(true, Relaxed);
        let instances = std::mem::take(&mut *self.instances.write());
        instances.values().for_each(|instance| instance.retire(&instance.exclusive()));
    }

    pub(crate) fn evict_idle(&self) {
        for instance in self.instances() {
            if instance.evict_idle(self.clock.latest() - self.history_seconds.get()) {
                let alone = instance.exclusive();
                if instance.is_empty() {
                    instance.retire(&alone);
                    self.instances.write().remove(&instance.id);
                }
            }
        }
    }
}
