//! Watching landblocks.
//!
//! A watcher pulls: each time it asks, it is given the objects that differ from what it last saw. So
//! a slow one gets the newest state, and costs nothing meanwhile. Events cannot be found that way,
//! so they wait in a bounded queue, which counts what it has had to drop.

use std::sync::Arc;

use footfall_physics::{Body, LandblockId, ObjectId, Position};
use footfall_world::{InstanceId, Object, Refusal, check};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::command::Event;
use crate::state::Resident;
use crate::state::watchers::EventQueue;
use crate::world::World;

/// Landblocks that one watcher may choose: a region 6 km square.
const MOST_LANDBLOCKS: usize = 1024;

/// A view of some landblocks of an instance.
pub struct Watcher {
    world: Arc<World>,
    queue: Arc<EventQueue>,
    known: FxHashMap<ObjectId, Seen>,
}

/// An object as a watcher sees it. Whom a house admits is left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Seen {
    /// The object.
    pub object: Object,
    /// Its place and motion. A walker on the ground has the velocity of its walk.
    pub body: Body,
    /// The corner of its route that it is making for, if it is a walker.
    pub waypoint: Option<Position>,
}

/// What has changed since a watcher last asked. Each list of objects is in order of id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct News {
    /// Objects that it has not seen, or whose settings have changed: the first time, all of them.
    pub objects: Vec<Seen>,
    /// Objects that have only moved, each with its waypoint.
    pub moved: Vec<(ObjectId, Body, Option<Position>)>,
    /// Objects that have been removed, or have left its landblocks.
    pub gone: Vec<ObjectId>,
    /// What has happened there, in order.
    pub events: Vec<Event>,
    /// Older events that were dropped, because it asked too seldom.
    pub missed: u64,
}

impl Watcher {
    /// Begins to watch. Events are kept for it from now on.
    pub fn new(
        world: Arc<World>,
        instance: InstanceId,
        landblocks: &[LandblockId],
    ) -> Result<Self, Refusal> {
        check::within("landblocks", landblocks.len(), 1..=MOST_LANDBLOCKS)?;
        let landblocks = landblocks.iter().copied().collect();
        let queue = Arc::new(EventQueue { instance, landblocks, waiting: Mutex::default() });
        world.watchers.add(Arc::clone(&queue));
        Ok(Self { world, queue, known: FxHashMap::default() })
    }

    /// What has changed. It holds one landblock at a time, for as long as copying its bodies takes.
    pub fn poll(&mut self) -> Result<News, Refusal> {
        self.poll_for(|_| true)
    }

    /// Watches other landblocks from now on. What it knows, and the events that wait, are kept.
    pub(crate) fn turn_to(&mut self, landblocks: FxHashSet<LandblockId>) {
        if landblocks != self.queue.landblocks {
            let (instance, waiting) = (self.queue.instance, Mutex::default());
            let queue = Arc::new(EventQueue { instance, landblocks, waiting });
            self.world.watchers.replace(&self.queue, Arc::clone(&queue));
            self.queue = queue;
        }
    }

    /// Whether its news has told of an object, and not yet that it is gone.
    pub(crate) fn knows(&self, id: ObjectId) -> bool {
        self.known.contains_key(&id)
    }

    /// As [`Self::poll`], with the objects that are not `wanted` taken to be elsewhere.
    pub(crate) fn poll_for(&mut self, wanted: impl Fn(&Seen) -> bool) -> Result<News, Refusal> {
        if self.world.is_closed() {
            return Err(Refusal::UnknownWorld(self.world.name().to_owned()));
        }
        // Events come first, so that the objects are never older than the news of them.
        let (events, missed) = std::mem::take(&mut *self.queue.waiting.lock());
        let mut news = News { events: events.into(), missed, ..News::default() };
        let mut last = std::mem::take(&mut self.known);
        self.known.reserve(last.len());
        for seen in self.copy() {
            let id = seen.object.profile.id;
            if !wanted(&seen) {
                news.gone.extend(last.remove(&id).map(|_| id));
                continue;
            }
            match last.remove(&id) {
                // It crossed a border while the landblocks were being copied.
                None if self.known.contains_key(&id) => continue,
                Some(old) if old == seen => {}
                Some(old) if old.object == seen.object => {
                    news.moved.push((id, seen.body, seen.waypoint))
                }
                _ => news.objects.push(seen.clone()),
            }
            self.known.insert(id, seen);
        }
        let instance = self.world.store.existing(self.queue.instance);
        for (id, old) in last {
            match instance.as_ref().and_then(|instance| instance.directory.home_of(id)) {
                Some(home) if self.queue.landblocks.contains(&home) => {
                    drop(self.known.insert(id, old))
                }
                _ => news.gone.push(id),
            }
        }
        news.objects.sort_unstable_by_key(|seen| seen.object.profile.id);
        news.moved.sort_unstable_by_key(|&(id, ..)| id);
        news.gone.sort_unstable();
        Ok(news)
    }

    fn copy(&self) -> Vec<Seen> {
        let mut all = Vec::with_capacity(self.known.capacity());
        let Some(instance) = self.world.store.existing(self.queue.instance) else { return all };
        let gaits = Arc::clone(&instance.attached.gaits.lock());
        let see = |one: &Resident| {
            let (gait, mut body) = (gaits.get(&one.id()), one.body);
            body.velocity =
                gait.filter(|_| body.on_walkable()).map_or(body.velocity, |it| it.velocity);
            Seen { object: one.object(None), body, waypoint: gait.and_then(|it| it.waypoint) }
        };
        for &id in &self.queue.landblocks {
            instance.read(id, |state| all.extend(state.residents.values().map(|one| see(one))));
        }
        all
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.world.watchers.remove(&self.queue);
    }
}

impl News {
    /// Whether nothing has changed.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
