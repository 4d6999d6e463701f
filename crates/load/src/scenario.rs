//! The choices of `--scenario`.

use footfall_engine::host::Setting;
use serde::Serialize;

/// A player's reports in a second, on average. The recordings of the retail client have 2.1.
pub(crate) const REPORT_RATE: f64 = 2.0;

/// Where the movers are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scenario {
    /// 60% in the country, 25% in towns and 15% in dungeons
    #[default]
    Mix,
    /// Spread over open country
    Country,
    /// Crowded in and around buildings
    Town,
    /// In rooms and corridors
    Dungeon,
    /// As the mix, but all are players, whose reports the server judges
    Players,
    /// What an ACE server sends: only the reports of players, two a second from each
    Reports,
}

impl Scenario {
    /// What its load is counted in: "movers" and "moves", or "players" and "reports".
    pub fn nouns(self) -> [&'static str; 2] {
        if self == Self::Reports { ["players", "reports"] } else { ["movers", "moves"] }
    }

    /// Each setting, with its share of the movers.
    pub(crate) fn shares(self) -> &'static [(Setting, f64)] {
        match self {
            Self::Mix | Self::Players | Self::Reports => {
                &[(Setting::Country, 0.6), (Setting::Town, 0.25), (Setting::Dungeon, 0.15)]
            }
            Self::Country => &[(Setting::Country, 1.0)],
            Self::Town => &[(Setting::Town, 1.0)],
            Self::Dungeon => &[(Setting::Dungeon, 1.0)],
        }
    }
}
