//! Watching landblocks.
//!
//! A watcher pulls: each time it asks, it is given the objects that differ from what it last saw. So
//! a slow one gets the newest state, and costs nothing meanwhile. Events cannot be found that way,
//! so they wait in a bounded queue, which counts what it has had to drop.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use footfall_physics::{Body, LandblockId, ObjectId, Resolution};
use parking_lot::{Mutex, RwLock};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Event, Happening};
use crate::area::Area;
use crate::{InstanceId, Object, Refusal, World, check};

/// Events that wait for one watcher. A crowd of 10,000 makes about as many in a second.
const MOST_EVENTS: usize = 16_384;
/// Landblocks that one watcher may choose: a region 6 km square.
const MOST_LANDBLOCKS: usize = 1024;

/// Those who watch one world.
#[derive(Default)]
pub(crate) struct Watchers {
    any: AtomicBool,
    posts: RwLock<Vec<Arc<Post>>>,
}

/// Where one watcher's events are left.
struct Post {
    instance: InstanceId,
    landblocks: FxHashSet<LandblockId>,
    /// The events, and how many older ones were dropped.
    waiting: Mutex<(VecDeque<Event>, u64)>,
}

/// A view of some landblocks of an instance.
pub struct Watcher {
    world: Arc<World>,
    post: Arc<Post>,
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

impl Watchers {
    pub(super) fn publish(&self, instance: InstanceId, events: &[Event]) {
        if events.is_empty() || !self.any.load(Relaxed) {
            return;
        }
        for post in self.posts.read().iter().filter(|post| post.instance == instance) {
            let (queue, missed) = &mut *post.waiting.lock();
            let in_view =
                |event: &&Event| post.landblocks.contains(&event.position.cell.landblock());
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

impl Area<'_, '_> {
    /// Tells watchers of a caller's move, from `before`, if it has run into something new.
    #[inline]
    pub(crate) fn announce(&self, id: ObjectId, before: &Option<Body>, resolution: &Resolution) {
        if let (Some(before), Some(with)) = (before, resolution.hit)
            && before.sliding_normal.is_none()
        {
            let what = Happening::Collided { with, velocity: before.velocity };
            let event = Event { id, position: resolution.body.position, what };
            self.world.watchers.publish(self.zones.instance.id, &[event]);
        }
    }

    /// A mover as it is now, if anyone might be watching it.
    #[inline]
    pub(crate) fn watched(&self, id: ObjectId) -> Option<Body> {
        let anyone = self.world.watchers.any.load(Relaxed);
        anyone.then(|| Some(self.zones.find(id).ok()??.body)).flatten()
    }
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
        let post = Arc::new(Post { instance, landblocks, waiting: Mutex::default() });
        {
            let mut posts = world.watchers.posts.write();
            posts.push(Arc::clone(&post));
            world.watchers.any.store(true, Relaxed);
        }
        Ok(Self { world, post, known: FxHashMap::default() })
    }

    /// What has changed. It holds one landblock at a time, for as long as copying its bodies takes.
    pub fn poll(&mut self) -> Result<News, Refusal> {
        if self.world.is_closed() {
            return Err(Refusal::UnknownWorld(self.world.name().to_owned()));
        }
        // Events come first, so that the objects are never older than the news of them.
        let (events, missed) = std::mem::take(&mut *self.post.waiting.lock());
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
        let instance = self.world.existing(self.post.instance);
        for (id, old) in last {
            match instance.as_ref().and_then(|instance| instance.home_of(id)) {
                Some(home) if self.post.landblocks.contains(&home) => {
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
        let Some(instance) = self.world.existing(self.post.instance) else { return all };
        for zone in self.post.landblocks.iter().filter_map(|&id| instance.existing_zone(id)) {
            let zone = zone.lock();
            all.extend(
                zone.residents.values().map(|r| Seen { object: r.object(None), body: r.body }),
            );
        }
        all
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let mut posts = self.world.watchers.posts.write();
        posts.retain(|post| !Arc::ptr_eq(post, &self.post));
        self.world.watchers.any.store(!posts.is_empty(), Relaxed);
    }
}

impl News {
    /// Whether nothing has changed.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
