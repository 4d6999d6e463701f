//! Speed: how far one report can go, and what its stride costs in time.
//!
//! Lag delays reports but does not merge them, so one stride is capped whatever the time. The
//! [account](crate::accounts::time) holds a run of strides to the clock.

use footfall_physics::{GRAVITY, MAX_SPEED, Vec3};

use crate::accounts::glide::Glide;
use crate::accounts::time::{Cost, Gain};
use crate::arc::{REBOUND, fall_seconds, least_fall_seconds};
use crate::findings::Finding;
use crate::geometry::faces::Face;
use crate::limits::{fall_speed, height_of_speed};
use crate::report::REPORT_INTERVAL;
use crate::stride::{MeleeSpeed, STAIRS, Stride};
use crate::verdict::{Check, Unit};

/// Seconds of its landing speed that a body coasts: friction leaves 0.05 of it after each second.
const COAST: f32 = 0.334;
/// Metres that a slope can add to a flight, for each metre of height that its speed would buy, and
/// for each metre that it descends.
const THROW: f32 = 0.5;
const SLIDE: f32 = 1.5;
/// The same down the crease between two steep faces, and the deepest such crease.
const GULLY: f32 = 4.0;
const DEEPEST_GULLY: f32 = 20.0;
/// Metres from its target within which a player sticks to it, with room for lag.
pub(crate) const STICKING_REACH: f32 = 8.0;

/// What is known of a stride besides its ends.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Course {
    /// Whether the straight line can be walked.
    pub(crate) is_walked: bool,
    /// The highest and the lowest z of the steep faces that it may have met.
    pub(crate) steep: Option<(f32, f32)>,
    /// The length of the horizontal part of the ground's normal, if the stride ends on the ground.
    pub(crate) landing_tilt: Option<f32>,
    /// The normals of the ground at its start and at its end, where they are known.
    pub(crate) normals: [Option<Vec3>; 2],
}

impl Course {
    /// With every kind of slope along it: all that can be said without geometry.
    pub(crate) const ANY: Self = Self {
        is_walked: false,
        steep: Some((f32::MAX, f32::MIN)),
        landing_tilt: Some(1.0),
        normals: [None; 2],
    };

    /// The same, past these faces too.
    pub(crate) fn past(mut self, faces: &[Face], stride: &Stride) -> Self {
        let energy = stride.widest_arc().energy;
        for face in faces.iter().filter(|face| face.is_steep() && face.bottom <= energy) {
            let (top, bottom) = self.steep.unwrap_or((f32::MIN, f32::MAX));
            self.steep = Some((top.max(face.top), bottom.min(face.bottom)));
        }
        self
    }
}

/// How far a stride may go, and what it costs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    /// The most metres across that one report can cover, whatever the time.
    pub(crate) reach: f32,
    pub(crate) cost: Cost,
}

