//! Where a walker is going, and when it has met an object that it follows.

use footfall_physics::{ObjectId, Position, Surface, SweepMode, Unresolved, Vec3};

use crate::stepper::{IgnoredObjects, ON_THE_SPOT, Stepper, flat};

/// Where a walker is going.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// The spot. Its rotation does not matter.
    pub position: Position,
    /// The object that stands on the spot, if that is what it is going to.
    pub target: Option<Target>,
}

/// An object that is followed. It and its follower count as upright cylinders.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// Its id.
    pub id: ObjectId,
    /// Its radius and its follower's together, in metres.
    pub radii: f32,
    /// Its height, in metres.
    pub height: f32,
    /// The gap between the two, in metres, at which the follower has arrived.
    pub distance: f32,
    /// The most moves that one search for it may make.
    pub search_moves: Option<u32>,
}

/// What a follower sees of its target.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum View {
    OutOfRange,
    Hidden(Surface),
    Clear,
}

impl Goal {
    /// This very spot.
    pub fn at(position: Position) -> Self {
        Self { position, target: None }
    }

    pub(crate) fn object(&self) -> Option<ObjectId> {
        self.target.map(|target| target.id)
    }

    /// Metres from the spot at which a walker on level ground has arrived.
    pub(crate) fn reach(&self) -> f32 {
        self.target.map_or(0.0, |target| target.radii + target.distance)
    }

    pub(crate) fn is(&self, surface: Surface) -> bool {
        self.object().map(Surface::Object) == Some(surface)
    }

    /// Whether a follower that stands at `at` has arrived: it is near enough, with no wall between.
    pub(crate) fn is_met(&self, stepper: &mut Stepper, at: &Position) -> Result<bool, Unresolved> {
        Ok(self.view(stepper, at)? == View::Clear)
    }

    pub(crate) fn view(&self, stepper: &mut Stepper, at: &Position) -> Result<View, Unresolved> {
        /// The radius of the line of sight in metres, unless that needs more sub-steps than these.
        const THINNEST: f32 = 0.1;
        const MOST_SUB_STEPS: f32 = 900.0;
        /// Eyes are at this share of a body's height.
        const EYES: f32 = 0.9;
        let Some(target) = self.target else { return Ok(View::OutOfRange) };
        let (way, actor) = (at.displacement_to(&self.position), stepper.actor);
        let own_height = actor.model.height * actor.profile.scale;
        let across = (flat(way).length() - target.radii).max(0.0);
        let up = (way.z - own_height).max(-way.z - target.height).max(0.0);
        if Vec3::new(across, 0.0, up).length() > target.distance + ON_THE_SPOT {
            return Ok(View::OutOfRange);
        }
        let radius = THINNEST.max(way.length() / MOST_SUB_STEPS);
        // The taller stoops to the other's level, as it would to look through a low doorway.
        let (own, theirs) = (own_height * EYES, target.height * EYES);
        let eyes = |height: f32| Vec3::Z * height.max(radius * 2.0);
        let from = at.offset(eyes(own.min(theirs + way.z.max(0.0))));
        let to = self.position.offset(eyes(theirs.min(own - way.z.min(0.0))));
        stepper.moves += (way.length() / radius) as u32;
        let ignored = IgnoredObjects { creatures: true, doors: false, target: Some(target.id) };
        let line = stepper.without(ignored, |stepper| {
            let own = Some(actor.profile.id);
            stepper.pipeline.sweep(&from, &to, radius, SweepMode::PATH_CLIPPED, own)
        });
        match line {
            Ok(line) => Ok(line.hit.map_or(View::Clear, View::Hidden)),
            Err(Unresolved::Hole(_)) => Ok(View::OutOfRange),
            Err(needs) => Err(needs),
        }
    }
}
