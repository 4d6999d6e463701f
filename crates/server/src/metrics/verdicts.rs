//! The judge's metrics.

use footfall_engine::host::{Check, Judgement, Verdict};
use metrics::{Counter, Gauge, Histogram};

use super::{Buckets, counter, counters, gauge, histogram};

/// From the least that is too much to do at once, to the default budget and past it.
pub(super) const REPORT_WORK: Buckets = Buckets(
    "footfall_report_work",
    "Moves of the pipeline made for a report that was left to the search threads.",
    &[100.0, 2e3, 5e3, 1e4, 25e3, 5e4, 1e5, 25e4, 5e5, 1e6, 5e6],
);

pub(crate) struct Verdicts {
    accepts: Counter,
    /// By verdict and then by check, in the order of their declarations. Accepts have no check.
    others: [[Counter; Check::ALL.len()]; 3],
    corrections: [Counter; Check::ALL.len()],
    /// Of the worlds of `load` and `replay`, by verdict.
    pub(crate) of_tests: [Counter; Verdict::ALL.len()],
    pub(crate) searches: Counter,
    pub(crate) waiting: Gauge,
    pub(crate) work: Histogram,
}

impl Verdicts {
    pub(super) fn register() -> Self {
        let name = "footfall_verdicts_total";
        metrics::describe_counter!(name, "Players' reports, by verdict and the check that spoke.");
        let series = |verdict: Verdict, check: &'static str| metrics::counter!(name, "verdict" => verdict.name(), "check" => check);
        let [accept, others @ ..] = Verdict::ALL;
        Self {
            accepts: series(accept, "none"),
            others: others.map(|verdict| Check::ALL.map(|check| series(verdict, check.name()))),
            corrections: counters(
                "footfall_corrections_total",
                "Corrections that the game server was asked to send.",
                ("check", Check::ALL.map(Check::name)),
            ),
            of_tests: counters(
                "footfall_test_verdicts_total",
                "Reports in the worlds of load and replay, which count in no other verdict or correction.",
                ("verdict", Verdict::ALL.map(Verdict::name)),
            ),
            searches: counter("footfall_searches_total", "Reports that needed a long search."),
            waiting: gauge(
                "footfall_searches_waiting",
                "Long searches that are running or waiting, and their players' later commands.",
            ),
            work: histogram(REPORT_WORK),
        }
    }

    pub(crate) fn count(&self, judgement: &Judgement) {
        let row = (judgement.verdict as usize).checked_sub(1);
        let Some((row, check)) = row.zip(judgement.check) else { return self.accepts.increment(1) };
        self.others[row][check as usize].increment(1);
        if judgement.correction.is_some() {
            self.corrections[check as usize].increment(1);
        }
    }
}
