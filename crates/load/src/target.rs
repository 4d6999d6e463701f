//! The server under load. Every connection to it is made here.

use std::time::Duration;

use anyhow::anyhow;
use footfall_client::Client;

/// A server, and how to reach it.
#[derive(Clone, Debug)]
pub struct Target {
    builder: footfall_client::Builder,
}

impl Target {
    /// The server that `builder` connects to.
    pub fn new(builder: footfall_client::Builder) -> Self {
        Self { builder }
    }

    pub(crate) fn address(&self) -> &str {
        self.builder.address()
    }

    /// A new connection, aimed at `world`.
    pub(crate) async fn connect(&self, world: &str) -> anyhow::Result<Client> {
        Ok(self.builder.clone().connect().await?.in_world(world))
    }
}

/// Waits for the server, but not for ever.
pub(crate) async fn with_timeout<T>(
    timeout: Duration,
    answer: impl Future<Output = Result<T, footfall_client::Error>>,
) -> anyhow::Result<T> {
    Ok(tokio::time::timeout(timeout, answer).await.map_err(|_| timeout_error(timeout))??)
}

pub(crate) fn timeout_error(timeout: Duration) -> anyhow::Error {
    anyhow!("the server has been silent for {timeout:?}")
}
