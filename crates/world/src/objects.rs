//! Spawning, changing and removing objects, one at a time or a landblock at once.

use std::sync::Arc;

use footfall_physics::{LandblockId, ObjectId, Obstacle, Position, Profile};
use rustc_hash::FxHashSet;

use crate::{
    Abort, Attachments, Cells, Change, HouseAccess, Object, Refusal, Registered, Resident, Shadow,
    Spawn, Transaction, Update, check,
};

/// Metres: further than a creature runs between two updates.
const CREATURE_LEAP: f32 = 12.0;

impl<A: Attachments> Transaction<'_, '_, A> {
    /// A registered object.
    pub fn describe(&self, id: ObjectId) -> Result<Registered, Abort> {
        let resident = self.landblocks.resident("id", id)?;
        Ok(resident.describe(self.landblocks.instance.directory.access(id)))
    }

    /// Registers an object exactly where it is given. It may `replace` one with the same id.
    pub fn spawn(&mut self, spawn: &Spawn, replace: bool) -> Result<(), Abort> {
        let resident = self.newcomer(spawn)?;
        let existing = self.landblocks.find(resident.id())?.map(Resident::id);
        match existing {
            Some(id) if !replace => Err(Refusal::DuplicateObject(id).into()),
            _ => self.exchange(existing.as_slice(), vec![(resident, spawn.object.access.as_ref())]),
        }
    }

    /// Registers an object whose cells are locked, in the place of any with its id.
    pub fn replace(&mut self, resident: Resident<A::Object>) -> Result<(), Abort> {
        let existing = self.landblocks.find(resident.id())?.map(Resident::id);
        self.exchange(existing.as_slice(), vec![(resident, None)])
    }

    /// Removes an object and its shadows.
    pub fn remove(&mut self, id: ObjectId) -> Result<(), Abort> {
        self.landblocks.resident("id", id)?;
        self.exchange(&[id], Vec::new())
    }

    /// Registers all of `objects` or none, each in the place of any with its id. Of the others that
    /// stand in the landblock, those go that `goes` picks by what is attached to them.
    pub fn load_landblock(
        &mut self,
        landblock: LandblockId,
        objects: &[Spawn],
        goes: impl Fn(&A::Object) -> bool,
    ) -> Result<(), Abort> {
        self.landblocks.require_cell("landblock", landblock.land_cell(0, 0))?;
        let mut leaving = self.residents_of(landblock, goes)?;
        let mut ids = FxHashSet::default();
        let mut arriving = Vec::with_capacity(objects.len());
        for (index, spawn) in objects.iter().enumerate() {
            let (id, cell) = (spawn.object.profile.id, spawn.at.position.cell);
            let resident = if cell.landblock() != landblock {
                Err(Refusal::invalid("at.cell", format!("{cell} is not in landblock {landblock}"))
                    .into())
            } else if !ids.insert(id) {
                Err(Refusal::invalid("object.id", format!("{id} is listed twice")).into())
            } else {
                self.newcomer(spawn)
            };
            let resident = resident.map_err(|abort| abort.within(format!("objects[{index}]")))?;
            arriving.push((resident, spawn.object.access.as_ref()));
            leaving.extend(self.landblocks.find(id)?.map(Resident::id));
        }
        leaving.sort_unstable();
        leaving.dedup();
        self.exchange(&leaving, arriving)
    }

    /// Removes those of a landblock's objects that `goes` picks by what is attached to them.
    pub fn unload_landblock(
        &mut self,
        landblock: LandblockId,
        goes: impl Fn(&A::Object) -> bool,
    ) -> Result<(), Abort> {
        self.exchange(&self.residents_of(landblock, goes)?, Vec::new())
    }

    /// The picked objects that stand in a landblock, with all that they are shadowed in locked.
    fn residents_of(
        &self,
        landblock: LandblockId,
        pick: impl Fn(&A::Object) -> bool,
    ) -> Result<Vec<ObjectId>, Abort> {
        let state = self.landblocks.get(landblock)?;
        let mut ids = state.resident_ids();
        ids.retain(|id| pick(&state.residents[id].attached));
        ids.iter().try_for_each(|&id| self.landblocks.find(id).map(drop))?;
        Ok(ids)
    }

