//! The dungeon: a ring of corridors, a ramp down to a pillared hall, and a vault behind a door.

use footfall_physics::{Frame, Position, Vec3};

use super::DUNGEON;
use crate::{Ground, House, Landscape, Plan, Side, Solid, frame, models};

/// The height of the floor of the hall and the vault.
pub(super) const LOWER_FLOOR: f32 = -6.0;
/// The doorway of the vault is the first room.
const DOORWAY: u16 = 0x0100;

pub(super) fn add_to(land: Landscape) -> Landscape {
    land.in_landblock(DUNGEON).land(1, |_, _| Ground::SEA).dungeon(&plan(), Frame::default())
}

pub(super) fn door() -> Position {
    let cell = DUNGEON.cell(DOORWAY).expect("it is a room's number");
    Position::new(cell, Vec3::new(60.0, 110.3, LOWER_FLOOR))
}

fn plan() -> Plan {
    let (low, half) = (LOWER_FLOOR, House::DOORWAY_WIDTH / 2.0);
    let pillar = |x, y| Solid::column(6, 0.9, low, 0.0).moved(Frame::at(Vec3::new(x, y, 0.0)));
    let lower = Plan::new()
        .room([60.0 - half, 110.0, low], [60.0 + half, 111.0, low + House::DOORWAY_HEIGHT])
        .room([54.0, 111.0, low], [66.0, 121.0, low + 4.0])
        .furnished(models::CRATE, frame([56.0, 119.0, low], 10.0))
        .furnished(models::TABLE, frame([63.5, 119.5, low], 0.0))
        .room([48.0, 90.0, low], [72.0, 110.0, 0.0])
        .with(pillar(54.0, 96.0).and(pillar(66.0, 96.0)))
        .with(pillar(54.0, 104.0).and(pillar(66.0, 104.0)))
        .room([58.0, 74.0, low], [62.0, 90.0, 4.0])
        .with(Solid::ramp([58.0, 74.0, low], [62.0, 90.0, 0.0], Side::South));
    // The entrance, the ring with a passage through its middle, and a side chamber off each end.
    let upper = [
        [54.0, 30.0, 66.0, 40.0],
        [58.0, 40.0, 62.0, 46.0],
        [40.0, 46.0, 80.0, 50.0],
        [40.0, 50.0, 44.0, 66.0],
        [58.0, 50.0, 62.0, 66.0],
        [76.0, 50.0, 80.0, 66.0],
        [40.0, 66.0, 80.0, 70.0],
        [58.0, 70.0, 62.0, 74.0],
        [34.0, 56.5, 40.0, 59.5],
        [24.0, 53.0, 34.0, 63.0],
        [80.0, 56.5, 86.0, 59.5],
        [86.0, 53.0, 96.0, 63.0],
    ];
    upper.iter().fold(lower, |plan, &[x0, y0, x1, y1]| plan.room([x0, y0, 0.0], [x1, y1, 4.0]))
}
