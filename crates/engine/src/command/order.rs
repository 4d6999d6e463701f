//! What the simulation can be told to do with an object.

use footfall_physics::{ObjectId, Position, Vec3};

use super::Command;

/// The speed of a walk that names none, in m/s: an unskilled human's run.
pub const RUN_SPEED: f32 = 4.0;
/// The game's own tick, in seconds.
pub const TICK_SECONDS: f32 = 1.0 / 30.0;

/// What the simulation is to do with an object, from the next tick on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// Makes it a free body, which falls, flies and comes to rest. A walker goes on once it lands.
    Launch {
        /// A velocity to take first; one that leaves the ground is a jump.
        velocity: Option<Vec3>,
    },
    /// Walks it to a spot, in place of any walk that it is on. Afterwards it is a free body.
    Walk {
        /// The spot.
        to: Position,
        /// Metres a second.
        speed: f32,
    },
    /// Walks it to another object, wherever that goes.
    Follow(Follow),
    /// Ends its walk, if it is on one.
    Stop,
    /// Hands it back to its caller: it no longer moves by itself.
    Release,
    /// Turns an open door solid as soon as nobody is in it. Setting its state cancels this.
    Close,
}

impl Order {
    /// The command that gives it to an object.
    #[doc(hidden)]
    pub fn to(self, id: ObjectId) -> Command {
        Command::Order { id, order: Box::new(self) }
    }
}

/// An order to follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Follow {
    /// Whom.
    pub target: ObjectId,
    /// Metres a second.
    pub speed: f32,
    /// The gap between the two bodies, in metres, at which it has arrived.
    pub distance: f32,
    /// Whether it sets off again each time that the target moves away, and waits while there is no way.
    pub persist: bool,
    /// The most trial moves in one search. Without it, 300,000 and 2,000 for each metre to the target.
    pub search_moves: Option<u32>,
}
