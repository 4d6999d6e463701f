//! Watching landblocks.
//!
//! A watcher pulls: each time it asks, it is given the objects that differ from what it last saw. So
//! a slow one gets the newest state, and costs nothing meanwhile. Events cannot be found that way,
//! so they wait in a bounded queue, which counts what it has had to drop.

use std::sync::Arc;

use footfall_physics::{Body, LandblockId, ObjectId};
use footfall_world::{InstanceId, Object, Refusal, check};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::command::Event;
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
    /// Its place and motion.
    pub body: Body,
}

/// What has changed since a watcher last asked. Each list of objects is in order of id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct News {
    /// Objects that it has not seen, or whose settings have changed: the first time, all of them.
    pub objects: Vec<Seen>,
    /// Objects that have only moved.
    pub moved: Vec<(ObjectId, Body)>,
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
            match last.remove(&id) {
                // It crossed a border while the landblocks were being copied.
                None if self.known.contains_key(&id) => continue,
                Some(old) if old == seen => {}
                Some(old) if old.object == seen.object => news.moved.push((id, seen.body)),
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
        news.moved.sort_unstable_by_key(|&(id, _)| id);
        news.gone.sort_unstable();
        Ok(news)
    }

    fn copy(&self) -> Vec<Seen> {
        let mut all = Vec::with_capacity(self.known.capacity());
        let Some(instance) = self.world.store.existing(self.queue.instance) else { return all };
        for &id in &self.queue.landblocks {
            instance.read(id, |state| {
                let residents = state.residents.values();
                all.extend(residents.map(|one| Seen { object: one.object(None), body: one.body }));
            });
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
