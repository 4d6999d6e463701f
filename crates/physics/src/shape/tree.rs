//! A physics BSP tree, and the four basic queries on it.
//!
//! The order of descent is part of the physics: the first or last polygon found supplies the normal.

use std::ops::ControlFlow;

use crate::Vec3;

use super::Polygon;
use super::sieve::{GROUPS, Groups, Sieve, group_of};
use crate::math::{Bounds, EPSILON, Plane, Sphere};
use crate::records;

/// The collision geometry of a room or a mesh, laid out flat.
#[derive(Debug)]
pub struct Tree {
    pub(super) nodes: Box<[Node]>,
    /// Every leaf's polygon indices, end to end.
    listed: Box<[u32]>,
    polygons: Box<[Polygon]>,
    sieve: Sieve,
    has_solid: bool,
}

#[derive(Debug)]
pub(super) struct Node {
    pub(super) bounds: Sphere,
    pub(super) kind: NodeKind,
    /// The polygons listed in it or below it.
    groups: Groups,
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

/// A sphere in a tree's space, and the polygons that it touches.
#[derive(Clone, Copy)]
pub(crate) struct Touching {
    pub(crate) sphere: Sphere,
    pub(crate) touched: Groups,
}

/// A sphere being backed up along its movement until it rests on something.
pub(crate) struct Rest {
    pub(crate) probe: Touching,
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
                    Node { bounds, kind: NodeKind::Split { plane, positive, negative }, groups: 0 }
                }
                records::Node::Leaf { solid, bounds, polygons: ref indices } => {
                    let start = listed.len() as u32;
                    for &index in indices {
                        let polygon =
                            polygons.get(index as usize).ok_or("a leaf lists no polygon")?;
                        listed.extend(polygon.has_area().then_some(index));
                    }
                    let groups =
                        indices.iter().fold(0, |all, &index| all | group_of(index as usize));
                    Node {
                        bounds,
                        kind: NodeKind::Leaf { solid, start, end: listed.len() as u32 },
                        groups,
                    }
                }
            });
        }
        let boxes = polygons.iter().enumerate().filter(|(_, polygon)| polygon.has_area());
        let sieve = Sieve::new(boxes.map(|(index, polygon)| (index, polygon.bounds)));
        let has_solid =
            nodes.iter().any(|node| matches!(node.kind, NodeKind::Leaf { solid: true, .. }));
        for index in (0..nodes.len()).rev() {
            if let NodeKind::Split { positive, negative, .. } = nodes[index].kind {
                let below = |child: u32| nodes.get(child as usize).map_or(0, |node| node.groups);
                nodes[index].groups = below(positive) | below(negative);
            }
        }
        Ok(Self { nodes: nodes.into(), listed: listed.into(), sieve, polygons, has_solid })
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

    /// The polygons whose boxes may meet `bounds`.
    #[inline(always)]
    pub(crate) fn near(&self, bounds: &Bounds) -> Groups {
        self.sieve.near(bounds)
    }

    /// A sphere, ready for the queries. None of them finds a polygon that it does not touch.
    pub(crate) fn probe(&self, sphere: Sphere) -> Touching {
        self.probe_among(self.near(&sphere.bounds()), sphere)
    }

    /// The same, given the polygons near a box that holds the sphere.
    #[inline(always)]
    pub(crate) fn probe_among(&self, mut near: Groups, sphere: Sphere) -> Touching {
        let (bounds, mut touched) = (sphere.bounds(), 0);
        while near != 0 {
            let mut index = near.trailing_zeros() as usize;
            while let Some(polygon) = self.polygons.get(index) {
                if polygon.bounds.meets(&bounds) && polygon.touches(&sphere) {
                    touched |= group_of(index);
                }
                index += GROUPS;
            }
            near &= near - 1;
        }
        Touching { sphere, touched }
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

    /// Offers `visit` the polygons of each leaf that the sphere reaches, positive sides first, and
    /// leaving out branches in which it touches nothing. `visit` may move the sphere, and the rest of
    /// the descent follows it.
    fn descend<'a, B>(
        &'a self,
        mut index: u32,
        probe: &mut Touching,
        visit: &mut impl FnMut(&'a Polygon, &mut Touching) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let matters = |index: u32, probe: &Touching| {
            self.nodes.get(index as usize).filter(|node| node.groups & probe.touched != 0)
        };
        while let Some(node) =
            matters(index, probe).filter(|node| node.bounds.overlaps(&probe.sphere))
        {
            match node.kind {
                NodeKind::Leaf { start, end, .. } => {
                    for &listed in &self.listed[start as usize..end as usize] {
                        if group_of(listed as usize) & probe.touched != 0 {
                            visit(&self.polygons[listed as usize], probe)?;
                        }
                    }
                    break;
                }
                NodeKind::Split { plane, positive, negative } => {
                    let distance = plane.distance(probe.sphere.centre);
                    let reach = probe.sphere.radius - EPSILON;
                    if distance >= reach {
                        index = positive;
                        continue;
                    }
                    if distance > -reach && matters(positive, probe).is_some() {
                        self.descend(positive, probe, visit)?;
                    }
                    index = negative;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// What the sphere touches, having come by `movement`.
    #[inline]
    pub(crate) fn strike(&self, mut probe: Touching, movement: Vec3) -> Option<Strike<'_>> {
        let mut found = None;
        let _ = self.descend(0, &mut probe, &mut |polygon, probe| {
            if polygon.touches(&probe.sphere) {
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
    #[inline]
    pub(crate) fn rest(&self, rest: &mut Rest) -> Option<&Polygon> {
        let mut found = None;
        let _ = self.descend(0, &mut rest.probe, &mut |polygon, probe| {
            if polygon.walkable_touch(&probe.sphere, rest.up, rest.allowance)
                && polygon.rest(&mut probe.sphere, rest.movement, &mut rest.interpolation)
            {
                found = Some(polygon);
                *probe = self.probe(probe.sphere);
            }
            ControlFlow::<()>::Continue(())
        });
        found
    }

    /// Whether the sphere touches a walkable polygon that would also support it.
    pub(crate) fn footing(
        &self,
        mut probe: Touching,
        up: Vec3,
        allowance: f32,
        by_corners: bool,
    ) -> bool {
        self.descend(0, &mut probe, &mut |polygon, Touching { sphere, .. }| {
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
