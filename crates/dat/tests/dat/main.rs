//! The DAT reader, on files that the tests write themselves and on reference data.

mod check;
mod container;
mod corruption;
mod geometry;
mod records;
mod reference;
mod wrong_files;

use footfall_dat::Dats;
use footfall_dat_testkit::{Bytes, LANDBLOCK, Pair};
use footfall_physics::records::Hole;
use footfall_physics::{CellId, LandblockId};

fn open(pair: &Pair) -> Dats {
    Dats::from_bytes(pair.portal.to_bytes(), pair.cell.to_bytes()).unwrap()
}

fn sample() -> Dats {
    open(&Pair::sample())
}

/// The sample, with these records put into its portal file.
fn sample_with(records: impl IntoIterator<Item = Bytes>) -> Dats {
    let mut pair = Pair::sample();
    records.into_iter().for_each(|record| pair.portal.put(record));
    open(&pair)
}

fn town() -> LandblockId {
    LandblockId::of(LANDBLOCK).unwrap()
}

fn cell(id: u32) -> CellId {
    CellId::new(id).unwrap()
}

/// Every answer that the files give, as text.
fn everything(dats: &Dats) -> String {
    let mut text = String::new();
    footfall_dat_testkit::read_everything(dats, |answer| text += &format!("{answer:?}\n"));
    text
}

#[track_caller]
fn assert_damaged<T>(answer: Result<T, Hole>, cause: &str) {
    let hole = answer.err().expect("it should be a hole");
    assert!(hole.damage.as_ref().is_some_and(|why| why.contains(cause)), "{hole}");
}

fn u32_at(file: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(*file[offset..].first_chunk().unwrap())
}

fn set_u32(file: &mut [u8], offset: usize, value: u32) {
    file[offset..][..4].copy_from_slice(&value.to_le_bytes());
}

/// Where the header keeps the offset of the directory's root.
const ROOT: usize = 0x160;
