//! Running transactions: finding landblocks, locking them in order, and trying again.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use footfall_physics::trace::Observer;
use footfall_physics::{LandblockId, ObjectId, Scratch};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::instance::SharedState;
use crate::{
    Abort, Attachments, Changes, Instance, InstanceId, LockedLandblocks, Models, Refusal, Store,
    Transaction,
};

/// Past these many of each, a connection forgets them all.
const INSTANCES_REMEMBERED: usize = 1024;
const LANDBLOCKS_REMEMBERED: usize = 4096;
const HOMES_REMEMBERED: usize = 200_000;

/// One thread's caches and working memory for one store. It holds no lock between transactions.
pub struct Connection<A: Attachments> {
    instances: FxHashMap<InstanceId, InstanceCache<A>>,
    scratch: Scratch,
    models: Models,
    changes: Changes<A::Object>,
}

/// An instance, and what a connection remembers of it. Threads that look here first share no memory
/// unless they share a landblock. Anything remembered is checked once its landblock is locked.
struct InstanceCache<A: Attachments> {
    instance: Arc<Instance<A>>,
    landblocks: FxHashMap<LandblockId, SharedState<A>>,
    homes: FxHashMap<ObjectId, LandblockId>,
}

/// How a transaction holds its instance's lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    /// Beside others: it touches only the landblocks that it locks.
    Shared,
    /// Alone: it changes which objects exist, or whom a house admits.
    Exclusive,
}

/// Where a transaction expects to work. It is only a first guess.
#[derive(Clone, Copy, Debug)]
pub enum Start {
    /// In this landblock.
    Landblock(LandblockId),
    /// Where this object stands.
    HomeOf(ObjectId),
    /// It needs no landblock, or cannot tell.
    Nowhere,
}

/// A connection's use of one instance, at one time.
pub struct InstanceHandle<'s, 'o, A: Attachments> {
    /// The pipeline's working memory.
    pub scratch: &'s mut Scratch,
    /// The models that the connection has used.
    pub models: &'s mut Models,
    /// The time of its transactions.
    pub now: f64,
    store: &'s Store<A>,
    cache: &'s mut InstanceCache<A>,
    changes: &'s mut Changes<A::Object>,
    observer: Option<&'s mut (dyn Observer + 'o)>,
}

enum Attempt<T> {
    Done(T),
    Aborted(Abort),
    StaleLandblock(LandblockId),
    StaleInstance,
}

impl<A: Attachments> Default for Connection<A> {
    fn default() -> Self {
        let (instances, scratch, models, changes) = Default::default();
        Self { instances, scratch, models, changes }
    }
}

impl<A: Attachments> Connection<A> {
    /// Opens an instance, which is created if need be, for transactions at the time `now`. Always give
    /// it the same store. `observer` is told all that their pipelines do.
    #[inline]
    pub fn open<'s, 'o>(
        &'s mut self,
        store: &'s Store<A>,
        instance: InstanceId,
        now: f64,
        observer: Option<&'s mut (dyn Observer + 'o)>,
    ) -> Result<InstanceHandle<'s, 'o, A>, Refusal> {
        let Self { instances, scratch, models, changes } = self;
        if instances.len() > INSTANCES_REMEMBERED {
            instances.clear();
        }
        let cache = match instances.entry(instance) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => vacant.insert(InstanceCache::new(store.instance(instance)?)),
        };
        Ok(InstanceHandle { scratch, models, store, now, cache, changes, observer })
    }

    /// Starts to fetch some objects that are about to move, as far as it remembers where they are. It
    /// waits for no lock.
    #[inline]
    pub fn prefetch(&self, movers: impl Iterator<Item = (InstanceId, ObjectId)>) {
        let home = |(instance, id)| {
            let cache = self.instances.get(&instance)?;
            Some((id, cache.landblocks.get(cache.homes.get(&id)?)?))
        };
        // Taking a lock waits for all earlier reads, so these go first and overlap.
        let homes: SmallVec<[_; 32]> = movers.filter_map(home).collect();
        for (id, state) in homes {
            state.try_lock().inspect(|state| state.prefetch(id));
        }
    }
}

impl<A: Attachments> InstanceCache<A> {
    fn new(instance: Arc<Instance<A>>) -> Self {
        Self { instance, landblocks: FxHashMap::default(), homes: FxHashMap::default() }
    }

