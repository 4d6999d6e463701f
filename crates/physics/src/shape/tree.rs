//! A physics BSP tree, and the four basic queries on it.
//!
//! The order of descent is part of the physics: the first or last polygon found supplies the normal.

use std::ops::ControlFlow;

use crate::Vec3;

use super::Polygon;
use super::slabs::Slabs;
use crate::math::{EPSILON, Plane, Sphere};
use crate::records;

/// The collision geometry of a room or a mesh, laid out flat.
#[derive(Debug)]
pub struct Tree {
    pub(super) nodes: Box<[Node]>,
    /// Every leaf's polygon indices, end to end.
    listed: Box<[u32]>,
    polygons: Box<[Polygon]>,
    slabs: Box<Slabs>,
    has_solid: bool,
}

#[derive(Debug)]
pub(super) struct Node {
    pub(super) bounds: Sphere,
    pub(super) kind: NodeKind,
}

#[derive(Debug)]
pub(super) enum NodeKind {
    Split {
        plane: Plane,
        positive: u32,
        negative: u32,
    },
    /// Its polygons are `listed[start..end]`.
    Leaf {
        solid: bool,
        start: u32,
        end: u32,
    },
}

/// Stands for a leaf with no polygons, which answers no to everything, even if it is solid.
const EMPTY: u32 = u32::MAX;

/// What a moving sphere touches.
#[derive(Clone, Copy)]
pub(crate) enum Strike<'a> {
    /// The first polygon that it moves into.
    Struck(&'a Polygon),
    /// The last polygon that it touches, though it moves along or away from them all.
    Grazed(&'a Polygon),
}

impl<'a> Strike<'a> {
    pub(crate) fn polygon(self) -> &'a Polygon {
        let (Self::Struck(polygon) | Self::Grazed(polygon)) = self;
        polygon
    }
}

/// A sphere being backed up along its movement until it rests on something.
pub(crate) struct Rest {
    pub(crate) sphere: Sphere,
    pub(crate) movement: Vec3,
    pub(crate) up: Vec3,
    pub(crate) allowance: f32,
    pub(crate) interpolation: f32,
}

impl Tree {
    /// Lays a record out for queries, or says why it is not a tree.
    pub(crate) fn new(record: &records::Tree) -> Result<Self, &'static str> {
        let polygons: Box<[_]> = record.polygons.iter().map(|loop_| Polygon::new(loop_)).collect();
        let is_empty = |node: &records::Node| matches!(node, records::Node::Leaf { polygons, .. } if polygons.is_empty());
        let mut kept = 0..;
        let index_of: Vec<u32> = record
            .nodes
            .iter()
            .map(|node| if is_empty(node) { EMPTY } else { kept.next().unwrap_or(EMPTY) })
            .collect();

