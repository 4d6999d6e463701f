//! A cheap test that rules out most of a cell's objects before any exact one.

use glam::Vec3;

use crate::ids::LandblockId;
use crate::shape::{Pose, Tree};

/// A rectangle on the ground, rounded outwards, in one word.
///
/// Four 15-bit fields hold the west and south edges, and the east and north edges negated, so that
/// a single subtraction compares them all. It may overlap when the shapes do not, never the reverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Footprint(u64);

/// Grid lines in a metre. The grid spans ±1,024 m, and anything beyond is taken to be on its rim.
const PER_METRE: f32 = 16.0;
const FIELD_MAX: u64 = 0x7FFF;
/// The spare top bit of each field, which a borrow clears.
const GUARDS: u64 = 0x8000_8000_8000_8000;
/// Metres added all round: far more than the rounding of any exact test.
const MARGIN: f32 = 0.01;

impl Footprint {
    /// Overlaps nothing that lies within the grid.
    pub(crate) const NOWHERE: Self = Self(!GUARDS);
    /// Overlaps everything.
    pub(crate) const EVERYWHERE: Self = Self(0);

    /// The square that holds a disc.
    #[inline]
    pub(crate) fn around(centre: Vec3, radius: f32) -> Self {
        let reach = radius.abs() + MARGIN;
        let edges = [centre.x - reach, centre.y - reach, -centre.x - reach, -centre.y - reach];
        // Rounds down; NaN gives 0, which overlaps everything.
        let line = |edge: f32| ((edge * PER_METRE + 16_384.0) as u16).min(FIELD_MAX as u16);
        Self::from_fields(edges.map(|edge| u64::from(line(edge))))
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

    #[inline]
    fn from_fields([a, b, c, d]: [u64; 4]) -> Self {
        Self(a | b << 16 | c << 32 | d << 48)
    }

    #[inline]
    fn fields(self) -> [u64; 4] {
        [0, 16, 32, 48].map(|shift| self.0 >> shift & FIELD_MAX)
    }

    /// The form in which it is compared with many others.
    #[inline]
    pub(crate) fn probe(self) -> Probe {
        // An edge and the opposite, negated edge add up to at most 0x8000 if they overlap. The
        // complement is one less than that allows, which only a field of 0x7FFF could not make up.
        let opposite = !self.0.rotate_left(32) & !GUARDS;
        let full = (opposite + 0x0001_0001_0001_0001) & GUARDS;
        Probe((opposite + (0x0001_0001_0001_0001 ^ full >> 15)) | GUARDS)
    }
}

impl FromIterator<Footprint> for Footprint {
    /// The rectangle that holds them all.
    #[inline]
    fn from_iter<I: IntoIterator<Item = Self>>(footprints: I) -> Self {
        footprints.into_iter().fold(Self::NOWHERE, |all, one| {
            let (all, one) = (all.fields(), one.fields());
            Self::from_fields(std::array::from_fn(|i| all[i].min(one[i])))
        })
    }
}

/// A footprint turned inside out, for testing others against.
#[derive(Clone, Copy)]
pub(crate) struct Probe(u64);

impl Probe {
    #[inline]
    pub(crate) fn overlaps(self, other: Footprint) -> bool {
        self.0.wrapping_sub(other.0) & GUARDS == GUARDS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn overlap(a: (f32, f32, f32), b: (f32, f32, f32)) -> bool {
        let square = |(x, y, radius)| Footprint::around(Vec3::new(x, y, 0.0), radius);
        square(a).probe().overlaps(square(b))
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
        assert!(Footprint::EVERYWHERE.probe().overlaps(Footprint::NOWHERE));
        assert!(!Footprint::around(Vec3::ZERO, 500.0).probe().overlaps(Footprint::NOWHERE));
    }
}
