//! What the data files put at a position: its cell, the ground under it, and the shadows there.

use std::fmt;

use footfall_physics::records::{Hole, RecordKind};
use std::sync::Arc;

use footfall_engine::host::{Geometry, Snapshot};
use footfall_physics::{
    Atlas, CellId, Layout, ObjectId, Obstacle, Pipeline, Position, Room, Rules, Scratch, Shape,
    Surface, Unresolved, Vec3, WALKABLE_Z,
};
use serde::Serialize;

use crate::solid::{DrawnFace, DrawnSolid};
use crate::words::{AsText, NamedSurface, list, vector};

/// A point is taken this far above itself, in metres, so that one exactly on a floor is in its room.
const LIFT: f32 = 0.05;

/// A position in the data files. Spawned objects are the game server's, and are not here.
#[derive(Serialize)]
pub struct PositionInfo {
    asked: AsText<Position>,
    /// The cell that holds the point, whichever was named. A dungeon has none between its rooms.
    cell: Option<AsText<CellId>>,
    /// The rooms that this room's portals lead to.
    neighbours: Vec<AsText<CellId>>,
    /// The house whose barrier guards the cell.
    house: Option<AsText<ObjectId>>,
    /// The highest surface at or below the point.
    ground: Option<SurfaceHeight>,
    terrain: Option<SurfaceHeight>,
    /// The shell that is tested from this cell.
    building: Option<NamedSurface>,
    /// The objects that are tested from this cell, oldest first.
    shadows: Vec<ShadowInfo>,
}

#[derive(Clone, Serialize)]
struct SurfaceHeight {
    surface: NamedSurface,
    height: f32,
    normal: Vec3,
    walkable: bool,
    /// How far below `height` a walker stands.
    water_depth: f32,
}

#[derive(Serialize)]
struct ShadowInfo {
    surface: NamedSurface,
    at: AsText<Position>,
    collides_by: &'static str,
    /// From the point to about the nearest of its shapes, in metres.
    distance: Option<f32>,
}

impl PositionInfo {
    /// Looks at a position. It fails if the data has no such cell, or cannot read it.
    pub fn survey(atlas: &Arc<Atlas>, rules: &Rules, asked: Position) -> Result<Self, Unresolved> {
        let named = atlas.layout(asked.cell.landblock());
        if !named.has_cell(asked.cell) {
            let missing = Hole::missing(RecordKind::EnvCell, asked.cell.raw());
            return Err(named.hole_in(asked.cell).unwrap_or(missing).into());
        }
        let held = holder(atlas, &named, &asked);
        let at = held.unwrap_or(asked);
        let landblock = atlas.landblock(at.cell.landblock(), rules);
        let layout = landblock.layout();
        if let Some(hole) = layout.hole_in(at.cell) {
            return Err(hole.into());
        }
        let room = layout.room(at.cell);
        let outdoors = at.outdoors().filter(|_| room.is_none() || layout.buildings().count() > 0);
        let terrain = outdoors.map(|at| terrain(atlas, rules, &at)).transpose()?.flatten();
        let is_here = |it| matches!(it, Surface::Building { cell, .. } if cell == at.cell);
        let building = layout.buildings().find(|it| is_here(it.surface()));
        let shadows: Vec<_> = landblock.shadows(at.cell).collect();
        let solids = (shadows.iter().map(|it| DrawnSolid::obstacle(it, layout.id())))
            .chain(room.map(|room| DrawnSolid::room(room, layout.id())))
            .chain(building.map(|building| DrawnSolid::building(building, layout.id())));
        let levels = solids.flat_map(|solid| levels_under(&solid, at.origin));
        let ground = (levels.chain(terrain.clone().filter(|_| room.is_none())))
            .filter(|level| level.height - level.water_depth <= at.origin.z + LIFT)
            .max_by(|a, b| a.height.total_cmp(&b.height));
        Ok(Self {
            asked: AsText(asked),
            cell: held.map(|held| AsText(held.cell)),
            neighbours: room.into_iter().flat_map(Room::neighbours).map(AsText).collect(),
            house: layout.restriction(at.cell).map(AsText),
            ground,
            terrain,
            building: building.map(|building| NamedSurface::new(building.surface(), None)),
            shadows: shadows.into_iter().map(|it| ShadowInfo::of(it, &at)).collect(),
        })
    }
}

