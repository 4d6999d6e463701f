//! What a player is capable of, for holding its own client to that.

use footfall_physics::{Body, ObjectId};

use crate::visit::{Gate, Start};
use crate::{InstanceId, Refusal, Session};

/// A mover that has limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Athlete {
    /// Its place and motion.
    pub body: Body,
    /// Metres a second over the ground, sidestep included.
    pub top_speed: f32,
    /// Metres.
    pub jump_height: f32,
}

impl Session {
    /// A registered mover, or `None` if it has been given no limits.
    pub fn athlete(
        &mut self,
        instance: InstanceId,
        id: ObjectId,
    ) -> Result<Option<Athlete>, Refusal> {
        self.visit(instance, None)?.within(Gate::Shared, Start::HomeOf(id), |area| {
            let mover = area.zones.resident("id", id)?;
            let limits = mover.player.as_ref().and_then(|player| player.limits());
            Ok(limits.map(|limits| Athlete {
                body: mover.body,
                top_speed: limits.top_speed(mover.obstacle.profile().scale),
                jump_height: limits.jump_height,
            }))
        })
    }
}
