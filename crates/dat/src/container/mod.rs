//! One DAT file: chains of blocks, found through a B-tree of record ids.

mod directory;
mod header;
mod storage;

use std::io::{self, Read};
use std::path::PathBuf;

use flate2::read::ZlibDecoder;
use sha2::{Digest, Sha256};

pub(crate) use self::directory::Entry;
use self::header::{HEADER_BYTES, Header};
pub(crate) use self::storage::Storage;
use crate::error::{Damage, OpenError, damage};
use crate::role::Role;

/// The largest record that is read, in bytes, stored or inflated. A mesh with all the 65,536
/// vertices and polygons that its ids allow is about half of this.
const MAX_RECORD_BYTES: u32 = 16 << 20;
/// How much of a chain is read at once, in bytes, in the hope that its blocks are adjacent.
const READ_AHEAD_BYTES: usize = 8 << 10;
/// How much of a file is held at once while it is hashed, in bytes.
const HASH_CHUNK_BYTES: usize = 256 << 10;
/// The length of the link that starts each block, in bytes.
const LINK_BYTES: usize = 4;
/// The bit of a link that marks a free block.
const FREE_BLOCK: u32 = 1 << 31;

pub(crate) struct Container {
    storage: Box<dyn Storage>,
    pub(crate) path: PathBuf,
    pub(crate) role: Role,
    /// The length of the file, in bytes.
    pub(crate) length: u64,
    pub(crate) header: Header,
}

impl Container {
    /// Reads the header and the directory's root, and nothing else.
    pub(crate) fn open(
        storage: Box<dyn Storage>,
        length: u64,
        path: PathBuf,
        role: Role,
    ) -> Result<Self, OpenError> {
        let header = Header::read(&*storage, length, role).map_err(|why| why.of(&path))?;
        let container = Self { storage, path, role, length, header };
        container.check_root().map_err(|why| container.refuse(why))?;
        Ok(container)
    }

    /// The file's name, as it is spelt on disk.
    pub(crate) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Refuses the whole file for damage to a part that nothing can do without.
    pub(crate) fn refuse(&self, why: impl ToString) -> OpenError {
        crate::Refusal::Damaged(why.to_string()).of(&self.path)
    }

    /// The bytes of a record, or `None` if there is no such record.
    pub(crate) fn record(&self, id: u32) -> Result<Option<Vec<u8>>, Damage> {
        self.find(id)?.map(|entry| self.contents(&entry)).transpose()
    }

    /// The bytes of the record that `entry` lists, inflated if need be.
    pub(crate) fn contents(&self, entry: &Entry) -> Result<Vec<u8>, Damage> {
        let stored = self.chain(entry.offset, self.size_of(entry)?)?;
        if entry.compressed { inflate(&stored) } else { Ok(stored) }
    }

    /// The bytes that a record takes in its chain, if it could take so many.
    pub(crate) fn size_of(&self, entry: &Entry) -> Result<usize, Damage> {
        if u64::from(entry.size) > self.length {
            return Err(damage!("its size of {} bytes is more than the file's", entry.size));
        }
        within_limit(entry.size)
    }

    /// The first `size` bytes of the chain that starts at `link`. Every block yields some, so even
    /// a chain that loops comes to an end.
    fn chain(&self, mut link: u32, size: usize) -> Result<Vec<u8>, Damage> {
        let payload = self.header.block_size as usize - LINK_BYTES;
        let mut bytes = Vec::with_capacity(size);
        let mut run = Vec::new();
        while bytes.len() < size {
            let mut position = u64::from(link);
            self.read_run(link, size - bytes.len(), &mut run)?;
            for block in run.chunks(payload + LINK_BYTES) {
                let wanted = payload.min(size - bytes.len());
                let (next, piece) = block
                    .split_first_chunk()
                    .and_then(|(next, rest)| Some((next, rest.get(..wanted)?)))
                    .ok_or_else(|| damage!("its block at 0x{link:X} is cut off"))?;
                bytes.extend_from_slice(piece);
                link = u32::from_le_bytes(*next);
                position += block.len() as u64;
                if u64::from(link) != position {
                    break;
                }
            }
        }
        Ok(bytes)
    }

    /// Reads the block at `link`, and some of those after it that `wanted` bytes would take.
    fn read_run(&self, link: u32, wanted: usize, run: &mut Vec<u8>) -> Result<(), Damage> {
        if link == 0 {
            return Err(damage!("its chain of blocks ends {wanted} bytes early"));
        }
        if link & FREE_BLOCK != 0 {
            return Err(damage!("its chain of blocks runs into a free block"));
        }
        if (link as usize) < HEADER_BYTES || u64::from(link) >= self.length {
            return Err(damage!("its chain of blocks leads to 0x{link:X}, where there is none"));
        }
        let block = self.header.block_size as usize;
        let blocks = wanted.div_ceil(block - LINK_BYTES).min(READ_AHEAD_BYTES.div_ceil(block));
        run.resize(((blocks * block) as u64).min(self.length - u64::from(link)) as usize, 0);
        Ok(self.storage.fill(run, link.into())?)
    }

    /// The SHA-256 of the whole file, in lower-case hex.
    pub(crate) fn sha256(&self) -> io::Result<String> {
        let mut hash = Sha256::new();
        let mut buffer = vec![0; HASH_CHUNK_BYTES];
        for offset in (0..self.length).step_by(HASH_CHUNK_BYTES) {
            let chunk = &mut buffer[..(self.length - offset).min(HASH_CHUNK_BYTES as u64) as usize];
            self.storage.fill(chunk, offset)?;
            hash.update(chunk);
        }
        Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

fn within_limit(size: u32) -> Result<usize, Damage> {
    if size > MAX_RECORD_BYTES {
        return Err(damage!("its size of {size} bytes is over the limit of {MAX_RECORD_BYTES}"));
    }
    Ok(size as usize)
}

/// Unpacks a length followed by a zlib stream.
fn inflate(stored: &[u8]) -> Result<Vec<u8>, Damage> {
    let (length, stream) =
        stored.split_first_chunk().ok_or_else(|| damage!("it is too short to be compressed"))?;
    let length = within_limit(u32::from_le_bytes(*length))?;
    let mut bytes = Vec::new();
    ZlibDecoder::new(stream)
        .take(length as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| damage!("it does not inflate: {error}"))?;
    if bytes.len() != length {
        return Err(damage!("it does not inflate to its stated {length} bytes"));
    }
    Ok(bytes)
}
