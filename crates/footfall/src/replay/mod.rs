//! `footfall replay`: runs a capture from a fresh world, and compares the answers with its results.

mod local;
mod remote;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use footfall_capture::{Entry, Header, Line, MAX_LINE_BYTES, Reader};
use footfall_engine::host::{Command, Policy, Reply, Request};
use footfall_physics::RuleSet;

use self::local::Local;
use self::remote::Remote;
use self::report::Report;
use crate::offline::other_data;

/// Commands sent at once: enough to make a round trip's cost vanish, and far below any limit.
const BATCH: usize = 256;
/// A command that carries more objects than this ends its batch.
const FEW_OBJECTS: usize = 16;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The capture, plain or gzipped; `-` for standard input.
    file: PathBuf,
    /// Replay in this process, on the DAT files in this folder [default: the built-in world].
    #[arg(long, value_name = "DIR", conflicts_with = "server")]
    dat: Option<PathBuf>,
    /// Replay through a running server, in a world that is made for it and dropped afterwards.
    #[arg(long, value_name = "ADDR")]
    server: Option<String>,
    /// The name of that world, which must be new. It then keeps a record, and captures of its rejects.
    #[arg(long, value_name = "NAME", requires = "server")]
    world: Option<String>,
    #[command(flatten)]
    connection: crate::connection::Connection,
    /// `retail` or `ace` [default: the capture's; else the server's; else retail].
    #[arg(long)]
    rules: Option<RuleSet>,
    /// Write one {"name","result"} line for each query; `-` for standard output.
    #[arg(long, value_name = "OUT")]
    answers: Option<PathBuf>,
    /// Count an answer as agreeing only if it has the very bits that were recorded.
    #[arg(long)]
    exact: bool,
    /// Exit with status 1 if less than this share agrees [default: 99.5, or 100 with --exact].
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min: Option<f64>,
    /// How many misses to print.
    #[arg(long, value_name = "N", default_value_t = 10)]
    show: u64,
    /// The longest line to accept.
    #[arg(long, value_name = "BYTES", default_value_t = MAX_LINE_BYTES)]
    max_line_bytes: usize,
}

fn percent(text: &str) -> Result<f64, String> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|n| (0.0..=100.0).contains(n)).ok_or_else(|| "expected 0 to 100".to_owned())
}

/// A reply, or the reason for a refusal.
type Answer = Result<Reply, String>;

/// What carries out the commands.
trait Backend {
    /// The SHA-256 of the portal and cell files, or `None` for the built-in world.
    fn digests(&mut self) -> Result<Option<[String; 2]>>;
    /// Starts an empty world, with these rules or the default ones, and returns its rules.
    fn start(&mut self, rules: Option<RuleSet>) -> Result<RuleSet>;
    /// Answers each of the requests, in order.
    fn execute(&mut self, requests: &[&Request]) -> Result<Vec<Answer>>;
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let mut reader = Reader::open(&args.file)?.max_line_bytes(args.max_line_bytes);
    let first = reader.next().transpose()?;
    let backend: Box<dyn Backend> = match &args.server {
        Some(address) => {
            Box::new(Remote::connect(args.connection.to(address)?, args.world.clone())?)
        }
        None => Box::new(Local::open(args.dat.as_deref())?),
    };
    let report = Report::new(&args, reader.file())?;
    let mut replay = Replay { backend, report, asked: args.rules, rules: None, batch: Vec::new() };
    let played = first.map(Ok).into_iter().chain(&mut reader).try_for_each(|l| replay.take(l?));
    // What came before a bad line is still answered.
    let flushed = replay.flush();
    played.and(flushed)?;
    if let Some(warning) = reader.cut_off() {
        eprintln!("warning: {warning}");
    }
    replay.report.finish(replay.rules.unwrap_or_default())
}

struct Replay {
    backend: Box<dyn Backend>,
    report: Report,
    /// The rules given on the command line.
    asked: Option<RuleSet>,
    /// The rules of the world, once there is one.
    rules: Option<RuleSet>,
    batch: Vec<Entry>,
}

impl Replay {
    fn take(&mut self, line: Line) -> Result<()> {
        match line {
            Line::Header(header) => {
                self.start(self.asked.or(header.rules))?;
                self.check(&header)
            }
            Line::Gap { lost } => {
                self.report.warn(format_args!("a gap: {lost} commands were not recorded"));
                Ok(())
            }
            Line::Entry(entry) => self.queue(entry),
        }
    }

    fn check(&mut self, header: &Header) -> Result<()> {
        if let (Some(asked), Some(recorded)) = (self.asked, header.rules)
            && asked != recorded
        {
            self.report.warn(format_args!("it was recorded under the {recorded} rules"));
        }
        let warning = other_data(header, || self.backend.digests())?;
        warning.into_iter().for_each(|warning| self.report.warn(warning));
        Ok(())
    }

    fn start(&mut self, rules: Option<RuleSet>) -> Result<()> {
        self.flush()?;
        self.rules = Some(self.backend.start(rules)?);
        // A capture holds all the objects that it needs, and is judged whatever a server enforces.
        let [mirror, policy] = [Command::MIRRORED, Policy::default().into()].map(Request::from);
        for answer in self.backend.execute(&[&mirror, &policy])? {
            answer.map_err(anyhow::Error::msg)?;
        }
        Ok(())
    }

    fn queue(&mut self, entry: Entry) -> Result<()> {
        if self.rules.is_none() {
            self.start(self.asked)?;
        }
        // Many of these in one batch could pass the limit on a message's size.
        let is_large = match entry.request.as_ref().map(|request| &request.command) {
            Ok(Command::LoadLandblock { objects, .. }) => objects.len() > FEW_OBJECTS,
            Ok(Command::Restore(restore)) => restore.objects.len() > FEW_OBJECTS,
            _ => false,
        };
        self.batch.push(entry);
        if is_large || self.batch.len() >= BATCH { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        let batch = std::mem::take(&mut self.batch);
        if batch.is_empty() {
            return Ok(());
        }
        let requests: Vec<&Request> = batch.iter().flat_map(|entry| &entry.request).collect();
        let mut answers = requests.iter().zip(self.backend.execute(&requests)?);
        for entry in &batch {
            if let Err(fault) = &entry.request {
                self.report.refused(entry, &fault.to_string())?;
                continue;
            }
            match answers.next() {
                Some((request, Ok(reply))) => self.report.answered(entry, request, &reply)?,
                Some((_, Err(reason))) => self.report.refused(entry, &reason)?,
                None => anyhow::bail!("line {} got no reply", entry.line),
            }
        }
        Ok(())
    }
}
