//! How a sphere obstacle responds.
//!
//! As in the game, both of the mover's spheres meet it with the lower one's radius, and the
//! directions from it to the current centres take no account of a change of landblock.

use crate::Vec3;

use super::objects::first_not_clear;
use super::{Insert, Transition};
use crate::math::{EPSILON, Plane, Sphere, flat_dot, unit};
use crate::obstacle::Obstacle;
use crate::profile::State;
use crate::resolution::Surface;
use crate::trace::{Answer, ContactSource, Event, Feature};

/// One sphere of an obstacle, seen from the mover.
struct SphereTest {
    sphere: Sphere,
    surface: Surface,
    /// The centres meet within this distance, and a mover rests at `clearance`.
    reach: f32,
    clearance: f32,
    /// From its centre to the mover's lower one.
    to_lower: Vec3,
}

impl<const TRACED: bool> Transition<'_, TRACED> {
    pub(super) fn test_spheres(&mut self, obstacle: &Obstacle, passable: bool) -> Answer {
        let other = obstacle.profile();
        let standable = !other.kind.is_creature() && !other.state.contains(State::MISSILE);
        first_not_clear(obstacle.spheres(self.landblock()).enumerate().map(|(index, sphere)| {
            let reach = (self.mover.radius() + sphere.radius) - EPSILON;
            let to_lower = self.check.centres[0] - sphere.centre;
            let test = SphereTest {
                sphere,
                surface: obstacle.surface(),
                reach,
                clearance: reach + EPSILON,
                to_lower,
            };
            let meets = |i: &usize| {
                (self.check.centres[*i] - sphere.centre).length_squared() <= reach * reach
            };
            let met_by = (0..self.mover.sphere_count).find(meets);
            if let Some(i) = met_by {
                self.trace(|t| Event::Touched {
                    surface: test.surface,
                    feature: Feature::Sphere(index),
                    normal: (t.current.centres[i] - sphere.centre).normalize_or_zero(),
                });
            }
            let answer = self.meet_sphere(&test, met_by, passable, standable);
            self.work.met_nothing &= met_by.is_none();
            answer
        }))
    }

    /// ACE judges a one-sphere mover that is landing against every sphere in its cells.
    #[inline]
    pub(super) fn lands_on_distant_spheres(&self) -> bool {
        !self.mover.has_upper() && !self.rules.land_only_on_touched_spheres
    }

    #[inline]
    fn meet_sphere(
        &mut self,
        test: &SphereTest,
        met_by: Option<usize>,
        passable: bool,
        standable: bool,
    ) -> Answer {
        let work = &self.work;
        let overlap_only =
            passable || work.insert == Insert::Placement || work.seeking_support && !work.probing;
        let landing = work.landing.is_some() && !overlap_only && !work.probing;
        let Some(sphere) = met_by.or((landing && self.lands_on_distant_spheres()).then_some(0))
        else {
            return Answer::Clear;
        };
        let away = self.current.centres[sphere] - test.sphere.centre;
        if overlap_only {
            Answer::Blocked
        } else if (work.probing || landing) && !standable {
            Answer::Clear
        } else if work.probing {
            self.step_onto_sphere(test)
        } else if landing {
            self.land_on_sphere(test)
        } else if self.found.grounded && sphere == 0 {
            self.walk_into_sphere(test, away)
        } else if self.found.grounded {
            unit(away).map_or(Answer::Blocked, |normal| self.slide(normal, 1))
        } else if self.mover.is_path_clipped() && sphere == 1 {
            Answer::Clear
        } else if self.mover.is_path_clipped() || sphere == 1 {
            self.strike_sphere(test, sphere, away)
        } else {
            unit(away).map_or(Answer::Blocked, |normal| {
                self.begin_landing(normal);
                Answer::Adjusted
            })
        }
    }

    fn walk_into_sphere(&mut self, test: &SphereTest, away: Vec3) -> Answer {
        if self.mover.step_up >= test.clearance - test.to_lower.z {
            // The game does not normalise this one, and its length shows in a failed step's slide.
            return self.step_up(away);
        }
        let Some(normal) = unit(away) else { return Answer::Blocked };
        self.slide_or(normal, 0, |t, ground, travel| {
            if ground.dot(test.to_lower) < 0.0 {
                Answer::Blocked
            } else {
                t.slide_flat(normal, travel)
            }
        })
    }

    /// Lifts the mover straight up until its lower sphere rests on the obstacle.
    fn step_onto_sphere(&mut self, test: &SphereTest) -> Answer {
        let (depth, from) = (self.work.probe_height * self.work.interpolation, test.to_lower);
        let height_squared = test.clearance * test.clearance - flat_dot(from, from);
        // The second happens when only the upper sphere meets it. ACE goes on with NaN.
        if depth.abs() < EPSILON || height_squared < 0.0 {
            return Answer::Blocked;
        }
        let share = (f64::from(height_squared).sqrt() - f64::from(from.z)) as f32 / depth;
        let Some(left) = self.remaining_after(share) else { return Answer::Blocked };
        let lift = depth * share;
        let normal = from.with_z(from.z + lift) * (1.0 / test.clearance);
        let top = normal * test.sphere.radius + test.sphere.centre;
        self.rest_on_sphere(test, normal, top, left, Vec3::new(0.0, 0.0, lift))
    }

    /// Backs the mover up along its sub-step until its lower sphere rests on the obstacle.
    fn land_on_sphere(&mut self, test: &SphereTest) -> Answer {
        let back = -self.travel(0);
        let (a, b) = (back.length_squared(), -back.dot(test.to_lower));
        if a < EPSILON {
            return Answer::Blocked;
        }
        let radicand =
            b * b - (test.to_lower.length_squared() - test.clearance * test.clearance) * a;
        if radicand < 0.0 {
            return Answer::Clear;
        }
        let root = f64::from(radicand).sqrt() + f64::from(b);
        // The game makes this test before dividing by `a`.
        let share = (if root > 1.0 { 2.0 * f64::from(b) - root } else { root }) as f32 / a;
        let Some(left) = self.remaining_after(share) else { return Answer::Blocked };
        let normal = (test.to_lower + back * share) / test.clearance;
        // The game takes the plane through where the mover was before backing up.
        let foot = self.check.centres[0] - normal * self.mover.radius();
        self.rest_on_sphere(test, normal, foot, left, back * share)
    }

    fn rest_on_sphere(
        &mut self,
        test: &SphereTest,
        normal: Vec3,
        through: Vec3,
        left: f32,
        by: Vec3,
    ) -> Answer {
        if normal.z <= self.work.allowance {
            return Answer::Clear;
        }
        let plane = Plane { normal, d: -normal.dot(through) };
        self.rest_on_round_shape(test.surface, plane, Some(self.check_cell()), left, by)
    }

    /// The game marks every plane that comes from a sphere or a cylinder as water.
    pub(super) fn rest_on_round_shape(
        &mut self,
        surface: Surface,
        plane: Plane,
        cell: Option<crate::CellId>,
        left: f32,
        by: Vec3,
    ) -> Answer {
        self.work.interpolation = left;
        self.shift(by);
        self.take_contact(plane, cell, true, ContactSource::Surface(surface));
        Answer::Adjusted
    }

    /// Stops the mover, at the point of impact if it asks for that. ACE gets that time's sign wrong,
    /// and so refuses an approaching mover without a normal.
    fn strike_sphere(&mut self, test: &SphereTest, sphere: usize, away: Vec3) -> Answer {
        if !self.mover.is_perfect_clip() {
            if let Some(normal) = unit(away) {
                self.deflect(normal);
            }
            return Answer::Blocked;
        }
        let travel = self.travel(sphere);
        let (a, b) = (travel.length_squared(), -away.dot(travel));
        let outside = away.length_squared() - test.clearance * test.clearance;
        let radicand = b * b - outside * a;
        if a < EPSILON || outside < EPSILON || radicand < 0.0 {
            return Answer::Blocked;
        }
        let (b, root) = (f64::from(b), f64::from(radicand).sqrt());
        let time = if b - root < 0.0 { b + root } else { b - root } / f64::from(a);
        let exact = self.rules.exact_sphere_impact;
        let time = (if exact { time } else { -time }) as f32;
        if !(EPSILON..=1.0).contains(&time) {
            return Answer::Blocked;
        }
        let back = travel * time - travel;
        let impact = (back + self.check.centres[sphere]) - test.sphere.centre;
        self.deflect(impact * (1.0 / if exact { test.clearance } else { test.reach }));
        self.shift(if exact { back } else { impact });
        Answer::Adjusted
    }
}