    fn exchange(
        &mut self,
        leaving: &[ObjectId],
        arriving: Vec<(Resident<A::Object>, Option<&HouseAccess>)>,
    ) -> Result<(), Abort> {
        self.store.count_objects(arriving.len(), leaving.len())?;
        for &id in leaving {
            self.landblocks.remove(id);
        }
        for (resident, access) in arriving {
            self.landblocks.insert(resident, access.cloned());
        }
        Ok(())
    }

    /// Changes a registered object.
    pub fn update(&mut self, update: &Update) -> Result<(), Abort> {
        let old = self.landblocks.resident("id", update.id)?;
        let (was, from) = (*old.obstacle.profile(), old.body.position);
        let profile = Profile {
            state: update.state.unwrap_or(was.state),
            scale: update.scale.unwrap_or(was.scale),
            pk: update.pk.unwrap_or(was.pk),
            ignores_barriers: update.ignores_barriers.unwrap_or(was.ignores_barriers),
            ..was
        };
        check::profile(&profile)?;
        update.access.as_ref().map(check::access).transpose()?;
        let setup = update.setup.unwrap_or(old.obstacle.model().id);
        let motion_table = update.motion_table.unwrap_or(old.motion_table);
        let reshaped = setup != old.obstacle.model().id
            || motion_table != old.motion_table
            || profile.scale != was.scale;

        let (mut body, mut sliding_on) = (old.body, old.sliding_on);
        if let Some(at) = &update.at {
            (body, sliding_on) = (check::body(at).map_err(|why| why.within("at"))?, None);
            self.landblocks.require_cell("at.cell", body.position.cell)?;
        } else if reshaped || profile != was {
            // What it was sliding along may no longer stop it.
            (body.sliding_normal, sliding_on) = (None, None);
        }
        let model = self.models.get(self.store.atlas(), setup, motion_table)?;
        let obstacle = Obstacle::new(profile, Arc::clone(model), body.position);
        let shadow = if reshaped || update.at.is_some() {
            Shadow::MovesTo(self.shadow_of(&obstacle)?.into_iter())
        } else {
            Shadow::Stays
        };

        // A creature is never quite where a client has it, so only a long way counts as a change.
        let is_altered = was.kind.is_creature() && (reshaped || profile != was);
        let has_leapt =
            was.kind.is_creature() && from.displacement_to(&body.position).length() > CREATURE_LEAP;
        if is_altered || has_leapt {
            self.landblocks.remember(update.id);
        }
        self.landblocks.change(update.id, shadow, |resident| {
            (resident.obstacle, resident.motion_table) = (obstacle, motion_table);
            (resident.body, resident.sliding_on) = (body, sliding_on);
        });
        if reshaped || profile != was || update.at.is_some() || update.state.is_some() {
            let (id, has_new_state) = (update.id, update.state.is_some());
            self.landblocks.changes.events.push(Change::Updated { id, has_new_state });
        }
        if (is_altered || update.access.is_some())
            && let Some(mut listing) = self.landblocks.instance.directory.0.get_mut(&update.id)
        {
            let shuts_out =
                |access: &HouseAccess| access.shuts_out_any_of(listing.access.as_deref());
            if is_altered || update.access.as_ref().is_some_and(shuts_out) {
                listing.solid_since = self.landblocks.now;
            }
            if let Some(access) = &update.access {
                listing.access = Some(Arc::new(access.clone()));
            }
        }
        Ok(())
    }

    /// Checks a spawn, and finds the cells that it will be shadowed in.
    fn newcomer(&mut self, spawn: &Spawn) -> Result<Resident<A::Object>, Abort> {
        let body = check::body(&spawn.at).map_err(|why| why.within("at"))?;
        let obstacle = self.obstacle(&spawn.object, body.position)?;
        let cells = self.shadow_of(&obstacle)?;
        Ok(Resident::new(obstacle, spawn.object.motion_table, body, cells))
    }

    /// Checks the command's `object`, and poses it at the command's `at`.
    pub fn obstacle(&mut self, object: &Object, at: Position) -> Result<Obstacle, Abort> {
        let model = Arc::clone(self.models.of(self.store.atlas(), object)?);
        self.landblocks.require_cell("at.cell", at.cell)?;
        Ok(Obstacle::new(object.profile, model, at))
    }

    /// The cells of an object that is put somewhere untested. Their landblocks are locked.
    pub fn shadow_of(&mut self, obstacle: &Obstacle) -> Result<Cells, Abort> {
        let (mut pipeline, _) = self.pipeline();
        pipeline.find_shadow(obstacle)?;
        Ok(pipeline.cells().collect())
    }
}
