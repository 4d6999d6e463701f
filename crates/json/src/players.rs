//! Reports, teleports, limits and policies.

use std::collections::BTreeSet;

use footfall_engine::host::{
    Check, Drive, Identity, Keys, PlayerLimits, Policy, Report, ReportKind, Skills, Teleport,
};
use footfall_physics::{LandblockId, ObjectId, Position, Vec3};

use crate::form::{is_default, is_zero};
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
record!(Identity { player_name: Option<String>, account: Option<String> });
record!(PlayerLimits { run_speed: f32, jump_height: f32 });
record!(Skills {
    run: u32,
    jump: u32,
    #[serde(default, skip_serializing_if = "is_zero")]
    burden: f32,
});
record!(Drive {
    id: ObjectId,
    dt: f32,
    #[serde(default)]
    keys: Keys,
    heading: Option<f32>,
    #[serde(default, skip_serializing_if = "is_zero")]
    jump: f32,
});
record!(Policy {
    enforce: BTreeSet<Check>,
    exempt_players: BTreeSet<ObjectId>,
    exempt_landblocks: BTreeSet<LandblockId>,
});
