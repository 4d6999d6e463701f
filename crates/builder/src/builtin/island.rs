//! The island's terrain and what grows on it.

use footfall_physics::records::Recipe;
use footfall_physics::{Frame, ModelId, Vec3};

use super::VILLAGE_HEIGHT;
use crate::{Ground, Landscape, models};

/// The x and y of the crossroads in the middle of the island.
pub(super) const CENTRE: f32 = 96.0;
/// How far from the centre the level ground reaches, along either axis, in metres.
const PLATEAU: f32 = 72.0;
/// How far from the centre the land ends, along either axis: the edge of the ninth landblock.
const COAST: f32 = 288.0;
/// The width of the belts in which the plateau gives way to hills, and the hills to the sea.
const BLEND: f32 = 72.0;
/// The south-west corner of the crag's level top, which is one land cell.
pub(super) const CRAG: [f32; 2] = [240.0, 144.0];
/// How far the crag rises within one cell, in metres: 59°, and a walker climbs 48.4°.
const CRAG_RISE: f32 = 40.0;

/// Each hill's x, y, radius and height above the plateau. The last is a hollow.
const HILLS: [[f32; 4]; 7] = [
    [-60.0, 230.0, 120.0, 30.0],
    [30.0, 290.0, 90.0, 16.0],
    [190.0, 280.0, 100.0, 22.0],
    [260.0, -40.0, 115.0, 26.0],
    [20.0, -90.0, 100.0, 18.0],
    [-90.0, 20.0, 85.0, 14.0],
    [150.0, -70.0, 70.0, -9.0],
];

/// Scenery selectors.
const FOREST: u8 = 1;
const HEATH: u8 = 2;

pub(super) fn landscape() -> Landscape {
    let tree = |x, y| scattered(models::TREE, [x, y], 0.75);
    let forest = vec![
        tree(1.0, 1.0),
        tree(-11.0, 1.0),
        tree(1.0, -11.0),
        scattered(models::STUMP, [-11.0, -11.0], 0.3),
    ];
    let heath = vec![
        scattered(models::ROCK, [1.5, 1.5], 0.45),
        scattered(models::TREE, [-11.0, -11.0], 0.3),
    ];
    Landscape::empty().land(2, ground).scenery(FOREST, forest).scenery(HEATH, heath)
}

/// Something that grows within a 9 m square from `corner`, relative to a vertex. The squares of a
/// scene do not meet, so nothing grows inside anything else.
fn scattered(model: ModelId, [x, y]: [f32; 2], frequency: f32) -> Recipe {
    Recipe {
        model,
        base: Frame::at(Vec3::new(x, y, 0.0)),
        frequency,
        displacement: [9.0, 9.0],
        scale: [0.8, 1.4],
        max_rotation: 360.0,
        slope: [0.8, 1.0],
        align: false,
        is_spawn_point: false,
    }
}

fn ground(x: f32, y: f32) -> Ground {
    let (east, north) = ((x - CENTRE).abs(), (y - CENTRE).abs());
    let out = east.max(north);
    // The island's corners are cut off, to round its coast.
    let inland = (COAST - out).min(1.7 * COAST - (east + north));
    if inland <= 0.0 {
        return Ground::SEA;
    }
    let relief = hills(x, y) * smooth_step((out - PLATEAU) / BLEND);
    let height = (VILLAGE_HEIGHT + relief) * smooth_step(inland / BLEND);
    let is_crag = [x - CRAG[0], y - CRAG[1]].iter().all(|within| (0.0..=24.0).contains(within));
    Ground {
        height: if is_crag { VILLAGE_HEIGHT + CRAG_RISE } else { height },
        water: false,
        road: east.min(north) == 0.0 && inland > BLEND / 2.0,
        scenery: match out > PLATEAU && inland > BLEND / 2.0 {
            true if relief > 3.0 => FOREST,
            true => HEATH,
            false => 0,
        },
    }
}

fn hills(x: f32, y: f32) -> f32 {
    let rise = |&[cx, cy, radius, height]: &[f32; 4]| {
        height * smooth_step(1.0 - libm::hypotf(x - cx, y - cy) / radius)
    };
    HILLS.iter().map(rise).sum()
}

/// Runs smoothly from 0 to 1 as `t` does, and is level beyond.
fn smooth_step(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
