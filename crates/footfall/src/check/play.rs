//! `footfall check --play`: honest players in the operator's own files.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Context;
use footfall_capture::Header;
use footfall_dat::Dats;
use footfall_physics::RuleSet;
use footfall_selftest::{Finding, Outcome};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::counted;

/// Lines of progress in a whole run, where there is no terminal to draw a bar on.
const LINES: usize = 10;

#[derive(clap::Args)]
#[group(id = "playing")]
pub(super) struct Args {
    /// Also send simulated honest players through every landblock, and list each place where one is
    /// rejected, gets stuck or falls out of the world.
    #[arg(long)]
    pub(super) play: bool,
    /// Play in only so many landblocks, chosen at random.
    #[arg(long, value_name = "N", requires = "play", value_parser = clap::value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// Chooses the sample, and all that the players do.
    #[arg(long, value_name = "N", requires = "play", default_value_t = 1)]
    seed: u64,
    /// The folder for a capture of each finding. It is made only if there is one.
    #[arg(long, value_name = "DIR", requires = "play", default_value = "play-captures")]
    captures: PathBuf,
}

#[derive(Serialize)]
pub(super) struct Played {
    #[serde(flatten)]
    pub(super) outcome: Outcome,
    seed: u64,
    seconds: f64,
    portal_sha256: String,
    cell_sha256: String,
    /// Those of the first findings, in order.
    captures: Vec<PathBuf>,
}

impl Args {
    pub(super) fn run(&self, dats: &Arc<Dats>) -> anyhow::Result<Played> {
        let style = ProgressStyle::with_template(
            "{wide_bar} {human_pos}/{human_len} landblocks, {eta} left",
        )?;
        let (bar, began) = (ProgressBar::no_length().with_style(style), Instant::now());
        let show = |done: usize, total: usize| {
            bar.set_length(total as u64);
            bar.inc(1);
            if bar.is_hidden() && done.is_multiple_of(total.div_ceil(LINES)) {
                _ = writeln!(io::stderr(), "played in {done} of {total} landblocks");
            }
        };
        let sample = self.sample.map(|count| count as usize);
        let outcome = footfall_selftest::play(dats.clone(), sample, self.seed, &show);
        bar.finish_and_clear();
        let (outcome, seconds) = (outcome.context("cannot play")?, began.elapsed().as_secs_f64());
        let fingerprints = dats.fingerprints()?;
        let (portal_sha256, cell_sha256) = (fingerprints.portal, fingerprints.cell);
        let header = Header {
            rules: Some(RuleSet::Retail),
            portal_sha256: Some(portal_sha256.clone()),
            cell_sha256: Some(cell_sha256.clone()),
            footfall: Some(env!("CARGO_PKG_VERSION").into()),
            ..Header::default()
        };
        let captured = outcome.findings.iter().take_while(|it| !it.capture.is_empty());
        let save = |(finding, number): (&Finding, u32)| {
            let path = self.captures.join(format!(
                "seed{}-{number}-{}.jsonl",
                self.seed,
                finding.trouble.name()
            ));
            fs::create_dir_all(&self.captures)
                .and_then(|()| {
                    fs::write(&path, format!("{}\n{}", header.to_line(), finding.capture))
                })
                .inspect_err(|why| eprintln!("warning: cannot write {}: {why}", path.display()))
                .map(|()| path)
                .ok()
        };
        let captures = captured.zip(1..).map_while(save).collect();
        Ok(Played { outcome, seed: self.seed, seconds, portal_sha256, cell_sha256, captures })
    }
}

impl Played {
    pub(super) fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { outcome, seed, seconds, portal_sha256, cell_sha256, captures } = self;
        writeln!(
            out,
            "\nPlayed by footfall {} on {OS} {ARCH}, with seed {seed}, in {seconds:.1} s.",
            env!("CARGO_PKG_VERSION")
        )?;
        writeln!(out, "  portal file {portal_sha256}\n  cell file   {cell_sha256}")?;
        let [players, reports, landblocks] = [
            (outcome.players, "player"),
            (outcome.reports, "report"),
            (outcome.landblocks, "landblock"),
        ]
        .map(|(count, noun)| counted(count as u64, noun));
        writeln!(
            out,
            "  {players} sent {reports}, in {} of {landblocks}. The rest have nowhere to stand.",
            outcome.landblocks_played
        )?;
        if outcome.met_holes > 0 {
            writeln!(
                out,
                "  {} stopped at a missing or damaged record, or where the data ends.",
                outcome.met_holes
            )?;
        }
        for (index, Finding { trouble, why, at, .. }) in outcome.findings.iter().enumerate() {
            writeln!(out, "\n{} at {at}: {why}", trouble.name().replace('_', " "))?;
            if let Some(path) = captures.get(index) {
                writeln!(out, "  capture: {}", path.display())?;
            }
        }
        Ok(())
    }
}
