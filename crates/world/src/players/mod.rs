//! Players under judgement: teleports, limits and reports, and the terms on which a world judges.
//!
//! A player is a registered object that carries a [`Player`]. Most reports are judged at once, with
//! their zones locked. One that needs a long search becomes a [`Search`], which holds no lock.

mod arrivals;
mod court;
mod limited;
mod reports;
mod search;
mod witness;

pub use footfall_judge::{
    Check, Evidence, Judgement, Keys, LimitedMover, Limits as PlayerLimits, Measure,
    MovementBudget, OverBudget, Player, Policy, Report, ReportKind, Teleport, Tolerances, Unit,
    Verdict,
};
use footfall_physics::ObjectId;

pub(crate) use self::court::Court;
pub use self::court::{Judging, Terms};
pub use self::reports::Heard;
pub use self::search::Search;
pub use self::witness::Witness;
use crate::area::{Area, Stop};
use crate::visit::{Gate, Start};
use crate::{Command, Object, Reply};

/// A report, and whose it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    /// The player.
    pub id: ObjectId,
    /// What its client says.
    pub report: Report,
    /// Whether the judgement is to tell where its search went.
    pub explain: bool,
}

/// What a game server tells the judge, or asks of it.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// Puts a player somewhere, and registers it if need be. Answers `Done`.
    Teleport {
        /// The player.
        id: ObjectId,
        /// Where to, and with which stamps.
        teleport: Teleport,
        /// Its setup and settings. `None` keeps them, or else means a human.
        object: Option<Object>,
    },
    /// Gives a registered object limits, and so makes it a player. Answers `Done`.
    Limits {
        /// The player.
        id: ObjectId,
        /// Its limits from now on.
        limits: PlayerLimits,
    },
    /// Says whether the caller has registered all its objects, in every instance. Answers `Done`.
    Mirror {
        /// Until it has, every verdict is unknown.
        finished: bool,
        /// Whether a landblock must have been loaded to count, and not merely never unloaded.
        loaded_only: bool,
    },
    /// Replaces the world's policy. Answers `Done`.
    SetPolicy(Policy),
    /// Answers `Policy`.
    GetPolicy,
}

impl Notice {
    /// The mirror is finished, and holds every landblock that has not been unloaded.
    pub const MIRRORED: Self = Self::Mirror { finished: true, loaded_only: false };

    /// The player that it is about, if any.
    pub fn player(&self) -> Option<ObjectId> {
        match self {
            Self::Teleport { id, .. } | Self::Limits { id, .. } => Some(*id),
            Self::Mirror { .. } | Self::SetPolicy(_) | Self::GetPolicy => None,
        }
    }

    pub(crate) fn approach(&self) -> (Gate, Start) {
        let gate = if matches!(self, Self::Teleport { .. }) { Gate::Alone } else { Gate::Shared };
        (gate, self.player().map_or(Start::Nowhere, Start::HomeOf))
    }
}

impl From<Notice> for Command {
    fn from(notice: Notice) -> Self {
        Self::Notice(Box::new(notice))
    }
}

impl From<Claim> for Command {
    fn from(claim: Claim) -> Self {
        Self::Report(Box::new(claim))
    }
}

impl Area<'_, '_> {
    pub(crate) fn take_notice(&mut self, notice: &Notice) -> Result<Reply, Stop> {
        let court = &self.world.court;
        match notice {
            Notice::Teleport { id, teleport, object } => {
                self.teleport(*id, teleport, object.as_ref())?;
            }
            Notice::Limits { id, limits } => self.set_limits(*id, *limits)?,
            &Notice::Mirror { finished, loaded_only } => {
                court.set_mirror(finished, loaded_only);
                self.world.keep_history_for_judging();
            }
            Notice::SetPolicy(policy) => court.set_policy(policy)?,
            Notice::GetPolicy => return Ok(Reply::Policy(Box::new(court.terms().policy.clone()))),
        }
        Ok(Reply::Done)
    }
}
