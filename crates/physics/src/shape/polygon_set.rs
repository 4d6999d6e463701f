//! Which of a tree's polygons a sphere touches, found without descending the tree.

use glam::Vec4;

use super::four::FourPlanes;
use super::polygon::{Polygon, Proximity};
use super::slabs::{GROUPS, Groups, SlabIndex, group_of};
use crate::Vec3;
use crate::math::{Bounds, EPSILON, Sphere};

/// Up to this many polygons, trying all their planes is quicker than looking any up.
const MOST_UNINDEXED: usize = 16;

/// A polygon whose normal has a z above this may be ground, if the tree stands upright.
const UPWARD_Z: f32 = 0.05;

#[derive(Debug)]
pub(super) struct PolygonSet {
    pub(super) all: Box<[Polygon]>,
    every: Batches,
    upward: Batches,
}

#[derive(Debug)]
struct Batches {
    /// Most trees have no other.
    first: Batch,
    others: Box<[Batch]>,
}

/// The planes of as many polygons as a word has bits.
#[derive(Debug)]
struct Batch {
    /// Indices into [`PolygonSet::all`].
    polygons: Box<[u32]>,
    bounds: Bounds,
    planes: Box<[FourPlanes]>,
    index: Option<Box<SlabIndex>>,
}

/// A sphere in a tree's space, and the polygons that it touches.
#[derive(Clone, Copy)]
pub(crate) struct Touching<'a> {
    pub(crate) sphere: Sphere,
    pub(super) touched: Groups,
    /// The polygon, if it touches only one.
    pub(super) only: Option<&'a Polygon>,
    /// Whether its centre is well over that one.
    pub(super) over: bool,
}

/// Picks the polygons for which `up · normal` is above `allowance`.
#[derive(Clone, Copy)]
pub(crate) struct GroundFilter {
    pub(crate) up: Vec3,
    pub(crate) allowance: f32,
}

impl GroundFilter {
    #[inline(always)]
    pub(super) fn includes(&self, polygon: &Polygon) -> bool {
        self.up.dot(polygon.plane.normal) > self.allowance
    }

    /// Whether all the polygons that it includes are above [`UPWARD_Z`].
    #[inline(always)]
    fn is_upward(&self) -> bool {
        self.up.abs_diff_eq(Vec3::Z, 0.01) && self.allowance > UPWARD_Z + 0.02
    }
}

impl<'a> Touching<'a> {
    #[inline(always)]
    pub(crate) fn any(&self) -> bool {
        self.touched != 0
    }

    /// Adds what it touches of a batch.
    #[inline(always)]
    fn add(&mut self, batch: &Batch, all: &'a [Polygon], ground: Option<GroundFilter>) {
        if !batch.bounds.meets(&self.sphere.bounds()) {
            return;
        }
        for member in members(batch.planes_crossed(&self.sphere)) {
            let index = batch.polygons[member] as usize;
            let polygon = &all[index];
            let over = match polygon.proximity(&self.sphere) {
                Proximity::OutOfReach => continue,
                _ if ground.is_some_and(|ground| !ground.includes(polygon)) => continue,
                Proximity::Over => true,
                Proximity::AtEdge => false,
            };
            if over || polygon.touches_within_bounds(self.sphere.centre, self.sphere.radius) {
                (self.only, self.over) = ((!self.any()).then_some(polygon), over);
                self.touched |= group_of(index);
            }
        }
    }

    #[inline(never)]
    fn with(mut self, batches: &[Batch], all: &'a [Polygon], ground: Option<GroundFilter>) -> Self {
        batches.iter().for_each(|batch| self.add(batch, all, ground));
        self
    }
}

/// The index of each bit, from the lowest.
#[inline(always)]
fn members(mut set: Groups) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = std::num::NonZeroU64::new(set)?.trailing_zeros();
        set &= set - 1;
        Some(lowest as usize)
    })
}

impl Batch {
    fn new(all: &[Polygon], indices: &[u32]) -> Self {
        let polygons = indices.iter().map(|&index| &all[index as usize]);
        let planes: Vec<_> = polygons.clone().map(Polygon::plane).collect();
        let boxes = polygons.map(|polygon| polygon.bounds);
        Self {
            polygons: indices.into(),
            bounds: boxes.clone().reduce(Bounds::union).unwrap_or_default(),
            planes: planes.chunks(4).map(FourPlanes::new).collect(),
            index: (indices.len() > MOST_UNINDEXED)
                .then(|| Box::new(SlabIndex::new(boxes.enumerate()))),
        }
    }

    /// The polygons nearby whose planes pass through the sphere.
    #[inline(always)]
    fn planes_crossed(&self, sphere: &Sphere) -> Groups {
        let radius = Vec4::splat(sphere.radius - EPSILON);
        let crossed = |four: &FourPlanes| {
            Groups::from(four.distances(sphere.centre).abs().cmple(radius).bitmask())
        };
        let Some(index) = &self.index else {
            return self.planes.iter().rfold(0, |later, four| later << 4 | crossed(four));
        };
        let near = index.near(&sphere.bounds());
        // The first bit of each four that has any polygon near.
        let pairs = near | near >> 1;
        let fours = members((pairs | pairs >> 2) & 0x1111_1111_1111_1111);
        fours.fold(0, |all, first| all | crossed(&self.planes[first / 4]) << first) & near
    }
}

impl Batches {
    fn new(all: &[Polygon], wanted: impl Fn(&Polygon) -> bool) -> Self {
        let indices: Vec<_> =
            (0..).zip(all).filter_map(|(index, one)| wanted(one).then_some(index)).collect();
        let mut batches = indices.chunks(GROUPS).map(|chunk| Batch::new(all, chunk));
        let first = batches.next().unwrap_or_else(|| Batch::new(all, &[]));
        Self { first, others: batches.collect() }
    }
}

impl PolygonSet {
    pub(super) fn new(all: Box<[Polygon]>) -> Self {
        let every = Batches::new(&all, Polygon::has_area);
        let upward = Batches::new(&all, |one| one.has_area() && one.plane.normal.z > UPWARD_Z);
        Self { all, every, upward }
    }

    /// The sphere, and the polygons that it touches. With `ground`, steeper ones are left out.
    #[inline(always)]
    pub(super) fn touching(&self, sphere: Sphere, ground: Option<GroundFilter>) -> Touching<'_> {
        let batches = if ground.is_some_and(|ground| ground.is_upward()) {
            &self.upward
        } else {
            &self.every
        };
        let mut found = Touching { sphere, touched: 0, only: None, over: false };
        found.add(&batches.first, &self.all, ground);
        if batches.others.is_empty() {
            found
        } else {
            found.with(&batches.others, &self.all, ground)
        }
    }

    /// Whether the sphere touches this very polygon, given that it touches one of its group.
    #[inline(always)]
    pub(super) fn confirms(&self, polygon: &Polygon, sphere: &Sphere) -> bool {
        self.all.len() <= GROUPS || polygon.touches(sphere)
    }
}
