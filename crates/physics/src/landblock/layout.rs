//! What one landblock's own records put in it.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Vec3;

use super::room::Walls;
use super::{Building, Room, Square, scenery};
use crate::atlas::Atlas;
use crate::ids::{CellId, FIRST_ROOM, LandblockId, ModelId, ObjectId};
use crate::model::Model;
use crate::obstacle::Obstacle;
use crate::position::Position;
use crate::profile::{Kind, Profile, State};
use crate::records::{Hole, Info, Placed, RecordKind, Terrain};
use crate::survey::{Static, StaticSource, Water};

/// A landblock's terrain, buildings, rooms and static objects.
///
/// Loading never fails. What cannot be read is kept as a hole in the cells where it would be.
#[derive(Debug)]
pub struct Layout {
    id: LandblockId,
    /// [`Rules::scenery_keeps_pitch`](crate::Rules), which is the only rule that bears on a layout.
    pub(super) keeps_pitch: bool,
    /// By [`CellId::slot`]; empty if the terrain is a hole.
    land: Vec<LandCell>,
    /// From number 0x100 on.
    rooms: Vec<Option<Box<Room>>>,
    /// The rooms that are listed and could not be read.
    unread_rooms: BTreeMap<u16, Hole>,
    /// Why the rooms could not be listed.
    unlisted_rooms: Option<Hole>,
    all_water: bool,
    statics: Vec<Static>,
    fixtures: Vec<Fixture>,
    /// The terrain's hole comes first, if there is one.
    holes: Vec<Hole>,
}

#[derive(Debug)]
pub(crate) struct LandCell {
    pub(crate) square: Square,
    pub(crate) building: Option<Box<Building>>,
    pub(crate) restriction: Option<ObjectId>,
    /// Something that stands here could not be read.
    pub(crate) hole: Option<Box<Hole>>,
}

/// A static object that has a shape to collide with.
#[derive(Debug)]
pub(crate) struct Fixture {
    pub(crate) obstacle: Arc<Obstacle>,
    /// Bounds the unscaled model, about its origin.
    pub(crate) radius: f32,
}

impl Layout {
    /// Its id.
    #[inline]
    pub fn id(&self) -> LandblockId {
        self.id
    }

    /// Whether it is open sea, which stops all but missiles and cameras.
    #[inline]
    pub fn is_all_water(&self) -> bool {
        self.all_water
    }

    /// The terrain of one of its land cells, unless the terrain is a hole.
    pub fn square(&self, cell: CellId) -> Option<&Square> {
        self.land_cell(cell).map(|land| &land.square)
    }

    /// Its buildings, in the order of their cells.
    pub fn buildings(&self) -> impl Iterator<Item = &Building> {
        self.land.iter().filter_map(|land| land.building.as_deref())
    }

    /// The building that stands in one of its land cells.
    #[inline]
    pub fn building(&self, cell: CellId) -> Option<&Building> {
        self.land_cell(cell)?.building.as_deref()
    }

    /// The rooms that could be read, in ascending order.
    pub fn rooms(&self) -> impl Iterator<Item = &Room> {
        self.rooms.iter().flatten().map(Box::as_ref)
    }

    /// One of its rooms, if that exists and could be read.
    #[inline]
    pub fn room(&self, cell: CellId) -> Option<&Room> {
        self.rooms.get(usize::from(cell.number()).wrapping_sub(FIRST_ROOM.into()))?.as_deref()
    }

    /// The house that decides who may enter one of its cells.
    pub fn restriction(&self, cell: CellId) -> Option<ObjectId> {
        self.land_cell(cell).map_or_else(|| self.room(cell)?.restriction, |land| land.restriction)
    }

    /// Every object that the data puts here, in order of creation. Like ACE, it leaves out the
    /// furniture of rooms beyond the landblock's own count of them, though that collides.
    pub fn statics(&self) -> &[Static] {
        &self.statics
    }

    /// The data's objects that stand here and have a shape to collide with.
    pub fn obstacles(&self) -> impl Iterator<Item = &Obstacle> {
        self.fixtures.iter().map(|fixture| &*fixture.obstacle)
    }

    /// Each record that it needs and could not read.
    pub fn holes(&self) -> &[Hole] {
        &self.holes
    }

    /// Whether the data has a record for one of its cells, whole or damaged.
    #[inline]
    pub fn has_cell(&self, cell: CellId) -> bool {
        if cell.is_room() {
            self.room(cell).is_some()
                || self.unread_rooms.contains_key(&cell.number())
                || self.unlisted_rooms.is_some()
        } else {
            !self.land.is_empty() || self.holes.first().is_some_and(|hole| hole.damage.is_some())
        }
    }

