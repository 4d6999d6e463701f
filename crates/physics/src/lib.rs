//! The game's movement physics: geometry, cells, shadows, transitions and bodies.
//!
//! Internal to footfall; its API may change in any release. There is no I/O, clock, async or global
//! state here, and the same input gives the same bits on every platform.
#![allow(dead_code)]

mod body;
mod ids;
mod math;
mod position;
mod profile;
pub mod records;
mod request;
mod resolution;
mod rules;
mod survey;

pub use glam::Vec3;

pub use crate::body::{Body, Contact, Footing, Stationary, WALKABLE_Z};
pub use crate::ids::{CELL_SIDE, CellId, LANDBLOCK_SIDE, LandblockId, ModelId, ObjectId};
pub use crate::math::{
    Axes, Bounds, Cylinder, EPSILON, Frame, Plane, Rotation, Sphere, heading_of, unit,
};
pub use crate::position::{Position, land_cell_under};
pub use crate::profile::{Kind, Pk, Profile, State};
pub use crate::request::{CAMERA_RADIUS, Placement, Scatter, SweepMode};
pub use crate::resolution::{Collided, Outcome, Resolution, Surface, Unresolved};
pub use crate::rules::{RuleSet, Rules};
pub use crate::survey::{Ground, Static, StaticSource, Water};
