//! What a run must meet to pass.

use crate::Options;
use crate::summary::{Summary, ThresholdResult};
use crate::threshold::{Threshold, is_latency, numbers};

/// No answer may take longer than this many budgets. The p99 of a long run hides a stall of seconds.
const LONGEST_STALL: f64 = 10.0;

/// Applies the thresholds that were given, and the standing ones about which they say nothing.
pub(crate) fn check_thresholds(options: &Options, summary: &Summary) -> Vec<ThresholdResult> {
    let (given, budget) = (&options.thresholds, options.budget_ms());
    let is_timed = !options.ramp && !given.iter().any(|own| is_latency(own.key()));
    let has_reports = summary.counts.reports > 0;
    let standing = [
        (true, "errors<=0".to_owned()),
        (true, "escaped<=0".into()),
        (has_reports, "wrongly_rejected<=0".into()),
        (has_reports, "judged>=1".into()),
        (options.ramp, "capacity>=1".into()),
        (is_timed, format!("p99_ms<={budget}")),
        (is_timed, format!("max_ms<={}", LONGEST_STALL * budget)),
    ];
    let standing = standing.into_iter().filter(|(applies, _)| *applies).flat_map(|it| it.1.parse());
    let standing = standing.filter(|it: &Threshold| given.iter().all(|own| own.key() != it.key()));
    let numbers = numbers(summary);
    given.iter().cloned().chain(standing).map(|it| it.check(&numbers)).collect()
}
