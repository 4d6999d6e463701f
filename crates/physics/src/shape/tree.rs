//! A physics BSP tree, and the four basic queries on it.
//!
//! The order of descent is part of the physics: the first or last polygon found supplies the normal.
//! But most spheres touch no polygon that matters, or only one, and then there is no order to follow.

use std::ops::ControlFlow;

use super::coverage::{is_covered, surely_found};
use super::extent::extent;
use super::nodes::{NodeKind, Nodes};
use super::polygon::Polygon;
use super::polygon_set::{GroundFilter, PolygonSet, Touching};
use super::slabs::group_of;
use super::solid::SolidSpace;
use crate::Vec3;
use crate::math::{Bounds, EPSILON, Sphere};
use crate::records;

/// The collision geometry of a room or a mesh.
#[derive(Debug)]
pub struct Tree {
    pub(super) nodes: Nodes,
    polygons: PolygonSet,
    solid: SolidSpace,
    /// A sphere that does not meet this box is clear of the tree, if there is such a box.
    pub(crate) extent: Option<Bounds>,
}

/// What a moving sphere touches.
#[derive(Clone, Copy)]
pub(crate) enum Strike<'a> {
    /// The first polygon that it moves into.
    Struck(&'a Polygon),
    /// The last polygon that it touches, though it moves along or away from them all.
    Grazed(&'a Polygon),
}

impl<'a> Strike<'a> {
    #[inline(always)]
    fn new(polygon: &'a Polygon, movement: Vec3) -> Self {
        if movement.dot(polygon.plane.normal) < 0.0 {
            Self::Struck(polygon)
        } else {
            Self::Grazed(polygon)
        }
    }

    pub(crate) fn polygon(self) -> &'a Polygon {
        let (Self::Struck(polygon) | Self::Grazed(polygon)) = self;
        polygon
    }
}

/// A sphere that has been backed up along its movement.
#[derive(Clone, Copy)]
pub(crate) struct Rest<'a> {
    /// The polygon that it rests on.
    pub(crate) polygon: &'a Polygon,
    pub(crate) centre: Vec3,
    /// The share of the movement that has not been given back.
    pub(crate) interpolation: f32,
}

