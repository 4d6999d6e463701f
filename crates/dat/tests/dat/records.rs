//! Terrain, rooms, setups, poses and scenery.

use footfall_dat_testkit::cell::{EnvCell, terrain};
use footfall_dat_testkit::portal::{animation, every_hook, motion_table, setup};
use footfall_dat_testkit::region::region;
use footfall_dat_testkit::*;
use footfall_physics::records::*;
use footfall_physics::{Cylinder, Frame, ModelId, ObjectId, Rotation, Sphere, Vec3};

use crate::*;

const GUARD: ObjectId = ObjectId(HOUSE as u64);

fn frame(x: f32) -> Frame {
    Frame { origin: Vec3::X * x, rotation: Rotation { w: 0.0, x: 0.0, y: 0.0, z: 1.0 } }
}

fn placed(model: u32, x: f32) -> Placed {
    Placed { model: ModelId(model), frame: frame(x) }
}

#[test]
fn terrain_gives_a_word_and_a_height_index_for_each_vertex() {
    let words = std::array::from_fn(|i| 1000 + i as u16);
    let heights = std::array::from_fn(|i| i as u8);
    assert_eq!(sample().terrain(town()), Ok(Terrain { has_info: true, words, heights }));
}

#[test]
fn info_gives_objects_buildings_and_barriers() {
    let entrances =
        vec![Entrance { room: 0x0100, portal: Some(0) }, Entrance { room: 0x0101, portal: None }];
    let expected = Info {
        room_count: 2,
        objects: vec![placed(SETUP, 5.0)],
        buildings: vec![
            Building { shell: placed(MESH, 6.0), entrances },
            Building { shell: placed(MESH, 7.0), entrances: vec![] },
        ],
        restrictions: vec![(0xA9B4_0001, GUARD)],
    };
    assert_eq!(sample().info(town()), Ok(Some(expected)));
}

#[test]
fn info_is_read_whatever_the_terrain_says_and_may_be_absent() {
    let mut pair = Pair::sample();
    pair.cell.put(terrain(LANDBLOCK, false));
    assert_eq!(open(&pair).info(town()), sample().info(town()));

    pair.cell.records.remove(&(LANDBLOCK - 1));
    assert_eq!(open(&pair).info(town()), Ok(None));

    pair.cell.put(Bytes::of(&[LANDBLOCK - 1]));
    assert_damaged(open(&pair).info(town()), "runs past its end");
}

#[test]
fn a_room_gives_its_shape_portals_furniture_and_house() {
    let expected = Room {
        environment: ENVIRONMENT,
        shape: 3,
        frame: frame(8.0),
        portals: vec![
            Portal { polygon: 5, faces_room: true, beyond: None },
            Portal { polygon: 5, faces_room: false, beyond: Some(0x0101) },
        ],
        visible: vec![0x0101],
        objects: vec![placed(MESH, 9.0)],
        sees_outdoors: true,
        restriction: Some(GUARD),
    };
    assert_eq!(sample().room(cell(HALL)), Ok(expected));
    let cellar = sample().room(cell(CELLAR)).unwrap();
    assert_eq!((cellar.objects, cellar.sees_outdoors, cellar.restriction), (vec![], false, None));
}

#[test]
fn either_the_flag_or_the_cell_number_leads_a_portal_outdoors() {
    let mut pair = Pair::sample();
    let portals = vec![[0x4, 5, 0x0100, 0], [0, 5, 0xFFFF, 0]];
    pair.cell.put(EnvCell { portals, ..EnvCell::sealed(CELLAR) }.bytes());
    let portals = open(&pair).room(cell(CELLAR)).unwrap().portals;
    assert_eq!([portals[0].beyond, portals[1].beyond], [None, None]);
}

#[test]
fn rooms_come_from_the_directory_and_not_from_the_count() {
    let mut pair = Pair::sample();
    pair.cell.put(EnvCell::sealed(0xA9B4_FFFD).bytes());
    assert_eq!(open(&pair).rooms(town()), Ok([HALL, CELLAR, 0xA9B4_FFFD].map(cell).to_vec()));
}

#[test]
fn a_record_begins_with_its_id_and_ends_with_its_last_field() {
    let mut pair = Pair::sample();
    pair.cell.records.insert(HALL, EnvCell::sealed(CELLAR).bytes().0);
    pair.cell.put(EnvCell::sealed(CELLAR).bytes().junk(2));
    assert_damaged(open(&pair).room(cell(HALL)), "another id, 0xA9B40101");
    assert_damaged(open(&pair).room(cell(CELLAR)), "2 bytes are left");
}

#[test]
fn an_id_of_one_kind_names_no_record_of_another() {
    assert_eq!(sample().setup(ModelId(MESH)), Err(Hole::missing(RecordKind::Setup, MESH)));
    assert_eq!(sample().scene(REGION), Err(Hole::missing(RecordKind::Scene, REGION)));
}

