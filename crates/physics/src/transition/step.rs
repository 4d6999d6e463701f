//! Stepping up and down, which are one operation: put the mover into the ground, and let the shapes
//! lift it out.

use crate::Vec3;

use super::{LANDING_Z, Transition};
use crate::body::WALKABLE_Z;
use crate::trace::{Answer, Event, ProbeKind};

/// How far a mover that is not on walkable ground steps up or down, in metres.
const CREEP: f32 = 0.04;
/// Rounds of insertion for a step probe.
const PROBE_ROUNDS: usize = 5;

/// How far the mover steps, and onto what, given its footing.
pub(super) struct StepLimits {
    up: f32,
    pub(super) down: f32,
    /// The least z of a normal that it steps onto.
    pub(super) least_z: f32,
}

impl<const TRACED: bool> Transition<'_, TRACED> {
    #[inline]
    pub(super) fn step_limits(&self) -> StepLimits {
        if self.found.on_walkable {
            StepLimits { up: self.mover.step_up, down: self.mover.step_down, least_z: WALKABLE_Z }
        } else {
            StepLimits { up: CREEP, down: CREEP, least_z: LANDING_Z }
        }
    }

    /// Climbs the obstacle with this normal, or else slides along it. Every wall that a grounded
    /// mover meets is first tried as a step.
    pub(super) fn step_up(&mut self, normal: Vec3) -> Answer {
        let limits = self.step_limits();
        self.drop_contact();
        self.work.stepping_up = true;
        self.work.allowance = limits.least_z;
        self.save();
        let climbed = self.probe(limits.up, limits.least_z);
        self.work.stepping_up = false;
        self.work.walkable = None;
        if climbed {
            return Answer::Clear;
        }
        self.back_out();
        self.slide(normal, 0)
    }

    /// Pulls a mover that has lost its ground down stairs and slopes. On floors made of polygons
    /// this is how a walker finds its contact plane in every sub-step.
    #[inline]
    pub(super) fn follow_ground(&mut self) -> bool {
        let limits = self.step_limits();
        let found = self.step_down(limits.down, limits.least_z);
        if found {
            self.work.walkable = None;
        }
        found
    }

    /// Saves the check position, and probes for ground within `height` below it.
    #[inline]
    pub(super) fn step_down(&mut self, height: f32, least_z: f32) -> bool {
        self.work.allowance = least_z;
        self.save();
        let (each, count) = self.mover.probe_plan(height);
        (0..count).any(|_| self.probe(each, least_z))
    }

    /// One step probe. It undoes nothing on failure: what it leaves tells the edge rules what lies
    /// below.
    pub(super) fn probe(&mut self, height: f32, least_z: f32) -> bool {
        let up = self.work.stepping_up;
        self.trace(|_| {
            Event::Probe(if up { ProbeKind::StepUp } else { ProbeKind::StepDown }(height))
        });
        self.work.graze = None;
        self.work.probing = true;
        self.work.probe_height = height;
        self.work.interpolation = 1.0;
        if !up {
            self.shift(Vec3::new(0.0, 0.0, -height));
        }
        let answer = self.insert(PROBE_ROUNDS);
        self.work.probing = false;
        let contact = &self.found.contact;
        let found = answer == Answer::Clear
            && (contact.valid && contact.plane.normal.z >= least_z)
            && (!self.mover.edge_slide || up || self.is_supported(least_z))
            && self.confirm(1);
        self.trace(|_| Event::ProbeEnded { found });
        found
    }

    /// Stops a walker from hanging on to a ledge by the rim of its sphere.
    #[inline]
    pub(super) fn is_supported(&mut self, least_z: f32) -> bool {
        let by_corners = self.rules.corners_give_support;
        !self.found.on_walkable
            || (self.work.walkable)
                .is_none_or(|on| on.polygon.supports(&on.sphere, on.pose.up(), by_corners))
            || self.probe_for_support(least_z)
    }

    fn probe_for_support(&mut self, least_z: f32) -> bool {
        self.trace(|_| Event::Probe(ProbeKind::Support));
        let start = self.check.spot;
        if !self.rules.support_probe_keeps_saved_position {
            self.save();
        }
        self.work.allowance = least_z;
        self.work.seeking_support = true;
        self.shift(Vec3::new(0.0, 0.0, -self.mover.probe_plan(self.mover.step_down).0));
        let found = self.insert(1) != Answer::Clear;
        self.work.seeking_support = false;
        self.reset(start);
        self.trace(|_| Event::ProbeEnded { found });
        found
    }
}
