//! The `footfall` command line. Each subcommand lives in a module of its name.

#[cfg(unix)]
mod allocator;
mod bench;
mod capture;
mod check;
mod completions;
mod connection;
mod demo;
mod explain;
mod inspect;
mod load;
mod log;
mod offline;
mod record;
mod replay;
mod serve;
mod service;
mod signal;
mod table;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// The exit status for bad usage or input, as clap has it. A check that fails gives 1.
const BAD_INPUT: u8 = 2;
/// What a shell reports of any program whose output pipe is closed.
const UNREAD: u8 = 141;

/// The movement-physics service for Asheron's Call servers.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start the service on the built-in world, drive movers through it, and show what happened.
    Demo(demo::Args),
    /// Run the service.
    Serve(serve::Args),
    /// Install or remove footfall as a Windows service.
    Service(service::Args),
    /// Check a DAT folder: read every physics record, and with --play send honest players through it.
    Check(check::Args),
    /// Run a capture from a fresh world, and compare the answers with its recorded results.
    Replay(replay::Args),
    /// Say why one query of a capture came out as it did, in words and as a picture.
    Explain(explain::Args),
    /// Show what a setup holds, or what is at a position.
    Inspect(inspect::Args),
    /// Start, stop, list and fetch the captures of a running server.
    Capture(capture::Args),
    /// Show who has cheated and where, and whether it is safe to enforce.
    Record(record::Args),
    /// Load a server with simulated movers, time its answers and check them.
    Load(Box<load::Args>),
    /// Time the `move` queries of a capture, on one thread.
    Bench(bench::Args),
    /// Print a shell's completion script.
    Completions(completions::Args),
}

fn main() -> ExitCode {
    #[cfg(unix)]
    allocator::configure();
    let outcome = match Cli::parse().command {
        Command::Demo(args) => demo::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Service(args) => service::run(args),
        Command::Check(args) => check::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Load(args) => load::run(*args),
        Command::Bench(args) => bench::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Capture(args) => capture::run(args),
        Command::Record(args) => record::run(args),
    };
    outcome.unwrap_or_else(|error| {
        // Whoever read the output, such as `head`, has had enough.
        if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::from(UNREAD);
        }
        eprintln!("error: {error:#}");
        ExitCode::from(BAD_INPUT)
    })
}
