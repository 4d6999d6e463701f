//! A running account of a transition, for explaining it.
//!
//! The pipeline is compiled twice from the same source, with and without these calls, so tracing
//! cannot change a result and costs nothing when it is off.

use crate::Vec3;

use crate::body::Contact;
use crate::ids::CellId;
use crate::position::Position;
use crate::resolution::Surface;

/// Is told each thing that a transition does.
pub trait Observer {
    /// `at` is the position under test, as the event left it.
    fn see(&mut self, at: &Position, event: Event);

    /// The question is about to be asked again, as of a larger scene: forget what was seen.
    fn restart(&mut self) {}
}

/// How a piece of geometry answers "may the mover be here?".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Nothing objects.
    Clear,
    /// The position is refused. To a support probe this means that there is ground.
    Blocked,
    /// The position was moved, or a landing begun: test again.
    Adjusted,
    /// The position was turned along the obstacle: test again.
    Slid,
}

/// What a test is asking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// What is in the way?
    Travel,
    /// Where is the surface to stand on?
    Ground,
    /// Is there more ground under a mover that hangs on a rim?
    Footing,
    /// Where does a falling mover come to rest?
    Landing,
    /// Is this position inside anything?
    Overlap,
    /// Which way is out of the walls?
    PushOut,
}

/// One thing that a transition did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A sub-step begins.
    SubStep {
        /// Its share of the move.
        wanted: Vec3,
        /// The same, bent along the ground and any obstacle being followed.
        offset: Vec3,
    },
    /// The bent offset is next to nothing, so the sweep ends here.
    Stalled,
    /// A stage of a placement begins. It ends as a sub-step does.
    Placing(Stage),
    /// The sub-step was accepted, or undone.
    SubStepEnded {
        /// Whether it was accepted.
        accepted: bool,
    },
    /// A cell's contents are about to be tested.
    Cell(CellId, Mode),
    /// A sphere touched a polygon or a round shape. It belongs to the next `Tested` or `Skipped`
    /// of the same surface.
    Touched {
        /// Whose it is.
        surface: Surface,
        /// Which of its shapes.
        feature: Feature,
        /// Its normal, in the landblock's axes.
        normal: Vec3,
    },
    /// A surface was tested. `Clear` means that it was missed, or stepped onto.
    Tested(Surface, Mode, Answer),
    /// An object in the cell was not tested, or its answer was ignored.
    Skipped(Surface, Skip),
    /// A step up, a step down or a support probe begins. Events nest until its `ProbeEnded`.
    Probe(ProbeKind),
    /// The innermost probe ended.
    ProbeEnded {
        /// Whether it found ground to stand on.
        found: bool,
    },
    /// The position was turned along a normal.
    Slide(Vec3, Answer),
    /// No ground was found, and the mover will not walk off.
    Edge(Answer),
    /// Edges hold the mover on every side, so its move is made without regard to them.
    EdgeTrap,
    /// The mover took a contact plane.
    Contact(Contact, ContactSource),
}

/// A stage of a placement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Walls push the mover out, and terrain lifts it.
    LeaveWalls,
    /// One spot is tested for room.
    TrySpot,
    /// The mover is dropped onto the ground.
    Settle,
}

/// One shape of a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// A polygon of a tree.
    Polygon {
        /// The part's index in its model; 0 for a room or a building.
        part: usize,
        /// The polygon's index in the tree.
        polygon: usize,
    },
    /// The model's sphere with this index.
    Sphere(usize),
    /// The model's cylinder with this index.
    Cylinder(usize),
    /// A terrain triangle.
    Triangle,
}

/// Why an object did not obstruct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    /// Its shapes, if it has any, are nowhere near.
    OutOfReach,
    /// It has the mover's own id.
    Itself,
    /// It is ethereal and ignores collisions.
    Intangible,
    /// It or the mover is ethereal.
    Ethereal,
    /// Cameras pass through creatures.
    CreatureToCamera,
    /// These two players' killer statuses let them pass through each other.
    PlayersPass,
    /// It is a missile.
    Missile,
    /// The mover is a missile aimed at something else.
    NotTheTarget,
}

/// What a probe is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProbeKind {
    /// To climb an obstacle of up to this many metres.
    StepUp(f32),
    /// To find the ground within this many metres below.
    StepDown(f32),
    /// To see whether a mover on a rim has other ground under it.
    Support,
}

/// Where a contact plane came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContactSource {
    /// The mover rests on this.
    Surface(Surface),
    /// A blocked sub-step went back to the plane of the one before.
    LastKnown,
    /// A fall got nowhere three times, so the game gives it a floor.
    Wedged,
}