impl Tree {
    /// Lays a record out for queries, or says why it is not a tree.
    pub(crate) fn new(record: &records::Tree) -> Result<Self, &'static str> {
        let mut polygons: Box<[_]> =
            record.polygons.iter().map(|loop_| Polygon::new(loop_)).collect();
        let nodes = Nodes::new(record, &polygons)?;
        for (index, polygon) in polygons.iter_mut().enumerate() {
            polygon.covered = is_covered(&nodes, index, polygon);
        }
        Ok(Self {
            extent: extent(&nodes, &polygons),
            solid: SolidSpace::new(&nodes),
            nodes,
            polygons: PolygonSet::new(polygons),
        })
    }

    /// The polygons, in stored order.
    pub fn polygons(&self) -> &[Polygon] {
        &self.polygons.all
    }

    /// The root's bounding sphere.
    #[inline]
    pub fn bounds(&self) -> Sphere {
        self.nodes.get(0).map_or_else(Sphere::default, |root| root.bounds)
    }

    pub(crate) fn index_of(&self, polygon: &Polygon) -> Option<usize> {
        self.polygons().iter().position(|own| std::ptr::eq(own, polygon))
    }

    #[inline]
    pub(super) fn leaf(&self, start: u32, end: u32) -> impl Iterator<Item = &Polygon> {
        self.nodes.listed(start, end).iter().map(|&index| &self.polygons.all[index as usize])
    }

    /// A sphere, ready for the queries. None of them finds a polygon that it does not touch.
    #[inline(always)]
    pub(crate) fn touching(&self, sphere: Sphere, ground: Option<GroundFilter>) -> Touching<'_> {
        self.polygons.touching(sphere, ground)
    }

    /// Whether the sphere's centre is in solid space, as [`Self::overlaps`] sees it.
    #[inline(always)]
    pub(crate) fn buries(&self, sphere: &Sphere) -> bool {
        self.solid.buries(&self.nodes, sphere)
    }

    /// Offers `visit` the touched polygons of each leaf that the sphere reaches, positive sides
    /// first. `visit` may move the sphere, and the rest of the descent follows it.
    fn descend<'a>(
        &'a self,
        mut index: u32,
        touching: &mut Touching<'a>,
        visit: &mut impl FnMut(&'a Polygon, &mut Touching<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let matters = |index: u32, touching: &Touching| {
            self.nodes.get(index).filter(|node| node.groups & touching.touched != 0)
        };
        while let Some(node) =
            matters(index, touching).filter(|node| node.bounds.overlaps(&touching.sphere))
        {
            match node.kind {
                NodeKind::Leaf { start, end, .. } => {
                    for &listed in self.nodes.listed(start, end) {
                        if group_of(listed as usize) & touching.touched != 0
                            && let polygon = &self.polygons.all[listed as usize]
                            && self.polygons.confirms(polygon, &touching.sphere)
                        {
                            visit(polygon, touching)?;
                        }
                    }
                    break;
                }
                NodeKind::Split { plane, positive, negative } => {
                    let distance = plane.distance(touching.sphere.centre);
                    let reach = touching.sphere.radius - EPSILON;
                    if distance >= reach {
                        index = positive;
                        continue;
                    }
                    if distance > -reach && matters(positive, touching).is_some() {
                        self.descend(positive, touching, visit)?;
                    }
                    index = negative;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// What the sphere touches, having come by `movement`.
    #[inline(always)]
    pub(crate) fn strike<'a>(
        &'a self,
        touching: &Touching<'a>,
        movement: Vec3,
    ) -> Option<Strike<'a>> {
        match surely_found(touching) {
            Some(polygon) => Some(Strike::new(polygon, movement)),
            None if touching.any() => self.strike_in_order(*touching, movement),
            None => None,
        }
    }

    #[inline(never)]
    fn strike_in_order<'a>(
        &'a self,
        mut touching: Touching<'a>,
        movement: Vec3,
    ) -> Option<Strike<'a>> {
        let mut found = None;
        let _ = self.descend(0, &mut touching, &mut |polygon, _| {
            found = Some(Strike::new(polygon, movement));
            stop_if(matches!(found, Some(Strike::Struck(_))))
        });
        found
    }

    /// Backs the sphere up along `movement` onto each polygon of `ground` that it touches in turn.
    #[inline(always)]
    pub(crate) fn rest<'a>(
        &'a self,
        touching: &Touching<'a>,
        ground: GroundFilter,
        movement: Vec3,
        interpolation: f32,
    ) -> Option<Rest<'a>> {
        if let Some(polygon) = surely_found(touching) {
            if !ground.includes(polygon) {
                return None;
            }
            let (centre, interpolation) =
                polygon.rest(&touching.sphere, movement, interpolation)?;
            let rested = Sphere { centre, radius: touching.sphere.radius };
            if !self.touching(rested, Some(ground)).any() {
                return Some(Rest { polygon, centre, interpolation });
            }
        }
        self.rest_in_order(*touching, ground, movement, interpolation)
    }

    #[inline(never)]
    fn rest_in_order<'a>(
        &'a self,
        mut touching: Touching<'a>,
        ground: GroundFilter,
        movement: Vec3,
        mut interpolation: f32,
    ) -> Option<Rest<'a>> {
        let mut found = None;
        let _ = self.descend(0, &mut touching, &mut |polygon, touching| {
            if ground.includes(polygon)
                && let Some((centre, left)) =
                    polygon.rest(&touching.sphere, movement, interpolation)
            {
                interpolation = left;
                found = Some(Rest { polygon, centre, interpolation });
                *touching =
                    self.touching(Sphere { centre, radius: touching.sphere.radius }, Some(ground));
            }
            stop_if(!touching.any())
        });
        found
    }

    /// Whether the sphere touches a walkable polygon that would also support it.
    pub(crate) fn footing<'a>(
        &'a self,
        touching: &Touching<'a>,
        ground: GroundFilter,
        by_corners: bool,
    ) -> bool {
        let wanted = |polygon: &Polygon| {
            ground.includes(polygon) && polygon.supports(&touching.sphere, ground.up, by_corners)
        };
        if let Some(polygon) = surely_found(touching) {
            return wanted(polygon);
        }
        self.descend(0, &mut touching.clone(), &mut |polygon, _| stop_if(wanted(polygon)))
            .is_break()
    }

    /// Whether the sphere touches a polygon or, with `centre_test`, has its centre in solid space.
    #[inline]
    pub(crate) fn overlaps(&self, touching: &Touching, centre_test: bool) -> bool {
        surely_found(touching).is_some() || self.overlaps_below(0, &touching.sphere, centre_test)
    }

    fn overlaps_below(&self, mut index: u32, sphere: &Sphere, mut centre_test: bool) -> bool {
        while let Some(node) = self.nodes.get(index) {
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

#[inline(always)]
fn stop_if(done: bool) -> ControlFlow<()> {
    if done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
