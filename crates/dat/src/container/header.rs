//! The header, and telling a wrong file from the right one.

use super::storage::Storage;
use crate::error::Refusal;
use crate::role::Role;

/// The length of the header, in bytes. No block starts inside it.
pub(super) const HEADER_BYTES: usize = 0x190;
const MAGIC: u32 = 0x5442;
/// Block sizes that are accepted, in bytes. Retail has 256 and 1,024.
const BLOCK_SIZES: std::ops::RangeInclusive<u32> = 16..=65_536;
/// The data subset of `client_highres.dat`: "HiFi".
const HIGH_RESOLUTION: u32 = 0x6946_6948;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    /// In bytes, including the link to the next block.
    pub(crate) block_size: u32,
    /// In a cell file, the number of the Region that it belongs to.
    pub(crate) subset: u32,
    /// The offset of the directory's root.
    pub(crate) root: u32,
}

impl Header {
    /// Reads the header of a file of `length` bytes that should be the one for `role`.
    pub(super) fn read(storage: &dyn Storage, length: u64, role: Role) -> Result<Self, Refusal> {
        let bytes = header_bytes(storage, length)?;
        let field = |offset: usize| u32::from_le_bytes(bytes.as_chunks().0[offset / 4]);
        if field(0x140) != MAGIC {
            return Err(if field(0x12C) == MAGIC { Refusal::WrongEra } else { Refusal::NotADat });
        }
        let header = Self { block_size: field(0x144), subset: field(0x150), root: field(0x160) };
        if !BLOCK_SIZES.contains(&header.block_size) {
            return Err(Refusal::Damaged(format!("its block size is {}", header.block_size)));
        }
        if length < u64::from(field(0x148)) {
            return Err(Refusal::CutOff { actual: length, expected: field(0x148) });
        }
        match role_of(field(0x14C), header.subset)? {
            found if found != role => Err(Refusal::Swapped(found)),
            _ if header.root == 0 || u64::from(header.root) >= length => {
                Err(Refusal::Damaged("it has no directory".into()))
            }
            _ => Ok(header),
        }
    }
}

fn header_bytes(storage: &dyn Storage, length: u64) -> Result<[u8; HEADER_BYTES], Refusal> {
    if length < HEADER_BYTES as u64 {
        return Err(if length == 0 { Refusal::Empty } else { Refusal::TooShort(length) });
    }
    let mut bytes = [0; HEADER_BYTES];
    storage.fill(&mut bytes, 0)?;
    Ok(bytes)
}

fn role_of(data_set: u32, subset: u32) -> Result<Role, Refusal> {
    match (data_set, subset) {
        (1, HIGH_RESOLUTION) => Err(Refusal::HighResolution),
        (1, _) => Ok(Role::Portal),
        (2, _) => Ok(Role::Cell),
        (3, _) => Err(Refusal::Language),
        _ => Err(Refusal::UnknownDataSet(data_set)),
    }
}
