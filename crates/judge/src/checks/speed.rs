//! Speed: each stride takes time, and a report cannot arrive before it was sent.
//!
//! Reports carry no time of their own. So the judge keeps the earliest time at which the last one
//! can have been sent, moves it on by the least time that each stride needs, and rejects when that
//! passes the time of arrival. It never falls further behind than lag explains, so standing still
//! banks no more than that. Lag delays reports but does not merge them, so one stride is capped too.

use footfall_physics::{GRAVITY, MAX_SPEED, Unresolved};
use serde::{Deserialize, Serialize};

use crate::flight::{Flight, fall_speed};
use crate::judgement::Finding;
use crate::player::Basis;
use crate::probe::Probe;
use crate::slopes::Slope;
use crate::stride::{Footing, REPORT_INTERVAL, Stride};
use crate::{Check, Tolerances, Unit};

/// Seconds of its landing speed that a body coasts: friction leaves 0.05 of it after each second.
const COAST: f32 = 0.334;
/// Seconds after which friction has left next to nothing.
const COAST_ENDS: f32 = 2.0;
/// The share of its speed into the ground with which a body rebounds, free of friction.
const REBOUND: f32 = 0.05;
/// Landings a second that count in full. Hopping faster leaves less time to coast: the most that
/// the shortest jump can gain, at the best rhythm, is 0.3 s in each second.
const LANDING_RATE: f32 = 0.9;
/// Metres that a slide carries a body for each metre that it falls, on the gentlest steep slope.
const SLIDE_RUN: f32 = 1.0;
/// The slowest that a silent slide is taken to descend, in m/s, as it may down a gully.
pub(crate) const SLOWEST_SLIDE: f32 = 1.0;
/// Metres that a client may slide from a teleport's destination.
pub(crate) const PLACEMENT_REACH: f32 = 4.0;

/// How much of its time a player has spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pace {
    /// The earliest time at which the last report can have been sent, if that is later than lag alone
    /// says.
    sent: Option<f64>,
    coast: Option<Coast>,
    /// The time by which all past landings would have been earned, at the rate that counts.
    landings_earned: Option<f64>,
}

/// The velocity left over from a landing, which adds to running while it dies away.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Coast {
    speed: f32,
    /// The seconds of running that it is worth.
    worth: f32,
    until: f64,
}

/// How far a stride may go.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    speed: f32,
    /// Metres that take no time: those of a slide or a placement.
    free: f32,
    /// Seconds that the client can have moved without reporting.
    silence: f32,
    /// Seconds between the earliest sending of the last report and the arrival of this one.
    elapsed: f32,
    /// Whether it may have slid down something steep.
    slid: bool,
}

impl Allowance {
    /// The metres that one stride can cover, whatever the time.
    pub(crate) fn longest_stride(&self) -> f32 {
        self.speed * self.silence + self.free
    }

    /// The same, for a way that began so many metres earlier.
    pub(crate) fn longer_by(self, metres: f32) -> Self {
        Self { free: self.free + metres, ..self }
    }

    pub(crate) fn metres(&self) -> f32 {
        self.speed * self.silence.min(self.elapsed) + self.free
    }

    pub(crate) fn check(&self, stride: &Stride) -> Option<Finding> {
        let (distance, allowed) = (stride.distance(), self.metres());
        (distance > allowed).then(|| {
            let (limit, lag) = (stride.speed, stride.tolerances.lag);
            let reason = if distance > self.longest_stride() {
                format!("moved {distance:.1} m in one report; {limit:.1} m/s allows {allowed:.1} m")
            } else {
                format!(
                    "has outrun {limit:.1} m/s by more than {lag} s of lag explains: \
                     moved {distance:.1} m with {allowed:.1} m left"
                )
            };
            Finding::reject(Check::Speed, reason).measuring(distance, allowed, Unit::Metres)
        })
    }
}

impl Pace {
    /// The horizontal speed that the player may still have from a landing.
    pub(crate) fn coasting(&self, time: f64) -> f32 {
        self.coast.filter(|coast| time <= coast.until).map_or(0.0, |coast| coast.speed)
    }

    fn earliest_sending(&self, arrival: f64, tolerances: &Tolerances) -> f64 {
        let coasting = self.coast.filter(|coast| arrival <= coast.until);
        let by_lag = arrival - f64::from(tolerances.lag + coasting.map_or(0.0, |c| c.worth));
        self.sent.map_or(by_lag, |sent| sent.max(by_lag))
    }

    /// The allowance if every slope lay between: all that can be said without geometry.
    pub(crate) fn widest_allowance(&self, stride: &Stride) -> Allowance {
        let top = if stride.in_flight() { stride.flight.energy } else { stride.from().origin.z };
        self.allowance_given(stride, top, (top - stride.to.origin.z).max(f32::MIN_POSITIVE))
    }

