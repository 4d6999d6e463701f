//! Spawning, changing and removing objects, one at a time or a landblock at once.

use std::sync::Arc;

use footfall_physics::{LandblockId, ObjectId, Obstacle, Position, Profile};
use rustc_hash::FxHashSet;

use crate::area::{Area, Stop};
use crate::commit::Shadow;
use crate::resident::{Cells, Resident};
use crate::{HouseAccess, Object, Refusal, Registered, Spawn, Update, check};

/// Metres: further than a creature runs between two updates.
const CREATURE_LEAP: f32 = 12.0;

impl Area<'_, '_> {
    pub(crate) fn describe(&self, id: ObjectId) -> Result<Registered, Stop> {
        let resident = self.zones.resident("id", id)?;
        let listing = self.zones.instance.directory.get(&id);
        Ok(resident.describe(listing.and_then(|listing| listing.access.as_deref().cloned())))
    }

    pub(crate) fn spawn(&mut self, spawn: &Spawn, replace: bool) -> Result<(), Stop> {
        let resident = self.newcomer(spawn)?;
        let existing = self.zones.find(resident.id())?.map(Resident::id);
        match existing {
            Some(id) if !replace => Err(Refusal::DuplicateObject(id).into()),
            _ => self.exchange(existing.as_slice(), vec![(resident, spawn)]),
        }
    }

    pub(crate) fn remove(&mut self, id: ObjectId) -> Result<(), Stop> {
        self.zones.resident("id", id)?;
        self.exchange(&[id], Vec::new())
    }

    pub(crate) fn load_landblock(
        &mut self,
        landblock: LandblockId,
        objects: &[Spawn],
        replace: bool,
    ) -> Result<(), Stop> {
        self.zones.require_cell("landblock", landblock.land_cell(0, 0))?;
        let mut leaving = if replace { self.residents_of(landblock)? } else { Vec::new() };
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
            arriving
                .push((resident.map_err(|stop| stop.within(format!("objects[{index}]")))?, spawn));
            leaving.extend(self.zones.find(id)?.map(Resident::id));
        }
        leaving.sort_unstable();
        leaving.dedup();
        self.exchange(&leaving, arriving)?;
        self.world.court.mark(self.zones.instance.id, landblock, true);
        Ok(())
    }

    pub(crate) fn unload_landblock(&mut self, landblock: LandblockId) -> Result<(), Stop> {
        self.exchange(&self.residents_of(landblock)?, Vec::new())?;
        self.world.court.mark(self.zones.instance.id, landblock, false);
        Ok(())
    }

    /// The objects that stand in a landblock, with all their zones locked. Players under judgement
    /// come and go by themselves, and are left out.
    fn residents_of(&self, landblock: LandblockId) -> Result<Vec<ObjectId>, Stop> {
        let zone = self.zones.zone(landblock)?;
        let mut ids = zone.resident_ids();
        ids.retain(|id| zone.residents[id].player.is_none());
        ids.iter().try_for_each(|&id| self.zones.find(id).map(drop))?;
        Ok(ids)
    }

    fn exchange(
        &mut self,
        leaving: &[ObjectId],
        arriving: Vec<(Resident, &Spawn)>,
    ) -> Result<(), Stop> {
        self.world.count_objects(arriving.len(), leaving.len())?;
        for &id in leaving {
            self.zones.evict(id, &self.world.rules);
        }
        for (resident, spawn) in arriving {
            self.zones.admit(resident, spawn.object.access.clone(), &self.world.rules);
        }
        Ok(())
    }

    pub(crate) fn update(&mut self, update: &Update) -> Result<(), Stop> {
        let old = self.zones.resident("id", update.id)?;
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
            self.zones.require_cell("at.cell", body.position.cell)?;
        } else if reshaped || profile != was {
            // What it was sliding along may no longer stop it.
            (body.sliding_normal, sliding_on) = (None, None);
        }
        let model = self.tools.models.get(self.world.atlas(), setup, motion_table)?;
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
            self.zones.remember(update.id);
        }
        self.zones.change(update.id, shadow, &self.world.rules, |resident| {
            (resident.obstacle, resident.motion_table) = (obstacle, motion_table);
            (resident.body, resident.sliding_on) = (body, sliding_on);
        });
        if reshaped || profile != was || update.at.is_some() || update.state.is_some() {
            self.zones.instance.simulation.intrude(update.id, update.state.is_some());
        }
        if (is_altered || update.access.is_some())
            && let Some(mut listing) = self.zones.instance.directory.get_mut(&update.id)
        {
            let shuts_out =
                |access: &HouseAccess| access.shuts_out_any_of(listing.access.as_deref());
            if is_altered || update.access.as_ref().is_some_and(shuts_out) {
                listing.solid_since = self.zones.now;
            }
            if let Some(access) = &update.access {
                listing.access = Some(Box::new(access.clone()));
            }
        }
        Ok(())
    }

    /// Checks a spawn, and finds the cells that it will be shadowed in.
    fn newcomer(&mut self, spawn: &Spawn) -> Result<Resident, Stop> {
        let body = check::body(&spawn.at).map_err(|why| why.within("at"))?;
        let obstacle = self.obstacle(&spawn.object, body.position)?;
        let cells = self.shadow_of(&obstacle)?;
        Ok(Resident {
            obstacle,
            motion_table: spawn.object.motion_table,
            body,
            cells,
            sliding_on: None,
            attention: Default::default(),
            player: None,
        })
    }

    /// Checks the command's `object`, and poses it at the command's `at`.
    pub(crate) fn obstacle(&mut self, object: &Object, at: Position) -> Result<Obstacle, Stop> {
        let model = Arc::clone(self.tools.models.of(self.world.atlas(), object)?);
        self.zones.require_cell("at.cell", at.cell)?;
        Ok(Obstacle::new(object.profile, model, at))
    }

    /// The cells of an object that is put somewhere untested. Their zones are locked.
    pub(crate) fn shadow_of(&mut self, obstacle: &Obstacle) -> Result<Cells, Stop> {
        let (mut pipeline, _) = self.pipeline();
        pipeline.find_shadow(obstacle)?;
        Ok(pipeline.cells().collect())
    }
}
