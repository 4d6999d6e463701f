//! One move of a mover, as a command and as a query that repeats it.

use footfall_engine::host::{Command, Object, QueryMove, QueryStep, Reply};
use footfall_physics::{Body, ObjectId, Position, Resolution, Vec3};
use footfall_wire::ToProto;
use footfall_wire::pb::command::Action;

#[derive(Clone, Copy)]
pub(crate) enum Movement {
    /// `halt` drops the velocity that is left from a landing.
    Walk { to: Position, halt: bool },
    /// With `launch` it is a jump.
    Fall { dt: f32, launch: Option<Vec3> },
}

impl Movement {
    #[inline]
    pub(crate) fn command(self, id: ObjectId) -> Action {
        let velocity = self.velocity();
        match self {
            Self::Walk { to, .. } => Command::Move { id, to, velocity }.to_proto(),
            Self::Fall { dt, .. } => Command::Step { id, dt, velocity }.to_proto(),
        }
    }

    /// The velocity with which it leaves the ground, if it is a jump.
    pub(crate) fn launch(self) -> Option<Vec3> {
        if let Self::Fall { launch, .. } = self { launch } else { None }
    }

    fn velocity(self) -> Option<Vec3> {
        match self {
            Self::Walk { halt, .. } => halt.then_some(Vec3::ZERO),
            Self::Fall { launch, .. } => launch,
        }
    }
}

/// A movement and its answer.
#[derive(Clone)]
pub(crate) struct AnsweredMovement {
    pub(crate) from: Body,
    pub(crate) movement: Movement,
    pub(crate) result: Resolution,
}

impl AnsweredMovement {
    pub(crate) fn as_query(&self, object: &Object) -> (Command, Reply) {
        let (object, mut from) = (object.clone(), self.from);
        if let Some(velocity) = self.movement.velocity() {
            from.launch(velocity);
        }
        let query = match self.movement {
            Movement::Walk { to, .. } => QueryMove { object, from, to }.into(),
            Movement::Fall { dt, .. } => QueryStep { object, from, dt }.into(),
        };
        (query, Reply::Resolution(self.result.clone()))
    }
}
