//! Which landblocks have land, buildings or a dungeon, from their two smallest records alone.

use std::cmp::Reverse;

use footfall_physics::LandblockId;
use footfall_physics::records::Source;
use rand::seq::SliceRandom;

use super::{Dice, Setting};

/// Every landblock of the data, in ascending order.
pub(crate) struct LandblockIndex(Vec<Entry>);

#[derive(Clone, Copy)]
struct Entry {
    id: LandblockId,
    /// The share of its terrain's vertices that are not water.
    dry: f32,
    buildings: u32,
    rooms: u32,
}

impl LandblockIndex {
    /// Landblocks whose records cannot be read are left out.
    pub(crate) fn of(source: &dyn Source) -> Self {
        let entry = |id| {
            let terrain = source.terrain(id).ok()?;
            let info = if terrain.has_info { source.info(id).ok()? } else { None };
            let (buildings, rooms) = info.map_or((0, 0), |i| (i.buildings.len(), i.room_count));
            let vertices = terrain.words.len();
            let dry = (0..vertices).filter(|&vertex| !terrain.is_water(vertex)).count();
            Some(Entry {
                id,
                dry: dry as f32 / vertices as f32,
                buildings: buildings as u32,
                rooms,
            })
        };
        Self(source.landblocks().into_iter().filter_map(entry).collect())
    }

    /// The landblocks that may have a setting: the best first, and equals in a random order.
    pub(super) fn candidates(&self, setting: Setting, dice: &mut Dice) -> Vec<LandblockId> {
        /// A dungeon of fewer rooms is a closet.
        const FEW_ROOMS: u32 = 8;
        let merit = |entry: &Entry| match setting {
            Setting::Country => (entry.dry > 0.0).then(|| {
                u32::from(entry.dry > 0.5) + u32::from(entry.buildings + entry.rooms == 0)
            }),
            Setting::Town => (entry.buildings > 0).then_some(entry.buildings),
            Setting::Dungeon => {
                (entry.buildings == 0 && entry.rooms > 0).then(|| entry.rooms.min(FEW_ROOMS))
            }
        };
        let mut ranked: Vec<_> = self.0.iter().filter_map(|e| Some((merit(e)?, e.id))).collect();
        ranked.shuffle(dice);
        ranked.sort_by_key(|&(merit, _)| Reverse(merit));
        ranked.into_iter().map(|(_, id)| id).collect()
    }

    /// Whether all eight neighbours of a landblock exist.
    pub(super) fn surrounds(&self, id: LandblockId) -> bool {
        let exists = |id: &LandblockId| self.0.binary_search_by_key(id, |entry| entry.id).is_ok();
        id.neighbours().filter(exists).count() == 8
    }
}
