//! Trees answer as a search of every polygon would.

use std::collections::BTreeSet;

use footfall_builder::{House, Polygon, Side, Solid, builtin, frame, hollow_tree, solid_tree};
use footfall_physics::records::{Node, Source, Tree};
use footfall_physics::{Bounds, EPSILON, Frame, Plane, Rotation, Sphere, Vec3, cross};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn distance(polygon: &Polygon, point: Vec3) -> f32 {
    let plane = Plane::of_polygon(polygon);
    let edges = || polygon.iter().zip(polygon.iter().cycle().skip(1));
    if edges().all(|(&a, &b)| cross(plane.normal, b - a).dot(point - a) >= 0.0) {
        return plane.distance(point).abs();
    }
    let to_edge = |(&a, &b): (&Vec3, &Vec3)| {
        let along = ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
        point.distance(a + (b - a) * along)
    };
    edges().map(to_edge).fold(f32::INFINITY, f32::min)
}

/// The polygons in the leaves that the game's descent reaches.
fn reached(tree: &Tree, node: u32, sphere: &Sphere, found: &mut BTreeSet<u32>) {
    match &tree.nodes[node as usize] {
        Node::Leaf { bounds, polygons, .. } if bounds.overlaps(sphere) => found.extend(polygons),
        Node::Split { plane, bounds, positive, negative } if bounds.overlaps(sphere) => {
            let (side, reach) = (plane.distance(sphere.centre), sphere.radius - EPSILON);
            for (child, visited) in [(positive, side > -reach), (negative, side < reach)] {
                if visited {
                    reached(tree, *child, sphere, found);
                }
            }
        }
        _ => {}
    }
}

fn is_solid(tree: &Tree, node: u32, point: Vec3) -> bool {
    match &tree.nodes[node as usize] {
        Node::Leaf { solid, polygons, .. } => *solid && !polygons.is_empty(),
        Node::Split { plane, positive, negative, .. } => {
            is_solid(tree, if plane.distance(point) < 0.0 { *negative } else { *positive }, point)
        }
    }
}

fn point_near(bounds: Bounds, rng: &mut ChaCha8Rng) -> Vec3 {
    Vec3::from([0, 1, 2].map(|i| rng.random_range(bounds.min[i] - 1.0..bounds.max[i] + 1.0)))
}

/// Returns how many touches there were to find.
fn assert_finds_every_touch(tree: &Tree, rng: &mut ChaCha8Rng) -> usize {
    assert!(matches!(tree.nodes[0], Node::Split { .. }));
    let bounds = Solid { polygons: tree.polygons.clone() }.bounds();
    let mut touches = 0;
    for _ in 0..100 {
        let sphere =
            Sphere { centre: point_near(bounds, rng), radius: rng.random_range(0.05..1.5) };
        let mut found = BTreeSet::new();
        reached(tree, 0, &sphere, &mut found);
        for (index, polygon) in (0..).zip(&tree.polygons) {
            if distance(polygon, sphere.centre) < sphere.radius - 2.0 * EPSILON {
                assert!(found.contains(&index), "{sphere:?} misses {polygon:?}");
                touches += 1;
            }
        }
    }
    touches
}

fn tumbled_boxes(rng: &mut ChaCha8Rng) -> Vec<Solid> {
    let tumble = |_| {
        let [size, origin, axis] = [(); 3].map(|()| point_near(Bounds::default(), rng));
        let rotation = Rotation::about(axis.normalize(), rng.random_range(0.0..3.0));
        let half = size.abs() + 0.2;
        Solid::cuboid(-half, half).moved(Frame { origin: origin * 2.0, rotation })
    };
    (0..4).map(tumble).collect()
}

#[test]
fn overlapping_boxes_are_found_and_are_solid_exactly_inside() {
    let mut inside = 0;
    for seed in 0..20 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let boxes = tumbled_boxes(rng);
        let all = boxes.iter().cloned().fold(Solid::default(), Solid::and);
        let tree = solid_tree(all.polygons.clone());
        assert!(assert_finds_every_touch(&tree, rng) > 0);
        for _ in 0..300 {
            let point = point_near(all.bounds(), rng);
            let behind = |polygon: &Polygon| Plane::of_polygon(polygon).distance(point) < 0.0;
            let expected = boxes.iter().any(|solid| solid.polygons.iter().all(behind));
            assert_eq!(is_solid(&tree, 0, point), expected, "seed {seed}, {point}");
            inside += usize::from(expected);
        }
    }
    assert!(inside > 100);
}

#[test]
fn stairs_and_ramps_are_solid_under_their_slope_whichever_way_they_rise() {
    let ways = [
        (Side::North, Vec3::Y),
        (Side::East, Vec3::X),
        (Side::South, -Vec3::Y),
        (Side::West, -Vec3::X),
    ];
    for (top, uphill) in ways {
        let (a, b) = ([-2.0, -2.0, 0.0], [2.0, 2.0, 2.0]);
        for solid in [Solid::stairs(a, b, top, 8), Solid::ramp(a, b, top)] {
            let tree = solid_tree(solid.polygons);
            assert!(is_solid(&tree, 0, uphill * 1.3 + Vec3::Z * 1.1));
            assert!(!is_solid(&tree, 0, uphill * -1.3 + Vec3::Z * 1.1));
        }
    }
}

#[test]
fn a_shell_is_solid_throughout_despite_its_doorway() {
    let tree = solid_tree(House::cottage().shell.polygons);
    assert!(is_solid(&tree, 0, Vec3::new(0.0, 0.2, 1.0)));
    assert!(is_solid(&tree, 0, Vec3::new(3.0, 6.0, 2.0)));
    assert!(!is_solid(&tree, 0, Vec3::new(0.0, -0.2, 1.0)));
}

#[test]
fn a_room_has_no_solid_leaf_and_an_empty_tree_still_splits() {
    for room in House::inn().plan.rooms(frame([0.0; 3], 0.0), 0x100) {
        let solid = |node: &Node| matches!(node, Node::Leaf { solid: true, .. });
        assert!(!hollow_tree(room.polygons).nodes.iter().any(solid));
    }
    assert!(matches!(hollow_tree(Vec::new()).nodes[0], Node::Split { .. }));
}

#[test]
fn every_tree_of_the_built_in_world_finds_all_that_a_sphere_touches() {
    let (world, rng) = (builtin::world(), &mut ChaCha8Rng::seed_from_u64(1));
    let mut trees = Vec::new();
    for landblock in [builtin::VILLAGE, builtin::DUNGEON] {
        for cell in world.rooms(landblock).unwrap() {
            let shapes = world.environment(world.room(cell).unwrap().environment).unwrap();
            trees.extend(shapes.into_iter().map(|shape| shape.tree));
        }
        let info = world.info(landblock).unwrap().unwrap();
        let placed = info.buildings.iter().map(|building| &building.shell).chain(&info.objects);
        trees.extend(placed.filter_map(|placed| world.mesh(placed.model).ok()?.tree));
    }
    let touches: usize = trees.iter().map(|tree| assert_finds_every_touch(tree, rng)).sum();
    assert!(touches > 1000, "only {touches} touches");
}
