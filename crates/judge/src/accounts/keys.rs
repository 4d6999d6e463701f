//! The account of keys: a player runs only while it holds a key down.
//!
//! Real players stop so often that the account of time fills again before a slight speed cheat has
//! emptied it. This one is paid only for the time that a movement key is down. Keys can be forged,
//! and lag can mimic a debt, so it never gives more than a suspect.

use serde::{Deserialize, Serialize};

use super::link::{BURST, Timing};
use crate::findings::Finding;
use crate::limits::Limits;
use crate::report::Keys;
use crate::tolerances::Tolerances;
use crate::verdict::{Check, Unit};

const MOVING: Keys = Keys::FORWARD.union(Keys::BACK).union(Keys::LEFT).union(Keys::RIGHT);
const SIDEWAYS: Keys = Keys::LEFT.union(Keys::RIGHT);
/// The debt that is suspect, as a share of `lag`, after all of `lag` has been spent.
const SUSPECT_SHARE: f32 = 0.4;
/// A stride that needs this many times the gap before it was held up, along with the key's press.
const HELD_UP: f32 = 2.5;
/// Seconds of running that a stop gives back. The body is as slow to start as it is to stop.
const STOPPING: f32 = 0.15;

/// The running that a player's keys do not explain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct KeyAccount {
    /// The keys that are down, once a report has said.
    down: Option<Keys>,
    /// Whether a movement key was down in the last stride.
    was_moving: bool,
    /// Seconds of running beyond the time that keys were down. It starts with all of `lag` in hand.
    spent: f32,
    /// Seconds before the last press in which the key may already have been down.
    idle: f32,
    /// Seconds since that press arrived. Only what arrives with it can have been held up with it.
    since_press: f32,
    /// The metres and the seconds with a key down since it last had all of `lag` in hand.
    metres: f32,
    seconds: f32,
}

impl KeyAccount {
    /// Whether the player holds no movement key, if that is known.
    pub(crate) fn is_idle(&self) -> Option<bool> {
        self.down.map(|keys| !keys.intersects(MOVING))
    }

    /// Notes the keys of a report, which hold from then on.
    pub(crate) fn note(&mut self, keys: Option<Keys>) {
        self.down = keys.or(self.down);
    }

    /// Notes a gap in which the player has gone nowhere.
    pub(crate) fn rest(&mut self, timing: &Timing, tolerances: &Tolerances) {
        if self.is_idle() == Some(true) {
            let is_over =
                std::mem::take(&mut self.was_moving) && f64::from(self.since_press) > BURST;
            let earlier = if is_over { 0.0 } else { self.idle };
            self.idle = (earlier + timing.gap).min(tolerances.outage);
        } else {
            self.spent = (self.spent - timing.gap).max(self.spent.min(0.0));
        }
    }

    /// Charges a stride that only the player's keys can have moved it along.
    pub(crate) fn charge(
        &mut self,
        distance: f32,
        (limits, scale): (Limits, f32),
        timing: &Timing,
        tolerances: &Tolerances,
    ) -> Option<Finding> {
        // In the burst that ends an outage, nothing tells for how long a key was down.
        let keys = self
            .down
            .filter(|_| timing.arrived - timing.sent <= f64::from(tolerances.lag) + BURST)?;
        let limit = limits.run_speed;
        let speed = if keys.intersects(SIDEWAYS) { limits.ground_speed(scale) } else { limit };
        let (needed, is_moving) = (distance / speed, keys.intersects(MOVING));
        let was_moving = self.was_moving;
        let (metres, seconds) = if is_moving {
            let is_held_up = needed > HELD_UP * timing.gap;
            self.since_press = if was_moving { self.since_press } else { 0.0 } + timing.gap;
            let is_in_burst = is_held_up && f64::from(self.since_press) <= BURST;
            let earlier = if is_in_burst { (needed - timing.gap).min(self.idle) } else { 0.0 };
            (self.idle, self.was_moving) = (self.idle - earlier, true);
            (distance, timing.gap + earlier)
        } else {
            self.rest(timing, tolerances);
            (if was_moving { distance.min(STOPPING * speed) } else { 0.0 }, 0.0)
        };
        self.spent += metres / speed - seconds;
        (self.metres, self.seconds) = (self.metres + metres, self.seconds + seconds);
        if self.spent <= 0.0 {
            (self.spent, self.metres, self.seconds) = (0.0, 0.0, 0.0);
        }
        (self.spent > tolerances.lag * (1.0 + SUSPECT_SHARE) && self.seconds > 0.0).then(|| {
            self.spent = tolerances.lag;
            let (speed, seconds) = (self.metres / self.seconds, self.seconds);
            let reason = format!(
                "ran at {speed:.1} m/s over the last {seconds:.0} s that it held a key down; \
                 its limit is {limit:.1} m/s"
            );
            Finding::suspect(Check::Speed, reason).measuring(speed, limit, Unit::MetresPerSecond)
        })
    }
}
