//! Which of a tree's polygons lie near a box, from six look-ups.

use glam::Vec3Swizzles;

use crate::Vec3;
use crate::math::{Bounds, nearest_whole};

/// A set of polygons, in which those whose indices differ by a multiple of [`GROUPS`] share a bit.
pub(super) type Groups = u64;
pub(super) const GROUPS: usize = Groups::BITS as usize;

#[inline(always)]
pub(super) fn group_of(polygon: usize) -> Groups {
    1 << (polygon % GROUPS)
}

/// Slabs along each axis. The outermost hold no polygon, so a box outside the tree finds none.
const SLABS: usize = 32;

/// Sets of polygons, by where their boxes begin and end.
#[derive(Debug)]
pub(super) struct SlabIndex {
    origin: Vec3,
    per_metre: Vec3,
    /// For each axis and slab, the polygons that begin in or before it.
    begun: [[Groups; SLABS]; 3],
    /// Those that end in or after it.
    unfinished: [[Groups; SLABS]; 3],
}

impl SlabIndex {
    /// From the index and box of each polygon that can be touched.
    pub(super) fn new(boxes: impl Iterator<Item = (usize, Bounds)> + Clone) -> Self {
        let all = boxes.clone().map(|(_, bounds)| bounds).reduce(Bounds::union).unwrap_or_default();
        let width = (all.max - all.min).max(Vec3::splat(0.01)) / (SLABS - 3) as f32;
        let (begun, unfinished) = Default::default();
        let mut slabs =
            Self { origin: all.min - width, per_metre: width.recip(), begun, unfinished };
        for (index, bounds) in boxes {
            let (first, last) = (slabs.slab_of(bounds.min), slabs.slab_of(bounds.max));
            for axis in 0..3 {
                let begun = slabs.begun[axis][first[axis]..].iter_mut();
                let sets = begun.chain(&mut slabs.unfinished[axis][..=last[axis]]);
                sets.for_each(|set| *set |= group_of(index));
            }
        }
        slabs
    }

    #[inline(always)]
    fn slab_of(&self, point: Vec3) -> [usize; 3] {
        let scaled = ((point - self.origin) * self.per_metre).xyzz();
        let [x, y, z, _] = nearest_whole(scaled, (SLABS - 1) as f32);
        [x, y, z].map(|slab| usize::from(slab) % SLABS)
    }

    /// The polygons whose boxes may meet `bounds`.
    #[inline(always)]
    pub(super) fn near(&self, bounds: &Bounds) -> Groups {
        let (first, last) = (self.slab_of(bounds.min), self.slab_of(bounds.max));
        let along = |axis: usize| self.begun[axis][last[axis]] & self.unfinished[axis][first[axis]];
        along(0) & along(1) & along(2)
    }
}
