//! A session's way into one instance: finding zones, locking them in order, and trying again.

use std::sync::Arc;

use footfall_physics::trace::Observer;
use footfall_physics::{LandblockId, ObjectId};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::area::{Area, Stop, Tools, Zones};
use crate::instance::Instance;
use crate::zone::Zone;
use crate::{Refusal, World};

/// An instance, and what a session remembers of it. Threads that look here first share no memory
/// unless they share a landblock. Anything remembered is checked once its zone is locked.
pub(crate) struct Foothold {
    pub(crate) instance: Arc<Instance>,
    zones: FxHashMap<LandblockId, Arc<Mutex<Zone>>>,
    homes: FxHashMap<ObjectId, LandblockId>,
}

/// Past these many of each, a session forgets them all.
const ZONES_REMEMBERED: usize = 4096;
const HOMES_REMEMBERED: usize = 200_000;

/// How a command passes its instance's gate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gate {
    /// Beside others: it touches only the zones that it locks.
    Shared,
    /// Alone: it changes which objects exist, or whom a house admits.
    Alone,
}

/// Where a command expects to work. It is only a first guess.
#[derive(Clone, Copy)]
pub(crate) enum Start {
    Landblock(LandblockId),
    HomeOf(ObjectId),
    Nowhere,
}

/// One command's use of a foothold.
pub(crate) struct Visit<'s, 'o> {
    pub(crate) world: &'s World,
    pub(crate) foothold: &'s mut Foothold,
    pub(crate) tools: &'s mut Tools,
    pub(crate) observer: Option<&'s mut (dyn Observer + 'o)>,
}

impl Foothold {
    pub(crate) fn new(instance: Arc<Instance>) -> Self {
        Self { instance, zones: FxHashMap::default(), homes: FxHashMap::default() }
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
        let home = self.instance.home_of(id)?;
        self.homes.insert(id, home);
        Some(home)
    }

    /// Locks the zones, or names one that must first be looked up.
    #[inline]
    fn lock(&self, wanted: &[LandblockId]) -> Result<Zones<'_>, LandblockId> {
        let mut zones = Zones {
            instance: &self.instance,
            locked: SmallVec::new(),
            now: 0.0,
            history_seconds: 0.0,
            tap: None,
        };
        for &id in wanted {
            let mut zone = self.zones.get(&id).ok_or(id)?.lock();
            if zone.retired {
                return Err(id);
            }
            zone.used = true;
            zones.locked.push(zone);
        }
        Ok(zones)
    }

    fn look_up_zone(&mut self, id: LandblockId, wanted: &[LandblockId]) -> &Mutex<Zone> {
        if self.zones.len() >= ZONES_REMEMBERED {
            self.zones.retain(|id, _| wanted.contains(id));
        }
        self.zones.entry(id).insert_entry(self.instance.zone(id)).into_mut()
    }
}

impl Visit<'_, '_> {
    /// Runs `command` with the zones that it needs locked, as many times as it takes to learn which
    /// those are. Geometry is loaded with nothing held.
    #[inline]
    pub(crate) fn within<T>(
        &mut self,
        gate: Gate,
        start: Start,
        mut command: impl FnMut(&mut Area) -> Result<T, Stop>,
    ) -> Result<T, Refusal> {
        let mut wanted = SmallVec::<[LandblockId; 8]>::new();
        wanted.extend(self.foothold.first_guess(start));
        loop {
            let needed = match self.attempt(gate, &wanted, &mut command) {
                Attempt::Done(value) => return Ok(value),
                Attempt::Stopped(Stop::Refused(refusal)) => return Err(*refusal),
                Attempt::Stopped(Stop::Needs(id)) => id,
                Attempt::StaleZone(id) => {
                    self.foothold.look_up_zone(id, &wanted);
                    continue;
                }
                Attempt::StaleInstance => {
                    *self.foothold = Foothold::new(self.world.instance(self.foothold.instance.id)?);
                    continue;
                }
            };
            self.widen(&mut wanted, needed, start);
        }
    }

    #[inline]
    fn attempt<T>(
        &mut self,
        gate: Gate,
        wanted: &[LandblockId],
        command: &mut impl FnMut(&mut Area) -> Result<T, Stop>,
    ) -> Attempt<T> {
        let instance = &self.foothold.instance;
        let _shared = (gate == Gate::Shared).then(|| instance.shared());
        let _alone = (gate == Gate::Alone).then(|| instance.exclusive());
        if instance.is_retired() {
            return Attempt::StaleInstance;
        }
        let mut zones = match self.foothold.lock(wanted) {
            Ok(zones) => zones,
            Err(id) => return Attempt::StaleZone(id),
        };
        (zones.now, zones.tap) = (self.tools.now, self.world.recorders.tap());
        zones.history_seconds = self.world.history_seconds.get();
        let observer = self.observer.as_deref_mut();
        let mut area = Area { world: self.world, zones, tools: self.tools, observer };
        let done = command(&mut area);
        area.zones.settle();
        done.map_or_else(Attempt::Stopped, Attempt::Done)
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
                let geometry = self.world.shared.landblock(needed, &self.world.rules);
                self.foothold.look_up_zone(needed, wanted).lock().geometry = Some(geometry);
            }
        }
        if let Start::HomeOf(id) = start {
            self.foothold.look_up_home(id);
        }
        if let Some(observer) = &mut self.observer {
            observer.restart();
        }
    }
}

enum Attempt<T> {
    Done(T),
    Stopped(Stop),
    StaleZone(LandblockId),
    StaleInstance,
}
