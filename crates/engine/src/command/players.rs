//! A player's report, and the terms on which it is judged.

use std::sync::Arc;

use footfall_judge::{Policy, Report, Tolerances};
use footfall_physics::ObjectId;

/// A report, and whose it is.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayerReport {
    /// The player.
    pub id: ObjectId,
    /// What its client says.
    pub report: Report,
    /// Whether the judgement is to tell where its search went.
    pub explain: bool,
}

/// What a world forgives, and what it does about the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Terms {
    /// What is forgiven.
    pub tolerances: Tolerances,
    /// What is done about rejects.
    pub policy: Policy,
}

/// What a saved landblock's reports are judged by.
#[derive(Clone, Debug, PartialEq)]
pub struct Judging {
    /// The world's terms.
    pub terms: Arc<Terms>,
    /// Whether the landblock is mirrored.
    pub mirrored: bool,
    /// Whether the mirror as a whole is finished.
    pub finished: bool,
}
