//! Where bodies can stand and doors could go, for callers that have no data files of their own.

mod doorways;
mod index;
mod spots;

use footfall_physics::{Kind, LandblockId, ModelId, ObjectId, Position, Profile, State};
use footfall_world::{Models, Refusal};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus as Dice;

pub(crate) use self::index::LandblockIndex;
use self::spots::Tester;
use crate::pacer::{self, Pacer};
use crate::world::World;

/// The most landblocks in one answer: a second or so of loading.
const MOST_LANDBLOCKS: usize = 256;
/// The most spots in one landblock: one for every 9 m² of it.
const MOST_SPOTS: usize = 4096;
/// Landblocks that may turn out to have no spot, as blocks of flats do, before the search ends.
const MOST_BARREN: usize = 64;

/// A kind of place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// Dry land away from buildings.
    Country,
    /// The land around buildings, and the rooms that can be reached from it.
    Town,
    /// Rooms in a landblock that has no buildings.
    Dungeon,
}

/// What to look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Survey {
    /// The kind of place.
    pub setting: Setting,
    /// The body that must fit.
    pub setup: ModelId,
    /// The most landblocks to describe.
    pub landblocks: usize,
    /// The most spots to find in each.
    pub spots: usize,
    /// Chooses among landblocks and spots.
    pub seed: u64,
}

/// The part of one landblock that has a setting.
#[derive(Clone, Debug, PartialEq)]
pub struct Locale {
    /// The landblock.
    pub landblock: LandblockId,
    /// An estimate of the square metres on which the body can stand.
    pub area: f32,
    /// Whether the data has all eight neighbours.
    pub surrounded: bool,
    /// Where the body stands on walkable ground and can walk away. There is at least one.
    pub spots: Vec<Position>,
    /// Where doors could go.
    pub doorways: Vec<Doorway>,
}

/// An upright opening of about a door's size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doorway {
    /// The middle of its sill, facing into the room that is its cell.
    pub at: Position,
    /// Metres.
    pub width: f32,
    /// Whether it leads in from outdoors.
    pub entrance: bool,
}

/// Spots in each setting of one landblock. `count` says how many, given the setting's number of rooms.
pub(crate) fn spots_in(
    world: &World,
    landblock: LandblockId,
    setup: ModelId,
    count: impl Fn(usize) -> usize,
    seed: u64,
) -> Result<Vec<Position>, Refusal> {
    let mut models = Models::default();
    let profile = Profile::new(ObjectId(1), Kind::Creature, State::WALKER);
    let mut tester = Tester::new(world, &profile, models.get(world.atlas(), setup, None)?);
    let (layout, mut dice) = (world.atlas().layout(landblock), Dice::seed_from_u64(seed));
    let has_buildings = layout.buildings().next().is_some();
    let indoors = if has_buildings { Setting::Town } else { Setting::Dungeon };
    let rooms = spots::rooms_of(&layout, indoors);
    let floors = [
        (spots::floor_of(&layout, Setting::Country, &[]), 0),
        (spots::floor_of(&layout, Setting::Town, &[]), rooms.len()),
        (spots::floor_of(&layout, Setting::Dungeon, &rooms), rooms.len()),
    ];
    let found = floors
        .iter()
        .flat_map(|(floor, rooms)| tester.sample(&layout, floor, count(*rooms), &mut dice));
    Ok(found.flat_map(|(spots, _)| spots).collect())
}

pub(crate) fn survey(
    world: &World,
    index: &LandblockIndex,
    survey: &Survey,
    pacer: &dyn Pacer,
) -> Result<Vec<Locale>, Refusal> {
    let mut models = Models::default();
    let model = models.get(world.atlas(), survey.setup, None)?;
    let profile = Profile::new(ObjectId(1), Kind::Creature, State::WALKER);
    let mut dice = Dice::seed_from_u64(survey.seed);
    let wanted = survey.landblocks.clamp(1, MOST_LANDBLOCKS);
    let candidates = index.candidates(survey.setting, &mut dice);

    let describe = |landblock| {
        let geometry = world.store.geometry.landblock(landblock, world.rules());
        let layout = geometry.layout();
        let rooms = spots::rooms_of(layout, survey.setting);
        let mut tester = Tester::new(world, &profile, model);
        let floor = spots::floor_of(layout, survey.setting, &rooms);
        let count = survey.spots.clamp(1, MOST_SPOTS);
        let (spots, area) = tester.sample(layout, &floor, count, &mut dice)?;
        let doorways = doorways::of(world.atlas().source(), &rooms);
        let surrounded = index.surrounds(landblock);
        Some(Locale { landblock, area, surrounded, spots, doorways })
    };
    let tried = candidates.into_iter().take(wanted + MOST_BARREN);
    let locales = tried.take_while(|_| pacer.proceed()).filter_map(describe).take(wanted).collect();
    pacer::proceed(pacer).map(|()| locales)
}
