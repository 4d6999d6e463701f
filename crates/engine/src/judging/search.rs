//! Judging a report with no lock held, in a copy of the world as it was when the report came.

use std::sync::Arc;

use footfall_judge::{Case, Context, Player, Ruling};
use footfall_physics::{CellId, LandblockId, Obstacle, Scratch};
use footfall_world::{Abort, Lock, Refusal, Snapshot, Start};

use super::players::as_player;
use super::reports::{CopiedScene, checked, commit};
use super::surroundings::CopiedSurroundings;
use super::violations::bears_on_verdict;
use crate::command::{Judging, PlayerReport, Reply, Request, Restore, Saved, Shadows, Terms};
use crate::copies::{Copies, OBJECT_BYTES, is_current};
use crate::state::{LockedLandblocks, Transaction};
use crate::transactor::Transactor;
use crate::world::World;
use crate::{pacer, recording};

/// A report that is yet to be judged, and the landblock that it names with the eight around.
///
/// What happens to the world meanwhile does not change its verdict. The player's own past is read
/// only when it is finished, so several of one player's can wait their turns.
pub struct Search {
    request: Request,
    asked: PlayerReport,
    terms: Arc<Terms>,
    is_mirror_finished: bool,
    fixtures: Copies,
    /// Those of the copied landblocks that were mirrored.
    mirrored: Vec<LandblockId>,
    creatures: Vec<Creature>,
    /// When the player's own body or rights had last changed.
    own_change: Option<f64>,
}

/// A creature near the claim, as one landblock has it.
struct Creature {
    obstacle: Obstacle,
    cells: Vec<CellId>,
    solid_since: f64,
}

impl Search {
    /// The request whose report it judges.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// About how much memory it has taken. What it shares with earlier ones is not counted.
    pub fn bytes(&self) -> usize {
        (1 + self.creatures.len()) * OBJECT_BYTES + self.fixtures.new_bytes
    }

    pub(crate) fn begin(
        transactor: &mut Transactor,
        request: &Request,
        asked: &PlayerReport,
    ) -> Result<Box<Self>, Refusal> {
        let asked = PlayerReport { report: checked(&asked.report)?, ..*asked };
        let (world, home) = (transactor.world, asked.report.at.cell.landblock());
        transactor.transact(Lock::Shared, Start::Landblock(home), |tx| {
            let fixtures = Copies::around(world, &mut tx.landblocks, home)?;
            let ids: Vec<_> = fixtures.landblocks.iter().map(|copy| copy.saved.landblock).collect();
            let mut search = Box::new(Self {
                request: request.clone(),
                asked: asked.clone(),
                terms: world.judge.terms(),
                is_mirror_finished: world.judge.is_finished(),
                fixtures,
                mirrored: Vec::new(),
                creatures: Vec::new(),
                own_change: tx.landblocks.instance.directory.solid_since(asked.id),
            });
            ids.into_iter().try_for_each(|id| search.copy_the_rest(world, &tx.landblocks, id))?;
            Ok(search)
        })
    }

    /// Copies what is not shared of a landblock.
    fn copy_the_rest(
        &mut self,
        world: &World,
        from: &LockedLandblocks,
        id: LandblockId,
    ) -> Result<(), Abort> {
        self.creatures.extend(self.creatures_in(from, id)?);
        self.mirrored.extend(world.judge.is_mirrored(from.instance.id, id).then_some(id));
        Ok(())
    }

    /// In order of id.
    fn creatures_in(
        &self,
        from: &LockedLandblocks,
        id: LandblockId,
    ) -> Result<Vec<Creature>, Abort> {
        let registry = &from.get(id)?.registry;
        let is_near = |one: &&Obstacle| {
            one.profile().kind.is_creature() && bears_on_verdict(one, &self.asked)
        };
        let mut near: Vec<_> = registry.obstacles().filter(is_near).collect();
        near.sort_unstable_by_key(|one| one.profile().id);
        let copy = |one: &Obstacle| Creature {
            obstacle: one.clone(),
            cells: registry.cells_of(one.profile().id).to_vec(),
            solid_since: from.instance.directory.solid_since(one.profile().id).unwrap_or(f64::MIN),
        };
        Ok(near.into_iter().map(copy).collect())
    }

