//! One world: its store, and what judging, recording and watching keep beside that.

use std::sync::Arc;

use footfall_judge::{Check, Judgement};
use footfall_physics::{Atlas, Body, LandblockId, ObjectId, Obstacle, Rules};
use footfall_world::{Clock, Geometry, InstanceId, Registered, Snapshot};
use parking_lot::RwLock;

use crate::command::{Request, Terms};
use crate::limits::Limits;
use crate::state::Store;
use crate::state::judge::JudgeState;
use crate::state::recorders::Recorders;
use crate::state::watchers::Watchers;

/// Objects that only its own sessions see. Send it commands through a [`Session`](crate::host::Session).
pub struct World {
    pub(crate) store: Store,
    pub(crate) limits: Limits,
    pub(crate) judge: JudgeState,
    pub(crate) recorders: Recorders,
    pub(crate) watchers: Watchers,
    violation_sink: RwLock<Option<Arc<dyn ViolationSink>>>,
}

/// Takes a world's rejects. It is called with locks held, so it must not wait for anything.
pub trait ViolationSink: Send + Sync {
    /// Whether it will take one more of this player's. Saving the scene costs something, so it is
    /// asked first.
    fn has_room(&self, player: ObjectId) -> bool;

    /// Takes a report, its judgement, and the commands after which it is judged so again.
    fn take(&self, world: &World, scene: Vec<Request>, report: &Request, judgement: &Judgement);
}

impl World {
    pub(crate) fn new(name: &str, rules: Rules, geometry: Geometry, limits: Limits) -> Self {
        let (judge, recorders, watchers, violation_sink) = Default::default();
        let store = Store::new(name, rules, geometry, limits.into());
        Self { store, limits, judge, recorders, watchers, violation_sink }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.store.name
    }

    /// The rules that all its movers follow.
    pub fn rules(&self) -> &Rules {
        &self.store.rules
    }

    /// Its clock.
    #[inline]
    pub fn clock(&self) -> &Clock {
        &self.store.clock
    }

    /// The geometry that it stands on.
    pub fn atlas(&self) -> &Arc<Atlas> {
        self.store.atlas()
    }

    /// The objects registered in all its instances.
    pub fn object_count(&self) -> usize {
        self.store.object_count()
    }

    /// Whether it has been dropped.
    pub fn is_closed(&self) -> bool {
        self.store.is_closed()
    }

    /// Whether a panic may have left it half changed. It then refuses every command.
    pub fn is_damaged(&self) -> bool {
        self.store.is_damaged()
    }

    /// The instances that exist, in ascending order.
    pub fn instance_ids(&self) -> Vec<InstanceId> {
        self.store.instances().iter().map(|instance| instance.id).collect()
    }

    /// The instances in which a tick would do anything, in ascending order.
    pub fn instances_to_tick(&self) -> Vec<InstanceId> {
        let instances = self.store.instances().into_iter();
        instances.filter(|one| one.attached.has_work()).map(|one| one.id).collect()
    }

    /// Whether the instance exists.
    pub fn has_instance(&self, id: InstanceId) -> bool {
        self.store.existing(id).is_some()
    }

    /// Shows `see` each object that stands in a landblock that `wanted` picks, a landblock at a
    /// time. That landblock's movers wait meanwhile, so `see` should only copy. Nothing is loaded.
    pub fn look(
        &self,
        instance: InstanceId,
        wanted: impl Fn(LandblockId) -> bool,
        mut see: impl FnMut(&Obstacle, &Body),
    ) {
        let Some(instance) = self.store.existing(instance) else { return };
        for id in instance.landblock_ids().into_iter().filter(|&id| wanted(id)) {
            instance.read(id, |state| {
                state.residents.values().for_each(|one| see(&one.obstacle, &one.body))
            });
        }
    }

    /// A registered object, unless it is just then crossing into another landblock.
    pub fn find(&self, instance: InstanceId, id: ObjectId) -> Option<Registered> {
        self.store.existing(instance)?.find(id)
    }

    /// When a registered object last appeared, moved or turned solid, on the world's clock.
    pub fn solid_since(&self, instance: InstanceId, id: ObjectId) -> Option<f64> {
        self.store.existing(instance)?.directory.solid_since(id)
    }

    /// Whether its game server has said that it has registered all its objects.
    pub fn is_mirror_finished(&self) -> bool {
        self.judge.is_finished()
    }

    /// The checks that pull players back: those that are chosen, and their guards.
    pub fn enforced_checks(&self) -> Vec<Check> {
        let terms = self.judge.terms();
        Check::ALL
            .into_iter()
            .filter(|&it| it != Check::Data && terms.policy.enforces(it))
            .collect()
    }

    /// Replaces the terms on which it judges.
    pub fn set_terms(&self, terms: Terms) {
        self.judge.set_terms(terms);
        self.keep_history_for_judging();
    }

    /// Has `sink` told of its rejects.
    pub fn set_violation_sink(&self, sink: Arc<dyn ViolationSink>) {
        *self.violation_sink.write() = Some(sink);
    }

    pub(crate) fn violation_sink(&self) -> Option<Arc<dyn ViolationSink>> {
        self.violation_sink.read().clone()
    }

    /// Has the store keep as much of its past as verdicts need, from when they can first be given.
    pub(crate) fn keep_history_for_judging(&self) {
        if self.judge.is_finished() {
            self.store.keep_history(self.judge.terms().tolerances.history_seconds());
        }
    }

    pub(crate) fn evict_idle(&self) {
        self.store.evict_idle();
        self.judge.forget_unloaded(|id| id != InstanceId::default() && !self.has_instance(id));
    }

    pub(crate) fn empty_snapshot(&self) -> Snapshot {
        Snapshot::new(self.store.geometry.clone(), self.store.rules)
    }
}
