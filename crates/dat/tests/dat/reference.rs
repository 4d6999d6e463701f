//! Bytes that other tools wrote: the game's own, and a world from DatReaderWriter. They are not in
//! the repository; `$SHARED` names the folder that holds them.

use std::path::PathBuf;
use std::{env, fs};

use footfall_dat::check::check;
use footfall_dat::{Dats, Refusal, Role};
use footfall_dat_testkit::portal::{self, polygon};
use footfall_dat_testkit::{Bytes, Pair};
use footfall_physics::records::{Node, RoomShape, Source};
use footfall_physics::{Plane, Vec3};
use serde_json::Value;

use crate::*;

const ATTIC: u32 = 0x0D00_05EB;

fn shared(path: &str) -> PathBuf {
    PathBuf::from(env::var_os("SHARED").expect("$SHARED names the reference data")).join(path)
}

fn retail(name: &str) -> Vec<u8> {
    fs::read(shared("spec/samples").join(name)).unwrap()
}

fn proving_ground() -> (Dats, Value) {
    let dir = shared("worlds/proving-ground");
    let manifest = serde_json::from_slice(&fs::read(dir.join("manifest.json")).unwrap()).unwrap();
    (Dats::open(&dir).unwrap(), manifest)
}

fn hex(text: &Value) -> u32 {
    u32::from_str_radix(&text.as_str().unwrap()[2..], 16).unwrap()
}

#[test]
#[ignore = "needs the reference data in $SHARED"]
fn every_record_of_the_proving_ground_matches_its_manifest() {
    let (dats, manifest) = proving_ground();
    for role in [Role::Portal, Role::Cell] {
        let listed = &manifest[role.file_name()];
        let records = listed["files"].as_array().unwrap();
        assert_eq!(listed["file_count"], records.len());
        for record in records {
            let bytes = dats.raw_record(role, hex(&record["id"])).unwrap();
            let mut crc = flate2::Crc::new();
            crc.update(&bytes);
            assert_eq!(record["length"], bytes.len(), "{record}");
            assert_eq!(hex(&record["crc32"]), crc.sum(), "{record}");
        }
    }
}

#[test]
#[ignore = "needs the reference data in $SHARED"]
fn the_proving_ground_has_no_faults_and_the_counts_of_its_manifest() {
    let (dats, manifest) = proving_ground();
    let report = check(&dats, 10, &mut |_, _| {});
    assert!(report.faults.is_empty(), "{:#?}", report.faults);
    for file in &report.files {
        assert_eq!(manifest[&file.name]["file_count"], file.records);
        assert_eq!(manifest[&file.name]["iteration"], file.iteration.unwrap());
    }
    assert_eq!(report.counts.len(), 11);
    for (kind, count) in &report.counts {
        let in_file = |role: Role| manifest[role.file_name()]["counts"][kind].as_u64();
        assert_eq!(in_file(Role::Portal).or(in_file(Role::Cell)), Some(*count), "{kind}");
    }
}

#[test]
#[ignore = "needs the reference data in $SHARED"]
fn a_retail_header_alone_is_a_cut_off_file() {
    let error = Dats::from_bytes(retail("portal-header-2014.bin"), vec![]).unwrap_err();
    assert_eq!(error.refusal, Refusal::CutOff { actual: 1024, expected: 0x35D0_0000 });
}

/// With a small file's length and root, the rest of the retail header is accepted.
#[test]
#[ignore = "needs the reference data in $SHARED"]
fn a_retail_header_describes_a_portal_file_of_1024_byte_blocks() {
    let mut pair = Pair::sample();
    pair.portal.layout.block_size = 1024;
    let (mut header, mut file) = (retail("portal-header-2014.bin"), pair.portal.to_bytes());
    assert_eq!(u32_at(&header, ROOT), 0x0232_D400);
    for field in [0x148, ROOT] {
        set_u32(&mut header, field, u32_at(&file, field));
    }
    file[..1024].copy_from_slice(&header);
    let dats = Dats::from_bytes(file, pair.cell.to_bytes()).unwrap();
    assert_eq!(everything(&dats), everything(&sample()));
}

