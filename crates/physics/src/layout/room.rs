//! A room: a convex volume with walls and portals.

use std::sync::Arc;

use crate::Vec3;

use super::opening::RememberedOpenings;
use super::planes::{Planes, in_landblock};
use crate::ids::{CellId, ObjectId};
use crate::math::{Bounds, EPSILON, Plane, Sphere};
use crate::records::{self, Hole, RecordKind};
use crate::shape::{Pose, Tree};

/// Metres that the game adds to a sphere's radius when asking whether it reaches a room.
const REACH_MARGIN: f32 = 0.01;

/// The part of a room that many rooms share.
#[derive(Debug)]
pub(crate) struct RoomShape {
    pub(crate) id: u32,
    /// They face inwards.
    bounding_planes: Box<[Plane]>,
    tree: Tree,
    /// The planes of the drawing polygons, by id.
    drawn: Box<[(u16, Plane)]>,
    portal_polygons: Box<[u16]>,
    /// The middle of each of those polygons, by id.
    portal_middles: Box<[(u16, Vec3)]>,
}

impl RoomShape {
    pub(crate) fn new(record: records::RoomShape) -> Result<Self, &'static str> {
        let openings = record.drawn.iter().filter(|(id, _)| record.portal_polygons.contains(id));
        let middle = |corners: &[Vec3]| corners.iter().sum::<Vec3>() / corners.len().max(1) as f32;
        Ok(Self {
            id: record.id,
            portal_middles: openings.map(|(id, corners)| (*id, middle(corners))).collect(),
            tree: Tree::new(&record.tree)?,
            bounding_planes: record.bounding_planes.into(),
            drawn: record.drawn.iter().map(|(id, loop_)| (*id, Plane::of_polygon(loop_))).collect(),
            portal_polygons: record.portal_polygons.into(),
        })
    }

    fn drawn_plane(&self, id: u16) -> Option<Plane> {
        self.drawn.iter().find(|(own, _)| *own == id).map(|&(_, plane)| plane)
    }
}

/// An indoor cell.
#[derive(Debug)]
pub struct Room {
    pub(crate) id: CellId,
    pub(crate) pose: Pose,
    shape: Arc<RoomShape>,
    /// The shape's bounding planes, for quick answers.
    hull: Planes,
    pub(crate) portals: Box<[Portal]>,
    /// One for each portal, facing this room: a sphere wholly in front of it does not pass.
    thresholds: Planes,
    /// Room numbers.
    pub(crate) visible: Box<[u16]>,
    pub(crate) sees_outdoors: bool,
    pub(crate) restriction: Option<ObjectId>,
    /// Furniture that could not be read, and so might be anywhere in it.
    pub(crate) hole: Option<Box<Hole>>,
    pub(super) openings: RememberedOpenings,
}

/// A copy of four of a room's bounding planes, which rule out most spheres that do not reach it.
#[derive(Debug)]
pub(crate) struct Walls(Planes);

impl Walls {
    /// Those of a room that could be anywhere.
    pub(super) fn unknown() -> Self {
        Self(Planes::new(&[], Vec3::ZERO))
    }

    #[inline(always)]
    pub(crate) fn exclude<const N: usize>(&self, spheres: &[Sphere; N]) -> bool {
        self.0.first_exclude_all(spheres, REACH_MARGIN)
    }
}

