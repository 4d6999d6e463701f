//! Judging a report with no lock held, in a copy of the world as it was when the report came.

use std::sync::Arc;

use footfall_judge::{Case, Context, Player, Ruling, Surroundings};
use footfall_physics::{Admission, Block, LandblockId, ObjectId, Obstacle, Scene, Scratch};
use footfall_world::{Abort, Lock, Refusal, Snapshot, Start};

use super::players::as_player;
use super::reports::{CopiedScene, checked, commit};
use super::violations::{bears_on_verdict, save_for_verdict};
use crate::command::{PlayerReport, Reply, Request, Restore, Terms};
use crate::recording;
use crate::state::{LockedLandblocks, Transaction};
use crate::transactor::Transactor;
use crate::world::World;

/// A report that is yet to be judged, and the landblock that it names with the eight around.
///
/// What happens to the world meanwhile does not change its verdict. The player's own past is read
/// only when it is finished, so several of one player's can wait their turns.
pub struct Search {
    request: Request,
    asked: PlayerReport,
    terms: Arc<Terms>,
    is_mirror_finished: bool,
    snapshot: Snapshot,
    /// The same landblocks, as a violation's capture holds them.
    saved: Vec<Restore>,
}

/// A search's copy of the world, as the judge sees it.
struct CopiedSurroundings<'a> {
    search: &'a Search,
    world: &'a World,
}

impl Search {
    /// The request whose report it judges.
    pub fn request(&self) -> &Request {
        &self.request
    }

    pub(crate) fn begin(
        transactor: &mut Transactor,
        request: &Request,
        asked: &PlayerReport,
    ) -> Result<Box<Self>, Refusal> {
        let asked = PlayerReport { report: checked(&asked.report)?, ..*asked };
        let (world, home) = (transactor.world, asked.report.at.cell.landblock());
        let mut around: Vec<_> = home.neighbours().chain([home]).collect();
        around.sort_unstable();
        transactor.transact(Lock::Shared, Start::Landblock(home), |tx| {
            around.iter().try_for_each(|&id| tx.landblocks.get(id).map(drop))?;
            let mut search = Box::new(Self {
                request: request.clone(),
                asked: asked.clone(),
                terms: world.judge.terms(),
                is_mirror_finished: world.judge.is_finished(),
                snapshot: world.empty_snapshot(),
                saved: Vec::new(),
            });
            around.iter().try_for_each(|&id| search.copy(world, &tx.landblocks, id))?;
            Ok(search)
        })
    }

    fn copy(
        &mut self,
        world: &World,
        from: &LockedLandblocks,
        id: LandblockId,
    ) -> Result<(), Abort> {
        let saved = save_for_verdict(world, from.instance, from.get(id)?, &self.asked);
        let objects = saved.objects.iter().map(|saved| saved.object.profile.id);
        self.snapshot.copy(from, id, |all| all.only(|one| bears_on_verdict(one, &self.asked)))?;
        self.snapshot.copy_past(from, id, objects.chain([self.asked.id]))?;
        self.saved.push(saved);
        Ok(())
    }

    /// Judges the report, for as long as that takes, and commits the ruling.
    pub(crate) fn finish(mut self, transactor: &mut Transactor) -> Result<Reply, Refusal> {
        let (world, id, time) = (transactor.world, self.asked.id, self.request.time);
        let (lock, start) = (Lock::Shared, Start::HomeOf(id));
        loop {
            let (body, before) = transactor.transact(lock, start, |tx| {
                let resident = tx.landblocks.resident("id", id)?;
                Ok((resident.obstacle.clone(), as_player(resident, time)))
            })?;
            let ruling = match self.rule(world, &body, &before) {
                Ok(ruling) => ruling,
                // A long stride reaches further, where the world is taken as it is now.
                Err(far) => {
                    let start = Start::Landblock(far);
                    transactor.transact(lock, start, |tx| self.copy(world, &tx.landblocks, far))?;
                    continue;
                }
            };
            let reply = transactor.transact(lock, start, |tx| {
                let is_unchanged = as_player(tx.landblocks.resident("id", id)?, time) == before;
                is_unchanged.then(|| self.commit(world, tx, &ruling)).transpose()
            })?;
            // Otherwise another caller has teleported the player meanwhile.
            if let Some(reply) = reply {
                return Ok(reply);
            }
        }
    }

    fn rule(&self, world: &World, body: &Obstacle, before: &Player) -> Result<Ruling, LandblockId> {
        let context = Context {
            surroundings: &CopiedSurroundings { search: self, world },
            rules: world.rules(),
            tolerances: &self.terms.tolerances,
            actor: body.into(),
            time: self.request.time,
        };
        let (PlayerReport { report, explain, .. }, policy) = (&self.asked, &self.terms.policy);
        let case = Case { context, policy, report, explain: *explain };
        case.judge_to_the_end(before, &mut Scratch::default())
    }

    fn commit(&self, world: &World, tx: &mut Transaction, ruling: &Ruling) -> Result<Reply, Abort> {
        let used: Vec<_> =
            self.saved.iter().filter(|one| self.snapshot.has_used(one.landblock)).collect();
        let mut is_outdated = false;
        for &saved in &used {
            let locked = &tx.landblocks;
            locked.layout(saved.landblock)?;
            is_outdated |= recording::is_recorded(locked)
                && save_for_verdict(
                    world,
                    locked.instance,
                    locked.get(saved.landblock)?,
                    &self.asked,
                ) != *saved;
        }
        let copy = CopiedScene { landblocks: &used, is_outdated };
        commit(world, tx, (&self.request, &self.asked), ruling, Some(copy))
    }
}

impl Scene for CopiedSurroundings<'_> {
    #[inline]
    fn block(&self, id: LandblockId) -> Option<Block<'_>> {
        self.search.snapshot.block(id)
    }

    fn admission(&self, house: ObjectId, player: ObjectId) -> Admission {
        self.search.snapshot.admission(house, player)
    }
}

impl Surroundings for CopiedSurroundings<'_> {
    fn changed_at(&self, id: ObjectId) -> f64 {
        self.search.snapshot.solid_since(id).unwrap_or(f64::MIN)
    }

    fn former_objects(&self, landblock: LandblockId, since: f64) -> Vec<&Obstacle> {
        self.search
            .snapshot
            .history(landblock)
            .map(|history| history.since(since))
            .unwrap_or_default()
    }

    fn is_mirror_finished(&self) -> bool {
        self.search.is_mirror_finished
    }

    fn is_mirrored(&self, landblock: LandblockId) -> bool {
        let saved = self.search.saved.iter().find(|saved| saved.landblock == landblock);
        match saved.and_then(|saved| saved.judging.as_ref()) {
            Some(judging) => judging.mirrored,
            None => self.world.judge.is_mirrored(self.search.request.instance, landblock),
        }
    }
}
