//! `footfall demo`: starts the service on the built-in world, and shows movers meeting it.

mod mover;
mod scenes;

use std::process::ExitCode;

use footfall_client::Client;
use footfall_server::{Config, Server};

use self::scenes::Stage;

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_: Args) -> anyhow::Result<ExitCode> {
    tokio::runtime::Runtime::new()?.block_on(async {
        let server = Server::start(&Config::on_free_ports()).await?;
        let address = server.grpc_address();
        println!("footfall is serving its built-in world at {address}. Everything below is gRPC.");
        let surprises = play(Client::connect(address.to_string()).await?).await?;
        server.stop().await;
        if surprises > 0 {
            println!("\n{surprises} of these did not go as the game's physics should have it.");
            return Ok(ExitCode::FAILURE);
        }
        println!(
            "\nNext: `footfall serve`, or `footfall serve --dat DIR` on the game's own files."
        );
        Ok(ExitCode::SUCCESS)
    })
}

/// Plays every scene, and returns how many things did not go as they should.
async fn play(client: Client) -> anyhow::Result<usize> {
    let mut stage = Stage::set(client).await?;
    stage.door().await?;
    stage.stairs().await?;
    stage.wall().await?;
    stage.creature().await?;
    stage.jump().await?;
    stage.camera().await?;
    Ok(stage.surprises)
}
