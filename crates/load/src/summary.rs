//! A run in numbers and in words.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use crate::stage::Stage;
use crate::tally::{Counts, Tally};
use crate::threshold::{Ruling, rulings};
use crate::{Finding, Options, Scenario};

/// A generator whose thread is busy for more than this share of the time cannot keep its schedule.
const SATURATED: f64 = 0.9;
/// Oversleeping by less than this many milliseconds is the timer's own grain.
const TIMER_GRAIN_MS: f64 = 5.0;
/// The findings that are printed. The rest are in the JSON and the cases.
const FINDINGS_PRINTED: usize = 10;

/// The summary in words. Keys of the JSON stand in braces.
const ROWS: [(&str, &str); 7] = [
    ("load", "{movers} movers at {hz} Hz for {seconds} s; streams {streams}"),
    ("scenario", "{scenario}: landblocks {landblocks}, instances {instances}, doors {doors}"),
    ("moves", "{moves}, at {moves_per_second} a second; {errors} errors, {missed} missed"),
    ("latency", "p50 {p50_ms}, p90 {p90_ms}, p99 {p99_ms}, p99.9 {p999_ms}, max {max_ms} ms"),
    ("answers", "{stuck} stuck and {escaped} escaped, of {spawned} movers in {checks} checks"),
    (
        "activity",
        "{turns} turns, {jumps} jumps, {entries} buildings entered, {crossings} borders crossed",
    ),
    ("generator", "busy for {generator_busy} of the time; {generator_late_p99_ms} ms late at p99"),
];
/// Each label is also a key, and the row is shown if the run had any of that.
const OCCASIONAL_ROWS: [(&str, &str); 4] = [
    (
        "reports",
        "{reports}: {wrongly_rejected} wrongly rejected, {doubted} doubted; p99 {report_p99_ms} ms",
    ),
    ("cheats", "{cheats_caught} of {cheats} caught"),
    ("walks", "{walks} begun, {walks_arrived} arrived, {walks_abandoned} abandoned"),
    ("capacity", "{capacity} movers"),
];

/// What `--json` prints. After a ramp the counts are of all its steps, and the rest is of the
/// largest that passed.
#[derive(Clone, Debug, Default, Serialize)]
#[expect(missing_docs, reason = "docs/load.md gives each key")]
pub struct Summary {
    pub passed: bool,
    pub interrupted: bool,
    pub scenario: Scenario,
    pub seed: u64,
    pub movers: u32,
    pub hz: f64,
    pub streams: u32,
    pub seconds: f64,
    pub landblocks: usize,
    pub instances: u64,
    pub doors: u64,
    #[serde(flatten)]
    pub counts: Counts,
    pub moves_per_second: f64,
    pub p50_ms: f64,
    pub p90_ms: f64,
    pub p99_ms: f64,
    pub p999_ms: f64,
    pub max_ms: f64,
    pub report_p99_ms: f64,
    pub generator_limited: bool,
    pub generator_busy: f64,
    pub generator_late_p99_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capacity: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) steps: Vec<Step>,
    pub(crate) thresholds: Vec<Ruling>,
    pub warnings: Vec<String>,
    pub findings: Vec<Finding>,
}

/// One step of a ramp.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Step {
    pub(crate) movers: u32,
    pub(crate) moves_per_second: f64,
    pub(crate) p99_ms: f64,
    pub(crate) passed: bool,
    pub(crate) generator_limited: bool,
}

impl Step {
    pub(crate) fn of(stage: &Stage, options: &Options) -> Self {
        let Tally { counts, latency, lateness, .. } = &stage.tally;
        let p99_ms = latency.ms_at(0.99);
        let overslept = lateness.ms_at(0.99) > TIMER_GRAIN_MS.max(p99_ms / 2.0);
        Self {
            movers: stage.movers,
            moves_per_second: rounded(counts.moves as f64 / stage.seconds.max(0.001)),
            p99_ms,
            passed: p99_ms <= options.budget_ms() && counts.errors + counts.missed == 0,
            generator_limited: stage.busy > SATURATED || overslept,
        }
    }
}

/// The stage that a run's figures describe: the largest that passed, or else the last.
pub(crate) fn chief<'a>(stages: &'a [Stage], options: &Options) -> Option<&'a Stage> {
    stages.iter().rfind(|stage| Step::of(stage, options).passed).or(stages.last())
}

impl Summary {
    /// `notes` are warnings that come from outside the stages.
    pub(crate) fn of(
        stages: &[Stage],
        options: &Options,
        interrupted: bool,
        notes: Vec<String>,
    ) -> Self {
        let mut total = Tally::default();
        stages.iter().for_each(|stage| total.absorb(stage.tally.clone()));
        let mut summary = Self {
            interrupted,
            scenario: options.scenario,
            seed: options.seed,
            hz: options.hz,
            counts: total.counts,
            ..chief(stages, options).map(|stage| Self::figures(stage, options)).unwrap_or_default()
        };
        if options.ramp {
            summary
                .add_steps(stages.iter().map(|stage| Step::of(stage, options)).collect(), options);
        }
        summary.warn(&total);
        summary.warnings.extend(notes);
        summary.thresholds = rulings(&options.thresholds, &summary);
        summary.passed = !interrupted && summary.thresholds.iter().all(|ruling| ruling.passed);
        Self { findings: total.findings, ..summary }
    }

