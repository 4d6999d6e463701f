//! What `check` counts, warns of and fails on.

use footfall_dat::Dats;
use footfall_dat::check::{Finding, Problem, Report, check};
use footfall_dat_testkit::cell::{EnvCell, info, terrain};
use footfall_dat_testkit::portal::{self, drawing_tree, leaf, polygon};
use footfall_dat_testkit::*;

use crate::*;

fn report_on(dats: &Dats) -> Report {
    check(dats, 3, &mut |_, _| {})
}

fn report_after(edit: impl FnOnce(&mut Pair)) -> Report {
    let mut pair = Pair::sample();
    edit(&mut pair);
    report_on(&open(&pair))
}

/// The one case of the one problem among `findings`.
#[track_caller]
fn only(findings: &[Finding]) -> (Problem, &str) {
    let [Finding { problem, count: 1, examples }] = findings else { panic!("{findings:#?}") };
    (*problem, &examples[0])
}

#[track_caller]
fn assert_warns(expected: Problem, naming: &str, edit: impl FnOnce(&mut Pair)) {
    let report = report_after(edit);
    assert!(report.faults.is_empty(), "{:#?}", report.faults);
    let (problem, case) = only(&report.warnings);
    assert!(problem == expected && case.contains(naming), "{problem:?}: {case}");
}

#[track_caller]
fn assert_faults(expected: Problem, naming: &str, edit: impl FnOnce(&mut Pair)) {
    let report = report_after(edit);
    let (problem, case) = only(&report.faults);
    assert!(problem == expected && case.contains(naming), "{problem:?}: {case}");
}

fn cellar(edit: fn(&mut EnvCell)) -> impl FnOnce(&mut Pair) {
    let mut room = EnvCell { portals: vec![[0, 5, 0x0100, 1]], ..EnvCell::sealed(CELLAR) };
    edit(&mut room);
    move |pair| pair.cell.put(room.bytes())
}

#[test]
fn sound_files_are_counted_and_have_nothing_to_remark_on() {
    let mut pair = Pair::sample();
    pair.portal.put(Bytes::of(&[0x0600_0001]).junk(9)); // A texture, which is not read.
    let mut progress = Vec::new();
    let report = check(&open(&pair), 3, &mut |done, total| progress.push((done, total)));

    assert!(report.faults.is_empty() && report.warnings.is_empty(), "{report:#?}");
    assert_eq!(
        [report.counts["EnvCell"], report.counts["GfxObj"], report.counts["Scene"]],
        [2, 2, 1]
    );
    assert_eq!(progress, (1..=13).map(|done| (done, 13)).collect::<Vec<_>>());
    assert_eq!((report.files[0].records, report.files[0].iteration), (11, Some(7)));
    assert!(!report.end_of_retail);
    let heights = report.files[1].differences.iter().find(|d| d.figure == "sum of heights");
    assert_eq!(heights.unwrap().found, (0..81).sum::<u64>());
}

#[test]
fn the_oddities_of_retail_rooms_are_only_warnings() {
    assert_warns(Problem::UncountedRooms, "counts 1 of 2", |pair| pair.cell.put(info(1, &[])));
    assert_warns(Problem::WayBack, "0xA9B40101", cellar(|room| room.portals[0][3] = 9));
    assert_warns(Problem::WayBack, "0xA9B40101", cellar(|room| room.portals[0][3] = 0));
    assert_warns(Problem::UnknownVisibleRoom, "0xA9B40177", cellar(|r| r.visible = vec![0x0177]));
    for key in [0, HALL, 0xA9B5_0001] {
        let name = format!("0x{key:08X}");
        assert_warns(Problem::IdleRestriction, &name, |pair| pair.cell.put(info(2, &[key])));
    }
}

#[test]
fn physics_polygons_that_touch_nothing_are_only_warnings() {
    let with_second = |corners: &'static [u16], listed: &'static [u16]| {
        let polygons = [polygon(7, &[30, 20, 10]), polygon(8, corners)];
        move |p: &mut Pair| {
            p.portal.put(portal::mesh(&polygons, &leaf(true, listed), &drawing_tree()))
        }
    };
    assert_warns(Problem::UnusedPolygon, "0x01000001, polygon 1", with_second(&[10, 20, 40], &[7]));
    assert_warns(Problem::FlatPolygon, "polygon 1", with_second(&[10, 20, 20], &[7, 8]));
    assert_warns(Problem::FlatPolygon, "polygon 1", with_second(&[], &[7, 8]));
}

