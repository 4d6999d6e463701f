//! The village. Its roads cross at (96, 96) and are 10 m wide.

use footfall_physics::{Frame, Vec3};

use super::VILLAGE_HEIGHT;
use crate::{House, Landscape, Side, Solid, frame, models};

/// The y of the middle of the town wall, which runs east and west with a gate at the road.
pub(super) const WALL_Y: f32 = 156.0;
/// The wall's thickness, in metres.
pub(super) const WALL_THICKNESS: f32 = 1.2;

/// Where a house stands.
pub(super) struct Plot {
    pub(super) name: &'static str,
    doorstep: [f32; 2],
    /// The heading of someone walking in.
    heading: f32,
    /// The width and depth of a house of one room; `None` for the inn.
    size: Option<[f32; 2]>,
}

impl Plot {
    pub(super) fn frame(&self) -> Frame {
        frame(on_ground(self.doorstep), self.heading)
    }
}

/// Each house lies within one land cell.
pub(super) const PLOTS: [Plot; 9] = [
    Plot { name: "inn", doorstep: [81.0, 104.0], heading: 0.0, size: None },
    Plot { name: "cottage", doorstep: [110.0, 105.0], heading: 0.0, size: Some([10.0, 8.0]) },
    Plot { name: "smithy", doorstep: [132.0, 104.0], heading: 8.0, size: Some([12.0, 9.0]) },
    Plot { name: "bakery", doorstep: [59.0, 104.0], heading: 352.0, size: Some([9.0, 11.0]) },
    Plot { name: "chapel", doorstep: [103.0, 132.0], heading: 90.0, size: Some([9.0, 15.0]) },
    Plot { name: "weaver", doorstep: [88.0, 134.0], heading: 270.0, size: Some([10.0, 8.0]) },
    Plot { name: "store", doorstep: [60.0, 87.0], heading: 180.0, size: Some([13.0, 9.0]) },
    Plot { name: "barn", doorstep: [104.0, 60.0], heading: 90.0, size: Some([11.0, 14.0]) },
    Plot { name: "hut", doorstep: [86.0, 58.0], heading: 250.0, size: Some([7.0, 7.0]) },
];

pub(super) fn on_ground([x, y]: [f32; 2]) -> Vec3 {
    Vec3::new(x, y, VILLAGE_HEIGHT)
}

pub(super) fn build(land: Landscape) -> Landscape {
    let with_houses = PLOTS.iter().fold(land, |land, plot| {
        let house =
            plot.size.map_or_else(House::inn, |[width, depth]| House::one_room(width, depth));
        land.house(&house, plot.frame())
    });
    [town_wall, paddock, market, trees].iter().fold(with_houses, |land, add| add(land))
}

fn town_wall(mut land: Landscape) -> Landscape {
    let tower = land.add_mesh(Solid::column(8, 2.6, 0.0, 7.0).mesh());
    for [west, east] in [[30.0, 88.0], [104.0, 162.0]] {
        let [from, to] = [west, east].map(|x| on_ground([x, WALL_Y]));
        land = land
            .solid(Solid::wall(from, to, WALL_THICKNESS, 4.5))
            .object(tower, frame(from, 22.5))
            .object(tower, frame(to, 22.5));
    }
    land
}

/// A fence too high to step over and low enough to jump, with a gap on the side of the road.
fn paddock(land: Landscape) -> Landscape {
    let corners =
        [[136.0, 86.0], [124.0, 86.0], [124.0, 50.0], [160.0, 50.0], [160.0, 86.0], [141.0, 86.0]]
            .map(on_ground);
    let rail = |land: Landscape, ends: &[Vec3]| land.solid(Solid::wall(ends[0], ends[1], 0.2, 1.2));
    let fenced = corners.windows(2).fold(land, rail);
    fenced.object(models::ROCK, frame(on_ground([149.0, 62.0]), 0.0))
}

/// South of the crossroads: a well and stalls to the west, and to the east a stage.
fn market(mut land: Landscape) -> Landscape {
    let level = Frame::at(on_ground([0.0, 0.0]));
    let stage = [
        Solid::cuboid([108.0, 76.0, 0.0], [114.0, 82.0, 1.5]),
        Solid::stairs([109.5, 82.0, 0.0], [112.5, 85.6, 1.5], Side::South, 6),
        Solid::ramp([103.0, 77.5, 0.0], [108.0, 80.5, 1.5], Side::East),
    ];
    for piece in stage {
        land = land.solid(piece.moved(level));
    }
    let wares = [
        (models::TABLE, [76.0, 86.0], 0.0),
        (models::TABLE, [75.0, 80.0], 90.0),
        (models::TABLE, [80.0, 75.0], 0.0),
        (models::CRATE, [73.5, 87.5], 15.0),
        (models::CRATE, [68.5, 84.0], 0.0),
        (models::CRATE, [68.6, 82.7], 30.0),
        (models::STUMP, [121.5, 108.0], 0.0),
    ];
    for (model, place, heading) in wares {
        land = land.object(model, frame(on_ground(place), heading));
    }
    land.solid(Solid::column(8, 1.4, 0.0, 1.1).moved(Frame::at(on_ground([83.0, 83.0]))))
}

/// An orchard in the north-west, and an avenue along the road to the south.
fn trees(land: Landscape) -> Landscape {
    let orchard =
        (0..15_u8).map(|i| [34.0 + 7.0 * f32::from(i % 5), 126.0 + 7.0 * f32::from(i / 5)]);
    let avenue = (0..6_u8).map(|i| [89.0 + 14.0 * f32::from(i % 2), 27.0 + 9.0 * f32::from(i / 2)]);
    let plant = |land: Landscape, place| land.object(models::TREE, Frame::at(on_ground(place)));
    orchard.chain(avenue).fold(land, plant)
}
