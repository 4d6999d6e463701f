//! Descriptions of the fixed world, for those who ask what is there.

use crate::Vec3;

use crate::ids::{CellId, ModelId};
use crate::position::Position;

/// The terrain at a point, without buildings or objects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// The land cell.
    pub cell: CellId,
    /// The triangle's z at the point.
    pub height: f32,
    /// The triangle's unit normal.
    pub normal: Vec3,
    /// How much of the cell is water.
    pub water: Water,
    /// How far below `height` a walker stands.
    pub water_depth: f32,
}

/// How many of a land cell's corners are water.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Water {
    /// None.
    None,
    /// One to three.
    Partial,
    /// All four.
    Entire,
}

/// An object that the data files put in a landblock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Static {
    /// Which part of the data it comes from.
    pub source: StaticSource,
    /// Its model.
    pub model: ModelId,
    /// Where it stands.
    pub position: Position,
    /// Its scale, which is 1 except for scenery.
    pub scale: f32,
}

/// Where in the data a static object comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StaticSource {
    /// A building's shell.
    Building,
    /// The landblock's list of outdoor objects.
    Landblock,
    /// Generated from the terrain.
    Scenery,
    /// A room's furniture.
    Interior,
}
