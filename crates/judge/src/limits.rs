//! How fast a player may run and how high it may jump, now and lately.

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
/// How many times faster than running a melee charge is.
const CHARGE: f32 = 1.5;
/// Older limits than these many are merged, which only ever allows more.
const MOST_REMEMBERED: usize = 4;

impl Limits {
    fn max(self, other: Self) -> Self {
        Self {
            run_speed: self.run_speed.max(other.run_speed),
            jump_height: self.jump_height.max(other.jump_height),
        }
    }

    /// The greatest horizontal speed. On the ground a sidestep adds to running; in the air the
    /// speed is that of scale 1, which is more for a small player.
    pub fn top_speed(self, scale: f32) -> f32 {
        let sidestep = (SIDESTEP_SHARE * self.run_speed).min(FASTEST_SIDESTEP * scale);
        (self.run_speed * self.run_speed + sidestep * sidestep).sqrt().max(self.run_speed / scale)
    }
}

/// A player's limits, with those that it may not yet have heard the end of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LimitHistory {
    current: Option<Limits>,
    /// Each with the time at which it ended, oldest first.
    past: Vec<(f64, Limits)>,
}

impl LimitHistory {
    pub(crate) fn current(&self) -> Option<Limits> {
        self.current
    }

    pub(crate) fn set(&mut self, limits: Limits, time: f64) {
        let old = self.current.replace(limits);
        self.past.extend(old.filter(|&old| old.max(limits) != limits).map(|old| (time, old)));
        if self.past.len() > MOST_REMEMBERED {
            let (_, oldest) = self.past.remove(0);
            self.past[0].1 = self.past[0].1.max(oldest);
        }
    }

    /// Notes that the player was charging at `time`.
    pub(crate) fn charge(&mut self, time: f64) {
        if let Some(limits) = self.current {
            let charging = Limits { run_speed: limits.run_speed * CHARGE, ..limits };
            self.past.retain(|&(_, past)| past != charging);
            self.current = Some(charging);
            self.set(limits, time);
        }
    }

    /// The highest limits that have held at any time after `since`. Earlier ones are forgotten.
    pub(crate) fn highest_since(&mut self, since: f64) -> Option<Limits> {
        self.past.retain(|&(ended, _)| ended >= since);
        let highest = self.past.iter().fold(self.current?, |all, &(_, past)| all.max(past));
        Some(Limits { jump_height: highest.jump_height.max(LEAST_JUMP), ..highest })
    }
}
