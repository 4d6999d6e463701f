//! A landblock's fixed geometry as the page draws it, in the landblock's own coordinates.

use std::collections::BTreeMap;

use footfall_explain::solid::{DrawnFace, DrawnSolid};
use footfall_physics::{
    Atlas, Bounds, CellId, LandblockId, Layout, Obstacle, Vec3, cross, land_cell_under,
};
use serde::Serialize;

use crate::outline::{SEEN_FROM_ABOVE, ShadedPolygon, TopView, flattened, rounded};
use crate::storeys::{RoomGroup, Storey, room_groups, storeys};

/// An upright face lower than this, in metres, is a step and not a wall.
const STEP: f32 = 0.45;
/// One that begins this far above the floor, in metres, is over a doorway.
const LINTEL: f32 = 1.6;

#[derive(Serialize)]
pub(crate) struct LandblockDrawing {
    /// `None` where the data has no landblock.
    terrain: Option<TerrainDrawing>,
    roofs: TopView,
    scenery: TopView,
    rooms: Vec<FloorPlan>,
    /// Records that could not be read.
    holes: Vec<String>,
}

#[derive(Serialize)]
struct TerrainDrawing {
    triangles: Vec<ShadedPolygon>,
    /// A letter for each of the 9 × 9 vertices, column by column: `w`ater, `r`oad or `l`and.
    vertices: String,
}

/// The part of one room that is on one floor.
#[derive(Serialize)]
struct FloorPlan {
    /// The low half of the cell's id.
    room: u16,
    /// The same for all the rooms of one building.
    group: u16,
    dungeon: bool,
    level: i32,
    height: f32,
    /// The height from which things belong to this floor rather than the one below.
    from: f32,
    floors: Vec<ShadedPolygon>,
    /// Each is the two ends of a line.
    walls: Vec<Vec<f32>>,
    furniture: TopView,
}

impl LandblockDrawing {
    pub(crate) fn of(atlas: &Atlas, id: LandblockId) -> Self {
        let layout = atlas.layout(id);
        let (mut roofs, mut scenery) = <(TopView, TopView)>::default();
        layout.buildings().for_each(|building| roofs.add(&DrawnSolid::building(building, id)));
        let mut furniture = BTreeMap::<_, Vec<_>>::new();
        for obstacle in layout.obstacles() {
            match obstacle.position().cell {
                room if room.is_room() => furniture.entry(room).or_default().push(obstacle),
                _ => scenery.add(&DrawnSolid::obstacle(obstacle, id)),
            }
        }
        let terrain = TerrainDrawing::of(atlas, &layout);
        // A landblock that the data simply lacks is open sea or void, and no fault.
        let exists = layout.has_cell(id.land_cell(0, 0));
        Self {
            terrain,
            roofs,
            scenery,
            rooms: room_groups(&layout)
                .iter()
                .flat_map(|it| plans(&layout, it, &furniture))
                .collect(),
            holes: layout.holes().iter().filter(|_| exists).map(ToString::to_string).collect(),
        }
    }
}

impl TerrainDrawing {
    fn of(atlas: &Atlas, layout: &Layout) -> Option<Self> {
        let words = atlas.source().terrain(layout.id()).ok()?.words;
        let letter = |word: &u16| match (word >> 2 & 0x1F, word & 0x3) {
            (16..=20, _) => 'w',
            (_, 0) => 'l',
            _ => 'r',
        };
        let squares =
            layout.id().land_cells().filter_map(|it| DrawnSolid::terrain(layout, it, layout.id()));
        let triangles =
            squares.flat_map(|square| square.faces().map(ShadedPolygon::of).collect::<Vec<_>>());
        Some(Self { triangles: triangles.collect(), vertices: words.iter().map(letter).collect() })
    }
}

