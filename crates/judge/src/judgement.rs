//! The answer to a report.

use footfall_physics::{Position, Surface};
use serde::{Deserialize, Serialize};

use crate::{Player, Report};

/// The answer to a report, with the policy applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    /// Whether an honest client could have sent it.
    pub verdict: Verdict,
    /// The check that spoke, unless it is accepted.
    pub check: Option<Check>,
    /// Why, for people. Empty on an accept.
    pub reason: String,
    /// What stood in the way.
    pub blocked_by: Option<Surface>,
    /// Where the player is now taken to be.
    pub resolved: Position,
    /// On a reject, the last accepted position on the ground.
    pub put_back: Option<Position>,
    /// Where to put the player, if it is to be corrected now.
    pub correction: Option<Position>,
    /// Whether the game server should leave the player where it was.
    pub discard: bool,
    /// Whether it was accepted unjudged.
    pub exempt: bool,
    /// The check's number against its allowance.
    pub measure: Option<Measure>,
    /// The moves that the pipeline made. A long one counts once for each metre.
    pub work: u32,
    /// Given on a reject and on request, and never sent over the network.
    pub evidence: Option<Box<Evidence>>,
}

impl Judgement {
    /// The answer to a report from a player that the world has yet to be told of.
    pub fn of_stranger(report: &Report) -> Self {
        Self::of(Finding::unknown(Check::Data, UNMIRRORED), report.at)
    }

    /// A finding, with nothing done about it.
    pub(crate) fn of(finding: Finding, resolved: Position) -> Self {
        Self {
            verdict: finding.verdict,
            check: (finding.verdict != Verdict::Accept).then_some(finding.check),
            reason: finding.reason,
            blocked_by: finding.blocked_by,
            resolved,
            put_back: None,
            correction: None,
            discard: false,
            exempt: false,
            measure: finding.measure,
            work: 0,
            evidence: None,
        }
    }
}

/// The reason given for a report in a landblock whose objects are not known.
pub(crate) const UNMIRRORED: &str =
    "the mirror is not finished (see SetMirror), or the landblock is not loaded";

/// What lay behind a judgement.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// The player as it was before the report. Judging from it again gives the same answer.
    pub before: Player,
    /// On request: the places that the search reached.
    pub covered: Vec<Position>,
    /// On request: the way that the search found, if it was needed and found one.
    pub route: Vec<Position>,
}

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

/// What one check has against a report.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) verdict: Verdict,
    pub(crate) check: Check,
    pub(crate) reason: String,
    pub(crate) blocked_by: Option<Surface>,
    pub(crate) measure: Option<Measure>,
}

impl Finding {
    pub(crate) fn new(verdict: Verdict, check: Check, reason: impl Into<String>) -> Self {
        Self { verdict, check, reason: reason.into(), blocked_by: None, measure: None }
    }

    pub(crate) fn reject(check: Check, reason: impl Into<String>) -> Self {
        Self::new(Verdict::Reject, check, reason)
    }

    pub(crate) fn unknown(check: Check, reason: impl Into<String>) -> Self {
        Self::new(Verdict::Unknown, check, reason)
    }

    pub(crate) fn measuring(self, value: f32, allowed: f32, unit: Unit) -> Self {
        Self { measure: Some(Measure { value, allowed, unit }), ..self }
    }

    pub(crate) fn blocked_by(self, surface: Option<Surface>) -> Self {
        Self { blocked_by: surface, ..self }
    }

    /// The same, as something that proves nothing.
    pub(crate) fn only_suspect(self) -> Self {
        Self { verdict: Verdict::Suspect, ..self }
    }
}

/// A surface as a reason names it.
pub(crate) fn describe(surface: Surface) -> String {
    match surface {
        Surface::Terrain(cell) => format!("the ground of cell {cell}"),
        Surface::Room(cell) => format!("a wall, floor or ceiling of room {cell}"),
        Surface::Building { model, .. } => format!("building {model}"),
        Surface::Scenery { model, .. } => format!("scenery {model}"),
        Surface::Object(id) => format!("object {id}"),
        Surface::Barrier { house, .. } => format!("the barrier of house {house}"),
        Surface::Edge => "a ledge".into(),
    }
}
