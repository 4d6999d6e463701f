//! The live map: a page that is built into the binary, and the routes that feed it.
//!
//! Internal to footfall; its API, and those routes, may change in any release. The map only looks:
//! no route changes a world.

mod api;
mod chart;
mod objects;
mod outline;
mod page;
mod storeys;
mod violations;

use std::sync::Arc;

use footfall_capture::store::Captures;
use footfall_physics::records::Source;
use footfall_world::Universe;

pub use crate::api::data_routes;
pub use crate::page::page_routes;

/// The server whose worlds the map shows.
pub trait Host: Send + Sync + 'static {
    /// Its worlds.
    fn universe(&self) -> &Universe;
    /// The data that they stand on.
    fn source(&self) -> Arc<dyn Source>;
    /// Its captures, among which are those of violations.
    fn captures(&self) -> &Captures;
}
