//! Keeping only the part of a sub-step that runs along the crease between ground and obstacle.

use crate::Vec3;

use super::Transition;
use crate::math::{EPSILON, unit};
use crate::trace::{Answer, Event};

impl<const TRACED: bool> Transition<'_, TRACED> {
    /// Slides a sphere along an obstacle whose normal need not be of unit length.
    pub(super) fn slide(&mut self, normal: Vec3, sphere: usize) -> Answer {
        if normal == Vec3::ZERO {
            self.shift((self.current.centres[sphere] - self.check.centres[sphere]) * 0.5);
            return Answer::Adjusted;
        }
        self.slide_or(normal, sphere, |t, ground, travel| {
            if normal.dot(ground) >= 0.0 {
                return t.slide_flat(normal, travel);
            }
            // The obstacle and the ground face each other.
            if let Some(back) = unit(-travel) {
                t.deflect(back);
            }
            if t.rules.opposed_surfaces_block { Answer::Blocked } else { Answer::Clear }
        })
    }

    /// Slides along the crease. If obstacle and ground are parallel there is none, and `parallel`
    /// decides, given the ground's normal and the travel so far.
    #[inline]
    pub(super) fn slide_or(
        &mut self,
        normal: Vec3,
        sphere: usize,
        parallel: impl FnOnce(&mut Self, Vec3, Vec3) -> Answer,
    ) -> Answer {
        self.deflect(normal);
        let travel = self.travel(sphere);
        let found = &self.found;
        let ground =
            if found.contact.valid { found.contact } else { found.last_known }.plane.normal;
        let crease = crate::math::cross(normal, ground);
        let answer = if crease.length_squared() < EPSILON {
            parallel(self, ground, travel)
        } else {
            let along = (crease * crease.dot(travel)) * (1.0 / crease.length_squared());
            if along.length_squared() < EPSILON {
                Answer::Blocked
            } else {
                self.shift(along - travel);
                Answer::Slid
            }
        };
        self.trace(|_| Event::Slide(normal, answer));
        answer
    }

    /// Takes away the part of the travel that runs along the normal.
    pub(super) fn slide_flat(&mut self, normal: Vec3, travel: Vec3) -> Answer {
        self.shift(-normal * normal.dot(travel));
        Answer::Slid
    }
}
