//! The Rust client of footfall.
//!
//! ```no_run
//! use footfall_client::{Client, proto};
//!
//! # async fn example() -> Result<(), footfall_client::Error> {
//! let client = Client::connect("127.0.0.1:7420").await?;
//! let ground = client.call(proto::QueryGround { landblock: 0xA9B4FFFF, x: 84.0, y: 7.1 }).await?;
//! println!("the ground is at {} m", ground.height);
//! # Ok(())
//! # }
//! ```
//!
//! [`Client::call`] costs a round trip for each command. For many moves, open a [`Stream`], or a
//! [`Link`], which also reconnects. [`Client::builder`] takes a token and a certificate.

mod call;
mod captures;
mod client;
mod connect;
mod error;
mod link;
mod record;
mod stream;
mod stub;
mod watch;

/// The API's messages.
pub use footfall_proto::v1 as proto;

pub use crate::call::Call;
pub use crate::client::Client;
pub use crate::connect::Builder;
pub use crate::error::Error;
pub use crate::link::Link;
pub use crate::stream::{Receiver, Sender, Stream};
pub use crate::watch::Watch;
