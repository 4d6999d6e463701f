//! What a capture is of. It stands in the header of each file, so the folder needs no index.

use std::hash::{BuildHasher, RandomState};
use std::time::SystemTime;

use footfall_engine::host::Scope;
use footfall_json::{Json, record};
use footfall_physics::Position;

/// What a capture is of.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// Letters, digits and dashes, so that it is safe in a file's name and in a URL.
    pub id: String,
    /// When it began, in seconds since 1970.
    pub started: f64,
    /// The commands that it holds. For a violation: the instance and the player.
    pub scope: Scope,
    /// The rejected report that it was saved for, if it was.
    pub violation: Option<Violation>,
    /// Which of the servers that share its folder wrote it. Only that one deletes it.
    pub server: Option<u32>,
}

/// A rejected report.
#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    /// The check that rejected it.
    pub check: String,
    /// Why, for an admin.
    pub reason: String,
    /// Where the player was before.
    pub from: Option<Position>,
    /// Where the player claimed to be.
    pub to: Option<Position>,
}

record!(Label {
    id: String,
    started: f64,
    #[serde(default, skip_serializing_if = "is_everything")]
    scope: Scope,
    violation: Option<Violation>,
    server: Option<u32>,
});
record!(Violation { check: String, reason: String, from: Option<Position>, to: Option<Position> });

fn is_everything(scope: &Scope) -> bool {
    *scope == Scope::default()
}

impl Label {
    pub(crate) fn new(scope: Scope, violation: Option<Violation>) -> Self {
        let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let kind = if violation.is_some() { "violation" } else { "recording" };
        let random = RandomState::new().hash_one(since_1970) as u32;
        let id = format!("{kind}-{}-{random:08x}", since_1970.as_secs());
        Self { id, started: since_1970.as_secs_f64(), scope, violation, server: None }
    }
}
