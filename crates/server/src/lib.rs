//! The service: gRPC in front of the worlds, with its configuration, metrics and HTTP pages.
//!
//! Internal to footfall; its API may change in any release.
//!
//! ```
//! use footfall_server::{Config, Server};
//!
//! # #[tokio::main] async fn main() -> Result<(), footfall_server::StartError> {
//! let server = Server::start(&Config::on_free_ports()).await?;
//! println!("the built-in world is served at {}", server.grpc_address());
//! server.stop().await;
//! # Ok(())
//! # }
//! ```

mod admission;
pub mod config;
mod connection;
mod data;
mod discord;
mod execution;
mod game_servers;
mod grpc;
mod http;
mod judging;
mod listener;
mod metrics;
mod reject_log;
mod scheduler;
mod server;
mod state;
mod tls;
mod world_name;
mod worlds;

pub use footfall_engine::host::Data;

pub use crate::config::Config;
pub use crate::server::{Server, StartError, transport};

/// This release of footfall.
const VERSION: &str = env!("CARGO_PKG_VERSION");
