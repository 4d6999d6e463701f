//! Questions that carry all their own state. A mover ignores the registered object with its id.

#![expect(missing_docs, reason = "each question explains its fields")]

use footfall_physics::{Body, LandblockId, ObjectId, Placement, Position, SweepMode};
use footfall_world::Object;

use super::{Command, command_from};

/// Declares questions, each of which can become the command of its name.
macro_rules! queries {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name { $(pub $field: $type),* }

        command_from!($name($name));
    )*};
}

queries! {
    /// Where does `object` end up, going `from` there `to` there?
    QueryMove { object: Object, from: Body, to: Position }
    /// Where is `object` after `dt` seconds of free motion?
    QueryStep { object: Object, from: Body, dt: f32 }
    /// Where, at or near this spot, does `object` fit?
    QueryPlace { object: Object, placement: Placement }
    /// Where does a bare sphere's centre end up?
    QuerySweep { from: Position, to: Position, radius: f32, mode: SweepMode }
    /// Where does the game's camera stop, going from the head towards the eye? It passes through
    /// creatures, and through `viewer` whatever that is.
    QueryCamera { from: Position, to: Position, viewer: Option<ObjectId> }
    /// Can the registered object `looker` see the registered object `target`?
    QuerySight { looker: ObjectId, target: ObjectId }
    /// In which cells, ascending, would `object` be shadowed if spawned `at` there?
    QueryCells { object: Object, at: Position }
    /// What is the terrain at `point`, in metres east and north of the corner of `landblock`?
    QueryGround { landblock: LandblockId, point: [f32; 2] }
    /// What do the data files put in `landblock`?
    QueryStatics { landblock: LandblockId }
    /// How would `object` fare, walking `from` there `to` there at `speed` metres a second?
    QueryWalk { object: Object, from: Body, to: Position, speed: f32 }
}
