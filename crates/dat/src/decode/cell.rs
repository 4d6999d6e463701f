//! The records of the cell file: LandBlock, LandBlockInfo and EnvCell.

use footfall_physics::records::{Building, Entrance, Info, Placed, Portal, Room, Terrain};
use footfall_physics::{ModelId, ObjectId};

use super::cursor::{Cursor, FRAME_BYTES, words};
use super::finite::Finite;
use crate::error::Damage;

/// A 16-bit cell number or portal index that names nothing.
pub(crate) const NONE: u16 = 0xFFFF;
const PLACED_BYTES: usize = 4 + FRAME_BYTES;
/// An EnvCell stores only the low half of its Environment's id.
const FIRST_ENVIRONMENT: u32 = 0x0D00_0000;

const INFO_HAS_RESTRICTIONS: u16 = 0x1;
const ROOM_SEES_OUTDOORS: u32 = 0x1;
const ROOM_HAS_OBJECTS: u32 = 0x2;
const ROOM_HAS_RESTRICTION: u32 = 0x8;
const PORTAL_FACES_ROOM: u16 = 0x2;
const PORTAL_LEADS_OUTDOORS: u16 = 0x4;

pub(crate) fn terrain(cursor: &mut Cursor) -> Result<Terrain, Damage> {
    let has_info = cursor.u32()? != 0;
    let mut words = [0; 81];
    for word in &mut words {
        *word = cursor.u16()?;
    }
    let heights = cursor.array()?;
    cursor.align()?;
    Ok(Terrain { has_info, words, heights })
}

pub(crate) fn info(cursor: &mut Cursor) -> Result<Info, Damage> {
    let room_count = cursor.u32()?;
    let objects = cursor.list(PLACED_BYTES, placed)?;
    let (building_count, flags) = (cursor.u16()?, cursor.u16()?);
    let buildings = cursor.repeat(building_count.into(), PLACED_BYTES + 8, building)?;
    let restrictions = cursor.when(flags & INFO_HAS_RESTRICTIONS != 0, restrictions)?;
    Ok(Info { room_count, objects, buildings, restrictions: restrictions.unwrap_or_default() })
}

fn placed(cursor: &mut Cursor) -> Result<Placed, Damage> {
    let model = ModelId(cursor.u32()?);
    Ok(Placed { model, frame: cursor.frame()?.finite("the position of an object")? })
}

fn building(cursor: &mut Cursor) -> Result<Building, Damage> {
    let shell = placed(cursor)?;
    cursor.skip(4)?; // The number of leaves in the shell's tree.
    Ok(Building { shell, entrances: cursor.list(8, entrance)? })
}

fn entrance(cursor: &mut Cursor) -> Result<Entrance, Damage> {
    cursor.skip(2)?; // Flags.
    let (room, portal, visible_count) = (cursor.u16()?, cursor.u16()?, cursor.u16()?);
    cursor.items(visible_count.into(), 2)?;
    cursor.align()?;
    Ok(Entrance { room, portal: (portal != NONE).then_some(portal) })
}

fn restrictions(cursor: &mut Cursor) -> Result<Vec<(u32, ObjectId)>, Damage> {
    let count = cursor.u16()?;
    cursor.skip(2)?; // The size of the game's hash table.
    cursor.repeat(count.into(), 8, |cursor| Ok((cursor.u32()?, ObjectId(cursor.u32()?.into()))))
}

/// A room, and for each of its portals the index that the neighbour is said to know it by. Those
/// indices are unreliable, and physics does without them.
pub(crate) fn room(cursor: &mut Cursor) -> Result<(Room, Vec<u16>), Damage> {
    let flags = cursor.u32()?;
    cursor.skip(4)?; // The id again.
    let (surface_count, portal_count, visible_count) = (cursor.u8()?, cursor.u8()?, cursor.u16()?);
    cursor.items(surface_count.into(), 2)?;
    let environment = FIRST_ENVIRONMENT + u32::from(cursor.u16()?);
    let shape = cursor.u16()?.into();
    let frame = cursor.frame()?.finite("its position")?;
    let (portals, ways_back) = cursor.repeat(portal_count.into(), 8, portal)?.into_iter().unzip();
    let visible = words(cursor.items(visible_count.into(), 2)?).collect();
    let objects = cursor.when(flags & ROOM_HAS_OBJECTS != 0, |c| c.list(PLACED_BYTES, placed))?;
    let house = cursor.when(flags & ROOM_HAS_RESTRICTION != 0, Cursor::u32)?;
    let room = Room {
        environment,
        shape,
        frame,
        portals,
        visible,
        objects: objects.unwrap_or_default(),
        sees_outdoors: flags & ROOM_SEES_OUTDOORS != 0,
        restriction: house.filter(|&id| id != 0).map(|id| ObjectId(id.into())),
    };
    Ok((room, ways_back))
}

fn portal(cursor: &mut Cursor) -> Result<(Portal, u16), Damage> {
    let (flags, polygon, other_cell) = (cursor.u16()?, cursor.u16()?, cursor.u16()?);
    let beyond = (flags & PORTAL_LEADS_OUTDOORS == 0 && other_cell != NONE).then_some(other_cell);
    Ok((Portal { polygon, faces_room: flags & PORTAL_FACES_ROOM != 0, beyond }, cursor.u16()?))
}
