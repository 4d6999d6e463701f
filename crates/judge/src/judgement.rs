//! The answer to a report.

use footfall_physics::{Position, Surface};

use crate::findings::{Finding, UNMIRRORED};
use crate::player::Player;
use crate::report::Report;
use crate::verdict::{Check, Measure, Verdict};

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
    #[doc(hidden)]
    pub evidence: Option<Box<Evidence>>,
}

impl Judgement {
    /// The answer to a report from a player that the world has yet to be told of.
    #[doc(hidden)]
    pub fn of_stranger(report: &Report) -> Self {
        Self::of(Some(Finding::unknown(Check::Data, UNMIRRORED)), report.at)
    }

    /// A finding, or else an accept, with nothing done about it.
    pub(crate) fn of(finding: Option<Finding>, resolved: Position) -> Self {
        Self {
            verdict: finding.as_ref().map_or(Verdict::Accept, |finding| finding.verdict),
            check: finding.as_ref().map(|finding| finding.check),
            blocked_by: finding.as_ref().and_then(|finding| finding.blocked_by),
            measure: finding.as_ref().and_then(|finding| finding.measure),
            reason: finding.map(|finding| finding.reason).unwrap_or_default(),
            resolved,
            put_back: None,
            correction: None,
            discard: false,
            exempt: false,
            work: 0,
            evidence: None,
        }
    }
}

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
