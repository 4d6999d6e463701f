//! Moving registered objects: resolve, and then commit.

use footfall_physics::{
    Actor, Body, ObjectId, Obstacle, Outcome, Pipeline, Placement, Position, Resolution, Scene,
    Surface, Unresolved, Vec3,
};

use crate::{
    Abort, Attachments, Blocker, LockedLandblocks, Resident, Shadow, Transaction, check, edge_trap,
};

impl<A: Attachments> Transaction<'_, '_, A> {
    /// Moves an object as far towards `to` as the physics lets it, after giving it any `velocity`.
    ///
    /// Without one, an object on walkable ground loses what a landing has left it. No time passes in
    /// a move, so friction would never take that, and its rebound would lift every move off the ground.
    #[inline]
    pub fn move_to(
        &mut self,
        id: ObjectId,
        to: &Position,
        velocity: Option<Vec3>,
    ) -> Result<Resolution, Abort> {
        let limits = &self.store.limits;
        self.advance(id, velocity, |pipeline, actor, from| {
            let to = check::destination(&from.position, to, limits)?;
            let walks = velocity.is_none() && from.on_walkable();
            let from = Body { velocity: if walks { Vec3::ZERO } else { from.velocity }, ..*from };
            Ok(edge_trap::move_to(pipeline, actor, &from, &to)?)
        })
    }

    /// Advances an object by `dt` seconds of gravity and friction, after giving it any `velocity`.
    pub fn step(
        &mut self,
        id: ObjectId,
        dt: f32,
        velocity: Option<Vec3>,
    ) -> Result<Resolution, Abort> {
        check::quantum(dt)?;
        self.advance(id, velocity, |pipeline, actor, from| {
            Ok(pipeline.step_finely(actor, from, dt)?)
        })
    }

    /// Puts an object at or near a spot.
    pub fn place(&mut self, id: ObjectId, placement: &Placement) -> Result<Resolution, Abort> {
        let placement = check::placement(placement)?;
        self.advance(id, None, |pipeline, actor, from| Ok(pipeline.place(actor, from, &placement)?))
    }

    /// Asks the pipeline one question about a registered mover, and commits the answer.
    #[inline]
    pub fn advance(
        &mut self,
        id: ObjectId,
        velocity: Option<Vec3>,
        resolve: impl FnOnce(&mut Pipeline, Actor, &Body) -> Result<Resolution, Abort>,
    ) -> Result<Resolution, Abort> {
        let (mut pipeline, landblocks) = self.pipeline();
        let mover = landblocks.resident("id", id)?;
        let mut from = mover.body;
        let mut sliding_on = mover.sliding_on;
        if sliding_on.take_if(|blocker| !landblocks.still_stands(blocker, mover)).is_some() {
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
            sliding_on = landblocks.blocker(surface, mover);
        }
        if moved && !mover.obstacle.shadow_follows_move() {
            find_own_shadow(&mut pipeline, &mover.obstacle, body.position)?;
        }
        landblocks.get(body.position.cell.landblock())?;

        let shadow = if moved { Shadow::MovesTo(self.scratch.cells()) } else { Shadow::Stays };
        self.landblocks.change(id, shadow, |resident| {
            resident.obstacle.set(profile, body.position);
            (resident.body, resident.sliding_on) = (*body, sliding_on);
        });
        Ok(resolution)
    }
}

#[cold]
fn find_own_shadow(
    pipeline: &mut Pipeline,
    mover: &Obstacle,
    at: Position,
) -> Result<(), Unresolved> {
    let mut moved = mover.clone();
    moved.set(*mover.profile(), at);
    pipeline.find_shadow(&moved)
}

impl<A: Attachments> LockedLandblocks<'_, A> {
    /// A surface that has just blocked `mover`, if it is one that can change.
    fn blocker(&self, surface: Surface, mover: &Resident<A::Object>) -> Option<Blocker> {
        match surface {
            Surface::Object(id) => self.shadowed(id).map(Blocker::object),
            Surface::Barrier { house, .. } => {
                Some(Blocker::Barrier { house, admission: self.admission(house, mover.id()) })
            }
            _ => None,
        }
    }

    /// Whether a blocker is as it was. Only the mover's own landblocks are asked, so that the answer does
    /// not depend on which others happen to be locked.
    fn still_stands(&self, blocker: &Blocker, mover: &Resident<A::Object>) -> bool {
        match *blocker {
            Blocker::Object { id, .. } => (mover.cells.iter())
                .find_map(|cell| self.get(cell.landblock()).ok()?.registry.get(id))
                .is_some_and(|now| Blocker::object(now) == *blocker),
            Blocker::Barrier { house, admission } => self.admission(house, mover.id()) == admission,
        }
    }
}
