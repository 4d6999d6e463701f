//! Watching landblocks.
//!
//! A watcher pulls: each time it asks, it is given the objects that differ from what it last saw. So
//! a slow one gets the newest state, and costs nothing meanwhile. It learns which those are from the
//! journals of its landblocks, so it costs what changes and not what exists. Events cannot be found
//! that way, so they wait in a bounded queue, which counts what it has had to drop.

use std::sync::Arc;

use footfall_physics::{Body, LandblockId, ObjectId, Position};
use footfall_world::{InstanceId, Object, Refusal, check};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::command::Event;
use crate::state::Instance;
use crate::state::watchers::{Entry, EventQueue, Journal};
use crate::world::World;

/// Landblocks that one watcher may choose: a region 6 km square.
const MOST_LANDBLOCKS: usize = 1024;

/// A view of some landblocks of an instance.
pub struct Watcher {
    world: Arc<World>,
    queue: Arc<EventQueue>,
    landblocks: FxHashMap<LandblockId, Cursor>,
    /// The settings that it has been told of each object.
    known: FxHashMap<ObjectId, Arc<Object>>,
    /// The objects of this round that it has yet to be told of, last first.
    pending: Vec<ObjectId>,
    /// Those that were crossing a border when it looked, and are kept for the next round.
    crossing: Vec<ObjectId>,
    /// Whether what it wants has changed, so that the next round must go through every object.
    has_turned: bool,
}

/// How far a watcher has read a journal.
struct Cursor {
    journal: Arc<Journal>,
    notes: u64,
    change: u64,
}

impl Cursor {
    fn at_start(journal: Arc<Journal>) -> Self {
        Self { journal, notes: 0, change: 0 }
    }
}

type Wanted<'a> = &'a dyn Fn(&Entry) -> bool;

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
    /// Whether there was too much to give at once, so that the next news continues this.
    pub continued: bool,
}

impl Watcher {
    /// Begins to watch. Events are kept for it from now on.
    pub fn new(
        world: Arc<World>,
        instance: InstanceId,
        landblocks: &[LandblockId],
    ) -> Result<Self, Refusal> {
        check::within("landblocks", landblocks.len(), 1..=MOST_LANDBLOCKS)?;
        let ids = landblocks.iter().copied();
        let queue = Arc::new(EventQueue {
            instance,
            landblocks: ids.clone().collect(),
            waiting: Mutex::default(),
        });
        world.watchers.add(Arc::clone(&queue));
        let cursor = |id| (id, Cursor::at_start(world.watchers.journal(instance, id)));
        let (landblocks, (known, pending, crossing)) =
            (ids.map(cursor).collect(), Default::default());
        Ok(Self { world, queue, landblocks, known, pending, crossing, has_turned: false })
    }

    /// Whether [`Self::poll`] may have anything to tell. It locks no landblock.
    pub fn may_have_news(&self) -> bool {
        self.has_turned
            || !(self.pending.is_empty() && self.crossing.is_empty())
            || self.landblocks.values().any(|cursor| cursor.journal.notes() != cursor.notes)
            || !self.queue.waiting.lock().0.is_empty()
            || self.world.is_closed()
    }

    /// About how much memory it takes, apart from its events.
    pub fn bytes(&self) -> usize {
        self.known.capacity() * size_of::<(ObjectId, Arc<Object>, u8)>()
            + self.pending.capacity() * size_of::<ObjectId>()
    }

    /// What has changed, with at `most` so many objects and as many events. It holds one landblock
    /// at a time, for as long as copying its changed bodies takes.
    pub fn poll(&mut self, most: usize) -> Result<News, Refusal> {
        self.poll_for(most, &|_| true)
    }

    /// Watches these landblocks from now on, and may want other objects in them. What it knows, and
    /// the events that wait, are kept.
    pub(crate) fn turn_to(&mut self, landblocks: FxHashSet<LandblockId>) {
        self.has_turned = true;
        if landblocks != self.queue.landblocks {
            let (instance, watchers) = (self.queue.instance, &self.world.watchers);
            self.landblocks.retain(|id, _| landblocks.contains(id));
            for &id in &landblocks {
                self.landblocks
                    .entry(id)
                    .or_insert_with(|| Cursor::at_start(watchers.journal(instance, id)));
            }
            let queue = Arc::new(EventQueue { instance, landblocks, waiting: Mutex::default() });
            watchers.replace(&self.queue, Arc::clone(&queue));
            self.queue = queue;
        }
    }

