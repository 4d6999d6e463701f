//! Four vectors at once, with the same rounding as one at a time.

use glam::{Vec3Swizzles, Vec4};

use crate::Vec3;
use crate::math::Plane;

/// Their x, their y and their z.
#[derive(Clone, Copy, Debug)]
pub(super) struct Four(pub(super) [Vec4; 3]);

impl Four {
    pub(super) fn new(vectors: [Vec3; 4]) -> Self {
        Self([0, 1, 2].map(|axis| Vec4::from(vectors.map(|v| v[axis]))))
    }

    #[inline(always)]
    pub(super) fn splat(v: Vec3) -> Self {
        Self([v.xxxx(), v.yyyy(), v.zzzz()])
    }

    pub(super) fn get(&self, lane: usize) -> Vec3 {
        self.0.map(|axis| axis[lane]).into()
    }

    /// From each of them to `point`.
    #[inline(always)]
    pub(super) fn towards(&self, point: Vec3) -> Self {
        let ([x, y, z], [px, py, pz]) = (self.0, Self::splat(point).0);
        Self([px - x, py - y, pz - z])
    }

    #[inline(always)]
    pub(super) fn dot(&self, other: &Self) -> Vec4 {
        (self.0[0] * other.0[0] + self.0[1] * other.0[1]) + self.0[2] * other.0[2]
    }
}

/// Four planes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FourPlanes {
    normals: Four,
    d: Vec4,
}

impl FourPlanes {
    /// The first four planes. Any that are lacking have every point far in front.
    pub(crate) fn new(planes: &[Plane]) -> Self {
        const FAR_OFF: Plane = Plane { normal: Vec3::ZERO, d: f32::MAX };
        let planes = [0, 1, 2, 3].map(|lane| planes.get(lane).unwrap_or(&FAR_OFF));
        Self { normals: Four::new(planes.map(|p| p.normal)), d: planes.map(|p| p.d).into() }
    }

    #[inline(always)]
    pub(crate) fn distances(&self, point: Vec3) -> Vec4 {
        self.normals.dot(&Four::splat(point)) + self.d
    }
}
