//! `footfall service`: footfall as a Windows service, which starts with the machine.

#[cfg(windows)]
mod install;
#[cfg(windows)]
mod run;

use std::path::PathBuf;
use std::process::ExitCode;

/// The service's name, and that of its folders.
#[cfg(windows)]
const NAME: &str = "footfall";

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Install the service and start it, or replace an installed one with this release. Needs an
    /// administrator's console.
    Install {
        /// The folder of client_portal.dat and client_cell_1.dat [default: as in its footfall.toml]
        #[arg(long, value_name = "DIR")]
        dat: Option<PathBuf>,
    },
    /// Stop the service and remove it. Its settings, logs and record stay.
    Uninstall,
    /// What Windows starts.
    #[command(hide = true)]
    Run,
}

#[cfg(windows)]
pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.action {
        Action::Install { dat } => install::install(dat.as_deref()),
        Action::Uninstall => install::uninstall(),
        Action::Run => run::dispatch(),
    }
    .map(|()| ExitCode::SUCCESS)
}

#[cfg(not(windows))]
pub(crate) fn run(_: Args) -> anyhow::Result<ExitCode> {
    anyhow::bail!(
        "this is for Windows; on Linux use deploy/footfall.service, as docs/deploy.md shows"
    )
}

/// footfall's own folder in one of the system's.
#[cfg(windows)]
fn folder_in(known: known_folders::KnownFolder) -> anyhow::Result<PathBuf> {
    let parent = known_folders::get_known_folder_path(known);
    Ok(parent.ok_or_else(|| anyhow::anyhow!("Windows has no folder {known:?}"))?.join(NAME))
}
