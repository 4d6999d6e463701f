//! Proving that a descent cannot miss a polygon.
//!
//! A polygon is *covered* if each of its points lies in a leaf that lists it, and within the bounds
//! of that leaf and of every node above. A sphere that holds such a point reaches that leaf. The
//! game's data promises none of this, so it is checked once for each polygon, to [`TOLERANCE`].

use smallvec::SmallVec;

use super::nodes::{NodeKind, Nodes};
use super::polygon::{FARTHEST, Polygon, TOLERANCE};
use super::polygon_set::Touching;
use super::slabs::group_of;
use crate::Vec3;
use crate::math::{Plane, Sphere};

/// Nodes and leaf entries looked at before a polygon is given up as not covered.
const MOST_STEPS: usize = 1024;

pub(super) type Outline = SmallVec<[Vec3; 8]>;

/// The polygon that a descent would find, if that is plain without making one: the sphere touches no
/// other, and reaches further into this covered one than the tolerances, ε and rounding add up to.
#[inline(always)]
pub(super) fn surely_found<'a>(touching: &Touching<'a>) -> Option<&'a Polygon> {
    let polygon = touching.only.filter(|polygon| polygon.covered)?;
    let (centre, radius) =
        (touching.sphere.centre, touching.sphere.radius * 0.999 - 4.0 * TOLERANCE);
    let deep = if touching.over {
        polygon.plane.distance(centre).abs() < radius
    } else {
        polygon.touches_within_bounds(centre, radius)
    };
    deep.then_some(polygon)
}

/// Whether the polygon with this index is covered.
pub(super) fn is_covered(nodes: &Nodes, index: usize, polygon: &Polygon) -> bool {
    let outline: Outline = polygon.corners().collect();
    polygon.regular && CoverageProof { nodes, polygon: index, steps: 0 }.covers(0, &outline)
}

struct CoverageProof<'a> {
    nodes: &'a Nodes,
    polygon: usize,
    steps: usize,
}

impl CoverageProof<'_> {
    /// Whether a piece of the polygon is covered from this node down.
    fn covers(&mut self, index: u32, piece: &[Vec3]) -> bool {
        let Some(node) = self.nodes.get(index) else { return false };
        let Sphere { centre, radius } = node.bounds;
        self.steps += 1;
        if self.steps > MOST_STEPS
            || node.groups & group_of(self.polygon) == 0
            || !(centre.length() < FARTHEST && radius >= 0.0)
            || !piece.iter().all(|corner| corner.distance(centre) <= radius + TOLERANCE)
        {
            return false;
        }
        match node.kind {
            NodeKind::Leaf { start, end, .. } => {
                let listed = self.nodes.listed(start, end);
                self.steps += listed.len();
                self.steps <= MOST_STEPS && listed.contains(&(self.polygon as u32))
            }
            NodeKind::Split { plane, positive, negative } => {
                let on_side = |side: f32| {
                    piece.iter().all(|&corner| side * plane.distance(corner) >= -TOLERANCE)
                };
                plane.normal.length() < 1.000_1
                    && match (on_side(1.0), on_side(-1.0)) {
                        (true, true) => {
                            self.covers(positive, piece) || self.covers(negative, piece)
                        }
                        (true, false) => self.covers(positive, piece),
                        (false, true) => self.covers(negative, piece),
                        (false, false) => {
                            self.covers(positive, &in_front(piece, &plane))
                                && self.covers(negative, &in_front(piece, &plane.times(-1.0)))
                        }
                    }
            }
        }
    }
}

/// The part of an outline that is on a plane's positive side.
pub(super) fn in_front(outline: &[Vec3], plane: &Plane) -> Outline {
    let mut kept = Outline::new();
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let (start, end) = (plane.distance(from), plane.distance(to));
        kept.extend((start >= 0.0).then_some(from));
        if (start >= 0.0) != (end >= 0.0) {
            kept.push(from + (to - from) * (start / (start - end)));
        }
    }
    kept
}
