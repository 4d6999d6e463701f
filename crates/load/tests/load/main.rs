//! The generator against a real server in this process, and against one that misbehaves.

mod faults;
mod faulty_proxy;
mod runs;
mod survey;

use std::sync::Arc;

use clap::Parser;
use footfall_builder::Landscape;
use footfall_client::Client;
use footfall_load::{LoadReport, Options, Target};
use footfall_server::{Config, Data, Server};
use tokio_util::sync::CancellationToken;

#[derive(Parser)]
#[command(args_override_self = true)]
struct Flags {
    #[command(flatten)]
    options: Options,
}

fn options(flags: &str) -> Result<Options, clap::Error> {
    let words = ["load", "--timeout", "120", "--budget-ms", "120000"]
        .into_iter()
        .chain(flags.split_whitespace());
    Flags::try_parse_from(words).map(|flags| flags.options)
}

async fn serve(land: Landscape) -> Server {
    Server::start_with(&Config::on_free_ports(), Data::built(Arc::new(land))).await.unwrap()
}

async fn load(address: impl ToString, flags: &str) -> anyhow::Result<LoadReport> {
    let target = Target::new(Client::builder(address.to_string()));
    let options = options(flags)?;
    footfall_load::run(&target, &options, &CancellationToken::new(), |_| {}).await
}
