//! Ids, checked once so that they cannot be confused afterwards.

use std::fmt;
use std::num::NonZeroU32;

use crate::Vec3;
use serde::{Deserialize, Serialize};

/// The side of a landblock, in metres.
pub const LANDBLOCK_SIDE: f32 = 192.0;
/// The side of a land cell, in metres.
pub const CELL_SIDE: f32 = 24.0;
/// Landblocks along each side of the map.
const MAP_SIDE: i32 = 255;
/// The lowest cell number that names a room.
pub(crate) const FIRST_ROOM: u16 = 0x0100;

/// One 192 m square of the world, or the dungeon filed under it. Displays as `0xA9B4FFFF`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LandblockId(u16);

impl LandblockId {
    /// The landblock in column `x` and row `y`, if that is on the map.
    pub const fn new(x: i32, y: i32) -> Option<Self> {
        if x >= 0 && x < MAP_SIDE && y >= 0 && y < MAP_SIDE {
            Some(Self((x << 8 | y) as u16))
        } else {
            None
        }
    }

    /// The landblock named by the high half of any cell or record id, if that is on the map.
    pub const fn of(raw: u32) -> Option<Self> {
        Self::new((raw >> 24) as i32, (raw >> 16 & 0xFF) as i32)
    }

    /// The column, counted eastwards.
    pub const fn x(self) -> i32 {
        (self.0 >> 8) as i32
    }

    /// The row, counted northwards.
    pub const fn y(self) -> i32 {
        (self.0 & 0xFF) as i32
    }

    /// The id as the game writes it, which is also that of the terrain record: `0xXXYYFFFF`.
    pub const fn raw(self) -> u32 {
        (self.0 as u32) << 16 | 0xFFFF
    }

    /// The cell with this number, if the number is one that a cell can have.
    pub const fn cell(self, number: u16) -> Option<CellId> {
        CellId::new((self.0 as u32) << 16 | number as u32)
    }

    /// The land cell in `column` and `row`, each taken modulo 8.
    pub const fn land_cell(self, column: usize, row: usize) -> CellId {
        let index = (column % 8 * 8 + row % 8) as u32;
        CellId(NonZeroU32::MIN.saturating_add((self.0 as u32) << 16 | index))
    }

    /// The 64 land cells, in ascending order.
    pub fn land_cells(self) -> impl Iterator<Item = CellId> {
        (0..64).map(move |index| self.land_cell(index / 8, index % 8))
    }

    /// The up to eight landblocks around this one, in ascending order.
    pub fn neighbours(self) -> impl Iterator<Item = Self> {
        (0..9)
            .filter_map(move |i| Self::new(self.x() + i / 3 - 1, self.y() + i % 3 - 1))
            .filter(move |&other| other != self)
    }

    /// What must be added to coordinates of `other` to express them in this landblock's.
    #[inline]
    pub fn offset_to(self, other: Self) -> Vec3 {
        if self == other { Vec3::ZERO } else { self.offset_across_border(other) }
    }

    #[cold]
    #[inline(always)]
    fn offset_across_border(self, other: Self) -> Vec3 {
        let (east, north) = (other.x() - self.x(), other.y() - self.y());
        Vec3::new(east as f32 * LANDBLOCK_SIDE, north as f32 * LANDBLOCK_SIDE, 0.0)
    }
}

/// A 24 m outdoor square or an indoor room. Displays as `0xA9B40029`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub struct CellId(NonZeroU32);

impl CellId {
    /// The land cell in the south-west corner of the map.
    pub const FIRST: Self = Self(NonZeroU32::MIN);

    /// The cell with this id, if its landblock is on the map and its number is one that a cell can
    /// have. Whether a room of that number exists is for the data to say.
    pub const fn new(raw: u32) -> Option<Self> {
        match (LandblockId::of(raw), raw as u16, NonZeroU32::new(raw)) {
            (Some(_), 0x0001..=0x0040 | FIRST_ROOM..=0xFFFD, Some(id)) => Some(Self(id)),
            _ => None,
        }
    }

