//! The ground of one land cell: two triangles, and water.

use glam::{Vec3Swizzles, Vec4};

use crate::Vec3;
use crate::ids::{CELL_SIDE, CellId};
use crate::math::Plane;
use crate::records::{Region, Terrain};
use crate::survey::{Ground, Water};

/// A 24 m square of terrain, cut along one diagonal.
#[derive(Clone, Copy, Debug)]
pub struct Square {
    planes: [Plane; 2],
    /// The x of its west side and the y of its south, and those of its east and north negated.
    sides: Vec4,
    /// The z of the south-west, north-west, south-east and north-east corners.
    heights: [f32; 4],
    /// A bit for each corner that is water, in the order of `heights`.
    wet: u8,
    /// For a point scaled by the side, `(cut[0] + y) + cut[1] * x` is above 0 past the cut.
    cut: [f32; 2],
    /// Whether the cut runs from south-west to north-east.
    rising_cut: bool,
}

const ALL_WET: u8 = 0b1111;

impl Square {
    pub(crate) fn new(cell: CellId, terrain: &Terrain, region: &Region) -> Self {
        let (column, row) = cell.column_row();
        let vertices = [0, 1, 9, 10].map(|step| 9 * column + row + step);
        let (west, south) = (column as f32 * CELL_SIDE, row as f32 * CELL_SIDE);
        let rising_cut = cut_hash(cell) >= 1 << 31;
        let mut square = Self {
            planes: Default::default(),
            sides: Vec4::new(west, south, -(west + CELL_SIDE), -(south + CELL_SIDE)),
            heights: vertices.map(|vertex| region.heights[usize::from(terrain.heights[vertex])]),
            wet: (0..4).map(|i| u8::from(terrain.is_water(vertices[i])) << i).sum(),
            cut: if rising_cut {
                [CELL_SIDE * (west - south), -1.0]
            } else {
                [-CELL_SIDE * (west + south + CELL_SIDE), 1.0]
            },
            rising_cut,
        };
        square.planes = square.triangles().map(|corners| Plane::of_polygon(&corners));
        square
    }

    /// The two triangles, anticlockwise seen from above.
    pub fn triangles(&self) -> [[Vec3; 3]; 2] {
        let [sw, nw, se, ne] = std::array::from_fn(|i| {
            let (east, north) = ((i >> 1) as f32 * CELL_SIDE, (i & 1) as f32 * CELL_SIDE);
            Vec3::new(self.sides.x + east, self.sides.y + north, self.heights[i])
        });
        if self.rising_cut { [[sw, se, ne], [sw, ne, nw]] } else { [[sw, se, nw], [ne, nw, se]] }
    }

    /// The z of its ground at the point that is nearest to `point`, seen from above.
    pub fn height_nearest(&self, point: Vec3) -> f32 {
        let x = point.x.clamp(self.sides.x, -self.sides.z);
        let y = point.y.clamp(self.sides.y, -self.sides.w);
        let is_past_cut = self.past_cut(x * CELL_SIDE, y * CELL_SIDE) > 0.0;
        self.planes[usize::from(is_past_cut)].height_at(x, y)
    }

    /// Above 0 for a point, scaled by the side, that lies past the cut.
    #[inline(always)]
    fn past_cut(&self, x: f32, y: f32) -> f32 {
        (self.cut[0] + y) + self.cut[1] * x
    }

    /// How far a point is within its west, south, east and north sides.
    #[inline(always)]
    pub(crate) fn depths(&self, point: Vec3) -> Vec4 {
        point.xyxy() * Vec4::new(1.0, 1.0, -1.0, -1.0) - self.sides
    }

    /// The plane of the triangle under a point. A point on the diagonal belongs to the first.
    ///
    /// The game's edge tests multiply by the cell's side, and their rounding decides points on a
    /// border, so these do too.
    #[inline]
    pub(crate) fn plane_under(&self, point: Vec3) -> Option<&Plane> {
        const WEST: u32 = 1;
        const SOUTH: u32 = 2;
        const EAST: u32 = 4;
        const NORTH: u32 = 8;
        let scaled = point.xyxy() * Vec4::new(CELL_SIDE, CELL_SIDE, -CELL_SIDE, -CELL_SIDE);
        let past = scaled.cmplt(self.sides * CELL_SIDE).bitmask();
        let across = self.past_cut(scaled.x, scaled.y);
        let [first, second] = if self.rising_cut {
            [SOUTH | EAST, NORTH | WEST]
        } else {
            [SOUTH | WEST, NORTH | EAST]
        };
        if across <= 0.0 && past & first == 0 {
            Some(&self.planes[0])
        } else if across >= 0.0 && past & second == 0 {
            Some(&self.planes[1])
        } else {
            None
        }
    }

    /// How much of it is water.
    #[inline]
    pub fn water(&self) -> Water {
        match self.wet {
            0 => Water::None,
            ALL_WET => Water::Entire,
            _ => Water::Partial,
        }
    }

    /// How far a mover sinks below the plane at a point, in metres.
    #[inline]
    pub(crate) fn depth(&self, point: Vec3) -> f32 {
        match self.water() {
            Water::None => 0.0,
            Water::Entire => 0.9,
            Water::Partial => {
                let far_half = |v: f32| u8::from(v % CELL_SIDE >= CELL_SIDE / 2.0);
                let nearest = far_half(point.x) << 1 | far_half(point.y);
                if self.wet >> nearest & 1 == 1 { 0.45 } else { 0.1 }
            }
        }
    }

    pub(crate) fn ground(&self, cell: CellId, point: Vec3) -> Option<Ground> {
        let plane = self.plane_under(point)?;
        Some(Ground {
            cell,
            height: plane.height_at(point.x, point.y),
            normal: plane.normal,
            water: self.water(),
            water_depth: self.depth(point),
        })
    }
}

/// The game's hash of a cell's place on the map, whose top bit chooses the diagonal.
fn cut_hash(cell: CellId) -> u32 {
    let (x, y) = cell.global();
    let (x, y) = (x as u32, y as u32);
    y.wrapping_mul(x.wrapping_mul(214_614_067).wrapping_add(1_813_693_831))
        .wrapping_sub(x.wrapping_mul(1_109_124_029))
        .wrapping_sub(1_369_149_221)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_diagonal_hash_is_the_games() {
        let hash = |x, y| cut_hash(CellId::from_global(x, y).unwrap());
        assert_eq!(hash(0, 0), 2_925_818_075);
        assert_eq!(hash(1, 0), 1_816_694_046);
        assert_eq!(hash(0, 1), 444_544_610);
        assert_eq!(hash(1352, 1442), 3_072_294_609);
    }
}
