//! One quantum of time: friction, gravity and spin, and then the move that they ask for.

use crate::Vec3;

use super::{Actor, MOST_SUB_STEPS, Pipeline};
use crate::body::Body;
use crate::math::{EPSILON, Rotation, unit};
use crate::position::Position;
use crate::profile::{Profile, State};
use crate::resolution::{Outcome, Resolution, Unresolved};
use crate::rules::Rules;
use crate::transition::Mover;

/// The downward acceleration, in m/s².
pub const GRAVITY: f32 = 9.8;
/// The greatest speed of a free body, in m/s.
pub const MAX_SPEED: f32 = 50.0;
/// A body slower than this, in m/s, is stopped, in the air too. One that leaves the ground faster
/// meets no friction.
pub const SMALL_SPEED: f32 = 0.25;

impl Pipeline<'_> {
    /// Advances a free body by `dt` seconds.
    pub fn step(&mut self, actor: Actor, from: &Body, dt: f32) -> Result<Resolution, Unresolved> {
        self.drive(actor, from, Vec3::ZERO, dt)
    }

    /// As [`Self::step`], but sound for quanta shorter than the game ever takes. In those a falling
    /// body gains too little speed not to be stopped again, and a move too small to try would creep
    /// through solids.
    #[inline]
    pub fn step_finely(
        &mut self,
        actor: Actor,
        from: &Body,
        dt: f32,
    ) -> Result<Resolution, Unresolved> {
        self.drive_finely(actor, from, Vec3::ZERO, dt)
    }

    /// As [`Self::drive`], but sound for short quanta as [`Self::step_finely`] is.
    #[inline]
    pub fn drive_finely(
        &mut self,
        actor: Actor,
        from: &Body,
        stride: Vec3,
        dt: f32,
    ) -> Result<Resolution, Unresolved> {
        /// Metres a second: just too fast to be stopped.
        const LEAST_FALL: f32 = SMALL_SPEED + 0.001;
        if dt * GRAVITY >= LEAST_FALL {
            return self.drive(actor, from, stride, dt);
        }
        let (mut body, state) = (*from, actor.profile.state);
        let falls =
            state & (State::GRAVITY | State::HIDDEN) == State::GRAVITY && !body.on_walkable();
        if falls && dt > 0.0 && body.velocity.length() < LEAST_FALL {
            body.velocity.z = -LEAST_FALL;
        }
        let mut resolution = self.drive(actor, &body, stride, dt)?;
        if resolution.outcome == Outcome::Still {
            resolution.body.position.origin = from.position.origin;
        }
        Ok(resolution)
    }

    /// Advances a body that also walks by `stride`, in the landblock's axes. The stride counts only
    /// on walkable ground: there is no steering in the air.
    pub fn drive(
        &mut self,
        actor: Actor,
        from: &Body,
        stride: Vec3,
        dt: f32,
    ) -> Result<Resolution, Unresolved> {
        let (mut body, state) = (*from, actor.profile.state);
        let mut wanted = from.position;
        if !state.contains(State::HIDDEN) {
            if from.on_walkable() {
                wanted.origin += stride;
            }
            integrate(&mut body, &mut wanted, actor.profile, self.rules, dt);
        }
        if actor.model.spheres.is_empty() {
            body.position.rotation = wanted.rotation;
            return Ok(Resolution::untouched(Outcome::Still, body));
        }
        if wanted.origin.abs_diff_eq(from.position.origin, EPSILON) {
            return Ok(Resolution::untouched(Outcome::Still, Body { position: wanted, ..body }));
        }
        let facing = if state.contains(State::ALIGN_PATH) {
            unit(wanted.origin - from.position.origin)
        } else {
            unit(body.velocity).filter(|_| state.contains(State::SLEDDING))
        };
        wanted.rotation = facing.map_or(wanted.rotation, Rotation::facing);

        let mover = Mover::travelling(actor.profile, actor.model);
        self.travel(&mover, &body, &wanted, MOST_SUB_STEPS, |body| {
            body.position.rotation = wanted.rotation
        })
    }
}

/// Changes the body's velocity, and moves `wanted` to where that would take it.
fn integrate(body: &mut Body, wanted: &mut Position, profile: &Profile, rules: &Rules, dt: f32) {
    let falls = profile.state.contains(State::GRAVITY) && !body.on_walkable();
    let acceleration = if falls { Vec3::new(0.0, 0.0, -GRAVITY) } else { Vec3::ZERO };
    let mut speed_squared = body.velocity.length_squared();
    // A fall from rest moves nothing in its first quantum.
    if speed_squared > 0.0 {
        if speed_squared > MAX_SPEED * MAX_SPEED {
            body.velocity = (body.velocity / speed_squared.sqrt()) * MAX_SPEED;
            speed_squared = MAX_SPEED * MAX_SPEED;
        }
        apply_friction(body, profile, rules, speed_squared, dt);
        if speed_squared - SMALL_SPEED * SMALL_SPEED < EPSILON {
            body.velocity = Vec3::ZERO;
        }
        wanted.origin += ((acceleration * 0.5) * dt) * dt + body.velocity * dt;
    }
    body.velocity += acceleration * dt;

    if body.omega != Vec3::ZERO {
        // As in ACE, the x of the spin turns about the body's y axis, and its y about x.
        let turn = body.omega * dt;
        for (axis, angle) in [(Vec3::Y, turn.x), (Vec3::X, turn.y), (Vec3::Z, turn.z)] {
            wanted.rotation = wanted.rotation.times(Rotation::about(axis, angle));
        }
    }
    wanted.rotation = wanted.rotation.normalized();
}

fn apply_friction(body: &mut Body, profile: &Profile, rules: &Rules, speed_squared: f32, dt: f32) {
    /// A sled under 1.25 m/s stops, and one over 2.5 m/s glides on some ground.
    const SLED_STOPS: f32 = 1.5625;
    const SLED_GLIDES: f32 = 6.25;
    /// The client's is a slope of over 10°, and ACE's is all but level.
    const SLOPE_Z: f32 = 0.984_807_7;
    const LEVEL_Z: f32 = 0.999_995_36;
    let Some(ground) = body.contact.filter(|contact| contact.walkable) else { return };
    let normal = ground.plane.normal;
    let rising = body.velocity.dot(normal);
    if rising >= SMALL_SPEED {
        return;
    }
    let glides = if rules.sleds_glide_on_slopes { normal.z < SLOPE_Z } else { normal.z > LEVEL_Z };
    let friction = match profile.state.contains(State::SLEDDING) {
        true if speed_squared < SLED_STOPS => 1.0,
        true if speed_squared >= SLED_GLIDES && glides => 0.2,
        _ => profile.friction,
    };
    let kept = libm::pow(f64::from(1.0 - friction), f64::from(dt)) as f32;
    body.velocity = (body.velocity - normal * rising) * kept;
}
