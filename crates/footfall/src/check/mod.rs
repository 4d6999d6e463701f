//! `footfall check`: reads every physics record of a DAT folder, and may play in it.

mod play;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use footfall_dat::Dats;
use footfall_dat::check::{FileReport, Finding, Report, check};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use serde::Serialize;

use self::play::Played;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder that holds client_portal.dat and client_cell_1.dat.
    dir: PathBuf,
    /// Print the report as JSON.
    #[arg(long)]
    json: bool,
    /// How many cases of each problem to list. All are counted.
    #[arg(long, value_name = "N", default_value_t = 10)]
    examples: usize,
    #[command(flatten)]
    play: play::Args,
}

#[derive(Serialize)]
struct Checked {
    #[serde(flatten)]
    report: Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    play: Option<Played>,
}

impl Checked {
    fn findings(&self) -> Option<u64> {
        self.play.as_ref().map(|played| played.outcome.findings.len() as u64)
    }

    fn has_passed(&self) -> bool {
        self.report.faults.is_empty() && self.findings().unwrap_or(0) == 0
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let dats = Arc::new(Dats::open(&args.dir)?);
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} records")?;
    let bar = ProgressBar::no_length().with_style(style);
    let report = check(&dats, args.examples, &mut |done, total| {
        if done == 1 {
            bar.set_length(total);
        }
        bar.set_position(done);
    });
    bar.finish_and_clear();

    let checked =
        Checked { report, play: args.play.play.then(|| args.play.run(&dats)).transpose()? };

    let out = &mut io::stdout().lock();
    let printed = if args.json { print_json(out, &checked) } else { print_text(out, &checked) };
    // A reader that has seen enough, such as `head`, does not change the verdict.
    if !printed.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        printed.context("cannot write the report")?;
    }
    Ok(if checked.has_passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn print_json(out: &mut impl Write, checked: &Checked) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, checked)?;
    writeln!(out)
}

fn print_text(out: &mut impl Write, checked: &Checked) -> io::Result<()> {
    let report = &checked.report;
    for file in &report.files {
        print_file(out, file)?;
    }
    if report.end_of_retail {
        writeln!(out, "These are the end-of-retail files.\n")?;
    } else {
        writeln!(
            out,
            "These are not the end-of-retail files, which is normal on a custom server.\n"
        )?;
    }
    for (kind, &count) in &report.counts {
        writeln!(out, "{:>9}  {kind}", HumanCount(count).to_string())?;
    }
    let warnings = print_findings(out, "warning", &report.warnings)?;
    let faults = print_findings(out, "fault", &report.faults)?;
    checked.play.iter().try_for_each(|played| played.print(out))?;
    let verdict = if checked.has_passed() { "Passed" } else { "Failed" };
    let in_play =
        checked.findings().map(|count| format!(", {} in play", counted(count, "finding")));
    let [faults, warnings] = [counted(faults, "fault"), counted(warnings, "warning")];
    writeln!(out, "\n{verdict}: {faults}, {warnings}{}.", in_play.unwrap_or_default())
}

fn print_file(out: &mut impl Write, file: &FileReport) -> io::Result<()> {
    let (bytes, records) = (counted(file.bytes, "byte"), counted(file.records, "record"));
    let iteration = file.iteration.map_or("unknown".into(), |number| number.to_string());
    writeln!(out, "{}: {bytes}, {records}, iteration {iteration}", file.name)?;
    if !file.differences.is_empty() {
        let figures: Vec<_> = file.differences.iter().map(|unlike| unlike.figure).collect();
        writeln!(out, "  unlike retail in: {}", figures.join(", "))?;
    }
    Ok(())
}

/// Returns the number of cases.
fn print_findings(out: &mut impl Write, level: &str, findings: &[Finding]) -> io::Result<u64> {
    for Finding { problem, count, examples } in findings {
        writeln!(out, "\n{level}: {problem} ({})", HumanCount(*count))?;
        if let Some(count) = problem.count_in_retail() {
            writeln!(out, "  This is expected: the retail files have {count}.")?;
        }
        for example in examples {
            writeln!(out, "  {example}")?;
        }
        let unlisted = count - examples.len() as u64;
        if unlisted > 0 {
            writeln!(out, "  and {} more, which --examples can list", HumanCount(unlisted))?;
        }
    }
    Ok(findings.iter().map(|finding| finding.count).sum())
}

fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}
