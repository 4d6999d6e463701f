//! Short moves on foot, of which routes, look-ahead and real steps are all made.

use footfall_physics::{
    Actor, Body, CellId, Kind, ObjectId, Obstacle, Outcome, Pipeline, Position, Profile,
    Resolution, Rotation, State, Surface, Unresolved, Vec3,
};

/// Metres, seen from above, within which a body is on a spot.
pub(crate) const ON_THE_SPOT: f32 = 0.01;
/// Metres of height within which two spots are on the same floor. Less than any body's step.
pub(crate) const SAME_FLOOR: f32 = 0.2;
/// A stride that gains less than this share of its length has been stopped, not just turned.
pub(crate) const LEAST_GAIN: f32 = 0.25;

/// Moves one body through the pipeline, and counts the moves.
pub(crate) struct Stepper<'f, 'p> {
    pub(crate) pipeline: &'f mut Pipeline<'p>,
    pub(crate) actor: Actor<'f>,
    /// The longest stride, in metres, that the pipeline takes in one sub-step.
    pub(crate) stride: f32,
    /// Moves made so far.
    pub(crate) moves: u32,
}

/// How much a straight walk may touch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AllowedContact {
    /// Nothing that turns it.
    Nothing,
    /// It may slide along things.
    Slide,
}

/// The pieces of the scene that a walker expects to be out of its way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct IgnoredObjects {
    pub(crate) creatures: bool,
    pub(crate) doors: bool,
    /// The object that it is walking to.
    pub(crate) target: Option<ObjectId>,
}

impl IgnoredObjects {
    fn includes(self, object: &Profile) -> bool {
        self.creatures && object.kind.is_creature()
            || self.doors && object.kind == Kind::Door
            || self.target == Some(object.id)
    }
}

/// The radius of a body's lower sphere, in metres.
pub(crate) fn radius(actor: Actor) -> f32 {
    actor.model.spheres.first().map_or(0.1, |sphere| sphere.radius * actor.profile.scale)
}

/// How far an object reaches from its origin, in metres.
pub fn object_radius(object: &Obstacle) -> f32 {
    let model = object.model();
    let (cylinder, sphere) = (model.cylinders.first(), model.spheres.first());
    let radius = cylinder.map(|c| c.radius).or(sphere.map(|s| s.radius)).unwrap_or(model.radius);
    radius.max(0.01) * object.profile().scale
}

/// A vector as seen from above.
pub(crate) fn flat(v: Vec3) -> Vec3 {
    v.with_z(0.0)
}

/// The upright rotation that faces along a level vector.
pub(crate) fn facing(way: Vec3) -> Rotation {
    let way = flat(way).normalize_or(Vec3::Y);
    // Both forms give the half angle; each loses its digits where the other keeps them.
    let (w, z) = if way.y >= 0.0 { (1.0 + way.y, -way.x) } else { (-way.x, 1.0 - way.y) };
    Rotation { w, x: 0.0, y: 0.0, z }.normalized()
}

impl<'f, 'p> Stepper<'f, 'p> {
    pub(crate) fn new(pipeline: &'f mut Pipeline<'p>, actor: Actor<'f>) -> Self {
        /// Metres. Below the first a search is too fine to finish, and above the second too coarse
        /// to find a doorway.
        const STRIDES: (f32, f32) = (0.1, 1.2);
        let stride = (radius(actor) * 0.98).clamp(STRIDES.0, STRIDES.1);
        Self { pipeline, actor, stride, moves: 0 }
    }

    /// Uses the same stepper in a scene that lacks some objects.
    pub(crate) fn without<T>(
        &mut self,
        ignored: IgnoredObjects,
        walk: impl FnOnce(&mut Stepper) -> T,
    ) -> T {
        let (actor, stride, moves) = (self.actor, self.stride, &mut self.moves);
        let ask = |pipeline: &mut Pipeline| {
            let mut stepper = Stepper { pipeline, actor, stride, moves: *moves };
            let answer = walk(&mut stepper);
            *moves = stepper.moves;
            answer
        };
        self.pipeline.without(|object| ignored.includes(object), ask)
    }

    /// One stride along the ground, facing the way that it goes.
    pub(crate) fn step(&mut self, from: &Body, aim: Vec3) -> Result<Resolution, Unresolved> {
        self.step_facing(from, aim, facing(aim))
    }

    /// One stride over the level vector `aim`, which is shortened if the slope makes it too long. A
    /// walker chooses its direction afresh each time, so it carries no slide over from the last.
    pub(crate) fn step_facing(
        &mut self,
        from: &Body,
        aim: Vec3,
        rotation: Rotation,
    ) -> Result<Resolution, Unresolved> {
        self.moves += 1;
        let from = Body { sliding_normal: None, velocity: Vec3::ZERO, ..*from };
        let to = Position { rotation, ..from.position.offset(self.offset_of(&from, aim)) };
        self.pipeline.move_to(self.actor, &from, &to)
    }

    /// The move that a stride over `aim` asks of the pipeline.
    pub(crate) fn offset_of(&self, from: &Body, aim: Vec3) -> Vec3 {
        over_ground(from, aim).clamp_length_max(self.stride.max(aim.length()))
    }

    /// As [`Self::step`], for a stride that is only tried: a hole in the data merely stops it.
    pub(crate) fn try_step(&mut self, from: &Body, aim: Vec3) -> Result<Resolution, Unresolved> {
        match self.step(from, aim) {
            Err(Unresolved::Hole(_)) => Ok(Resolution::untouched(Outcome::NoCell, *from)),
            other => other,
        }
    }

