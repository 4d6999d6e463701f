//! Polygons and physics trees, and the questions that a sphere can ask of them in their own space.

mod four;
mod polygon;
mod pose;
mod push_out;
mod sieve;
mod tree;

pub use polygon::Polygon;
pub use pose::Pose;
pub(crate) use push_out::PushOut;
pub use tree::Tree;
pub(crate) use tree::{Rest, Strike, Touching};
