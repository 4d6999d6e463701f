//! The most that a jump or a fall can do, as a curve that the body stays under.

use footfall_physics::{GRAVITY, MAX_SPEED, Vec3, WALKABLE_Z};
use serde::{Deserialize, Serialize};

use crate::limits::{fall_speed, height_of_speed};

/// The z of the normal of a face that counts as a wall, and of one that counts as level.
pub(crate) const WALL_Z: f32 = 0.02;
pub(crate) const LEVEL_Z: f32 = 0.9999;
/// The share of its speed into a surface with which a body rebounds.
pub(crate) const REBOUND: f32 = 0.05;
/// The least speed, in m/s, at which a long fall ends up. The game's cap counts the speed across too.
const SLOWEST_TERMINAL: f32 = 0.8 * MAX_SPEED;
/// Seconds: longer than any way takes.
const FOR_EVER: f32 = 1e6;

/// A bound on a body in the air, from some point on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Arc {
    /// The z of its top.
    pub(crate) apex: f32,
    /// The least seconds since it passed that top. Negative while it may still be rising.
    pub(crate) fallen: f32,
    /// Its greatest horizontal speed, which only a slope can raise.
    pub(crate) speed: f32,
    /// The z that it would reach if a slope turned all its speed upwards.
    pub(crate) energy: f32,
    /// The z at which a steep face has turned it upwards. No face above that can turn it further.
    pub(crate) turned_at: Option<f32>,
    /// The normal of the face that has thrown it, and how far it is in front of that face's plane.
    /// It has left along the plane, and gravity only takes it behind.
    pub(crate) face: Option<(Vec3, f32)>,
}

impl Arc {
    /// Of a body that leaves the height `z` at `speed`, and can rise by `height`.
    pub(crate) fn new(z: f32, height: f32, speed: f32) -> Self {
        let apex = z + height;
        let energy = apex + height_of_speed(speed.min(MAX_SPEED));
        Self { apex, fallen: -fall_seconds(height), speed, energy, turned_at: None, face: None }
    }

    /// Of a body that can go anywhere below `ceiling`.
    pub(crate) fn unbounded(ceiling: f32) -> Self {
        Self { fallen: -FOR_EVER, energy: ceiling, ..Self::new(ceiling, 0.0, MAX_SPEED) }
    }

    pub(crate) fn is_unbounded(&self) -> bool {
        self.fallen < -FOR_EVER / 2.0
    }

    /// The same arc, so many metres higher.
    pub(crate) fn raised(self, metres: f32) -> Self {
        Self { apex: self.apex + metres, energy: self.energy + metres, ..self }
    }

    /// The same arc, so much further on.
    pub(crate) fn after(self, displacement: Vec3) -> Self {
        let fallen = self.fallen + displacement.with_z(0.0).length() / self.speed;
        let face = self.face.map(|(normal, ahead)| (normal, ahead + normal.dot(displacement)));
        Self { fallen, face, ..self }
    }

    /// Whether a body on it can be at the height `z`, if `slack` metres are forgiven.
    pub(crate) fn covers(&self, z: f32, slack: f32) -> bool {
        z <= self.ceiling() + slack && self.face.is_none_or(|(_, ahead)| ahead <= slack)
    }

    /// The highest that it [covers](Self::covers) over the place that it has come to, which is at `z`.
    pub(crate) fn highest(&self, z: f32, slack: f32) -> f32 {
        let under_face = self.face.map(|(normal, ahead)| z + (slack - ahead) / normal.z);
        (self.ceiling() + slack).min(under_face.unwrap_or(f32::INFINITY))
    }

    /// The highest z that it can have.
    pub(crate) fn ceiling(&self) -> f32 {
        self.apex - fall_depth(self.fallen)
    }

    /// The most seconds until it is down to `z`.
    pub(crate) fn seconds_to(&self, z: f32) -> f32 {
        (fall_seconds(self.apex - z) - self.fallen).max(0.0)
    }

    /// The most horizontal metres until it is down to `z`.
    pub(crate) fn range(&self, z: f32) -> f32 {
        self.speed * self.seconds_to(z)
    }