fn plans(
    layout: &Layout,
    group: &RoomGroup,
    furniture: &BTreeMap<CellId, Vec<&Obstacle>>,
) -> Vec<FloorPlan> {
    let solids: Vec<_> =
        group.rooms.iter().map(|room| DrawnSolid::room(room, layout.id())).collect();
    let ground = if group.is_dungeon { None } else { terrain_height(layout, &solids) };
    let storeys = storeys(solids.iter().flat_map(DrawnSolid::faces), ground.unwrap_or(0.0));
    let mut plans = Vec::new();
    for (room, solid) in group.rooms.iter().zip(&solids) {
        let Bounds { min, max } = solid.bounds().unwrap_or_default();
        // The top of a pillar that reaches the ceiling is no floor.
        let has_room = |face: &DrawnFace| face.bounds().min.z < (max.z - STEP).max(min.z + STEP);
        let floors: Vec<_> =
            solid.faces().filter(|it| it.normal.z > SEEN_FROM_ABOVE && has_room(it)).collect();
        let walls: Vec<_> = solid.faces().filter(|face| is_wall(face, &floors)).collect();
        for &Storey { level, height, band: (low, high) } in &storeys {
            let mut here: Vec<_> =
                floors.iter().filter_map(|floor| floor.between(Vec3::Z, low, high)).collect();
            if here.is_empty() && !(low..high).contains(&min.z) {
                continue;
            }
            here.sort_by(|a, b| a.bounds().max.z.total_cmp(&b.bounds().max.z));
            let mut things = TopView::default();
            let standing = furniture.get(&room.id()).into_iter().flatten();
            for obstacle in standing.filter(|it| (low..high).contains(&it.position().origin.z)) {
                things.add(&DrawnSolid::obstacle(obstacle, layout.id()));
            }
            // A wall that ends at this floor's height, as under the head of a ramp, bars nobody here.
            let underfoot = here.last().map_or(min.z, |floor| floor.bounds().max.z).min(height);
            let standing = walls.iter().filter(|wall| wall.bounds().max.z > underfoot + STEP);
            let cut = standing.filter_map(|wall| wall.between(Vec3::Z, low, high));
            plans.push(FloorPlan {
                room: room.id().number(),
                group: group.rooms[0].id().number(),
                dungeon: group.is_dungeon,
                level,
                height: rounded(height),
                from: rounded(low.max(min.z)),
                floors: here.iter().map(ShadedPolygon::of).collect(),
                walls: cut.map(|wall| ends(&wall)).collect(),
                furniture: things,
            });
        }
    }
    plans
}

/// About the height of the terrain at a building, whose first room has an exit.
fn terrain_height(layout: &Layout, rooms: &[DrawnSolid]) -> Option<f32> {
    let at = rooms.iter().find_map(DrawnSolid::bounds)?.min;
    let (cell, _) = land_cell_under(layout.id(), at)?;
    let corners = layout.square(cell)?.triangles().concat();
    let nearest = |corner: &Vec3| corner.truncate().distance(at.truncate());
    corners.into_iter().min_by(|a, b| nearest(a).total_cmp(&nearest(b))).map(|corner| corner.z)
}

fn is_wall(face: &DrawnFace, floors: &[&DrawnFace]) -> bool {
    let bounds = face.bounds();
    let middle = bounds.min.midpoint(bounds.max).truncate();
    let away = |corner: &&Vec3| corner.truncate().distance(middle);
    let corners = floors.iter().flat_map(|floor| &floor.corners);
    let underfoot = corners.min_by(|a, b| away(a).total_cmp(&away(b)));
    face.normal.z.abs() <= SEEN_FROM_ABOVE
        && bounds.max.z - bounds.min.z > STEP
        && underfoot.is_none_or(|floor| bounds.min.z < floor.z + LINTEL)
}

/// An upright face is a line from above.
fn ends(wall: &DrawnFace) -> Vec<f32> {
    let along = cross(wall.normal, Vec3::Z);
    let order = |a: &Vec3, b: &Vec3| a.dot(along).total_cmp(&b.dot(along));
    let corners = || wall.corners.iter().copied();
    flattened(corners().min_by(order).into_iter().chain(corners().max_by(order)))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use footfall_builder::builtin;

    use super::*;

    fn levels_of(drawing: &LandblockDrawing, cell: CellId) -> Vec<i32> {
        drawing
            .rooms
            .iter()
            .filter(|plan| plan.room == cell.number())
            .map(|plan| plan.level)
            .collect()
    }

    #[test]
    fn the_inn_has_a_cellar_a_ground_floor_and_an_upper_one() {
        let drawing =
            LandblockDrawing::of(&Atlas::new(Arc::new(builtin::world())), builtin::VILLAGE);
        let sites = builtin::sites();
        let levels =
            [sites.cellar, sites.hall, sites.upstairs].map(|at| levels_of(&drawing, at.cell));
        assert_eq!(levels, [[-1], [0], [1]]);
        assert!(drawing.rooms.iter().all(|plan| !plan.dungeon));
    }

    #[test]
    fn a_ramp_is_on_both_of_the_floors_that_it_joins() {
        let drawing =
            LandblockDrawing::of(&Atlas::new(Arc::new(builtin::world())), builtin::DUNGEON);
        let both =
            |plan: &&FloorPlan| drawing.rooms.iter().filter(|it| it.room == plan.room).count() == 2;
        let ramp: Vec<_> =
            drawing.rooms.iter().filter(both).map(|it| (it.level, it.height)).collect();
        assert_eq!(ramp, [(-1, -6.0), (0, 0.0)]);
        assert!(drawing.rooms.iter().all(|plan| plan.dungeon));
    }

    #[test]
    fn a_landblock_that_the_data_lacks_is_blank_and_no_fault() {
        let nowhere = LandblockId::new(9, 9).unwrap();
        let drawing = LandblockDrawing::of(&Atlas::new(Arc::new(builtin::world())), nowhere);
        assert!(drawing.terrain.is_none() && drawing.holes.is_empty());
    }
}
