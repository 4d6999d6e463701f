//! The shortcuts answer as a plain descent does, on random trees that are sound and that are not.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::coverage::surely_found;
use super::{GroundFilter, Polygon, Strike, Tree};
use crate::Vec3;
use crate::math::{Bounds, EPSILON, Plane, Rotation, Sphere};
use crate::records::{self, Node};

struct Random(ChaCha8Rng);

impl Random {
    fn point(&mut self, most: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.0.random_range(-most..most)))
    }

    /// The faces of a tilted box. With `faults`, some are missing, warped, crossed or slivers.
    fn block(&mut self, faults: f64) -> Vec<Vec<Vec3>> {
        let (centre, half) = (self.point(3.0), self.point(1.5).abs() + 0.2);
        let turn = Rotation::about(self.point(1.0).normalize(), self.0.random_range(0.0..1.0));
        let corners = Bounds { min: -half, max: half }.corners().map(|v| centre + turn.rotate(v));
        let faces =
            [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
        let face = |face: [usize; 4]| {
            let [a, b, c, d] = face.map(|corner| corners[corner]);
            Some(match self.0.random_bool(faults).then(|| self.0.random_range(0..5)) {
                None => vec![a, b, c, d],
                Some(0) => return None,
                Some(1) => vec![a + self.point(0.1), b, c, d],
                Some(2) => vec![a, b, c, a.lerp(c, 0.4), d],
                Some(3) => vec![a, b, b.lerp(c, 0.001)],
                Some(_) => vec![a, b, b.midpoint(c), c.midpoint(d), d],
            })
        };
        faces.into_iter().filter_map(face).collect()
    }

    /// Splits by the planes of the `unused` polygons. With `faults`, lists and bounds are too small.
    fn grow(
        &mut self,
        tree: &mut records::Tree,
        mut here: Vec<u32>,
        unused: &[u32],
        solid: bool,
        faults: f64,
    ) -> u32 {
        let corners = here.iter().flat_map(|&one| tree.polygons[one as usize].clone());
        let Bounds { min, max } = Bounds::around(corners).unwrap_or_default();
        let shrink = if self.0.random_bool(faults / 4.0) { 0.3 } else { 1.0 };
        let bounds = Sphere { centre: min.midpoint(max), radius: min.distance(max) / 2.0 * shrink };
        here.retain(|_| !self.0.random_bool(faults / 8.0));
        let index = tree.nodes.len();
        tree.nodes.push(Node::Leaf { solid, bounds, polygons: here.clone() });
        if let [splitter, unused @ ..] = unused {
            let plane = Plane::of_polygon(&tree.polygons[*splitter as usize]);
            let [positive, negative] = [1.0, -1.0].map(|side: f32| {
                let reaches = |one: &u32| {
                    tree.polygons[*one as usize].iter().any(|&v| side * plane.distance(v) > 1e-4)
                };
                let here =
                    here.iter().copied().filter(|one| one == splitter || reaches(one)).collect();
                let unused: Vec<_> = unused.iter().copied().filter(reaches).collect();
                self.grow(tree, here, &unused, side < 0.0, faults)
            });
            tree.nodes[index] = Node::Split { plane, bounds, positive, negative };
        }
        index as u32
    }
}

/// Every polygon that the game's descent finds the sphere to touch, in order.
fn descend(record: &records::Tree, tree: &Tree, index: u32, sphere: &Sphere) -> Vec<usize> {
    match &record.nodes[index as usize] {
        Node::Leaf { bounds, .. } | Node::Split { bounds, .. } if !bounds.overlaps(sphere) => {
            vec![]
        }
        Node::Leaf { polygons, .. } => {
            let touches = |&one: &usize| {
                tree.polygons()[one].touches_within_bounds(sphere.centre, sphere.radius)
            };
            polygons.iter().map(|&one| one as usize).filter(touches).collect()
        }
        &Node::Split { plane, positive, negative, .. } => {
            let (distance, reach) = (plane.distance(sphere.centre), sphere.radius - EPSILON);
            let sides = [(positive, distance > -reach), (negative, distance < reach)];
            let reached = sides.into_iter().filter(|&(_, reached)| reached);
            reached.flat_map(|(child, _)| descend(record, tree, child, sphere)).collect()
        }
    }
}

fn is_buried(record: &records::Tree, index: u32, sphere: &Sphere) -> bool {
    match record.nodes[index as usize] {
        Node::Leaf { solid, ref polygons, .. } => solid && !polygons.is_empty(),
        Node::Split { plane, bounds, positive, negative } => {
            let child = if plane.distance(sphere.centre) < 0.0 { negative } else { positive };
            bounds.overlaps(sphere) && is_buried(record, child, sphere)
        }
    }
}

#[test]
fn shortcuts_agree_with_a_plain_descent() {
    let (mut skipped_descents, mut burials, mut beyond_extent) = (0, 0, 0);
    for seed in 0..120 {
        let mut random = Random(ChaCha8Rng::seed_from_u64(seed));
        let (blocks, faults) = ([1, 1, 2, 4, 13][seed as usize % 5], [0.0, 0.2][seed as usize % 2]);
        let polygons: Vec<_> = (0..blocks).flat_map(|_| random.block(faults)).collect();
        let all: Vec<_> = (0..polygons.len() as u32).collect();
        let mut record = records::Tree { polygons, nodes: Vec::new() };
        random.grow(&mut record, all.clone(), &all[..all.len().min(18)], false, faults);
        let tree = Tree::new(&record).unwrap();

        for _ in 0..2000 {
            let sphere =
                Sphere { centre: random.point(5.0), radius: random.0.random_range(0.05..1.0) };
            let (movement, context) = (random.point(1.0), format!("seed {seed}, {sphere:?}"));
            let found = descend(&record, &tree, 0, &sphere);
            let polygons = || found.iter().map(|&one| &tree.polygons()[one]);

            let touching = tree.touching(sphere, None);
            let struck = polygons().find(|one| movement.dot(one.plane.normal) < 0.0);
            let index = |polygon: Option<&Polygon>| polygon.and_then(|one| tree.index_of(one));
            let strike = tree.strike(&touching, movement).map(Strike::polygon);
            assert_eq!(index(strike), index(struck.or(polygons().next_back())), "{context}");

            let ground = GroundFilter { up: Vec3::Z, allowance: 0.6 };
            let supported =
                polygons().any(|one| ground.includes(one) && one.supports(&sphere, Vec3::Z, true));
            let footing = tree.footing(&tree.touching(sphere, Some(ground)), ground, true);
            assert_eq!(footing, supported, "{context}");

            let buried = is_buried(&record, 0, &sphere);
            assert_eq!(tree.buries(&sphere), buried, "{context}");
            assert_eq!(tree.overlaps(&touching, true), buried || !found.is_empty(), "{context}");
            if tree.extent.is_some_and(|extent| !extent.meets(&sphere.bounds())) {
                assert!(!buried && found.is_empty(), "{context}");
                beyond_extent += 1;
            }
            skipped_descents += usize::from(surely_found(&touching).is_some());
            burials += usize::from(buried);
        }
    }
    // Each shortcut was taken often.
    let counts = [skipped_descents, burials, beyond_extent];
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
}
