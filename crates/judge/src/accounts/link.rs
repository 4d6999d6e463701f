//! The link: how long ago a report can have been sent, and how old the client's news can be.
//!
//! A message usually takes up to `lag`. After a silence it may have taken as long as the silence, but
//! only the reports that end it, all at once, can have been held up by it.

use serde::{Deserialize, Serialize};

use crate::report::{REPORT_INTERVAL, Report};
use crate::tolerances::Tolerances;

/// Seconds within which a link delivers all that it has held up.
pub(super) const BURST: f64 = 0.5;
/// A slow link takes up to so many seconds over it, with no more than `BACKLOG_GAP` between reports.
const LONGEST_BURST: f64 = 4.0;
const BACKLOG_GAP: f64 = 0.25;
/// The share of `lag` that is the link's steady delay. The rest is a short stall.
const STEADY_SHARE: f64 = 0.25;

/// When a player's reports have been arriving.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Link {
    last_arrival: f64,
    /// The earliest that the last report can have been sent.
    last_sent: f64,
    outage: Option<Outage>,
}

/// The latest silence that was longer than `lag` explains.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Outage {
    began: f64,
    ended: f64,
    /// What arrives until then was held up by it.
    burst_until: f64,
}

/// What the link says of one report. All times are on the world's clock.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    pub(crate) arrived: f64,
    /// Seconds since the report before.
    pub(crate) gap: f32,
    /// The earliest that it can have been sent.
    pub(crate) sent: f64,
    /// The client may have sent it without knowing what the server said after this.
    pub(crate) told_until: f64,
    /// The seconds of the outage that it is the first to end, or 0.
    pub(crate) outage: f32,
    /// As `told_until`, for the start of its stride, given the seconds that it can have flown.
    informed: Informed,
}

#[derive(Clone, Copy, Debug)]
struct Informed {
    /// If it did not leave the ground.
    on_the_ground: f64,
    /// However long it flew.
    at_least: f64,
}

impl Timing {
    /// The client may have made its stride without knowing of changes to the world after this.
    pub(crate) fn informed_until(&self, seconds_in_the_air: f32) -> f64 {
        (self.informed.on_the_ground - f64::from(seconds_in_the_air)).max(self.informed.at_least)
    }
}

impl Link {
    pub(crate) fn new(time: f64) -> Self {
        Self { last_arrival: time, last_sent: f64::MIN, outage: None }
    }

    /// Seconds since the last report.
    pub(crate) fn gap(&self, time: f64) -> f64 {
        (time - self.last_arrival).max(0.0)
    }

    /// Notes a report. Unless the game server says how long the client was silent, the gap since the
    /// last report counts as a stall if the player `may_have_stalled`, and else as standing still.
    pub(crate) fn receive(
        &mut self,
        report: &Report,
        time: f64,
        may_have_stalled: bool,
        tolerances: &Tolerances,
    ) -> Timing {
        let (lag, gap) = (f64::from(tolerances.lag), self.gap(time));
        let silence = report.silence.map_or(if may_have_stalled { gap } else { 0.0 }, f64::from);
        let delay = (silence + STEADY_SHARE * lag).min(tolerances.outage.into());
        let ends_outage = delay > lag && self.outage.is_none_or(|it| time > it.burst_until);
        if ends_outage {
            self.outage =
                Some(Outage { began: time - delay, ended: time, burst_until: time + BURST });
        }
        let mut sent = time - lag;
        if let Some(outage) = self.outage.as_mut().filter(|it| time <= it.burst_until) {
            let next = (time + BACKLOG_GAP).min(outage.ended + LONGEST_BURST);
            (sent, outage.burst_until) = (sent.min(outage.began), outage.burst_until.max(next));
        }
        // The server's news was held up too, and takes a while to have an effect.
        let stalled_since =
            self.outage.filter(|it| time <= it.ended + lag).map_or(f64::MAX, |it| it.began);

        // A client that is heard from is neither frozen nor stalled.
        let (last_sent, frozen) = match report.silence {
            Some(_) => ((time - delay).min(stalled_since), 0.0),
            None => (sent, tolerances.freeze),
        };
        let set_out = last_sent - f64::from(frozen + REPORT_INTERVAL);
        let oldest = time - tolerances.history_seconds() + f64::from(tolerances.door_delay);
        let informed = Informed {
            on_the_ground: set_out.min(stalled_since) - lag,
            at_least: (self.last_sent.min(stalled_since) - lag).max(oldest),
        };
        (self.last_arrival, self.last_sent) = (time, last_sent);
        Timing {
            arrived: time,
            gap: gap as f32,
            sent,
            told_until: sent.min(stalled_since) - lag,
            outage: if ends_outage { delay as f32 } else { 0.0 },
            informed,
        }
    }
}
