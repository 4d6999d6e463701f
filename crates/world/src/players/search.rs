//! Judging a report with no lock held, in a copy of the world as it was when the report came.

use std::sync::{Arc, OnceLock};

use footfall_judge::{Case, Ruling, Surroundings};
use footfall_physics::{
    Admission, Block, Landblock, LandblockId, ObjectId, Obstacle, Registry, Scene, Scratch,
};
use rustc_hash::FxHashMap;

use super::reports::checked;
use super::witness::bears_on_verdicts;
use super::{Claim, Player, Report, Terms};
use crate::area::{Area, Stop};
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
    zones: Vec<Copied>,
    /// When each object turned solid, and whether it admits the player.
    objects: FxHashMap<ObjectId, (f64, Admission)>,
}

struct Copied {
    id: LandblockId,
    /// Loaded only if the search gets there.
    geometry: OnceLock<Arc<Landblock>>,
    registry: Registry,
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
            let copy = |&id: &LandblockId| area.copy(id);
            let zones = landblocks.iter().map(copy).collect::<Result<Vec<_>, _>>()?;
            let saved = zones.iter().flat_map(|zone| &zone.saved.objects);
            let objects = saved.map(|saved| {
                let id = saved.object.profile.id;
                (id, (saved.solid_since, area.zones.admission(id, claim.id)))
            });
            Ok(Box::new(Search {
                world: Arc::clone(&world),
                request: request.clone(),
                claim: claim.clone(),
                terms: world.court.terms(),
                objects: objects.collect(),
                zones,
            }))
        })
    }
}

impl Area<'_, '_> {
    fn copy(&self, id: LandblockId) -> Result<Copied, Stop> {
        let (zone, mut registry) = (self.zones.zone(id)?, Registry::new(id));
        for cell in zone.registry.cells() {
            let kept = zone.registry.shadows(cell).filter(|object| bears_on_verdicts(object));
            registry.set_shadows(cell, &kept.cloned().collect::<Vec<_>>());
        }
        Ok(Copied { id, geometry: OnceLock::new(), registry, saved: self.save_setting(zone) })
    }
}

impl Search {
    /// Cuts its budget to `moves`, for a player who has too many searches waiting.
    pub fn hurry(&mut self, moves: u32) {
        let budget = &mut Arc::make_mut(&mut self.terms).tolerances.search_moves;
        *budget = moves.min(*budget);
        for judging in self.zones.iter_mut().filter_map(|zone| zone.saved.judging.as_mut()) {
            judging.terms = Arc::clone(&self.terms);
        }
    }

    /// Judges the report, for as long as that takes, and commits the ruling through `session`.
    pub fn finish(self, session: &mut Session) -> Result<Reply, Refusal> {
        let (id, instance, time) = (self.claim.id, self.request.instance, self.request.time);
        let (gate, start) = (Gate::Shared, Start::HomeOf(id));
        session.set_time(time);
        loop {
            let (body, before) = session.visit(instance, None)?.within(gate, start, |area| {
                let resident = area.zones.resident("id", id)?;
                Ok((resident.obstacle.clone(), resident.as_player(time)))
            })?;
            let ruling = self.rule(&body, &before, &self.claim.report);
            let reply = session.visit(instance, None)?.within(gate, start, |area| {
                if area.zones.resident("id", id)?.as_player(time) != before {
                    return Ok(None);
                }
                self.used().try_for_each(|zone| area.zones.layout(zone.id).map(drop))?;
                area.enter(&self.request, id, &ruling, Some(&self)).map(Some)
            })?;
            // Otherwise another caller has teleported the player meanwhile.
            if let Some(reply) = reply {
                return Ok(reply);
            }
        }
    }

    fn rule(&self, body: &Obstacle, before: &Player, report: &Report) -> Ruling {
        let case = Case {
            surroundings: self,
            rules: &self.world.rules,
            tolerances: &self.terms.tolerances,
            policy: &self.terms.policy,
            actor: body.into(),
            report,
            time: self.request.time,
            explain: self.claim.explain,
        };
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
            !area.zones.zone(copied.id).is_ok_and(|zone| area.save_setting(zone) == copied.saved)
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
    fn solid_since(&self, id: ObjectId) -> f64 {
        self.objects.get(&id).map_or(f64::MAX, |&(since, _)| since)
    }

    fn is_mirrored(&self, landblock: LandblockId) -> bool {
        match self.zone(landblock).and_then(|zone| zone.saved.judging.as_ref()) {
            Some(judging) => judging.mirrored,
            None => self.world.court.is_mirrored(self.request.instance, landblock),
        }
    }
}
