//! Making a layout from its records.

mod scenery;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::room::Walls;
use super::{Building, LandCell, Layout, Room, RoomShape, Square, StaticObstacle};
use crate::Vec3;
use crate::ids::{CellId, FIRST_ROOM, LandblockId, ModelId, ObjectId};
use crate::model::Model;
use crate::obstacle::Obstacle;
use crate::position::Position;
use crate::profile::{Kind, Profile, State};
use crate::records::{self, Hole, Info, Placed, Recipe, Source, Terrain};
use crate::survey::{Static, StaticSource, Water};

/// The records, and the geometry that layouts share.
pub(crate) trait Assets {
    fn source(&self) -> &dyn Source;
    fn static_model(&self, id: ModelId) -> Result<Arc<Model>, Hole>;
    fn room_shape(&self, room: &records::Room) -> Result<Arc<RoomShape>, Hole>;
    fn scene(&self, id: u32) -> Result<Arc<Vec<Recipe>>, Hole>;
}

impl Layout {
    pub(crate) fn load(assets: &dyn Assets, id: LandblockId, keeps_pitch: bool) -> Self {
        let (land, rooms, statics, static_obstacles, holes) = Default::default();
        let mut layout = Self {
            id,
            keeps_pitch,
            land,
            rooms,
            unread_rooms: BTreeMap::new(),
            unlisted_rooms: None,
            all_water: false,
            statics,
            static_obstacles,
            holes,
        };
        let mut counted_rooms = 0;
        match assets.source().terrain(id) {
            Ok(terrain) => counted_rooms = layout.load_outdoors(assets, &terrain),
            Err(hole) => layout.holes.push(hole),
        }
        let outdoor_count = layout.static_obstacles.len();
        layout.load_rooms(assets, counted_rooms);
        layout.static_obstacles.rotate_left(outdoor_count);
        layout.statics.shrink_to_fit();
        layout.static_obstacles.shrink_to_fit();
        layout
    }

    /// Returns the landblock's own count of its rooms.
    fn load_outdoors(&mut self, assets: &dyn Assets, terrain: &Terrain) -> u32 {
        let (id, source) = (self.id, assets.source());
        let land = id.land_cells().map(|cell| LandCell {
            square: Square::new(cell, terrain, source.region()),
            building: None,
            restriction: None,
            hole: None,
        });
        self.land = land.collect();
        self.all_water = self.land.iter().all(|land| land.square.water() == Water::Entire);

        let info = if terrain.has_info { source.info(id) } else { Ok(None) };
        let info = info.map(Option::unwrap_or_default).unwrap_or_else(|hole| {
            id.land_cells().for_each(|cell| self.mark_hole(cell, &hole));
            Info::default()
        });
        self.load_info(assets, &info);

        for found in scenery::generate(self, terrain, assets) {
            match found {
                Ok(scenery) => self.add(assets, scenery, true),
                Err((cell, hole)) => self.mark_hole(cell, &hole),
            }
        }
        info.room_count
    }

    fn load_info(&mut self, assets: &dyn Assets, info: &Info) {
        for building in &info.buildings {
            let Some(shell) = self.outdoors(StaticSource::Building, &building.shell) else {
                continue;
            };
            self.statics.push(shell);
            match assets.static_model(shell.model) {
                Ok(model) => {
                    let building = Building::new(shell.position, model, &building.entrances);
                    self.land[shell.position.cell.slot()].building = Some(Box::new(building));
                }
                Err(hole) => self.mark_hole(shell.position.cell, &hole),
            }
        }
        for placed in &info.objects {
            if let Some(object) = self.outdoors(StaticSource::Landblock, placed) {
                self.add(assets, object, true);
            }
        }
        for &(raw, house) in &info.restrictions {
            if let Some(land) = CellId::new(raw).and_then(|cell| self.land.get_mut(cell.slot())) {
                land.restriction = Some(house).filter(|house| house.0 != 0);
            }
        }
    }

    /// `placed` in the land cell under it. The game drops one that stands in another landblock.
    fn outdoors(&self, source: StaticSource, placed: &Placed) -> Option<Static> {
        let position = Position::from_frame(self.id.land_cell(0, 0), placed.frame).outdoors()?;
        (position.cell.landblock() == self.id).then_some(Static {
            source,
            model: placed.model,
            position,
            scale: 1.0,
        })
    }

