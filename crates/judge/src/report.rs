//! What a game client claims, and what a game server declares.

use bitflags::bitflags;
use footfall_physics::{Position, Vec3};
use serde::{Deserialize, Serialize};

/// A client on the ground reports at least this often while it moves, in seconds.
pub(crate) const REPORT_INTERVAL: f32 = 1.0;
/// Metres within which two positions are the same, through rounding on their way here.
pub(crate) const SAME_SPOT: f32 = 0.01;

/// What a game client has claimed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The game action that it comes from.
    pub kind: ReportKind,
    /// Where it says it is. For a jump, the take-off.
    pub at: Position,
    /// Whether it claims to stand on walkable ground.
    pub contact: bool,
    /// On a jump, in the player's own axes.
    pub jump_velocity: Option<Vec3>,
    /// The newest teleport that it has heard of.
    pub teleport_stamp: u16,
    /// The newest correction that it has heard of.
    pub force_stamp: u16,
    /// Whether the game server says that it is charging at a melee target, or sticking to one.
    pub charging: bool,
    /// Whether every check is enforced on it, as no game server stands between it and its mover.
    #[serde(default)]
    pub binding: bool,
    /// The keys that are down, if the report says.
    #[serde(default)]
    pub keys: Option<Keys>,
    /// Seconds for which the game server had heard nothing from the client, if it says.
    #[serde(default)]
    pub silence: Option<f32>,
}

bitflags! {
    /// The movement keys that a player holds down.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Keys: u8 {
        /// Ahead.
        const FORWARD = 1;
        /// Backwards.
        const BACK = 2;
        /// A sidestep to the left.
        const LEFT = 4;
        /// A sidestep to the right.
        const RIGHT = 8;
        /// Turning anticlockwise.
        const TURN_LEFT = 16;
        /// Turning clockwise.
        const TURN_RIGHT = 32;
        /// Running rather than walking.
        const RUN = 64;
    }
}

impl Report {
    /// A claim to stand at `at`, with both stamps 0.
    pub fn standing(at: Position) -> Self {
        Self {
            kind: ReportKind::Position,
            at,
            contact: true,
            jump_velocity: None,
            teleport_stamp: 0,
            force_stamp: 0,
            charging: false,
            binding: false,
            keys: None,
            silence: None,
        }
    }

    /// A jump has no contact bit, but claims the same.
    pub(crate) fn claims_ground(&self) -> bool {
        self.contact || self.kind == ReportKind::Jump
    }
}

/// The game action that a report comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReportKind {
    /// Sent each second while moving on the ground, and on a change of cell or of ground.
    Position,
    /// Sent when a movement key goes down or up, in the air too.
    MoveState,
    /// Sent on taking off.
    Jump,
}

/// The game server has put a player somewhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Teleport {
    /// What the server asked for.
    pub to: Position,
    /// The stamp that the client will echo once it has arrived.
    pub teleport_stamp: u16,
    /// Likewise, or `None` to take the next report's as current.
    pub force_stamp: Option<u16>,
    /// The player has not been moved, but is picked up in mid-play. Reports may have been lost.
    pub resume: bool,
}

impl Teleport {
    /// A teleport to `to`, with both stamps 0.
    pub fn to(to: Position) -> Self {
        Self { to, teleport_stamp: 0, force_stamp: Some(0), resume: false }
    }
}
