//! Each way to point footfall at the wrong thing gets a message that names the file and the cause.

use std::fs;
use std::path::Path;

use footfall_dat::{Dats, Refusal, Role};
use footfall_dat_testkit::{Bytes, Pair, REGION};

use crate::*;

const PORTAL: &str = "client_portal.dat";
const CELL: &str = "client_cell_1.dat";

/// Why the sample's folder is refused after `spoil`. The message must name `file`.
#[track_caller]
fn refusal(file: &str, spoil: impl FnOnce(&Path)) -> Refusal {
    let dir = tempfile::tempdir().unwrap();
    Pair::sample().write(dir.path()).unwrap();
    spoil(dir.path());
    let error = Dats::open(dir.path()).unwrap_err();
    assert_eq!(error.to_string(), format!("{} {}", dir.path().join(file).display(), error.refusal));
    error.refusal
}

#[track_caller]
fn refusal_after_edit(file: &str, edit: impl FnOnce(&mut Vec<u8>)) -> Refusal {
    refusal(file, |dir| {
        let mut bytes = fs::read(dir.join(file)).unwrap();
        edit(&mut bytes);
        fs::write(dir.join(file), bytes).unwrap();
    })
}

fn from_before_2005() -> Vec<u8> {
    let mut file = vec![0; 0x1000];
    set_u32(&mut file, 0x12C, 0x5442);
    file
}

#[test]
fn the_names_may_be_in_any_letter_case() {
    let (dir, pair) = (tempfile::tempdir().unwrap(), Pair::sample());
    fs::write(dir.path().join("CLIENT_PORTAL.DAT"), pair.portal.to_bytes()).unwrap();
    fs::write(dir.path().join("Client_Cell_1.Dat"), pair.cell.to_bytes()).unwrap();
    assert_eq!(everything(&Dats::open(dir.path()).unwrap()), everything(&sample()));
}

#[test]
fn the_folder_must_be_one() {
    let dir = tempfile::tempdir().unwrap();
    Pair::sample().write(dir.path()).unwrap();
    assert_eq!(Dats::open(&dir.path().join("nowhere")).unwrap_err().refusal, Refusal::Missing);
    assert_eq!(Dats::open(&dir.path().join(PORTAL)).unwrap_err().refusal, Refusal::NotAFolder);
}

#[test]
fn either_file_may_be_missing_empty_cut_off_or_something_else() {
    for file in [PORTAL, CELL] {
        let remove = |dir: &Path| fs::remove_file(dir.join(file)).unwrap();
        let make_folder = |dir: &Path| {
            remove(dir);
            fs::create_dir(dir.join(file)).unwrap();
        };
        assert_eq!(refusal(file, remove), Refusal::Missing);
        assert_eq!(refusal(file, make_folder), Refusal::NotAFile);
        assert_eq!(refusal_after_edit(file, Vec::clear), Refusal::Empty);
        assert_eq!(refusal_after_edit(file, |f| f.truncate(0x18F)), Refusal::TooShort(0x18F));
        assert_eq!(refusal_after_edit(file, |f| f.fill(b'x')), Refusal::NotADat);
        assert_eq!(refusal_after_edit(file, |f| *f = from_before_2005()), Refusal::WrongEra);
        let cut = refusal_after_edit(file, |f| f.truncate(2000));
        assert!(matches!(cut, Refusal::CutOff { actual: 2000, .. }), "{cut}");
    }
}

#[test]
fn files_from_before_2005_are_recognised_under_their_own_names() {
    let old_install = |dir: &Path| {
        fs::remove_file(dir.join(PORTAL)).unwrap();
        fs::write(dir.join("portal.dat"), from_before_2005()).unwrap();
    };
    assert_eq!(refusal("portal.dat", old_install), Refusal::WrongEra);
}

#[test]
fn the_games_other_files_are_told_apart() {
    let with = |file, offset, value| refusal_after_edit(file, |f| set_u32(f, offset, value));
    assert_eq!(with(PORTAL, 0x14C, 2), Refusal::Swapped(Role::Cell));
    assert_eq!(with(CELL, 0x14C, 1), Refusal::Swapped(Role::Portal));
    assert_eq!(with(PORTAL, 0x14C, 3), Refusal::Language);
    assert_eq!(with(PORTAL, 0x150, 0x6946_6948), Refusal::HighResolution);
    assert_eq!(with(CELL, 0x14C, 9), Refusal::UnknownDataSet(9));
}

#[test]
fn a_damaged_header_or_root_is_refused() {
    for (offset, value, cause) in [
        (0x144, 15, "block size is 15"),
        (0x144, 65_537, "block size is 65537"),
        (ROOT, 0, "no directory"),
        (ROOT, u32::MAX, "no directory"),
        (ROOT, 0x400, "directory node at 0x400"),
    ] {
        let refusal = refusal_after_edit(CELL, |file| set_u32(file, offset, value));
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}

#[test]
fn a_portal_file_needs_a_sound_region() {
    let mut pair = Pair::sample();
    pair.portal.put(Bytes::of(&[REGION, 1]));
    let damaged = refusal(PORTAL, |dir| pair.write(dir).unwrap());
    assert!(damaged.to_string().starts_with("is damaged: its Region record"), "{damaged}");

    pair.portal.records.remove(&REGION);
    assert_eq!(refusal(PORTAL, |dir| pair.write(dir).unwrap()), Refusal::NoRegion);
}

#[test]
fn a_file_may_be_longer_than_its_header_says() {
    let pair = Pair::sample();
    let longer = Bytes(pair.cell.to_bytes()).junk(1000).0;
    let dats = Dats::from_bytes(pair.portal.to_bytes(), longer).unwrap();
    assert_eq!(everything(&dats), everything(&sample()));
}
