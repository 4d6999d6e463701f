//! Coasting with no friction.
//!
//! Friction leaves a body alone while its velocity points away from the ground. After a hard landing
//! on a slope it does, and a player who runs a little uphill stays on the ground all the same. The
//! landing's speed then adds to its running until the ground changes. Anyone can claim that, so it is
//! rationed.

use footfall_physics::{SMALL_SPEED, Vec3};
use serde::{Deserialize, Serialize};

use crate::arc::REBOUND;
use crate::report::REPORT_INTERVAL;

/// Seconds of running that glides may gain before time has paid for them.
const CREDIT: f32 = 4.0;
/// The most by which two normals of one slope differ.
const SAME_SLOPE: f32 = 1e-4;

/// A landing after which a player may glide.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Glide {
    normal: Vec3,
    speed: f32,
}

impl Glide {
    /// After a landing on ground with this normal, `falling` and moving across at `speed`, of a player
    /// who runs at `running`. All are in m/s.
    pub(crate) fn after(normal: Vec3, falling: f32, speed: f32, running: f32) -> Option<Self> {
        let tilt = normal.with_z(0.0).length();
        let rebound = REBOUND * (falling * normal.z + speed * tilt);
        (rebound.min(running * tilt) >= SMALL_SPEED).then_some(Self { normal, speed })
    }
}

/// The glide that a player may be in, and what glides have gained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GlideAccount {
    glide: Option<Glide>,
    /// Metres that the passing of time has yet to pay for.
    debt: f32,
}

impl GlideAccount {
    /// Notes a landing, from which the next stride may glide.
    pub(crate) fn begin(&mut self, glide: Option<Glide>) {
        self.glide = glide.or(self.glide);
    }

    /// How many of a stride's `metres` a glide covers, for a player who runs at `running` m/s. The glide
    /// is over unless the stride was `walked_from` ground with the same normal.
    pub(crate) fn grant(&mut self, walked_from: Option<Vec3>, metres: f32, running: f32) -> f32 {
        let goes_on = |glide: &Glide| {
            walked_from.is_some_and(|normal| normal.abs_diff_eq(glide.normal, SAME_SLOPE))
        };
        self.glide = self.glide.filter(goes_on);
        let Some(Glide { speed, .. }) = self.glide else { return 0.0 };
        let seconds = (metres / (speed + running)).min(REPORT_INTERVAL);
        let granted = (speed * seconds).min(CREDIT * running - self.debt).max(0.0);
        self.debt += granted;
        granted
    }

    pub(crate) fn repay(&mut self, metres: f32) {
        self.debt = (self.debt - metres).max(0.0);
    }
}
