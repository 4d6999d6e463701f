//! How fast a player may run and how high it may jump.

use footfall_physics::{GRAVITY, Rules, Vec3};
use serde::{Deserialize, Serialize};

use crate::report::Keys;

/// What the game server allows a player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// Metres a second, straight ahead.
    pub run_speed: f32,
    /// Metres, at full power.
    pub jump_height: f32,
}

/// What the game works a player's limits out from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skills {
    /// The Run skill, with its buffs. It is 0 while the player has no stamina.
    pub run: u32,
    /// The Jump skill, likewise.
    pub jump: u32,
    /// The weight carried, as a share of the player's capacity. It slows from 1 up to 2.
    pub burden: f32,
}

impl Skills {
    /// The limits of a player of this scale.
    #[doc(hidden)]
    pub fn limits(self, scale: f32, rules: &Rules) -> Limits {
        let (run, jump) = (self.run as f32, self.jump as f32);
        let load = (2.0 - self.burden).clamp(0.0, 1.0);
        let is_top = self.run == 800 || self.run > 800 && !rules.top_run_rate_only_at_800;
        let rate = if is_top { 4.5 } else { (load * (run / (run + 200.0) * 11.0) + 4.0) / 4.0 };
        Limits {
            run_speed: RUN * rate * scale,
            jump_height: load * (jump / (jump + 1300.0) * 22.2 + 0.05),
        }
    }
}

/// Metres a second at a run rate of 1, and at a walk.
const RUN: f32 = 4.0;
const WALK: f32 = 3.12;
/// Backing away is this share of a walk.
const BACK_SHARE: f32 = 0.65;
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

    /// The velocity that some keys give on the ground, in the player's axes: x right, y forward.
    pub fn ground_velocity(self, keys: Keys, scale: f32) -> Vec3 {
        let (runs, rate) = (keys.contains(Keys::RUN), self.run_speed / (RUN * scale));
        let rate = if runs { rate } else { rate.min(1.0) };
        let ahead = match (keys.contains(Keys::FORWARD), keys.contains(Keys::BACK)) {
            (true, false) if runs => RUN * rate,
            (true, false) => WALK * rate,
            (false, true) => -WALK * BACK_SHARE * rate,
            _ => 0.0,
        };
        let side = f32::from(keys.contains(Keys::RIGHT)) - f32::from(keys.contains(Keys::LEFT));
        Vec3::new(side * (SIDESTEP_SHARE * RUN * rate).min(FASTEST_SIDESTEP), ahead, 0.0) * scale
    }

    /// The velocity that they take into the air: at most a run, and that of scale 1.
    pub fn air_velocity(self, keys: Keys, scale: f32) -> Vec3 {
        self.ground_velocity(keys, scale).clamp_length_max(self.run_speed) / scale
    }

    /// The upward speed of a jump with a power from 0 to 1.
    pub fn jump_speed(self, power: f32) -> f32 {
        fall_speed((self.jump_height * power).max(LEAST_JUMP))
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
