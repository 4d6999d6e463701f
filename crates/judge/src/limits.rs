//! How fast a player may run and how high it may jump.

use footfall_physics::GRAVITY;
use serde::{Deserialize, Serialize};

/// What the game server allows a player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// Metres a second, straight ahead.
    pub run_speed: f32,
    /// Metres, at full power.
    pub jump_height: f32,
}

/// The game lets anyone jump this high, in metres.
const LEAST_JUMP: f32 = 0.35;
/// A sidestep is 1.56 m/s for each 4 m/s of running, up to 3.75 m/s at scale 1.
const SIDESTEP_SHARE: f32 = 0.39;
const FASTEST_SIDESTEP: f32 = 3.75;

impl Limits {
    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            run_speed: self.run_speed.max(other.run_speed),
            jump_height: self.jump_height.max(other.jump_height),
        }
    }

    /// The greatest speed on the ground, where a sidestep adds to running.
    pub fn ground_speed(self, scale: f32) -> f32 {
        let sidestep = (SIDESTEP_SHARE * self.run_speed).min(FASTEST_SIDESTEP * scale);
        (self.run_speed * self.run_speed + sidestep * sidestep).sqrt()
    }

    /// The greatest horizontal speed. In the air it is that of scale 1, which is more for a small
    /// player.
    pub fn top_speed(self, scale: f32) -> f32 {
        self.ground_speed(scale).max(self.run_speed / scale)
    }

    /// The height of its highest jump.
    pub fn highest_jump(self) -> f32 {
        self.jump_height.max(LEAST_JUMP)
    }

    /// The upward speed of that jump.
    pub fn take_off_speed(self) -> f32 {
        fall_speed(self.highest_jump())
    }
}

/// The speed gained in a fall of `depth` metres.
pub(crate) fn fall_speed(depth: f32) -> f32 {
    (2.0 * GRAVITY * depth.max(0.0)).sqrt()
}

/// The height that `speed` would buy if it were all turned upwards.
pub(crate) fn height_of_speed(speed: f32) -> f32 {
    speed * speed / (2.0 * GRAVITY)
}
