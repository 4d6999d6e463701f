//! The `footfall` command line. Each subcommand lives in a module of its name.

use clap::Parser;

/// The movement-physics service for Asheron's Call servers.
#[derive(Parser)]
#[command(version)]
struct Cli {}

fn main() {
    Cli::parse();
}
