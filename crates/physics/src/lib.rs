//! The game's movement physics: geometry, cells, shadows, transitions and bodies.
//!
//! Internal to footfall; its API may change in any release. There is no I/O, clock, async or global
//! state here, and the same input gives the same bits on every platform.
#![allow(dead_code)]

mod ids;
mod math;
mod position;
pub mod records;

pub use glam::Vec3;

pub use crate::ids::{CELL_SIDE, CellId, LANDBLOCK_SIDE, LandblockId, ModelId, ObjectId};
pub use crate::math::{
    Axes, Bounds, Cylinder, EPSILON, Frame, Plane, Rotation, Sphere, heading_of, unit,
};
pub use crate::position::{Position, land_cell_under};
