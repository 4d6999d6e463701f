//! A room's planes in landblock coordinates, four at a time, for answers that are nearly exact.
//!
//! The game takes each point into the room's space, and its rounding decides points on a plane. So
//! these answer only when a point is further than [`Planes::doubt`] from the deciding distance.

use crate::Vec3;
use glam::{Vec3Swizzles, Vec4};

use crate::math::Plane;
use crate::shape::Pose;

#[derive(Debug, Default)]
pub(crate) struct Planes {
    /// The x, y and z of four normals, and their constants.
    groups: Box<[[Vec4; 4]]>,
    /// Metres: more than a distance here can differ from the game's.
    pub(crate) doubt: f32,
}

/// Fills a group, and has every point far on its positive side.
const FAR_OFF: Plane = Plane { normal: Vec3::ZERO, d: f32::MAX };

impl Planes {
    /// From planes in landblock coordinates, of a room that stands at `origin`.
    pub(crate) fn new(planes: &[Plane], origin: Vec3) -> Self {
        let groups = planes.chunks(4).map(|chunk| {
            let plane = |i: usize| chunk.get(i).unwrap_or(&FAR_OFF);
            let field = |of: fn(&Plane) -> f32| Vec4::from(std::array::from_fn(|i| of(plane(i))));
            [field(|p| p.normal.x), field(|p| p.normal.y), field(|p| p.normal.z), field(|p| p.d)]
        });
        // Rounding grows with the coordinates, by a few parts in ten million for each operation.
        let sound = planes.iter().all(|plane| plane.normal.length() < 2.0 && plane.d.is_finite());
        let doubt = if sound { 0.002 + origin.abs().element_sum() * 4e-6 } else { f32::INFINITY };
        Self { groups: groups.collect(), doubt }
    }

    #[inline(always)]
    fn distances(&self, point: Vec3) -> impl DoubleEndedIterator<Item = Vec4> {
        let (px, py, pz) = (point.xxxx(), point.yyyy(), point.zzzz());
        self.groups.iter().map(move |&[x, y, z, d]| x * px + y * py + (z * pz + d))
    }

    /// A bit for each of the first 64 planes that a point may be no more than `threshold` above.
    #[inline(always)]
    pub(crate) fn maybe_within(&self, point: Vec3, threshold: f32) -> u64 {
        let clear = Vec4::splat(threshold + self.doubt);
        let near =
            self.distances(point).map(|distances| u64::from((!distances.cmpgt(clear)).bitmask()));
        near.rfold(0, |later, group| later << 4 | group)
    }

    /// Whether the least distance is above `threshold`, or `None` if it is too close to say.
    #[inline(always)]
    pub(crate) fn all_above(&self, point: Vec3, threshold: f32) -> Option<bool> {
        let by = self.distances(point).fold(Vec4::MAX, Vec4::min).min_element() - threshold;
        (by.abs() > self.doubt).then_some(by > 0.0)
    }
}

/// A plane of a room's space, in the coordinates of its landblock.
pub(crate) fn in_landblock(pose: &Pose, local: &Plane) -> Plane {
    let normal = pose.inward.unrotate(local.normal);
    Plane { normal, d: local.d - normal.dot(pose.frame.origin) }
}
