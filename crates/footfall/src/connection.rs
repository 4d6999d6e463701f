//! The flags of every command that connects to a server.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use footfall_client::{Builder, Client};
use footfall_server::config::read_text;

pub(crate) const TOKEN_VARIABLE: &str = "FOOTFALL_TOKEN";
pub(crate) const CA_VARIABLE: &str = "FOOTFALL_CA_FILE";

#[derive(clap::Args)]
pub(crate) struct Connection {
    /// The token for --server. Prefer the variable, which other users of the machine cannot see
    #[arg(long, global = true, env = TOKEN_VARIABLE, hide_env_values = true)]
    token: Option<String>,
    /// Use TLS, and trust the certificates in this PEM file [default for https://: the system's]
    #[arg(long, global = true, value_name = "FILE", env = CA_VARIABLE)]
    ca_file: Option<PathBuf>,
    /// The name by which a proxy picks a node [default: the world's]
    #[arg(long, global = true, value_name = "NAME")]
    shard: Option<String>,
}

impl Connection {
    /// How to reach the server at `address`.
    pub(crate) fn to(&self, address: &str) -> Result<Builder> {
        let mut builder = Client::builder(address);
        if let Some(token) = &self.token {
            builder = builder.token(token);
        }
        if let Some(shard) = &self.shard {
            builder = builder.shard(shard);
        }
        if let Some(path) = &self.ca_file {
            let name = path.display();
            let pem = read_text(path).with_context(|| format!("--ca-file: cannot read {name}"))?;
            ensure!(
                pem.contains("BEGIN CERTIFICATE"),
                "--ca-file: {name} holds no PEM certificate"
            );
            builder = builder.certificate_authority(pem);
        }
        Ok(builder)
    }
}
