//! Moving registered objects: resolve, and then commit.

use footfall_physics::{
    Actor, Body, ObjectId, Outcome, Pipeline, Placement, Position, Resolution, Scene, Surface,
    Unresolved, Vec3,
};

use crate::area::{Area, Stop, Zones};
use crate::commit::Shadow;
use crate::resident::{Blocker, Resident};
use crate::{check, perch};

impl Area<'_, '_> {
    #[inline]
    pub(crate) fn move_to(
        &mut self,
        id: ObjectId,
        to: &Position,
        velocity: Option<Vec3>,
    ) -> Result<Resolution, Stop> {
        let limits = &self.world.shared.limits;
        let watched = self.watched(id);
        self.advance(id, velocity, |pipeline, actor, from| {
            let to = check::destination(&from.position, to, limits)?;
            Ok(perch::move_to(pipeline, actor, from, &to)?)
        })
        .inspect(|resolution| self.announce(id, &watched, resolution))
    }

    pub(crate) fn step(
        &mut self,
        id: ObjectId,
        dt: f32,
        velocity: Option<Vec3>,
    ) -> Result<Resolution, Stop> {
        check::quantum(dt)?;
        let watched = self.watched(id);
        self.advance(id, velocity, |pipeline, actor, from| {
            Ok(pipeline.step_finely(actor, from, dt)?)
        })
        .inspect(|resolution| self.announce(id, &watched, resolution))
    }

    pub(crate) fn place(
        &mut self,
        id: ObjectId,
        placement: &Placement,
    ) -> Result<Resolution, Stop> {
        let placement = check::placement(placement)?;
        self.advance(id, None, |pipeline, actor, from| Ok(pipeline.place(actor, from, &placement)?))
    }

    /// Asks the pipeline one question about a registered mover, and commits the answer.
    #[inline]
    pub(crate) fn advance(
        &mut self,
        id: ObjectId,
        velocity: Option<Vec3>,
        resolve: impl FnOnce(&mut Pipeline, Actor, &Body) -> Result<Resolution, Stop>,
    ) -> Result<Resolution, Stop> {
        let (mut pipeline, zones) = self.pipeline();
        let mover = zones.resident("id", id)?;
        let mut from = mover.body;
        let mut sliding_on = mover.sliding_on;
        if sliding_on.take_if(|blocker| !zones.still_stands(blocker, mover)).is_some() {
            from.sliding_normal = None;
        }
        if let Some(velocity) = velocity {
            from.launch(check::velocity("velocity", velocity)?);
        }
        let resolution = resolve(&mut pipeline, (&mover.obstacle).into(), &from)?;

        let (body, moved) = (&resolution.body, resolution.outcome == Outcome::Ok);
        let mut profile = *mover.obstacle.profile();
        profile.state -= resolution.state_cleared;
        if body.sliding_normal.is_none() {
            sliding_on = None;
        } else if let Some(surface) = resolution.hit {
            sliding_on = zones.blocker(surface, mover);
        }
        if moved && !mover.obstacle.shadow_follows_move() {
            find_own_shadow(&mut pipeline, mover, body.position)?;
        }
        zones.zone(body.position.cell.landblock())?;

        let shadow =
            if moved { Shadow::MovesTo(self.tools.scratch.cells()) } else { Shadow::Stays };
        self.zones.relocate(profile, body, sliding_on, shadow, &self.world.rules);
        Ok(resolution)
    }
}

#[cold]
fn find_own_shadow(
    pipeline: &mut Pipeline,
    mover: &Resident,
    at: Position,
) -> Result<(), Unresolved> {
    let mut moved = mover.obstacle.clone();
    moved.set(*mover.obstacle.profile(), at);
    pipeline.find_shadow(&moved)
}

impl Zones<'_> {
    /// A surface that has just blocked `mover`, if it is one that can change.
    fn blocker(&self, surface: Surface, mover: &Resident) -> Option<Blocker> {
        match surface {
            Surface::Object(id) => {
                self.locked.iter().find_map(|z| z.registry.get(id)).map(Blocker::object)
            }
            Surface::Barrier { house, .. } => {
                Some(Blocker::Barrier { house, admission: self.admission(house, mover.id()) })
            }
            _ => None,
        }
    }

    /// Whether a blocker is as it was. Only the mover's own zones are asked, so that the answer does
    /// not depend on which others happen to be locked.
    fn still_stands(&self, blocker: &Blocker, mover: &Resident) -> bool {
        match *blocker {
            Blocker::Object { id, .. } => (mover.cells.iter())
                .find_map(|cell| self.zone(cell.landblock()).ok()?.registry.get(id))
                .is_some_and(|now| Blocker::object(now) == *blocker),
            Blocker::Barrier { house, admission } => self.admission(house, mover.id()) == admission,
        }
    }
}
