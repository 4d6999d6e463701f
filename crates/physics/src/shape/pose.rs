//! Where a tree stands, and the way into and out of its space.

use crate::Vec3;

use crate::ids::LandblockId;
use crate::math::{Axes, Frame, Plane};

/// The place and scale of a room or of one part of an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub(crate) landblock: LandblockId,
    pub(crate) frame: Frame,
    /// The landblock's axes, seen from here.
    pub(crate) inward: Axes,
    pub(crate) scale: f32,
    pub(crate) inverse_scale: f32,
}

impl Pose {
    pub(crate) fn new(landblock: LandblockId, frame: Frame, scale: f32) -> Self {
        Self {
            landblock,
            frame,
            inward: frame.rotation.axes().inverse(),
            scale,
            inverse_scale: 1.0 / scale,
        }
    }

    /// A local point, scaled, in the coordinates of `landblock`.
    pub fn to_world(&self, landblock: LandblockId, local: Vec3) -> Vec3 {
        self.across(landblock, local * self.scale)
    }

    /// A local point, unscaled, in the coordinates of `landblock`.
    #[inline]
    pub(crate) fn across(&self, landblock: LandblockId, local: Vec3) -> Vec3 {
        landblock.offset_to(self.landblock) + self.frame.map_out(local)
    }

    /// A point of this pose's own landblock in local space, unscaled.
    #[inline]
    pub(crate) fn map_in(&self, point: Vec3) -> Vec3 {
        self.inward.combine(point - self.frame.origin)
    }

    /// A point of `landblock` in local space, at the tree's scale.
    #[inline]
    pub(crate) fn localize(&self, landblock: LandblockId, point: Vec3) -> Vec3 {
        self.map_in(self.landblock.offset_to(landblock) + point) * self.inverse_scale
    }

    /// The landblock's up, in local space.
    #[inline]
    pub(crate) fn up(&self) -> Vec3 {
        self.inward.z
    }

    /// A local direction in the landblock's axes.
    #[inline]
    pub(crate) fn direction(&self, local: Vec3) -> Vec3 {
        self.frame.rotation.rotate(local)
    }

    /// A local plane in the coordinates of `landblock`.
    ///
    /// The game scales the whole constant, so a scaled part's plane has the right normal and lies in
    /// the wrong place. Movers depend on that, and it is kept.
    #[inline]
    pub(crate) fn plane(&self, landblock: LandblockId, local: &Plane) -> Plane {
        let normal = self.direction(local.normal);
        let point = self.across(landblock, local.normal * -local.d);
        Plane { normal, d: -normal.dot(point) * self.scale }
    }
}
