//! A best-first search whose edges are moves of the pipeline.
//!
//! Internal to footfall; its API may change in any release. A [`Graph`] says which moves to try, and
//! a [`Search`] decides where to try them next. A search is a plain value that borrows nothing, so it
//! can be put down and taken up again. Its budget is counted in moves, never in time, and how the
//! budget is portioned out does not change the result.
//!
//! A [`RoomQuestion`] can spare a search, by showing from the rooms alone that there is no way.

mod edges;
mod rooms;
mod search;
mod slim;

use std::hash::Hash;

use footfall_physics::Unresolved;

pub use crate::edges::Edges;
pub use crate::rooms::{RoomAnswer, RoomQuestion, Sealed};
pub use crate::search::{Search, SearchStatus};
pub use crate::slim::SLIM_SHARE;

/// Places, and the moves between them. It usually borrows a pipeline for one call of
/// [`Search::advance`].
pub trait Graph {
    /// A place that has been reached.
    type Node: Clone;
    /// What makes two places the same. Only the cheapest node of each key is kept.
    type Key: Copy + Eq + Hash;

    /// A node's key.
    fn key(&self, node: &Self::Node) -> Self::Key;

    /// The cost still to pay from a node. If it is never too much, routes are the cheapest; if it is,
    /// they are found sooner.
    fn estimate(&self, node: &Self::Node) -> f32;

    /// Whether the search ends at this node.
    fn is_goal(&self, node: &Self::Node) -> bool;

    /// Tries the moves from a node, and tells `edges` of each. After an error it is asked again.
    fn expand(
        &mut self,
        node: &Self::Node,
        edges: &mut Edges<Self::Node, Self::Key>,
    ) -> Result<(), Unresolved>;
}
