//! `footfall demo`: starts the service on the built-in world, and shows movers meeting it.

/// Prints a line. If nobody reads it, the demo still runs to its end and clears up.
macro_rules! say {
    ($($line:tt)*) => {{
        use std::io::Write as _;
        _ = writeln!(std::io::stdout(), $($line)*);
    }};
}

mod mover;
mod players;
mod reporters;
mod scenes;
mod simulation;
mod town;

use std::process::ExitCode;

use footfall_client::Client;
use footfall_server::{Config, Server};

use self::scenes::MoveScenes;
use crate::signal::stop_requested;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Afterwards keep running until Ctrl-C, with players, cheats and a bad spot to see in the console
    #[arg(long, visible_alias = "keep-running")]
    watch: bool,
    /// Where to serve the console and the map [default: a free port of 127.0.0.1]
    #[arg(long, value_name = "ADDR", requires = "watch")]
    http: Option<String>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    tokio::runtime::Runtime::new()?.block_on(async {
        let config = Config::on_free_ports();
        let server =
            Server::start(&Config { http: args.http.unwrap_or(config.http), ..config }).await?;
        let address = server.grpc_address();
        say!("footfall is serving its built-in world at {address}. Everything below is gRPC.");
        let client = Client::connect(address.to_string()).await?;
        let failures = play(client.clone()).await?;
        if args.watch {
            keep_running(&server, &client).await?;
        }
        server.stop().await;
        if failures > 0 {
            say!("\n{failures} of these did not go as the game's physics should have it.");
            return Ok(ExitCode::FAILURE);
        }
        say!(
            "\nNext: `footfall demo --watch` for the console and a live map, `footfall serve`, or \
             `footfall serve --dat DIR` on the game's own files."
        );
        Ok(ExitCode::SUCCESS)
    })
}

async fn keep_running(server: &Server, client: &Client) -> anyhow::Result<()> {
    let stop = stop_requested()?;
    let http = server.http_address();
    say!("\nUntil Ctrl-C, players come and go in the village. Two of them cheat, and one door is");
    say!("mirrored wrongly. The console shows which is which, after about 15 seconds.");
    say!("  Console:  http://{http}/console/\n  Live map: http://{http}/map/");
    tokio::select! {
        () = stop => Ok(()),
        Err(error) = town::keep_busy(client) => Err(error),
    }
}

/// Plays every scene, and returns how many things did not go as they should.
async fn play(client: Client) -> anyhow::Result<usize> {
    let mut scenes = MoveScenes::new(client.clone()).await?;
    scenes.door().await?;
    scenes.stairs().await?;
    scenes.wall().await?;
    scenes.creature().await?;
    scenes.jump().await?;
    scenes.camera().await?;
    simulation::play(&client, |passed, line| scenes.report_line(passed, line)).await?;
    players::play(&client, |passed, line| scenes.report_line(passed, line)).await?;
    Ok(scenes.failures)
}