/// An opening. Only its plane is ever used, never its outline.
#[derive(Debug)]
pub(crate) struct Portal {
    pub(crate) plane: Plane,
    /// 1 or -1: turns a distance from the plane into one that is positive beyond the portal.
    pub(crate) outward: f32,
    pub(crate) beyond: Beyond,
    polygon: u16,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Beyond {
    Outdoors,
    /// A room in this one's visible list.
    Known(CellId),
    /// The number of a room that is not, and so cannot be reached from here.
    Unknown(u16),
}

impl Room {
    pub(crate) fn new(
        id: CellId,
        record: &records::Room,
        shape: Arc<RoomShape>,
    ) -> Result<Self, Hole> {
        let portal = |portal: &records::Portal| {
            let plane = shape.drawn_plane(portal.polygon).ok_or_else(|| {
                let why =
                    format!("a portal names polygon {}, which its shape lacks", portal.polygon);
                Hole::damaged(RecordKind::EnvCell, id.raw(), why)
            })?;
            let beyond = portal.beyond.map_or(Beyond::Outdoors, |number| {
                let known =
                    id.landblock().cell(number).filter(|_| record.visible.contains(&number));
                known.filter(|cell| cell.is_room()).map_or(Beyond::Unknown(number), Beyond::Known)
            });
            let outward = if portal.faces_room { -1.0 } else { 1.0 };
            Ok(Portal { plane, outward, beyond, polygon: portal.polygon })
        };
        let pose = Pose::new(id.landblock(), record.frame, 1.0);
        let mut hull: Vec<_> =
            shape.bounding_planes.iter().map(|plane| in_landblock(&pose, plane)).collect();
        // Walls go first, since they rule out the most points.
        hull.sort_by(|a, b| a.normal.z.abs().total_cmp(&b.normal.z.abs()));
        Ok(Self {
            id,
            pose,
            hull: Planes::new(&hull, record.frame.origin),
            thresholds: Planes::new(&[], record.frame.origin),
            portals: record.portals.iter().map(portal).collect::<Result<_, Hole>>()?,
            shape,
            visible: record.visible.as_slice().into(),
            sees_outdoors: record.sees_outdoors,
            restriction: record.restriction,
            hole: None,
            openings: RememberedOpenings::default(),
        })
    }

    /// Works out the thresholds, once the rooms beyond the portals are there to be asked.
    pub(super) fn thresholds<'r>(&self, room: impl Fn(CellId) -> Option<&'r Self>) -> Planes {
        let threshold = |portal: &Portal| {
            let outward = in_landblock(&self.pose, &portal.plane).times(portal.outward);
            let Some(beyond) =
                (if let Beyond::Known(cell) = portal.beyond { room(cell) } else { None })
            else {
                return outward.times(-1.0);
            };
            // A known room is judged by its volume, so take the side of it that faces this one. With
            // no sides it is always reached.
            let sides =
                beyond.shape.bounding_planes.iter().map(|side| in_landblock(&beyond.pose, side));
            let facing = |side: &Plane| side.normal.dot(outward.normal);
            let side = sides.max_by(|a, b| facing(a).total_cmp(&facing(b)));
            side.unwrap_or_default().times(-1.0)
        };
        Planes::new(&self.portals.iter().map(threshold).collect::<Vec<_>>(), self.pose.frame.origin)
    }

    pub(super) fn set_thresholds(&mut self, thresholds: Planes) {
        self.thresholds = thresholds;
    }

    /// Whether the spheres are certainly too far from its portals to reach anything through them.
    #[inline(always)]
    pub(crate) fn is_far_from_portals<const N: usize>(&self, spheres: &[Sphere; N]) -> bool {
        self.thresholds.none_near(spheres, REACH_MARGIN)
    }

    /// Visits its portals, less those that the spheres are certainly too far from to reach through.
    #[inline(always)]
    pub(crate) fn for_each_portal_near<const N: usize>(
        &self,
        spheres: &[Sphere; N],
        mut visit: impl FnMut(&Portal),
    ) {
        self.thresholds.for_each_near(
            spheres,
            REACH_MARGIN,
            #[inline(always)]
            |index| {
                if let Some(portal) = self.portals.get(index) {
                    visit(portal);
                }
            },
        );
    }

    /// Its cell id.
    pub fn id(&self) -> CellId {
        self.id
    }

    /// Its floor, walls and ceiling.
    #[inline]
    pub fn tree(&self) -> &Tree {
        &self.shape.tree
    }

    /// Where its tree stands.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// The house that decides who may enter it.
    pub fn restriction(&self) -> Option<ObjectId> {
        self.restriction
    }

