//! Parts, cylinders, walls and seams.

use footfall_builder::{Landscape, Plan, Solid, frame, models, outdoors};
use footfall_engine::host::Command;
use footfall_physics::records::Setup;
use footfall_physics::{Frame, Rotation, Surface, Vec3};

use crate::test_scene::{
    CLOSED, PLAYER, RADIUS, STRIDE, TestScene, assert_grounded, assert_near, end, player, thing,
};

fn towards(heading: f32) -> Vec3 {
    Rotation::from_heading(heading).rotate(Vec3::Y).with_z(0.0)
}

#[test]
fn a_part_far_from_its_origin_is_hit_from_every_side() {
    let mut land = Landscape::flat();
    let pillar = land.add_mesh(Solid::cuboid([7.0, 4.0, 0.0], [9.0, 6.0, 3.0]).mesh());
    let (parts, pose) = (vec![(pillar, Vec3::ONE)], vec![frame([1.0, 2.0, 0.0], 90.0)]);
    let model = land.add_setup(Setup { parts, pose: pose.clone(), ..Setup::default() });
    // The object stands in one land cell and the part in the next.
    let object = frame([46.0, 50.0, 0.0], 30.0);
    let centre = object.map_out(pose[0].map_out(Vec3::new(8.0, 5.0, 0.0)));

    let mut spawned = TestScene::new(land.clone());
    spawned.spawn(thing(7, model, CLOSED), land.position(object));
    for mut scene in [spawned, TestScene::new(land.object(model, object))] {
        for side in [30.0, 120.0, 210.0, 300.0].map(towards) {
            scene.enter(centre + side * 4.0);
            let gap = (scene.walk(side * -6.0) - centre).dot(side) - 1.0 - RADIUS;
            assert!((-0.001..STRIDE).contains(&gap), "stopped {gap} from the side at {side}");
        }
    }
}

#[test]
fn a_low_cylinder_is_stepped_over() {
    let mut scene = TestScene::new(Landscape::flat().post([50.0, 53.0, 0.0], 0.6, 0.3));
    scene.enter([50.0, 50.0, 0.0]);
    assert_near(scene.walk([0.0, 3.0, 0.0]), [50.0, 53.0, 0.305], 0.001);
    assert_near(scene.walk([0.0, 3.0, 0.0]), [50.0, 56.0, 0.005], 0.001);
}

#[test]
fn a_tall_cylinder_stops_a_mover_that_meets_it_squarely() {
    let mut scene = TestScene::new(Landscape::flat().post([50.0, 53.0, 0.0], 0.6, 5.0));
    scene.enter([50.0, 50.0, 0.0]);
    let dash = scene.dash([0.0, 6.0, 0.0]);
    assert!(matches!(dash.hit, Some(Surface::Scenery { .. })), "{dash:?}");
    assert_near(dash.collision_normal.unwrap(), [0.0, -1.0, 0.0], 0.001);
    assert_near(end(&dash), [50.0, 53.0 - 0.6 - RADIUS * 1.5, 0.005], RADIUS / 2.0);
}

#[test]
fn a_tall_cylinder_turns_a_mover_aside_and_never_pushes_it_backwards() {
    let post = Vec3::new(50.0, 53.0, 0.0);
    let mut scene = TestScene::new(Landscape::flat().post(post, 0.6, 5.0));
    for off_centre in [-1.0, -0.6, -0.3, -0.05, 0.0, 0.05, 0.3, 0.6, 1.0_f32] {
        for stride in [0.05, STRIDE, 0.6, 2.0] {
            let mut before = end(&scene.enter([50.0 + off_centre, 50.0, 0.0]));
            let strides = scene.strides([0.0, 10.0, 0.0], stride);
            assert_grounded(&strides);
            for after in strides.iter().map(end) {
                assert!(after.y >= before.y - 0.0001, "pushed from {before} to {after}");
                assert!((after - post).with_z(0.0).length() > 0.6 + RADIUS - 0.001, "{after}");
                before = after;
            }
            let gets_round = off_centre.abs() < 0.6 || before.y > post.y;
            assert!(gets_round, "{off_centre} off, in strides of {stride}, ends at {before}");
        }
    }
}

#[test]
fn pushing_into_a_long_wall_makes_steady_progress_along_it() {
    // The mover crosses from one land cell to the next, and from one room to the next.
    let outside = Landscape::flat().wall([10.0, 50.2], [90.0, 50.2], 3.0);
    let corridor = Plan::from_map(&["........"], 10.0, 3.0);
    let inside = Landscape::flat().dungeon(&corridor, Frame::at(Vec3::new(4.0, 40.0, 0.0)));
    for mut scene in [outside, inside].map(TestScene::new) {
        for degrees in [10.0, 45.0, 80.0] {
            let push = towards(90.0 - degrees) * STRIDE;
            let mut before = end(&scene.enter([22.0, 50.0 - RADIUS - 0.001, 0.0]));
            for _ in 0..120 {
                let stride = scene.dash(push);
                assert_near(end(&stride) - before, [push.x, 0.0, 0.0], 0.001);
                before = end(&stride);
            }
        }
    }
}

#[test]
fn a_mover_at_rest_on_a_seam_does_not_drift() {
    let land =
        Landscape::shaped(|x, y| if x > 100.0 { 0.25 * (x - 96.0) + 0.125 * y } else { 0.0 })
            .block([10.0, 10.0, 0.0], [14.0, 14.0, 1.0])
            .block([14.0, 10.0, 0.0], [18.0, 14.0, 1.0])
            .dungeon(&Plan::from_map(&["..", ".."], 5.0, 3.0), frame([50.0, 10.0, -10.0], 0.0));
    let seams = [
        ("two blocks", land.stand([14.0, 12.0, 1.0])),
        ("four rooms", land.stand([55.0, 15.0, -10.0])),
        ("four land cells", land.stand([48.0, 48.0, 0.0])),
        ("four landblocks", land.stand([0.0, 0.0, 0.0])),
        ("the triangles of a hillside", outdoors([132.0, 60.0, 16.505])),
        ("the cells of a hillside", outdoors([144.0, 60.0, 19.505])),
    ];
    let mut scene = TestScene::new(land);
    for (between, seam) in seams {
        let rest = end(&scene.stand(player(), seam));
        assert_near(rest, seam.origin, 0.001);
        for _ in 0..100 {
            let step = scene.resolve(Command::Step { id: PLAYER, dt: 1.0 / 30.0, velocity: None });
            for still in [step, scene.dash(Vec3::ZERO)] {
                assert!(still.body.on_walkable() && end(&still) == rest, "{between}: {still:?}");
            }
        }
    }
}

#[test]
fn a_creature_too_large_for_a_gap_stays_out_of_it() {
    let land = Landscape::flat().wall([40.0, 55.0], [49.0, 55.0], 4.0);
    let mut scene = TestScene::new(land.wall([51.0, 55.0], [60.0, 55.0], 4.0));
    scene.enter([50.0, 50.0, 0.0]);
    assert!(scene.walk([0.0, 10.0, 0.0]).y > 59.9);
    let giant = footfall_engine::host::Object { setup: models::LARGE_CREATURE, ..player() };
    scene.stand(giant, outdoors([50.0, 50.0, 0.0]));
    assert!(scene.walk([0.0, 10.0, 0.0]).y < 55.0);
}
