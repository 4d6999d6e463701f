//! The bounds on a body that has left the ground.

use footfall_physics::{GRAVITY, MAX_SPEED, Position, Vec3};
use serde::{Deserialize, Serialize};

use crate::slopes::Slope;

/// The least downward acceleration off walkable ground, in m/s². On the gentlest slope that cannot
/// be stood on it is 0.56 of gravity.
const SLIDING_GRAVITY: f32 = GRAVITY / 2.0;

/// The most that a jump or a fall can do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Flight {
    /// Where it began.
    pub(crate) from: Position,
    /// The z at which it last may have touched something.
    base: f32,
    /// The latest time at which it can have done so.
    pub(crate) since: f64,
    /// The time and the z since which it has been reported often, and always clear of everything.
    adrift: (f64, f32),
    /// The z of the top of its arc.
    pub(crate) apex: f32,
    /// The z that it would reach if a slope turned all its speed upwards.
    pub(crate) energy: f32,
    /// Its horizontal speed, which only a slope can raise.
    pub(crate) speed: f32,
}

impl Flight {
    pub(crate) fn new(from: Position, since: f64, height: f32, speed: f32) -> Self {
        let apex = from.origin.z + height;
        let energy = apex + speed * speed / (2.0 * GRAVITY);
        let base = from.origin.z;
        Self { from, base, since, adrift: (since, base), apex, energy, speed }
    }

    /// The flight of a body that is at `from` with this velocity.
    pub(crate) fn thrown(from: Position, since: f64, velocity: Vec3) -> Self {
        let height = velocity.z * velocity.z / (2.0 * GRAVITY);
        Self::new(from, since, height, velocity.with_z(0.0).length())
    }

    /// A flight whose start was not seen. No body is faster than the game's top speed.
    pub(crate) fn unseen(from: Position, since: f64) -> Self {
        Self { speed: MAX_SPEED, ..Self::thrown(from, since, Vec3::Z * MAX_SPEED) }
    }

    /// The same flight, known to have got to the height `base` by `time`, and able to rise to `apex`.
    pub(crate) fn resumed(self, base: f32, time: f64, apex: f32) -> Self {
        let apex = apex.max(base);
        Self { base, since: time, apex, energy: self.energy.max(apex), ..self }
    }

    /// The same flight, followed up to the height `z`.
    pub(crate) fn reaching(self, z: f32) -> Self {
        Self { apex: self.apex.max(z), ..self }
    }

    /// The same flight, which may have been at rest against something until now.
    pub(crate) fn held_up(self) -> Self {
        Self { adrift: (self.since, self.base), ..self }
    }

    /// The top of its arc, if it may have glanced off any of these.
    pub(crate) fn apex_off<'s>(&self, slopes: impl IntoIterator<Item = &'s Slope>) -> f32 {
        let within_reach = slopes.into_iter().filter(|slope| slope.bottom <= self.energy);
        within_reach.map(|slope| slope.lift(self.energy)).fold(self.apex, f32::max)
    }

    /// The highest z that it can have at `time`. Glancing off slope after slope only slows a fall.
    pub(crate) fn ceiling_at(&self, time: f64) -> f32 {
        let arc = |(since, base): (f64, f32), apex: f32, gravity: f32| {
            let rising = (2.0 * (apex - base).max(0.0) / gravity).sqrt();
            let falling = ((time - since) as f32 - rising).max(0.0);
            apex - falling * (SLIDING_GRAVITY * falling).min(MAX_SPEED) / 2.0
        };
        arc((self.since, self.base), self.apex, GRAVITY).min(arc(
            self.adrift,
            self.energy,
            SLIDING_GRAVITY,
        ))
    }

    /// Seconds that it has been clear of everything, by `time`.
    pub(crate) fn adrift_for(&self, time: f64) -> f64 {
        time - self.adrift.0
    }

    /// The longest that it can take from the height `from` over `apex` to the height `to`.
    pub(crate) fn duration(apex: f32, from: f32, to: f32) -> f32 {
        let fall = |z: f32| {
            let depth = (apex - z).max(0.0);
            (2.0 * depth / SLIDING_GRAVITY).sqrt() + depth / MAX_SPEED
        };
        fall(from) + fall(to)
    }
}

/// The speed gained in a fall of `depth` metres.
pub(crate) fn fall_speed(depth: f32) -> f32 {
    (2.0 * GRAVITY * depth.max(0.0)).sqrt()
}
