//! How a walk ends.

use std::fmt;

use footfall_physics::{ObjectId, Surface};

/// A walker has arrived when its origin is within this many metres of its goal.
pub const ARRIVAL_RADIUS: f32 = 0.5;

/// The end of a walk. Every walk has one, in bounded time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It stands at its goal.
    Arrived,
    /// There is no way there, as the world now is.
    Unreachable(Cause),
    /// There may be a way, but it could not take it.
    Blocked(Cause),
}

/// Why a walker did not arrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The search found no route for a body of this size.
    NoRoute,
    /// The only route found leads through this door.
    ClosedDoor(ObjectId),
    /// No body of this size can stand at the goal: it is in a solid, or in the air.
    NoRoomAtGoal,
    /// The goal is further off than a walker will search.
    TooFar,
    /// The object that it followed has been removed.
    TargetGone,
    /// Something stayed in its way.
    Obstructed(Option<Surface>),
    /// It found no ground to stand on.
    NoFooting,
    /// So many others were planning that its turn did not come in time.
    PlannerBusy,
    /// It touched a missing or damaged record of the data.
    Hole,
    /// The object that it followed kept ahead of it.
    Outrun,
}

impl Ending {
    /// `arrived`, `unreachable` or `blocked`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Arrived => "arrived",
            Self::Unreachable(_) => "unreachable",
            Self::Blocked(_) => "blocked",
        }
    }

    /// Why it did not arrive.
    pub fn cause(self) -> Option<Cause> {
        match self {
            Self::Arrived => None,
            Self::Unreachable(cause) | Self::Blocked(cause) => Some(cause),
        }
    }
}

impl Cause {
    /// Its name in captures and metrics.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoRoute => "no_route",
            Self::ClosedDoor(_) => "closed_door",
            Self::NoRoomAtGoal => "no_room_at_goal",
            Self::TooFar => "too_far",
            Self::TargetGone => "target_gone",
            Self::Obstructed(_) => "obstructed",
            Self::NoFooting => "no_footing",
            Self::PlannerBusy => "planner_busy",
            Self::Hole => "hole",
            Self::Outrun => "outrun",
        }
    }

    /// The door or other thing in the way, if one is known.
    pub fn obstacle(self) -> Option<Surface> {
        match self {
            Self::ClosedDoor(door) => Some(Surface::Object(door)),
            Self::Obstructed(by) => by,
            _ => None,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())?;
        let Some(cause) = self.cause() else { return Ok(()) };
        write!(f, ": {}", cause.name().replace('_', " "))?;
        match cause.obstacle() {
            Some(Surface::Object(id)) => write!(f, " ({id})"),
            _ => Ok(()),
        }
    }
}