    fn figures(stage: &Stage, options: &Options) -> Self {
        let Step { movers, moves_per_second, generator_limited, .. } = Step::of(stage, options);
        let [p50_ms, p90_ms, p99_ms, p999_ms, max_ms] =
            [0.5, 0.9, 0.99, 0.999, 1.0].map(|share| stage.tally.latency.ms_at(share));
        Self {
            movers,
            streams: stage.streams,
            seconds: rounded(stage.seconds),
            landblocks: stage.venue.haunts.len(),
            instances: stage.venue.instances,
            doors: stage.venue.doors,
            moves_per_second,
            p50_ms,
            p90_ms,
            p99_ms,
            p999_ms,
            max_ms,
            generator_limited,
            report_p99_ms: stage.tally.report_latency.ms_at(0.99),
            generator_busy: rounded(stage.busy),
            generator_late_p99_ms: stage.tally.lateness.ms_at(0.99),
            warnings: stage.venue.notes.clone(),
            ..Self::default()
        }
    }

    /// What limits a ramp is whatever failed its smallest failing step.
    fn add_steps(&mut self, steps: Vec<Step>, options: &Options) {
        let passed = steps.iter().filter(|step| step.passed);
        self.capacity = Some(passed.map(|step| step.movers).max().unwrap_or(0));
        let limit = steps.iter().rfind(|step| !step.passed);
        self.generator_limited = limit.is_some_and(|step| step.generator_limited);
        if self.capacity == Some(options.movers()) {
            self.warnings.push("the ramp reached its most movers; the server may hold more".into());
        }
        self.steps = steps;
    }

    fn warn(&mut self, total: &Tally) {
        if self.generator_limited {
            self.warnings.push(
                "the generator is the bottleneck: it ran short of CPU, so the server may do better \
                 than this. Run the generator on a quiet machine of its own"
                    .into(),
            );
        }
        if total.counts.missed > 0 && self.steps.is_empty() {
            let missed = grouped(total.counts.missed);
            self.warnings.push(format!("the run fell behind, and {missed} moves were never sent"));
        }
        if let Some(reason) = &total.first_wrong {
            self.warnings.push(format!("honest reports were rejected, the first: {reason}"));
        }
        if total.counts.reports > 0 && total.counts.doubted == total.counts.reports {
            self.warnings
                .push("no report was judged: the world's owner must send SetMirror".into());
        }
        for (kind, (times, first)) in &total.errors {
            let kind = kind.trim_start_matches("REASON_").to_lowercase();
            self.warnings.push(format!("{} errors ({kind}), the first: {first}", grouped(*times)));
        }
    }

    /// A label and a sentence for each aspect of the run.
    pub(crate) fn rows(&self) -> Vec<(&'static str, String)> {
        let Ok(Value::Object(fields)) = serde_json::to_value(self) else { return Vec::new() };
        let shown = |key: &str| fields.get(key).is_some_and(|v| v != 0 || key == "capacity");
        let word =
            |(index, piece): (usize, &str)| match fields.get(piece).filter(|_| index % 2 == 1) {
                Some(Value::Number(number)) => match (number.as_u64(), number.as_f64()) {
                    (Some(whole), _) => grouped(whole),
                    (_, Some(large @ 1000.0..)) => grouped(large.round() as u64),
                    (_, small) => ((small.unwrap_or(0.0) * 100.0).round() / 100.0).to_string(),
                },
                value => value.and_then(Value::as_str).unwrap_or(piece).to_owned(),
            };
        let rows = ROWS.iter().chain(OCCASIONAL_ROWS.iter().filter(|(label, _)| shown(label)));
        rows.map(|&(label, text)| (label, text.split(['{', '}']).enumerate().map(word).collect()))
            .collect()
    }

    pub(crate) fn verdict(&self) -> &'static str {
        match (self.interrupted, self.passed) {
            (true, _) => "Interrupted",
            (_, true) => "Passed",
            (_, false) => "Failed",
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |passed| if passed { "ok" } else { "FAILED" };
        for Step { movers, p99_ms, passed, .. } in &self.steps {
            let movers = grouped((*movers).into());
            writeln!(f, "{:<11}{movers} movers: p99 {p99_ms:.2} ms, {}", "step", mark(*passed))?;
        }
        for (label, sentence) in self.rows() {
            writeln!(f, "{label:<11}{sentence}")?;
        }
        for Finding { name, why, at, .. } in self.findings.iter().take(FINDINGS_PRINTED) {
            writeln!(f, "{:<11}{name} at {at:#.3}: {why}", "found")?;
        }
        for warning in &self.warnings {
            writeln!(f, "{:<11}{warning}", "warning")?;
        }
        for Ruling { rule, value, passed } in &self.thresholds {
            writeln!(f, "{:<11}{rule}: {value}, {}", "threshold", mark(*passed))?;
        }
        write!(f, "{}", self.verdict())
    }
}

fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

/// With commas between the thousands.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