    /// The allowance for a stride too long for its slopes to be looked at. Only a great fall goes so
    /// far, and a slope can throw it no further than twice its depth.
    pub(crate) fn far_allowance(&self, stride: &Stride) -> Allowance {
        let top = if stride.in_flight() { stride.flight.energy } else { stride.from().origin.z };
        let (plain, depth) = (self.allowance_given(stride, top, 0.0), top - stride.to.origin.z);
        Allowance { free: plain.free + 2.0 * depth.max(0.0), slid: true, ..plain }
    }

    pub(crate) fn allowance(
        &self,
        stride: &Stride,
        footing: &Footing,
        probe: &Probe,
    ) -> Result<Allowance, Unresolved> {
        let from = stride.from().origin.z;
        let top = if stride.in_flight() { stride.flight.apex } else { from };
        let plain = self.allowance_given(stride, top, 0.0);
        let descends = stride.in_flight() || from - stride.to.origin.z > probe.shapes.radius;
        if !descends || footing.walked && stride.distance() <= plain.metres() {
            return Ok(plain);
        }
        let slopes = stride.slopes(probe)?;
        let top = if stride.in_flight() { stride.flight.apex_off(&slopes) } else { from };
        let met = |slope: &&Slope| slope.is_steep() && slope.bottom <= top + probe.shapes.radius;
        // A fall is turned aside from its top down to the foot of the last steep face.
        let foot = slopes.iter().filter(met).map(|slope| slope.bottom).fold(f32::MAX, f32::min);
        let slide = if foot < f32::MAX { top - stride.to.origin.z } else { 0.0 };
        Ok(self.allowance_given(stride, top, slide.max(0.0)))
    }

    /// `top` is the highest that the stride can have been, and `slide` how far it can have slid down.
    fn allowance_given(&self, stride: &Stride, top: f32, slide: f32) -> Allowance {
        let (track, tolerances) = (stride.track, stride.tolerances);
        let (placed, flew) = (track.basis == Basis::Placed, stride.in_flight());
        let airborne = Flight::duration(top, track.at.origin.z, stride.to.origin.z);
        let silence =
            REPORT_INTERVAL + tolerances.freeze + track.unseen + airborne + slide / SLOWEST_SLIDE;
        let in_air = if flew { stride.flight.speed } else { 0.0 };
        Allowance {
            speed: stride.speed.max(in_air).max(self.coasting(track.time)),
            free: slide * SLIDE_RUN + if placed { PLACEMENT_REACH } else { 0.0 },
            silence,
            elapsed: (stride.time - self.earliest_sending(track.time, tolerances)).max(0.0) as f32,
            slid: slide > 0.0,
        }
    }

    /// Charges a stride that has been followed. One that was too long starts the count afresh, so
    /// that it is one offence.
    pub(crate) fn spend(&mut self, stride: &Stride, allowance: &Allowance) {
        let needed = (stride.distance() - allowance.free).max(0.0) / allowance.speed;
        let sent = self.earliest_sending(stride.track.time, stride.tolerances) + f64::from(needed);
        self.sent = (stride.distance() <= allowance.metres()).then_some(sent);
    }

    /// Gives credit for the speed that a stride on the ground may have landed with.
    pub(crate) fn land(&mut self, stride: &Stride, allowance: &Allowance, footing: &Footing) {
        let (track, z) = (stride.track, stride.to.origin.z);
        if !(stride.in_flight() || allowance.slid || track.basis == Basis::Placed) {
            return;
        }
        let falling = fall_speed(stride.flight.apex - z).min(MAX_SPEED);
        let ground = footing.support.ground().filter(|_| !allowance.slid);
        let tilt = ground.map_or(1.0, |ground| ground.plane.normal.with_z(0.0).length());
        let most =
            fall_speed(stride.flight.energy - z).clamp(stride.speed.min(MAX_SPEED), MAX_SPEED);
        let speed = (stride.flight.speed + falling * tilt).min(most);
        let rebounding = 2.0 * REBOUND * most / GRAVITY;
        let share = self.earn_landing(stride.time, stride.tolerances);
        let worth = share * speed * (COAST + rebounding) / stride.speed;

        let sent = self.earliest_sending(stride.time, stride.tolerances);
        let until = stride.time + f64::from(COAST_ENDS + stride.tolerances.lag);
        (self.sent, self.coast) =
            (Some(sent - f64::from(worth)), Some(Coast { speed, worth, until }));
    }

    /// The share of a landing that has been earned by `time`.
    fn earn_landing(&mut self, time: f64, tolerances: &Tolerances) -> f32 {
        let longest = time - f64::from(tolerances.lag + COAST_ENDS);
        let earned = self.landings_earned.map_or(longest, |earned| earned.max(longest));
        let share = ((time - earned) as f32 * LANDING_RATE).clamp(0.0, 1.0);
        self.landings_earned = Some(earned + f64::from(share / LANDING_RATE));
        share
    }
}
