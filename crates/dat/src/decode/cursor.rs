//! Reads the format's basic types, never past the end of the record.

use footfall_physics::{Frame, Plane, Rotation, Sphere, Vec3};

use crate::error::{Damage, damage};

/// The size of a stored frame, in bytes.
pub(super) const FRAME_BYTES: usize = 28;

#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    /// The length of the whole record.
    length: usize,
    rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { length: bytes.len(), rest: bytes }
    }

    pub(crate) fn remaining(&self) -> usize {
        self.rest.len()
    }

    fn position(&self) -> usize {
        self.length - self.rest.len()
    }

    #[cold]
    fn overrun(&self) -> Damage {
        damage!("the field at byte {} runs past its end, at byte {}", self.position(), self.length)
    }

    /// The bytes of `count` items of `stride` bytes each.
    pub(super) fn items(&mut self, count: usize, stride: usize) -> Result<&'a [u8], Damage> {
        let split = self.rest.split_at_checked(count.saturating_mul(stride));
        let (items, rest) = split.ok_or_else(|| self.overrun())?;
        self.rest = rest;
        Ok(items)
    }

    pub(crate) fn skip(&mut self, bytes: usize) -> Result<(), Damage> {
        self.items(bytes, 1).map(drop)
    }

    /// Skips to a multiple of four bytes from the start of the record.
    pub(super) fn align(&mut self) -> Result<(), Damage> {
        self.skip(self.position().next_multiple_of(4) - self.position())
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], Damage> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(|| self.overrun())?;
        self.rest = rest;
        Ok(*bytes)
    }

    pub(super) fn u8(&mut self) -> Result<u8, Damage> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn u16(&mut self) -> Result<u16, Damage> {
        self.array().map(u16::from_le_bytes)
    }

    pub(crate) fn u32(&mut self) -> Result<u32, Damage> {
        self.array().map(u32::from_le_bytes)
    }

    pub(crate) fn i32(&mut self) -> Result<i32, Damage> {
        self.array().map(i32::from_le_bytes)
    }

    pub(super) fn f32(&mut self) -> Result<f32, Damage> {
        self.array().map(f32::from_le_bytes)
    }

    /// A count of four bytes.
    pub(crate) fn count(&mut self) -> Result<usize, Damage> {
        self.u32().map(|count| count as usize)
    }

    /// A count of one, two or four bytes, as its first byte tells.
    pub(super) fn varint(&mut self) -> Result<usize, Damage> {
        let first = usize::from(self.u8()?);
        if first < 0x80 {
            return Ok(first);
        }
        let high = (first & 0x3F) << 8 | usize::from(self.u8()?);
        Ok(if first < 0xC0 { high } else { high << 16 | usize::from(self.u16()?) })
    }

    pub(super) fn vec3(&mut self) -> Result<Vec3, Damage> {
        Ok(Vec3::new(self.f32()?, self.f32()?, self.f32()?))
    }

    pub(super) fn frame(&mut self) -> Result<Frame, Damage> {
        let origin = self.vec3()?;
        let rotation = Rotation { w: self.f32()?, x: self.f32()?, y: self.f32()?, z: self.f32()? };
        Ok(Frame { origin, rotation })
    }

    pub(super) fn plane(&mut self) -> Result<Plane, Damage> {
        Ok(Plane { normal: self.vec3()?, d: self.f32()? })
    }

    pub(super) fn sphere(&mut self) -> Result<Sphere, Damage> {
        Ok(Sphere { centre: self.vec3()?, radius: self.f32()? })
    }

    pub(super) fn skip_string(&mut self) -> Result<(), Damage> {
        let length = match self.u16()? {
            0xFFFF => self.count()?,
            short => short.into(),
        };
        self.skip(length)?;
        self.align()
    }

    /// Reads `count` items of at least `least_bytes` each. A count that the rest of the record
    /// cannot hold is refused before anything is allocated for it.
    pub(crate) fn repeat<T>(
        &mut self,
        count: usize,
        least_bytes: usize,
        mut item: impl FnMut(&mut Self) -> Result<T, Damage>,
    ) -> Result<Vec<T>, Damage> {
        if count.saturating_mul(least_bytes) > self.remaining() {
            return Err(damage!("{count} items cannot fit after byte {}", self.position()));
        }
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// A count, then that many items of at least `least_bytes` each.
    pub(super) fn list<T>(
        &mut self,
        least_bytes: usize,
        item: impl FnMut(&mut Self) -> Result<T, Damage>,
    ) -> Result<Vec<T>, Damage> {
        let count = self.count()?;
        self.repeat(count, least_bytes, item)
    }

    /// Walks a list whose items vary in size.
    pub(super) fn each(
        &mut self,
        item: impl FnMut(&mut Self) -> Result<(), Damage>,
    ) -> Result<(), Damage> {
        self.list(1, item).map(drop)
    }

    /// Skips a list of items of `stride` bytes each.
    pub(super) fn skip_list(&mut self, stride: usize) -> Result<(), Damage> {
        let count = self.count()?;
        self.items(count, stride).map(drop)
    }

    /// Reads a field that is stored only if `present`.
    pub(super) fn when<T>(
        &mut self,
        present: bool,
        field: impl FnOnce(&mut Self) -> Result<T, Damage>,
    ) -> Result<Option<T>, Damage> {
        present.then(|| field(self)).transpose()
    }
}

/// The 16-bit numbers in `bytes`.
pub(super) fn words(bytes: &[u8]) -> impl ExactSizeIterator<Item = u16> {
    bytes.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_varint_takes_one_two_or_four_bytes() {
        let mut cursor = Cursor::new(&[0x60, 0x81, 0x2C, 0xC0, 0x01, 0x45, 0x23]);
        assert_eq!(cursor.repeat(3, 1, Cursor::varint), Ok(vec![96, 300, 0x12345]));
        assert_eq!(cursor.remaining(), 0);
    }

    #[test]
    fn a_long_string_gives_its_length_after_a_marker() {
        let mut cursor = Cursor::new(b"\xFF\xFF\x03\0\0\0abc...\x07");
        cursor.skip_string().unwrap();
        assert_eq!(cursor.u8(), Ok(7));
    }
}
