//! No bytes can cause a panic, an endless loop or a large allocation, or reach physics as NaN.

use footfall_dat::Dats;
use footfall_dat::check::check;
use footfall_dat_testkit::{ITERATION, Layout, Pair, REGION, read_everything};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::*;

/// The most memory that reading the sample may hold at once, in bytes, however it is damaged.
const MEMORY_LIMIT: u64 = 256 << 10;

/// Reads all that can be read, and says whether anything was found wrong.
fn is_faulty(portal: Vec<u8>, cell: Vec<u8>, case: &str) -> bool {
    let mut faulty = true;
    let memory = allocation_counter::measure(|| {
        if let Ok(dats) = Dats::from_bytes(portal, cell) {
            read_everything(&dats, |_| {});
            faulty = !check(&dats, 1, &mut |_, _| {}).faults.is_empty();
        }
    });
    assert!(memory.bytes_max < MEMORY_LIMIT, "{case} took {} bytes", memory.bytes_max);
    faulty
}

/// Visits the sample once for each `step`th byte of each record, after `edit` at that byte.
fn at_every_offset(
    step: usize,
    edit: impl Fn(&mut Vec<u8>, usize),
    mut visit: impl FnMut(Vec<u8>, Vec<u8>, &str),
) {
    let sample = Pair::sample();
    let records = sample.portal.records.iter().chain(&sample.cell.records);
    for (id, record) in records.filter(|&(&id, _)| id != ITERATION) {
        // The Region is long, and all its fields are aligned.
        for offset in (4..=record.len() - 4).step_by(if *id == REGION { 4 } else { step }) {
            let mut pair = sample.clone();
            let record = pair.portal.records.get_mut(id).or(pair.cell.records.get_mut(id));
            edit(record.unwrap(), offset);
            visit(pair.portal.to_bytes(), pair.cell.to_bytes(), &format!("{id:#X} at {offset}"));
        }
    }
}

#[test]
fn a_record_cut_anywhere_is_a_fault() {
    at_every_offset(5, Vec::truncate, |portal, cell, case| {
        assert!(is_faulty(portal, cell, case), "{case}");
    });
}

/// These bits are also a count of two thousand million.
#[test]
fn nan_anywhere_neither_reaches_physics_nor_is_allocated_for() {
    let write_nan = |record: &mut Vec<u8>, offset| set_u32(record, offset, 0x7FFF_FFFF);
    at_every_offset(1, write_nan, |portal, cell, case| {
        let memory = allocation_counter::measure(|| {
            if let Ok(dats) = Dats::from_bytes(portal, cell) {
                assert!(!everything(&dats).contains("NaN"), "{case}");
            }
        });
        assert!(memory.bytes_max < MEMORY_LIMIT, "{case} took {} bytes", memory.bytes_max);
    });
}

fn corrupt(file: &mut [u8], random: &mut ChaCha8Rng) {
    for _ in 0..random.random_range(1..20) {
        let place = |random: &mut ChaCha8Rng| random.random_range(0x140..file.len() - 4) & !3;
        let (offset, other) = (place(random), place(random));
        let values = [0, 1, 61, 0xFF_FFFF, u32::MAX, other as u32 & !0xFF, random.random()];
        set_u32(file, offset, values[random.random_range(0..values.len())]);
    }
}

#[test]
fn randomly_corrupted_files_are_read_within_bounds() {
    let mut faulty = 0;
    for seed in 0..1000 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut pair = Pair::sample();
        let layout = Layout { node_entries: 3, compressed: seed % 8 < 2, ..Layout::default() };
        (pair.portal.layout, pair.cell.layout) = (layout, layout);
        let (mut portal, mut cell) = (pair.portal.to_bytes(), pair.cell.to_bytes());
        corrupt(if seed % 2 == 0 { &mut portal } else { &mut cell }, &mut random);
        faulty += u32::from(is_faulty(portal, cell, &format!("seed {seed}")));
    }
    assert!(
        (300..1000).contains(&faulty),
        "{faulty} were faulty, so the test is too weak or harsh"
    );
}
