//! A run in numbers and in words.

use std::env::consts::{ARCH, OS};
use std::fmt;
use std::time::SystemTime;

use indicatif::HumanCount;
use serde::Serialize;
use serde_json::Value;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::measurements::Counts;
use crate::{AuditFinding, Scenario};

/// The findings that are printed. The rest are in the JSON and the cases.
const FINDINGS_PRINTED: usize = 10;

/// The summary in words. Keys of the JSON stand in braces.
const ROWS: [(&str, &str); 8] = [
    ("run", "{date}, by footfall {version} on {machine}; the server is {server_version}"),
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
/// In place of those with the same labels, where only reports are sent. An empty one is left out.
const ROWS_OF_REPORTS: [(&str, &str); 5] = [
    ("load", "{movers} players for {seconds} s, at {reports_per_second} reports a second"),
    ("moves", ""),
    ("answers", "{errors} errors, {missed} missed"),
    ("activity", ""),
    ("capacity", "{capacity} players"),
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
    pub outcome: String,
    #[serde(flatten)]
    pub(crate) provenance: Provenance,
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
    pub reports_per_second: f64,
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
    pub(crate) steps: Vec<RampStep>,
    pub(crate) thresholds: Vec<ThresholdResult>,
    pub warnings: Vec<String>,
    pub findings: Vec<AuditFinding>,
}

/// When, with what and where a run was made.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Provenance {
    date: String,
    version: &'static str,
    server_version: String,
    /// The generator's.
    machine: String,
}

impl Provenance {
    pub(crate) fn now(server_version: String) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let processor = system.cpus().first().map_or("", |cpu| cpu.brand().trim());
        Self {
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            version: env!("CARGO_PKG_VERSION"),
            server_version,
            machine: format!("{OS} {ARCH}, {cores} cores of {processor}"),
        }
    }
}

/// One step of a ramp.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct RampStep {
    pub(crate) movers: u32,
    pub(crate) moves_per_second: f64,
    pub(crate) reports_per_second: f64,
    pub(crate) p99_ms: f64,
    pub(crate) passed: bool,
    pub(crate) generator_limited: bool,
}

/// How a threshold came out.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct ThresholdResult {
    pub(crate) rule: String,
    pub(crate) value: f64,
    pub(crate) passed: bool,
}

impl Summary {
    /// A label and a sentence for each aspect of the run.
    pub(crate) fn rows(&self) -> Vec<(&'static str, String)> {
        let Ok(Value::Object(fields)) = serde_json::to_value(self) else { return Vec::new() };
        let shown = |key: &str| fields.get(key).is_some_and(|v| v != 0 || key == "capacity");
        let word =
            |(index, piece): (usize, &str)| match fields.get(piece).filter(|_| index % 2 == 1) {
                Some(Value::Number(number)) => match (number.as_u64(), number.as_f64()) {
                    (Some(whole), _) => HumanCount(whole).to_string(),
                    (_, Some(large @ 1000.0..)) => HumanCount(large.round() as u64).to_string(),
                    (_, small) => ((small.unwrap_or(0.0) * 100.0).round() / 100.0).to_string(),
                },
                value => value.and_then(Value::as_str).unwrap_or(piece).to_owned(),
            };
        let rows = ROWS.iter().chain(OCCASIONAL_ROWS.iter().filter(|(label, _)| shown(label)));
        let others = if self.scenario == Scenario::Reports { &ROWS_OF_REPORTS[..] } else { &[] };
        rows.map(|row| others.iter().find(|other| other.0 == row.0).unwrap_or(row))
            .filter(|(_, text)| !text.is_empty())
            .map(|&(label, text)| (label, text.split(['{', '}']).enumerate().map(word).collect()))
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
        let [noun, _] = self.scenario.nouns();
        writeln!(f, "{}", self.outcome)?;
        for RampStep { movers, p99_ms, passed, .. } in &self.steps {
            let movers = HumanCount((*movers).into());
            writeln!(f, "{:<11}{movers} {noun}: p99 {p99_ms:.2} ms, {}", "step", mark(*passed))?;
        }
        for (label, sentence) in self.rows() {
            writeln!(f, "{label:<11}{sentence}")?;
        }
        for AuditFinding { name, why, at, .. } in self.findings.iter().take(FINDINGS_PRINTED) {
            writeln!(f, "{:<11}{name} at {at:#.3}: {why}", "found")?;
        }
        for warning in &self.warnings {
            writeln!(f, "{:<11}{warning}", "warning")?;
        }
        for ThresholdResult { rule, value, passed } in &self.thresholds {
            writeln!(f, "{:<11}{rule}: {value}, {}", "threshold", mark(*passed))?;
        }
        write!(f, "{}", self.verdict())
    }
}
