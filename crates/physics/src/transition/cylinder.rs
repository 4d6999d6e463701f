//! How a cylinder obstacle responds. Its rim is square, and creatures' cylinders can be stood on.

use crate::Vec3;

use super::objects::first_not_clear;
use super::{Insert, Transition};
use crate::math::{Cylinder, EPSILON, Plane, flat_dot, unit};
use crate::obstacle::Obstacle;
use crate::trace::{Answer, Event, Feature};

/// One cylinder of an obstacle, seen from the mover.
struct CylinderTest<'o> {
    cylinder: Cylinder,
    obstacle: &'o Obstacle,
    /// The axis and a centre meet within this horizontal distance.
    reach: f32,
    /// From its base to the mover's lower centre.
    to_lower: Vec3,
}

impl CylinderTest<'_> {
    /// Whether a sphere whose centre is `z` above the base is level with some of it.
    #[inline]
    fn spans(&self, z: f32, radius: f32) -> bool {
        let half = self.cylinder.height * 0.5;
        (radius - EPSILON) + half >= (half - z).abs()
    }

    /// Whether a centre this far from the base is horizontally clear of it.
    #[inline]
    fn is_beside(&self, from_base: Vec3) -> bool {
        self.reach * self.reach < flat_dot(from_base, from_base)
    }
}

/// Whether the mover came at the side, the top or the bottom, judged from where it was.
struct Approach {
    normal: Vec3,
    /// False if it came from beside and also from above or below, and so may have hit either.
    definite: bool,
}

