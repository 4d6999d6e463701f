//! A player's keys, its report, and the terms on which it is judged.

use std::sync::Arc;

use footfall_judge::{Keys, Policy, Report, Tolerances};
use footfall_physics::ObjectId;

/// One frame of a player's input.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drive {
    /// The mover, which must have limits.
    pub id: ObjectId,
    /// Seconds, at most 2.
    pub dt: f32,
    /// The keys that are down.
    pub keys: Keys,
    /// The way to face first, in degrees: 0 is north, and 90 east.
    pub heading: Option<f32>,
    /// The power of a jump, up to 1. 0 is no jump.
    pub jump: f32,
}

/// Who a player is. The engine does nothing with it, but captures keep it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// The character's name.
    pub player_name: Option<String>,
    /// The account that it belongs to.
    pub account: Option<String>,
}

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