    /// Whether its news has told of an object, and not yet that it is gone.
    pub(crate) fn knows(&self, id: ObjectId) -> bool {
        self.known.contains_key(&id)
    }

    /// As [`Self::poll`], with the objects that are not `wanted` taken to be elsewhere.
    pub(crate) fn poll_for(&mut self, most: usize, wanted: Wanted) -> Result<News, Refusal> {
        if self.world.is_closed() {
            return Err(Refusal::UnknownWorld(self.world.name().to_owned()));
        }
        // Events come first, so that the objects are never older than the news of them.
        let mut news = self.take_events(most);
        let instance = self.world.store.existing(self.queue.instance);
        if self.pending.is_empty() {
            self.begin_round(instance.as_deref(), wanted);
        }
        for id in self.pending.split_off(self.pending.len().saturating_sub(most)).into_iter().rev()
        {
            self.tell_of(
                id,
                instance.as_ref().and_then(|one| one.directory.home_of(id)),
                wanted,
                &mut news,
            );
        }
        if self.pending.is_empty() {
            self.pending.shrink_to_fit();
        }
        news.continued |= !self.pending.is_empty();
        Ok(news)
    }

    fn take_events(&self, most: usize) -> News {
        let (events, missed) = &mut *self.queue.waiting.lock();
        let taken = events.drain(..most.min(events.len())).collect();
        if events.is_empty() {
            events.shrink_to_fit();
        }
        News {
            events: taken,
            missed: std::mem::take(missed),
            continued: !events.is_empty(),
            ..News::default()
        }
    }

    /// Brings the journals up to date, and lists what they have that is new to it.
    fn begin_round(&mut self, instance: Option<&Instance>, wanted: Wanted) {
        let has_turned = std::mem::take(&mut self.has_turned);
        let mut has_missed_departures = has_turned;
        self.pending.append(&mut self.crossing);
        for (&id, cursor) in
            self.landblocks.iter_mut().filter(|(_, one)| one.journal.notes() != one.notes)
        {
            cursor.notes = cursor.journal.notes();
            let mut log = cursor.journal.log.lock();
            let unread = cursor.journal.take_unread();
            let gaits =
                instance.map(|one| Arc::clone(&one.attached.gaits.lock())).unwrap_or_default();
            let motion = |id, body: Body| {
                let gait = gaits.get(&id);
                let velocity =
                    gait.filter(|_| body.on_walkable()).map_or(body.velocity, |it| it.velocity);
                (Body { velocity, ..body }, gait.and_then(|it| it.waypoint))
            };
            let update = |one: &Instance| {
                one.read(id, |state| log.update(unread.as_ref(), &state.residents, motion))
            };
            if instance.and_then(update).is_none() {
                log.update::<()>(unread.as_ref(), &FxHashMap::default(), motion);
            }
            has_missed_departures |= cursor.change < log.forgotten;
            self.pending.extend(log.since(std::mem::replace(&mut cursor.change, log.latest)));
        }
        for cursor in self.landblocks.values().filter(|_| has_turned) {
            let log = cursor.journal.log.lock();
            let unlike =
                log.entries().filter(|(id, entry)| wanted(entry) != self.known.contains_key(id));
            self.pending.extend(unlike.map(|(&id, _)| id));
        }
        if has_missed_departures {
            let is_in_view = |id| {
                instance?.directory.home_of(id).filter(|home| self.landblocks.contains_key(home))
            };
            self.pending.extend(self.known.keys().filter(|&&id| is_in_view(id).is_none()));
        }
        self.pending.sort_unstable_by(|a, b| b.cmp(a));
        self.pending.dedup();
    }

    fn tell_of(
        &mut self,
        id: ObjectId,
        home: Option<LandblockId>,
        wanted: Wanted,
        news: &mut News,
    ) {
        let log = home
            .and_then(|home| self.landblocks.get(&home))
            .map(|cursor| cursor.journal.log.lock());
        match log.as_ref().map(|log| log.get(id)) {
            Some(None) => self.crossing.push(id),
            Some(Some(entry @ &Entry { ref object, motion: (body, waypoint), .. }))
                if wanted(entry) =>
            {
                match self.known.insert(id, Arc::clone(object)) {
                    Some(old) if old == *object => news.moved.push((id, body, waypoint)),
                    _ => news.objects.push(Seen { object: Object::clone(object), body, waypoint }),
                }
            }
            _ => news.gone.extend(self.known.remove(&id).map(|_| id)),
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.landblocks.clear();
        self.world.watchers.remove(&self.queue);
    }
}

impl News {
    /// Whether nothing has changed.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
