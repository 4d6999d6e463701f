//! The DAT reader. An input replaces a whole file or one record of a sound pair, as its first byte
//! says; then everything is read, both as physics would and by `check`.
#![no_main]

use std::sync::LazyLock;

use footfall_dat::Dats;
use footfall_dat::check::check;
use footfall_dat_testkit::{Bytes, DatFile, Layout, Pair, read_everything};
use libfuzzer_sys::fuzz_target;

/// The bit of the first byte that picks the cell file rather than the portal file.
const CELL_FILE: u8 = 0x1;
/// The bit that makes the rest of the input one record rather than the whole file.
const ONE_RECORD: u8 = 0x2;

/// The sample's portal file and cell file, each with its bytes.
static SAMPLE: LazyLock<[(DatFile, Vec<u8>); 2]> = LazyLock::new(|| {
    let Pair { portal, cell } = Pair::sample();
    [portal, cell].map(|file| (file.clone(), file.to_bytes()))
});

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for ((file, bytes), target) in SAMPLE.iter().zip([0, CELL_FILE]) {
        let layout = Layout { node_entries: 3, compressed: true, scattered: true, ..file.layout };
        seeds.push([&[target], &bytes[..]].concat());
        seeds.push([vec![target], DatFile { layout, ..file.clone() }.to_bytes()].concat());
        seeds.extend(file.records.values().map(|r| [&[target | ONE_RECORD], &r[..]].concat()));
    }
    seeds
}

fn files(mode: u8, input: &[u8]) -> [Vec<u8>; 2] {
    let target = usize::from(mode & CELL_FILE);
    let replacement = if mode & ONE_RECORD == 0 {
        input.to_vec()
    } else {
        let mut file = SAMPLE[target].0.clone();
        file.put(Bytes(input.to_vec()));
        file.to_bytes()
    };
    let mut files = SAMPLE.each_ref().map(|(_, bytes)| bytes.clone());
    files[target] = replacement;
    files
}

fuzz_target!(init: footfall_fuzz::seed("dat", seeds()), |input: &[u8]| {
    let Some((&mode, rest)) = input.split_first() else { return };
    let [portal, cell] = files(mode, rest);
    if let Ok(dats) = Dats::from_bytes(portal, cell) {
        read_everything(&dats, |_| {});
        check(&dats, 1, &mut |_, _| {});
    }
});
