//! The faces near a stride that a body could stand on or glance off.
//!
//! This is a quick bound, for a stride's speed and for claims that are far too high. It says which
//! faces lie within a circle on the map, not whether the body could get to them.

use footfall_physics::{
    Bounds, GRAVITY, LANDBLOCK_SIDE, LandblockId, Obstacle, Plane, Pose, Position, Shape, Tree,
    Unresolved, Vec3, WALKABLE_Z, cross,
};

use super::probe::{Probe, is_fixture, landblocks_around};
use crate::arc::{Arc, LEVEL_Z, WALL_Z};

/// Metres added to a flight's circle, beyond the body's own size, for the curve of a slide.
pub(crate) const CURVE: f32 = 1.5;
/// A wider circle than this, in metres, is taken to hold every kind of face.
const WIDEST: f32 = LANDBLOCK_SIDE / 2.0;

/// The part of a face that lies within the circle. It faces partly upwards.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    /// The least and the greatest z of its normal, which differ for something round.
    normal_z: (f32, f32),
    /// In the coordinates of the circle's landblock, unless it is round.
    plane: Option<Plane>,
    pub(crate) top: f32,
    pub(crate) bottom: f32,
    /// Seen from above, all of it lies within so many metres of this box.
    outline: (Bounds, f32),
    pub(crate) is_terrain: bool,
}

impl Face {
    pub(crate) fn is_steep(&self) -> bool {
        self.normal_z.0 < WALKABLE_Z
    }

    pub(crate) fn is_polygon(&self) -> bool {
        self.plane.is_some()
    }

    pub(crate) fn is_walkable(&self) -> bool {
        self.normal_z.1 >= WALKABLE_Z
    }

    /// The length of its normal's horizontal part, where it is steepest.
    pub(crate) fn tilt(&self) -> f32 {
        let z = self.normal_z.0;
        if z < LEVEL_Z { (1.0 - z * z).sqrt() } else { 0.0 }
    }

    /// The height that a body can reach by glancing off it, given that which all its speed would buy.
    pub(crate) fn lift(&self, energy: f32) -> f32 {
        let share = if self.is_steep() { 1.0 } else { self.tilt() * self.tilt() };
        (self.top + share * (energy - self.top)).min(energy)
    }

    /// The middle and the radius of a disc on the map that holds it, with `margin` metres to spare.
    pub(crate) fn disc(&self, margin: f32) -> (Vec3, f32) {
        let (Bounds { min, max }, beyond) = self.outline;
        (min.midpoint(max), (max - min).with_z(0.0).length() / 2.0 + beyond + margin)
    }

    /// The highest z, within `near` metres of `point` on the map, of a fall that begins on it.
    /// `fall_from` gives the arc from a height. A fall from further up a slope has further to go.
    pub(crate) fn highest_fall_to(
        &self,
        point: Vec3,
        near: f32,
        fall_from: impl Fn(f32) -> Arc,
    ) -> f32 {
        let (bounds, beyond) = self.outline;
        let distance = (bounds.gap(&Bounds::of_point(point)) - beyond - near).max(0.0);
        let ceiling = |top, metres| fall_from(top).after(Vec3::X * metres).ceiling();
        let Some(plane) = self.plane.filter(|_| self.tilt() > 0.0) else {
            return ceiling(self.top, distance);
        };
        let slope = self.tilt() / plane.normal.z;
        let under = plane.height_at(point.x, point.y) + slope * near;
        // The best take-off is where the arc gets as steep as the slope.
        let Arc { speed, fallen, .. } = fall_from(0.0);
        let best = speed * (slope * speed / GRAVITY - fallen);
        let metres = best.min((self.top - under) / slope).max(distance);
        ceiling(self.top.min(under + slope * metres), metres)
    }

    /// The greatest z of its normal where it is too steep to stand on.
    pub(crate) fn gentlest_steep(&self) -> f32 {
        self.normal_z.1.min(WALKABLE_Z)
    }

    /// Whether a body that has left it can be at `point`. It leaves along the plane, and then falls.
    pub(crate) fn aims_at(&self, point: Vec3, margin: f32) -> bool {
        self.plane.is_none_or(|plane| plane.distance(point) <= margin)
    }

    /// The metres by which it lifts a body that has flown `depth` metres into it. Only terrain does.
    pub(crate) fn lift_on_entry(&self, depth: f32) -> f32 {
        let is_cliff = self.is_terrain && self.is_steep();
        if is_cliff {
            (depth * self.tilt() / self.normal_z.0).min(self.top - self.bottom)
        } else {
            0.0
        }
    }

    fn round(middle: Vec3, radius: f32, (bottom, top): (f32, f32)) -> Self {
        let outline = (Bounds::of_point(middle), radius);
        Self { normal_z: (0.0, 1.0), plane: None, top, bottom, outline, is_terrain: false }
    }
}

/// The circle, in the coordinates of one landblock, and the faces found in it.
struct Survey {
    landblock: LandblockId,
    centre: Vec3,
    radius: f32,
    found: Vec<Face>,
}

/// The faces that a flight from `from` to `to` may have met. A bounce turns a body by less than a
/// right angle, so they lie within the circle that has the flight's two ends as diameter.
pub(crate) fn between(
    probe: &Probe,
    from: &Position,
    to: &Position,
) -> Result<Vec<Face>, Unresolved> {
    let half = to.displacement_to(from).with_z(0.0) / 2.0;
    let is_outdoors = !(from.cell.is_room() && to.cell.is_room());
    let radius = half.length() + probe.shapes.radius + CURVE;
    let heights = (from.origin.z.min(to.origin.z), from.origin.z.max(to.origin.z));
    let found = within(probe, &to.offset(half), radius, is_outdoors)?;
    Ok(found.unwrap_or_else(|| vec![Face::round(to.origin + half, radius, heights)]))
}

