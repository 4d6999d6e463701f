//! The report as one HTML page, which needs no script and fetches nothing.

mod chart;
mod map;

use html_escape::encode_text;
use indicatif::HumanCount;

use self::chart::{Axis, LineChart, Series};
use crate::summarise::reported_trial;
use crate::summary::RampStep;
use crate::trial::{Sample, TrialResult};
use crate::{LoadReport, Scenario};

impl LoadReport {
    /// The whole page.
    pub fn html(&self) -> String {
        let summary = &self.summary;
        let (verdict, status_class) = (summary.verdict(), status_class(summary.passed));
        let warnings =
            summary.warnings.iter().map(|w| format!("<p class=warning>{}</p>", encode_text(w)));
        let reported_trial = reported_trial(&self.trials, &self.options);
        let charts = [self.rate(), self.latency()].into_iter();
        let charts = charts.chain(reported_trial.map(distribution)).chain(self.ramp());
        let maps =
            reported_trial.map(|trial| map::all(trial, &summary.findings)).unwrap_or_default();
        format!(
            "<!doctype html>\n<html lang=en><meta charset=utf-8>\
             <meta name=viewport content='width=device-width,initial-scale=1'>\
             <title>footfall load: {verdict}</title><style>{style}</style>\n\
             <h1>footfall load <span class='badge {status_class}'>{verdict}</span> <small>{server}</small></h1>\n\
             <p class={status_class}>{outcome}</p>\n{tiles}{warnings}\n<div class=charts>{charts}</div>\n<div class=maps>{maps}</div>\n\
             {tables}</html>\n",
            style = include_str!("style.css"),
            server = encode_text(&self.server),
            outcome = encode_text(&summary.outcome),
            tiles = self.tiles(),
            warnings = warnings.collect::<String>(),
            charts = charts.map(|chart| chart.html()).collect::<String>(),
            tables = self.tables(),
        )
    }

    fn tiles(&self) -> String {
        let (summary, counts) = (&self.summary, &self.summary.counts);
        let plain = |value| (value, "");
        let grouped = |count| HumanCount(count).to_string();
        let fault = |count| (grouped(count), if count > 0 { "bad" } else { "" });
        let [movers, moves] = summary.scenario.nouns();
        let who =
            format!("{movers}{}", if summary.capacity.is_some() { " within budget" } else { "" });
        let (what, is_of_reports) =
            (format!("{moves} a second"), summary.scenario == Scenario::Reports);
        let rate =
            if is_of_reports { summary.reports_per_second } else { summary.moves_per_second };
        let timed = |key, ms: f64| {
            let has_failed =
                summary.thresholds.iter().any(|it| !it.passed && it.rule.starts_with(key));
            (format!("{ms:.1} ms"), if has_failed { "bad" } else { "" })
        };
        let tiles = [
            (&*who, plain(grouped(summary.capacity.unwrap_or(summary.movers).into()))),
            (&*what, plain(grouped(rate.round() as u64))),
            ("median", timed("p50_ms", summary.p50_ms)),
            ("p99", timed("p99_ms", summary.p99_ms)),
            ("longest", timed("max_ms", summary.max_ms)),
            ("errors", fault(counts.errors)),
        ];
        let faults = match is_of_reports {
            true => vec![("wrongly rejected", fault(counts.wrongly_rejected))],
            false => vec![("stuck", fault(counts.stuck)), ("escaped", fault(counts.escaped))],
        };
        let tile =
            |(label, (value, class))| format!("<div><b class='{class}'>{value}</b>{label}</div>");
        format!(
            "<div class=tiles>{}</div>",
            tiles.into_iter().chain(faults).map(tile).collect::<String>()
        )
    }

    /// One value of each sample, with the trials laid end to end.
    fn over_time(&self, value: impl Fn(&TrialResult, &Sample) -> Option<f64>) -> Vec<[f64; 2]> {
        let (mut points, mut began) = (Vec::new(), 0.0);
        for trial in &self.trials {
            let samples = trial.samples.iter().filter(|sample| sample.at <= trial.seconds + 0.25);
            points.extend(samples.filter_map(|s| Some([began + s.at, value(trial, s)?])));
            began += trial.seconds;
        }
        points
    }

