//! Putting a zone back exactly as it was saved.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use footfall_physics::{Body, CellId, LandblockId, ObjectId, Obstacle, Position, Registry};

use crate::area::{Area, Stop};
use crate::history::Former;
use crate::instance::Listing;
use crate::players::{Judging, Player};
use crate::resident::{Blocker, Resident};
use crate::{Object, Refusal, check};

/// How many landblocks from its own an object may be shadowed: 3 km, past any model at any scale.
const SHADOW_REACH: u32 = 16;

/// The state of one landblock, or the part of it that has changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Restore {
    /// The landblock.
    pub landblock: LandblockId,
    /// Whether this is all of it, so that anything else there goes.
    pub replace: bool,
    /// Objects that stand there, and others that reach into it. They leave the cells that they were
    /// in there, and are in those that `cells` says.
    pub objects: Vec<Saved>,
    /// Objects that are no longer there.
    pub gone: Vec<ObjectId>,
    /// Objects that are registered nowhere, where that matters: a house that guards its cells, or a
    /// player about to arrive.
    pub absent: Vec<ObjectId>,
    /// The whole list of each of these cells.
    pub cells: Vec<Shadows>,
    /// What reports there are judged by.
    pub judging: Option<Judging>,
    /// The former states of its objects, oldest first, in place of those that it has.
    pub history: Option<Vec<SavedFormer>>,
}

/// An object as it was before it moved, changed or went.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedFormer {
    /// The object.
    pub object: Object,
    /// Where it stood.
    pub at: Position,
    /// When it ceased to be so.
    pub until: f64,
}

/// An object with all that the world remembers of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Saved {
    /// The object.
    pub object: Object,
    /// Its place and motion.
    pub at: Body,
    /// The cells of its shadow, in any landblock.
    pub cells: Vec<CellId>,
    /// What it is sliding along.
    pub sliding_on: Option<Blocker>,
    /// When it last appeared, moved or turned solid.
    pub solid_since: f64,
    /// What the judge remembers of it.
    pub player: Option<Box<Player>>,
}

/// The objects shadowed in a cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Shadows {
    /// The cell.
    pub cell: CellId,
    /// In the order of its list, which decides what a mover meets first.
    pub ids: Vec<ObjectId>,
}

impl Restore {
    /// One that changes nothing.
    pub(super) fn nothing(landblock: LandblockId) -> Self {
        let (replace, objects, gone, absent, cells, judging, history) = Default::default();
        Self { landblock, replace, objects, gone, absent, cells, judging, history }
    }
}

type Revived<'a> = BTreeMap<ObjectId, (Resident, &'a Saved)>;

impl Area<'_, '_> {
    pub(crate) fn restore(&mut self, restore: &Restore) -> Result<(), Stop> {
        let mut revived = Revived::new();
        for (index, saved) in restore.objects.iter().enumerate() {
            let resident = self.revive(saved).map_err(|s| s.within(format!("objects[{index}]")))?;
            revived.insert(resident.id(), (resident, saved));
        }
        let lists = self.lists(restore, &revived)?;
        let mut history =
            restore.history.as_deref().map(|saved| self.history(saved)).transpose()?;
        let leaving = self.leaving(restore, &revived)?;
        let instance = self.zones.instance;
        let homes: Vec<_> = revived.keys().filter_map(|&id| instance.home_of(id)).collect();
        homes.iter().try_for_each(|&home| self.zones.zone(home).map(drop))?;
        self.world.count_objects(revived.len() - homes.len(), leaving.len())?;

        for zone in &mut self.zones.locked {
            zone.backlogs.clear();
            zone.residents.retain(|id, _| !leaving.contains(id));
            if zone.id == restore.landblock {
                relist(&mut zone.registry, restore, &lists);
                history.take().into_iter().for_each(|states| zone.history.replace(states));
            }
        }
        for id in &leaving {
            instance.directory.remove(id);
        }
        for (resident, saved) in revived.into_values() {
            self.rehouse(restore.landblock, resident, saved);
        }
        if let Some(judging) = &restore.judging {
            self.world.court.restore(instance.id, restore.landblock, judging);
            self.world.keep_history_for_judging();
        }
        Ok(())
    }

