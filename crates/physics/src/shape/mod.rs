//! Polygons and physics trees, and the questions that a sphere can ask of them in their own space.

mod coverage;
mod extent;
mod four;
mod nodes;
mod polygon;
mod polygon_set;
mod pose;
mod push_out;
mod slabs;
mod solid;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use four::FourPlanes;
pub use polygon::Polygon;
pub(crate) use polygon_set::{GroundFilter, Touching};
pub use pose::Pose;
pub(crate) use push_out::PushOut;
pub use tree::Tree;
pub(crate) use tree::{Rest, Strike};
