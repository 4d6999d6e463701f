//! Chains, the directory and compression.

use footfall_dat::{Dats, Role};
use footfall_dat_testkit::*;
use footfall_physics::records::{Hole, RecordKind, Source};
use footfall_physics::{LandblockId, ModelId};

use crate::*;

fn stored(layout: Layout) -> Pair {
    let mut pair = Pair::sample();
    (pair.portal.layout, pair.cell.layout) = (layout, layout);
    pair
}

#[test]
fn however_the_records_are_stored_they_read_alike() {
    let plain = Layout::default();
    let expected = everything(&sample());
    assert!(!expected.contains("Err("), "{expected}");
    for layout in [
        Layout { block_size: 16, ..plain },
        Layout { block_size: 1024, ..plain },
        Layout { block_size: 65_536, ..plain },
        Layout { block_size: 37, scattered: true, ..plain },
        Layout { node_entries: 2, ..plain },
        Layout { node_entries: 2, leaf_mark: 0xCDCD_CDCD, ..plain },
        Layout { compressed: true, ..plain },
    ] {
        assert_eq!(everything(&open(&stored(layout))), expected, "{layout:?}");
    }
}

#[test]
fn a_deep_directory_yields_each_record_and_exactly_a_landblocks_rooms() {
    let mut pair = Pair::with_rooms(3000);
    pair.cell.layout.node_entries = 3;
    let dats = open(&pair);
    for (&id, bytes) in &pair.cell.records {
        assert_eq!(dats.raw_record(Role::Cell, id).as_ref(), Some(bytes));
    }
    let block = |y| LandblockId::new(0, y).unwrap();
    assert_eq!(dats.landblocks(), [block(0), block(1), block(2), town()]);
    let rooms: Vec<_> = (0x0001_0100..).take(1000).map(cell).collect();
    assert_eq!(dats.rooms(block(1)), Ok(rooms));
    assert_eq!(dats.rooms(block(3)), Ok(vec![]));
}

#[test]
fn opening_a_large_file_takes_no_more_than_a_small_one() {
    let bytes_allocated = |rooms| {
        let dir = tempfile::tempdir().unwrap();
        Pair::with_rooms(rooms).write(dir.path()).unwrap();
        allocation_counter::measure(|| drop(Dats::open(dir.path()).unwrap())).bytes_total
    };
    // Every read goes into a fresh buffer, so this bounds what is read as well as what is kept.
    let (small, large) = (bytes_allocated(0), bytes_allocated(20_000));
    assert!(large < small + 2048, "{small} bytes for a small file, {large} for a large one");
}

#[test]
fn an_entry_of_no_size_is_an_absent_record() {
    let mut pair = Pair::sample();
    pair.cell.records.extend([(LANDBLOCK, vec![]), (CELLAR, vec![])]);
    let dats = open(&pair);
    assert_eq!(dats.terrain(town()), Err(Hole::missing(RecordKind::LandBlock, LANDBLOCK)));
    assert_eq!(dats.landblocks(), []);
    assert_eq!(dats.rooms(town()), Ok(vec![cell(HALL)]));
}

#[test]
fn the_last_block_of_a_file_need_not_be_whole() {
    let pair = Pair::sample();
    let mut file = pair.cell.to_bytes();
    let length = file.len() - 40;
    file.truncate(length);
    set_u32(&mut file, 0x148, length as u32);
    let dats = Dats::from_bytes(pair.portal.to_bytes(), file).unwrap();
    assert_eq!(everything(&dats), everything(&sample()));
}

/// Where the first record's first block lies: that of the mesh, in a portal file.
const FIRST_BLOCK: usize = 0x400;

fn with_portal_edit(pair: &Pair, edit: impl FnOnce(&mut Vec<u8>)) -> Dats {
    let mut file = pair.portal.to_bytes();
    edit(&mut file);
    Dats::from_bytes(file, pair.cell.to_bytes()).unwrap()
}

#[test]
fn a_broken_chain_fails_its_record_alone() {
    for (link, cause) in [
        (0, "bytes early"),
        (0x8000_0500, "free block"),
        (0x100, "where there is none"),
        (0x7000_0000, "where there is none"),
        (FIRST_BLOCK as u32, ""),
    ] {
        let dats = with_portal_edit(&Pair::sample(), |file| set_u32(file, FIRST_BLOCK, link));
        assert_damaged(dats.mesh(ModelId(MESH)), cause);
        assert!(dats.mesh(ModelId(SPRITE)).is_ok());
    }
}

