//! Everything that can be asked of a world, and its answers.

use std::collections::BTreeSet;

use footfall_physics::{
    Body, CellId, Ground, LandblockId, ModelId, ObjectId, Pk, Placement, Position, Profile,
    Resolution, State, Static, SweepMode, Vec3,
};

use crate::players::{Claim, Judgement, Notice, Policy};

/// One of a world's independent copies of the map. Instances share geometry and nothing else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceId(pub u64);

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
    /// Answers `Object`.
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
    /// Moves a registered object as far towards `to` as the physics lets it. Answers `Resolved`.
    Move {
        /// The mover.
        id: ObjectId,
        /// The destination. Only the landblock half of its cell matters.
        to: Position,
        /// A velocity to take first; one that leaves the ground is a jump.
        velocity: Option<Vec3>,
    },
    /// Puts a registered object at or near a spot. Answers `Resolved`.
    Place {
        /// The mover.
        id: ObjectId,
        /// The spot.
        placement: Box<Placement>,
    },
    /// Advances a registered object by one quantum of gravity and friction. Answers `Resolved`.
    Step {
        /// The mover.
        id: ObjectId,
        /// Seconds, at most 0.1.
        dt: f32,
        /// A velocity to take first; one that leaves the ground is a jump.
        velocity: Option<Vec3>,
    },
    /// Puts a landblock's objects back as a recording saved them. Answers `Done`.
    Restore(Box<crate::Restore>),
    /// Tells an object what to do from the next tick on. Answers `Done`.
    Order {
        /// The object.
        id: ObjectId,
        /// What it is to do.
        order: Box<crate::Order>,
    },
    /// Advances the instance's simulated bodies. Answers `Ticked`.
    Tick {
        /// Seconds in each tick.
        dt: f32,
        /// How many ticks.
        count: u32,
    },
    /// Judges a player's report, and follows or corrects the player. Answers `Judged`.
    Report(Box<Claim>),
    /// Tells the judge something, or asks for its policy.
    Notice(Box<Notice>),
    /// Asks a question, and changes nothing.
    Query(Box<Query>),
}

/// An object, apart from its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// Its identity and settings.
    pub profile: Profile,
    /// Its Setup or GfxObj.
    pub setup: ModelId,
    /// The MotionTable whose resting pose its parts take, if not the setup's own.
    pub motion_table: Option<u32>,
    /// Whom it admits, if it is a house. Any other object that guards a cell admits everyone.
    pub access: Option<HouseAccess>,
}

impl Object {
    /// An object in its setup's own pose, which is no house.
    pub fn new(profile: Profile, setup: ModelId) -> Self {
        Self { profile, setup, motion_table: None, access: None }
    }
}

/// Whom a house's barrier lets in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HouseAccess {
    /// Everyone, as when it is open or has no owner.
    pub open: bool,
    /// Otherwise these players: the owner and the guests.
    pub guests: Vec<ObjectId>,
}

impl HouseAccess {
    /// Whether it refuses anyone whom the house admitted `before`.
    pub(crate) fn shuts_out_any_of(&self, before: Option<&Self>) -> bool {
        let guests: BTreeSet<_> = self.guests.iter().collect();
        let is_kept =
            |before: &Self| !before.open && before.guests.iter().all(|id| guests.contains(id));
        !self.open && !before.is_some_and(is_kept)
    }
}

/// An object and its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Spawn {
    /// The object.
    pub object: Object,
    /// Its position, usually with nothing else: [`Body::at`].
    pub at: Body,
}

/// Changes to a registered object. What is `None` stays as it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Update {
    /// The object.
    pub id: ObjectId,
    /// Puts it there untested, with this footing and velocity. Its shadow follows.
    pub at: Option<Body>,
    /// The whole physics state. The object stays in the same cells.
    pub state: Option<State>,
    /// A new model.
    pub setup: Option<ModelId>,
    /// A new motion table, or none.
    pub motion_table: Option<Option<u32>>,
    /// A new scale.
    pub scale: Option<f32>,
    /// A new killer status.
    pub pk: Option<Pk>,
    /// Whether barriers let it pass.
    pub ignores_barriers: Option<bool>,
    /// Whom it admits.
    pub access: Option<HouseAccess>,
}

/// A question that carries all its own state. A mover ignores the registered object with its id.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Query {
    /// Where does `object` end up, going `from` there `to` there? Answers `Resolved`.
    Move { object: Object, from: Body, to: Position },
    /// Where is it after `dt` seconds of free motion? Answers `Resolved`.
    Step { object: Object, from: Body, dt: f32 },
    /// Where, at or near this spot, does it fit? Answers `Resolved`.
    Place { object: Object, placement: Placement },
    /// Where does a bare sphere's centre end up? Answers `Resolved`.
    Sweep { from: Position, to: Position, radius: f32, mode: SweepMode },
    /// Where does the game's camera stop, going from the head towards the eye? It passes through
    /// creatures, and through `viewer` whatever that is. Answers `Resolved`.
    Camera { from: Position, to: Position, viewer: Option<ObjectId> },
    /// Can the registered object `looker` see the registered object `target`? Answers `Sight`.
    LineOfSight { looker: ObjectId, target: ObjectId },
    /// In which cells would `object` be shadowed if spawned `at` there? Answers `Cells`, ascending.
    Cells { object: Object, at: Position },
    /// What is the terrain at `point`? Answers `Ground`.
    Ground { landblock: LandblockId, point: [f32; 2] },
    /// What do the data files put in `landblock`? Answers `Statics`.
    Statics { landblock: LandblockId },
    /// How would `object` fare, walking `from` there `to` there at `speed`? Answers `Walked`.
    Walk { object: Object, from: Body, to: Position, speed: f32 },
}

impl From<Query> for Command {
    fn from(query: Query) -> Self {
        Self::Query(Box::new(query))
    }
}

impl From<Spawn> for Command {
    fn from(spawn: Spawn) -> Self {
        Self::Spawn { spawn: Box::new(spawn), replace: false }
    }
}

impl From<Update> for Command {
    fn from(update: Update) -> Self {
        Self::Update(Box::new(update))
    }
}

/// The answer to a command.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a box would cost every move an allocation")]
pub enum Reply {
    /// The change was made.
    Done,
    /// Where a mover ended.
    Resolved(Resolution),
    /// A registered object.
    Object(Box<Registered>),
    /// A line of sight.
    Sight(Sight),
    /// Cell ids.
    Cells(Vec<CellId>),
    /// The terrain, or `None` if rounding puts the point in neither of its cell's triangles.
    Ground(Option<Ground>),
    /// A landblock's static objects, in order of creation.
    Statics(Vec<Static>),
    /// What came of a report.
    Judged(Box<Judgement>),
    /// What is done about rejects.
    Policy(Box<Policy>),
    /// What some ticks did.
    Ticked(Box<crate::Ticked>),
    /// How a walk would go.
    Walked(Box<crate::Trip>),
}

/// An object as the world holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct Registered {
    /// The object.
    pub object: Object,
    /// Its place and motion.
    pub body: Body,
    /// The cells in which it is shadowed.
    pub cells: Vec<CellId>,
}

/// Whether one object can see another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sight {
    /// Whether the line reached the target.
    pub visible: bool,
    /// What stopped it, if something did.
    pub blocked_by: Option<footfall_physics::Surface>,
}
