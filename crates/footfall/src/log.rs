//! The server's log. It never waits for whoever reads it.

use std::io::Write;
use std::sync::mpsc;
use std::time::Duration;
use std::{panic, thread};

use anyhow::{Context, ensure};
use footfall_server::config::{Log as Settings, LogFormat};
use tracing_appender::non_blocking::{ErrorCounter, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

/// Lines that may wait to be written: a few megabytes. Later ones are dropped, and counted.
const WAITING_LINES: usize = 8192;
/// How long the last lines get to be written at the exit.
const LAST_LINES: Duration = Duration::from_secs(1);

/// The running log. Dropping it writes what waits.
pub(crate) struct Log {
    dropped: ErrorCounter,
    writer: Option<WorkerGuard>,
}

impl Log {
    /// Text is written with colours, which `out` takes out unless it can show them.
    pub(crate) fn start(log: &Settings, out: impl Write + Send + 'static) -> anyhow::Result<Self> {
        // To a filter any bare word is a module's name, so a misspelt level would silence the log.
        let is_known =
            |part: &str| part.contains('=') || part.trim().parse::<LevelFilter>().is_ok();
        ensure!(
            log.level.split(',').all(is_known),
            "log.level: {:?} is not error, warn, info, debug or trace",
            log.level
        );
        let filter = EnvFilter::try_new(&log.level).context("log.level")?;
        let (lines, writer) =
            NonBlockingBuilder::default().buffered_lines_limit(WAITING_LINES).finish(out);
        let dropped = lines.error_counter();
        let subscriber = tracing_subscriber::fmt()
            .with_env_filter(filter)
            .with_target(false)
            .log_internal_errors(false)
            .with_writer(lines);
        match log.format {
            LogFormat::Text => subscriber.with_ansi(true).init(),
            LogFormat::Json => subscriber.json().flatten_event(true).init(),
        }
        // The usual hook writes to standard error itself, with the panicking command's locks held.
        panic::set_hook(Box::new(|panic| tracing::error!(%panic, "footfall has a fault")));
        Ok(Self { dropped, writer: Some(writer) })
    }

    /// How many lines have been left out so far.
    pub(crate) fn dropped_lines(&self) -> u64 {
        self.dropped.dropped_lines() as u64
    }
}

impl Drop for Log {
    /// A writer that cannot finish says so on standard output, which may be just as stuck.
    fn drop(&mut self) {
        let (writer, (finishing, finished)) = (self.writer.take(), mpsc::channel::<()>());
        thread::spawn(move || drop((writer, finishing)));
        let _ = finished.recv_timeout(LAST_LINES);
    }
}
