//! The world that footfall serves when it is given no data files.
//!
//! An island of three by three landblocks lies in a ring of open sea. A village stands on the
//! plateau in the middle, in [`VILLAGE`]; around it are wooded hills and a crag too steep to climb.
//! A small dungeon is filed under [`DUNGEON`].

mod dungeon;
mod island;
mod sites;
mod village;

use footfall_physics::{Frame, LandblockId, ObjectId, Position};

pub use self::sites::Sites;
use crate::{HOME, House, Landscape};

/// The landblock of the village: `0x8080FFFF`.
pub const VILLAGE: LandblockId = HOME;
/// The landblock of the dungeon: `0x0180FFFF`.
pub const DUNGEON: LandblockId = LandblockId::new(0x01, 0x80).expect("it is on the map");
/// The height of the village's level ground, in metres.
pub const VILLAGE_HEIGHT: f32 = 20.0;
/// The id of the first door; the game's servers number fixed objects from here too.
const FIRST_DOOR: u64 = 0x7000_0001;

/// Builds the world. Its current landblock is [`VILLAGE`].
pub fn world() -> Landscape {
    dungeon::add_to(village::build(island::landscape())).in_landblock(VILLAGE)
}

/// Builds the world, and finds its named places.
pub fn sites() -> Sites {
    Sites::of(world())
}

/// A [`models::DOOR`](crate::models::DOOR) that a game server would spawn. Doors are not part of
/// the data files, so every doorway is open until someone does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Door {
    /// An id that no other door has.
    pub id: ObjectId,
    /// What it leads into.
    pub name: &'static str,
    /// Where it stands. Its +y axis points inwards.
    pub position: Position,
}

/// The doors of all houses, the inn's first, and last the door in the dungeon.
pub fn doors() -> Vec<Door> {
    let front_door = |plot: &village::Plot| {
        let Frame { origin, rotation } = House::door(plot.frame());
        (plot.name, Position { rotation, ..crate::outdoors(origin) })
    };
    let all = village::PLOTS.iter().map(front_door).chain([("vault", dungeon::door())]);
    let numbered = (FIRST_DOOR..).map(ObjectId).zip(all);
    numbered.map(|(id, (name, position))| Door { id, name, position }).collect()
}