/// The position in the cell that holds it: the named room, any other, or else the land cell.
fn holder(atlas: &Arc<Atlas>, named: &Layout, asked: &Position) -> Option<Position> {
    let room_in = |layout: &Layout, at: Position| {
        let mut rooms = layout.room(at.cell).into_iter().chain(layout.rooms());
        let room = rooms.find(|room| room.contains(at.origin + Vec3::Z * LIFT))?;
        Some(Position { cell: room.id(), ..at })
    };
    let is_dungeon = asked.cell.is_room() && named.buildings().next().is_none();
    room_in(named, *asked).or_else(|| {
        let outdoors = asked.outdoors().filter(|_| !is_dungeon)?;
        room_in(&atlas.layout(outdoors.cell.landblock()), outdoors).or(Some(outdoors))
    })
}

fn terrain(
    atlas: &Arc<Atlas>,
    rules: &Rules,
    at: &Position,
) -> Result<Option<SurfaceHeight>, Unresolved> {
    let (mut scene, mut scratch) =
        (Snapshot::new(Geometry::new(atlas.clone()), *rules), Scratch::default());
    scene.add_empty(at.cell.landblock());
    let pipeline = Pipeline::new(&scene, rules, &mut scratch);
    let ground = pipeline.ground(at.cell.landblock(), at.origin.x, at.origin.y)?;
    Ok(ground.map(|ground| SurfaceHeight {
        surface: NamedSurface::new(Surface::Terrain(ground.cell), None),
        height: ground.height,
        normal: ground.normal,
        walkable: ground.normal.z >= WALKABLE_Z,
        water_depth: ground.water_depth,
    }))
}

/// The polygons that face up, straight above or below a point.
fn levels_under(solid: &DrawnSolid, point: Vec3) -> Vec<SurfaceHeight> {
    let level = |face: &DrawnFace| {
        Some(SurfaceHeight {
            surface: NamedSurface::new(solid.surface, None),
            height: face.height_at(point)?,
            normal: face.normal,
            walkable: face.normal.z >= WALKABLE_Z,
            water_depth: 0.0,
        })
    };
    solid.faces().filter_map(level).collect()
}

impl ShadowInfo {
    fn of(obstacle: &Obstacle, from: &Position) -> Self {
        let solid = DrawnSolid::obstacle(obstacle, from.cell.landblock());
        let gaps =
            solid.pieces.iter().map(|(_, form)| form.near(from.origin).distance(from.origin));
        Self {
            surface: NamedSurface::new(obstacle.surface(), None),
            at: AsText(*obstacle.position()),
            collides_by: match obstacle.shape() {
                Shape::Parts => "parts",
                Shape::Cylinders => "cylinders",
                Shape::Spheres => "spheres",
            },
            distance: gaps.reduce(f32::min),
        }
    }
}

impl fmt::Display for PositionInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let asked = self.asked.0;
        match self.cell.map(|cell| cell.0) {
            None => {
                writeln!(f, "No cell holds {asked:#.3}. The rest is of the cell that it names.")?
            }
            Some(cell) => {
                let kind = if cell.is_room() { "room" } else { "land cell" };
                let other = if cell == asked.cell { "" } else { ", not in the cell that it names" };
                writeln!(f, "{asked:#.3} is in {kind} {cell}{other}.")?;
            }
        }
        writeln!(f)?;
        match &self.ground {
            Some(ground) => {
                let below = (asked.origin.z - ground.height).max(0.0);
                writeln!(f, "Ground      {below:.3} m below: {ground}")?;
            }
            None => writeln!(f, "Ground      none below it in this cell")?,
        }
        let is_ground =
            |it: &&SurfaceHeight| self.ground.as_ref().is_some_and(|on| on.surface == it.surface);
        if let Some(terrain) = self.terrain.as_ref().filter(|it| !is_ground(it)) {
            writeln!(f, "Terrain     {terrain}")?;
        }
        if let Some(building) = &self.building {
            writeln!(f, "Building    {}", building.name)?;
        }
        if !self.neighbours.is_empty() {
            writeln!(f, "Portals to  {}", list(&self.neighbours))?;
        }
        if let Some(house) = self.house {
            writeln!(f, "Barrier     of house {house}")?;
        }
        writeln!(f, "Shadows     {}", self.shadows.len())?;
        for ShadowInfo { surface, at, collides_by, distance } in &self.shadows {
            let away = distance.map(|metres| format!(", {metres:.2} m away")).unwrap_or_default();
            writeln!(
                f,
                "  {} at {}, by its {collides_by}{away}",
                surface.name,
                vector(at.0.origin)
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for SurfaceHeight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slope = self.normal.z.min(1.0).acos().to_degrees();
        let steep = if self.walkable { "" } else { " (too steep to walk on)" };
        write!(f, "{} at height {:.3}, slope {slope:.1}°{steep}", self.surface.name, self.height)?;
        if self.water_depth > 0.0 {
            write!(f, ", water {:.2} m deep", self.water_depth)?;
        }
        Ok(())
    }
}
