//! Rotations, frames, planes and spheres, in the game's order of operations.
//!
//! A resting mover is only [`EPSILON`] from touching its floor, so rounding decides branches.
//! Formulas here are parenthesised on purpose, and nothing is fused. Rotations have a type of their
//! own because glam's `Quat` reorders and fuses its arithmetic to suit the CPU. Of its SIMD vector's
//! operations only the cross product does, so that is ours too.

use glam::{Vec3Swizzles, Vec4, Vec4Swizzles};
use serde::{Deserialize, Serialize};

use crate::Vec3;

/// The game's general tolerance, in metres. Some rules compare it with squared lengths too.
pub const EPSILON: f32 = 0.0002;

/// `v` scaled to length 1, or `None` if it is shorter than [`EPSILON`].
#[inline]
pub fn unit(v: Vec3) -> Option<Vec3> {
    let length = v.length();
    if length < EPSILON { None } else { Some(v * (1.0 / length)) }
}

/// Each lane rounded to a whole number in `0..=most`, which must be below 2¹⁶. NaN gives some number.
///
/// Adding 2²³ leaves the number in the low bits, which vectorises where a saturating cast does not.
#[inline]
pub(crate) fn nearest_whole(v: Vec4, most: f32) -> [u16; 4] {
    let clamped = v.max(Vec4::ZERO).min(Vec4::splat(most));
    (clamped + 8_388_608.0).to_array().map(|lane| lane.to_bits() as u16)
}

/// The cross product. glam's own fuses on Arm.
#[inline]
pub fn cross(a: Vec3, b: Vec3) -> Vec3 {
    (a * b.yzx() - a.yzx() * b).yzx()
}

/// The dot product of the horizontal parts.
#[inline]
pub(crate) fn flat_dot(a: Vec3, b: Vec3) -> f32 {
    a.x * b.x + a.y * b.y
}

