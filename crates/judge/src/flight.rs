//! A player's time in the air, from one report to the next.

use footfall_physics::{MAX_SPEED, Position, Vec3};
use serde::{Deserialize, Serialize};

use crate::accounts::link::Timing;
use crate::arc::{Arc, fall_depth, fall_seconds};
use crate::geometry::support::Footing;
use crate::limits::fall_speed;

/// How many times longer than in the air a body can take to rise along steep faces, and to come down
/// them. On the gentlest, gravity has 0.56 of its effect, and each new face takes some speed away.
const SLIDING_UP: f32 = std::f32::consts::SQRT_2;
const SLIDING_DOWN: f32 = 2.0;

/// Where a way begins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub(crate) at: Position,
    /// Where the player may be standing.
    pub(crate) footing: Option<Footing>,
    /// The arc that it may be on.
    pub(crate) arc: Option<Arc>,
}

/// A jump or a fall that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Flight {
    /// The arc that explains its reports so far, from the last of them on.
    pub(crate) arc: Arc,
    /// The latest time at which it can pass the top of that arc.
    latest_apex: f64,
    /// The highest z reported on that arc.
    highest: f32,
    /// As `arc.fallen` and `latest_apex`, for a body that slopes turn this way and that.
    slid: f32,
    latest_slide: f64,
    /// Where it left the ground, from which another arc may explain its reports just as well, and
    /// the length of its way since.
    pub(crate) take_off: Origin,
    pub(crate) metres: f32,
    /// Whether it has been let stand still in the air, as a client does that freezes for long.
    has_frozen: bool,
    /// Whether a cliff has lifted it.
    pub(crate) is_lifted: bool,
}

impl Flight {
    /// One that is on `arc` at the height `z`, by `time` at the latest.
    pub(crate) fn new(take_off: Origin, metres: f32, arc: Arc, z: f32, time: f64) -> Self {
        let slid = -SLIDING_UP * fall_seconds(arc.energy - z);
        let (latest_apex, latest_slide) = (time - f64::from(arc.fallen), time - f64::from(slid));
        let (has_frozen, is_lifted) = (false, false);
        Self {
            arc,
            latest_apex,
            highest: z,
            slid,
            latest_slide,
            take_off,
            metres,
            has_frozen,
            is_lifted,
        }
    }

    /// The same flight, after a cliff has lifted it by so many metres.
    pub(crate) fn lifted(self, metres: f32) -> Self {
        let take_off =
            Origin { arc: self.take_off.arc.map(|arc| arc.raised(metres)), ..self.take_off };
        Self { arc: self.arc.raised(metres), take_off, is_lifted: true, ..self }
    }

    /// The same flight, at rest against something until `time`.
    pub(crate) fn resting_until(self, time: f64) -> Self {
        let (latest_apex, latest_slide) =
            (time - f64::from(self.arc.fallen), time - f64::from(self.slid));
        Self { latest_apex, latest_slide, ..self }
    }

    /// The same flight when the next report was sent, from so much further on and at the height `z`.
    pub(crate) fn advanced(mut self, displacement: Vec3, z: f32, timing: &Timing) -> Self {
        if timing.outage > 0.0 && !std::mem::replace(&mut self.has_frozen, true) {
            self.latest_apex += f64::from(timing.outage);
            self.latest_slide += f64::from(timing.outage);
        }
        let since = |latest: f64| (timing.sent - latest) as f32;
        let (arc, distance) = (self.arc.after(displacement), displacement.with_z(0.0).length());
        let fastest = fall_speed(arc.energy - z.min(self.highest)).min(MAX_SPEED).max(arc.speed);
        Self {
            arc: Arc { fallen: arc.fallen.max(since(self.latest_apex)), ..arc },
            slid: (self.slid + distance / fastest).max(since(self.latest_slide)),
            metres: self.metres + distance,
            ..self
        }
    }

    /// The same flight, after it has touched the ground and left it again.
    pub(crate) fn relaunched(self, metres: f32) -> Self {
        Self { slid: self.slid.min(0.0), metres: self.metres + metres, ..self }
    }

    /// The highest z that it can have if it has glanced off slopes, but has not landed.
    pub(crate) fn sliding_ceiling(&self) -> f32 {
        self.arc.energy - fall_depth(self.slid / SLIDING_DOWN)
    }

    /// Whether it has been reported in the air for too long to be at the height `z`, whatever it has
    /// touched. A client that lands says so within a second.
    pub(crate) fn is_overdue(&self, z: f32, timing: &Timing) -> bool {
        /// Metres of fall that are always allowed for, as it may have climbed in that second.
        const LEAST_FALL: f32 = 1.0;
        let seconds = (timing.sent - self.latest_slide) as f32;
        fall_depth(seconds / SLIDING_DOWN) > (self.arc.energy - z).max(LEAST_FALL)
    }

    /// The same flight, seen on its arc at the height `z`. Once it has come down, it goes on down.
    pub(crate) fn seen_at(self, z: f32, time: f64) -> Self {
        /// Metres that a sub-step against a wall may take off a rise.
        const NUDGE: f32 = 0.1;
        if z > self.highest - NUDGE {
            return Self { highest: self.highest.max(z), ..self };
        }
        let fallen = self.arc.fallen.max(fall_seconds(self.highest - z));
        let apex = (z.min(self.arc.ceiling()) + fall_depth(fallen)).min(self.arc.apex);
        let latest_apex = self.latest_apex.min(time - f64::from(fallen));
        Self { arc: Arc { apex, fallen, ..self.arc }, latest_apex, ..self }
    }

    /// The same flight, which a slope or a landing that was not reported has put on another arc.
    pub(crate) fn continued_on(self, arc: Arc, z: f32, time: f64) -> Self {
        let arc = Arc { energy: arc.energy.max(self.arc.energy), ..arc };
        Self { arc, latest_apex: time - f64::from(arc.fallen), highest: z, ..self }
    }
}
