//! The sloping surfaces that a flight may have met.
//!
//! A bounce keeps a twentieth of the speed into a surface, and all of the speed along it. So only a
//! slope turns running into rising, or falling into running. And as a bounce turns a body by less
//! than a right angle, the slope lies within the circle that has the flight's two ends as diameter.

use footfall_physics::{
    LANDBLOCK_SIDE, LandblockId, Obstacle, Plane, Pose, Position, Shape, Tree, Unresolved, Vec3,
    WALKABLE_Z, cross,
};

use crate::probe::Probe;

/// Metres added to the circle, beyond the body's own size, for the curve of a slide.
const MARGIN: f32 = 1.5;
/// A wider circle than this, in metres, is taken to hold every kind of slope.
const WIDEST: f32 = LANDBLOCK_SIDE / 2.0;
/// The z of the normal of a face that counts as a wall, and of one that counts as level.
const WALL_Z: f32 = 0.02;
const LEVEL_Z: f32 = 0.9999;

/// A surface that faces partly upwards.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slope {
    /// In the coordinates of the flight's end. `None` for something round, which has every plane.
    plane: Option<Plane>,
    pub(crate) top: f32,
    pub(crate) bottom: f32,
}

impl Slope {
    /// Whether it is too steep to stand on.
    pub(crate) fn is_steep(&self) -> bool {
        self.plane.is_none_or(|plane| plane.normal.z < WALKABLE_Z)
    }

    /// The height that a body can reach by glancing off it, given that which all its speed would buy.
    pub(crate) fn lift(&self, energy: f32) -> f32 {
        let upward_share = self.plane.map_or(1.0, |plane| 1.0 - plane.normal.z * plane.normal.z);
        (self.top + upward_share * (energy - self.top)).min(energy)
    }

    /// Whether a body that has left it can be at `point`. It leaves along the plane, and then falls.
    pub(crate) fn aims_at(&self, point: Vec3, margin: f32) -> bool {
        self.plane.is_none_or(|plane| plane.distance(point) <= margin)
    }
}

/// The circle on the map, in the coordinates of one landblock, and the slopes found in it.
struct Survey {
    landblock: LandblockId,
    centre: Vec3,
    radius: f32,
    found: Vec<Slope>,
}

/// The slopes that a flight from `from` to `to` may have met.
pub(crate) fn between(
    probe: &Probe,
    from: &Position,
    to: &Position,
) -> Result<Vec<Slope>, Unresolved> {
    let half = to.displacement_to(from).with_z(0.0) / 2.0;
    let radius = half.length() + probe.shapes.radius + MARGIN;
    if radius > WIDEST {
        let (top, bottom) = (from.origin.z.max(to.origin.z), from.origin.z.min(to.origin.z));
        return Ok(vec![Slope { plane: None, top, bottom }]);
    }
    let landblock = to.cell.landblock();
    let mut survey = Survey { landblock, centre: to.origin + half, radius, found: Vec::new() };
    let outdoors = !(from.cell.is_room() && to.cell.is_room());
    for id in std::iter::once(landblock).chain(landblock.neighbours()) {
        if id == landblock || outdoors && survey.reaches_landblock(id) {
            survey.add_landblock(probe, id, outdoors)?;
        }
    }
    Ok(survey.found)
}

impl Survey {
    fn reaches(&self, low: Vec3, high: Vec3) -> bool {
        (self.centre.max(low).min(high) - self.centre).with_z(0.0).length() <= self.radius
    }

    /// For a convex face that is anticlockwise from above, as all that face upwards are.
    fn reaches_outline(&self, corners: &[Vec3]) -> bool {
        corners.iter().zip(corners.iter().cycle().skip(1)).all(|(&from, &to)| {
            let outwards = cross(to - from, Vec3::Z).normalize_or_zero();
            (self.centre - from).dot(outwards) <= self.radius
        })
    }

    fn reaches_round(&self, centre: Vec3, radius: f32) -> bool {
        (centre - self.centre).with_z(0.0).length() <= self.radius + radius
    }

    fn reaches_landblock(&self, id: LandblockId) -> bool {
        let corner = self.landblock.offset_to(id);
        self.reaches(corner, corner + LANDBLOCK_SIDE)
    }

    fn add_landblock(
        &mut self,
        probe: &Probe,
        id: LandblockId,
        outdoors: bool,
    ) -> Result<(), Unresolved> {
        let block = probe.pipeline.block(id)?;
        let (layout, corner) = (block.landblock.layout(), self.landblock.offset_to(id));
        if outdoors {
            for square in id.land_cells().filter_map(|cell| layout.square(cell)) {
                for triangle in square.triangles() {
                    self.add_face(&triangle.map(|point| point + corner));
                }
            }
            for building in layout.buildings() {
                building.tree().into_iter().for_each(|tree| self.add_tree(tree, building.pose()));
            }
        }
        layout.rooms().for_each(|room| self.add_tree(room.tree(), room.pose()));
        let spawned = block.registry.obstacles().filter(|one| !one.profile().kind.is_creature());
        layout.obstacles().chain(spawned).for_each(|obstacle| self.add_obstacle(obstacle));
        Ok(())
    }

    /// A cylinder has only a wall and a level top.
    fn add_obstacle(&mut self, obstacle: &Obstacle) {
        match obstacle.shape() {
            Shape::Parts => obstacle.trees().for_each(|(_, tree, pose)| self.add_tree(tree, pose)),
            Shape::Cylinders => {}
            Shape::Spheres => {
                for ball in obstacle.spheres(self.landblock) {
                    if self.reaches_round(ball.centre, ball.radius) {
                        let (top, bottom) = (ball.centre.z + ball.radius, ball.centre.z);
                        self.found.push(Slope { plane: None, top, bottom });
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
        if self.reaches_round(centre, radius) {
            let mut corners = Vec::new();
            for polygon in tree.polygons() {
                corners.clear();
                corners.extend(polygon.corners().map(|corner| pose.to_world(landblock, corner)));
                self.add_face(&corners);
            }
        }
    }

    fn add_face(&mut self, corners: &[Vec3]) {
        let low = corners.iter().copied().fold(Vec3::MAX, Vec3::min);
        let high = corners.iter().copied().fold(Vec3::MIN, Vec3::max);
        if !self.reaches(low, high) || !self.reaches_outline(corners) {
            return;
        }
        let plane = Plane::of_polygon(corners);
        if (WALL_Z..LEVEL_Z).contains(&plane.normal.z) {
            // Of a large face, only the part within the circle counts.
            let middle = plane.height_at(self.centre.x, self.centre.y);
            let swing = self.radius * plane.normal.with_z(0.0).length() / plane.normal.z;
            let (top, bottom) = (high.z.min(middle + swing), low.z.max(middle - swing));
            if top >= bottom {
                self.found.push(Slope { plane: Some(plane), top, bottom });
            }
        }
    }
}