impl Allowance {
    pub(crate) fn of(stride: &Stride, course: &Course) -> Self {
        let Stride { ability, tolerances, .. } = stride;
        let (from, to) = (stride.from.origin.z, stride.to.origin.z);
        let (arc, distance) = (stride.widest_arc(), stride.distance());
        let speed = match ability.melee {
            MeleeSpeed::Sticking => ability.top_speed(),
            _ => ability.ground_speed(),
        };
        let air = match stride.arc {
            Some(arc) => arc.seconds_to(to - tolerances.rise),
            None if course.is_walked && from - to <= tolerances.rise => 0.0,
            None => fall_seconds(from - to),
        };
        // The timer that a report waits for runs on in the air.
        let timer = REPORT_INTERVAL - stride.arc.map_or(0.0, |_| air.min(REPORT_INTERVAL));
        let mut reach = speed * (timer + tolerances.freeze + stride.unreported) + arc.speed * air;

        // Speed beyond the player's own is paid for by what it has descended since it last stood.
        let own = ability.air_speed();
        let paid = fall_speed(height_of_speed(own) + (stride.floor - to).max(0.0));
        let gain = |faster: f32, seconds: f32| {
            let metres =
                |faster: f32| distance.min(faster * seconds) * (1.0 - speed / faster).max(0.0);
            Gain { most: metres(faster), paid: metres(faster.min(paid)) }
        };
        let mut in_flight = gain(arc.speed, air);
        if let Some((top, bottom)) = course.steep {
            let (lowest, descent) = (from.min(to), (from - to).max(0.0));
            let gully = (top.min(from) - bottom.max(to)).clamp(0.0, DEEPEST_GULLY);
            reach += THROW * (arc.energy - to).max(0.0) + SLIDE * descent + GULLY * gully;
            let sliding = std::f32::consts::SQRT_2 * fall_seconds(top.min(arc.energy) - lowest);
            let thrown = gain(arc.speed_off(lowest, 1.0), sliding);
            in_flight = Gain {
                most: thrown.most.max(in_flight.most),
                paid: thrown.paid.max(in_flight.paid),
            };
        }

        let has_flown = stride.arc.is_some() || !course.is_walked && from - to > tolerances.rise;
        let landing = course.landing_tilt.filter(|_| has_flown).map(|tilt| {
            let left = arc.speed_off(to, if course.steep.is_some() { 1.0 } else { tilt });
            let left =
                if ability.melee == MeleeSpeed::None { left } else { left.min(paid.max(own)) };
            // Friction does not act while it rebounds.
            let rebound = 2.0 * REBOUND * fall_speed(arc.apex - to).min(MAX_SPEED) / GRAVITY;
            let beyond_own = |faster: f32| (faster - own).max(0.0) * (COAST + rebound);
            let gain =
                Gain { most: own * COAST + beyond_own(left), paid: beyond_own(left.min(paid)) };
            (gain, left)
        });
        let glide = landing.zip(course.normals[1]).and_then(|((_, left), normal)| {
            Glide::after(normal, fall_speed(arc.apex - to), left, speed)
        });
        // What can be walked down may have been fallen down, which leaves some speed.
        let landing = landing.or((from - to > tolerances.rise).then_some((Gain::default(), own)));
        reach += landing.map_or(0.0, |(gain, _)| gain.most);
        reach += if stride.arc.is_none() { stride.coasting.1 } else { 0.0 };

        let mut metres = distance;
        if let MeleeSpeed::Following { moved, .. } = ability.melee {
            metres = moved.max(distance * speed / ability.top_speed());
            reach += 2.0 * STICKING_REACH;
        }
        let walked_down = STAIRS * distance + 2.0 * tolerances.support;
        let since_top = |z: f32| least_fall_seconds(arc.energy - z);
        let cost = Cost {
            distance,
            metres,
            speed,
            run_speed: ability.limits.run_speed,
            least_seconds: (since_top(to + walked_down) - since_top(from)).max(0.0),
            in_flight,
            landing,
            glide,
            walked_from: course.normals[0].filter(|_| !has_flown),
            hopping_credit: ability.limits.run_speed.max(ability.limits.take_off_speed()),
        };
        Self { reach, cost }
    }

    /// Rejects a stride that no one report can cover. No geometry is looked at for it.
    pub(crate) fn check_reach(&self) -> Option<Finding> {
        let (Cost { distance, run_speed, .. }, reach) = (self.cost, self.reach);
        (distance > reach).then(|| {
            let reason = format!(
                "moved {distance:.1} m in one report; at its limit of {run_speed:.1} m/s the most \
                 is {reach:.1} m"
            );
            Finding::reject(Check::Speed, reason)
                .measuring(distance, reach, Unit::Metres)
                .precluding(&[Check::Solid, Check::Way, Check::Door, Check::Height])
        })
    }

    /// The longest way that the stride may have taken in so many seconds. Whether the straight line
    /// is too fast is for the account to say.
    pub(crate) fn longest_way(&self, stride: &Stride, seconds: f32) -> f32 {
        let Cost { distance, in_flight, landing, .. } = self.cost;
        let gained = in_flight.most + landing.map_or(stride.coasting.1, |(gain, _)| gain.most);
        let speed = stride.ability.top_speed();
        (speed * seconds + gained).max(distance + speed).min(self.reach)
    }
}
