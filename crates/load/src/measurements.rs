//! What has happened, over some span of time.

use std::collections::BTreeMap;
use std::time::Duration;

use hdrhistogram::Histogram;
use serde::Serialize;

use crate::Scenario;
use crate::finding::{AuditFinding, Trouble};

/// The most findings of each trouble that are kept. Later ones are only counted.
const MOST_FINDINGS: u64 = 500;

macro_rules! counts {
    ($($(#[$doc:meta])+ $name:ident,)*) => {
        /// How many of each thing happened.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
        pub struct Counts {
            $($(#[$doc])+ pub $name: u64,)*
        }

        impl std::ops::AddAssign for Counts {
            fn add_assign(&mut self, other: Self) {
                $(self.$name += other.$name;)*
            }
        }
    };
}

counts! {
    /// `Move` and `Step` commands that were answered.
    moves,
    /// Commands that were refused or never answered, and streams that broke.
    errors,
    /// Moves that were due and had not been sent when the run ended.
    missed,
    /// Movers that were free on no side, other bodies aside.
    stuck,
    /// Movers that were under the terrain, or in no cell.
    escaped,
    /// Times that a mover was examined for those two.
    checks,
    /// Movers that were spawned, at the start or in place of one that left.
    spawned,
    /// Turns away from an obstacle.
    turns,
    /// Jumps.
    jumps,
    /// Steps from outdoors into a room.
    entries,
    /// Steps into another landblock.
    crossings,
    /// Times that a door opened or closed.
    door_swings,
    /// Players' reports that were answered.
    reports,
    /// Those of them that were neither `unknown` nor exempt.
    judged,
    /// Reports of honest players that were rejected.
    wrongly_rejected,
    /// Reports that were answered `suspect` or `unknown`.
    doubted,
    /// Players that cheated.
    cheats,
    /// Those of them that had a report rejected.
    cheats_caught,
    /// Walks that walkers were sent on.
    walks,
    /// Those that reached their goal.
    walks_arrived,
    /// Those on which the walker stood still for so long that it was sent elsewhere.
    walks_abandoned,
}

impl Counts {
    /// The answers that a scenario's load is counted in.
    pub(crate) fn answers(&self, scenario: Scenario) -> u64 {
        if scenario == Scenario::Reports { self.reports } else { self.moves }
    }
}

/// A distribution of delays, to 1%.
#[derive(Clone, Debug)]
pub(crate) struct Delays(Histogram<u64>);

impl Default for Delays {
    fn default() -> Self {
        /// A day, in microseconds.
        const LONGEST: u64 = 86_400_000_000;
        Self(Histogram::new_with_max(LONGEST, 2).expect("the bounds are valid"))
    }
}

impl Delays {
    #[inline]
    pub(crate) fn record(&mut self, delay: Duration, times: u64) {
        if times > 0 {
            self.0.saturating_record_n(delay.as_micros() as u64, times);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The milliseconds that this share of the delays keeps within.
    pub(crate) fn ms_at(&self, share: f64) -> f64 {
        self.0.value_at_quantile(share) as f64 / 1000.0
    }

    fn merge(&mut self, other: &Self) {
        self.0.add(&other.0).expect("all have the same bounds");
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Measurements {
    pub(crate) counts: Counts,
    /// From when a move was due until its answer was read.
    pub(crate) latency: Delays,
    /// The same, for a report.
    pub(crate) report_latency: Delays,
    /// For each command, how long the generator overslept before sending it.
    pub(crate) lateness: Delays,
    /// For each kind of error, how many there were and what the first said.
    pub(crate) errors: BTreeMap<&'static str, (u64, String)>,
    pub(crate) findings: Vec<AuditFinding>,
    /// The reason given for the first honest report that was rejected.
    pub(crate) first_wrong_rejection: Option<String>,
}

impl Measurements {
    /// The latency that a run is held to. Cheats' reports count only if there is nothing else.
    pub(crate) fn timed(&self) -> &Delays {
        if self.latency.is_empty() { &self.report_latency } else { &self.latency }
    }

    #[cold]
    pub(crate) fn error(&mut self, kind: &'static str, times: u64, message: &str) {
        self.counts.errors += times;
        self.errors.entry(kind).or_insert_with(|| (0, message.to_owned())).0 += times;
    }

    #[cold]
    pub(crate) fn found(&mut self, finding: AuditFinding) {
        let count = match finding.trouble {
            Trouble::Stuck => &mut self.counts.stuck,
            Trouble::Escaped => &mut self.counts.escaped,
        };
        *count += 1;
        if *count <= MOST_FINDINGS {
            self.findings.push(finding);
        }
    }

    #[cold]
    pub(crate) fn wrongly_rejected(&mut self, reason: &str) {
        self.counts.wrongly_rejected += 1;
        self.first_wrong_rejection.get_or_insert_with(|| reason.to_owned());
    }

    pub(crate) fn merge(&mut self, other: Self) {
        let mut counts = self.counts;
        counts += other.counts;
        other.findings.into_iter().for_each(|finding| self.found(finding));
        other.errors.iter().for_each(|(kind, (times, first))| self.error(kind, *times, first));
        self.counts = counts;
        self.latency.merge(&other.latency);
        self.first_wrong_rejection =
            self.first_wrong_rejection.take().or(other.first_wrong_rejection);
        self.report_latency.merge(&other.report_latency);
        self.lateness.merge(&other.lateness);
    }
}