    /// Walks straight at `to` for as long as that gets nearer, and returns where it stops.
    pub(crate) fn head_for(
        &mut self,
        from: &Body,
        to: &Position,
        allowed: AllowedContact,
        mut passed: impl FnMut(Vec3, &Resolution),
    ) -> Result<Body, Unresolved> {
        let mut body = *from;
        let mut way = flat(body.position.displacement_to(to));
        while way.length() > ON_THE_SPOT {
            let aim = way.clamp_length_max(self.stride);
            let stride = self.try_step(&body, aim)?;
            let left = flat(stride.body.position.displacement_to(to));
            if !stays_on_foot(&stride)
                || allowed == AllowedContact::Nothing && was_turned(&stride)
                || way.length() - left.length() < aim.length() * LEAST_GAIN
            {
                break;
            }
            passed(aim, &stride);
            (body, way) = (stride.body, left);
        }
        Ok(body)
    }

    /// Whether walking straight at `to` ends on that very spot, and not above or below it.
    pub(crate) fn reaches(
        &mut self,
        from: &Body,
        to: &Position,
        allowed: AllowedContact,
    ) -> Result<bool, Unresolved> {
        Ok(is_at(&self.head_for(from, to, allowed, |_, _| ())?.position, to))
    }

    /// A spawned object that a body at `near` has met.
    pub(crate) fn object(&self, id: ObjectId, near: &Position) -> Option<&'p Obstacle> {
        let home = near.cell.landblock();
        let mut blocks = [home].into_iter().chain(home.neighbours());
        blocks.find_map(|block| self.pipeline.block(block).ok()?.registry.get(id))
    }

    /// Whether a creature may be in the way of a short straight walk. In rooms, and beside a building,
    /// that is never ruled out.
    pub(crate) fn may_meet_a_creature(&self, from: &Position, walk: Vec3) -> bool {
        let (own, middle) = (radius(self.actor), from.offset(walk * 0.5));
        let reach = walk.length() * 0.5 + own;
        let is_in_the_way = |other: &Obstacle| {
            let apart = flat(from.displacement_to(other.position()));
            let share = (apart.dot(walk) / walk.length_squared()).clamp(0.0, 1.0);
            let profile = other.profile();
            profile.kind.is_creature()
                && profile.id != self.actor.profile.id
                && apart.distance(walk * share) < own + object_radius(other)
        };
        let holds_one = |cell: CellId| {
            let Ok(block) = self.pipeline.block(cell.landblock()) else { return true };
            let point = middle.origin_in(cell.landblock());
            block.landblock.layout().building(cell).is_some()
                || block.registry.shadows_near(cell, point, reach).any(is_in_the_way)
        };
        let Some(end) = from.offset(walk).outdoors() else { return true };
        from.cell.is_room() || holds_one(from.cell) || end.cell != from.cell && holds_one(end.cell)
    }

    /// The creature whose surface this is, if it is one's.
    pub(crate) fn creature(
        &self,
        surface: Option<Surface>,
        near: &Position,
    ) -> Option<&'p Obstacle> {
        let Some(Surface::Object(id)) = surface else { return None };
        self.object(id, near).filter(|object| object.profile().kind.is_creature())
    }
}

/// A level vector, given the rise of the ground that the body stands on.
pub(crate) fn over_ground(body: &Body, aim: Vec3) -> Vec3 {
    let normal = body.contact.filter(|c| c.walkable).map_or(Vec3::Z, |c| c.plane.normal);
    aim.with_z(-(aim.x * normal.x + aim.y * normal.y) / normal.z)
}

pub(crate) fn is_at(position: &Position, spot: &Position) -> bool {
    let off = position.displacement_to(spot);
    flat(off).length() <= ON_THE_SPOT && off.z.abs() <= SAME_FLOOR
}

pub(crate) fn stays_on_foot(stride: &Resolution) -> bool {
    stride.outcome == Outcome::Ok && stride.body.on_walkable()
}

pub(crate) fn was_turned(stride: &Resolution) -> bool {
    stride.collision_normal.is_some() || stride.hit.is_some()
}

/// Whether the ground that a body remembers standing on is still there.
///
/// The pipeline keeps a body's contact until it moves, and then refuses to walk it off the edge of
/// nothing. So this shuffles it a little both ways with that guard off, and sees whether it drops.
pub fn is_supported(
    pipeline: &mut Pipeline,
    actor: Actor,
    body: &Body,
) -> Result<bool, Unresolved> {
    /// Metres: well above the pipeline's tolerance, and too little to leave a ledge by.
    const SHUFFLE: Vec3 = Vec3::new(0.0016, 0.0012, 0.0);
    /// Metres. A body that ends lower than this has been set down on some other floor.
    const DROP: f32 = 0.05;
    if !body.on_walkable() {
        return Ok(false);
    }
    let state = actor.profile.state - State::EDGE_SLIDE - State::MISSILE;
    let profile = Profile { state, ..*actor.profile };
    let mut stepper = Stepper::new(pipeline, Actor { profile: &profile, model: actor.model });
    let mut drops = false;
    for aim in [SHUFFLE, -SHUFFLE] {
        let after = stepper.step_facing(body, aim, body.position.rotation)?;
        let level = body.position.displacement_to(&after.body.position).z > -DROP;
        if !after.body.on_walkable() || !level {
            drops = true;
        } else if after.outcome == Outcome::Ok && !was_turned(&after) {
            // A shuffle that a wall undoes keeps the old contact, and proves nothing.
            return Ok(true);
        }
    }
    Ok(!drops)
}
