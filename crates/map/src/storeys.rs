//! Sorts rooms into floors. The data has no such notion, so they are found from its heights.

use std::collections::{BTreeMap, BTreeSet};

use footfall_explain::solid::DrawnFace;
use footfall_physics::{CellId, Layout, Room};

/// Two heights closer than this, in metres, are one floor: nobody could stand between them.
const HEADROOM: f32 = 2.2;
/// A floor takes in what lies up to this far below it, in metres, such as a sunken hearth.
const SUNKEN: f32 = 1.0;
/// Level ground counts as a floor if it has this share of the largest one's area. A stair's tread
/// does not.
const LEAST_SHARE: f32 = 0.04;
/// Or if it has this many square metres, however large the rest.
const ROOMY: f32 = 30.0;

/// Rooms that share their floors: those of one building, or all of a landblock's dungeon.
pub(crate) struct RoomGroup<'a> {
    pub(crate) rooms: Vec<&'a Room>,
    /// Whether none of its rooms leads outdoors.
    pub(crate) is_dungeon: bool,
}

/// One floor of a wing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Storey {
    /// 0 is the ground floor, and cellars are below it.
    pub(crate) level: i32,
    pub(crate) height: f32,
    /// The heights between which things belong to it.
    pub(crate) band: (f32, f32),
}

pub(crate) fn room_groups(layout: &Layout) -> Vec<RoomGroup<'_>> {
    let mut unsorted: BTreeMap<CellId, &Room> = layout.rooms().map(|it| (it.id(), it)).collect();
    let exits: BTreeSet<_> = layout.rooms().filter(|it| it.has_exit()).map(Room::id).collect();
    let mut room_groups = Vec::new();
    for exit in exits {
        let (mut rooms, mut open) = (Vec::new(), vec![exit]);
        while let Some(cell) = open.pop() {
            if let Some(room) = unsorted.remove(&cell) {
                rooms.push(room);
                open.extend(room.neighbours());
            }
        }
        room_groups.push(RoomGroup { rooms, is_dungeon: false });
    }
    room_groups.push(RoomGroup { rooms: unsorted.into_values().collect(), is_dungeon: true });
    room_groups.retain(|group| !group.rooms.is_empty());
    room_groups
}

/// The floors that these faces make, from the lowest up. That nearest to `ground` is level 0.
pub(crate) fn storeys<'a>(faces: impl Iterator<Item = &'a DrawnFace>, ground: f32) -> Vec<Storey> {
    /// Heights are told apart to a tenth of a metre.
    const STEPS: f32 = 10.0;
    let mut areas = BTreeMap::<i32, f32>::new();
    for face in faces.filter(|face| face.normal.z > 0.99) {
        *areas.entry((face.bounds().min.z * STEPS).round() as i32).or_default() += face.area();
    }
    let mut by_area: Vec<_> = areas.into_iter().map(|(z, area)| (z as f32 / STEPS, area)).collect();
    by_area.sort_by(|a, b| b.1.total_cmp(&a.1));
    let least = by_area.first().map_or(0.0, |largest| (largest.1 * LEAST_SHARE).min(ROOMY));
    let mut heights = Vec::<f32>::new();
    for (height, _) in by_area.into_iter().take_while(|&(_, area)| area >= least) {
        if heights.iter().all(|other| (other - height).abs() >= HEADROOM) {
            heights.push(height);
        }
    }
    if heights.is_empty() {
        heights.push(ground);
    }
    heights.sort_by(f32::total_cmp);
    let gap = |index: &usize| (heights[*index] - ground).abs();
    let zero = (0..heights.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
    let storey = |(index, &height): (usize, &f32)| Storey {
        level: index as i32 - zero as i32,
        height,
        band: (
            if index == 0 { f32::MIN } else { height - SUNKEN },
            heights.get(index + 1).map_or(f32::MAX, |next| next - SUNKEN),
        ),
    };
    heights.iter().enumerate().map(storey).collect()
}
