//! The live map: a page that is built into the binary, and the routes that feed it.
//!
//! Internal to footfall; its API, and those routes, may change in any release. The map only looks:
//! no route changes a world.

mod api;
mod drawing;
mod objects;
mod outline;
mod page;
mod request;
mod storeys;
mod violations;

use std::sync::Arc;

use footfall_capture::store::Captures;
use footfall_engine::host::Universe;
use footfall_physics::records::Source;

pub use crate::api::data_routes;
pub use crate::page::{is_page_file, page_routes};

/// Which worlds, by name, a request may list. Without this extension it may list all.
#[derive(Clone)]
pub struct Visible(pub Arc<dyn Fn(&str) -> bool + Send + Sync>);

/// The server whose worlds the map shows.
pub trait Host: Send + Sync + 'static {
    /// Its worlds.
    fn universe(&self) -> &Universe;
    /// The data that they stand on.
    fn source(&self) -> Arc<dyn Source>;
    /// Its captures, among which are those of violations.
    fn captures(&self) -> &Captures;
}
