//! Stamps: a report sent before the client heard of a teleport or a correction is no fresh offence.

use footfall_physics::Position;
use serde::{Deserialize, Serialize};

use super::link::Timing;
use crate::findings::Finding;
use crate::report::{Report, Teleport};
use crate::verdict::{Check, Unit};

/// What the client should be echoing, and since when.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stamps {
    /// The newest of each that is known, if any is.
    teleport: Option<u16>,
    force: Option<u16>,
    /// When the client was last told to go somewhere.
    told: f64,
    corrections: Option<Corrections>,
}

/// Corrections that the client has yet to answer. The game server chooses their stamps, so any
/// newer stamp is an answer. A client that makes one up is only judged from where it was sent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Corrections {
    to: Position,
    unanswered: u16,
    /// Whether reports count for nothing until one is answered. Repeats may still follow after.
    awaited: bool,
}

/// What a report's stamps say.
pub(crate) enum Reading {
    /// It follows on from the last.
    Current,
    /// It follows on from a correction to here.
    Corrected(Position),
    /// It was sent before the client heard.
    InFlight(Finding),
    /// The client has had time to hear, and has not gone where it was sent.
    Overdue(Finding),
}

/// How many stamps `stamp` is ahead of `of`, or behind if negative. Stamps wrap.
fn lead(stamp: u16, of: u16) -> i16 {
    stamp.wrapping_sub(of).cast_signed()
}

impl Stamps {
    pub(crate) fn after(teleport: &Teleport, time: f64) -> Self {
        let (teleport, force) = (Some(teleport.teleport_stamp), teleport.force_stamp);
        Self { teleport, force, ..Self::unknown(time) }
    }

    pub(crate) fn unknown(time: f64) -> Self {
        Self { teleport: None, force: None, told: time, corrections: None }
    }

    /// Whether a report was sent before its client heard of a teleport or a correction.
    pub(crate) fn is_behind(&self, report: &Report) -> bool {
        let is_older = |stamp, last: Option<u16>| last.is_some_and(|last| lead(stamp, last) < 0);
        is_older(report.teleport_stamp, self.teleport)
            || is_older(report.force_stamp, self.force)
            || self.awaits_answer() && self.force == Some(report.force_stamp)
    }

    fn awaits_answer(&self) -> bool {
        self.corrections.is_some_and(|corrections| corrections.awaited)
    }

    /// Only the server declares a teleport, so a stamp from the future earns nothing.
    pub(crate) fn read(&mut self, report: &Report, timing: &Timing) -> Reading {
        let forced = self.force.map_or(0, |force| lead(report.force_stamp, force));
        if self.is_behind(report) {
            let awaited = self.awaits_answer();
            let event = if awaited || forced < 0 { "correction" } else { "teleport" };
            let since = |time: f64| (timing.arrived - time) as f32;
            let (waited, allowed) = (since(self.told), since(timing.told_until));
            if waited <= allowed {
                let reason = format!("sent before the client heard of the last {event}");
                return Reading::InFlight(Finding::unknown(Check::Stamps, reason));
            }
            let reason = format!("still ignores the {event} of {waited:.1} s ago");
            let finding =
                Finding::reject(Check::Stamps, reason).measuring(waited, allowed, Unit::Seconds);
            return Reading::Overdue(finding);
        }
        self.force = Some(report.force_stamp);
        let Some(answered) = self.corrections.take_if(|_| forced > 0) else {
            return Reading::Current;
        };
        let unanswered = answered.unanswered.saturating_sub(forced.unsigned_abs());
        self.corrections =
            (unanswered > 0).then_some(Corrections { unanswered, awaited: false, ..answered });
        Reading::Corrected(answered.to)
    }

    /// Stops waiting for answers, since corrections are no longer sent.
    pub(crate) fn forget_corrections(&mut self) {
        self.corrections = None;
    }

    /// Notes that `report` has drawn a correction.
    pub(crate) fn correct(&mut self, report: &Report, to: Position, time: f64) {
        let earlier = self.corrections.map_or(0, |corrections| corrections.unanswered);
        let unanswered = earlier.saturating_add(1);
        self.corrections = Some(Corrections { to, unanswered, awaited: true });
        self.force.get_or_insert(report.force_stamp);
        self.told = time;
    }
}