    /// An id that came from [`Self::raw`].
    #[inline]
    pub(crate) fn known_valid(raw: u32) -> Option<Self> {
        NonZeroU32::new(raw).map(Self)
    }

    /// The land cell in the map's column `x` and row `y`, if that is on the map.
    #[inline]
    pub fn from_global(x: i32, y: i32) -> Option<Self> {
        let landblock = LandblockId::new(x >> 3, y >> 3)?;
        Some(landblock.land_cell(x as usize, y as usize))
    }

    /// The id as the game writes it.
    pub const fn raw(self) -> u32 {
        self.0.get()
    }

    /// The landblock whose south-west corner this cell's coordinates are measured from.
    pub const fn landblock(self) -> LandblockId {
        LandblockId((self.raw() >> 16) as u16)
    }

    /// The low half of the id.
    pub const fn number(self) -> u16 {
        self.raw() as u16
    }

    /// Whether this is a room rather than a land cell.
    pub const fn is_room(self) -> bool {
        self.number() >= FIRST_ROOM
    }

    /// A land cell's column and row within its landblock.
    pub const fn column_row(self) -> (usize, usize) {
        let index = (self.number() as usize - 1) % 64;
        (index / 8, index % 8)
    }

    /// A land cell's column and row on the map.
    pub const fn global(self) -> (i32, i32) {
        let (column, row) = self.column_row();
        (self.landblock().x() * 8 + column as i32, self.landblock().y() * 8 + row as i32)
    }

    /// A dense index within the landblock: the land cells, then the rooms.
    #[inline]
    pub(crate) const fn slot(self) -> usize {
        if self.is_room() {
            (self.number() - FIRST_ROOM) as usize + 64
        } else {
            self.number() as usize - 1
        }
    }

    /// What must be added to coordinates of `other`'s landblock to express them in this cell's.
    #[inline]
    pub fn offset_to(self, other: Self) -> Vec3 {
        self.landblock().offset_to(other.landblock())
    }
}

impl From<CellId> for u32 {
    fn from(cell: CellId) -> Self {
        cell.raw()
    }
}

impl TryFrom<u32> for CellId {
    type Error = &'static str;

    fn try_from(raw: u32) -> Result<Self, Self::Error> {
        Self::new(raw).ok_or("not a cell id")
    }
}

/// An object that a game server knows. Id 0 stands for everything in the data files.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub u64);

impl ObjectId {
    /// The id of all scenery and furniture.
    pub const SCENERY: Self = Self(0);
}

/// A Setup (`0x02…`) or a bare GfxObj (`0x01…`) of the portal file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModelId(pub u32);

macro_rules! display_as_hex {
    ($($id:ty => $raw:expr),* $(,)?) => {$(
        impl fmt::Display for $id {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "0x{:08X}", $raw(*self))
            }
        }

        impl fmt::Debug for $id {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}

display_as_hex! {
    LandblockId => LandblockId::raw,
    CellId => CellId::raw,
    ObjectId => |ObjectId(id)| id,
    ModelId => |ModelId(id)| id,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_land_cells_and_rooms_on_the_map_are_cells() {
        for raw in [0x0000_0001, 0xA9B4_0040, 0xA9B4_0100, 0xFEFE_FFFD] {
            assert_eq!(CellId::new(raw).map(CellId::raw), Some(raw));
        }
        for raw in [0, 0xA9B4_0000, 0xA9B4_0041, 0xA9B4_00FF, 0xA9B4_FFFE, 0xFF00_0001] {
            assert_eq!(CellId::new(raw), None);
        }
    }

    #[test]
    fn global_coordinates_round_trip_and_end_with_the_map() {
        let cell = CellId::new(0xA9B4_0029).unwrap();
        assert_eq!(cell.global(), (1357, 1440));
        assert_eq!(CellId::from_global(1357, 1440), Some(cell));
        assert_eq!(CellId::from_global(-1, 0), None);
        assert_eq!(CellId::from_global(0, 2040), None);
    }
}
