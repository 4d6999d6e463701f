//! Keeps NaN and infinity out of physics.

use footfall_physics::{Cylinder, Frame, Plane, Rotation, Sphere, Vec3};

use crate::error::{Damage, damage};

pub(super) trait Finite: Sized {
    fn all_finite(&self) -> bool;

    /// The value itself, unless a number in it is NaN or infinite. `what` names it for the error.
    fn finite(self, what: &str) -> Result<Self, Damage> {
        if self.all_finite() { Ok(self) } else { Err(damage!("{what} is not a finite number")) }
    }
}

impl Finite for f32 {
    fn all_finite(&self) -> bool {
        self.is_finite()
    }
}

impl Finite for Vec3 {
    fn all_finite(&self) -> bool {
        self.is_finite()
    }
}

impl Finite for Frame {
    fn all_finite(&self) -> bool {
        let Rotation { w, x, y, z } = self.rotation;
        self.origin.is_finite() && [w, x, y, z].all_finite()
    }
}

impl Finite for Plane {
    fn all_finite(&self) -> bool {
        self.normal.is_finite() && self.d.is_finite()
    }
}

impl Finite for Sphere {
    fn all_finite(&self) -> bool {
        self.centre.is_finite() && self.radius.is_finite()
    }
}

impl Finite for Cylinder {
    fn all_finite(&self) -> bool {
        self.base.is_finite() && [self.radius, self.height].all_finite()
    }
}

impl<T: Finite> Finite for Vec<T> {
    fn all_finite(&self) -> bool {
        self.iter().all(T::all_finite)
    }
}

impl<T: Finite, const N: usize> Finite for [T; N] {
    fn all_finite(&self) -> bool {
        self.iter().all(T::all_finite)
    }
}
