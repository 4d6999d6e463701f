//! What happens around a command while its world is being recorded.

use std::mem::take;
use std::sync::Arc;

use footfall_physics::{CellId, Layout, ObjectId, Resolution};
use smallvec::SmallVec;

use super::{Attached, Backlog, Restore, Scope};
use crate::area::{Area, Stop, Zones};
use crate::players::Court;
use crate::session::approach;
use crate::visit::Start;
use crate::{Command, InstanceId, Query, Reply, Request};

/// The recorders that a command has seen, and what it has changed that they have yet to learn.
pub(crate) struct Tap {
    attached: Arc<[Attached]>,
    objects: Vec<ObjectId>,
    /// The cells that those objects were in before.
    cells: Vec<CellId>,
}

impl Tap {
    pub(super) fn new(attached: Arc<[Attached]>) -> Self {
        Self { attached, objects: Vec::new(), cells: Vec::new() }
    }
}

impl Area<'_, '_> {
    /// Has `run` do just what `request` says, and records that wherever it is in scope.
    #[inline]
    pub(crate) fn recorded(
        &mut self,
        request: &Request,
        run: impl FnOnce(&mut Self) -> Result<Reply, Stop>,
    ) -> Result<Reply, Stop> {
        let takers = match self.zones.tap {
            Some(_) => Some(self.zones.prepare(request, &self.world.court)?),
            None => None,
        };
        let reply = run(self)?;
        if let Some(takers) = takers {
            self.zones.hand_over(&takers, request, &reply);
        }
        Ok(reply)
    }

    /// A step that the simulation takes, recorded as a caller's would be.
    #[inline]
    pub(crate) fn recorded_step(&mut self, id: ObjectId, dt: f32) -> Result<Resolution, Stop> {
        if self.zones.tap.is_none() {
            return self.step(id, dt, None);
        }
        let command = Command::Step { id, dt, velocity: None };
        let request = Request { instance: self.zones.instance.id, time: self.zones.now, command };
        let takers = self.zones.prepare(&request, &self.world.court)?;
        let resolution = self.step(id, dt, None)?;
        self.zones.hand_over(&takers, &request, &Reply::Resolved(resolution.clone()));
        Ok(resolution)
    }
}

/// The recorders that take a command, each with its reel. One without has no room for it.
pub(crate) type Takers = SmallVec<[(Attached, Option<u64>); 2]>;

