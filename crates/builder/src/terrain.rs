//! Terrain records from a function of place.

use footfall_physics::records::Terrain;
use footfall_physics::{CELL_SIDE, Vec3};

/// Metres between entries of the height table, which so runs from 0 to 127.5.
pub(crate) const HEIGHT_STEP: f32 = 0.5;
/// The terrain type of dry land: the game's grassland.
const GRASS: u16 = 1;
/// The terrain type of water: the game's deep sea.
const WATER: u16 = 20;

/// What the terrain is like at one vertex. A bare height converts into dry, empty ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ground {
    /// In metres. It is rounded to the nearest half, and held within 0 to 127.5.
    pub height: f32,
    /// Whether it is water. A landblock that is all water is a wall to walkers.
    pub water: bool,
    /// Whether a road runs through it.
    pub road: bool,
    /// Which scenery grows around it, 1 to 31, as given to `Landscape::scenery`; 0 for none.
    pub scenery: u8,
}

impl Ground {
    /// Water at height 0.
    pub const SEA: Self = Self { height: 0.0, water: true, road: false, scenery: 0 };

    fn word(self) -> u16 {
        let kind = if self.water { WATER } else { GRASS };
        u16::from(self.road) | kind << 2 | u16::from(self.scenery) << 11
    }
}

impl From<f32> for Ground {
    fn from(height: f32) -> Self {
        Self { height, ..Self::default() }
    }
}

/// The terrain of the landblock whose south-west corner has the coordinates `corner`.
pub(crate) fn sample(corner: Vec3, ground: impl Fn(f32, f32) -> Ground) -> Terrain {
    let vertices: [Ground; 81] = std::array::from_fn(|i| {
        ground(corner.x + (i / 9) as f32 * CELL_SIDE, corner.y + (i % 9) as f32 * CELL_SIDE)
    });
    Terrain {
        has_info: false,
        words: vertices.map(Ground::word),
        heights: vertices.map(|vertex| (vertex.height / HEIGHT_STEP).round() as u8),
    }
}