/// A quaternion from an object's axes to its landblock's. An unrotated object faces north (+y).
///
/// Those of the data files are rounded to six digits, and are used as stored.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the components of a quaternion")]
pub struct Rotation {
    pub w: f32,
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl Default for Rotation {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Rotation {
    /// Upright, facing north.
    pub const IDENTITY: Self = Self { w: 1.0, x: 0.0, y: 0.0, z: 0.0 };

    /// Upright, facing `degrees` clockwise from north.
    pub fn from_heading(degrees: f32) -> Self {
        Self::about(Vec3::Z, -radians(degrees))
    }

    /// A turn of `angle` radians, anticlockwise about the unit vector `axis`.
    pub fn about(axis: Vec3, angle: f32) -> Self {
        let (sin, w) = libm::sincosf(angle * 0.5);
        Self { w, x: axis.x * sin, y: axis.y * sin, z: axis.z * sin }
    }

    /// The compass heading of the forward axis, in degrees.
    pub fn heading(self) -> f32 {
        heading_of(self.axes().y)
    }

    /// The Hamilton product `self ⊗ q`: turns by `q`, then by `self`.
    #[inline]
    pub fn times(self, q: Self) -> Self {
        Self::from_lanes(product(self.lanes(), q.lanes()))
    }

    #[inline]
    fn from_lanes(lanes: Vec4) -> Self {
        let [x, y, z, w] = lanes.to_array();
        Self { w, x, y, z }
    }

    #[inline]
    fn lanes(self) -> Vec4 {
        Vec4::new(self.x, self.y, self.z, self.w)
    }

    /// Turns a vector from the object's axes into the landblock's.
    #[inline]
    pub fn rotate(self, v: Vec3) -> Vec3 {
        let conjugate = self.lanes() * Vec4::new(-1.0, -1.0, -1.0, 1.0);
        // The scalar part is 1 rather than 0, as in ACE. It only affects rounding.
        Vec3::from_vec4(product(self.lanes(), product(v.extend(1.0), conjugate)))
    }

    /// The z of four points on the z axis, turned by an upright rotation: what [`Self::rotate`]
    /// gives, with its rounding, and without the terms that are zero.
    #[inline]
    pub(crate) fn upright_heights(self, heights: Vec4) -> Vec4 {
        self.w * (heights * self.w - self.z) + self.z * (self.w + heights * self.z)
    }

    /// The object's axes, seen from the landblock.
    #[inline]
    pub fn axes(self) -> Axes {
        let Self { w, x, y, z } = self;
        let (xx, yy, zz) = (x * x, y * y, z * z);
        let (xy, xz, yz, xw, yw, zw) = (x * y, x * z, y * z, x * w, y * w, z * w);
        Axes {
            x: Vec3::new(1.0 - 2.0 * (yy + zz), 2.0 * (xy + zw), 2.0 * (xz - yw)),
            y: Vec3::new(2.0 * (xy - zw), 1.0 - 2.0 * (zz + xx), 2.0 * (yz + xw)),
            z: Vec3::new(2.0 * (xz + yw), 2.0 * (yz - xw), 1.0 - 2.0 * (yy + xx)),
        }
    }

    #[inline]
    fn dot(self, q: Self) -> f32 {
        (self.x * q.x + self.y * q.y) + (self.z * q.z + self.w * q.w)
    }

    /// The length, which is 1 for a pure rotation.
    #[inline]
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The same rotation at length 1.
    #[inline]
    pub fn normalized(self) -> Self {
        Self::from_lanes(self.lanes() / self.length())
    }

    /// The linear blend towards `q` at `t` in 0..=1, by the shorter way round.
    #[inline]
    pub fn blend(self, q: Self, t: f32) -> Self {
        let (a, b) = (1.0 - t, if self.dot(q) < 0.0 { -t } else { t });
        Self::from_lanes(self.lanes() * a + q.lanes() * b).normalized()
    }

    /// This rotation turned to a compass heading, keeping its tilt as ACE does.
    pub fn turned_to(self, degrees: f32) -> Self {
        let axes = self.axes();
        forward(degrees, axes.y.z + axes.x.z).map_or(self, Self::facing)
    }

    /// This rotation turned to a compass heading as the client does: with its pitch, and no roll.
    pub(crate) fn turned_with_pitch(self, degrees: f32) -> Self {
        let tilted = forward(degrees, self.axes().y.z).map(Self::facing);
        tilted.map_or(self, |Self { w, x, y, z }| Self { w, x: y, y: x, z })
    }

    /// Faces along the unit vector `n`. As in ACE, the tilt is about the landblock's y axis, so it
    /// is not a true pitch.
    pub fn facing(n: Vec3) -> Self {
        let tilt = libm::asin(f64::from(n.z.clamp(-1.0, 1.0))) as f32;
        let (sa, ca) = libm::sincosf(tilt * 0.5);
        let (sg, cg) = libm::sincosf(-radians(compass(n)) * 0.5);
        Self { x: sa * sg, y: sa * cg, z: ca * sg, w: ca * cg }.normalized()
    }
}

/// The Hamilton product of quaternions in the order x, y, z, w.
#[inline]
fn product(p: Vec4, q: Vec4) -> Vec4 {
    ((q * p.w + q.wzyx() * Vec4::new(1.0, -1.0, 1.0, -1.0) * p.x)
        + q.zwxy() * Vec4::new(1.0, 1.0, -1.0, -1.0) * p.y)
        + q.yxwz() * Vec4::new(-1.0, 1.0, 1.0, -1.0) * p.z
}

/// The unit vector along a compass heading that gains `rise` for each metre across.
fn forward(degrees: f32, rise: f32) -> Option<Vec3> {
    let (sin, cos) = libm::sincos(f64::from(radians(degrees)));
    unit(Vec3::new(sin as f32, cos as f32, rise))
}

fn radians(degrees: f32) -> f32 {
    f64::from(degrees).to_radians() as f32
}

fn compass(n: Vec3) -> f32 {
    let angle = libm::atan2(f64::from(n.y), f64::from(n.x)) as f32;
    (450.0 - f64::from(angle).to_degrees() as f32) % 360.0
}

/// The compass heading of `v` in degrees, or 0 if it has next to no horizontal part.
pub fn heading_of(v: Vec3) -> f32 {
    unit(v.with_z(0.0)).map_or(0.0, compass)
}

/// A rotation's three axes, kept so that vectors can be turned back cheaply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    /// The object's right.
    pub x: Vec3,
    /// The object's forward.
    pub y: Vec3,
    /// The object's up.
    pub z: Vec3,
}

impl Axes {
    /// Turns a vector from the landblock's axes into the object's.
    #[inline]
    pub fn unrotate(&self, v: Vec3) -> Vec3 {
        Vec3::new(v.dot(self.x), v.dot(self.y), v.dot(self.z))
    }

