//! Reports, teleports, limits and policies.

use std::collections::BTreeSet;

use footfall_engine::host::{Check, Keys, PlayerLimits, Policy, Report, ReportKind, Teleport};
use footfall_physics::{LandblockId, ObjectId, Position, Vec3};

use crate::form::is_default;
use crate::{Json, record};

record!(Report {
    kind: ReportKind,
    at: Position,
    contact: bool,
    jump_velocity: Option<Vec3>,
    #[serde(default, skip_serializing_if = "is_default")]
    teleport_stamp: u16,
    #[serde(default, skip_serializing_if = "is_default")]
    force_stamp: u16,
    charging: bool,
    binding: bool,
    keys: Option<Keys>,
    silence: Option<f32>,
});
record!(Teleport {
    to: Position,
    #[serde(default, skip_serializing_if = "is_default")]
    teleport_stamp: u16,
    force_stamp: Option<u16>,
    resume: bool,
});
record!(PlayerLimits { run_speed: f32, jump_height: f32 });
record!(Policy {
    enforce: BTreeSet<Check>,
    exempt_players: BTreeSet<ObjectId>,
    exempt_landblocks: BTreeSet<LandblockId>,
});
