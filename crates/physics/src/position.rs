//! A place in the world: a cell, and a frame measured from that cell's landblock.

use crate::Vec3;
use serde::{Deserialize, Serialize};

use crate::ids::{CELL_SIDE, CellId, LANDBLOCK_SIDE, LandblockId};
use crate::math::{EPSILON, Frame, Rotation};

/// Where something is, and which way it faces.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position {
    /// The cell that holds it.
    pub cell: CellId,
    /// Metres from the south-west corner of `cell`'s landblock, indoors too. It may lie outside
    /// 0..192, as much of a dungeon does.
    pub origin: Vec3,
    /// Which way it faces.
    pub rotation: Rotation,
}

impl Position {
    /// An unrotated position.
    pub fn new(cell: CellId, origin: Vec3) -> Self {
        Self { cell, origin, rotation: Rotation::IDENTITY }
    }

    /// The position that `frame` has in `cell`.
    pub fn from_frame(cell: CellId, frame: Frame) -> Self {
        Self { cell, origin: frame.origin, rotation: frame.rotation }
    }

    /// The origin and rotation alone.
    #[inline]
    pub fn frame(&self) -> Frame {
        Frame { origin: self.origin, rotation: self.rotation }
    }

    /// The same cell and rotation, `by` further on. As a destination it may leave its cell.
    #[must_use]
    pub fn offset(&self, by: Vec3) -> Self {
        Self { origin: self.origin + by, ..*self }
    }

    /// The origin in the coordinates of another landblock.
    #[inline]
    pub fn origin_in(&self, landblock: LandblockId) -> Vec3 {
        landblock.offset_to(self.cell.landblock()) + self.origin
    }

    /// The vector from here to `other`, across landblocks.
    #[inline]
    pub fn displacement_to(&self, other: &Self) -> Vec3 {
        other.origin_in(self.cell.landblock()) - self.origin
    }

    /// The same place expressed in the land cell under it, or `None` if that is off the map.
    pub fn outdoors(&self) -> Option<Self> {
        let (cell, origin) = land_cell_under(self.cell.landblock(), self.origin)?;
        Some(Self { cell, origin, rotation: self.rotation })
    }
}

/// The land cell under a point given in `landblock`'s coordinates, and the point in the coordinates
/// of that cell's landblock. `None` if it is off the map.
#[inline]
pub fn land_cell_under(landblock: LandblockId, point: Vec3) -> Option<(CellId, Vec3)> {
    let snap = |v: f32| if v.abs() < EPSILON { 0.0 } else { v };
    let (x, y) = (snap(point.x), snap(point.y));
    let cell = CellId::from_global(
        (8 * landblock.x()).saturating_add(floor(x / CELL_SIDE)),
        (8 * landblock.y()).saturating_add(floor(y / CELL_SIDE)),
    )?;
    let wrap = |v: f32| v - floor(v / LANDBLOCK_SIDE) as f32 * LANDBLOCK_SIDE;
    Some((cell, Vec3::new(wrap(x), wrap(y), point.z)))
}

/// Rounds down without the library call that `f32::floor` is on baseline x86-64.
#[inline]
pub(crate) fn floor(v: f32) -> i32 {
    let truncated = v as i32;
    truncated.saturating_sub(i32::from(truncated as f32 > v))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_past_the_border_belongs_to_the_next_landblock() {
        let town = LandblockId::of(0xA9B4_FFFF).unwrap();
        let (cell, point) = land_cell_under(town, Vec3::new(193.0, -1.0, 5.0)).unwrap();
        assert_eq!((cell.raw(), point), (0xAAB3_0008, Vec3::new(1.0, 191.0, 5.0)));
    }

    #[test]
    fn nothing_lies_under_a_point_off_the_map() {
        let corner = LandblockId::new(0, 0).unwrap();
        assert_eq!(land_cell_under(corner, Vec3::new(-1.0, 0.0, 0.0)), None);
        assert_eq!(land_cell_under(corner, Vec3::new(1e30, 0.0, 0.0)), None);
    }
}
