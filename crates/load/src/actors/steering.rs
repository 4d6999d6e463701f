//! Which way a mover wants to go.

use std::ops::Range;

use footfall_engine::host::Doorway;
use footfall_physics::{Rotation, Vec3, heading_of, unit};
use rand::RngExt;

use super::Home;

/// Seconds for which a mover holds its course.
const COURSE: Range<f64> = 1.0..4.0;
/// Seconds between turns for home while it is out of its range.
const HOMING: f64 = 0.5;
/// The share of new courses that make for a doorway, where there are any.
const ERRANDS: f64 = 0.5;
/// Metres before a doorway at which a mover lines up with it.
const DOORSTEP: f32 = 1.2;

#[derive(Default)]
pub(super) struct Steering {
    pub(super) facing: Rotation,
    /// The same, as a level unit vector.
    pub(super) ahead: Vec3,
    /// The second at which the course was set, and at which it ends.
    pub(super) since: f64,
    until: f64,
    /// A doorstep to reach, and the way through from it.
    errand: Option<(Vec3, Vec3)>,
}

impl Steering {
    /// Keeps or changes the course of a mover that is `here` in its haunt's coordinates.
    #[inline]
    pub(super) fn steer(&mut self, now: f64, here: Vec3, home: &mut Home) {
        if !home.haunt.is_in_range(here) {
            if now >= self.since + HOMING || self.ahead == Vec3::ZERO {
                let spot = home.any_spot();
                self.set(now, heading_of(home.haunt.local(&spot) - here), home);
            }
        } else if let Some((_, through)) = self.errand.filter(|&(at, _)| self.is_abreast(here, at))
        {
            self.set(now, heading_of(through), home);
        } else if now >= self.until {
            self.choose(now, here, home);
        }
    }

    /// Turns away from an obstacle, which may have a `normal`.
    pub(super) fn recoil(&mut self, now: f64, normal: Option<Vec3>, home: &mut Home) {
        let heading = match normal.and_then(|normal| unit(normal.with_z(0.0))) {
            Some(away) => heading_of(away) + home.dice.random_range(-80.0..80.0),
            None => home.dice.random_range(0.0..360.0),
        };
        self.set(now, heading, home);
    }

    fn is_abreast(&self, here: Vec3, doorstep: Vec3) -> bool {
        (doorstep - here).dot(self.ahead) <= 0.0
    }

    fn choose(&mut self, now: f64, here: Vec3, home: &mut Home) {
        let Some(doorway) = home.dice.random_bool(ERRANDS).then(|| near(here, home)).flatten()
        else {
            let swerve = if self.ahead == Vec3::ZERO { 180.0 } else { 50.0 };
            let heading = self.facing.heading() + home.dice.random_range(-swerve..swerve);
            return self.set(now, heading, home);
        };
        let (sill, axis) = (doorway.at.origin, doorway.at.rotation.rotate(Vec3::Y));
        let through = axis * (sill - here).dot(axis).signum();
        let doorstep = sill - through * DOORSTEP;
        self.set(now, heading_of(doorstep - here), home);
        (self.errand, self.until) = (Some((doorstep, through)), self.until + COURSE.end);
    }

    fn set(&mut self, now: f64, heading: f32, home: &mut Home) {
        let facing = Rotation::from_heading(heading);
        let until = now + home.dice.random_range(COURSE);
        *self = Self { facing, ahead: facing.rotate(Vec3::Y), since: now, until, errand: None };
    }
}

/// The nearest of a few doorways, picked at random.
fn near(here: Vec3, home: &mut Home) -> Option<Doorway> {
    /// Another storey is this many times as far as it looks.
    const CLIMB: Vec3 = Vec3::new(1.0, 1.0, 10.0);
    let doorways = &home.haunt.locale.doorways;
    let picked = (0..doorways.len().min(16)).map(|_| home.dice.random_range(0..doorways.len()));
    let distance = |&index: &usize| ((doorways[index].at.origin - here) * CLIMB).length() as u32;
    picked.min_by_key(distance).map(|index| doorways[index])
}