impl<const TRACED: bool> Transition<'_, TRACED> {
    pub(super) fn test_cylinders(&mut self, obstacle: &Obstacle, passable: bool) -> Answer {
        first_not_clear(obstacle.cylinders(self.landblock()).enumerate().map(
            |(index, cylinder)| {
                let reach = (cylinder.radius - EPSILON) + self.mover.radius();
                let to_lower = self.check.centres[0] - cylinder.base;
                let test = CylinderTest { cylinder, obstacle, reach, to_lower };
                let meets = |&i: &usize| {
                    let from_base = self.check.centres[i] - cylinder.base;
                    !test.is_beside(from_base) && test.spans(from_base.z, self.mover.radius_of(i))
                };
                let Some(sphere) = (0..self.mover.sphere_count).find(meets) else {
                    return Answer::Clear;
                };
                self.trace(|t| Event::Touched {
                    surface: obstacle.surface(),
                    feature: Feature::Cylinder(index),
                    normal: t
                        .approach(&test, sphere, sphere)
                        .map_or(Vec3::ZERO, |from| from.normal),
                });
                let answer = self.meet_cylinder(&test, sphere, passable);
                self.work.met_nothing = false;
                answer
            },
        ))
    }

    fn meet_cylinder(&mut self, test: &CylinderTest, sphere: usize, passable: bool) -> Answer {
        let work = &self.work;
        if passable || work.insert == Insert::Placement || work.seeking_support && !work.probing {
            return Answer::Blocked;
        } else if work.probing {
            return self.step_onto_cylinder(test);
        } else if work.landing.is_some() {
            return self.land_on_cylinder(test);
        }
        let (grounded, clipped) = (self.found.grounded, self.mover.is_path_clipped());
        if !grounded && clipped && sphere == 1 {
            return Answer::Clear;
        }
        // On the ground, ACE judges even the upper sphere's approach by where the lower one is.
        let now = if grounded { 0 } else { sphere };
        let Some(approach) = self.approach(test, sphere, now) else { return Answer::Blocked };
        let rise = (self.mover.radius() + test.cylinder.height) - test.to_lower.z;
        if grounded && (sphere == 1 || self.mover.step_up < rise) {
            self.slide(approach.normal, sphere)
        } else if grounded {
            // The normal is already in the landblock's axes, yet the game turns it again.
            self.step_up(test.obstacle.position().rotation.rotate(approach.normal))
        } else if !clipped && sphere == 0 {
            self.begin_landing(approach.normal);
            Answer::Adjusted
        } else if self.mover.is_perfect_clip() {
            self.stop_at_cylinder(test, sphere, &approach)
        } else {
            self.deflect(approach.normal);
            Answer::Blocked
        }
    }

    /// Compares where `sphere` was with where the sphere `now` is.
    fn approach(&self, test: &CylinderTest, sphere: usize, now: usize) -> Option<Approach> {
        let was = self.current.centres[sphere] - test.cylinder.base;
        let climb = (self.check.centres[now] - test.cylinder.base).z - was.z;
        if !test.is_beside(was) {
            let normal = if climb <= 0.0 { Vec3::Z } else { Vec3::NEG_Z };
            return Some(Approach { normal, definite: true });
        }
        let definite = test.spans(was.z, self.mover.radius_of(sphere)) || climb.abs() <= EPSILON;
        Some(Approach { normal: unit(was.with_z(0.0))?, definite })
    }

    fn step_onto_cylinder(&mut self, test: &CylinderTest) -> Answer {
        let (depth, radius) =
            (self.work.probe_height * self.work.interpolation, self.mover.radius());
        let lift = (test.cylinder.height + radius) - test.to_lower.z;
        let Some(left) = self.remaining_after(lift / depth).filter(|_| depth.abs() >= EPSILON)
        else {
            return Answer::Blocked;
        };
        let top = Plane { normal: Vec3::Z, d: -(self.check.centres[0].z + (lift - radius)) };
        // ACE leaves the plane's cell as it was.
        let (surface, cell) = (test.obstacle.surface(), self.found.contact.cell);
        self.rest_on_round_shape(surface, top, cell, left, Vec3::new(0.0, 0.0, lift))
    }

    fn land_on_cylinder(&mut self, test: &CylinderTest) -> Answer {
        let (back, radius) = (-self.travel(0), self.mover.radius());
        if back.z.abs() < EPSILON {
            return Answer::Blocked;
        }
        let share = ((test.cylinder.height + radius) - test.to_lower.z) / back.z;
        let by = back * share;
        if test.is_beside(by + test.to_lower) {
            return Answer::Clear;
        }
        let Some(left) = self.remaining_after(share) else { return Answer::Blocked };
        let top = Plane { normal: Vec3::Z, d: -((self.check.centres[0].z + by.z) - radius) };
        self.rest_on_round_shape(test.obstacle.surface(), top, Some(self.check_cell()), left, by)
    }

    /// Moves the mover back to the point of impact, measured from its lower sphere's last place.
    fn stop_at_cylinder(
        &mut self,
        test: &CylinderTest,
        sphere: usize,
        approach: &Approach,
    ) -> Answer {
        let (start, now) = (self.current.centres[0], self.check.centres[sphere]);
        let travel = self.crossing() + (now - start);
        let impact = self.impact(test, travel, self.mover.radius_of(sphere), approach);
        let Some((time, normal)) = impact.filter(|(time, _)| (0.0..=1.0).contains(time)) else {
            return Answer::Blocked;
        };
        let backwards = !approach.definite && !self.rules.exact_cylinder_impact;
        self.shift((start + travel * if backwards { -time } else { time }) - now);
        self.deflect(normal);
        Answer::Adjusted
    }

    /// The share of `travel` after which the cylinder is hit, and its normal there.
    fn impact(
        &self,
        test: &CylinderTest,
        travel: Vec3,
        radius: f32,
        approach: &Approach,
    ) -> Option<(f32, Vec3)> {
        let (start, base) = (self.current.centres[0], test.cylinder.base);
        let (was, clearance) = (start - base, test.reach + EPSILON);
        let (a, b) = (flat_dot(travel, travel), -flat_dot(travel, was));
        let outside = f64::from(flat_dot(was, was)) - f64::from(clearance * clearance);
        let radicand = f64::from(b * b) - outside * f64::from(a);
        let root = radicand.sqrt() as f32;
        let side_time =
            (f64::from(if b - root < 0.0 { root + b } else { b - root }) / f64::from(a)) as f32;
        let side = |time: f32| (time, (((travel * time + start) - base) / clearance).with_z(0.0));
        if approach.definite && approach.normal.z == 0.0 {
            return (radicand >= 0.0 && a >= EPSILON).then(|| side(side_time));
        }
        if travel.z.abs() < EPSILON {
            return None;
        }
        // In the doubtful case ACE uses the travel where the height belongs.
        let height =
            if approach.definite || self.rules.exact_cylinder_impact { was.z } else { travel.z };
        let (time, cap) = if travel.z > 0.0 {
            (-((height + radius) / travel.z), Vec3::NEG_Z)
        } else {
            (((radius + test.cylinder.height) - height) / travel.z, Vec3::Z)
        };
        let at_cap = travel * time + was;
        if approach.definite {
            Some((time, approach.normal))
        } else if flat_dot(at_cap, at_cap) < clearance * clearance {
            Some((time, cap))
        } else {
            (a >= EPSILON)
                .then(|| side(if radicand >= 0.0 && a > EPSILON { side_time } else { time }))
        }
    }
}
