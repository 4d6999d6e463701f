//! What a tick reports.

use footfall_physics::{ObjectId, Position, Surface, Vec3};
use footfall_walker::Ending;

/// Something that happened to an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// The object.
    pub id: ObjectId,
    /// Where it was afterwards.
    pub position: Position,
    /// What happened.
    pub what: Happening,
}

/// The kinds of event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Happening {
    /// It came into contact with something. A lasting contact is reported once.
    Collided {
        /// What it met.
        with: Surface,
        /// Its velocity just before.
        velocity: Vec3,
    },
    /// Its walk is over.
    Ended {
        /// How.
        ending: Ending,
        /// The simulated time that the walk took.
        seconds: f64,
    },
    /// It has come to rest, and sleeps.
    Rested,
    /// It was in a solid, and has been moved out.
    Freed {
        /// What it was in.
        solid: Surface,
        /// Where it was.
        from: Position,
    },
    /// It is in a solid, with no free spot near.
    Trapped {
        /// What it is in.
        solid: Surface,
    },
    /// The door has turned solid.
    Closed,
    /// It touched a missing or damaged record of the data, and has been stopped.
    Halted,
}

impl Happening {
    /// Its name in captures and metrics.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Collided { .. } => "collided",
            Self::Ended { ending, .. } => ending.name(),
            Self::Rested => "rested",
            Self::Freed { .. } => "freed",
            Self::Trapped { .. } => "trapped",
            Self::Closed => "closed",
            Self::Halted => "halted",
        }
    }
}
