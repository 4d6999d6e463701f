//! The answers to commands.

use footfall_judge::{Judgement, Policy};
use footfall_physics::{Body, CellId, Ground, Position, Resolution, Static, Surface};
use footfall_walker::Ending;
use footfall_world::Registered;

use super::Event;

/// The answer to a command.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a box would cost every move an allocation")]
pub enum Reply {
    /// The change was made.
    Done,
    /// Where a mover ended.
    Resolution(Resolution),
    /// A registered object.
    Registered(Box<Registered>),
    /// A line of sight.
    Sight(Sight),
    /// Cell ids.
    Cells(Vec<CellId>),
    /// The terrain, or `None` if rounding puts the point in neither of its cell's triangles.
    Ground(Option<Ground>),
    /// A landblock's static objects, in order of creation.
    Statics(Vec<Static>),
    /// What came of a report.
    Judgement(Box<Judgement>),
    /// What is done about rejects.
    Policy(Box<Policy>),
    /// What some ticks did.
    Ticked(Box<Ticked>),
    /// How a walk would go.
    Trip(Box<Trip>),
}

/// Whether one object can see another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sight {
    /// Whether the line reached the target.
    pub visible: bool,
    /// What stopped it, if something did.
    pub blocked_by: Option<Surface>,
}

/// What some ticks did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ticked {
    /// What happened, in order.
    pub events: Vec<Event>,
    /// The events after those, which are left out: there is room for 20,000.
    pub missed_events: u64,
    /// The bodies that are awake afterwards.
    pub awake: u32,
    /// Those of them that are on a walk.
    pub walking: u32,
    /// Those of them that are waiting for a route.
    pub planning: u32,
    /// The moves of the pipeline that were spent on planning.
    pub planning_moves: u64,
}

/// How a walk would go, if nothing else moved.
#[derive(Clone, Debug, PartialEq)]
pub struct Trip {
    /// How it ends.
    pub ending: Ending,
    /// The walker at the end.
    pub body: Body,
    /// The simulated time that it takes, planning included.
    pub seconds: f64,
    /// Where it passes, about every half metre, from its start to its end. A move to each point in
    /// turn follows it, apart from any fall.
    pub path: Vec<Position>,
}

impl Sight {
    pub(crate) fn of(line: Result<(), Option<Surface>>) -> Self {
        Self { visible: line.is_ok(), blocked_by: line.err().flatten() }
    }
}
