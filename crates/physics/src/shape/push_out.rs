//! Moving a body that appears inside a room's or a building's walls clear of them.

use crate::Vec3;

use super::nodes::NodeKind;
use super::polygon::Polygon;
use super::tree::Tree;
use crate::math::{EPSILON, Sphere};
use crate::rules::Rules;

/// Pushes and widenings before the body is given up as stuck.
const ROUNDS: usize = 20;

/// How a push-out ended.
pub(crate) enum PushOut {
    /// Nothing was overlapped.
    Clear,
    /// It is clear with its lower centre here.
    To(Vec3),
    /// No way out was found.
    Stuck,
}

/// Looks for the polygon to push a sphere out of.
struct Probe<'a> {
    tree: &'a Tree,
    rules: &'a Rules,
    /// Chooses the sides of splits. It doubles while the sphere is buried away from any polygon.
    radius: f32,
    held: Option<&'a Polygon>,
    buried: bool,
}

impl Tree {
    /// Pushes one or two spheres, given in the tree's space, out of it together.
    pub(crate) fn push_out(
        &self,
        spheres: &mut [Sphere],
        centre_test: bool,
        rules: &Rules,
    ) -> PushOut {
        let lower_radius = spheres[0].radius;
        let mut probe =
            Probe { tree: self, rules, radius: lower_radius, held: None, buried: false };
        for round in 0..ROUNDS {
            probe.buried = false;
            let Some(offender) = spheres.iter().find(|s| probe.meets(0, s, centre_test)) else {
                return if round == 0 { PushOut::Clear } else { PushOut::To(spheres[0].centre) };
            };
            let Some(polygon) = probe.held else {
                probe.radius *= 2.0;
                continue;
            };
            let distance = polygon.plane.distance(offender.centre);
            let behind = distance <= 0.0;
            let inwards = if rules.push_buried_out_to_front {
                probe.buried != behind
            } else {
                probe.buried || behind
            };
            let target = if centre_test && inwards { -probe.radius } else { probe.radius };
            for sphere in spheres.iter_mut() {
                sphere.centre += polygon.plane.normal * (target - distance);
            }
            if rules.push_out_starts_afresh {
                (probe.held, probe.radius) = (None, lower_radius);
            }
        }
        PushOut::Stuck
    }
}

impl Probe<'_> {
    fn meets(&mut self, index: u32, sphere: &Sphere, centre_test: bool) -> bool {
        let Some(node) = self.tree.nodes.get(index) else { return false };
        match node.kind {
            NodeKind::Leaf { solid, start, end } => {
                self.buried |= solid && centre_test;
                let touched = (self.tree.leaf(start, end))
                    .find(|polygon| node.bounds.overlaps(sphere) && polygon.touches(sphere));
                self.held = touched.or(self.held);
                touched.is_some() || self.buried
            }
            NodeKind::Split { .. } if !node.bounds.overlaps(sphere) => false,
            NodeKind::Split { plane, positive, negative } => {
                let distance = plane.distance(sphere.centre);
                let reach = self.radius - EPSILON;
                if distance >= reach {
                    return self.meets(positive, sphere, centre_test);
                }
                if distance <= -reach {
                    return self.meets(negative, sphere, centre_test);
                }
                let behind =
                    distance < 0.0 || distance == 0.0 && !self.rules.push_out_starts_afresh;
                let (near, far) = if behind { (negative, positive) } else { (positive, negative) };
                self.meets(near, sphere, centre_test);
                if self.held.is_some() { self.buried } else { self.meets(far, sphere, false) }
            }
        }
    }
}
