//! Which of a tree's polygons lie near a box, from six look-ups.
//!
//! Most tests of a tree touch nothing. This says so for a fraction of the cost of a descent, and the
//! descent, whose order decides the answer, is made only when something is touched.

use std::ops::Range;

use glam::Vec3Swizzles;

use crate::Vec3;

use super::Polygon;
use crate::math::{Bounds, nearest_whole};

/// Slabs along each axis. The outermost hold no polygon, so a box outside the tree finds none.
const SLABS: usize = 32;

/// Sets of polygons, as one bit for each of 64 groups, by where their bounding boxes begin and end.
#[derive(Debug)]
pub(super) struct Slabs {
    origin: Vec3,
    per_metre: Vec3,
    /// For each axis and slab, the groups with a polygon that begins in or before it.
    begun: [[u64; SLABS]; 3],
    /// The groups with one that ends in or after it.
    unfinished: [[u64; SLABS]; 3],
    group_size: usize,
}

impl Slabs {
    pub(super) fn new(polygons: &[Polygon]) -> Self {
        let all =
            polygons.iter().filter_map(Polygon::bounds).reduce(Bounds::union).unwrap_or_default();
        let width = (all.max - all.min).max(Vec3::splat(0.01)) / (SLABS - 3) as f32;
        let mut slabs = Self {
            origin: all.min - width,
            per_metre: width.recip(),
            begun: [[0; SLABS]; 3],
            unfinished: [[0; SLABS]; 3],
            group_size: polygons.len().div_ceil(64).max(1),
        };
        for (index, polygon) in polygons.iter().enumerate() {
            let Some(bounds) = polygon.bounds() else { continue };
            let (first, last) = (slabs.slab_of(bounds.min), slabs.slab_of(bounds.max));
            for axis in 0..3 {
                let begun = slabs.begun[axis][first[axis]..].iter_mut();
                let sets = begun.chain(&mut slabs.unfinished[axis][..=last[axis]]);
                sets.for_each(|set| *set |= 1 << (index / slabs.group_size));
            }
        }
        slabs
    }

    #[inline]
    fn slab_of(&self, point: Vec3) -> [usize; 3] {
        let scaled = ((point - self.origin) * self.per_metre).xyzz();
        let [x, y, z, _] = nearest_whole(scaled, (SLABS - 1) as f32);
        [x, y, z].map(|slab| slab as usize % SLABS)
    }

    /// Ranges of polygon indices, which may run past the last. They hold all that meet the box.
    #[inline]
    pub(super) fn near(&self, min: Vec3, max: Vec3) -> impl Iterator<Item = Range<usize>> {
        let (first, last) = (self.slab_of(min), self.slab_of(max));
        let along = |axis: usize| self.begun[axis][last[axis]] & self.unfinished[axis][first[axis]];
        let mut groups = along(0) & along(1) & along(2);
        std::iter::from_fn(move || {
            let start =
                std::num::NonZeroU64::new(groups)?.trailing_zeros() as usize * self.group_size;
            groups &= groups - 1;
            Some(start..start + self.group_size)
        })
    }
}
