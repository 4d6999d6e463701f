//! A mover's limits, for holding its own client to them.

use footfall_physics::ObjectId;

use super::LimitedMover;
use crate::visit::{Gate, Start};
use crate::{InstanceId, Refusal, Session};

impl Session {
    /// A registered mover, or `None` if it has been given no limits.
    pub fn limited_mover(
        &mut self,
        instance: InstanceId,
        id: ObjectId,
    ) -> Result<Option<LimitedMover>, Refusal> {
        self.visit(instance, None)?.within(Gate::Shared, Start::HomeOf(id), |area| {
            let mover = area.zones.resident("id", id)?;
            let (body, scale) = (mover.body, mover.obstacle.profile().scale);
            let limits = mover.player.as_ref().and_then(|player| player.limits());
            Ok(limits.map(|limits| LimitedMover { body, limits, scale }))
        })
    }
}
