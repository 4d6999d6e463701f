//! Finding where, at or near a spot, a mover fits.

use crate::Vec3;

use super::sweep::ROUNDS;
use super::{Insert, LANDING_Z, Results, Transition};
use crate::math::{EPSILON, Rotation};
use crate::resolution::{Surface, Unresolved};
use crate::trace::{Answer, Event, Stage};

impl<const TRACED: bool> Transition<'_, TRACED> {
    /// Returns whether the mover was placed. One that `may_slide` searches around for a free spot.
    pub(crate) fn place(&mut self, may_slide: bool) -> Result<bool, Unresolved> {
        let placed = self.leave_the_walls() && self.find_free_spot(may_slide) && self.settle();
        self.found.hit = self.work.obstruction;
        self.faults().map(|()| placed)
    }

    /// What the mover is inside, where it stands.
    pub(crate) fn obstruction(&mut self) -> Result<Option<Surface>, Unresolved> {
        self.work.insert = Insert::Placement;
        let blocked = self.insert(ROUNDS) != Answer::Clear;
        self.faults().map(|()| self.work.obstruction.filter(|_| blocked))
    }

    /// Rooms and buildings push the mover out, and terrain lifts it.
    fn leave_the_walls(&mut self) -> bool {
        self.trace(|_| Event::Placing(Stage::LeaveWalls));
        self.work.insert = Insert::InitialPlacement;
        let pass = |t: &mut Self| {
            let home = t.test_home_cell(ROUNDS);
            t.test_cells_after(home)
        };
        let mut answer = pass(self);
        if matches!(answer, Answer::Adjusted | Answer::Slid) {
            answer = pass(self);
        }
        self.accept_if(answer)
    }

    fn accept_if(&mut self, answer: Answer) -> bool {
        let good = answer == Answer::Clear && self.check.spot.in_cell;
        if good {
            self.accept();
        }
        self.trace(|_| Event::SubStepEnded { accepted: good });
        good
    }

    /// Nothing is swept, so a spot beyond a thin wall is good if a listed cell holds it.
    fn find_free_spot(&mut self, may_slide: bool) -> bool {
        self.work.insert = Insert::Placement;
        self.reset(self.current.spot);
        if self.try_spot(may_slide) {
            return true;
        }
        for offset in rings(self.mover.radius()).take_while(|_| may_slide) {
            self.reset(self.current.spot);
            let offset = self.bend(offset);
            if offset.length() >= EPSILON {
                self.shift(offset);
                if self.try_spot(may_slide) || self.fault.is_some() {
                    return self.fault.is_none();
                }
            }
        }
        false
    }

    fn try_spot(&mut self, may_slide: bool) -> bool {
        self.trace(|_| Event::Placing(Stage::TrySpot));
        self.found.sliding_normal = None;
        self.drop_contact();
        let answer = self.insert(ROUNDS);
        let good = self.accept_if(answer);
        if !good && may_slide && self.check.spot.in_cell {
            let forgets = self.rules.placement_forgets_failed_tries;
            if forgets {
                self.found = Results::default();
            }
            if forgets || self.mover.profile.target.is_none() {
                self.scratch.touched.clear();
            }
        }
        good
    }

    /// Drops the mover onto ground within its step-down height. Finding none is no failure.
    fn settle(&mut self) -> bool {
        if !self.mover.is_missile() {
            self.trace(|_| Event::Placing(Stage::Settle));
            self.work.insert = Insert::Transition;
            if !self.step_down(self.mover.step_down, LANDING_Z) {
                self.back_out();
            }
            self.accept();
            self.trace(|_| Event::SubStepEnded { accepted: true });
        }
        self.check.spot.in_cell
    }
}

/// Offsets to try, in rings from the nearest out: north first, then clockwise.
fn rings(radius: f32) -> impl Iterator<Item = Vec3> {
    /// Bounds the search to 32,000 tries. ACE's grows without limit as the radius shrinks.
    const LEAST_SPACING: f32 = 0.02;
    let (reach, spacing, rings) = if radius < 0.125 {
        let spacing = radius.max(LEAST_SPACING);
        (2.0, spacing, (4.0 / spacing) * 0.5)
    } else {
        let spacing = radius.max(0.48);
        (4.0, spacing, 4.0 / spacing)
    };
    let count = if rings <= 1.0 { 0.0 } else { rings.ceil() };
    let gap = reach / count;
    let growth = (std::f64::consts::PI * f64::from(gap) / f64::from(spacing)) as f32;
    let (mut distance, mut half_count) = (0.0, 0.0_f32);
    (0..count as u32).flat_map(move |_| {
        distance += gap;
        half_count += growth;
        let spots = 2 * half_count.ceil() as u32;
        (0..spots).map(move |spot| {
            let heading = (360.0 / spots as f32) * spot as f32;
            Rotation::IDENTITY.turned_to(heading).axes().y * distance
        })
    })
}