    #[inline]
    fn first_guess(&mut self, start: Start) -> Option<LandblockId> {
        match start {
            Start::Landblock(id) => Some(id),
            Start::HomeOf(id) => self.homes.get(&id).copied().or_else(|| self.look_up_home(id)),
            Start::Nowhere => None,
        }
    }

    fn look_up_home(&mut self, id: ObjectId) -> Option<LandblockId> {
        if self.homes.len() >= HOMES_REMEMBERED {
            self.homes.clear();
        }
        let home = self.instance.directory.home_of(id)?;
        self.homes.insert(id, home);
        Some(home)
    }

    fn look_up(&mut self, id: LandblockId, wanted: &[LandblockId]) -> &SharedState<A> {
        if self.landblocks.len() >= LANDBLOCKS_REMEMBERED {
            self.landblocks.retain(|id, _| wanted.contains(id));
        }
        self.landblocks.entry(id).insert_entry(self.instance.landblock(id)).into_mut()
    }
}

impl<A: Attachments> InstanceHandle<'_, '_, A> {
    /// The instance.
    pub fn instance(&self) -> &Arc<Instance<A>> {
        &self.cache.instance
    }

    /// Runs `work` with the landblocks that it needs locked, as many times as it takes to learn which
    /// those are. Geometry is loaded with nothing held.
    #[inline]
    pub fn transact<T>(
        &mut self,
        lock: Lock,
        start: Start,
        mut work: impl FnMut(&mut Transaction<A>) -> Result<T, Abort>,
    ) -> Result<T, Refusal> {
        let mut wanted = SmallVec::<[LandblockId; 8]>::new();
        wanted.extend(self.cache.first_guess(start));
        loop {
            match self.attempt(lock, &wanted, &mut work) {
                Attempt::Done(value) => return Ok(value),
                Attempt::Aborted(Abort::Refused(refusal)) => return Err(*refusal),
                Attempt::Aborted(Abort::Needs(id)) => self.widen(&mut wanted, id, start),
                Attempt::StaleLandblock(id) => {
                    self.cache.look_up(id, &wanted);
                }
                Attempt::StaleInstance => {
                    *self.cache = InstanceCache::new(self.store.instance(self.cache.instance.id)?);
                }
            }
        }
    }

    #[inline]
    fn attempt<T>(
        &mut self,
        lock: Lock,
        wanted: &[LandblockId],
        work: &mut impl FnMut(&mut Transaction<A>) -> Result<T, Abort>,
    ) -> Attempt<T> {
        let (store, instance) = (self.store, &*self.cache.instance);
        let _shared = (lock == Lock::Shared).then(|| instance.shared());
        let _exclusive = (lock == Lock::Exclusive).then(|| instance.exclusive());
        if instance.is_retired() {
            return Attempt::StaleInstance;
        }
        self.changes.clear();
        let mut transaction = Transaction {
            store,
            landblocks: LockedLandblocks {
                instance,
                now: self.now,
                changes: self.changes,
                states: SmallVec::new(),
                rules: &store.rules,
                history_seconds: store.history_seconds.get(),
            },
            scratch: self.scratch,
            models: self.models,
            observer: self.observer.as_deref_mut(),
        };
        for &id in wanted {
            let state = self.cache.landblocks.get(&id).map(|state| state.lock());
            let Some(mut state) = state.filter(|state| !state.retired) else {
                return Attempt::StaleLandblock(id);
            };
            state.used = true;
            transaction.landblocks.states.push(state);
        }
        if store.is_damaged() {
            return Attempt::Aborted(Refusal::UnknownWorld(store.name.clone()).into());
        }
        work(&mut transaction).map_or_else(Attempt::Aborted, Attempt::Done)
    }

    /// Adds a landblock to those to lock. If it was among them already, it lacked its geometry.
    #[cold]
    fn widen(
        &mut self,
        wanted: &mut SmallVec<[LandblockId; 8]>,
        needed: LandblockId,
        start: Start,
    ) {
        match wanted.binary_search(&needed) {
            Err(index) => wanted.insert(index, needed),
            Ok(_) => {
                let geometry = self.store.geometry.landblock(needed, &self.store.rules);
                self.cache.look_up(needed, wanted).lock().geometry = Some(geometry);
            }
        }
        if let Start::HomeOf(id) = start {
            self.cache.look_up_home(id);
        }
        if let Some(observer) = &mut self.observer {
            observer.restart();
        }
    }
}
