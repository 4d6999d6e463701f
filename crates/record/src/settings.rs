//! The `[record]` section of the configuration, whose file explains each key.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// How much is kept, and when staff are told.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The database. Without it, `record.sqlite` in the folder of the captures.
    pub file: Option<PathBuf>,
    /// For how long an incident is kept.
    pub days: u16,
    /// How many are kept of each world.
    pub incidents: u32,
    /// How many accounts must fail alike for a place to be marked.
    pub place_players: u16,
    /// The score at which staff are told of a player.
    pub alert_score: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { file: None, days: 90, incidents: 1_000_000, place_players: 3, alert_score: 15.0 }
    }
}

impl Settings {
    /// Refuses values that make no sense, naming the key.
    pub fn check(&self) -> Result<(), String> {
        let least = [
            ("days", f64::from(self.days), 1.0),
            ("incidents", f64::from(self.incidents), 1.0),
            ("place_players", f64::from(self.place_players), 2.0),
            ("alert_score", self.alert_score, 1.0),
        ];
        match least.into_iter().find(|&(_, value, least)| !(least..).contains(&value)) {
            Some((key, _, least)) => Err(format!("record.{key}: must be at least {least}")),
            None if self.file.as_ref().is_some_and(|file| file.as_os_str().is_empty()) => {
                Err("record.file: is empty; name a file, or leave it out".into())
            }
            None => Ok(()),
        }
    }
}
