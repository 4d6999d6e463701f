//! What is done about rejects.

use std::collections::BTreeSet;

use footfall_physics::{LandblockId, ObjectId};

use crate::verdict::Check;

/// What is done about rejects. By default they are only observed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    /// The checks whose rejects correct the player. Their guards do too: see [`Self::enforces`].
    pub enforce: BTreeSet<Check>,
    /// Players whose reports are accepted unjudged.
    pub exempt_players: BTreeSet<ObjectId>,
    /// Likewise for reports in these landblocks. One that enters them is judged on speed alone.
    pub exempt_landblocks: BTreeSet<LandblockId>,
}

impl Policy {
    /// A policy that enforces every check, on everyone.
    pub fn enforcing() -> Self {
        Self { enforce: Check::ALL.into(), ..Self::default() }
    }

    /// Whether a reject by `check` corrects the player: it is enforced, or guards one that is.
    pub fn enforces(&self, check: Check) -> bool {
        self.enforce.iter().any(|&chosen| chosen == check || guards(chosen).contains(&check))
    }
}

/// The checks that a cheat could trip on purpose to get past `check`, since an observed reject moves
/// the anchor. A search that cannot tell a door from a wall speaks as `way`, a player who may fly
/// goes over any wall, and a point inside a solid has no way, no footing and no depth of fall.
fn guards(check: Check) -> &'static [Check] {
    match check {
        Check::Door => &[Check::Way, Check::Height, Check::Solid, Check::Stamps, Check::Doubt],
        Check::Way => &[Check::Height, Check::Solid, Check::Stamps, Check::Doubt],
        Check::Height | Check::Speed => &[Check::Solid, Check::Stamps, Check::Doubt],
        Check::Solid => &[Check::Stamps, Check::Doubt],
        Check::Stamps | Check::Doubt | Check::Data => &[],
    }
}
