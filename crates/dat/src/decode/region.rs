//! Region and Scene: the height table, and the recipes for scenery.

use footfall_physics::ModelId;
use footfall_physics::records::{Recipe, Region};

use super::cursor::Cursor;
use super::finite::Finite;
use crate::error::Damage;
use crate::ids::REGION;

const HAS_SOUNDS: u32 = 0x1;
const HAS_SCENES: u32 = 0x2;
const HAS_SKY: u32 = 0x10;
const HAS_MISCELLANY: u32 = 0x200;
/// The size of an object in the sky, in bytes, since August 2012.
const SKY_OBJECT_BYTES: usize = 36;
/// The same before then. Nothing in the file tells which applies.
const OLD_SKY_OBJECT_BYTES: usize = 32;

/// Decodes the whole Region record into its number and its tables.
pub(crate) fn region(bytes: &[u8]) -> Result<(u32, Region), Damage> {
    let read = |sky_object| super::record(bytes, REGION, |cursor| fields(cursor, sky_object));
    read(SKY_OBJECT_BYTES).or_else(|damage| read(OLD_SKY_OBJECT_BYTES).map_err(|_| damage))
}

fn fields(cursor: &mut Cursor, sky_object_bytes: usize) -> Result<(u32, Region), Damage> {
    let number = cursor.u32()?;
    cursor.skip(4)?; // The version.
    cursor.skip_string()?; // The name.
    cursor.skip(32)?; // The sizes of the grid, which the game ignores.
    let mut heights = [0.0; 256];
    for height in &mut heights {
        *height = cursor.f32()?.finite("a height")?;
    }
    skip_calendar(cursor)?;
    let parts = cursor.u32()?;
    cursor.when(parts & HAS_SKY != 0, |cursor| skip_sky(cursor, sky_object_bytes))?;
    cursor.when(parts & HAS_SOUNDS != 0, skip_sounds)?;
    let scene_groups = cursor.when(parts & HAS_SCENES != 0, |c| c.list(8, numbers_after_one))?;
    let terrain_types = cursor.list(12, |cursor| {
        cursor.skip_string()?;
        numbers_after_one(cursor)
    })?;
    skip_surfaces(cursor, parts)?;
    Ok((number, Region { heights, terrain_types, scene_groups: scene_groups.unwrap_or_default() }))
}

/// A list of numbers, after one that is not wanted: a sound table or a colour.
fn numbers_after_one(cursor: &mut Cursor) -> Result<Vec<u32>, Damage> {
    cursor.skip(4)?;
    cursor.list(4, Cursor::u32)
}

fn skip_calendar(cursor: &mut Cursor) -> Result<(), Damage> {
    let skip_named = |cursor: &mut Cursor, bytes| cursor.skip(bytes).and(cursor.skip_string());
    skip_named(cursor, 20)?; // The epoch, the lengths of a day and a year, and the year's suffix.
    cursor.each(|time_of_day| skip_named(time_of_day, 8))?;
    cursor.each(|weekday| weekday.skip_string())?;
    cursor.each(|season| skip_named(season, 4))
}

fn skip_sky(cursor: &mut Cursor, sky_object_bytes: usize) -> Result<(), Damage> {
    cursor.skip(16)?; // Two tick lengths.
    cursor.each(|day| {
        day.skip(4)?; // Its chance.
        day.skip_string()?;
        day.skip_list(sky_object_bytes)?;
        day.each(|time| time.skip(44).and(time.skip_list(24)))
    })
}

fn skip_sounds(cursor: &mut Cursor) -> Result<(), Damage> {
    cursor.each(|table| table.skip(4).and(table.skip_list(20)))
}

fn skip_surfaces(cursor: &mut Cursor, parts: u32) -> Result<(), Damage> {
    if cursor.u32()? != 0 {
        // An older kind of surface, whose layout is unknown. Nothing after it is needed.
        return cursor.skip(cursor.remaining());
    }
    cursor.skip(4)?; // The texture size.
    for stride in [8, 8, 8, 44] {
        cursor.skip_list(stride)?; // Masks for corners, sides and roads, then textures.
    }
    cursor.skip(if parts & HAS_MISCELLANY != 0 { 24 } else { 0 })
}

pub(crate) fn scene(cursor: &mut Cursor) -> Result<Vec<Recipe>, Damage> {
    cursor.list(76, recipe)
}

/// Whether a recipe makes scenery. One that does not only holds its place in the list.
pub(crate) fn places_something(recipe: &Recipe) -> bool {
    recipe.model.0 != 0 && !recipe.is_spawn_point
}

fn recipe(cursor: &mut Cursor) -> Result<Recipe, Damage> {
    let (model, base) = (ModelId(cursor.u32()?), cursor.frame()?);
    let mut numbers = [0.0; 8];
    for number in &mut numbers {
        *number = cursor.f32()?;
    }
    let [frequency, east, north, min_scale, max_scale, max_rotation, min_slope, max_slope] =
        numbers;
    let (align, _orient, is_spawn_point) = (cursor.u32()?, cursor.u32()?, cursor.u32()?);
    let recipe = Recipe {
        model,
        base,
        frequency,
        displacement: [east, north],
        scale: [min_scale, max_scale],
        max_rotation,
        slope: [min_slope, max_slope],
        align: align != 0,
        is_spawn_point: is_spawn_point != 0,
    };
    if places_something(&recipe) {
        base.finite("a recipe's frame")?;
        numbers.finite("a value of a recipe")?;
    }
    Ok(recipe)
}
