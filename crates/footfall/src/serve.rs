//! `footfall serve`: the service, until it is told to stop.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;
use footfall_physics::RuleSet;
use footfall_server::{Config, Server, config};

use crate::connection::{CA_VARIABLE, TOKEN_VARIABLE};
use crate::log::Log;

/// How many turns a busy thread gives its tasks before it looks at its sockets. A turn can be a
/// millisecond of moves, so with tokio's 61 one busy stream would hold up every other.
const TURNS_BETWEEN_POLLS: u32 = 4;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder of client_portal.dat and client_cell_1.dat [default: the built-in world]
    #[arg(long, value_name = "DIR")]
    dat: Option<PathBuf>,
    /// A TOML file of settings. FOOTFALL_* variables override it, and flags override both
    #[arg(long, value_name = "FILE", env = CONFIG_VARIABLE)]
    config: Option<PathBuf>,
    /// Whose physics the default world follows [default: retail]
    #[arg(long, value_name = "retail|ace")]
    rules: Option<RuleSet>,
    /// Where to serve gRPC; port 0 picks a free one [default: 127.0.0.1:7420]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Where to serve the console, the map, /metrics, /healthz and /readyz [default: 127.0.0.1:7421]
    #[arg(long, value_name = "ADDR")]
    http: Option<String>,
    /// Serve an address that is not loopback without tokens: anyone who can connect can do anything
    #[arg(long)]
    open: bool,
}

const CONFIG_VARIABLE: &str = "FOOTFALL_CONFIG";

impl Args {
    fn into_config(self) -> anyhow::Result<Config> {
        let mut base = Config::load(self.config.as_deref())?;
        ensure!(!self.open || base.access.tokens.is_empty(), "--open: the settings have tokens");
        base.access.open |= self.open;
        Ok(Config {
            dat: self.dat.or(base.dat),
            rules: self.rules.unwrap_or(base.rules),
            listen: self.listen.unwrap_or(base.listen),
            http: self.http.unwrap_or(base.http),
            ..base
        })
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let config = args.into_config()?;
    let log = Log::start(&config.log, anstream::stderr())?;
    serve(&config, &log, crate::signal::stop_requested).map(|()| ExitCode::SUCCESS)
}

/// Serves until the future that `until` makes has ended. That is first polled once the server is up.
pub(crate) fn serve<F: Future<Output = ()>>(
    config: &Config,
    log: &Log,
    until: impl FnOnce() -> io::Result<F>,
) -> anyhow::Result<()> {
    let is_flag = |name: &str| [CONFIG_VARIABLE, TOKEN_VARIABLE, CA_VARIABLE].contains(&name);
    for variable in config::ignored_variables().iter().filter(|name| !is_flag(name)) {
        tracing::warn!(variable, "ignored, since it names no setting");
    }
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    if config.threads > 0 {
        runtime.worker_threads(config.threads.into());
    }
    let runtime = runtime.event_interval(TURNS_BETWEEN_POLLS).enable_all().build()?;
    let served = runtime.block_on(async { serve_until(config, log, until()?).await });
    // A call that still waits for the files' hashes must not hold up the exit.
    runtime.shutdown_background();
    served
}

async fn serve_until(
    config: &Config,
    log: &Log,
    stop: impl Future<Output = ()>,
) -> anyhow::Result<()> {
    crate::signal::survive_file_size_limit()?;
    let server = Server::start(config).await?;
    tracing::info!(
        grpc = %server.grpc_address(),
        http = %server.http_address(),
        data = config.dat.as_ref().map_or("built-in".into(), |dir| dir.display().to_string()),
        rules = %config.rules,
        version = env!("CARGO_PKG_VERSION"),
        "serving",
    );
    tokio::select! {
        () = stop => {}
        () = count_dropped_lines(log, &server) => {}
    }
    tracing::info!("stopping");
    server.stop().await;
    tracing::info!("stopped");
    Ok(())
}

/// Keeps the metric up to date, and has the log say so once it has stopped dropping lines.
async fn count_dropped_lines(log: &Log, server: &Server) {
    let (mut told, mut counted) = (0, 0);
    loop {
        tokio::time::sleep(Duration::from_secs(1)).await;
        let dropped = log.dropped_lines();
        server.set_dropped_log_lines(dropped);
        if std::mem::replace(&mut counted, dropped) == dropped && dropped > told {
            tracing::warn!(
                lines = dropped - told,
                "lines were left out while the log was not being read"
            );
            // If that line is dropped too, it is tried again.
            told = if log.dropped_lines() == dropped { dropped } else { told };
        }
    }
}