    /// Its greatest horizontal speed after it has met, at `z`, a face whose normal has a horizontal
    /// part of length `tilt`. A bounce keeps all the speed along a face, and little of the rest.
    pub(crate) fn speed_off(&self, z: f32, tilt: f32) -> f32 {
        let falling = fall_speed(self.apex - z) * (1.0 + REBOUND);
        let most = fall_speed(self.energy - z).min(MAX_SPEED);
        (self.speed + falling * tilt).min(most).max(self.speed)
    }

    /// The arc after it has glanced off a face at `z`, if that face slopes. Unless it `may_rise`, the
    /// face only turns its fall aside.
    pub(crate) fn thrown(&self, z: f32, normal: Vec3, may_rise: bool) -> Option<Self> {
        /// Metres below the last face at which another is a new one.
        const LOWER: f32 = 0.5;
        let normal = normal.try_normalize().filter(|normal| normal.z.abs() < LEVEL_Z)?;
        if normal.z.abs() < WALL_Z {
            return self.face.map(|_| Self { face: None, ..*self });
        }
        let (z, tilt) = (z.min(self.ceiling()), normal.with_z(0.0).length());
        let is_steep = normal.z < WALKABLE_Z;
        let turned_at = self.turned_at.filter(|turned| z > turned - LOWER);
        // It keeps the part of its velocity that lies along the face. On a steep one it slides on
        // up, and on any other it rises only if it flies off.
        let rising = fall_speed(self.apex - z).min(-GRAVITY * self.fallen);
        let rising = if self.turned_at.is_some() { rising.min(0.0) } else { rising };
        let along = (self.speed * normal.z.max(0.0) + rising * tilt) * (1.0 + REBOUND);
        let height = height_of_speed(along.clamp(0.0, MAX_SPEED)).min(self.energy - z).max(0.0);
        let height = match (is_steep, turned_at) {
            _ if !may_rise => 0.0,
            (true, Some(_)) => self.ceiling() - z,
            (true, None) => height,
            (false, _) => height * tilt * tilt,
        };
        let rebound = REBOUND * REBOUND * (self.energy - z).max(0.0) / normal.z;
        Some(Self {
            energy: self.energy,
            turned_at: turned_at.or(is_steep.then_some(z)),
            face: (normal.z > 0.0).then_some((normal, -rebound.min(1.0))),
            ..Self::new(z, height, self.speed_off(z, tilt))
        })
    }

    /// The highest z to which a body that takes off on it at `z` can be turned by a sphere. The best
    /// glance gives it the mean of its upward speed and its whole speed.
    pub(crate) fn sphere_ceiling(&self, z: f32) -> f32 {
        /// Metres above its take-off at which it may meet the sphere.
        const MET: f32 = 1.5;
        let rising = fall_speed(self.apex - z - MET);
        let upwards = (rising + rising.hypot(self.speed)) / 2.0;
        (z + MET.min(self.apex - z) + height_of_speed(upwards))
            .clamp(self.apex.min(self.energy), self.energy)
    }

    /// The highest z to which a body that takes off on it at `z` can slide up a face whose normal has
    /// the height `normal_z`.
    pub(crate) fn slide_ceiling(&self, z: f32, normal_z: f32) -> f32 {
        let tilt = (1.0 - normal_z * normal_z).sqrt();
        let along = (self.speed * normal_z + fall_speed(self.apex - z) * tilt) * (1.0 + REBOUND);
        (z + height_of_speed(along)).clamp(self.apex.min(self.energy), self.energy)
    }
}

/// The least that a body falls in so many seconds from rest.
pub(crate) fn fall_depth(seconds: f32) -> f32 {
    let accelerating = seconds.clamp(0.0, SLOWEST_TERMINAL / GRAVITY);
    GRAVITY * accelerating * accelerating / 2.0
        + SLOWEST_TERMINAL * (seconds - accelerating).max(0.0)
}

/// The most seconds that a fall of `depth` metres from rest takes.
pub(crate) fn fall_seconds(depth: f32) -> f32 {
    seconds_of_fall(depth, SLOWEST_TERMINAL)
}

/// The least. The game caps the speed before it adds a quantum's gravity.
pub(crate) fn least_fall_seconds(depth: f32) -> f32 {
    seconds_of_fall(depth, MAX_SPEED + 1.0)
}

fn seconds_of_fall(depth: f32, terminal: f32) -> f32 {
    let accelerating = depth.clamp(0.0, height_of_speed(terminal));
    fall_speed(accelerating) / GRAVITY + (depth - accelerating).max(0.0) / terminal
}