    fn load_rooms(&mut self, assets: &dyn Assets, counted: u32) {
        let cells = assets.source().rooms(self.id).unwrap_or_else(|hole| {
            self.holes.push(hole.clone());
            self.unlisted_rooms = Some(hole);
            Vec::new()
        });
        for cell in cells.into_iter().filter(|cell| cell.is_room()) {
            let index = usize::from(cell.number() - FIRST_ROOM);
            let mut furniture = Vec::new();
            let room = assets.source().room(cell).and_then(|record| {
                let room = Room::new(cell, &record, assets.room_shape(&record)?)?;
                furniture = record.objects;
                Ok(room)
            });
            match room {
                Ok(room) => {
                    self.rooms.resize_with(self.rooms.len().max(index + 1), || None);
                    self.rooms[index] = Some(Box::new(room));
                }
                Err(hole) => {
                    self.mark_hole(cell, &hole);
                    self.unread_rooms.insert(cell.number(), hole);
                }
            }
            for Placed { model, frame } in furniture {
                let position = Position::from_frame(cell, frame);
                let object = Static { source: StaticSource::Interior, model, position, scale: 1.0 };
                self.add(assets, object, index < counted as usize);
            }
        }
        let thresholds: Vec<_> =
            self.rooms().map(|room| room.thresholds(|cell| self.room(cell))).collect();
        let rooms = self.rooms.iter_mut().flatten();
        rooms.zip(thresholds).for_each(|(room, thresholds)| room.set_thresholds(thresholds));
        let mut land = std::mem::take(&mut self.land);
        for building in land.iter_mut().filter_map(|land| land.building.as_deref_mut()) {
            for (cell, walls) in &mut building.rooms {
                *walls = self.room(*cell).map_or_else(Walls::unknown, Room::walls);
            }
        }
        self.land = land;
    }

    fn add(&mut self, assets: &dyn Assets, object: Static, listed: bool) {
        self.statics.extend(listed.then_some(object));
        if !is_solid_model(object.model) {
            return;
        }
        match assets.static_model(object.model) {
            Ok(model) => self.static_obstacles.extend(StaticObstacle::new(model, &object)),
            Err(hole) => self.mark_hole(object.position.cell, &hole),
        }
    }

    fn mark_hole(&mut self, cell: CellId, hole: &Hole) {
        if !self.holes.contains(hole) {
            self.holes.push(hole.clone());
        }
        let index = usize::from(cell.number().wrapping_sub(FIRST_ROOM));
        let room = self.rooms.get_mut(index).and_then(Option::as_deref_mut);
        let marked = match self.land.get_mut(cell.slot()) {
            Some(land) => Some(&mut land.hole),
            None => room.map(|room| &mut room.hole),
        };
        if let Some(marked) = marked {
            marked.get_or_insert_with(|| Box::new(hole.clone()));
        }
    }
}

/// Whether the id names a GfxObj or a Setup. The game makes nothing solid of any other.
fn is_solid_model(model: ModelId) -> bool {
    matches!(model.0 >> 24, 1 | 2)
}

impl StaticObstacle {
    fn new(model: Arc<Model>, object: &Static) -> Option<Self> {
        let has_tree = model.has_tree();
        let has_shape = has_tree || !model.cylinders.is_empty() || !model.spheres.is_empty();
        if model.parts.is_empty() || !has_shape {
            return None;
        }
        let boxes = model.parts.iter().map(|part| {
            let corner = part.mesh.bounds.min.abs().max(part.mesh.bounds.max.abs());
            part.frame.map_or(Vec3::ZERO, |frame| frame.origin).length() + corner.length()
        });
        let cylinders = model.cylinders.iter().map(|c| c.base.length() + c.radius);
        let radius = boxes.chain(cylinders).fold(0.0, f32::max);

        let mut profile = Profile::new(ObjectId::SCENERY, Kind::Object, State::STATIC);
        profile.state.set(State::HAS_PHYSICS_BSP, has_tree);
        profile.scale = object.scale;
        // The game scales scenery after posing it, so its parts' origins stay as at scale 1.
        let obstacle = Obstacle::spread_by(1.0, profile, model, object.position);
        Some(Self { obstacle: Arc::new(obstacle), radius })
    }
}