impl Zones<'_> {
    /// Notes that an object is about to change. Whatever changes one must call this first.
    #[inline]
    pub(crate) fn touch(&mut self, id: ObjectId) {
        if let Some(tap) = &mut self.tap {
            tap.objects.push(id);
            let resident = self.locked.iter().find_map(|zone| zone.residents.get(&id));
            tap.cells.extend(resident.iter().flat_map(|resident| &resident.cells));
        }
    }

    /// Tells the recorders of changes that no recorded command made. Call it before unlocking.
    #[inline]
    pub(crate) fn settle(&mut self) {
        if self.tap.is_some() {
            self.settle_apart_from(&[]);
        }
    }

    /// Finds who takes a command, and brings them up to date on the locked zones.
    #[cold]
    fn prepare(&mut self, request: &Request, court: &Court) -> Result<Takers, Stop> {
        self.settle();
        let subject = request.command.subject();
        let court = matches!(request.command, Command::Report(_)).then_some(court);
        let attached = self.tap.as_ref().map(|tap| Arc::clone(&tap.attached)).unwrap_or_default();
        let mut takers = Takers::new();
        for taker in attached.iter() {
            if !self.is_in(&taker.scope, subject.as_slice()) {
                continue;
            }
            let reel = taker.recorder.reel();
            if let Some(reel) = reel {
                self.catch_up(taker, reel, court);
                self.require_guards(taker)?;
                self.note_newcomer(taker, reel, request);
            }
            takers.push((taker.clone(), reel));
        }
        Ok(takers)
    }

    #[cold]
    fn hand_over(&mut self, takers: &Takers, request: &Request, reply: &Reply) {
        for (Attached { recorder, .. }, reel) in takers {
            match *reel {
                Some(reel) => recorder.record(reel, as_replayed(request), reply.clone()),
                None => recorder.lose(),
            }
        }
        self.settle_apart_from(takers);
    }

    #[cold]
    fn settle_apart_from(&mut self, takers: &[(Attached, Option<u64>)]) {
        let Some(tap) = self.tap.as_mut().filter(|tap| !tap.objects.is_empty()) else { return };
        let (objects, mut cells) = (take(&mut tap.objects), take(&mut tap.cells));
        let attached = Arc::clone(&tap.attached);
        for zone in &self.locked {
            let residents = objects.iter().filter_map(|id| zone.residents.get(id));
            cells.extend(residents.flat_map(|resident| &resident.cells));
        }
        let taker = |id| takers.iter().find(|(taker, _)| taker.id == id);
        for zone in &mut self.locked {
            let (id, residents) = (zone.id, zone.residents.len());
            zone.backlogs.retain_mut(|backlog| {
                if !matches!(taker(backlog.recorder), Some((_, Some(_)))) {
                    backlog.objects.extend(&objects);
                    backlog.cells.extend(cells.iter().filter(|cell| cell.landblock() == id));
                }
                backlog.is_worth_keeping(residents)
                    && attached.iter().any(|one| one.id == backlog.recorder)
            });
        }
        // What a recorder asked to see is shown now, since no command of its own may follow.
        for other in attached.iter().filter(|other| taker(other.id).is_none()) {
            if self.is_in(&other.scope, &objects) {
                match other.recorder.reel() {
                    Some(reel) => self.catch_up(other, reel, None),
                    None => other.recorder.lose(),
                }
            }
        }
    }

    fn is_in(&self, scope: &Scope, objects: &[ObjectId]) -> bool {
        scope.instance.is_none_or(|id| id == self.instance.id)
            && scope.landblock.is_none_or(|id| self.zone(id).is_ok())
            && scope.object.is_none_or(|id| objects.contains(&id))
    }

    /// Records whatever a reel lacks of each locked zone, and of a `court` if one is given.
    fn catch_up(&mut self, to: &Attached, reel: u64, court: Option<&Court>) {
        let (instance, time) = (self.instance, self.now);
        for zone in &mut self.locked {
            let own = zone.backlogs.iter().position(|backlog| backlog.recorder == to.id);
            let known = own.map(|at| zone.backlogs.swap_remove(at)).filter(|b| b.reel == reel);
            let mut restore = match &known {
                Some(backlog) => zone.save_part(instance, &backlog.objects, &backlog.cells),
                None => zone.save(instance),
            };
            let mut backlog = known.unwrap_or_else(|| Backlog::new(to.id, reel));
            backlog.objects.clear();
            backlog.cells.clear();
            if backlog.guards.is_none() {
                backlog.guards = zone.geometry.as_ref().map(|geometry| guards(geometry.layout()));
            }
            let guards = backlog.guards.iter().flatten().copied();
            let absent: Vec<_> = guards.filter(|&id| instance.home_of(id).is_none()).collect();
            if absent != backlog.absent {
                restore.absent.clone_from(&absent);
                backlog.absent = absent;
            }
            if let Some(court) = court.filter(|court| backlog.judging != Some(court.revision())) {
                backlog.judging = Some(court.revision());
                restore.judging = Some(court.save(instance.id, zone.id));
            }
            if court.is_some()
                && backlog.history.replace(zone.history.revision) != Some(zone.history.revision)
            {
                restore.history = Some(zone.save_history());
            }
            zone.backlogs.push(backlog);
            if restore != Restore::nothing(zone.id) {
                to.restore(reel, instance.id, time, restore);
            }
        }
    }

    /// A replay may still hold a player who left unrecorded, and would take an arrival for a return.
    fn note_newcomer(&self, to: &Attached, reel: u64, request: &Request) {
        if let (Command::Notice(_), Some(zone)) = (&request.command, self.locked.first())
            && let Some(id) = request.command.subject()
            && self.instance.home_of(id).is_none()
        {
            let restore = Restore { absent: vec![id], ..Restore::nothing(zone.id) };
            to.restore(reel, request.instance, request.time, restore);
        }
    }

    /// A move may ask a house that stands in another landblock, so that must be recorded too.
    fn require_guards(&self, of: &Attached) -> Result<(), Stop> {
        let backlogs = self.locked.iter().flat_map(|zone| &zone.backlogs);
        let guards =
            backlogs.filter(|b| b.recorder == of.id).flat_map(|b| b.guards.iter().flatten());
        let mut homes = guards.filter_map(|&house| self.instance.home_of(house));
        homes.try_for_each(|home| self.zone(home).map(drop))
    }
}

impl Attached {
    fn restore(&self, reel: u64, instance: InstanceId, time: f64, restore: Restore) {
        let command = Command::Restore(Box::new(restore));
        self.recorder.record(reel, Request { instance, time, command }, Reply::Done);
    }
}

impl Command {
    /// The object that it is about.
    pub fn subject(&self) -> Option<ObjectId> {
        match (self, approach(self).1) {
            (_, Start::HomeOf(id)) => Some(id),
            (Self::Spawn { spawn, .. }, _) => Some(spawn.object.profile.id),
            (Self::Query(query), _) => match &**query {
                Query::Move { object, .. }
                | Query::Step { object, .. }
                | Query::Place { object, .. }
                | Query::Cells { object, .. } => Some(object.profile.id),
                Query::Camera { viewer, .. } => *viewer,
                _ => None,
            },
            _ => None,
        }
    }
}

/// The houses that guard a landblock's cells.
fn guards(layout: &Layout) -> Vec<ObjectId> {
    let outdoors = layout.id().land_cells().filter_map(|cell| layout.restriction(cell));
    let mut houses: Vec<_> =
        outdoors.chain(layout.rooms().filter_map(|r| r.restriction())).collect();
    houses.sort_unstable();
    houses.dedup();
    houses
}

/// The request for a replay, whose world may still hold an object that was removed unrecorded.
fn as_replayed(request: &Request) -> Request {
    let mut request = request.clone();
    if let Command::Spawn { replace, .. } = &mut request.command {
        *replace = true;
    }
    request
}
