//! The door through which commands reach a world.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use footfall_physics::trace::Observer;
use footfall_physics::{LandblockId, Snapshot};
use rustc_hash::FxHashMap;

use crate::area::{Area, Stop, Tools, Zones};
use crate::visit::{Foothold, Gate, Start, Visit};
use crate::{Command, InstanceId, Refusal, Reply, Request, World, check};

/// Past this many instances a session forgets them all.
const INSTANCES_REMEMBERED: usize = 1024;

/// Carries out commands on one world, in the order given.
///
/// It holds scratch space and caches, and no lock between commands. Keep one for each stream or
/// thread: any number may work on a world at once, and those in different landblocks do not wait for
/// one another.
pub struct Session {
    world: Arc<World>,
    footholds: FxHashMap<InstanceId, Foothold>,
    tools: Tools,
}

impl Session {
    /// A session on `world`.
    pub fn new(world: Arc<World>) -> Self {
        Self { world, footholds: FxHashMap::default(), tools: Tools::default() }
    }

    /// Its world.
    pub fn world(&self) -> &Arc<World> {
        &self.world
    }

    /// Checks a command and carries it out. It blocks only to read geometry that is not in memory.
    pub fn execute(&mut self, request: &Request) -> Result<Reply, Refusal> {
        self.run(request, None)
    }

    /// As [`Self::execute`], telling `observer` all that the pipeline does.
    pub fn execute_observed(
        &mut self,
        request: &Request,
        observer: &mut dyn Observer,
    ) -> Result<Reply, Refusal> {
        self.run(request, Some(observer))
    }

    /// A copy of some landblocks of an instance as they are now, to question with no lock held. It
    /// knows no houses.
    pub fn snapshot(
        &mut self,
        instance: InstanceId,
        landblocks: &[LandblockId],
    ) -> Result<Snapshot, Refusal> {
        self.holding(instance, landblocks, |zones| {
            let mut snapshot = Snapshot::default();
            for zone in &zones.locked {
                if let Some(geometry) = &zone.geometry {
                    snapshot.insert(Arc::clone(geometry), zone.registry.clone());
                }
            }
            Ok(snapshot)
        })
    }

    /// Lends `ask` some landblocks of an instance, locked. If it answers that it needs another, it
    /// is run again with that one too.
    pub fn with_scene<T>(
        &mut self,
        instance: InstanceId,
        landblocks: &[LandblockId],
        mut ask: impl FnMut(&dyn footfall_physics::Scene) -> Result<T, footfall_physics::Unresolved>,
    ) -> Result<T, Refusal> {
        self.holding(instance, landblocks, |zones| Ok(ask(zones)?))
    }

    /// Does some work with these landblocks loaded and locked.
    fn holding<T>(
        &mut self,
        instance: InstanceId,
        landblocks: &[LandblockId],
        mut work: impl FnMut(&Zones) -> Result<T, Stop>,
    ) -> Result<T, Refusal> {
        self.visit(instance, None)?.within(Gate::Shared, Start::Nowhere, |area| {
            landblocks.iter().try_for_each(|&id| area.zones.layout(id).map(drop))?;
            work(&area.zones)
        })
    }

    fn run(
        &mut self,
        request: &Request,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Reply, Refusal> {
        check::time(request.time)?;
        self.set_time(request.time);
        if !matches!(request.command, Command::Tick { .. }) {
            self.world.clock().note(request.time);
        }
        if let Command::Report(_) = request.command {
            return self.judge(request);
        }
        if let Some(answer) = self.simulate(request) {
            return answer;
        }
        let (gate, start) = approach(&request.command);
        self.visit(request.instance, observer)?.within(gate, start, |area| {
            area.recorded(request, |area| area.carry_out(&request.command))
        })
    }

    /// Sets the time at which its changes happen.
    #[inline]
    pub(crate) fn set_time(&mut self, time: f64) {
        self.tools.now = time;
    }

    #[inline]
    pub(crate) fn visit<'s, 'o>(
        &'s mut self,
        instance: InstanceId,
        observer: Option<&'s mut (dyn Observer + 'o)>,
    ) -> Result<Visit<'s, 'o>, Refusal> {
        if self.footholds.len() > INSTANCES_REMEMBERED {
            self.footholds.clear();
        }
        let foothold = match self.footholds.entry(instance) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => vacant.insert(Foothold::new(self.world.instance(instance)?)),
        };
        Ok(Visit { world: &self.world, foothold, tools: &mut self.tools, observer })
    }
}

/// How a command passes the gate, and where it probably works.
#[inline]
pub(crate) fn approach(command: &Command) -> (Gate, Start) {
    match command {
        Command::Move { id, .. }
        | Command::Step { id, .. }
        | Command::Place { id, .. }
        | Command::Order { id, .. }
        | Command::Get(id) => (Gate::Shared, Start::HomeOf(*id)),
        Command::Report(claim) => (Gate::Shared, Start::HomeOf(claim.id)),
        Command::Notice(notice) => notice.approach(),
        Command::Query(query) => (Gate::Shared, query.start()),
        Command::Tick { .. } => (Gate::Shared, Start::Nowhere),
        Command::Update(update) if update.access.is_none() => {
            (Gate::Shared, Start::HomeOf(update.id))
        }
        Command::Update(update) => (Gate::Alone, Start::HomeOf(update.id)),
        Command::Remove(id) => (Gate::Alone, Start::HomeOf(*id)),
        Command::Spawn { spawn, .. } => {
            (Gate::Alone, Start::Landblock(spawn.at.position.cell.landblock()))
        }
        Command::Restore(restore) => (Gate::Alone, Start::Landblock(restore.landblock)),
        Command::LoadLandblock { landblock, .. } | Command::UnloadLandblock(landblock) => {
            (Gate::Alone, Start::Landblock(*landblock))
        }
    }
}

impl Area<'_, '_> {
    #[inline]
    fn carry_out(&mut self, command: &Command) -> Result<Reply, Stop> {
        let done = |()| Reply::Done;
        match command {
            Command::Move { id, to, velocity } => {
                self.move_to(*id, to, *velocity).map(Reply::Resolved)
            }
            Command::Step { id, dt, velocity } => {
                self.step(*id, *dt, *velocity).map(Reply::Resolved)
            }
            Command::Place { id, placement } => self.place(*id, placement).map(Reply::Resolved),
            Command::Query(query) => self.answer(query),
            Command::Order { .. } | Command::Tick { .. } => {
                unreachable!("a session hands these to the simulation")
            }
            Command::Report(_) => unreachable!("a session hands these to the judge"),
            Command::Notice(notice) => self.take_notice(notice),
            Command::Get(id) => self.describe(*id).map(|object| Reply::Object(Box::new(object))),
            Command::Spawn { spawn, replace } => self.spawn(spawn, *replace).map(done),
            Command::Update(update) => self.update(update).map(done),
            Command::Remove(id) => self.remove(*id).map(done),
            Command::LoadLandblock { landblock, objects, replace } => {
                self.load_landblock(*landblock, objects, *replace).map(done)
            }
            Command::UnloadLandblock(landblock) => self.unload_landblock(*landblock).map(done),
            Command::Restore(restore) => self.restore(restore).map(done),
        }
    }
}