        let (mut nodes, mut listed) = (Vec::new(), Vec::new());
        for (parent, node) in record.nodes.iter().enumerate().filter(|(_, node)| !is_empty(node)) {
            let child = |index: u32| match index_of.get(index as usize) {
                Some(&kept) if index as usize > parent => Ok(kept),
                _ => Err("a split's child is not among the nodes after it"),
            };
            nodes.push(match *node {
                records::Node::Split { plane, bounds, positive, negative } => {
                    let (positive, negative) = (child(positive)?, child(negative)?);
                    Node { bounds, kind: NodeKind::Split { plane, positive, negative } }
                }
                records::Node::Leaf { solid, bounds, polygons: ref indices } => {
                    let start = listed.len() as u32;
                    for &index in indices {
                        let polygon =
                            polygons.get(index as usize).ok_or("a leaf lists no polygon")?;
                        listed.extend(polygon.has_area().then_some(index));
                    }
                    Node { bounds, kind: NodeKind::Leaf { solid, start, end: listed.len() as u32 } }
                }
            });
        }
        let has_solid =
            nodes.iter().any(|node| matches!(node.kind, NodeKind::Leaf { solid: true, .. }));
        let slabs = Box::new(Slabs::new(&polygons));
        Ok(Self { nodes: nodes.into(), listed: listed.into(), polygons, slabs, has_solid })
    }

    /// The polygons, in stored order.
    pub fn polygons(&self) -> &[Polygon] {
        &self.polygons
    }

    /// The root's bounding sphere.
    #[inline]
    pub fn bounds(&self) -> Sphere {
        self.nodes.first().map_or_else(Sphere::default, |root| root.bounds)
    }

    pub(crate) fn index_of(&self, polygon: &Polygon) -> Option<usize> {
        self.polygons.iter().position(|own| std::ptr::eq(own, polygon))
    }

    #[inline]
    pub(super) fn leaf(&self, start: u32, end: u32) -> impl Iterator<Item = &Polygon> {
        self.listed[start as usize..end as usize].iter().map(|&i| &self.polygons[i as usize])
    }

    /// Whether any of the spheres touches any polygon. If none does, no query finds one.
    #[inline(always)]
    pub(crate) fn is_touched<const N: usize>(&self, spheres: &[Sphere; N]) -> bool {
        let (mut min, mut max) = (Vec3::MAX, Vec3::MIN);
        for sphere in spheres {
            min = min.min(sphere.centre - sphere.radius);
            max = max.max(sphere.centre + sphere.radius);
        }
        for group in self.slabs.near(min, max) {
            for polygon in group.map_while(|index| self.polygons.get(index)) {
                if spheres.iter().any(|sphere| polygon.touches(sphere)) {
                    return true;
                }
            }
        }
        false
    }

    /// Whether the sphere's centre is in solid space, as [`Self::overlaps`] sees it.
    #[inline]
    pub(crate) fn buries(&self, sphere: &Sphere) -> bool {
        let mut index = if self.has_solid { 0 } else { EMPTY };
        while let Some(node) = self.nodes.get(index as usize) {
            index = match node.kind {
                NodeKind::Leaf { solid, .. } => return solid,
                NodeKind::Split { .. } if !node.bounds.overlaps(sphere) => EMPTY,
                NodeKind::Split { plane, negative, .. } if plane.distance(sphere.centre) < 0.0 => {
                    negative
                }
                NodeKind::Split { positive, .. } => positive,
            };
        }
        false
    }

    /// Offers `visit` the polygons of each leaf that the sphere reaches, positive sides first.
    /// `visit` may move the sphere, and the rest of the descent follows it.
    fn descend<'a, B>(
        &'a self,
        mut index: u32,
        sphere: &mut Sphere,
        visit: &mut impl FnMut(&'a Polygon, &mut Sphere) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        while let Some(node) = self.nodes.get(index as usize).filter(|n| n.bounds.overlaps(sphere))
        {
            match node.kind {
                NodeKind::Leaf { start, end, .. } => {
                    return self.leaf(start, end).try_for_each(|polygon| visit(polygon, sphere));
                }
                NodeKind::Split { plane, positive, negative } => {
                    let distance = plane.distance(sphere.centre);
                    let reach = sphere.radius - EPSILON;
                    if distance < reach && distance > -reach && positive != EMPTY {
                        self.descend(positive, sphere, visit)?;
                    }
                    index = if distance >= reach { positive } else { negative };
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// What the sphere touches, having come by `movement`.
    pub(crate) fn strike(&self, mut sphere: Sphere, movement: Vec3) -> Option<Strike<'_>> {
        let mut found = None;
        let _ = self.descend(0, &mut sphere, &mut |polygon, sphere| {
            if polygon.touches(sphere) {
                if movement.dot(polygon.plane.normal) < 0.0 {
                    found = Some(Strike::Struck(polygon));
                    return ControlFlow::Break(());
                }
                found = Some(Strike::Grazed(polygon));
            }
            ControlFlow::Continue(())
        });
        found
    }

    /// Rests the sphere on each walkable polygon that it touches, and returns the last.
    pub(crate) fn rest(&self, rest: &mut Rest) -> Option<&Polygon> {
        let mut found = None;
        let _ = self.descend(0, &mut rest.sphere, &mut |polygon, sphere| {
            if polygon.walkable_touch(sphere, rest.up, rest.allowance)
                && polygon.rest(sphere, rest.movement, &mut rest.interpolation)
            {
                found = Some(polygon);
            }
            ControlFlow::<()>::Continue(())
        });
        found
    }

    /// Whether the sphere touches a walkable polygon that would also support it.
    pub(crate) fn footing(
        &self,
        mut sphere: Sphere,
        up: Vec3,
        allowance: f32,
        by_corners: bool,
    ) -> bool {
        self.descend(0, &mut sphere, &mut |polygon, sphere| {
            if polygon.walkable_touch(sphere, up, allowance)
                && polygon.supports(sphere, up, by_corners)
            {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        })
        .is_break()
    }

    /// Whether the sphere touches a polygon or, with `centre_test`, has its centre in solid space.
    #[inline]
    pub(crate) fn overlaps(&self, sphere: &Sphere, centre_test: bool) -> bool {
        self.overlaps_below(0, sphere, centre_test)
    }

    fn overlaps_below(&self, mut index: u32, sphere: &Sphere, mut centre_test: bool) -> bool {
        while let Some(node) = self.nodes.get(index as usize) {
            match node.kind {
                NodeKind::Leaf { solid, start, end } => {
                    return solid && centre_test
                        || node.bounds.overlaps(sphere)
                            && self.leaf(start, end).any(|polygon| polygon.touches(sphere));
                }
                NodeKind::Split { .. } if !node.bounds.overlaps(sphere) => break,
                NodeKind::Split { plane, positive, negative } => {
                    let distance = plane.distance(sphere.centre);
                    let reach = sphere.radius - EPSILON;
                    if distance < reach && distance > -reach {
                        let behind = distance < 0.0;
                        if self.overlaps_below(positive, sphere, centre_test && !behind) {
                            return true;
                        }
                        centre_test &= behind;
                    }
                    index = if distance >= reach { positive } else { negative };
                }
            }
        }
        false
    }
}
