//! Writing a transition's findings back to the body: footing, reports and the bounce.

use crate::Vec3;

use crate::body::{Body, Stationary};
use crate::profile::{Profile, State};
use crate::resolution::{Collided, Outcome, Resolution};
use crate::transition::Transition;

/// The most that the game lets a body's elasticity be.
const MAX_ELASTICITY: f32 = 0.1;

/// Gives a body, as it was, the transition's result.
#[inline(always)]
pub(super) fn commit<const TRACED: bool>(
    mut body: Body,
    profile: &Profile,
    transition: &Transition<TRACED>,
) -> Resolution {
    let found = &transition.found;
    let was_on_walkable = body.on_walkable();
    body.position = transition.current().position;
    body.contact = found.contact.contact();
    body.sliding_normal = found.sliding_normal;
    // Passing from walkable to steep ground also stops a spin.
    if body.on_walkable() || was_on_walkable && body.contact.is_some() {
        body.omega = Vec3::ZERO;
    }
    respond(body, profile, transition, was_on_walkable).0
}

/// Reports the collisions and bounces the body. Also returns whether any report reached the game.
#[inline(always)]
pub(super) fn respond<const TRACED: bool>(
    mut body: Body,
    profile: &Profile,
    transition: &Transition<TRACED>,
    was_on_walkable: bool,
) -> (Resolution, bool) {
    let found = &transition.found;
    let mut reports =
        Reports { state: profile.state, latched: body.touching_environment, delivered: false };
    for &(_, other) in transition.touched() {
        reports.object(other);
    }
    if reports.latched {
        reports.latched = found.hit_environment;
    } else if found.hit_environment || body.on_walkable() && !was_on_walkable {
        reports.environment();
    }
    let delivered = reports.delivered;

    let walks_on =
        was_on_walkable && body.on_walkable() && !profile.state.contains(State::SLEDDING);
    match found.collision_normal.filter(|_| !walks_on) {
        _ if found.stationary >= 2 => body.velocity = Vec3::ZERO,
        Some(_) if profile.state.contains(State::INELASTIC) => {
            body.velocity = Vec3::ZERO;
            reports.environment();
        }
        Some(normal) => body.velocity = bounce(body.velocity, normal, profile.elasticity),
        None => {}
    }
    match found.stationary {
        1 => body.stationary |= Stationary::FALL,
        2 => body.stationary |= Stationary::STOP,
        _ => body.stationary = Stationary::empty(),
    }
    body.touching_environment = reports.latched;
    let resolution = Resolution {
        outcome: Outcome::Ok,
        body,
        collision_normal: found.collision_normal,
        hit: found.hit,
        hit_environment: found.hit_environment,
        collided: match transition.touched() {
            [] => Collided::new(),
            touched => touched.iter().map(|&(id, _)| id).collect(),
        },
        state_cleared: profile.state - reports.state,
    };
    (resolution, delivered)
}

/// The normal is used as it was recorded, of unit length or not.
fn bounce(velocity: Vec3, normal: Vec3, elasticity: f32) -> Vec3 {
    let into = velocity.dot(normal);
    let rebound = -(into * (elasticity.clamp(0.0, MAX_ELASTICITY) + 1.0));
    if into < 0.0 { velocity + normal * rebound } else { velocity }
}

/// What telling the game of a mover's collisions does to it.
struct Reports {
    state: State,
    /// The environment is reported once, until the mover is clear of it.
    latched: bool,
    delivered: bool,
}

impl Reports {
    fn object(&mut self, other: State) {
        if other.contains(State::REPORT_COLLISIONS_AS_ENVIRONMENT) {
            return self.environment();
        }
        let tells = |one: State, of: State| {
            one.contains(State::REPORT_COLLISIONS) && !of.contains(State::IGNORE_COLLISIONS)
        };
        self.delivered |= tells(self.state, other) || tells(other, self.state);
        if self.state.contains(State::MISSILE) && !other.contains(State::IGNORE_COLLISIONS) {
            self.state -= State::MISSILE | State::ALIGN_PATH | State::PATH_CLIPPED;
        }
    }

    fn environment(&mut self) {
        if !std::mem::replace(&mut self.latched, true) {
            self.delivered |= self.state.contains(State::REPORT_COLLISIONS);
            self.state -= State::MISSILE;
        }
    }
}
