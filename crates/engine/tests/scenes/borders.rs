//! The edges and corners of a landblock.

use footfall_builder::{HOME, Landscape, Solid, models, outdoors};
use footfall_engine::host::Command;
use footfall_physics::{Frame, LANDBLOCK_SIDE, ObjectId, Rules, State, Vec3};

use crate::test_scene::{
    CLOSED, RADIUS, STRIDE, TestScene, assert_grounded, assert_near, end, player, thing,
};

#[test]
fn crossing_each_edge_and_corner_of_a_landblock_keeps_the_ground() {
    let height = |x: f32, y: f32| 60.0 + x / 12.0 - y / 16.0;
    let on_ground = |at: Vec3| at.with_z(height(at.x, at.y) + models::HUMAN_CLEARANCE);
    for rules in [Rules::RETAIL, Rules::ACE] {
        let mut scene = TestScene::under(rules, Landscape::shaped(height));
        for neighbour in HOME.neighbours() {
            let outwards = HOME.offset_to(neighbour) / LANDBLOCK_SIDE;
            let border = (outwards + 1.0) * (LANDBLOCK_SIDE / 2.0);
            for stride in [STRIDE, 10.0] {
                scene.stand(player(), outdoors(on_ground(border - outwards * 2.0)));
                for (way, landblock) in [(outwards, neighbour), (-outwards, HOME)] {
                    let strides = scene.strides(way * 4.0, stride);
                    assert_grounded(&strides);
                    strides.iter().for_each(|at| assert_near(end(at), on_ground(end(at)), 0.002));
                    assert_eq!(strides.last().unwrap().body.position.cell.landblock(), landblock);
                }
            }
        }
    }
}

/// Runs at something that reaches 3 m to either side of x = 191, from the west and from the east.
fn gaps_either_side(scene: &mut TestScene) -> [f32; 2] {
    [-1.0, 1.0].map(|side| {
        scene.enter([191.0 + 5.0 * side, 50.0, 0.0]);
        (scene.walk([-5.0 * side, 0.0, 0.0]).x - 191.0) * side - 3.0 - RADIUS
    })
}

fn is_blocked(gap: &f32) -> bool {
    (-0.001..STRIDE).contains(gap)
}

fn slab() -> Solid {
    Solid::cuboid([-3.0, -3.0, 0.0], [3.0, 3.0, 3.0])
}

#[test]
fn scenery_on_a_border_blocks_from_both_sides() {
    let centre = Vec3::new(191.0, 50.0, 0.0);
    let block = Landscape::flat().solid(slab().moved(Frame::at(centre)));
    for mut scene in [block, Landscape::flat().post(centre, 3.0, 3.0)].map(TestScene::new) {
        let gaps = gaps_either_side(&mut scene);
        assert!(gaps.iter().all(is_blocked), "{gaps:?}");
    }
}

#[test]
fn scenery_that_overhangs_from_a_landblock_nobody_has_visited_blocks() {
    let mut scene = TestScene::new(Landscape::flat().block([150.0, 47.0, 0.0], [230.0, 53.0, 3.0]));
    scene.enter([232.0, 50.0, 0.0]);
    assert!(is_blocked(&(scene.walk([-5.0, 0.0, 0.0]).x - 230.0 - RADIUS)));
}

#[test]
fn an_object_on_a_border_blocks_from_both_sides_and_leaves_nothing_when_removed() {
    let mut land = Landscape::flat();
    let (block, drum) =
        (land.add_mesh(slab().mesh()), land.add_setup(models::of_cylinder(3.0, 3.0)));
    let mut scene = TestScene::new(land);
    for object in [thing(7, block, CLOSED), thing(7, drum, State::empty())] {
        scene.spawn(object, outdoors([191.0, 50.0, 0.0]));
        let gaps = gaps_either_side(&mut scene);
        assert!(gaps.iter().all(is_blocked), "{gaps:?}");

        scene.run(Command::Remove(ObjectId(7)));
        let gaps = gaps_either_side(&mut scene);
        assert!(gaps.iter().all(|gap| (gap + 3.0 + RADIUS).abs() < 0.001), "{gaps:?}");
    }
}
