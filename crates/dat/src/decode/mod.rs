//! A record's bytes, turned into what physics needs of it.
//!
//! Each decoder starts after the record's id and walks every field, wanted or not, because no
//! section states its length. Floats that physics uses must be finite; the rest may hold anything.

mod bsp;
pub(crate) mod cell;
mod cursor;
mod finite;
pub(crate) mod geometry;
pub(crate) mod motion;
mod pose;
pub(crate) mod region;
pub(crate) mod setup;

pub(crate) use self::cursor::Cursor;
use crate::error::{Damage, damage};

/// Decodes a whole record, which must begin with `id` and end where its last field does.
pub(crate) fn record<T>(
    bytes: &[u8],
    id: u32,
    decode: impl FnOnce(&mut Cursor) -> Result<T, Damage>,
) -> Result<T, Damage> {
    let mut cursor = Cursor::new(bytes);
    let stored = cursor.u32()?;
    if stored != id {
        return Err(damage!("it begins with another id, 0x{stored:08X}"));
    }
    let value = decode(&mut cursor)?;
    match cursor.remaining() {
        0 => Ok(value),
        extra => Err(damage!("{extra} bytes are left after its last field")),
    }
}
