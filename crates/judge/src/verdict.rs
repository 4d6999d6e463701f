//! The terms of a judgement: verdicts, checks and measures.

use serde::{Deserialize, Serialize};

/// Whether an honest client could have sent a report. The gravest sorts last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It could.
    Accept,
    /// It was not judged, or not to the end.
    Unknown,
    /// It is odd, but proves nothing.
    Suspect,
    /// It could not.
    Reject,
}

impl Verdict {
    /// Every verdict.
    pub const ALL: [Self; 4] = [Self::Accept, Self::Unknown, Self::Suspect, Self::Reject];

    /// Its name in captures, logs and metrics.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accept => "accept",
            Self::Unknown => "unknown",
            Self::Suspect => "suspect",
            Self::Reject => "reject",
        }
    }
}

/// One of the questions asked of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    /// The point lies in its cell, and not inside anything.
    Solid,
    /// A way leads there, in the distance that the time allows.
    Way,
    /// The way passes no closed door or barrier.
    Door,
    /// The player is no faster than its limit.
    Speed,
    /// Contact has support, jumps keep to the limit, and nobody hovers.
    Height,
    /// The client has answered the last teleport or correction.
    Stamps,
    /// The player does not keep drawing unknown or suspect.
    Doubt,
    /// The judge has what it needs. It never rejects.
    Data,
}

impl Check {
    /// Every check.
    pub const ALL: [Self; 8] = [
        Self::Solid,
        Self::Way,
        Self::Door,
        Self::Speed,
        Self::Height,
        Self::Stamps,
        Self::Doubt,
        Self::Data,
    ];

    /// Its name in the configuration, captures, logs and metrics.
    pub fn name(self) -> &'static str {
        match self {
            Self::Solid => "solid",
            Self::Way => "way",
            Self::Door => "door",
            Self::Speed => "speed",
            Self::Height => "height",
            Self::Stamps => "stamps",
            Self::Doubt => "doubt",
            Self::Data => "data",
        }
    }
}

/// A number against the most that is allowed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measure {
    /// What was measured.
    pub value: f32,
    /// The most that is allowed.
    pub allowed: f32,
    /// Of both.
    pub unit: Unit,
}

/// The unit of a [`Measure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Unit {
    Metres,
    MetresPerSecond,
    Seconds,
    Reports,
}

impl Unit {
    /// Every unit.
    pub const ALL: [Self; 4] = [Self::Metres, Self::MetresPerSecond, Self::Seconds, Self::Reports];

    /// How it is written after a number.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Metres => "m",
            Self::MetresPerSecond => "m/s",
            Self::Seconds => "s",
            Self::Reports => "reports",
        }
    }
}