/// The faces within `radius` of a point, or `None` if that is too wide to look.
pub(crate) fn within(
    probe: &Probe,
    centre: &Position,
    radius: f32,
    is_outdoors: bool,
) -> Result<Option<Vec<Face>>, Unresolved> {
    if radius > WIDEST {
        return Ok(None);
    }
    let landblock = centre.cell.landblock();
    let cell = if is_outdoors { landblock.land_cell(0, 0) } else { centre.cell };
    let centre = Position { cell, ..*centre };
    let mut survey = Survey { landblock, centre: centre.origin, radius, found: Vec::new() };
    for id in landblocks_around(&centre, radius) {
        survey.add_landblock(probe, id, is_outdoors)?;
        let former = probe.view.surroundings.former_objects(id, probe.view.since);
        survey.add_objects(former);
    }
    survey.add_objects(probe.objects_around(&centre, radius)?);
    Ok(Some(survey.found))
}

impl Survey {
    /// For a convex face that is anticlockwise from above, as all that face upwards are.
    fn reaches_outline(&self, corners: &[Vec3]) -> bool {
        corners.iter().zip(corners.iter().cycle().skip(1)).all(|(&from, &to)| {
            let outwards = cross(to - from, Vec3::Z).normalize_or_zero();
            (self.centre - from).dot(outwards) <= self.radius
        })
    }

    fn reaches_circle(&self, centre: Vec3, radius: f32) -> bool {
        (centre - self.centre).with_z(0.0).length() - radius <= self.radius
    }

    fn add_landblock(
        &mut self,
        probe: &Probe,
        id: LandblockId,
        outdoors: bool,
    ) -> Result<(), Unresolved> {
        let (layout, corner) = (probe.layout(id)?, self.landblock.offset_to(id));
        if outdoors {
            for square in id.land_cells().filter_map(|cell| layout.square(cell)) {
                for triangle in square.triangles() {
                    self.add_face(&triangle.map(|point| point + corner), true);
                }
            }
            for building in layout.buildings() {
                building.tree().into_iter().for_each(|tree| self.add_tree(tree, building.pose()));
            }
        }
        layout.rooms().for_each(|room| self.add_tree(room.tree(), room.pose()));
        layout.obstacles().for_each(|obstacle| self.add_obstacle(obstacle));
        Ok(())
    }

    fn add_objects(&mut self, objects: Vec<&Obstacle>) {
        objects.into_iter().filter(|one| is_fixture(one)).for_each(|one| self.add_obstacle(one));
    }

    fn add_obstacle(&mut self, obstacle: &Obstacle) {
        match obstacle.shape() {
            Shape::Parts => obstacle.trees().for_each(|(_, tree, pose)| self.add_tree(tree, pose)),
            Shape::Cylinders => {
                for post in obstacle.cylinders(self.landblock) {
                    if self.reaches_circle(post.base, post.radius) {
                        let top = post.base.z + post.height;
                        let lid = Face::round(post.base, post.radius, (top, top));
                        self.found.push(Face { normal_z: (1.0, 1.0), ..lid });
                    }
                }
            }
            Shape::Spheres => {
                for ball in obstacle.spheres(self.landblock) {
                    if self.reaches_circle(ball.centre, ball.radius) {
                        let heights = (ball.centre.z, ball.centre.z + ball.radius);
                        self.found.push(Face::round(ball.centre, ball.radius, heights));
                    }
                }
            }
        }
    }

    fn add_tree(&mut self, tree: &Tree, pose: &Pose) {
        let (bounds, landblock) = (tree.bounds(), self.landblock);
        let centre = pose.to_world(landblock, bounds.centre);
        let radius =
            centre.distance(pose.to_world(landblock, bounds.centre + Vec3::X * bounds.radius));
        if self.reaches_circle(centre, radius) {
            let mut corners = Vec::new();
            for polygon in tree.polygons() {
                corners.clear();
                corners.extend(polygon.corners().map(|corner| pose.to_world(landblock, corner)));
                self.add_face(&corners, false);
            }
        }
    }

    fn add_face(&mut self, corners: &[Vec3], is_terrain: bool) {
        /// Metres by which a level face's plane may miss its corners.
        const ROUNDING: f32 = 0.01;
        let Some(bounds) = Bounds::around(corners.iter().copied()) else { return };
        if bounds.gap(&Bounds::of_point(self.centre)) > self.radius
            || !self.reaches_outline(corners)
        {
            return;
        }
        let plane = Plane::of_polygon(corners);
        if plane.normal.z >= WALL_Z {
            // Of a large face, only the part within the circle counts.
            let middle = plane.height_at(self.centre.x, self.centre.y);
            let swing = self.radius * plane.normal.with_z(0.0).length() / plane.normal.z;
            let (top, bottom) =
                (bounds.max.z.min(middle + swing), bounds.min.z.max(middle - swing));
            if top >= bottom - ROUNDING {
                self.found.push(Face {
                    normal_z: (plane.normal.z, plane.normal.z),
                    plane: Some(plane),
                    top,
                    bottom,
                    outline: (bounds, 0.0),
                    is_terrain,
                });
            }
        }
    }
}
