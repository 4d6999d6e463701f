//! Checking a saved landblock, and putting it back exactly as it was saved.

use std::collections::BTreeMap;
use std::sync::Arc;

use footfall_physics::{CellId, LandblockId, ObjectId, Obstacle};
use footfall_world::{Abort, Blocker, Former, Listing, Overwrite, Refusal, check};

use crate::command::{Restore, Saved, SavedFormer, Shadows};
use crate::state::{Resident, Transaction};
use crate::world::World;

/// How many landblocks from its own an object may be shadowed: 3 km, past any model at any scale.
const SHADOW_REACH: u32 = 16;

type Objects = BTreeMap<ObjectId, (Resident, Listing)>;

pub(crate) fn restore(world: &World, tx: &mut Transaction, restore: &Restore) -> Result<(), Abort> {
    let mut objects = Objects::new();
    for (index, saved) in restore.objects.iter().enumerate() {
        let resident =
            resident(tx, saved).map_err(|why| why.within(format!("objects[{index}]")))?;
        let (home, access) =
            (saved.at.position.cell.landblock(), saved.object.access.clone().map(Arc::new));
        objects.insert(
            resident.id(),
            (resident, Listing { home, access, solid_since: saved.solid_since }),
        );
    }
    let cells = lists(tx, restore, &objects)?;
    let history = restore.history.as_deref().map(|saved| history(tx, saved)).transpose()?;
    let Restore { landblock, replace, ref gone, ref absent, .. } = *restore;
    tx.overwrite(Overwrite {
        landblock,
        is_whole: replace,
        objects,
        gone,
        absent,
        cells,
        history,
    })?;
    if let Some(judging) = &restore.judging {
        world.judge.restore(tx.landblocks.instance.id, landblock, judging);
        world.keep_history_for_judging();
    }
    Ok(())
}

/// Checks a saved object, but keeps its every bit.
fn resident(tx: &mut Transaction, saved: &Saved) -> Result<Resident, Abort> {
    check::body(&saved.at).map_err(|why| why.within("at"))?;
    check::time(saved.solid_since).map_err(|why| why.within("solid_since"))?;
    if let Some(Blocker::Object { position, scale, .. }) = &saved.sliding_on {
        check::position(position).map_err(|why| why.within("sliding_on.at"))?;
        check::within("sliding_on.scale", *scale, 0.0..=f32::MAX)?;
    }
    let home = saved.at.position.cell.landblock();
    let apart = |other: LandblockId| home.x().abs_diff(other.x()).max(home.y().abs_diff(other.y()));
    if let Some(cell) = saved.cells.iter().find(|cell| apart(cell.landblock()) > SHADOW_REACH) {
        return Err(Refusal::invalid("cells", format!("{cell} is too far from {home}")).into());
    }
    // A player is followed even into a cell that the data lacks.
    let obstacle = if saved.player.is_some() {
        let model = tx.models.of(tx.store.atlas(), &saved.object)?;
        Obstacle::new(saved.object.profile, Arc::clone(model), saved.at.position)
    } else {
        tx.obstacle(&saved.object, saved.at.position)?
    };
    let cells = saved.cells.iter().copied().collect();
    let mut resident = Resident::new(obstacle, saved.object.motion_table, saved.at, cells);
    (resident.sliding_on, resident.attached.player) = (saved.sliding_on, saved.player.clone());
    Ok(resident)
}

fn history(tx: &mut Transaction, saved: &[SavedFormer]) -> Result<Vec<Former>, Refusal> {
    let mut former = |SavedFormer { object, at, until }: &SavedFormer| {
        check::position(at).map_err(|why| why.within("at"))?;
        check::time(*until).map_err(|why| why.within("until"))?;
        let model = Arc::clone(tx.models.of(tx.store.atlas(), object)?);
        Ok(Former { obstacle: Obstacle::new(object.profile, model, *at), until: *until })
    };
    let within = |index| move |why: Refusal| why.within(format!("history[{index}]"));
    saved.iter().enumerate().map(|(index, one)| former(one).map_err(within(index))).collect()
}

/// What each cell is to hold. Nothing is ever tested in a cell that the data lacks.
fn lists(
    tx: &Transaction,
    restore: &Restore,
    objects: &Objects,
) -> Result<Vec<(CellId, Vec<Obstacle>)>, Abort> {
    let layout = tx.landblocks.layout(restore.landblock)?;
    let registry = &tx.landblocks.get(restore.landblock)?.registry;
    let mut lists = Vec::new();
    for (index, Shadows { cell, ids }) in restore.cells.iter().enumerate() {
        let refuse = |why: String| Refusal::invalid(format!("cells[{index}]"), why);
        if cell.landblock() != restore.landblock {
            return Err(refuse(format!("{cell} is not in {}", restore.landblock)).into());
        }
        let obstacle = |id: &ObjectId| {
            let known = objects.get(id).map(|(new, _)| &new.obstacle).or(registry.get(*id));
            known.cloned().ok_or_else(|| refuse(format!("{id} is not among the objects")))
        };
        if layout.has_cell(*cell) {
            lists.push((*cell, ids.iter().map(obstacle).collect::<Result<_, _>>()?));
        }
    }
    Ok(lists)
}
