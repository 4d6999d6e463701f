//! Worlds made from code: scenes for tests, and the [`builtin`] world.
//!
//! Internal to footfall; its API may change in any release. A [`Landscape`] supplies the same
//! records as the DAT reader, so physics cannot tell the two apart.
//!
//! ```
//! use footfall_builder::{House, Landscape, frame, models};
//!
//! let land = Landscape::flat()
//!     .wall([10.0, 20.0], [40.0, 20.0], 3.0)
//!     .block([50.0, 10.0, 0.0], [52.0, 12.0, 0.5])
//!     .object(models::TREE, frame([30.0, 40.0, 0.0], 0.0))
//!     .house(&House::cottage(), frame([60.0, 56.0, 0.0], 0.0));
//!
//! assert!(!land.stand([60.0, 54.0, 0.0]).cell.is_room());
//! assert!(land.stand([60.0, 59.0, 0.0]).cell.is_room());
//! ```
//!
//! A description is code, so one that makes no sense (a wall off the map, say) panics.

mod bsp;
pub mod builtin;
mod face;
mod house;
mod landscape;
pub mod models;
mod plan;
mod room;
mod solid;
mod source;
mod terrain;

use footfall_physics::{Frame, LandblockId, Position, Rotation, Vec3, land_cell_under};

pub use crate::bsp::{hollow_tree, solid_tree};
pub use crate::face::Side;
pub use crate::house::House;
pub use crate::landscape::Landscape;
pub use crate::plan::Plan;
pub use crate::room::{ConvexRoom, Opening};
pub use crate::solid::Solid;
pub use crate::terrain::Ground;

/// A flat, convex loop of corners, anticlockwise seen from open space.
pub type Polygon = Vec<Vec3>;

/// The landblock that a [`Landscape`] starts in, in the middle of the map: `0x8080FFFF`.
pub const HOME: LandblockId = LandblockId::new(0x80, 0x80).expect("it is on the map");

/// An upright frame whose +y axis points `heading` degrees clockwise from north.
pub fn frame(origin: impl Into<Vec3>, heading: f32) -> Frame {
    Frame { origin: origin.into(), rotation: Rotation::from_heading(heading) }
}

/// The outdoor position of a point in [`HOME`]'s coordinates. It may lie in another landblock.
pub fn outdoors(point: impl Into<Vec3>) -> Position {
    outdoors_in(HOME, point.into())
}

fn outdoors_in(landblock: LandblockId, point: Vec3) -> Position {
    let (cell, origin) = land_cell_under(landblock, point).expect("the point is on the map");
    Position::new(cell, origin)
}

/// The frame that `inner`, given within `outer`, has outside it.
fn nest(outer: Frame, inner: Frame) -> Frame {
    Frame { origin: outer.map_out(inner.origin), rotation: outer.rotation.times(inner.rotation) }
}
