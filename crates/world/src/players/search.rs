//! Judging a report with no lock held, in a copy of the world as it was when the report came.

use std::sync::{Arc, OnceLock};

use footfall_judge::{Case, Context, Ruling, Surroundings};
use footfall_physics::{
    Admission, Block, Landblock, LandblockId, ObjectId, Obstacle, Registry, Scene, Scratch,
};
use rustc_hash::FxHashMap;

use super::reports::checked;
use super::witness::bears_on_verdict;
use super::{Claim, Player, Terms};
use crate::area::{Area, Stop};
use crate::history::History;
use crate::recording::Restore;
use crate::visit::{Gate, Start};
use crate::{Command, Refusal, Reply, Request, Session, World, check};

/// A report that is yet to be judged, and the landblock that it names with the eight around.
///
/// What happens to the world meanwhile does not change its verdict. The player's own past is read
/// only when it is finished, so several of one player's can wait their turns.
pub struct Search {
    world: Arc<World>,
    request: Request,
    claim: Claim,
    terms: Arc<Terms>,
    is_mirror_finished: bool,
    zones: Vec<Copied>,
    /// When each object turned solid, and whether it admits the player.
    objects: FxHashMap<ObjectId, (f64, Admission)>,
}

struct Copied {
    id: LandblockId,
    /// Loaded only if the search gets there.
    geometry: OnceLock<Arc<Landblock>>,
    registry: Registry,
    history: History,
    saved: Restore,
}

impl Session {
    /// Copies what a report is judged in, and changes nothing.
    pub fn defer(&mut self, request: &Request) -> Result<Box<Search>, Refusal> {
        let Command::Report(claim) = &request.command else {
            return Err(Refusal::invalid("action", "only a report can be deferred"));
        };
        check::time(request.time)?;
        let claim = Claim { report: checked(&claim.report)?, ..**claim };
        let (world, home) = (Arc::clone(self.world()), claim.report.at.cell.landblock());
        let mut landblocks: Vec<_> = home.neighbours().chain([home]).collect();
        landblocks.sort_unstable();
        self.visit(request.instance, None)?.within(Gate::Shared, Start::Landblock(home), |area| {
            landblocks.iter().try_for_each(|&id| area.zones.zone(id).map(drop))?;
            let mut search = Box::new(Search {
                world: Arc::clone(&world),
                request: request.clone(),
                claim: claim.clone(),
                terms: world.court.terms(),
                is_mirror_finished: world.court.is_finished(),
                objects: FxHashMap::default(),
                zones: Vec::new(),
            });
            landblocks.iter().try_for_each(|&id| search.copy_in(area, id))?;
            search.note_object(area, claim.id);
            Ok(search)
        })
    }
}

impl Search {
    fn copy_in(&mut self, area: &Area, id: LandblockId) -> Result<(), Stop> {
        let zone = area.zones.zone(id)?;
        let registry = zone.registry.only(|object| bears_on_verdict(object, &self.claim));
        let (history, saved) = (zone.history.clone(), area.save_setting(zone, &self.claim));
        saved.objects.iter().for_each(|saved| self.note_object(area, saved.object.profile.id));
        self.zones.push(Copied { id, geometry: OnceLock::new(), registry, history, saved });
        Ok(())
    }

    fn note_object(&mut self, area: &Area, id: ObjectId) {
        let changed = area.zones.instance.directory.get(&id).map(|listing| listing.solid_since);
        let admission = area.zones.admission(id, self.claim.id);
        self.objects.extend(changed.map(|changed| (id, (changed, admission))));
    }

    /// Judges the report, for as long as that takes, and commits the ruling through `session`.
    pub fn finish(mut self, session: &mut Session) -> Result<Reply, Refusal> {
        let (id, instance, time) = (self.claim.id, self.request.instance, self.request.time);
        let (gate, start) = (Gate::Shared, Start::HomeOf(id));
        session.set_time(time);
        loop {
            let (body, before) = session.visit(instance, None)?.within(gate, start, |area| {
                let resident = area.zones.resident("id", id)?;
                Ok((resident.obstacle.clone(), resident.as_player(time)))
            })?;
            let ruling = match self.rule(&body, &before) {
                Ok(ruling) => ruling,
                // A long stride reaches further, where the world is taken as it is now.
                Err(far) => {
                    let mut visit = session.visit(instance, None)?;
                    visit.within(gate, Start::Landblock(far), |area| self.copy_in(area, far))?;
                    continue;
                }
            };
            let reply = session.visit(instance, None)?.within(gate, start, |area| {
                if area.zones.resident("id", id)?.as_player(time) != before {
                    return Ok(None);
                }
                self.used().try_for_each(|zone| area.zones.layout(zone.id).map(drop))?;
                area.enter(&self.request, &self.claim, &ruling, Some(&self)).map(Some)
            })?;
            // Otherwise another caller has teleported the player meanwhile.
            if let Some(reply) = reply {
                return Ok(reply);
            }
        }
    }

    fn rule(&self, body: &Obstacle, before: &Player) -> Result<Ruling, LandblockId> {
        let context = Context {
            surroundings: self,
            rules: &self.world.rules,
            tolerances: &self.terms.tolerances,
            actor: body.into(),
            time: self.request.time,
        };
        let (Claim { report, explain, .. }, policy) = (&self.claim, &self.terms.policy);
        let case = Case { context, policy, report, explain: *explain };
        case.judge_to_the_end(before, &mut Scratch::default())
    }

    fn used(&self) -> impl Iterator<Item = &Copied> {
        self.zones.iter().filter(|zone| zone.geometry.get().is_some())
    }

    /// The landblocks that it has looked at, as they were.
    pub(super) fn setting(&self) -> Vec<Restore> {
        self.used().map(|zone| zone.saved.clone()).collect()
    }

    /// Whether anything that it has looked at has changed since.
    pub(super) fn is_outdated(&self, area: &Area) -> bool {
        self.used().any(|copied| {
            !area
                .zones
                .zone(copied.id)
                .is_ok_and(|zone| area.save_setting(zone, &self.claim) == copied.saved)
        })
    }

    fn zone(&self, id: LandblockId) -> Option<&Copied> {
        self.zones.iter().find(|zone| zone.id == id)
    }
}

impl Scene for Search {
    #[inline]
    fn block(&self, id: LandblockId) -> Option<Block<'_>> {
        let (zone, world) = (self.zone(id)?, &self.world);
        let landblock = zone.geometry.get_or_init(|| world.shared.landblock(id, &world.rules));
        Some(Block { landblock, registry: &zone.registry })
    }

    fn admission(&self, house: ObjectId, _: ObjectId) -> Admission {
        self.objects.get(&house).map_or(Admission::NoSuchHouse, |&(_, admission)| admission)
    }
}

impl Surroundings for Search {
    fn changed_at(&self, id: ObjectId) -> f64 {
        self.objects.get(&id).map_or(f64::MIN, |&(since, _)| since)
    }

    fn former_objects(&self, landblock: LandblockId, since: f64) -> Vec<&Obstacle> {
        self.zone(landblock).map(|zone| zone.history.since(since)).unwrap_or_default()
    }

    fn is_mirror_finished(&self) -> bool {
        self.is_mirror_finished
    }

    fn is_mirrored(&self, landblock: LandblockId) -> bool {
        match self.zone(landblock).and_then(|zone| zone.saved.judging.as_ref()) {
            Some(judging) => judging.mirrored,
            None => self.world.court.is_mirrored(self.request.instance, landblock),
        }
    }
}
