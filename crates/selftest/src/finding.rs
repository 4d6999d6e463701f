//! Something that should not happen to an honest player.

use footfall_physics::LandblockId;
use serde::Serialize;

/// What has happened to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    /// One of its reports was rejected.
    Rejected,
    /// Neither running nor jumping takes it from its spot.
    Stuck,
    /// It is under the terrain or in no cell, or has not stopped falling.
    FellOut,
}

impl Trouble {
    /// Its name in JSON and in the names of files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rejected => "rejected",
            Self::Stuck => "stuck",
            Self::FellOut => "fell_out",
        }
    }
}

/// One player's trouble.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// What it is.
    pub trouble: Trouble,
    /// How that is known, for people.
    pub why: String,
    /// Where, as `@teleloc` takes it.
    pub at: String,
    /// The lines of a capture of its whole play, without the header. The last is the query `finding`.
    /// Empty if too many findings came before.
    #[serde(skip)]
    pub capture: String,
    #[serde(skip)]
    pub(crate) landblock: LandblockId,
}
