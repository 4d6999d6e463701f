//! `footfall explain`: why one query of a capture came out as it did.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use footfall_capture::{MAX_LINE_BYTES, Reader};
use footfall_engine::host::Data;
use footfall_explain::ExplainedQuery;
use footfall_physics::RuleSet;

use crate::offline::{digests, other_data, print};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The capture, plain or gzipped; `-` for standard input.
    file: PathBuf,
    /// The query's name [default: the last query, which in a violation's capture is the offence].
    name: Option<String>,
    /// The folder of the DAT files that it was recorded on [default: the built-in world].
    #[arg(long, value_name = "DIR")]
    dat: Option<PathBuf>,
    /// `retail` or `ace` [default: the capture's; else retail].
    #[arg(long)]
    rules: Option<RuleSet>,
    /// Print JSON instead of text.
    #[arg(long)]
    json: bool,
    /// Also write a picture, from above and from the side, to this file.
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
    /// The longest line to accept.
    #[arg(long, value_name = "BYTES", default_value_t = MAX_LINE_BYTES)]
    max_line_bytes: usize,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let reader = Reader::open(&args.file)?.max_line_bytes(args.max_line_bytes);
    let data = Data::open(args.dat.as_deref())?;
    let ExplainedQuery { mut explanation, header } =
        footfall_explain::find(reader, args.name.as_deref(), data.source.clone(), args.rules)?;
    if let Some(warning) = other_data(&header, || digests(&data))? {
        explanation.warn(warning);
    }
    print(&explanation, args.json)?;
    if let Some(path) = &args.svg {
        let is_capture =
            path.canonicalize().is_ok_and(|it| args.file.canonicalize().ok() == Some(it));
        anyhow::ensure!(!is_capture, "--svg {} would overwrite the capture", path.display());
        std::fs::write(path, explanation.svg())
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(ExitCode::SUCCESS)
}
