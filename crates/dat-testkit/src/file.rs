//! The container: a header, chains of blocks and a B-tree.

use std::collections::BTreeMap;
use std::io::Read;

use crate::Bytes;

const FIRST_BLOCK: usize = 0x400;
const MAX_ENTRIES: usize = 61;

/// The records of one file, and how to store them.
#[derive(Clone, Debug)]
pub struct DatFile {
    /// 1 for a portal file, 2 for a cell file.
    pub data_set: u32,
    /// In a cell file, the Region's number.
    pub subset: u32,
    /// Each record's bytes, by id.
    pub records: BTreeMap<u32, Vec<u8>>,
    /// How they are stored.
    pub layout: Layout,
}

/// Ways to store the same records.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// In bytes, including the link.
    pub block_size: usize,
    /// The most entries in a directory node, from 2 to 61. Few make a deep tree.
    pub node_entries: usize,
    /// What a directory leaf has for its first child.
    pub leaf_mark: u32,
    /// Whether records are deflated.
    pub compressed: bool,
    /// Whether each chain runs backwards through the file.
    pub scattered: bool,
}

impl Default for Layout {
    fn default() -> Self {
        let node_entries = MAX_ENTRIES;
        Self { block_size: 256, node_entries, leaf_mark: 0, compressed: false, scattered: false }
    }
}

impl DatFile {
    /// Adds or replaces the record whose id its first four bytes give.
    pub fn put(&mut self, Bytes(record): Bytes) {
        let id = record.first_chunk().map_or(0, |id| u32::from_le_bytes(*id));
        self.records.insert(id, record);
    }

    /// The whole file. The records come first, in order, and the directory's root last.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut blocks = Blocks { file: vec![0; FIRST_BLOCK], layout: self.layout };
        let entries: Vec<_> = self.records.iter().map(|(&id, r)| blocks.record(id, r)).collect();
        let root = blocks.directory(&entries);
        let (block_size, length) = (self.layout.block_size as u32, blocks.file.len() as u32);
        let header = Bytes::of(&[0x5442, block_size, length, self.data_set, self.subset]);
        let header = header.junk(12).u32s(&[root]).0;
        blocks.file[0x140..][..header.len()].copy_from_slice(&header);
        blocks.file
    }
}

struct Blocks {
    file: Vec<u8>,
    layout: Layout,
}

/// A directory entry: flags and version, id, offset, size, date and iteration.
type Entry = [u32; 6];

impl Blocks {
    fn record(&mut self, id: u32, record: &[u8]) -> Entry {
        let deflated = self.layout.compressed.then(|| deflate(record));
        let stored = deflated.as_deref().unwrap_or(record);
        let flags = u32::from(self.layout.compressed);
        [2 << 16 | flags, id, self.chain(stored), stored.len() as u32, 0, 1]
    }

    /// Appends a chain, and returns the offset of its first block.
    fn chain(&mut self, bytes: &[u8]) -> u32 {
        let Layout { block_size, scattered, .. } = self.layout;
        let (start, count) = (self.file.len(), bytes.len().div_ceil(block_size - 4));
        self.file.resize(start + count * block_size, 0xCD);
        let mut link = 0;
        for (index, piece) in bytes.chunks(block_size - 4).enumerate().rev() {
            let offset = start + block_size * if scattered { count - 1 - index } else { index };
            let block = Bytes::of(&[link]).u8s(piece).0;
            self.file[offset..][..block.len()].copy_from_slice(&block);
            link = offset as u32;
        }
        link
    }

    /// Appends the tree of `entries`, and returns the offset of its root.
    fn directory(&mut self, entries: &[Entry]) -> u32 {
        let (ways, gaps) = (self.layout.node_entries + 1, entries.len() + 1);
        if gaps <= ways {
            return self.node(&[self.layout.leaf_mark], entries);
        }
        let child_count = gaps.div_ceil(ways.pow(entries.len().ilog(ways)));
        let (mut children, mut own) = (Vec::new(), Vec::new());
        for child in 0..child_count {
            let (start, end) = (gaps * child / child_count, gaps * (child + 1) / child_count - 1);
            children.push(self.directory(&entries[start..end]));
            own.extend(entries.get(end));
        }
        self.node(&children, &own)
    }

    fn node(&mut self, children: &[u32], entries: &[Entry]) -> u32 {
        // Spare slots hold a plausible offset, as stale ones do in retail.
        let stale = vec![FIRST_BLOCK as u32; MAX_ENTRIES + 1 - children.len()];
        let node = Bytes::of(children).u32s(&stale).list(entries, |node, entry| node.u32s(entry));
        self.chain(&node.junk((MAX_ENTRIES - entries.len()) * 24).0)
    }
}

fn deflate(record: &[u8]) -> Vec<u8> {
    let mut stored = Bytes::of(&[record.len() as u32]).0;
    let mut stream = flate2::read::ZlibEncoder::new(record, flate2::Compression::fast());
    stream.read_to_end(&mut stored).expect("reading from memory cannot fail");
    stored
}