    fn rate(&self) -> LineChart {
        let due = self.over_time(|trial, _| Some(f64::from(trial.movers) * self.options.rate()));
        // The last span is partly after the end, and would read as a fall in the rate.
        let answered =
            self.over_time(|trial, s| (s.at <= trial.seconds).then_some(s.answers_per_second));
        LineChart {
            title: "Answers a second",
            axes: [Axis::Linear("seconds"), Axis::Linear("")],
            series: vec![Series::line("answered", answered), Series::guide("due", due)],
        }
    }

    fn latency(&self) -> LineChart {
        let line = |name, n: usize| Series::line(name, self.over_time(|_, s| Some(s.latency?[n])));
        let budget = Series::guide("budget", self.over_time(|_, _| Some(self.options.budget_ms())));
        LineChart {
            title: "Latency from when a command was due, ms",
            axes: [Axis::Linear("seconds"), Axis::Logarithmic],
            series: vec![line("median", 0), line("p99", 1), line("greatest", 2), budget],
        }
    }

    fn ramp(&self) -> Option<LineChart> {
        let mut steps: Vec<&RampStep> = self.summary.steps.iter().collect();
        steps.sort_by_key(|step| step.movers);
        let points =
            |y: &dyn Fn(&RampStep) -> f64| steps.iter().map(|s| [s.movers.into(), y(s)]).collect();
        (!steps.is_empty()).then(|| LineChart {
            title: "The ramp: p99, ms",
            axes: [Axis::Linear(self.summary.scenario.nouns()[0]), Axis::Logarithmic],
            series: vec![
                Series::line("p99", points(&|step| step.p99_ms)),
                Series::guide("budget", points(&|_| self.options.budget_ms())),
            ],
        })
    }

    fn tables(&self) -> String {
        let summary = &self.summary;
        let facts = summary.rows().into_iter().map(|(label, sentence)| row(label, &sentence, ""));
        let thresholds = summary.thresholds.iter().map(|result| {
            let word = if result.passed { "held" } else { "failed" };
            row(&result.rule, &format!("{word}, at {}", result.value), status_class(result.passed))
        });
        let steps = summary.steps.iter().map(|step| {
            let movers =
                format!("{} {}", HumanCount(step.movers.into()), summary.scenario.nouns()[0]);
            let word = match step {
                RampStep { passed: true, .. } => "held",
                RampStep { generator_limited: true, .. } => {
                    "failed, with the generator short of CPU"
                }
                _ => "failed",
            };
            row(&movers, &format!("p99 {:.1} ms: {word}", step.p99_ms), status_class(step.passed))
        });
        let findings = summary.findings.iter();
        let findings = findings.map(|f| row(&f.name, &format!("{:#.3}: {}", f.at, f.why), ""));
        [
            table("Summary", facts.collect()),
            table("The ramp's steps", steps.collect()),
            table("Thresholds", thresholds.collect()),
            table("Stuck and escaped movers", findings.collect()),
        ]
        .concat()
    }
}

/// Latency by percentile, with each further nine given the same width.
fn distribution(trial: &TrialResult) -> LineChart {
    let nines = (0..=120).map(|step| f64::from(step) / 30.0);
    let points = nines.map(|n| [n, trial.measurements.timed().ms_at(1.0 - 0.1_f64.powf(n))]);
    LineChart {
        title: "Latency distribution, ms",
        axes: [Axis::Nines, Axis::Logarithmic],
        series: vec![Series::line("all answers", points.collect())],
    }
}

fn status_class(passed: bool) -> &'static str {
    if passed { "good" } else { "bad" }
}

fn row(label: &str, value: &str, class: &str) -> String {
    format!("<tr><th>{}<td class='{class}'>{}\n", encode_text(label), encode_text(value))
}

fn table(title: &str, rows: String) -> String {
    if rows.is_empty() { rows } else { format!("<h2>{title}</h2><table>{rows}</table>\n") }
}
