//! The account of time: each stride takes some, and a report cannot arrive before it was sent.
//!
//! Reports carry no time of their own. So the account keeps the earliest time at which the last one
//! can have been sent, moves it on by the least time that each stride needs, and rejects when that
//! passes the time of arrival. It never falls further behind than the link explains, so standing
//! still saves up no more than that.

use footfall_physics::Vec3;
use serde::{Deserialize, Serialize};

use super::glide::{Glide, GlideAccount};
use super::link::Timing;
use crate::findings::Finding;
use crate::tolerances::Tolerances;
use crate::verdict::{Check, Unit};

/// Seconds after a landing by which friction has left next to nothing of its speed.
const COAST_ENDS: f64 = 2.0;
/// The share of its run speed that jumping can add to a player's ground speed, at the best rhythm
/// of the shortest jump.
const HOPPING_GAIN: f32 = 0.225;
/// A span shorter than this, in seconds, is told as reports that came at once.
const AT_ONCE: f32 = 1.0;

/// How much of its time a player has spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TimeAccount {
    /// The earliest time at which the last report can have been sent.
    pub(crate) sent: Option<f64>,
    coast: Option<Coast>,
    /// Metres gained by jumping that the passing of time has yet to pay for.
    hopping_debt: f32,
    glides: GlideAccount,
    run: Option<Run>,
}

/// The velocity left over from a landing, which adds to running while it dies away.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Coast {
    speed: f32,
    /// What is left of the distance that it is worth.
    metres: f32,
    until: f64,
}

/// The strides since the player last had all its time to spend.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Run {
    since: f64,
    metres: f32,
}

/// What a stride costs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// Its horizontal length.
    pub(crate) distance: f32,
    /// The metres of that which must be run, and the speed at which they can be.
    pub(crate) metres: f32,
    pub(crate) speed: f32,
    /// The player's limit, for reasons and for the rate at which jumping gains.
    pub(crate) run_speed: f32,
    /// Seconds that it takes whatever its length, as a fall does.
    pub(crate) least_seconds: f32,
    /// Metres that its flight is worth beyond running.
    pub(crate) in_flight: Gain,
    /// Metres that its landing is worth, and the speed that it may land with.
    pub(crate) landing: Option<(Gain, f32)>,
    /// The glide that its landing may begin, and the normal of the ground that it was walked from.
    pub(crate) glide: Option<Glide>,
    pub(crate) walked_from: Option<Vec3>,
    /// The most metres that jumping may gain before time has paid for them.
    pub(crate) hopping_credit: f32,
}

/// Metres gained beyond running.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gain {
    /// The most that the physics allows.
    pub(crate) most: f32,
    /// The part of that which a descent pays for. The rest comes of jumping, which can be claimed at
    /// will and so is rationed.
    pub(crate) paid: f32,
}

impl TimeAccount {
    /// The horizontal speed that the player may still have from a landing.
    pub(crate) fn coasting_speed(&self, timing: &Timing) -> f32 {
        self.coast_at(timing).map_or(0.0, |coast| coast.speed)
    }

    /// The metres that this is still worth.
    pub(crate) fn coasting_metres(&self, timing: &Timing) -> f32 {
        self.coast_at(timing).map_or(0.0, |coast| coast.metres)
    }

    /// The same however long ago the landing was, as its end may be unreported.
    pub(crate) fn landing_metres(&self) -> f32 {
        self.coast.map_or(0.0, |coast| coast.metres)
    }

    fn coast_at(&self, timing: &Timing) -> Option<Coast> {
        self.coast.filter(|coast| timing.sent - f64::from(timing.gap) <= coast.until)
    }

    /// The most seconds that the next stride can have taken.
    pub(crate) fn seconds_left(&self, timing: &Timing) -> f32 {
        self.sent.map_or(f32::MAX, |sent| (timing.arrived - sent).max(0.0) as f32)
    }

