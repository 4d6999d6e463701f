//! The `[judge]` section.

use footfall_engine::host::{Check, Policy, Terms, Tolerances};
use footfall_physics::{LandblockId, ObjectId};
use serde::{Deserialize, Serialize};

/// How players' reports are judged, in every world until its caller sets a policy of its own.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Judge {
    /// The checks whose rejects correct the player.
    #[serde(deserialize_with = "super::access::one_or_many")]
    pub enforce: Vec<Check>,
    /// Players whose reports are accepted unjudged.
    pub exempt_players: Vec<u64>,
    /// Likewise for landblocks, as the game writes them.
    pub exempt_landblocks: Vec<u32>,
    /// Long searches that may run at once, or 0 for half as many as there are cores.
    pub search_threads: u16,
    /// What is forgiven.
    pub tolerances: Tolerances,
}

impl Judge {
    pub(super) fn check(&self) -> Result<(), String> {
        self.tolerances.validate().map_err(|why| format!("judge.tolerances.{why}"))?;
        match self.exempt_landblocks.iter().find(|&&raw| landblock(raw).is_none()) {
            Some(raw) => Err(format!(
                "judge.exempt_landblocks: 0x{raw:08X} is not a landblock id, such as 0xA9B4FFFF"
            )),
            None => Ok(()),
        }
    }

    pub(crate) fn terms(&self) -> Terms {
        let policy = Policy {
            enforce: self.enforce.iter().copied().collect(),
            exempt_players: self.exempt_players.iter().copied().map(ObjectId).collect(),
            exempt_landblocks: self
                .exempt_landblocks
                .iter()
                .copied()
                .filter_map(landblock)
                .collect(),
        };
        Terms { tolerances: self.tolerances, policy }
    }

    pub(crate) fn search_threads(&self) -> usize {
        match self.search_threads {
            0 => std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2)),
            threads => threads.into(),
        }
    }
}

fn landblock(raw: u32) -> Option<LandblockId> {
    LandblockId::of(raw).filter(|landblock| landblock.raw() == raw)
}
