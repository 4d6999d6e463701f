//! A room's planes in landblock coordinates, four at a time, for answers that are nearly exact.
//!
//! The game takes each point into the room's space, and its rounding decides points on a plane. So
//! these answer only when a point is further than [`Planes::doubt`] from the deciding distance.

use glam::Vec4;

use crate::Vec3;
use crate::math::{Plane, Sphere};
use crate::shape::{FourPlanes, Pose};

#[derive(Debug)]
pub(crate) struct Planes {
    first: FourPlanes,
    others: Box<[FourPlanes]>,
    /// Metres: more than a distance here can differ from the game's.
    doubt: f32,
}

impl Planes {
    /// From planes in landblock coordinates, of a room that stands at `origin`.
    pub(crate) fn new(planes: &[Plane], origin: Vec3) -> Self {
        // Rounding grows with the coordinates, by a few parts in ten million for each operation.
        let sound = planes.iter().all(|plane| plane.normal.length() < 2.0 && plane.d.is_finite());
        let doubt = if sound { 0.002 + origin.abs().element_sum() * 4e-6 } else { f32::INFINITY };
        let others = planes.chunks(4).skip(1).map(FourPlanes::new).collect();
        Self { first: FourPlanes::new(planes), others, doubt }
    }

    /// Only the first four.
    pub(crate) fn first_four(&self) -> Self {
        Self { others: Box::default(), ..*self }
    }

    /// A bit for each of four planes that some sphere, grown by `margin`, may not be wholly above.
    #[inline(always)]
    fn near<const N: usize>(&self, four: &FourPlanes, spheres: &[Sphere; N], margin: f32) -> u32 {
        let mut least = Vec4::MAX;
        for sphere in spheres {
            least = least.min(four.distances(sphere.centre) - sphere.radius);
        }
        (!least.cmpgt(Vec4::splat(margin + self.doubt))).bitmask()
    }

    /// Whether [`Self::for_each_near`] would visit nothing.
    #[inline(always)]
    pub(crate) fn none_near<const N: usize>(&self, spheres: &[Sphere; N], margin: f32) -> bool {
        self.near(&self.first, spheres, margin) == 0
            && self.others.iter().all(|four| self.near(four, spheres, margin) == 0)
    }

    /// Visits the index of each plane that some sphere, grown by `margin`, may not be wholly above.
    #[inline(always)]
    pub(crate) fn for_each_near<const N: usize>(
        &self,
        spheres: &[Sphere; N],
        margin: f32,
        mut visit: impl FnMut(usize),
    ) {
        let (mut four, mut group) = (&self.first, 0);
        loop {
            let mut near = self.near(four, spheres, margin);
            while near != 0 {
                visit(4 * group + near.trailing_zeros() as usize);
                near &= near - 1;
            }
            let Some(next) = self.others.get(group) else { break };
            (four, group) = (next, group + 1);
        }
    }

    /// Whether the spheres, grown by `margin`, are all wholly below one of the first four planes.
    #[inline(always)]
    pub(crate) fn first_exclude_all<const N: usize>(
        &self,
        spheres: &[Sphere; N],
        margin: f32,
    ) -> bool {
        let mut top = Vec4::MIN;
        for sphere in spheres {
            top = top.max(self.first.distances(sphere.centre) + sphere.radius);
        }
        top.cmplt(Vec4::splat(-margin - self.doubt)).any()
    }

    /// Whether the least distance is above `threshold`, or `None` if it is too close to say.
    #[inline(always)]
    pub(crate) fn all_above(&self, point: Vec3, threshold: f32) -> Option<bool> {
        let mut least = self.first.distances(point);
        let mut others = self.others.iter();
        while !least.cmplt(Vec4::splat(threshold - self.doubt)).any() {
            let Some(four) = others.next() else {
                return least.cmpgt(Vec4::splat(threshold + self.doubt)).all().then_some(true);
            };
            least = least.min(four.distances(point));
        }
        Some(false)
    }
}

/// A plane of a room's space, in the coordinates of its landblock.
pub(crate) fn in_landblock(pose: &Pose, local: &Plane) -> Plane {
    let normal = pose.inward.unrotate(local.normal);
    Plane { normal, d: local.d - normal.dot(pose.frame.origin) }
}
