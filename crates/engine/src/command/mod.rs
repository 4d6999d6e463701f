//! Everything that can be asked of a world, and its answers. This is data, with no behaviour.
//!
//! A command has the name that the proto gives it. `table.rs` describes each, and `session.rs` runs it.

mod event;
mod order;
mod players;
mod queries;
mod reply;
mod restore;
mod table;

use footfall_judge::{Limits as PlayerLimits, Policy, Skills, Teleport};
use footfall_physics::{LandblockId, ObjectId, Placement, Position, Vec3};
use footfall_world::{InstanceId, Object, Spawn, Update};

pub use self::event::{Event, Happening};
pub use self::order::{Follow, Order, RUN_SPEED, TICK_SECONDS};
pub use self::players::{Drive, Identity, Judging, PlayerReport, Terms};
pub use self::queries::{
    QueryCamera, QueryCells, QueryGround, QueryMove, QueryPlace, QuerySight, QueryStatics,
    QueryStep, QuerySweep, QueryWalk,
};
pub use self::reply::{Reply, Sight, Ticked, Trip};
pub use self::restore::{Restore, Saved, SavedFormer, Shadows};
pub use self::table::{Cost, Description, Sender};

/// A command, and where and when it applies.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// The instance. It exists from its first use.
    pub instance: InstanceId,
    /// Seconds on the caller's clock. Only differences matter.
    pub time: f64,
    /// What to do.
    pub command: Command,
}

impl From<Command> for Request {
    /// The command in the default instance, at time 0.
    fn from(command: Command) -> Self {
        Self { instance: InstanceId::default(), time: 0.0, command }
    }
}

/// What to do. A refused command changes nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Registers an object exactly where it is given, with no placement. Answers `Done`.
    Spawn {
        /// The object.
        spawn: Box<Spawn>,
        /// Whether it may take the place of an object with the same id.
        replace: bool,
    },
    /// Changes a registered object. Answers `Done`.
    Update(Box<Update>),
    /// Removes an object and its shadows. Answers `Done`.
    Remove(ObjectId),
    /// Answers `Registered`.
    Get(ObjectId),
    /// Loads a landblock's geometry, and registers all of `objects` or none. Each takes the place
    /// of any object with its id. Answers `Done`.
    LoadLandblock {
        /// The landblock, in which every one of `objects` must stand.
        landblock: LandblockId,
        /// The objects, oldest first.
        objects: Vec<Spawn>,
        /// Whether to remove the objects that stand there now.
        replace: bool,
    },
    /// Removes every object that stands in a landblock, but for players under judgement. Answers `Done`.
    UnloadLandblock(LandblockId),
    /// Moves a player by its keys. Answers `Resolution`.
    Drive(Drive),
    /// Moves a registered object as far towards `to` as the physics lets it. Answers `Resolution`.
    Move {
        /// The mover.
        id: ObjectId,
        /// The destination. Only the landblock half of its cell matters.
        to: Position,
        /// A velocity to take first; one that leaves the ground is a jump.
        velocity: Option<Vec3>,
    },
    /// Puts a registered object at or near a spot. Answers `Resolution`.
    Place {
        /// The mover.
        id: ObjectId,
        /// The spot.
        placement: Box<Placement>,
    },
    /// Advances a registered object by one quantum of gravity and friction. Answers `Resolution`.
    Step {
        /// The mover.
        id: ObjectId,
        /// Seconds, at most 0.1.
        dt: f32,
        /// A velocity to take first; one that leaves the ground is a jump.
        velocity: Option<Vec3>,
    },
    /// Puts a landblock's objects back as a recording saved them. Answers `Done`.
    Restore(Box<Restore>),
    /// Tells an object what to do from the next tick on. Answers `Done`.
    Order {
        /// The object.
        id: ObjectId,
        /// What it is to do.
        order: Box<Order>,
    },
    /// Advances the instance's simulated bodies. Answers `Ticked`.
    Tick {
        /// Seconds in each tick.
        dt: f32,
        /// How many ticks.
        count: u32,
    },
    /// Judges a player's report, and follows or corrects the player. Answers `Judgement`.
    Report(Box<PlayerReport>),
    /// Puts a player somewhere, and registers it if need be. Answers `Done`.
    Teleport {
        /// The player.
        id: ObjectId,
        /// Where to, and with which stamps.
        teleport: Teleport,
        /// Its setup and settings. `None` keeps them, or else means a human.
        object: Option<Box<Object>>,
        /// Who it is, if the caller says.
        identity: Option<Box<Identity>>,
    },
    /// Gives a registered object limits, and so makes it a player. Answers `Done`.
    SetLimits {
        /// The player.
        id: ObjectId,
        /// Its limits from now on.
        limits: PlayerLimits,
    },
    /// `SetLimits`, with the limits worked out as the game does. Answers `Done`.
    SetSkills {
        /// The player.
        id: ObjectId,
        /// Its skills and burden from now on.
        skills: Skills,
    },
    /// Says whether the caller has registered all its objects, in every instance. Answers `Done`.
    SetMirror {
        /// Until it has, every verdict is unknown.
        finished: bool,
        /// Whether a landblock must have been loaded to count, and not merely never unloaded.
        loaded_only: bool,
    },
    /// Replaces the world's policy. Answers `Done`.
    SetPolicy(Box<Policy>),
    /// Answers `Policy`.
    GetPolicy,
    /// Answers `Resolution`.
    QueryMove(Box<QueryMove>),
    /// Answers `Resolution`.
    QueryStep(Box<QueryStep>),
    /// Answers `Resolution`.
    QueryPlace(Box<QueryPlace>),
    /// Answers `Resolution`.
    QuerySweep(Box<QuerySweep>),
    /// Answers `Resolution`.
    QueryCamera(Box<QueryCamera>),
    /// Answers `Sight`.
    QuerySight(Box<QuerySight>),
    /// Answers `Cells`.
    QueryCells(Box<QueryCells>),
    /// Answers `Ground`.
    QueryGround(Box<QueryGround>),
    /// Answers `Statics`.
    QueryStatics(Box<QueryStatics>),
    /// Answers `Trip`.
    QueryWalk(Box<QueryWalk>),
}

impl Command {
    /// The mirror is finished, and holds every landblock that has not been unloaded.
    pub const MIRRORED: Self = Self::SetMirror { finished: true, loaded_only: false };

    /// The memory that its list of guests takes, which is all that can make a command about one object large.
    pub fn listed_bytes(&self) -> usize {
        let access = match self {
            Self::Spawn { spawn, .. } => spawn.object.access.as_ref(),
            Self::Update(update) => update.access.as_ref(),
            Self::Teleport { object: Some(object), .. } => object.access.as_ref(),
            _ => None,
        };
        access.map_or(0, |access| size_of_val(&*access.guests))
    }
}

impl From<Spawn> for Command {
    fn from(spawn: Spawn) -> Self {
        Self::Spawn { spawn: Box::new(spawn), replace: false }
    }
}

impl From<Drive> for Command {
    fn from(drive: Drive) -> Self {
        Self::Drive(drive)
    }
}

/// Lets each of these become the command that holds nothing else.
macro_rules! command_from {
    ($($variant:ident($payload:ty)),* $(,)?) => {$(
        impl From<$payload> for Command {
            fn from(payload: $payload) -> Self {
                Self::$variant(Box::new(payload))
            }
        }
    )*};
}
use command_from;

command_from!(Update(Update), Report(PlayerReport), SetPolicy(Policy), Restore(Restore));
