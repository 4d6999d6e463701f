//! `footfall bench`: how long the `move` queries of a capture take.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use footfall_bench::{Moves, calibrate};
use footfall_engine::host::{Data, Limits, Universe};
use footfall_physics::RuleSet;

use crate::offline::{digests, other_data, print};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The capture, plain or gzipped; `-` for standard input.
    file: PathBuf,
    /// The folder of the DAT files that it was recorded on [default: the built-in world].
    #[arg(long, value_name = "DIR")]
    dat: Option<PathBuf>,
    /// `retail` or `ace` [default: the capture's; else retail].
    #[arg(long)]
    rules: Option<RuleSet>,
    /// How many passes to time. The fastest counts.
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u16).range(1..))]
    passes: u16,
    /// Print JSON instead of text.
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Figures {
    moves: usize,
    ns_per_move: f64,
    rules: String,
    passes: u16,
    /// Queries that were left out.
    refused: usize,
    /// The loop by which timings are carried from one machine to another.
    calibration_ns: u128,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let data = Data::open(args.dat.as_deref())?;
    let universe = Universe::new(data.source.clone(), Limits::default());
    let mut moves = Moves::read(&args.file, &universe, args.rules)?;
    if let Some(warning) = other_data(&moves.header, || digests(&data))? {
        eprintln!("warning: {warning}");
    }
    let fastest = moves.fastest(&universe, args.passes.into())?;
    let figures = Figures {
        moves: fastest.moves,
        ns_per_move: fastest.ns_per_move(),
        rules: moves.rules.to_string(),
        passes: args.passes,
        refused: moves.refused,
        calibration_ns: calibrate(1).as_nanos(),
    };
    print(&figures, args.json).map(|()| ExitCode::SUCCESS)
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { moves, ns_per_move, rules, passes, refused, calibration_ns } = self;
        writeln!(f, "{moves} moves under the {rules} rules: {ns_per_move:.0} ns a move")?;
        writeln!(f, "One thread, the fastest of {passes} passes.")?;
        if *refused > 0 {
            writeln!(f, "{refused} refused queries are left out; `footfall replay` says why.")?;
        }
        writeln!(f, "The calibration loop takes {} ms here.", calibration_ns / 1_000_000)
    }
}
