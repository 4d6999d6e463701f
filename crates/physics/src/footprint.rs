//! A cheap test that rules out most of a cell's objects before any exact one.

use crate::Vec3;
use glam::{Vec3Swizzles, Vec4};

use crate::ids::LandblockId;
use crate::math::Bounds;
use crate::shape::{Pose, Tree};

/// A rectangle on the ground. It may overlap when the shapes do not, never the reverse.
///
/// It holds the west and south edges, and the east and north edges negated, so that one comparison
/// serves for all four.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Footprint(Vec4);

/// A mover's rectangle, with each edge in the lane of the one that it must reach.
#[derive(Clone, Copy)]
pub(crate) struct MoverFootprint(Vec4);

/// Metres added all round: far more than the rounding of any exact test within [`FARTHEST`].
const MARGIN: f32 = 0.02;
/// An edge that is further out than this many metres is taken to be only that far.
const FARTHEST: f32 = 1024.0;

/// The x, y, -x and -y of a point, each with `outwards` added.
#[inline(always)]
fn edges(centre: Vec3, outwards: Vec4) -> Vec4 {
    let edges = centre.xyxy() * Vec4::new(1.0, 1.0, -1.0, -1.0) + outwards;
    edges.max(Vec4::splat(-FARTHEST)).min(Vec4::splat(FARTHEST))
}

impl Footprint {
    const NOWHERE: Self = Self(Vec4::MAX);
    const EVERYWHERE: Self = Self(Vec4::MIN);

    /// The square that holds a disc.
    #[inline]
    pub(crate) fn around(centre: Vec3, radius: f32) -> Self {
        Self(edges(centre, Vec4::splat(-(radius.abs() + MARGIN))))
    }

    /// The ground within which a sphere can meet a posed tree.
    pub(crate) fn of_tree(tree: &Tree, pose: &Pose, landblock: LandblockId) -> Self {
        /// "Near" allows ε on a squared distance, which is at most this on the distance.
        const NEAR: f32 = 0.015;
        // A rotation that is not of unit length stretches the tree's space.
        if (pose.frame.rotation.length() - 1.0).abs() > 1e-5 {
            return Self::EVERYWHERE;
        }
        let root = tree.bounds();
        let square =
            Self::around(pose.to_world(landblock, root.centre), (root.radius + NEAR) * pose.scale);
        let Some(Bounds { min, max }) = tree.extent else { return square };
        let half = (max - min) * (0.5 * pose.scale.abs());
        let [x, y] = [pose.inward.x, pose.inward.y].map(|axis| axis.abs().dot(half) + MARGIN);
        let rectangle = edges(pose.to_world(landblock, min.midpoint(max)), -Vec4::new(x, y, x, y));
        Self(square.0.max(rectangle))
    }
}

impl FromIterator<Footprint> for Footprint {
    /// The rectangle that holds them all.
    #[inline]
    fn from_iter<I: IntoIterator<Item = Self>>(footprints: I) -> Self {
        footprints.into_iter().fold(Self::NOWHERE, |all, one| Self(all.0.min(one.0)))
    }
}

impl MoverFootprint {
    /// Overlaps everything.
    pub(crate) const EVERYWHERE: Self = Self(Vec4::MAX);

    /// The square that holds a disc.
    #[inline]
    pub(crate) fn around(centre: Vec3, radius: f32) -> Self {
        Self(edges(centre, Vec4::splat(radius)))
    }

    #[inline]
    pub(crate) fn overlaps(self, other: Footprint) -> bool {
        other.0.cmple(self.0).all()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn overlap(a: (f32, f32, f32), b: (f32, f32, f32)) -> bool {
        MoverFootprint::around(Vec3::new(a.0, a.1, 0.0), a.2)
            .overlaps(Footprint::around(Vec3::new(b.0, b.1, 0.0), b.2))
    }

    #[test]
    fn discs_that_touch_overlap_wherever_they_are() {
        for step in -3000..3000 {
            let at = step as f32 * 0.731;
            for (dx, dy) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
                assert!(overlap((at, -at, 0.4), (at + dx, dy - at, 0.6)), "at {at}");
            }
        }
    }

    #[test]
    fn discs_well_apart_do_not() {
        for (dx, dy) in [(1.2, 0.0), (-1.2, 0.0), (0.0, 1.2), (0.0, -1.2)] {
            assert!(!overlap((90.0, -30.0, 0.4), (90.0 + dx, dy - 30.0, 0.6)));
        }
    }

    #[test]
    fn everywhere_overlaps_even_nowhere() {
        assert!(MoverFootprint::EVERYWHERE.overlaps(Footprint::NOWHERE));
        assert!(!MoverFootprint::around(Vec3::ZERO, 500.0).overlaps(Footprint::NOWHERE));
    }
}
