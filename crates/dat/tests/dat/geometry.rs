//! Meshes, room shapes and their trees.

use footfall_dat_testkit::portal::*;
use footfall_dat_testkit::{Bytes, DEGRADE_INFO, ENVIRONMENT, MESH, SPRITE};
use footfall_physics::records::{Hole, Mesh, Node, RoomShape, Source, Tree};
use footfall_physics::{Bounds, ModelId, Plane, Sphere, Vec3};

use crate::*;

const GROUND: Plane = Plane { normal: Vec3::Z, d: 0.0 };

fn read(mesh: Bytes) -> Result<Mesh, Hole> {
    sample_with([mesh]).mesh(ModelId(MESH))
}

fn floor() -> Vec<Vec3> {
    FLOOR.map(Vec3::from).to_vec()
}

fn bounds(radius: f32) -> Sphere {
    Sphere { centre: Vec3::new(1.0, 1.0, 0.0), radius }
}

fn empty_leaf(solid: bool) -> Node {
    Node::Leaf { solid, bounds: Sphere::default(), polygons: vec![] }
}

/// The floor's leaf is not solid, as the leaves that hold rooms' walls are not.
fn expected_tree() -> Tree {
    let nodes = vec![
        Node::Split { plane: GROUND, bounds: bounds(4.0), positive: 1, negative: 2 },
        Node::Leaf { solid: false, bounds: bounds(3.0), polygons: vec![0] },
        empty_leaf(true),
    ];
    Tree { polygons: vec![floor()], nodes }
}

#[test]
fn a_mesh_gives_its_tree_its_drawing_sphere_and_the_box_of_all_its_vertices() {
    let expected = Mesh {
        tree: Some(expected_tree()),
        drawing_sphere: Some(Sphere { centre: Vec3::ZERO, radius: 9.0 }),
        bounds: Bounds { min: Vec3::new(-1.0, -1.0, 0.0), max: Vec3::new(4.0, 4.0, 3.0) },
        faces_camera: false,
    };
    assert_eq!(sample().mesh(ModelId(MESH)), Ok(expected));
}

#[test]
fn a_mesh_faces_the_camera_unless_its_first_degrade_mode_is_1() {
    let faces = |modes: &[u32]| read(degrade_info(modes)).unwrap().faces_camera;
    assert_eq!([&[2, 1][..], &[5], &[1, 2], &[]].map(faces), [true, true, false, false]);
}

#[test]
fn a_mesh_can_do_without_its_degrade_record_but_not_with_a_damaged_one() {
    let mut pair = Pair::sample();
    pair.portal.records.remove(&DEGRADE_INFO);
    assert_eq!(open(&pair).mesh(ModelId(MESH)), sample().mesh(ModelId(MESH)));
    assert_damaged(read(degrade_info(&[2]).junk(4)), "4 bytes are left");
}

#[test]
fn a_mesh_may_be_empty_and_without_polygons_has_no_tree() {
    assert_eq!(sample().mesh(ModelId(SPRITE)), Ok(Mesh::default()));
    assert_eq!(read(mesh(&[], &leaf(true, &[]), &drawing_tree())).unwrap().tree, None);
}

#[test]
fn a_room_shape_keeps_its_last_plane_and_needs_no_drawing_tree() {
    let shape = |id| RoomShape {
        id,
        bounding_planes: vec![GROUND, Plane { normal: Vec3::NEG_Z, d: 3.0 }],
        tree: expected_tree(),
        drawn: vec![(5, floor()), (6, vec![Vec3::new(-1.0, -1.0, 3.0); 3])],
        portal_polygons: vec![5],
    };
    assert_eq!(sample().environment(ENVIRONMENT), Ok(vec![shape(3), shape(1)]));
}

#[test]
fn a_child_that_is_not_stored_is_an_empty_leaf() {
    let floor = || vec![leaf(false, &[7])];
    for (tag, stored, expected) in
        [(b"BPnn", floor(), (1, 2)), (b"BpnN", floor(), (2, 1)), (b"BPOL", vec![], (1, 2))]
    {
        let nodes = read(floor_mesh(&split(tag, &stored))).unwrap().tree.unwrap().nodes;
        let (positive, negative) = expected;
        assert_eq!(
            nodes[0],
            Node::Split { plane: GROUND, bounds: bounds(4.0), positive, negative }
        );
        assert_eq!(nodes[2..], [empty_leaf(false)]);
    }
}

#[test]
fn a_portal_node_in_a_physics_tree_is_a_split_that_bounds_every_polygon() {
    let tree = split(b"PORT", &[leaf(false, &[7]), leaf(true, &[])]);
    let nodes = read(floor_mesh(&tree)).unwrap().tree.unwrap().nodes;
    let Node::Split { bounds, positive: 1, negative: 2, .. } = nodes[0] else {
        panic!("{nodes:?}")
    };
    assert!(floor().iter().all(|corner| corner.distance(bounds.centre) <= bounds.radius));
}

#[test]
fn a_reference_to_no_vertex_or_polygon_is_damage() {
    let lost_corner = mesh(&[polygon(7, &[30, 20, 11])], &floor_tree(), &drawing_tree());
    assert_damaged(read(lost_corner), "no vertex 11");
    assert_damaged(read(floor_mesh(&leaf(true, &[8]))), "no polygon 8");
    assert_damaged(sample_with([environment(9)]).environment(ENVIRONMENT), "opening 9");
}

#[test]
fn a_physics_tree_may_be_2048_levels_deep_and_no_more() {
    let chain = |levels| (1..levels).fold(leaf(false, &[7]), |below, _| split(b"BPnn", &[below]));
    assert!(read(floor_mesh(&chain(2048))).is_ok());
    assert_damaged(read(floor_mesh(&chain(2049))), "more than 2048 levels");
}

#[test]
fn a_drawing_tree_may_be_of_any_depth() {
    let levels = 100_000;
    let heads = Bytes(Bytes::tag(b"BPIn").junk(16).0.repeat(levels));
    let tails = Bytes::default().f32s(&[1.0, 1.0, 0.0, 2.0]).u32s(&[0]).0.repeat(levels);
    let deep = heads.then(&Bytes::tag(b"LEAF")).junk(4).u8s(&tails);
    let mesh = read(mesh(&[], &leaf(true, &[]), &deep)).unwrap();
    assert_eq!(mesh.drawing_sphere, Some(bounds(2.0)));
}

#[test]
fn the_drawing_sphere_must_be_finite_only_where_it_stands_in_for_a_physics_tree() {
    let unbounded = Bytes::tag(b"BPOL").junk(32).u32s(&[0]);
    let solid = mesh(&[polygon(7, &[30, 20, 10])], &floor_tree(), &unbounded);
    assert_eq!(read(solid).unwrap().drawing_sphere, None);
    assert_damaged(read(mesh(&[], &leaf(true, &[]), &unbounded)), "not a finite number");
}
