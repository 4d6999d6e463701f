//! How much the checks forgive.

use serde::{Deserialize, Serialize};

use crate::report::REPORT_INTERVAL;

/// What the checks forgive. Lengths are for a human at scale 1, and grow with the player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tolerances {
    /// Seconds that a message may take, either way: a 3 s stall, on top of a slow link and the
    /// frames and ticks at both ends.
    pub lag: f32,
    /// Seconds that a report may take when the link or the game server stalls: 15 s, on top of a
    /// slow link. Only the reports that end the stall may be so late.
    pub outage: f32,
    /// Seconds that a frozen client catches up in one frame. The game drops any more.
    pub freeze: f32,
    /// Seconds by which a client's door may lag the server's, as it follows its own animation.
    pub door_delay: f32,
    /// Seconds that a client may keep its old limits after they have changed.
    pub limits_delay: f32,
    /// Metres that a body may overlap a solid. It rests on a slope by its lowest point, so its side
    /// sinks in, and a step can leave it half a radius into a corner.
    pub overlap: f32,
    /// Metres from any surface that a body may be and still claim contact. It keeps its old plane
    /// for a frame as it runs over a ridge: 0.6 m at 18 m/s, and then half a radius.
    pub support: f32,
    /// Metres that a flight may rise above its arc: one radius, by which a slope lifts a take-off.
    pub rise: f32,
    /// Unknown and suspect verdicts of a player's own making that are let pass in a row.
    pub doubts: f32,
    /// Seconds after which one of those is forgotten.
    pub doubt_memory: f32,
    /// Moves of the pipeline that one report's search may make before the verdict is unknown.
    pub search_moves: u32,
}

impl Default for Tolerances {
    fn default() -> Self {
        Self {
            lag: 4.0,
            outage: 16.0,
            freeze: 2.0,
            door_delay: 1.0,
            limits_delay: 1.0,
            overlap: 0.3,
            support: 0.85,
            rise: 0.48,
            doubts: 5.0,
            doubt_memory: 30.0,
            search_moves: 1_000_000,
        }
    }
}

impl Tolerances {
    /// Names the first setting that makes no sense, and says why.
    pub fn validate(&self) -> Result<(), String> {
        let ranges = [
            ("lag", self.lag, 0.0, 60.0),
            ("outage", self.outage, 0.0, 60.0),
            ("freeze", self.freeze, 0.0, 60.0),
            ("door_delay", self.door_delay, 0.0, 60.0),
            ("limits_delay", self.limits_delay, 0.0, 60.0),
            ("overlap", self.overlap, 0.2, 0.45),
            ("support", self.support, 0.1, 5.0),
            ("rise", self.rise, 0.0, 100.0),
            ("doubts", self.doubts, 1.0, 1e6),
            ("doubt_memory", self.doubt_memory, 0.1, 86_400.0),
            ("search_moves", self.search_moves as f32, 1.0, 2e7),
        ];
        match ranges.into_iter().find(|&(_, value, least, most)| !(least..=most).contains(&value)) {
            Some((name, value, least, most)) => {
                Err(format!("{name}: {value} is not from {least} to {most}"))
            }
            None => Ok(()),
        }
    }

    /// The most seconds for which a change to the world can excuse a report. The store need keep
    /// no older states.
    pub fn history_seconds(&self) -> f64 {
        let stalled = self.outage.max(self.lag) + 2.0 * self.lag;
        f64::from(stalled + REPORT_INTERVAL + self.freeze + self.door_delay)
    }
}
