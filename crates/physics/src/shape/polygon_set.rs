//! Which of a tree's polygons a sphere touches, found without descending the tree.

use glam::Vec4;

use super::four::FourPlanes;
use super::polygon::{Placing, Polygon};
use super::slabs::{GROUPS, Groups, SlabIndex};
use crate::Vec3;
use crate::math::{Bounds, EPSILON, Sphere};

/// Up to this many polygons, trying all their planes is quicker than looking any up.
const MOST_UNINDEXED: usize = 16;

#[derive(Debug)]
pub(super) struct PolygonSet {
    pub(super) all: Box<[Polygon]>,
    first: Batch,
    others: Box<[Batch]>,
}

/// The planes of as many polygons in a row as there are groups.
#[derive(Debug)]
struct Batch {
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
    /// Whether it may also touch polygons that were left out for being steep.
    pub(crate) near_steep: bool,
}

/// Picks the polygons for which `up · normal` is above `allowance`.
#[derive(Clone, Copy)]
pub(crate) struct Ground {
    pub(crate) up: Vec3,
    pub(crate) allowance: f32,
}

impl Ground {
    #[inline(always)]
    pub(super) fn includes(&self, polygon: &Polygon) -> bool {
        self.up.dot(polygon.plane.normal) > self.allowance
    }
}

impl<'a> Touching<'a> {
    #[inline(always)]
    pub(crate) fn any(&self) -> bool {
        self.touched != 0
    }

    #[inline(always)]
    fn add(&mut self, batch: &Batch, polygons: &'a [Polygon], ground: Option<Ground>) {
        if !batch.bounds.meets(&self.sphere.bounds()) {
            return;
        }
        for index in members(batch.planes_crossed(&self.sphere)) {
            let polygon = &polygons[index];
            let placing = polygon.placing(&self.sphere);
            if placing == Placing::OutOfReach {
                continue;
            }
            if ground.is_some_and(|ground| !ground.includes(polygon)) {
                self.near_steep = true;
            } else if placing == Placing::Over
                || polygon.touches_within_bounds(self.sphere.centre, self.sphere.radius)
            {
                (self.only, self.over) =
                    ((!self.any()).then_some(polygon), placing == Placing::Over);
                self.touched |= 1 << index;
            }
        }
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
    fn new(polygons: &[Polygon]) -> Self {
        let planes: Vec<_> = polygons.iter().map(Polygon::plane).collect();
        let boxes = polygons.iter().enumerate().filter(|(_, polygon)| polygon.has_area());
        let boxes = boxes.map(|(index, polygon)| (index, polygon.bounds));
        let bounds = boxes.clone().map(|(_, bounds)| bounds).reduce(Bounds::union);
        let index = (polygons.len() > MOST_UNINDEXED).then(|| Box::new(SlabIndex::new(boxes)));
        Self {
            bounds: bounds.unwrap_or_default(),
            planes: planes.chunks(4).map(FourPlanes::new).collect(),
            index,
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
        let pairs = near | near >> 1;
        let fours = members((pairs | pairs >> 2) & 0x1111_1111_1111_1111);
        fours.fold(0, |all, first| all | crossed(&self.planes[first / 4]) << first) & near
    }
}

impl PolygonSet {
    pub(super) fn new(all: Box<[Polygon]>) -> Self {
        let mut batches = all.chunks(GROUPS).map(Batch::new);
        let first = batches.next().unwrap_or_else(|| Batch::new(&[]));
        Self { first, others: batches.collect(), all }
    }

    /// The sphere, and the polygons that it touches. With `ground`, steeper ones are left out.
    #[inline(always)]
    pub(super) fn touching(&self, sphere: Sphere, ground: Option<Ground>) -> Touching<'_> {
        let mut found = Touching { sphere, touched: 0, only: None, over: false, near_steep: false };
        found.add(&self.first, &self.all, ground);
        if !self.others.is_empty() {
            found = self.touching_in_others(found, ground);
        }
        found
    }

    #[inline(never)]
    fn touching_in_others<'a>(
        &'a self,
        mut found: Touching<'a>,
        ground: Option<Ground>,
    ) -> Touching<'a> {
        for (batch, polygons) in self.others.iter().zip(self.all.chunks(GROUPS).skip(1)) {
            found.add(batch, polygons, ground);
        }
        found
    }

    /// Whether a polygon whose group is touched is itself.
    #[inline(always)]
    pub(super) fn confirms(&self, polygon: &Polygon, sphere: &Sphere) -> bool {
        self.others.is_empty() || polygon.touches(sphere)
    }
}