    /// Charges a stride, and rejects it if it cannot have arrived yet.
    pub(crate) fn charge(
        &mut self,
        cost: &Cost,
        timing: &Timing,
        tolerances: &Tolerances,
    ) -> Option<Finding> {
        let before = self.sent.unwrap_or(timing.sent - f64::from(timing.gap));
        self.coast = self.coast_at(timing);
        self.repay_hopping((timing.sent - before) as f32, cost);
        if let Some((gain, speed)) = cost.landing {
            let kept = self.coast.map_or(0.0, |coast| coast.metres);
            let paid = gain.paid.max(kept);
            let metres = self.grant(Gain { most: gain.most.max(paid), paid }, cost);
            let speed = speed.max(self.coasting_speed(timing));
            self.coast = Some(Coast { speed, metres, until: timing.arrived + COAST_ENDS });
        }
        // Gains are spent only on what the time that has surely passed does not cover.
        let surely_passed = ((timing.sent - before) as f32).max(cost.least_seconds);
        let mut uncovered = (cost.metres - surely_passed * cost.speed).max(0.0);
        let most = cost.in_flight.most.min(uncovered);
        uncovered -= self.grant(Gain { most, paid: cost.in_flight.paid.min(most) }, cost);
        if let Some(coast) = &mut self.coast {
            let spent = coast.metres.min(uncovered);
            (coast.metres, uncovered) = (coast.metres - spent, uncovered - spent);
        }
        uncovered -= self.glides.grant(cost.walked_from, uncovered, cost.run_speed);
        self.glides.begin(cost.glide);
        let sent = before + f64::from(surely_passed + uncovered / cost.speed);
        self.repay_hopping((sent - before.max(timing.sent)) as f32, cost);

        let last_arrival = timing.arrived - f64::from(timing.gap);
        let run = self.run.unwrap_or(Run { since: last_arrival, metres: 0.0 });
        let run = Run { metres: run.metres + cost.distance, ..run };
        (self.sent, self.run) = (Some(sent), (uncovered > 0.0).then_some(run));
        (sent > timing.arrived).then(|| {
            // Half its time is given back, so that one offence is one reject.
            self.sent = Some(timing.arrived - f64::from(tolerances.lag / 2.0));
            too_fast(run, cost, timing, tolerances)
        })
    }

    fn grant(&mut self, gain: Gain, cost: &Cost) -> f32 {
        let credit = (cost.hopping_credit - self.hopping_debt).max(0.0);
        let hopped = (gain.most - gain.paid).clamp(0.0, credit);
        self.hopping_debt += hopped;
        gain.paid + hopped
    }

    fn repay_hopping(&mut self, seconds: f32, cost: &Cost) {
        let repaid = seconds.max(0.0) * HOPPING_GAIN * cost.run_speed;
        self.glides.repay((repaid - self.hopping_debt).max(0.0));
        self.hopping_debt = (self.hopping_debt - repaid).max(0.0);
    }
}

fn too_fast(run: Run, cost: &Cost, timing: &Timing, tolerances: &Tolerances) -> Finding {
    let (metres, limit) = (run.metres, cost.run_speed);
    let seconds = (timing.arrived - run.since) as f32;
    if cost.least_seconds * cost.speed > cost.metres {
        let needed = cost.least_seconds;
        let reason = format!("fell in {:.1} s as far as takes {needed:.1} s", timing.gap);
        Finding::reject(Check::Height, reason)
            .measuring(needed, timing.gap, Unit::Seconds)
            .precluding(&[Check::Speed])
    } else if seconds >= AT_ONCE && metres > limit * seconds {
        let speed = metres / seconds;
        let reason =
            format!("ran at {speed:.1} m/s for {seconds:.0} s; its limit is {limit:.1} m/s");
        Finding::reject(Check::Speed, reason).measuring(speed, limit, Unit::MetresPerSecond)
    } else {
        let reason =
            format!("claimed {metres:.0} m of running all at once; its limit is {limit:.1} m/s");
        let allowed = (limit * tolerances.lag).min(metres);
        Finding::reject(Check::Speed, reason).measuring(metres, allowed, Unit::Metres)
    }
}
