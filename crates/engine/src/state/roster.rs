//! Who is awake, who sleeps on what, and which doors are waiting to close.

use std::collections::{BTreeMap, BTreeSet};

use footfall_physics::{CellId, ObjectId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::chase::{Chase, ChaseKey};
use super::walk::Walk;

#[derive(Default)]
pub(crate) struct Roster {
    /// Ticks so far.
    pub(crate) ticks: u64,
    /// The world's time when a tick last looked, and the seconds that ticks have taken since.
    clock: (f64, f64),
    pub(crate) awake: BTreeMap<ObjectId, Agent>,
    pub(crate) closing: BTreeSet<ObjectId>,
    pub(crate) chases: FxHashMap<ChaseKey, Chase>,
    /// The spawned objects that each sleeper touches. One that touches none is on no list at all.
    supports: FxHashMap<ObjectId, Supports>,
    /// The same pairs, each support first.
    sleepers: BTreeSet<(ObjectId, ObjectId)>,
}

pub(crate) type Supports = SmallVec<[ObjectId; 2]>;

/// What a body is to be freed from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Solids {
    /// After an order or a change, or when something is put on it.
    All,
    /// After a walker's stop or a support's move. Nobody is shoved then for leaning on a creature.
    Inanimate,
}

/// A body that is awake.
#[derive(Default)]
pub(crate) struct Agent {
    pub(crate) walk: Option<Box<Walk>>,
    /// Where its last tick left it. Commands may have moved it since.
    pub(crate) cell: Option<CellId>,
    /// Its walk is under way on a good route to a fixed spot, so planning need not look at it.
    pub(crate) content: bool,
    /// What it has yet to be tested for being in, since it was last disturbed.
    pub(crate) unchecked: Option<Solids>,
    /// It has done something since it woke, so its rest is news.
    pub(crate) has_moved: bool,
    /// Seconds for which it has gone nowhere, and for which nothing has slowed its flight.
    pub(crate) still_for: f32,
    pub(crate) adrift_for: f32,
    /// The objects that it has touched lately, each with the seconds since it did.
    pub(crate) touching: SmallVec<[(ObjectId, f32); 2]>,
}

impl Roster {
    pub(crate) fn has_work(&self) -> bool {
        !self.awake.is_empty() || !self.closing.is_empty()
    }

    /// The time of the next tick. While the world's clock stands at `now`, ticks move it on.
    pub(crate) fn next_time(&mut self, now: f64, dt: f32) -> f64 {
        let since = if self.clock.0 == now { self.clock.1 } else { 0.0 };
        self.clock = (now, since + f64::from(dt));
        now + since
    }

    /// Wakes a body, if it is not awake. If it turns out not to be simulated, its tick drops it.
    pub(crate) fn wake(&mut self, id: ObjectId) -> &mut Agent {
        self.lift(id);
        let agent = self.awake.entry(id).or_default();
        (agent.unchecked, agent.content) = (Some(Solids::All), false);
        (agent.still_for, agent.adrift_for) = (0.0, 0.0);
        agent
    }

    /// Wakes whatever sleeps on an object.
    pub(crate) fn wake_those_on(&mut self, support: ObjectId) {
        let pairs = self.sleepers.range((support, ObjectId(0))..=(support, ObjectId(u64::MAX)));
        for sleeper in pairs.map(|&(_, sleeper)| sleeper).collect::<Vec<_>>() {
            self.wake(sleeper).unchecked = Some(Solids::Inanimate);
        }
    }

    pub(crate) fn put_to_sleep(&mut self, id: ObjectId, supports: Supports) {
        self.awake.remove(&id);
        if !supports.is_empty() {
            self.sleepers.extend(supports.iter().map(|&support| (support, id)));
            self.supports.insert(id, supports);
        }
    }

    pub(crate) fn forget(&mut self, id: ObjectId) {
        self.lift(id);
        self.awake.remove(&id);
        self.closing.remove(&id);
    }

    fn lift(&mut self, id: ObjectId) {
        for support in self.supports.remove(&id).unwrap_or_default() {
            self.sleepers.remove(&(support, id));
        }
    }
}
