//! A physics BSP tree, and the four basic queries on it.
//!
//! The order of descent is part of the physics: the first or last polygon found supplies the normal.
//! But most spheres touch no polygon that matters, or only one, and then there is no order to follow.

use std::ops::ControlFlow;

use super::coverage::{is_covered, surely_found};
use super::extent::extent;
use super::nodes::{NodeKind, Nodes};
use super::polygon::Polygon;
use super::polygon_set::{Ground, PolygonSet, Touching};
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
    pub(crate) fn touching(&self, sphere: Sphere, ground: Option<Ground>) -> Touching<'_> {
        self.polygons.touching(sphere, ground)
    }

    /// Whether the sphere's centre is in solid space, as [`Self::overlaps`] sees it.
    #[inline(always)]
    pub(crate) fn buries(&self, sphere: &Sphere) -> bool {
        self.solid.buries(&self.nodes, sphere)
    }

    /// Offers `visit` the touched polygons of each leaf that the sphere reaches, positive sides
    /// first. `visit` may move the sphere, and the rest of the descent follows it.
    fn descend<'a, B>(
        &'a self,
        mut index: u32,
        probe: &mut Touching<'a>,
        visit: &mut impl FnMut(&'a Polygon, &mut Touching<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let matters = |index: u32, probe: &Touching| {
            self.nodes.get(index).filter(|node| node.groups & probe.touched != 0)
        };
        while let Some(node) =
            matters(index, probe).filter(|node| node.bounds.overlaps(&probe.sphere))
        {
            match node.kind {
                NodeKind::Leaf { start, end, .. } => {
                    for &listed in self.nodes.listed(start, end) {
                        if group_of(listed as usize) & probe.touched != 0
                            && let polygon = &self.polygons.all[listed as usize]
                            && self.polygons.confirms(polygon, &probe.sphere)
                        {
                            visit(polygon, probe)?;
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
    #[inline(always)]
    pub(crate) fn strike<'a>(&'a self, probe: &Touching<'a>, movement: Vec3) -> Option<Strike<'a>> {
        match surely_found(probe) {
            Some(polygon) => Some(Strike::new(polygon, movement)),
            None if probe.any() => self.strike_in_order(*probe, movement),
            None => None,
        }
    }

    #[inline(never)]
    fn strike_in_order<'a>(
        &'a self,
        mut probe: Touching<'a>,
        movement: Vec3,
    ) -> Option<Strike<'a>> {
        let mut found = None;
        let _ = self.descend(0, &mut probe, &mut |polygon, _| match found
            .insert(Strike::new(polygon, movement))
        {
            Strike::Struck(_) => ControlFlow::Break(()),
            Strike::Grazed(_) => ControlFlow::Continue(()),
        });
        found
    }

    /// Backs the sphere up along `movement` onto each polygon of `ground` that it touches in turn.
    #[inline(always)]
    pub(crate) fn rest<'a>(
        &'a self,
        probe: &Touching<'a>,
        ground: Ground,
        movement: Vec3,
        interpolation: f32,
    ) -> Option<Rest<'a>> {
        if let Some(polygon) = surely_found(probe).filter(|polygon| ground.includes(polygon)) {
            let (centre, interpolation) = polygon.rest(&probe.sphere, movement, interpolation)?;
            if !self
                .polygons
                .touching(Sphere { centre, radius: probe.sphere.radius }, Some(ground))
                .any()
            {
                return Some(Rest { polygon, centre, interpolation });
            }
        }
        self.rest_in_order(*probe, ground, movement, interpolation)
    }

    #[inline(never)]
    fn rest_in_order<'a>(
        &'a self,
        mut probe: Touching<'a>,
        ground: Ground,
        movement: Vec3,
        mut interpolation: f32,
    ) -> Option<Rest<'a>> {
        let mut found = None;
        let _ = self.descend(0, &mut probe, &mut |polygon, probe| {
            if ground.includes(polygon)
                && let Some((centre, left)) = polygon.rest(&probe.sphere, movement, interpolation)
            {
                interpolation = left;
                found = Some(Rest { polygon, centre, interpolation });
                *probe =
                    self.touching(Sphere { centre, radius: probe.sphere.radius }, Some(ground));
            }
            if probe.any() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        found
    }

    /// Whether the sphere touches a walkable polygon that would also support it.
    pub(crate) fn footing<'a>(
        &'a self,
        probe: &Touching<'a>,
        ground: Ground,
        by_corners: bool,
    ) -> bool {
        let wanted = |polygon: &Polygon| {
            ground.includes(polygon) && polygon.supports(&probe.sphere, ground.up, by_corners)
        };
        let mut stop = |polygon, _: &mut _| {
            if wanted(polygon) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        surely_found(probe)
            .map_or_else(|| self.descend(0, &mut { *probe }, &mut stop).is_break(), wanted)
    }

    /// Whether the sphere touches a polygon or, with `centre_test`, has its centre in solid space.
    #[inline]
    pub(crate) fn overlaps(&self, probe: &Touching, centre_test: bool) -> bool {
        surely_found(probe).is_some()
            || (probe.any() || centre_test) && self.overlaps_below(0, &probe.sphere, centre_test)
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