    /// Checks a saved object, but keeps its every bit.
    fn revive(&mut self, saved: &Saved) -> Result<Resident, Stop> {
        check::body(&saved.at).map_err(|why| why.within("at"))?;
        check::time(saved.solid_since).map_err(|why| why.within("solid_since"))?;
        if let Some(Blocker::Object { position, scale, .. }) = &saved.sliding_on {
            check::position(position).map_err(|why| why.within("sliding_on.at"))?;
            check::within("sliding_on.scale", *scale, 0.0..=f32::MAX)?;
        }
        let home = saved.at.position.cell.landblock();
        let apart =
            |other: LandblockId| home.x().abs_diff(other.x()).max(home.y().abs_diff(other.y()));
        if let Some(cell) = saved.cells.iter().find(|cell| apart(cell.landblock()) > SHADOW_REACH) {
            return Err(Refusal::invalid("cells", format!("{cell} is too far from {home}")).into());
        }
        // A player is followed even into a cell that the data lacks.
        let obstacle = if saved.player.is_some() {
            let model = self.tools.models.of(self.world.atlas(), &saved.object)?;
            Obstacle::new(saved.object.profile, Arc::clone(model), saved.at.position)
        } else {
            self.obstacle(&saved.object, saved.at.position)?
        };
        Ok(Resident {
            player: saved.player.clone(),
            attention: Default::default(),
            obstacle,
            motion_table: saved.object.motion_table,
            body: saved.at,
            cells: saved.cells.iter().copied().collect(),
            sliding_on: saved.sliding_on,
        })
    }

    fn history(&mut self, saved: &[SavedFormer]) -> Result<Vec<Former>, Refusal> {
        let mut revive = |SavedFormer { object, at, until }: &SavedFormer| {
            check::position(at).map_err(|why| why.within("at"))?;
            check::time(*until).map_err(|why| why.within("until"))?;
            let model = Arc::clone(self.tools.models.of(self.world.atlas(), object)?);
            Ok(Former { obstacle: Obstacle::new(object.profile, model, *at), until: *until })
        };
        let within = |index| move |why: Refusal| why.within(format!("history[{index}]"));
        saved.iter().enumerate().map(|(index, one)| revive(one).map_err(within(index))).collect()
    }

    /// What each cell is to hold. Nothing is ever tested in a cell that the data lacks.
    fn lists(
        &self,
        restore: &Restore,
        revived: &Revived,
    ) -> Result<Vec<(CellId, Vec<Obstacle>)>, Stop> {
        let layout = self.zones.layout(restore.landblock)?;
        let registry = &self.zones.zone(restore.landblock)?.registry;
        let mut lists = Vec::new();
        for (index, Shadows { cell, ids }) in restore.cells.iter().enumerate() {
            let refuse = |why: String| Refusal::invalid(format!("cells[{index}]"), why);
            if cell.landblock() != restore.landblock {
                return Err(refuse(format!("{cell} is not in {}", restore.landblock)).into());
            }
            let obstacle = |id: &ObjectId| {
                let known = revived.get(id).map(|(new, _)| &new.obstacle).or(registry.get(*id));
                known.cloned().ok_or_else(|| refuse(format!("{id} is not among the objects")))
            };
            if layout.has_cell(*cell) {
                lists.push((*cell, ids.iter().map(obstacle).collect::<Result<_, _>>()?));
            }
        }
        Ok(lists)
    }

    /// The registered objects that go, with the zones that they stand in locked.
    fn leaving(&self, restore: &Restore, revived: &Revived) -> Result<BTreeSet<ObjectId>, Stop> {
        let residents = &self.zones.zone(restore.landblock)?.residents;
        let mut leaving: BTreeSet<_> = match restore.replace {
            true => residents.keys().copied().collect(),
            false => restore.gone.iter().copied().filter(|id| residents.contains_key(id)).collect(),
        };
        for &id in &restore.absent {
            if let Some(home) = self.zones.instance.home_of(id) {
                self.zones.zone(home)?;
                leaving.insert(id);
            }
        }
        leaving.retain(|id| !revived.contains_key(id));
        Ok(leaving)
    }

    /// Registers a saved object. One that only reaches into the `restored` landblock was saved in
    /// outline, so it gives way to what its own landblock's restore has said.
    fn rehouse(&mut self, restored: LandblockId, resident: Resident, saved: &Saved) {
        let (id, stands_in) = (resident.id(), saved.at.position.cell.landblock());
        let known = self.zones.instance.home_of(id);
        let kept = known.filter(|&home| stands_in != restored && home != restored);
        let (home, access) = (kept.unwrap_or(stands_in), saved.object.access.clone().map(Box::new));
        let listing = Listing { home, access, solid_since: saved.solid_since };
        self.zones.instance.directory.insert(id, listing);
        if kept.is_none() {
            self.zones.locked.iter_mut().for_each(|zone| drop(zone.residents.remove(&id)));
            self.zones.house(home, Box::new(resident));
        }
    }
}

fn relist(registry: &mut Registry, restore: &Restore, lists: &[(CellId, Vec<Obstacle>)]) {
    if restore.replace {
        *registry = Registry::new(restore.landblock);
    }
    let saved = restore.objects.iter().map(|saved| &saved.object.profile.id);
    saved.chain(&restore.gone).for_each(|&id| registry.withdraw(id));
    lists.iter().for_each(|(cell, obstacles)| registry.set_shadows(*cell, obstacles));
}
