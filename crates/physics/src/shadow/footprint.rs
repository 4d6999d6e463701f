//! A cheap test that rules out most of a cell's objects before any exact one.

use crate::Vec3;
use glam::{Vec3Swizzles, Vec4};

use crate::ids::LandblockId;
use crate::math::nearest_whole;
use crate::shape::{Pose, Tree};

/// A rectangle on the ground, in one word.
///
/// Four 15-bit fields hold the west and south edges, and the east and north edges negated, so that
/// a single subtraction compares them all. It may overlap when the shapes do not, never the reverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Footprint(u64);

/// A mover's rectangle, with each edge in the field of the one that it must reach.
#[derive(Clone, Copy)]
pub(crate) struct Probe(u64);

/// Grid lines in a metre. The grid spans ±1,024 m, and anything beyond is taken to be on its rim.
const PER_METRE: f32 = 16.0;
const FIELD_MAX: u16 = 0x7FFF;
/// The spare top bit of each field, which a borrow clears.
const GUARDS: u64 = 0x8000_8000_8000_8000;
/// Metres added all round: far more than the rounding of any exact test.
const MARGIN: f32 = 0.02;

/// The grid lines of x, y, -x and -y, each with `outwards` added.
#[inline]
fn grid_lines(centre: Vec3, outwards: f32) -> u64 {
    let edges = centre.xyxy() * Vec4::new(1.0, 1.0, -1.0, -1.0) + outwards;
    pack(nearest_whole(edges * PER_METRE + f32::from(FIELD_MAX / 2), f32::from(FIELD_MAX)))
}

#[inline]
fn pack(fields: [u16; 4]) -> u64 {
    let [a, b, c, d] = fields.map(u64::from);
    a | b << 16 | c << 32 | d << 48
}

impl Footprint {
    /// Overlaps nothing that lies within the grid.
    const NOWHERE: Self = Self(!GUARDS);
    const EVERYWHERE: Self = Self(0);

    /// The square that holds a disc.
    #[inline]
    pub(crate) fn around(centre: Vec3, radius: f32) -> Self {
        Self(grid_lines(centre, -(radius.abs() + MARGIN)) & !GUARDS)
    }

    /// The ground within which a sphere can come near a posed tree's root.
    pub(crate) fn of_tree(tree: &Tree, pose: &Pose, landblock: LandblockId) -> Self {
        /// "Near" allows ε on a squared distance, which is at most this on the distance.
        const NEAR: f32 = 0.015;
        // A rotation that is not of unit length stretches the tree's space.
        if (pose.frame.rotation.length() - 1.0).abs() > 1e-5 {
            return Self::EVERYWHERE;
        }
        let root = tree.bounds();
        Self::around(pose.to_world(landblock, root.centre), (root.radius + NEAR) * pose.scale)
    }
}

impl FromIterator<Footprint> for Footprint {
    /// The rectangle that holds them all.
    #[inline]
    fn from_iter<I: IntoIterator<Item = Self>>(footprints: I) -> Self {
        let union = |a: Self, b: Self| {
            Self(pack([0, 16, 32, 48].map(|by| ((a.0 >> by) as u16).min((b.0 >> by) as u16))))
        };
        footprints.into_iter().reduce(union).unwrap_or(Self::NOWHERE)
    }
}

impl Probe {
    /// Overlaps everything.
    pub(crate) const EVERYWHERE: Self = Self(u64::MAX);

    /// The square that holds a disc.
    #[inline]
    pub(crate) fn around(centre: Vec3, radius: f32) -> Self {
        Self(grid_lines(centre, radius) | GUARDS)
    }

    #[inline]
    pub(crate) fn overlaps(self, other: Footprint) -> bool {
        self.0.wrapping_sub(other.0) & GUARDS == GUARDS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn overlap(a: (f32, f32, f32), b: (f32, f32, f32)) -> bool {
        Probe::around(Vec3::new(a.0, a.1, 0.0), a.2)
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
        assert!(Probe::EVERYWHERE.overlaps(Footprint::NOWHERE));
        assert!(!Probe::around(Vec3::ZERO, 500.0).overlaps(Footprint::NOWHERE));
    }
}
