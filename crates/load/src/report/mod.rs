//! The report as one HTML page, which needs no script and fetches nothing.

mod chart;
mod map;

use self::chart::{Axis, Chart, Series};
use crate::Report;
use crate::stage::{Sample, Stage};
use crate::summarise::chief;
use crate::summary::{Step, grouped};

impl Report {
    /// The whole page.
    pub fn html(&self) -> String {
        let summary = &self.summary;
        let (verdict, mood) = (summary.verdict(), mood(summary.passed));
        let warnings = summary.warnings.iter().map(|w| format!("<p class=warning>{}</p>", text(w)));
        let chief = chief(&self.stages, &self.options);
        let charts = [self.rate(), self.latency()].into_iter();
        let charts = charts.chain(chief.map(distribution)).chain(self.ramp());
        let maps = chief.map(|stage| map::all(stage, &summary.findings)).unwrap_or_default();
        format!(
            "<!doctype html>\n<html lang=en><meta charset=utf-8>\
             <meta name=viewport content='width=device-width,initial-scale=1'>\
             <title>footfall load: {verdict}</title><style>{style}</style>\n\
             <h1>footfall load <span class='badge {mood}'>{verdict}</span> <small>{server}</small></h1>\n\
             {tiles}{warnings}\n<div class=charts>{charts}</div>\n<div class=maps>{maps}</div>\n\
             {tables}</html>\n",
            style = include_str!("style.css"),
            server = text(&self.server),
            tiles = self.tiles(),
            warnings = warnings.collect::<String>(),
            charts = charts.map(|chart| chart.html()).collect::<String>(),
            tables = self.tables(),
        )
    }

    fn tiles(&self) -> String {
        let (summary, counts) = (&self.summary, &self.summary.counts);
        let plain = |value| (value, "");
        let fault = |count| (grouped(count), if count > 0 { "bad" } else { "" });
        let who = if summary.capacity.is_some() { "movers within budget" } else { "movers" };
        let tiles = [
            (who, plain(grouped(summary.capacity.unwrap_or(summary.movers).into()))),
            ("moves a second", plain(grouped(summary.moves_per_second.round() as u64))),
            ("median", plain(format!("{:.1} ms", summary.p50_ms))),
            ("p99", plain(format!("{:.1} ms", summary.p99_ms))),
            ("errors", fault(counts.errors)),
            ("stuck", fault(counts.stuck)),
            ("escaped", fault(counts.escaped)),
        ];
        let tile =
            |(label, (value, class))| format!("<div><b class='{class}'>{value}</b>{label}</div>");
        format!("<div class=tiles>{}</div>", tiles.map(tile).concat())
    }

    /// One value of each sample, with the stages laid end to end.
    fn over_time(&self, value: impl Fn(&Stage, &Sample) -> Option<f64>) -> Vec<[f64; 2]> {
        let (mut points, mut began) = (Vec::new(), 0.0);
        for stage in &self.stages {
            let samples = stage.samples.iter().filter(|sample| sample.at <= stage.seconds + 0.25);
            points.extend(samples.filter_map(|s| Some([began + s.at, value(stage, s)?])));
            began += stage.seconds;
        }
        points
    }

    fn rate(&self) -> Chart {
        let due = self.over_time(|stage, _| Some(f64::from(stage.movers) * self.options.hz));
        // The last span is partly after the end, and would read as a fall in the rate.
        let answered =
            self.over_time(|stage, s| (s.at <= stage.seconds).then_some(s.moves_per_second));
        Chart {
            title: "Moves a second",
            axes: [Axis::Linear("seconds"), Axis::Linear("")],
            series: vec![Series::line("answered", answered), Series::guide("due", due)],
        }
    }

    fn latency(&self) -> Chart {
        let line = |name, n: usize| Series::line(name, self.over_time(|_, s| Some(s.latency?[n])));
        let tick = Series::guide("one tick", self.over_time(|_, _| Some(self.options.tick_ms())));
        Chart {
            title: "Latency from when a move was due, ms",
            axes: [Axis::Linear("seconds"), Axis::Logarithmic],
            series: vec![line("median", 0), line("p99", 1), line("greatest", 2), tick],
        }
    }

    fn ramp(&self) -> Option<Chart> {
        let mut steps: Vec<&Step> = self.summary.steps.iter().collect();
        steps.sort_by_key(|step| step.movers);
        let points =
            |y: &dyn Fn(&Step) -> f64| steps.iter().map(|s| [s.movers.into(), y(s)]).collect();
        (!steps.is_empty()).then(|| Chart {
            title: "The ramp: p99 by movers, ms",
            axes: [Axis::Linear("movers"), Axis::Logarithmic],
            series: vec![
                Series::line("p99", points(&|step| step.p99_ms)),
                Series::guide("budget", points(&|_| self.options.budget_ms())),
            ],
        })
    }

    fn tables(&self) -> String {
        let summary = &self.summary;
        let facts = summary.rows().into_iter().map(|(label, sentence)| row(label, &sentence, ""));
        let rulings = summary.thresholds.iter().map(|ruling| {
            let word = if ruling.passed { "held" } else { "failed" };
            row(&ruling.rule, &format!("{word}, at {}", ruling.value), mood(ruling.passed))
        });
        let findings = summary.findings.iter();
        let findings = findings.map(|f| row(&f.name, &format!("{:#.3}: {}", f.at, f.why), ""));
        [
            table("Summary", facts.collect()),
            table("Thresholds", rulings.collect()),
            table("Stuck and escaped movers", findings.collect()),
        ]
        .concat()
    }
}

/// Latency by percentile, with each further nine given the same width.
fn distribution(stage: &Stage) -> Chart {
    let nines = (0..=120).map(|step| f64::from(step) / 30.0);
    let points = nines.map(|n| [n, stage.tally.latency.ms_at(1.0 - 0.1_f64.powf(n))]);
    Chart {
        title: "Latency distribution, ms",
        axes: [Axis::Nines, Axis::Logarithmic],
        series: vec![Series::line("all moves", points.collect())],
    }
}

fn mood(passed: bool) -> &'static str {
    if passed { "good" } else { "bad" }
}

fn row(label: &str, value: &str, class: &str) -> String {
    format!("<tr><th>{}<td class='{class}'>{}\n", text(label), text(value))
}

fn table(title: &str, rows: String) -> String {
    if rows.is_empty() { rows } else { format!("<h2>{title}</h2><table>{rows}</table>\n") }
}

/// Text that stays text between tags.
fn text(raw: &str) -> String {
    raw.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