fn only_shape(cell_struct: &[u8]) -> RoomShape {
    sample_with([Bytes::of(&[ATTIC, 1]).u8s(cell_struct)]).environment(ATTIC).unwrap().remove(0)
}

/// Whether each leaf is solid, and its polygons.
fn leaves(shape: &RoomShape) -> Vec<(bool, &[u32])> {
    let leaves = shape.tree.nodes.iter().filter_map(|node| match node {
        Node::Leaf { solid, polygons, .. } => Some((*solid, &polygons[..])),
        Node::Split { .. } => None,
    });
    leaves.collect()
}

#[track_caller]
fn assert_near(plane: Plane, normal: Vec3, d: f32) {
    assert!(plane.normal.abs_diff_eq(normal, 1e-3) && (plane.d - d).abs() < 1e-3, "{plane:?}");
}

#[test]
#[ignore = "needs the reference data in $SHARED"]
fn a_retail_attic_has_its_walls_in_open_leaves_and_a_last_plane_that_counts() {
    let attic = only_shape(&retail("cell-struct-0D0005EB-1.bin"));
    assert_eq!((attic.id, attic.drawn.len(), attic.tree.polygons.len()), (1, 9, 8));
    assert_eq!((&attic.portal_polygons[..], attic.drawn[8].0), (&[8][..], 8));
    assert_near(Plane::of_polygon(&attic.drawn[8].1), Vec3::Z, -3.0);

    let planes = &attic.bounding_planes;
    assert_near(planes[4], Vec3::Y, 4.993);
    let behind = |y| planes.iter().map(move |plane| plane.distance(Vec3::new(0.0, y, 4.0)) < 0.0);
    assert!(behind(0.0).eq([false; 5]));
    assert!(behind(-6.0).eq([false, false, false, false, true]));

    let polygons: [&[u32]; 6] = [&[], &[0], &[6], &[3, 4, 5], &[1, 2, 7], &[]];
    assert_eq!(leaves(&attic), polygons.map(|polygons| (false, polygons)));
    assert_eq!(attic.tree.nodes.len(), 11);
}

#[test]
#[ignore = "needs the reference data in $SHARED"]
fn the_tail_of_a_retail_room_is_read_to_its_last_byte() {
    // Its vertices and drawn polygons were never published, so these stand in for them.
    let vertices: Vec<u16> = (0..256).collect();
    let room = Bytes::of(&[0, 4, 27, 4, 1])
        .list(&vertices, |bytes, &id| bytes.u16s(&[id, 0]).f32s(&[0.0; 6]))
        .each(&[27, 28, 29, 30], |bytes, &id| bytes.then(&polygon(id, &[0, 1, 2, 3])))
        .u8s(&retail("cell-struct-0D0005EB-0-tail.bin"));
    let room = only_shape(&room.0);
    assert_eq!(room.portal_polygons, [27, 30, 29, 28]);
    assert_eq!((room.bounding_planes.len(), room.tree.polygons.len()), (6, 27));
    assert_eq!((room.tree.nodes.len(), leaves(&room).len()), (13, 7));
}

#[test]
#[ignore = "needs the reference data in $SHARED"]
fn a_retail_door_rests_in_the_first_frame_of_its_animation() {
    let frames: Vec<_> = (100..130).map(|x| x as f32).collect();
    let mut swing = portal::animation(&frames, &Bytes::of(&[0]));
    set_u32(&mut swing.0, 0, 0x0300_05C8);
    let dats = sample_with([Bytes(retail("motion-table-09000029.bin")), swing]);
    assert_eq!(dats.resting_pose(0x0900_0029).unwrap().unwrap()[0].origin.x, 100.0);
}

#[test]
#[ignore = "needs the reference data in $SHARED"]
fn retail_motion_tables_are_read_to_their_last_byte() {
    for id in [0x0900_002C, 0x0900_002D] {
        let dats = sample_with([Bytes(retail(&format!("motion-table-{id:08X}.bin")))]);
        // The table is sound, so what is lacking is the animation that it rests in.
        let hole = dats.resting_pose(id).unwrap_err();
        assert_eq!((hole.record >> 24, hole.damage), (0x03, None));
    }
}
