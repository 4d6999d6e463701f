//! Cutting a move into sub-steps, and bending each along the ground and the obstacle being followed.

use crate::Vec3;

use super::{Support, Transition};
use crate::body::Body;
use crate::math::{EPSILON, Rotation, unit};
use crate::position::{Position, floor};
use crate::request::SweepMode;
use crate::resolution::Unresolved;
use crate::trace::Event;

/// Rounds of insertion for a sub-step, or for a try of a placement.
pub(super) const ROUNDS: usize = 3;

/// Collision is tested only at discrete places, so a move is cut into pieces of at most a radius.
struct SubSteps {
    count: u32,
    each: Vec3,
    last: Vec3,
}

impl SubSteps {
    #[inline]
    fn even(total: Vec3, radius: f32) -> Self {
        let radii = total.length() / radius;
        if radii > 1.0 {
            let count = floor(-radii).unsigned_abs();
            let each = total * (1.0 / count as f32);
            Self { count, each, last: each }
        } else {
            Self { count: u32::from(total != Vec3::ZERO), each: total, last: total }
        }
    }

    /// A viewer advances by whole radii, and then by what is left.
    fn whole_radii(total: Vec3, radius: f32) -> Self {
        let length = total.length();
        let radii = length / radius;
        let whole = radii as u32;
        let last = (total * (length - radius * whole as f32)) / length;
        let count = if length <= EPSILON { 0 } else { whole.saturating_add(1) };
        Self { count, each: total * (1.0 / radii), last }
    }
}

impl<const TRACED: bool> Transition<'_, TRACED> {
    /// Takes on what a body remembers of its last move.
    #[inline(always)]
    pub(crate) fn seed(&mut self, body: &Body) {
        if let Some(contact) = body.contact {
            let support = Support {
                plane: contact.plane,
                cell: contact.cell,
                water: contact.water,
                valid: true,
            };
            self.found.last_known = support;
            let taking_off = body.velocity.dot(contact.plane.normal) > EPSILON;
            if !taking_off {
                self.found.contact = support;
                self.found.grounded = true;
                self.found.on_walkable = contact.walkable;
            }
        }
        self.found.sliding_normal = body.sliding_normal.map(|n| unit(n).unwrap_or(Vec3::ZERO));
        self.found.stationary = body.stationary.count();
    }

    /// Goes towards `end`, and returns whether there is a result. That may be short of `end`: what a
    /// sub-step loses to an obstacle is lost, and the rest run parallel to the original line.
    #[inline(never)]
    pub(crate) fn sweep(
        &mut self,
        end: &Position,
        most_sub_steps: u32,
    ) -> Result<bool, Unresolved> {
        let begin = self.current.spot.position;
        let (total, radius) = (begin.displacement_to(end), self.mover.radius());
        let steps = if self.mover.is_viewer() {
            SubSteps::whole_radii(total, radius)
        } else {
            SubSteps::even(total, radius)
        };
        if steps.count > most_sub_steps {
            return Ok(false);
        }
        let free_rotate = self.mover.mode.contains(SweepMode::FREE_ROTATE);
        if free_rotate {
            self.current.spot.position.rotation = end.rotation.normalized();
            self.reset(self.current.spot);
            self.current.lower_for_trees = self.check.centres[0];
        }
        if steps.count == 0 {
            self.current.spot.position.rotation = end.rotation.normalized();
            self.list_cells();
        }
        // Sub-steps that repeat are skipped. A trace shows them all, and so checks that.
        let all_alike = !TRACED && free_rotate && !self.mover.is_viewer();
        let (mut k, mut checkpoints) = (0, [None, None]);
        while k < steps.count {
            k += 1;
            let before = self.current.spot.position.origin;
            let wanted = if k == steps.count { steps.last } else { steps.each };
            let offset = self.bend(wanted);
            self.trace(|_| Event::SubStep { wanted, offset });
            if !self.mover.is_viewer() && offset.length_squared() < EPSILON * EPSILON {
                self.trace(|_| Event::Stalled);
                return Ok(k > 1);
            }
            let share = k as f32 / steps.count as f32;
            self.sub_step(
                offset,
                (!free_rotate).then(|| begin.rotation.blend(end.rotation, share)),
            );
            let clipped = self.mover.is_path_clipped() && self.found.collision_normal.is_some();
            if self.found.stationary > 0 || clipped || self.fault.is_some() {
                break;
            }
            let left = steps.count - k;
            if left > 0
                && all_alike
                && self.current.spot.position.origin == before
                && let Some(cycle) = self.cycle(k, &mut checkpoints)
            {
                k += left - left % cycle;
            }
        }
        self.faults().map(|()| true)
    }

    #[inline]
    fn sub_step(&mut self, offset: Vec3, rotation: Option<Rotation>) {
        if let Some(rotation) = rotation {
            self.turn(rotation);
        }
        self.found.sliding_normal = None;
        self.drop_contact();
        self.shift(offset);
        (self.work.obstruction, self.work.deflected) = (None, false);
        let answer = self.insert(ROUNDS);
        self.validate(answer);
    }

    /// Keeps a grounded mover on its ground, and carries a slide from one sub-step to the next.
    #[inline]
    pub(super) fn bend(&mut self, offset: Vec3) -> Vec3 {
        self.found.sliding_normal.take_if(|wall| offset.dot(*wall) >= 0.0);
        let pressed = self.found.sliding_normal;
        if !self.found.contact.valid {
            return pressed.map_or(offset, |wall| offset - wall * offset.dot(wall));
        }
        self.lift_out_of_contact_plane();
        let plane = self.found.contact.plane;
        let (normal, rise) = (plane.normal, offset.dot(plane.normal));
        if let Some(wall) = pressed {
            unit(crate::math::cross(normal, wall))
                .map_or(Vec3::ZERO, |crease| crease * crease.dot(offset))
        } else if rise <= 0.0 {
            offset - normal * rise
        } else if normal.z.abs() <= EPSILON {
            offset
        } else {
            // Downhill keeps its horizontal length. The constant cancels, except for its rounding.
            let per_z = 1.0 / normal.z;
            let height = -((offset.x * normal.x + offset.y * normal.y) + plane.d) * per_z;
            offset.with_z(height - per_z * -plane.d)
        }
    }

    /// Raises a lower sphere that is sunk into dry ground until it only touches.
    #[inline]
    fn lift_out_of_contact_plane(&mut self) {
        let Support { plane, cell: Some(cell), water: false, .. } = self.found.contact else {
            return;
        };
        let radius = self.mover.radius();
        let distance = plane.distance(self.check.centres[0] - self.check_cell().offset_to(cell));
        if distance < radius - EPSILON {
            let lift = (radius - distance) / plane.normal.z;
            if radius > lift.abs() {
                self.shift(Vec3::new(0.0, 0.0, lift));
            }
        }
    }
}
