//! The steps of a ghost in the air, and what comes of meeting something there.

use footfall_physics::{Body, Resolution, Unresolved, Vec3};

use super::{HEADINGS, Lattice, Node, State, Steps};
use crate::geometry::shapes::Build;
use crate::geometry::support::on_any_of;
use crate::report::REPORT_INTERVAL;
use crate::way::explored::Launch;
use crate::way::problem::{ArcCause, Problem};

/// The share of its energy that a body keeps in a bounce off ground that it could stand on.
const KEPT_ON_WALKABLE: f32 = 0.7;

impl Lattice<'_, '_> {
    pub(super) fn fly(
        &mut self,
        node: &Node,
        launch: &Launch,
        steps: Steps,
    ) -> Result<(), Unresolved> {
        let roofed = self.step(node, launch, [0, 0, 1], steps)?;
        let floored = self.step(node, launch, [0, 0, -1], steps)?;
        self.finish(node, floored, steps)?;
        for [x, y] in HEADINGS {
            // A slanting step is needed only where neither way round its corner is free.
            if self.step(node, launch, [x, y, 0], steps)? {
                for (needed, z) in [(roofed, 1), (floored, -1)] {
                    if needed {
                        self.step(node, launch, [x, y, z], steps)?;
                    }
                }
            }
        }
        if !self.problem.flies_freely() {
            let objects = self.uncertain()?;
            if on_any_of(self.probe, &node.at, &objects)?.is_some() {
                self.step_off(node, node.at, steps);
            }
        }
        Ok(())
    }

    /// Tries one step in the air, unless there is no need. Returns whether something was in the way.
    pub(super) fn step(
        &mut self,
        node: &Node,
        launch: &Launch,
        by: [i16; 3],
        steps: Steps,
    ) -> Result<bool, Unresolved> {
        let point = [0, 1, 2].map(|axis| node.point[axis].saturating_add(by[axis]));
        let offset = self.offset(point);
        let step = offset - self.offset_of(&node.at);
        let length = node.length + step.with_z(0.0).length();
        let is_under_arc = by == [0, 0, -1]
            || self.is_under(launch, offset) && self.is_worth_flying(launch, offset);
        if !is_under_arc || !self.is_in_bounds(offset, length) {
            return Ok(false);
        }
        let (state, lift) = self.state_at(node, launch, point)?;
        let merit = self.merit(state, offset + lift, length);
        if !self.explored.is_news(&state.spot(node.at.cell, point), &merit) {
            return Ok(false);
        }
        match self.probe.fly(Build::Ghost, &node.at, step)? {
            Ok(at) => drop(self.reach(node, at.offset(lift), state, steps)),
            Err(stopped) => {
                self.collide(node, launch, &stopped, steps);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a flight through this place can be part of the way. A client that lands says so within
    /// a second, so on its way to a claim in the air it has not flown far out and run back.
    fn is_worth_flying(&self, launch: &Launch, offset: Vec3) -> bool {
        /// Lattice steps that a step up may take.
        const STRIDE: f32 = 2.5;
        if launch.is_step {
            return (offset - launch.from).with_z(0.0).length() <= STRIDE * self.spacing();
        }
        let Problem { footing, may_jump, may_land, .. } = *self.problem;
        footing.is_some()
            || may_jump
            || launch.may_end
            || self.is_in_circle(offset, if may_land { REPORT_INTERVAL / 2.0 } else { 0.0 })
    }

    /// Adds what may come of meeting something in the air: a landing, a throw, or both.
    fn collide(&mut self, node: &Node, launch: &Launch, stopped: &Resolution, steps: Steps) {
        stopped.hit.into_iter().for_each(|surface| steps.blocked_by(surface));
        if self.problem.flies_freely() {
            return;
        }
        let (Body { position, contact, .. }, z) = (stopped.body, node.at.origin.z);
        let ground = contact.filter(|ground| ground.walkable);
        if let Some(ground) = ground {
            self.reach(node, position, State::OnFoot(ground), steps);
        }
        let normal = contact.map(|contact| contact.plane.normal).or(stopped.collision_normal);
        let arc = launch.arc_at(self.offset_of(&node.at));
        let may_rise = self.lies_ahead(self.offset_of(&node.at));
        let thrown = normal
            .filter(|_| may_rise || !launch.is_step)
            .and_then(|normal| arc.thrown(z, normal, may_rise));
        if let Some(mut arc) = thrown.filter(|arc| z <= arc.energy) {
            if ground.is_some() {
                arc.energy = (z + KEPT_ON_WALKABLE * (arc.energy - z)).max(arc.apex);
            }
            self.launch(node, node.at, arc, launch.arc_cause.max(ArcCause::Thrown), steps);
        }
    }
}
