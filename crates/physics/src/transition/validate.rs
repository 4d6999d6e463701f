//! Accepting or undoing a sub-step, and what follows for the mover's footing.

use crate::Vec3;

use super::Transition;
use crate::body::WALKABLE_Z;
use crate::math::{EPSILON, Plane, unit};
use crate::profile::State;
use crate::trace::{Answer, ContactSource, Event};

impl<const TRACED: bool> Transition<'_, TRACED> {
    #[inline]
    pub(super) fn validate(&mut self, answer: Answer) {
        let accepted = answer == Answer::Clear;
        if !accepted || self.work.deflected {
            self.found.hit = self.work.obstruction.or(self.found.hit);
        }
        let progressed = if accepted { self.advance() } else { self.undo() };
        // A mover that has touched a wall keeps to its line for the rest of the sweep.
        if let Some(normal) = self.found.collision_normal {
            self.found.sliding_normal =
                Some(unit(normal).map_or(Vec3::ZERO, |_| normal.with_z(0.0)));
        }
        if self.mover.profile.state.contains(State::GRAVITY) && !self.mover.is_viewer() {
            self.count_stationary_fall(progressed);
        }
        self.update_footing();
        self.trace(|_| Event::SubStepEnded { accepted });
    }

    /// Returns whether the mover got anywhere.
    #[inline]
    fn advance(&mut self) -> bool {
        let (from, to) = (&self.current.spot.position, &self.check.spot.position);
        let progressed = from.cell != to.cell || !from.origin.abs_diff_eq(to.origin, EPSILON);
        self.accept();
        self.reset(self.check.spot);
        progressed
    }

    /// Returns whether this counts as progress, as it does for a walker that keeps its ground.
    fn undo(&mut self) -> bool {
        let last = self.found.last_known;
        let gap = last.plane.distance(self.current.centres[0]).abs();
        let keeps_ground = last.valid && self.mover.radius() + EPSILON > gap;
        self.found.stopped |= last.valid;
        if keeps_ground {
            self.take_contact(last.plane, last.cell, last.water, ContactSource::LastKnown);
        }
        self.found.collision_normal.get_or_insert(Vec3::Z);
        self.reset(self.current.spot);
        self.list_cells();
        keeps_ground && self.found.on_walkable
    }

    /// A body wedged where nothing counts as ground must not fall on the spot for ever.
    #[inline]
    fn count_stationary_fall(&mut self, progressed: bool) {
        self.found.stationary = if progressed { 0 } else { (self.found.stationary + 1).min(3) };
        if self.found.stationary == 3 {
            let floor = Plane { normal: Vec3::Z, d: self.mover.radius() - self.check.centres[0].z };
            self.take_contact(floor, Some(self.check_cell()), false, ContactSource::Wedged);
            if !self.found.grounded {
                self.deflect(Vec3::Z);
                self.found.hit_environment = true;
            }
        }
    }

    #[inline]
    fn update_footing(&mut self) {
        let found = &mut self.found;
        found.grounded = found.contact.valid;
        found.on_walkable = found.grounded && found.contact.plane.normal.z >= WALKABLE_Z;
        if found.grounded {
            found.last_known = found.contact;
        }
        found.last_known.valid = found.grounded;
    }
}
