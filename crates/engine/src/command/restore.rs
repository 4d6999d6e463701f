//! The saved state of a landblock.

use footfall_judge::Player;
use footfall_physics::{Body, CellId, LandblockId, ObjectId, Position};
use footfall_world::{Blocker, Object};

use super::Judging;

/// The state of one landblock, or the part of it that has changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Restore {
    /// The landblock.
    pub landblock: LandblockId,
    /// Whether this is all of it, so that anything else there goes.
    pub replace: bool,
    /// Objects that stand there, and others that reach into it. They leave the cells that they were
    /// in there, and are in those that `cells` says.
    pub objects: Vec<Saved>,
    /// Objects that are no longer there.
    pub gone: Vec<ObjectId>,
    /// Objects that are registered nowhere, where that matters: a house that guards its cells, or a
    /// player about to arrive.
    pub absent: Vec<ObjectId>,
    /// The whole list of each of these cells.
    pub cells: Vec<Shadows>,
    /// What reports there are judged by.
    pub judging: Option<Judging>,
    /// The former states of its objects, oldest first, in place of those that it has.
    pub history: Option<Vec<SavedFormer>>,
}

/// An object as it was before it moved, changed or went.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedFormer {
    /// The object.
    pub object: Object,
    /// Where it stood.
    pub at: Position,
    /// When it ceased to be so.
    pub until: f64,
}

/// An object with all that the world remembers of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Saved {
    /// The object.
    pub object: Object,
    /// Its place and motion.
    pub at: Body,
    /// The cells of its shadow, in any landblock.
    pub cells: Vec<CellId>,
    /// What it is sliding along.
    pub sliding_on: Option<Blocker>,
    /// When it last appeared, moved or turned solid.
    pub solid_since: f64,
    /// What the judge remembers of it.
    pub player: Option<Box<Player>>,
}

/// The objects shadowed in a cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Shadows {
    /// The cell.
    pub cell: CellId,
    /// In the order of its list, which decides what a mover meets first.
    pub ids: Vec<ObjectId>,
}

impl Restore {
    /// One that changes nothing.
    pub(crate) fn nothing(landblock: LandblockId) -> Self {
        let (replace, objects, gone, absent, cells, judging, history) = Default::default();
        Self { landblock, replace, objects, gone, absent, cells, judging, history }
    }
}
