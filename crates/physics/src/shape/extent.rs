//! The box outside which a tree can affect no sphere.
//!
//! That is the box of its polygons, unless they leave its solid space open on some side.

use super::coverage::{Outline, in_front};
use super::nodes::{NodeKind, Nodes};
use super::polygon::{Polygon, TOLERANCE};
use crate::math::{Bounds, Plane};

/// Bounds the work of the proof, which is not tried on a larger tree.
const MOST_NODES: usize = 512;

/// The box, if it can be shown to hold all of the tree's polygons and solid leaves.
pub(super) fn extent(nodes: &Nodes, polygons: &[Polygon]) -> Option<Bounds> {
    let polygons_with_area = || polygons.iter().filter(|polygon| polygon.has_area());
    let Bounds { min, max } = polygons_with_area().map(|one| one.bounds).reduce(Bounds::union)?;
    let bounds = Bounds { min: min - 0.05, max: max + 0.05 };
    let corners = bounds.corners();
    let faces =
        [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]]
            .map(|face| face.into_iter().map(|corner| corners[corner]).collect());
    let proven = nodes.all.len() <= MOST_NODES
        && polygons_with_area().all(|polygon| polygon.regular)
        && ExtentProof { nodes, polygons, faces, sides: Vec::new() }.encloses(0);
    proven.then_some(bounds)
}

struct ExtentProof<'a> {
    nodes: &'a Nodes,
    polygons: &'a [Polygon],
    faces: [Outline; 6],
    /// The planes that bound the present node, facing into it, and moved out by the tolerance.
    sides: Vec<Plane>,
}

impl ExtentProof<'_> {
    /// A leaf is convex, so it lies within the box if it has a point there and meets no face.
    fn encloses(&mut self, index: u32) -> bool {
        match self.nodes.get(index).map(|node| &node.kind) {
            None | Some(NodeKind::Leaf { solid: false, .. }) => true,
            Some(&NodeKind::Leaf { start, end, .. }) => {
                let listed = self.nodes.listed(start, end).iter().take(MOST_NODES);
                listed
                    .map(|&one| &self.polygons[one as usize])
                    .any(|one| self.meets(one.corners().collect()))
                    && !self.faces.iter().any(|face| self.meets(face.clone()))
            }
            Some(&NodeKind::Split { plane, positive, negative }) => {
                plane.normal.length() < 2.0
                    && [(plane, positive), (plane.times(-1.0), negative)].into_iter().all(
                        |(side, child)| {
                            self.sides.push(Plane { d: side.d + TOLERANCE, ..side });
                            let enclosed = self.encloses(child);
                            self.sides.pop();
                            enclosed
                        },
                    )
            }
        }
    }

    /// Whether any of an outline is within the present node.
    fn meets(&self, outline: Outline) -> bool {
        let clip =
            |rest: Outline, side| Some(in_front(&rest, side)).filter(|kept| !kept.is_empty());
        self.sides.iter().try_fold(outline, clip).is_some()
    }
}
