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
struct Search<'a> {
    tree: &'a Tree,
    rules: &'a Rules,
    /// Chooses the sides of splits. It doubles while the sphere is buried away from any polygon.
    radius: f32,
    polygon: Option<&'a Polygon>,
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
        let mut search =
            Search { tree: self, rules, radius: lower_radius, polygon: None, buried: false };
        for round in 0..ROUNDS {
            search.buried = false;
            let Some(overlapping) = spheres.iter().find(|s| search.meets(0, s, centre_test)) else {
                return if round == 0 { PushOut::Clear } else { PushOut::To(spheres[0].centre) };
            };
            let Some(polygon) = search.polygon else {
                search.radius *= 2.0;
                continue;
            };
            let distance = polygon.plane.distance(overlapping.centre);
            let behind = distance <= 0.0;
            let inwards = if rules.push_buried_out_to_front {
                search.buried != behind
            } else {
                search.buried || behind
            };
            let target = if centre_test && inwards { -search.radius } else { search.radius };
            for sphere in spheres.iter_mut() {
                sphere.centre += polygon.plane.normal * (target - distance);
            }
            if rules.push_out_starts_afresh {
                (search.polygon, search.radius) = (None, lower_radius);
            }
        }
        PushOut::Stuck
    }
}

impl Search<'_> {
    fn meets(&mut self, index: u32, sphere: &Sphere, centre_test: bool) -> bool {
        let Some(node) = self.tree.nodes.get(index) else { return false };
        match node.kind {
            NodeKind::Leaf { solid, start, end } => {
                self.buried |= solid && centre_test;
                let touched = (self.tree.leaf(start, end))
                    .find(|polygon| node.bounds.overlaps(sphere) && polygon.touches(sphere));
                self.polygon = touched.or(self.polygon);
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
                if self.polygon.is_some() { self.buried } else { self.meets(far, sphere, false) }
            }
        }
    }
}