    /// The landblock's axes, seen from the object.
    pub(crate) fn inverse(&self) -> Self {
        let row = |i: usize| Vec3::new(self.x[i], self.y[i], self.z[i]);
        Self { x: row(0), y: row(1), z: row(2) }
    }

    /// The vector with these components along the axes.
    #[inline]
    pub(crate) fn combine(&self, v: Vec3) -> Vec3 {
        (self.x * v.xxx() + self.y * v.yyy()) + self.z * v.zzz()
    }
}

/// An origin and a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    /// Where the local origin lies.
    pub origin: Vec3,
    /// How the local axes are turned.
    pub rotation: Rotation,
}

impl Frame {
    /// An unrotated frame.
    pub fn at(origin: Vec3) -> Self {
        Self { origin, rotation: Rotation::IDENTITY }
    }

    /// Maps a local point out.
    #[inline]
    pub fn map_out(&self, local: Vec3) -> Vec3 {
        self.origin + self.rotation.rotate(local)
    }
}

/// The points `p` with `normal · p + d = 0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plane {
    /// Points to the positive side.
    pub normal: Vec3,
    /// The signed distance of the origin.
    pub d: f32,
}

impl Plane {
    /// The plane of a polygon wound anticlockwise seen from the front. NaN if it has no area.
    pub fn of_polygon(corners: &[Vec3]) -> Self {
        let mut sum = Vec3::ZERO;
        for pair in corners.windows(2).skip(1) {
            sum += cross(pair[0] - corners[0], pair[1] - corners[0]);
        }
        let normal = sum / sum.length();
        let total = corners.iter().fold(0.0, |total, &corner| total + normal.dot(corner));
        Self { normal, d: -(total / corners.len() as f32) }
    }

    /// How far `point` is on the positive side.
    #[inline]
    pub fn distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point) + self.d
    }

    /// Both normal and constant multiplied, so that -1 turns it round.
    pub(crate) fn times(&self, factor: f32) -> Self {
        Self { normal: self.normal * factor, d: self.d * factor }
    }

    /// The plane's z over a point.
    pub fn height_at(&self, x: f32, y: f32) -> f32 {
        -(((y * self.normal.y + x * self.normal.x) + self.d) / self.normal.z)
    }
}

/// A centre and a radius.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sphere {
    /// The centre.
    pub centre: Vec3,
    /// The radius.
    pub radius: f32,
}

impl Sphere {
    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds { min: self.centre - self.radius, max: self.centre + self.radius }
    }

    /// Whether the two share more than a point.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        (self.centre - other.centre).length_squared() < reach * reach
    }
}

/// The game's "cylsphere": a flat-ended cylinder that stays upright however its object is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cylinder {
    /// The centre of the base.
    pub base: Vec3,
    /// The radius.
    pub radius: f32,
    /// The height above the base.
    pub height: f32,
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The box that holds only this point.
    #[inline]
    pub fn of_point(point: Vec3) -> Self {
        Self { min: point, max: point }
    }

    /// The smallest box that holds every point, or `None` if there are none.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(Self::of_point).reduce(Self::union)
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The least distance between the two, seen from above.
    #[inline]
    pub fn gap(&self, other: &Self) -> f32 {
        (self.min - other.max).max(other.min - self.max).max(Vec3::ZERO).with_z(0.0).length()
    }

    /// Whether the two share a point.
    #[inline]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// The eight corners, from `min` to `max`.
    pub fn corners(&self) -> [Vec3; 8] {
        let pick =
            |axis: usize, high: usize| if high == 0 { self.min[axis] } else { self.max[axis] };
        std::array::from_fn(|i| Vec3::new(pick(0, i & 4), pick(1, i & 2), pick(2, i & 1)))
    }
}
