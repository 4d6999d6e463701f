//! The game's movement physics: geometry, cells, shadows, transitions and bodies.
//!
//! Internal to footfall; its API may change in any release. There is no I/O, clock, async or global
//! state here, and the same input gives the same bits on every platform.
//!
//! An [`Atlas`] turns the [`records`] of a data source into shared geometry. A [`Scene`] pairs some
//! of that with the objects spawned in it. A [`Pipeline`] borrows a scene and answers questions with
//! values; committing an answer is the caller's business.

mod atlas;
mod body;
mod cells;
mod footprint;
mod ids;
mod landblock;
mod layout;
mod loc;
mod map_coordinates;
mod math;
mod model;
mod obstacle;
mod pipeline;
mod position;
mod prefetch;
mod profile;
mod quanta;
pub mod records;
mod request;
mod resolution;
mod rules;
mod scene;
mod shadow;
mod shape;
mod survey;
pub mod trace;
mod transition;

pub use glam::Vec3A as Vec3;

pub use crate::atlas::Atlas;
pub use crate::body::{Body, Contact, Footing, Stationary, WALKABLE_Z};
pub use crate::ids::{CELL_SIDE, CellId, LANDBLOCK_SIDE, LandblockId, ModelId, ObjectId};
pub use crate::landblock::Landblock;
pub use crate::layout::{Building, Gauge, Layout, Opening, Room, Square};
pub use crate::loc::{Loc, NotALoc};
pub use crate::map_coordinates::MapCoordinates;
pub use crate::math::{
    Axes, Bounds, Cylinder, EPSILON, Frame, Plane, Rotation, Sphere, cross, heading_of, unit,
};
pub use crate::model::{Mesh, Model, Part};
pub use crate::obstacle::{Obstacle, Shape};
pub use crate::pipeline::{Actor, GRAVITY, MAX_SPEED, Pipeline, SIGHT_PROBE, SMALL_SPEED};
pub use crate::position::{Position, land_cell_under};
pub use crate::prefetch::prefetch;
pub use crate::profile::{Kind, Pk, Profile, State};
pub use crate::quanta::{MAX_QUANTUM, MIN_QUANTUM, QuantumClock};
pub use crate::request::{CAMERA_RADIUS, Placement, Scatter, SweepMode};
pub use crate::resolution::{Collided, Outcome, Resolution, Surface, Unresolved};
pub use crate::rules::{RuleSet, Rules};
pub use crate::scene::{Admission, Block, Scene};
pub use crate::shadow::Registry;
pub use crate::shape::{Polygon, Pose, Tree};
pub use crate::survey::{Ground, Static, StaticSource, Water};
pub use crate::transition::Scratch;
