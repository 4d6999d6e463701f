//! The console and the live map: pages that are built into the binary, and the routes that feed them.
//!
//! Internal to footfall; its API, and those routes, may change in any release. No route changes a
//! world, and only one changes the record.

mod api;
mod drawing;
mod objects;
mod outline;
mod page;
mod record;
mod request;
mod search;
mod storeys;
mod violations;

use std::sync::Arc;

use footfall_capture::store::Captures;
use footfall_engine::host::Universe;
use footfall_physics::ObjectId;
use footfall_physics::records::Source;
use footfall_record::Record;
use serde::Serialize;

pub use crate::api::data_routes;
pub use crate::page::{is_page_file, page_routes};

/// Who is asking. Every request for data must have it as an extension.
#[derive(Clone)]
pub struct Caller {
    /// Which worlds, by name, it may list.
    pub may_see: Arc<dyn Fn(&str) -> bool + Send + Sync>,
    /// The name of its token, if it may review incidents.
    pub reviewer: Option<String>,
}

/// Whether a world is being judged and recorded.
#[derive(Serialize)]
pub struct WorldStatus {
    /// Why nothing is being judged, if nothing is.
    pub why_not_judging: Option<String>,
    /// The checks that pull players back.
    pub enforced: Vec<&'static str>,
    /// Why the record is not whole, if it is not.
    pub record_problem: Option<String>,
}

/// The server whose worlds the map shows.
pub trait Host: Send + Sync + 'static {
    /// Its worlds.
    fn universe(&self) -> &Universe;
    /// The data that they stand on.
    fn source(&self) -> Arc<dyn Source>;
    /// Its captures, among which are those of violations.
    fn captures(&self) -> &Captures;

    /// Its record.
    fn record(&self) -> &Record;

    /// How a world is doing. It does not wait.
    fn status(&self, world: &str) -> WorldStatus;

    /// The name of a player who has been online.
    fn name_of(&self, world: &str, player: ObjectId) -> Option<String>;
}
