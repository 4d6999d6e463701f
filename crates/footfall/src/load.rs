//! `footfall load`: simulated movers against a server, or against one of its own.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use footfall_client::Client;
use footfall_load::{LoadProgress, LoadReport, Options, Target};
use footfall_server::{Config, Server};
use indicatif::{ProgressBar, ProgressStyle};
use tokio_util::sync::CancellationToken;

/// Seconds between lines of progress, where there is no terminal to draw a bar on.
const LINE_EVERY: f64 = 5.0;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The server's host:port [default: start one in this process]
    #[arg(long, value_name = "ADDR")]
    server: Option<String>,
    #[command(flatten)]
    connection: crate::connection::Connection,
    /// Have the server shed moves that have waited there for longer; they count as errors
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(1..))]
    max_wait_ms: Option<u64>,
    /// The DAT folder of the server that it starts [default: the built-in world]
    #[arg(long, value_name = "DIR", conflicts_with = "server")]
    dat: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    /// Write an HTML report, with plots and a map of the movers' paths
    #[arg(long, value_name = "FILE", visible_alias = "html")]
    report: Option<PathBuf>,
    /// Where to write the cases of stuck and escaped movers, if there are any
    #[arg(long, value_name = "FILE", default_value = "load-cases.jsonl")]
    cases: PathBuf,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.options.check()?;
    let unwritable = |path: &PathBuf| format!("cannot write {}", path.display());
    // A long run must not be lost to a mistyped path, nor an old report to a run that cannot begin.
    let mut is_new = None;
    if let Some(path) = &args.report {
        is_new = (!path.exists()).then_some(path);
        File::options().append(true).create(true).open(path).with_context(|| unwritable(path))?;
    }
    is_new.map(fs::remove_file).transpose()?;

    let runtime = tokio::runtime::Runtime::new()?;
    let report = runtime.block_on(load(&args));
    runtime.shutdown_background();
    let report = report?;

    let summary = &report.summary;
    let text = if args.json { serde_json::to_string_pretty(summary)? } else { summary.to_string() };
    let printed = writeln!(io::stdout(), "{text}");
    if let Some(path) = &args.report {
        fs::write(path, report.html()).with_context(|| unwritable(path))?;
    }
    if !summary.findings.is_empty() {
        match fs::write(&args.cases, report.cases()) {
            Ok(()) => {
                eprintln!("the cases are in {}, for replay and explain", args.cases.display())
            }
            Err(error) => eprintln!("warning: {}: {error}", unwritable(&args.cases)),
        }
    }
    printed?;
    Ok(if summary.passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn load(args: &Args) -> anyhow::Result<LoadReport> {
    let interrupt = CancellationToken::new();
    let (stop, interrupted) = (crate::signal::stop_requested()?, interrupt.clone());
    tokio::spawn(async move {
        tokio::select! {
        () = stop => {}
        () = crate::signal::hung_up() => {}
        }
        interrupted.cancel();
    });
    let (mut server, _own_server) = match &args.server {
        Some(address) => (args.connection.to(address)?, None),
        None => {
            let config = Config { dat: args.dat.clone(), ..Config::on_free_ports() };
            let server = Server::start(&config).await?;
            eprintln!(
                "started a server; its metrics are at http://{}/metrics",
                server.http_address()
            );
            (Client::builder(server.grpc_address().to_string()), Some(server))
        }
    };
    if let Some(milliseconds) = args.max_wait_ms {
        server = server.max_wait(Duration::from_millis(milliseconds));
    }
    let bar =
        ProgressBar::new(1000).with_style(ProgressStyle::with_template("{bar:20} {wide_msg}")?);
    let mut last_line = (0, 0);
    let show = |progress: &LoadProgress| {
        let line = (progress.movers, (progress.elapsed / LINE_EVERY) as u64);
        if !bar.is_hidden() {
            bar.set_position((1000.0 * progress.elapsed / progress.seconds) as u64);
            bar.set_message(describe(progress));
        } else if std::mem::replace(&mut last_line, line) != line {
            // The run must still clear up if nobody reads this.
            _ = writeln!(io::stderr(), "{}", describe(progress));
        }
    };
    let report = footfall_load::run(&Target::new(server), &args.options, &interrupt, show).await;
    bar.finish_and_clear();
    report
}

fn describe(progress: &LoadProgress) -> String {
    let LoadProgress { scenario, movers, elapsed, seconds, answers_per_second, p99_ms, counts } =
        progress;
    let [who, what] = scenario.nouns();
    let p99 = p99_ms.map_or("no answers".into(), |ms| format!("p99 {ms:.1} ms"));
    format!(
        "{elapsed:.0}/{seconds:.0} s, {movers} {who}, {answers_per_second:.0} {what}/s, {p99}, \
         {} errors, {} stuck, {} escaped",
        counts.errors, counts.stuck, counts.escaped,
    )
}