#[test]
fn the_oddities_of_edited_files_are_only_warnings() {
    assert_warns(Problem::RecordZero, "WorldBuilder", |pair| pair.cell.put(Bytes::of(&[0, 0])));
    assert_warns(Problem::InfoFlag, "0xA9B4FFFF", |pair| pair.cell.put(terrain(LANDBLOCK, false)));
    assert_warns(Problem::InfoFlag, "0x0101FFFF", |pair| pair.cell.put(terrain(0x0101_FFFF, true)));
    assert_warns(Problem::MismatchedPair, "region 2", |pair| pair.cell.subset = 2);
    assert_warns(Problem::HalfPatched, "client_cell_1.dat", |pair| {
        pair.cell.records.insert(ITERATION, Bytes::of(&[4, -3_i32 as u32, 1, 9]).0);
    });
}

#[test]
fn a_file_need_not_record_its_patches() {
    let report = report_after(|pair| drop(pair.cell.records.remove(&ITERATION)));
    assert_eq!(report.files[1].iteration, None);
    assert!(report.faults.is_empty() && report.warnings.is_empty(), "{report:#?}");
}

#[test]
fn each_missing_record_is_one_fault_that_names_it_and_its_first_user() {
    for (id, user) in [
        (MESH, SETUP),
        (SPRITE, SETUP),
        (SETUP, SCENE),
        (ANIMATION, MOTION_TABLE),
        (SCENE, REGION),
        (ENVIRONMENT, HALL),
        (CELLAR, HALL),
        (HALL, CELLAR),
        (LANDBLOCK, HALL),
    ] {
        let report = report_after(|pair| {
            pair.portal.records.remove(&id).or(pair.cell.records.remove(&id));
        });
        let (problem, case) = only(&report.faults);
        assert_eq!(problem, Problem::MissingRecord);
        assert!(case.contains(&format!("{id:08X} is missing")), "{case}");
        assert!(case.contains(&format!("{user:08X} is the first")), "{case}");
    }
}

#[test]
fn a_room_needs_its_shape_and_its_openings() {
    assert_faults(Problem::MissingShape, "needs shape 2", cellar(|room| room.shape = 2));
    assert_faults(Problem::MissingShape, "needs polygon 9", cellar(|room| room.portals[0][1] = 9));
}

#[test]
fn a_damaged_record_is_one_fault_however_many_use_it() {
    for id in [MESH, SETUP, MOTION_TABLE, ENVIRONMENT, SCENE, HALL, LANDBLOCK - 1, LANDBLOCK] {
        assert_faults(Problem::DamagedRecord, &format!("{id:08X} is damaged"), |pair| {
            pair.portal.records.get_mut(&id).or(pair.cell.records.get_mut(&id)).unwrap().pop();
        });
    }
}

#[test]
fn a_pose_that_is_not_finite_faults_whatever_rests_in_it() {
    assert_faults(Problem::DamagedRecord, "MotionTable 0x09000001", |pair| {
        pair.portal.put(portal::animation(&[f32::NAN, f32::INFINITY], &Bytes::of(&[0])));
    });
}

#[test]
fn a_damaged_directory_node_is_one_fault_and_the_rest_of_the_file_is_checked() {
    let dats = container::with_leaf_edit(|file, _, root| set_u32(file, root + 4, 1));
    let report = report_on(&dats);
    assert_eq!(only(&report.faults).0, Problem::DamagedDirectory);
    assert_eq!(report.counts["LandBlock"], 1);
}

#[test]
fn every_case_is_counted_but_only_a_few_are_listed() {
    let report = report_after(|pair| {
        (0..500).for_each(|number| pair.cell.put(Bytes::of(&[0xA9B4_0200 + number])));
    });
    assert_eq!((report.faults[0].count, report.faults[0].examples.len()), (500, 3));
}

#[test]
fn a_directory_whose_records_all_overlap_cannot_multiply_the_work() {
    let mut pair = Pair::sample();
    pair.cell.layout.block_size = 2048;
    (0..50).for_each(|number| pair.cell.put(Bytes::of(&[0xA9B4_0200 + number])));
    let mut file = pair.cell.to_bytes();
    let (root, length) = (u32_at(&file, ROOT) as usize, file.len() as u32);
    for entry in 0..52 {
        set_u32(&mut file, root + 256 + 24 * entry + 12, length);
    }
    let report =
        check(&Dats::from_bytes(pair.portal.to_bytes(), file).unwrap(), 99, &mut |_, _| {});
    assert!(report.faults[0].examples[51].contains("too many records overlap"));
}

#[test]
fn memory_does_not_grow_with_the_number_of_rooms() {
    let peak = |rooms| {
        let dats = open(&Pair::with_rooms(rooms));
        let checked = || assert!(report_on(&dats).faults.is_empty());
        allocation_counter::measure(checked).bytes_max
    };
    let (few, many) = (peak(1000), peak(10_000));
    assert!(many < few * 5 / 4, "{few} bytes for one landblock, {many} for ten");
}