#[test]
fn a_setup_gives_its_parts_shapes_and_sizes() {
    let expected = Setup {
        parts: vec![(ModelId(MESH), Vec3::splat(0.5)), (ModelId(SPRITE), Vec3::ONE)],
        pose: vec![frame(2.0); 2],
        cylinders: vec![Cylinder { base: Vec3::Z * 0.1, radius: 0.2, height: 0.3 }],
        spheres: vec![Sphere { centre: Vec3::Z * 0.4, radius: 0.5 }],
        sorting_sphere: Sphere { centre: Vec3::Z * 0.9, radius: 1.1 },
        height: 1.8,
        radius: 0.7,
        step_up: 0.6,
        step_down: 1.5,
        free_heading: true,
    };
    assert_eq!(sample().setup(ModelId(SETUP)), Ok(expected));
}

fn pose_with(records: impl IntoIterator<Item = Bytes>) -> Result<Vec<Frame>, Hole> {
    sample_with(records).setup(ModelId(SETUP)).map(|setup| setup.pose)
}

#[test]
fn a_setup_rests_in_its_animation_or_else_placement_101_or_else_placement_0() {
    let both = [(0, 1.0), (101, 2.0)];
    // The animation moves one part, and the other keeps its place.
    assert_eq!(pose_with([setup(&both, ANIMATION)]), Ok(vec![frame(10.0), frame(2.0)]));
    let frameless = animation(&[], &every_hook());
    assert_eq!(pose_with([setup(&both, ANIMATION), frameless]), Ok(vec![frame(2.0); 2]));
    assert_eq!(pose_with([setup(&[(7, f32::NAN), (0, 1.0)], 0)]), Ok(vec![frame(1.0); 2]));
    assert_eq!(pose_with([setup(&[(7, 3.0)], 0)]), Ok(vec![]));
}

#[test]
fn a_setup_whose_animation_is_missing_is_a_hole() {
    let hole = Hole::missing(RecordKind::Animation, 0x0300_0009);
    assert_eq!(pose_with([setup(&[(0, 1.0)], hole.record)]), Err(hole));
}

#[test]
fn a_motion_table_rests_where_its_default_cycles_first_clip_starts() {
    for (clip, x) in [
        ((1, 1, 0.0), 11.0),
        ((0, 1, 30.0), 10.0),
        ((0, 1, -30.0), 11.0),
        ((0, -1, -30.0), 12.0),
        ((2, 0, -30.0), 12.0),
        ((50, 60, 30.0), 12.0),
        ((0, 60, -30.0), 12.0),
        ((-5, 1, 30.0), 10.0),
    ] {
        let dats = sample_with([motion_table(&[clip, (1, 1, 0.0)])]);
        assert_eq!(dats.resting_pose(MOTION_TABLE), Ok(Some(vec![frame(x)])), "{clip:?}");
    }
    assert_eq!(sample_with([motion_table(&[])]).resting_pose(MOTION_TABLE), Ok(None));
}

#[test]
fn an_animation_with_a_misshapen_hook_fails_alone() {
    let unknown_kind = Bytes::of(&[1, 27, 0]);
    let without_its_payload = Bytes::of(&[1, 26, 0]);
    for (hooks, cause) in [(unknown_kind, "kind 27"), (without_its_payload, "past its end")] {
        let dats = sample_with([animation(&[1.0], &hooks)]);
        assert_damaged(dats.resting_pose(MOTION_TABLE), cause);
        assert_eq!(dats.setup(ModelId(SETUP)), sample().setup(ModelId(SETUP)));
    }
}

#[test]
fn the_region_gives_heights_and_scenery_tables_with_either_size_of_sky_object() {
    let expected = Region {
        heights: std::array::from_fn(|i| (i * i) as f32),
        terrain_types: vec![vec![0, 1, u32::MAX]],
        scene_groups: vec![vec![SCENE], vec![]],
    };
    for sky_object_bytes in [36, 32] {
        assert_eq!(sample_with([region(sky_object_bytes)]).region(), &expected);
    }
}

#[test]
fn a_scene_keeps_the_recipes_that_place_nothing() {
    let recipes = sample().scene(SCENE).unwrap();
    let tree = Recipe {
        model: ModelId(SETUP),
        base: frame(3.0),
        frequency: 0.25,
        displacement: [-1.0, 2.0],
        scale: [0.7, 1.5],
        max_rotation: 360.0,
        slope: [0.8, 1.0],
        align: true,
        is_spawn_point: false,
    };
    assert_eq!((recipes.len(), recipes[0]), (3, tree));
    assert_eq!((recipes[1].model, recipes[2].is_spawn_point), (ModelId(0), true));
}
