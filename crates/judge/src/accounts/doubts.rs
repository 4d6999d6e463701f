//! Doubts: a client cannot live on the benefit of them.

use serde::{Deserialize, Serialize};

use crate::findings::Finding;
use crate::tolerances::Tolerances;
use crate::verdict::{Check, Unit};

/// A count of unknown and suspect verdicts, which drains with time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Doubts {
    count: f32,
    time: f64,
}

impl Doubts {
    /// Counts a doubt of the player's own making, and rejects one too many.
    pub(crate) fn count(
        &mut self,
        finding: &Finding,
        time: f64,
        tolerances: &Tolerances,
    ) -> Option<Finding> {
        let drained = (time - self.time).max(0.0) as f32 / tolerances.doubt_memory;
        let count = (self.count - drained).max(0.0) + 1.0;
        *self = Self { count: count.min(tolerances.doubts), time };
        (count > tolerances.doubts).then(|| {
            let (most, latest) = (tolerances.doubts, &finding.reason);
            let reason = format!("sent more than {most} doubtful reports, the latest: {latest}");
            Finding::reject(Check::Doubt, reason)
                .measuring(count, tolerances.doubts, Unit::Reports)
                .blocked_by(finding.blocked_by)
        })
    }
}
