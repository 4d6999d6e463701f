//! How high the solids reach over each point outdoors. Above that a body meets nothing.

use std::collections::hash_map::Entry;

use footfall_physics::{
    Bounds, CELL_SIDE, CellId, LandblockId, Obstacle, Plane, Pose, Shape, Square, Tree, Unresolved,
    Vec3, land_cell_under,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::probe::{Probe, is_fixture};

/// The land cells that have been looked at.
pub(crate) struct Skyline {
    /// Points and boxes are in its coordinates.
    landblock: LandblockId,
    cells: FxHashMap<CellId, Option<CellSolids>>,
}

/// All that a move can meet in a land cell.
struct CellSolids {
    /// The ground's planes are in the cell's own landblock, which lies so far off.
    corner: Vec3,
    square: Square,
    /// Metres that the ground rises for each metre across, where it is steepest.
    slope: f32,
    boxes: Vec<Bounds>,
}

impl Skyline {
    pub(crate) fn new(landblock: LandblockId) -> Self {
        Self { landblock, cells: FxHashMap::default() }
    }

    /// A z that the ground does not pass within `step` metres of a point, nor any other solid within
    /// a body's radius more. It is infinite where the data does not tell.
    pub(crate) fn top(&mut self, probe: &Probe, at: Vec3, step: f32) -> Result<f32, Unresolved> {
        let reach = step + probe.shapes.radius;
        let mut seen = SmallVec::<[CellId; 4]>::new();
        let mut top = if 2.0 * reach < CELL_SIDE { f32::MIN } else { return Ok(f32::INFINITY) };
        for [x, y] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
            let corner = at + Vec3::new(x, y, 0.0) * reach;
            let Some((cell, _)) = land_cell_under(self.landblock, corner) else {
                return Ok(f32::INFINITY);
            };
            if !seen.contains(&cell) {
                seen.push(cell);
                let solids = match self.cells.entry(cell) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(CellSolids::of(probe, cell, self.landblock)?),
                };
                top = top.max(solids.as_ref().map_or(f32::INFINITY, |it| it.top(at, step, reach)));
            }
        }
        Ok(top)
    }
}

impl CellSolids {
    /// `None` if there is a hole in its data.
    fn of(probe: &Probe, cell: CellId, landblock: LandblockId) -> Result<Option<Self>, Unresolved> {
        let (id, view) = (cell.landblock(), &probe.view);
        let block = view.surroundings.block(id).ok_or(Unresolved::Needs(id))?;
        let layout = block.landblock.layout();
        let Some(&square) = layout.square(cell).filter(|_| layout.hole_in(cell).is_none()) else {
            return Ok(None);
        };
        let mut boxes = Vec::new();
        if let Some(building) = layout.building(cell) {
            let rooms = building.entrance_rooms().filter_map(|room| layout.room(room));
            boxes.extend(rooms.filter_map(|room| tree_box(room.tree(), room.pose(), landblock)));
            boxes.extend(building.tree().and_then(|it| tree_box(it, building.pose(), landblock)));
        }
        boxes.extend(block.landblock.shadows(cell).filter_map(|it| object_box(it, landblock)));
        // One that has just changed bears a body that is only near it.
        let spawned =
            block.registry.shadows(cell).chain(view.surroundings.former_objects(id, view.since));
        let margin = probe.shapes.support;
        let spawned =
            spawned.filter(|it| is_fixture(it)).filter_map(|it| object_box(it, landblock));
        boxes.extend(spawned.map(|it| Bounds { min: it.min - margin, max: it.max + margin }));

        let normals = square.triangles().map(|corners| Plane::of_polygon(&corners).normal);
        let [first, second] = normals.map(|normal| normal.with_z(0.0).length() / normal.z);
        Ok(Some(Self { corner: landblock.offset_to(id), square, slope: first.max(second), boxes }))
    }

    fn top(&self, at: Vec3, step: f32, reach: f32) -> f32 {
        let ground = self.square.height_nearest(at - self.corner) + self.slope * step;
        let is_near = |it: &&Bounds| it.gap(&Bounds::of_point(at)) <= reach;
        self.boxes.iter().filter(is_near).map(|it| it.max.z).fold(ground, f32::max)
    }
}

fn object_box(object: &Obstacle, landblock: LandblockId) -> Option<Bounds> {
    let around = |centre: Vec3, radius: f32| [centre - radius, centre + radius];
    match object.shape() {
        Shape::Parts => (object.trees())
            .filter_map(|(_, tree, pose)| tree_box(tree, pose, landblock))
            .reduce(Bounds::union),
        Shape::Cylinders => Bounds::around(object.cylinders(landblock).flat_map(|post| {
            let [low, high] = around(post.base, post.radius);
            [low, high.with_z(post.base.z + post.height)]
        })),
        Shape::Spheres => {
            Bounds::around(object.spheres(landblock).flat_map(|it| around(it.centre, it.radius)))
        }
    }
}

fn tree_box(tree: &Tree, pose: &Pose, landblock: LandblockId) -> Option<Bounds> {
    let corners = tree.polygons().iter().flat_map(|polygon| polygon.corners());
    Bounds::around(corners.map(|corner| pose.to_world(landblock, corner)))
}
