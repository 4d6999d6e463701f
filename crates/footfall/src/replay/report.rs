//! What a replay writes: its answers, its misses and its score.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use footfall_capture::{Entry, Score, answer_line, refusal_json, result_json};
use footfall_engine::host::{Reply, Request};
use footfall_physics::RuleSet;

use super::Args;

/// Percent. Another engine's recording holds a few knife edges that no one has marked, while a
/// wrong rule costs far more than this leaves.
const DEFAULT_MIN: f64 = 99.5;
/// Warnings to print, so that a long file cannot bury its own summary.
const WARNINGS_SHOWN: u64 = 10;

pub(super) struct Report {
    file: String,
    answers: Option<(PathBuf, Box<dyn Write>)>,
    /// Standard output, unless the answers go there.
    summary: Box<dyn Write>,
    score: Score,
    min: f64,
    misses_to_show: u64,
    warnings: u64,
    queries: u64,
    refused: u64,
}

impl Report {
    pub(super) fn new(args: &Args, file: &str) -> Result<Self> {
        let answers = match &args.answers {
            Some(path) => Some((path.clone(), create(path, &args.file)?)),
            None => None,
        };
        let answers_on_stdout = args.answers.as_deref() == Some(Path::new("-"));
        Ok(Self {
            file: file.to_owned(),
            answers,
            summary: if answers_on_stdout {
                Box::new(io::stderr())
            } else {
                Box::new(io::stdout())
            },
            score: Score::new(args.exact),
            min: args.min.unwrap_or(if args.exact { 100.0 } else { DEFAULT_MIN }),
            misses_to_show: args.show,
            warnings: 0,
            queries: 0,
            refused: 0,
        })
    }

    pub(super) fn warn(&mut self, warning: impl Display) {
        self.warnings += 1;
        if self.warnings <= WARNINGS_SHOWN {
            eprintln!("warning: {}: {warning}", self.file);
        }
    }

    pub(super) fn answered(&mut self, entry: &Entry, asked: &Request, reply: &Reply) -> Result<()> {
        match &entry.name {
            Some(name) => self.write(entry, name, &result_json(&asked.command, reply)),
            None => Ok(()),
        }
    }

    pub(super) fn refused(&mut self, entry: &Entry, reason: &str) -> Result<()> {
        self.refused += 1;
        self.warn(format_args!("line {} was refused: {reason}", entry.line));
        match &entry.name {
            Some(name) => self.write(entry, name, &refusal_json(reason)),
            None => Ok(()),
        }
    }

    fn write(&mut self, entry: &Entry, name: &str, result: &str) -> Result<()> {
        self.queries += 1;
        if let Some(miss) = self.score.add(entry, result)
            && self.misses_to_show > 0
        {
            self.misses_to_show -= 1;
            writeln!(self.summary, "miss {} (line {}): {miss}", name.escape_debug(), entry.line)?;
        }
        if let Some((path, out)) = &mut self.answers {
            writeln!(out, "{}", answer_line(name, result)).with_context(|| cannot_write(path))?;
        }
        Ok(())
    }

    pub(super) fn finish(mut self, rules: RuleSet) -> Result<ExitCode> {
        if let Some((path, out)) = &mut self.answers {
            out.flush().with_context(|| cannot_write(path))?;
        }
        if self.warnings > WARNINGS_SHOWN {
            eprintln!("warning: {}: and {} more", self.file, self.warnings - WARNINGS_SHOWN);
        }
        let Self { queries, refused, score, min, .. } = self;
        writeln!(self.summary, "rules: {rules}; queries: {queries}; refused lines: {refused}")?;
        writeln!(self.summary, "{score}")?;
        if score.scored().reaches(min) {
            return Ok(ExitCode::SUCCESS);
        }
        eprintln!("less than {min}% agree under the {rules} rules (see --min and --rules)");
        Ok(ExitCode::FAILURE)
    }
}

fn create(path: &Path, capture: &Path) -> Result<Box<dyn Write>> {
    if path == Path::new("-") {
        return Ok(Box::new(BufWriter::new(io::stdout())));
    }
    let is_the_capture =
        matches!((fs::canonicalize(path), fs::canonicalize(capture)), (Ok(a), Ok(b)) if a == b);
    ensure!(!is_the_capture, "--answers {} would overwrite the capture", path.display());
    let file = BufWriter::new(File::create(path).with_context(|| cannot_write(path))?);
    Ok(Box::new(file))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
