//! A pose: a frame for each part, then the events that go with it.

use footfall_physics::Frame;

use super::cursor::{Cursor, FRAME_BYTES};
use super::finite::Finite;
use crate::error::{Damage, damage};

/// The size of each kind of hook's payload, in bytes. Physics acts on none of them.
const HOOK_BYTES: [usize; 27] =
    [0, 4, 4, 28, 0, 1, 4, 16, 12, 16, 12, 16, 8, 40, 4, 4, 4, 0, 4, 8, 12, 16, 12, 8, 12, 4, 40];
/// The one hook of varying size: its part number is followed by an id of two or four bytes.
const REPLACE_OBJECT: usize = 5;

/// The frames of a pose, left undecoded because few poses are ever used.
#[derive(Clone, Copy)]
pub(crate) struct Pose<'a>(&'a [u8]);

impl<'a> Pose<'a> {
    pub(super) fn read(cursor: &mut Cursor<'a>, part_count: usize) -> Result<Self, Damage> {
        let frames = cursor.items(part_count, FRAME_BYTES)?;
        cursor.each(skip_hook)?;
        Ok(Self(frames))
    }

    pub(super) fn frames(self) -> Result<Vec<Frame>, Damage> {
        Cursor::new(self.0)
            .repeat(self.0.len() / FRAME_BYTES, FRAME_BYTES, Cursor::frame)?
            .finite("a part's frame in the resting pose")
    }
}

fn skip_hook(cursor: &mut Cursor) -> Result<(), Damage> {
    let kind = cursor.count()?;
    let payload = HOOK_BYTES.get(kind).ok_or_else(|| damage!("it has a hook of kind {kind}"))?;
    cursor.skip(4 + payload)?; // The direction comes first.
    if kind == REPLACE_OBJECT && cursor.u16()? & 0x8000 != 0 {
        cursor.skip(2)?;
    }
    cursor.align()
}