    fn creatures_of(&self, id: LandblockId) -> impl Iterator<Item = &Creature> {
        self.creatures.iter().filter(move |one| one.cells.iter().any(|cell| cell.landblock() == id))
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
            let snapshot = self.snapshot(world);
            let ruling = self.rule(transactor, &snapshot, &body, &before);
            pacer::proceed(transactor.pacer)?;
            let ruling = match ruling {
                Ok(ruling) => ruling,
                // A long stride reaches further, where the world is taken as it is now.
                Err(far) => {
                    transactor.transact(lock, Start::Landblock(far), |tx| {
                        self.fixtures.add(world, &mut tx.landblocks, far)?;
                        self.copy_the_rest(world, &tx.landblocks, far)
                    })?;
                    continue;
                }
            };
            let reply = transactor.transact(lock, start, |tx| {
                let is_unchanged = as_player(tx.landblocks.resident("id", id)?, time) == before;
                is_unchanged.then(|| self.commit(world, tx, &snapshot, &ruling)).transpose()
            })?;
            // Otherwise another caller has teleported the player meanwhile.
            if let Some(reply) = reply {
                return Ok(reply);
            }
        }
    }

    fn snapshot(&self, world: &World) -> Snapshot {
        let mut snapshot = self.fixtures.snapshot(world);
        let mut creatures: Vec<_> = self.creatures.iter().collect();
        creatures.sort_by_key(|one| one.obstacle.profile().id);
        for copies in creatures.chunk_by(|a, b| a.obstacle.profile().id == b.obstacle.profile().id)
        {
            let cells: Vec<_> = copies.iter().flat_map(|copy| &copy.cells).copied().collect();
            snapshot.register(&copies[0].obstacle, &cells);
        }
        snapshot
    }

    fn rule(
        &self,
        transactor: &Transactor,
        snapshot: &Snapshot,
        body: &Obstacle,
        before: &Player,
    ) -> Result<Ruling, LandblockId> {
        let world = transactor.world;
        let creatures =
            self.creatures.iter().map(|one| (one.obstacle.profile().id, one.solid_since));
        let is_mirrored = |id| match self.fixtures.has(id) {
            true => self.mirrored.contains(&id),
            false => world.judge.is_mirrored(self.request.instance, id),
        };
        let surroundings = CopiedSurroundings {
            snapshot,
            creatures: creatures.chain(self.own_change.map(|time| (self.asked.id, time))).collect(),
            is_mirror_finished: self.is_mirror_finished,
            is_mirrored: &is_mirrored,
            pacer: transactor.pacer,
            looks_left: Default::default(),
        };
        let context = Context {
            surroundings: &surroundings,
            rules: world.rules(),
            tolerances: &self.terms.tolerances,
            actor: body.into(),
            time: self.request.time,
        };
        let (PlayerReport { report, explain, .. }, policy) = (&self.asked, &self.terms.policy);
        let case = Case { context, policy, report, explain: *explain };
        case.judge_to_the_end(before, &mut Scratch::default())
    }

    fn commit(
        &self,
        world: &World,
        tx: &mut Transaction,
        snapshot: &Snapshot,
        ruling: &Ruling,
    ) -> Result<Reply, Abort> {
        let used = || {
            self.fixtures.landblocks.iter().filter(|copy| snapshot.has_used(copy.saved.landblock))
        };
        let mut is_outdated = false;
        for copy in used() {
            let (locked, id) = (&tx.landblocks, copy.saved.landblock);
            locked.layout(id)?;
            is_outdated |= recording::is_recorded(locked)
                && !(is_current(copy, locked.get(id)?)
                    && world.judge.save(locked.instance.id, id) == self.judging(id)
                    && self
                        .creatures_in(locked, id)?
                        .iter()
                        .map(Creature::saved)
                        .eq(self.creatures_of(id).map(Creature::saved)));
        }
        let landblocks = &|| used().map(|copy| self.saved(&copy.saved)).collect();
        commit(
            world,
            tx,
            (&self.request, &self.asked),
            ruling,
            Some(CopiedScene { landblocks, is_outdated }),
        )
    }

    fn judging(&self, id: LandblockId) -> Judging {
        let (mirrored, finished) = (self.mirrored.contains(&id), self.is_mirror_finished);
        Judging { terms: Arc::clone(&self.terms), mirrored, finished }
    }

    /// A landblock as it was judged in, for a violation's capture.
    fn saved(&self, fixtures: &Restore) -> Restore {
        let mut saved =
            Restore { judging: Some(self.judging(fixtures.landblock)), ..fixtures.clone() };
        for creature in self.creatures_of(fixtures.landblock) {
            saved.objects.push(creature.saved());
            for &cell in &creature.cells {
                let id = creature.obstacle.profile().id;
                match saved.cells.iter_mut().find(|shadows| shadows.cell == cell) {
                    Some(shadows) => shadows.ids.push(id),
                    None => saved.cells.push(Shadows { cell, ids: vec![id] }),
                }
            }
        }
        saved
    }
}

impl Creature {
    fn saved(&self) -> Saved {
        Saved { solid_since: self.solid_since, ..recording::outline(&self.obstacle) }
    }
}
