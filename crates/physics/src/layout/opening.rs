//! What a room remembers of the ways out of it. `opening_search.rs` finds them.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::math::Bounds;
use crate::{CellId, Vec3};

/// An upright body, and how finely to look for room for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gauge {
    /// Of both its spheres.
    pub radius: f32,
    /// From the lower sphere's centre to the upper one's.
    pub to_upper: Vec3,
    /// No place on a plane is further than this from a point that is tried.
    pub grain: f32,
}

/// The part of a room's bounds through which one other cell lies, and that its own walls leave free.
#[derive(Debug)]
pub struct Opening {
    /// `None` if it is no neighbouring room.
    pub beyond: Option<CellId>,
    /// Of its points.
    pub bounds: Bounds,
    /// Where the lower sphere's centre may be, in the landblock's coordinates. Empty if it is too wide
    /// to be worth keeping them.
    pub points: Box<[Vec3]>,
}

/// `None` where a room has no bounds, or is too large to try.
pub(super) type Openings = Option<Arc<[Opening]>>;

#[derive(Debug, Default)]
pub(super) struct RememberedOpenings(pub(super) Mutex<Vec<(Gauge, Openings)>>);
