//! What one landblock's own records put in it.

mod building;
mod load;
mod opening;
mod opening_search;
mod planes;
mod room;
mod terrain;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use self::building::Building;
pub(crate) use self::load::Assets;
pub use self::opening::{Gauge, Opening};
pub use self::room::Room;
pub(crate) use self::room::{Beyond, Portal, RoomShape};
pub use self::terrain::Square;
use crate::ids::{CellId, FIRST_ROOM, LandblockId, ObjectId};
use crate::obstacle::Obstacle;
use crate::records::{Hole, RecordKind};
use crate::survey::Static;

/// A landblock's terrain, buildings, rooms and static objects.
///
/// Loading never fails. What cannot be read is kept as a hole in the cells where it would be.
#[derive(Debug)]
pub struct Layout {
    id: LandblockId,
    /// [`Rules::scenery_keeps_pitch`](crate::Rules), which is the only rule that bears on a layout.
    keeps_pitch: bool,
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
    static_obstacles: Vec<StaticObstacle>,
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
pub(crate) struct StaticObstacle {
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
        self.static_obstacles.iter().map(|object| &*object.obstacle)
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
    pub(crate) fn static_obstacles(&self) -> &[StaticObstacle] {
        &self.static_obstacles
    }
}