/// With blocks this large a node is in one piece.
const ROOMY: usize = 2048;

/// Where a node's count and its first entry lie, counted from the start of its block.
const COUNT: usize = 4 + 248;
const FIRST_ENTRY: usize = COUNT + 4;

#[test]
fn a_record_cannot_be_larger_than_its_file() {
    let pair = stored(Layout { block_size: ROOMY, ..Layout::default() });
    let dats = with_portal_edit(&pair, |file| {
        let root = u32_at(file, ROOT) as usize;
        set_u32(file, root + FIRST_ENTRY + 12, u32::MAX);
    });
    assert_damaged(dats.mesh(ModelId(MESH)), "more than the file's");
}

#[test]
fn a_compressed_record_must_inflate_to_its_stated_length() {
    let pair = stored(Layout { compressed: true, ..Layout::default() });
    let length = pair.portal.records[&MESH].len() as u32;
    for (offset, value, cause) in [
        (4, length - 1, "stated"),
        (4, length + 1, "stated"),
        (4, u32::MAX, "over the limit"),
        (8, 0, "does not inflate"),
    ] {
        let dats = with_portal_edit(&pair, |file| set_u32(file, FIRST_BLOCK + offset, value));
        assert_damaged(dats.mesh(ModelId(MESH)), cause);
    }
}

/// The sample after an edit to the cell file's first leaf, which lists the hall. The edit is given
/// the offsets of that leaf and of the root.
pub(crate) fn with_leaf_edit(edit: fn(&mut [u8], usize, usize)) -> Dats {
    let pair = stored(Layout { block_size: ROOMY, node_entries: 2, ..Layout::default() });
    let mut file = pair.cell.to_bytes();
    let root = u32_at(&file, ROOT) as usize;
    let leaf = u32_at(&file, root + 4) as usize;
    edit(&mut file, leaf, root);
    Dats::from_bytes(pair.portal.to_bytes(), file).unwrap()
}

#[test]
fn a_damaged_directory_node_is_a_hole_and_never_an_absence() {
    let overfull = with_leaf_edit(|file, leaf, _| set_u32(file, leaf + COUNT, 62));
    let disordered = with_leaf_edit(|file, leaf, _| set_u32(file, leaf + FIRST_ENTRY + 4, !0));
    let back_to_root = with_leaf_edit(|file, _, root| set_u32(file, root + 4, root as u32));
    let own_child = with_leaf_edit(|file, leaf, _| {
        set_u32(file, leaf + COUNT, 0);
        set_u32(file, leaf + 4, leaf as u32);
    });
    for (dats, cause) in [
        (overfull, "claims 62 entries"),
        (disordered, "out of order"),
        (back_to_root, "out of order"),
        (own_child, "levels down"),
    ] {
        assert_damaged(dats.room(cell(HALL)), cause);
        assert_damaged(dats.rooms(town()), cause);
        assert_eq!(dats.landblocks(), [town()]);
    }
}

#[test]
fn a_file_that_is_cut_while_open_gives_holes() {
    let dir = tempfile::tempdir().unwrap();
    Pair::sample().write(dir.path()).unwrap();
    let dats = Dats::open(dir.path()).unwrap();
    std::fs::write(dir.path().join("client_cell_1.dat"), []).unwrap();
    assert_damaged(dats.terrain(town()), "reading it failed");
    assert!(dats.fingerprints().unwrap_err().to_string().contains("client_cell_1.dat"));
}

#[test]
fn a_fingerprint_is_the_sha256_of_the_whole_file_and_is_taken_once() {
    use sha2::{Digest, Sha256};
    let hex = |file: &DatFile| -> String {
        Sha256::digest(file.to_bytes()).iter().map(|byte| format!("{byte:02x}")).collect()
    };
    let (dir, pair) = (tempfile::tempdir().unwrap(), Pair::with_rooms(2000));
    pair.write(dir.path()).unwrap();
    let dats = Dats::open(dir.path()).unwrap();

    let first = dats.fingerprints().unwrap();
    assert_eq!([&first.portal, &first.cell], [&hex(&pair.portal), &hex(&pair.cell)]);

    std::fs::write(dir.path().join("client_cell_1.dat"), []).unwrap();
    assert_eq!(dats.fingerprints(), Ok(first));
}
