//! Lines of sight: at once, or after one of the two ends has had its earlier commands.

use std::sync::Arc;

use footfall_physics::{Atlas, Model, ObjectId, Obstacle, Registry, SIGHT_PROBE};
use footfall_world::{Abort, Cells, InstanceId, Lock, Refusal, Start};

use crate::command::{QuerySight, Sight};
use crate::copies::Copies;
use crate::state::Transaction;
use crate::transactor::Transactor;

/// A line of sight that is yet to be drawn, and the world as it was when it was asked for. It passes
/// through all creatures but its target, so no other mover's commands bear on it.
pub struct DeferredSight {
    pub(crate) instance: InstanceId,
    /// The looker and the target, each as it is if it is registered.
    ends: [(ObjectId, Option<(Obstacle, Cells)>); 2],
    copies: Copies,
}

pub(crate) fn sight(tx: &mut Transaction, query: &QuerySight) -> Result<Sight, Abort> {
    let probe = probe(tx.store.atlas())?;
    let (mut pipeline, landblocks) = tx.pipeline();
    let looker = landblocks.resident("looker", query.looker)?;
    let target = landblocks.resident("target", query.target)?;
    Ok(Sight::of(pipeline.sight(&looker.obstacle, &target.obstacle, probe.as_deref())?))
}

fn probe(atlas: &Atlas) -> Result<Option<Arc<Model>>, Refusal> {
    match atlas.model(SIGHT_PROBE, None) {
        Err(hole) if hole.record == SIGHT_PROBE.0 && hole.damage.is_none() => Ok(None),
        found => found.map(Some).map_err(Refusal::Hole),
    }
}

impl DeferredSight {
    pub(crate) fn begin(transactor: &mut Transactor, query: &QuerySight) -> Result<Self, Refusal> {
        let (instance, ends) =
            (transactor.handle.instance().id, [(query.looker, None), (query.target, None)]);
        let mut sight = Self { instance, ends, copies: Copies::default() };
        [query.looker, query.target]
            .into_iter()
            .try_for_each(|end| sight.update(transactor, end))?;
        let world = transactor.world;
        if let Some((end, _)) = sight.ends.iter().find_map(|(_, end)| end.as_ref()) {
            let home = end.position().cell.landblock();
            sight.copies = transactor.transact(Lock::Shared, Start::Landblock(home), |tx| {
                Copies::around(world, &mut tx.landblocks, home)
            })?;
        }
        Ok(sight)
    }

    /// About how much memory it has taken.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.copies.new_bytes
    }

    pub(crate) fn update(
        &mut self,
        transactor: &mut Transactor,
        id: ObjectId,
    ) -> Result<(), Refusal> {
        let now = transactor.transact(Lock::Shared, Start::HomeOf(id), |tx| {
            Ok(tx.landblocks.find(id)?.map(|one| (one.obstacle.clone(), one.cells.clone())))
        })?;
        self.ends.iter_mut().filter(|end| end.0 == id).for_each(|end| end.1.clone_from(&now));
        Ok(())
    }

    pub(crate) fn finish(&self, transactor: &mut Transactor) -> Result<Sight, Refusal> {
        let end = |index: usize, field| {
            let (id, end) = &self.ends[index];
            end.as_ref().ok_or(Refusal::UnknownObject { field, id: *id })
        };
        let (probe, (looker, _)) = (probe(transactor.world.atlas())?, end(0, "looker")?);
        let (target, cells) = end(1, "target")?;
        let mut snapshot = self.copies.snapshot(transactor.world);
        let fixtures: fn(&Registry) -> Registry =
            |all| all.only(|one| !one.profile().kind.is_creature());
        // A teleport may have taken the target away from what was copied.
        for id in cells.iter().map(|cell| cell.landblock()).filter(|&id| !self.copies.has(id)) {
            transactor.copy_into(&mut snapshot, id, fixtures)?;
        }
        snapshot.register(target, cells);
        let line =
            transactor.ask(&mut snapshot, fixtures, |p| p.sight(looker, target, probe.as_deref()));
        line.map(Sight::of)
    }
}