    /// Whether the data shows that rooms are missing: it has no land, or a doorway leads to none.
    pub fn lacks_rooms(&self) -> bool {
        let entrances = self.buildings().flat_map(|building| &building.entrances);
        let mut named =
            entrances.map(|&(cell, _)| cell).chain(self.rooms().flat_map(Room::neighbours));
        self.land.is_empty() || named.any(|cell| cell.is_room() && !self.has_cell(cell))
    }

    /// Why one of its cells cannot be used, if it cannot.
    pub fn hole_in(&self, cell: CellId) -> Option<Hole> {
        if !cell.is_room() {
            let land = self.land_cell(cell);
            return land.map_or(self.holes.first(), |land| land.hole.as_deref()).cloned();
        }
        match self.room(cell) {
            Some(room) => room.hole.as_deref().cloned(),
            None => {
                (self.unread_rooms.get(&cell.number()).or(self.unlisted_rooms.as_ref()).cloned())
                    .or_else(|| Some(Hole::missing(RecordKind::EnvCell, cell.raw())))
            }
        }
    }

    #[inline]
    pub(crate) fn land_cell(&self, cell: CellId) -> Option<&LandCell> {
        // A room's number lies past the last of them.
        self.land.get(usize::from(cell.number()).wrapping_sub(1))
    }

    /// In the order in which they are shadowed: furniture, outdoor objects, scenery.
    pub(crate) fn fixtures(&self) -> &[Fixture] {
        &self.fixtures
    }
}

/// Loading.
impl Layout {
    pub(crate) fn load(atlas: &Atlas, id: LandblockId, keeps_pitch: bool) -> Self {
        let (land, rooms, statics, fixtures, holes) = Default::default();
        let mut layout = Self {
            id,
            keeps_pitch,
            land,
            rooms,
            unread_rooms: BTreeMap::new(),
            unlisted_rooms: None,
            all_water: false,
            statics,
            fixtures,
            holes,
        };
        let mut counted_rooms = 0;
        match atlas.source().terrain(id) {
            Ok(terrain) => counted_rooms = layout.load_outdoors(atlas, &terrain),
            Err(hole) => layout.holes.push(hole),
        }
        let outdoor_fixtures = layout.fixtures.len();
        layout.load_rooms(atlas, counted_rooms);
        layout.fixtures.rotate_left(outdoor_fixtures);
        layout.statics.shrink_to_fit();
        layout.fixtures.shrink_to_fit();
        layout
    }

    /// Returns the landblock's own count of its rooms.
    fn load_outdoors(&mut self, atlas: &Atlas, terrain: &Terrain) -> u32 {
        let (id, source) = (self.id, atlas.source());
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
        self.load_info(atlas, &info);

        for found in scenery::generate(self, terrain, atlas) {
            match found {
                Ok(scenery) => self.add(atlas, scenery, true),
                Err((cell, hole)) => self.mark_hole(cell, &hole),
            }
        }
        info.room_count
    }

    fn load_info(&mut self, atlas: &Atlas, info: &Info) {
        for building in &info.buildings {
            let Some(shell) = self.outdoors(StaticSource::Building, &building.shell) else {
                continue;
            };
            self.statics.push(shell);
            match atlas.model(shell.model, None) {
                Ok(model) => {
                    let building = Building::new(shell.position, model, &building.entrances);
                    self.land[shell.position.cell.slot()].building = Some(Box::new(building));
                }
                Err(hole) => self.mark_hole(shell.position.cell, &hole),
            }
        }
        for placed in &info.objects {
            if let Some(object) = self.outdoors(StaticSource::Landblock, placed) {
                self.add(atlas, object, true);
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

    fn load_rooms(&mut self, atlas: &Atlas, counted: u32) {
        let cells = atlas.source().rooms(self.id).unwrap_or_else(|hole| {
            self.holes.push(hole.clone());
            self.unlisted_rooms = Some(hole);
            Vec::new()
        });
        for cell in cells.into_iter().filter(|cell| cell.is_room()) {
            let index = usize::from(cell.number() - FIRST_ROOM);
            let mut furniture = Vec::new();
            let room = atlas.source().room(cell).and_then(|record| {
                let room = Room::new(cell, &record, atlas.room_shape(&record)?)?;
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
                self.add(atlas, object, index < counted as usize);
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

    fn add(&mut self, atlas: &Atlas, object: Static, listed: bool) {
        self.statics.extend(listed.then_some(object));
        if !is_solid_model(object.model) {
            return;
        }
        match atlas.model(object.model, None) {
            Ok(model) => self.fixtures.extend(Fixture::new(model, &object)),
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
pub(super) fn is_solid_model(model: ModelId) -> bool {
    matches!(model.0 >> 24, 1 | 2)
}

impl Fixture {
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
