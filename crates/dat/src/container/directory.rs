//! The directory: a B-tree keyed by record id, walked afresh for each question.
//!
//! A node's ids must ascend, and lie between those on either side of it in its parent. So a damaged
//! directory cannot pass for one that lacks a record, and no walk meets an entry twice.

use std::ops::{Range, RangeInclusive};

use super::Container;
use crate::decode::Cursor;
use crate::error::{Damage, damage};

/// The most entries in a node.
const MAX_ENTRIES: usize = 61;
/// The size of a node: its children, its count and its entries of 24 bytes.
const NODE_BYTES: usize = (MAX_ENTRIES + 1) * 4 + 4 + MAX_ENTRIES * 24;
/// The most levels that are followed. Retail has 4; a tree of every id, two ways a node, has 32.
const MAX_DEPTH: usize = 32;
/// What stands in a leaf's first child: 0 in retail files, and fill in edited ones.
const LEAF_MARKS: [u32; 2] = [0, 0xCDCD_CDCD];
/// Every id. Ranges of ids are 64 bits wide so that they can be half open.
const ALL_IDS: Range<u64> = 0..1 << 32;

/// Where a record is kept.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) id: u32,
    pub(crate) compressed: bool,
    pub(super) offset: u32,
    /// The bytes stored in its chain.
    pub(crate) size: u32,
}

struct Node {
    /// Empty in a leaf; otherwise one more than the entries.
    children: Vec<u32>,
    entries: Vec<Entry>,
}

impl Node {
    /// Reads a node whose ids must lie in `span`.
    fn decode(bytes: &[u8], span: &Range<u64>) -> Result<Self, Damage> {
        let mut cursor = Cursor::new(bytes);
        let mut children = cursor.repeat(MAX_ENTRIES + 1, 4, Cursor::u32)?;
        let count = cursor.count()?;
        if count > MAX_ENTRIES {
            return Err(damage!("it claims {count} entries"));
        }
        children.truncate(if LEAF_MARKS.contains(&children[0]) { 0 } else { count + 1 });
        let entries = cursor.repeat(count, 24, entry)?;
        if !entries.is_sorted_by(|a, b| a.id < b.id)
            || !entries.iter().all(|entry| span.contains(&entry.id.into()))
        {
            return Err(damage!("its ids are out of order"));
        }
        Ok(Self { children, entries })
    }
}

fn entry(cursor: &mut Cursor) -> Result<Entry, Damage> {
    let compressed = cursor.u32()? & 1 != 0;
    let (id, offset, size) = (cursor.u32()?, cursor.u32()?, cursor.u32()?);
    cursor.skip(8)?; // The date and the iteration.
    Ok(Entry { id, compressed, offset, size })
}

/// One pass over the entries with `wanted` ids.
struct Walk<'a> {
    container: &'a Container,
    wanted: Range<u64>,
    visit: &'a mut dyn FnMut(Result<Entry, Damage>),
}

impl Walk<'_> {
    fn descend(&mut self, offset: u32, span: Range<u64>, depth: usize) {
        if span.end <= self.wanted.start || self.wanted.end <= span.start {
            return;
        }
        let node = match self.container.node(offset, &span, depth) {
            Ok(node) => node,
            Err(damage) => return (self.visit)(Err(damage)),
        };
        let mut start = span.start;
        for (index, entry) in node.entries.iter().enumerate() {
            let id = u64::from(entry.id);
            if let Some(&child) = node.children.get(index) {
                self.descend(child, start..id, depth + 1);
            }
            // An entry of no size stands for an absent record.
            if self.wanted.contains(&id) && entry.size > 0 {
                (self.visit)(Ok(*entry));
            }
            start = id + 1;
        }
        if let Some(&child) = node.children.last() {
            self.descend(child, start..span.end, depth + 1);
        }
    }
}

impl Container {
    /// Visits the entries with these ids in ascending order. A node that cannot be read is visited
    /// as an error in place of all that lies under it, and the walk goes on.
    pub(crate) fn walk(
        &self,
        ids: RangeInclusive<u32>,
        mut visit: impl FnMut(Result<Entry, Damage>),
    ) {
        let wanted = u64::from(*ids.start())..u64::from(*ids.end()) + 1;
        Walk { container: self, wanted, visit: &mut visit }.descend(self.header.root, ALL_IDS, 1);
    }

    /// The entry of one record.
    pub(crate) fn find(&self, id: u32) -> Result<Option<Entry>, Damage> {
        let mut found = None;
        self.walk(id..=id, |entry| found = Some(entry));
        found.transpose()
    }

    /// Fails if the root cannot be read, which would leave every record a hole.
    pub(super) fn check_root(&self) -> Result<(), Damage> {
        self.node(self.header.root, &ALL_IDS, 1).map(drop)
    }

    fn node(&self, offset: u32, span: &Range<u64>, depth: usize) -> Result<Node, Damage> {
        let node = if depth > MAX_DEPTH {
            Err(damage!("it is more than {MAX_DEPTH} levels down"))
        } else {
            self.chain(offset, NODE_BYTES).and_then(|bytes| Node::decode(&bytes, span))
        };
        node.map_err(|why| damage!("the directory node at 0x{offset:X} cannot be read: {why}"))
    }
}