    /// The rooms that its portals lead to.
    pub fn neighbours(&self) -> impl Iterator<Item = CellId> {
        self.portals.iter().filter_map(|portal| match portal.beyond {
            Beyond::Known(cell) => Some(cell),
            Beyond::Outdoors | Beyond::Unknown(_) => None,
        })
    }

    /// The middle of each portal in its landblock's coordinates, and the room beyond, or `None` for
    /// the outdoors.
    pub fn doorways(&self) -> impl Iterator<Item = (Vec3, Option<CellId>)> {
        self.portals.iter().filter_map(|portal| {
            let middles = &self.shape.portal_middles;
            let (_, middle) = middles.iter().find(|(id, _)| *id == portal.polygon)?;
            let middle = self.pose.to_world(self.id.landblock(), *middle);
            match portal.beyond {
                Beyond::Outdoors => Some((middle, None)),
                Beyond::Known(cell) => Some((middle, Some(cell))),
                Beyond::Unknown(_) => None,
            }
        })
    }

    /// For each portal whose plane cuts a box in its landblock's coordinates, the room beyond, if it is
    /// known to lead to one.
    pub fn portals_across(&self, bounds: Bounds) -> impl Iterator<Item = Option<CellId>> {
        let corners = bounds.corners().map(|corner| self.pose.map_in(corner));
        self.portals.iter().filter_map(move |portal| {
            let sides = corners.map(|corner| portal.plane.distance(corner) > 0.0);
            let beyond = if let Beyond::Known(cell) = portal.beyond { Some(cell) } else { None };
            (sides.contains(&true) && sides.contains(&false)).then_some(beyond)
        })
    }

    /// Whether one of its portals leads outdoors.
    pub fn has_exit(&self) -> bool {
        self.portals.iter().any(|portal| matches!(portal.beyond, Beyond::Outdoors))
    }

    /// Whether it holds a point, given in its landblock's coordinates.
    #[inline(always)]
    pub fn contains(&self, point: Vec3) -> bool {
        (self.hull.all_above(point, -EPSILON))
            .unwrap_or_else(|| self.least_distance(point) >= -EPSILON)
    }

    /// Its bounding planes in its landblock's coordinates. They face inwards.
    pub(super) fn sides(&self) -> Vec<Plane> {
        self.shape.bounding_planes.iter().map(|side| in_landblock(&self.pose, side)).collect()
    }

    pub(super) fn walls(&self) -> Walls {
        Walls(self.hull.first_four())
    }

    /// Whether any of the spheres may reach into it. Generous near its edges and corners.
    #[inline(always)]
    pub(crate) fn reached_by<const N: usize>(&self, spheres: &[Sphere; N]) -> bool {
        !self.hull.first_exclude_all(spheres, REACH_MARGIN)
            && spheres.iter().any(
                #[inline(always)]
                |sphere| {
                    let reach = -(sphere.radius + REACH_MARGIN);
                    (self.hull.all_above(sphere.centre, reach))
                        .unwrap_or_else(|| self.least_distance(sphere.centre) > reach)
                },
            )
    }

    /// How far inside its bounding planes a point is, with the game's rounding.
    #[cold]
    fn least_distance(&self, point: Vec3) -> f32 {
        let local = self.pose.map_in(point);
        self.shape
            .bounding_planes
            .iter()
            .map(|plane| plane.distance(local))
            .fold(f32::MAX, f32::min)
    }

    /// Whether a box, given in its own space, may reach into it.
    pub(crate) fn reached_by_box(&self, local: &Bounds) -> bool {
        let corners = local.corners();
        let excludes = |plane: &Plane| corners.iter().all(|&c| plane.distance(c) < -EPSILON);
        !self.shape.bounding_planes.iter().any(excludes)
    }

    /// The plane of the `index`th opening of its shape, which need not be its `index`th portal.
    pub(crate) fn opening(&self, index: usize) -> Option<Plane> {
        self.shape.drawn_plane(*self.shape.portal_polygons.get(index)?)
    }
}
