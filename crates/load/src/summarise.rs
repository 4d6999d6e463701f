//! From what the trials measured to the summary of the run.

use indicatif::HumanCount;

use crate::Options;
use crate::acceptance::check_thresholds;
use crate::measurements::Measurements;
use crate::summary::{RampStep, Summary};
use crate::threshold::is_latency;
use crate::trial::TrialResult;

/// A generator whose thread is busy for more than this share of the time cannot keep its schedule.
const SATURATED: f64 = 0.9;
/// Oversleeping by less than this many milliseconds is the timer's own grain.
const TIMER_GRAIN_MS: f64 = 5.0;

impl RampStep {
    pub(crate) fn of(trial: &TrialResult, options: &Options) -> Self {
        let Measurements { counts, lateness, .. } = &trial.measurements;
        let p99_ms = trial.measurements.timed().ms_at(0.99);
        let overslept = lateness.ms_at(0.99) > TIMER_GRAIN_MS.max(p99_ms / 2.0);
        let is_late = p99_ms > options.budget_ms() && trial.broke.is_none();
        let per_second = |count| rounded(count as f64 / trial.seconds.max(0.001));
        Self {
            movers: trial.movers,
            moves_per_second: per_second(counts.moves),
            reports_per_second: per_second(counts.reports),
            p99_ms,
            passed: p99_ms <= options.budget_ms() && counts.errors + counts.missed == 0,
            generator_limited: is_late && (trial.busy > SATURATED || overslept),
        }
    }
}

/// The trial that a run's figures describe: the largest that passed, or else the last.
pub(crate) fn reported_trial<'a>(
    trials: &'a [TrialResult],
    options: &Options,
) -> Option<&'a TrialResult> {
    trials.iter().rfind(|trial| RampStep::of(trial, options).passed).or(trials.last())
}

impl Summary {
    /// `notes` are warnings that come from outside the trials.
    pub(crate) fn of(
        trials: &[TrialResult],
        options: &Options,
        interrupted: bool,
        notes: Vec<String>,
    ) -> Self {
        let mut total = Measurements::default();
        trials.iter().for_each(|trial| total.merge(trial.measurements.clone()));
        let mut summary = Self {
            interrupted,
            scenario: options.scenario,
            seed: options.seed,
            hz: options.rate(),
            counts: total.counts,
            ..reported_trial(trials, options)
                .map(|trial| Self::figures(trial, options))
                .unwrap_or_default()
        };
        if options.ramp {
            summary.add_steps(
                trials.iter().map(|trial| RampStep::of(trial, options)).collect(),
                options,
            );
        }
        summary.warn(&total);
        summary.warnings.extend(notes);
        summary.thresholds = check_thresholds(options, &summary);
        summary.passed = !interrupted && summary.thresholds.iter().all(|result| result.passed);
        summary.outcome = summary.outcome_in_words(trials.iter().find_map(|it| it.broke.as_ref()));
        Self { findings: total.findings, ..summary }
    }

    /// One sentence, which gives the gravest cause of a failure.
    fn outcome_in_words(&self, broke: Option<&(String, f64)>) -> String {
        let [movers, _] = self.scenario.nouns();
        let failed = self.thresholds.iter().find(|result| !result.passed);
        let who = if self.generator_limited { "the generator" } else { "the server" };
        let why = match (broke, failed) {
            _ if self.interrupted => "the run was stopped before its end".into(),
            (Some((how, second)), _) => format!("the server went away after {second:.1} s ({how})"),
            (_, Some(it)) if is_latency(&it.rule) => {
                format!("{who} did not keep up ({} did not hold: it was {})", it.rule, it.value)
            }
            (_, Some(it)) => format!("{} did not hold: it was {}", it.rule, it.value),
            (_, None) => format!(
                "the server held {} {movers}, with a p99 of {:.1} ms",
                HumanCount(self.movers.into()),
                self.p99_ms
            ),
        };
        format!("{}: {why}.", self.verdict())
    }

    fn figures(trial: &TrialResult, options: &Options) -> Self {
        let RampStep { movers, moves_per_second, reports_per_second, generator_limited, .. } =
            RampStep::of(trial, options);
        let [p50_ms, p90_ms, p99_ms, p999_ms, max_ms] =
            [0.5, 0.9, 0.99, 0.999, 1.0].map(|share| trial.measurements.timed().ms_at(share));
        Self {
            movers,
            streams: trial.streams,
            seconds: rounded(trial.seconds),
            landblocks: trial.areas_used.spawn_areas.len(),
            instances: trial.areas_used.instances,
            doors: trial.areas_used.doors,
            moves_per_second,
            reports_per_second,
            p50_ms,
            p90_ms,
            p99_ms,
            p999_ms,
            max_ms,
            generator_limited,
            report_p99_ms: trial.measurements.report_latency.ms_at(0.99),
            generator_busy: rounded(trial.busy),
            generator_late_p99_ms: trial.measurements.lateness.ms_at(0.99),
            warnings: trial.areas_used.notes.clone(),
            ..Self::default()
        }
    }

    /// What limits a ramp is whatever failed its smallest failing step.
    fn add_steps(&mut self, steps: Vec<RampStep>, options: &Options) {
        let passed = steps.iter().filter(|step| step.passed);
        self.capacity = Some(passed.map(|step| step.movers).max().unwrap_or(0));
        let limit = steps.iter().rfind(|step| !step.passed);
        self.generator_limited = limit.is_some_and(|step| step.generator_limited);
        if self.capacity == Some(options.movers()) {
            self.warnings.push("the ramp reached its ceiling; the server may hold more".into());
        }
        self.steps = steps;
    }

    fn warn(&mut self, total: &Measurements) {
        if self.generator_limited {
            self.warnings.push(
                "the generator is the bottleneck: it ran short of CPU, so the server may do better \
                 than this. Run the generator on a quiet machine of its own"
                    .into(),
            );
        }
        if total.counts.missed > 0 && self.steps.is_empty() {
            let missed = HumanCount(total.counts.missed);
            let [_, moves] = self.scenario.nouns();
            self.warnings
                .push(format!("the run fell behind, and {missed} {moves} were never sent"));
        }
        if let Some(reason) = &total.first_wrong_rejection {
            self.warnings.push(format!("honest reports were rejected, the first: {reason}"));
        }
        for (kind, (times, first)) in &total.errors {
            let kind = kind.trim_start_matches("REASON_").to_lowercase();
            self.warnings
                .push(format!("{} errors ({kind}), the first: {first}", HumanCount(*times)));
        }
    }
}

fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}
