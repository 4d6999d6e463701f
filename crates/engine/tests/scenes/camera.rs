//! The swept sphere behind a player's head.

use footfall_builder::{House, Landscape, frame, models, outdoors};
use footfall_physics::{CAMERA_RADIUS, Resolution, State, Surface};

use crate::test_scene::{PLAYER, TestScene, assert_near, creature, end, thing};

/// The cottage's back wall runs from y = 63.6 to 64.
fn village() -> TestScene {
    let land = Landscape::flat().house(&House::cottage(), frame([60.0, 56.0, 0.0], 0.0));
    TestScene::new(land.wall([10.0, 20.2], [40.0, 20.2], 4.0))
}

#[track_caller]
fn assert_stops_just_before(camera: &Resolution, wall_y: f32) {
    let gap = (end(camera).y - wall_y).abs() - CAMERA_RADIUS;
    assert!((-0.001..0.01).contains(&gap), "{gap} from the wall: {camera:?}");
}

#[test]
fn the_camera_stops_before_a_wall_indoors() {
    let camera = village().camera([60.0, 61.0, 1.5], [61.0, 66.0, 2.2]);
    assert_stops_just_before(&camera, 63.6);
    assert!(end(&camera).y < 63.6 && matches!(camera.hit, Some(Surface::Room(_))), "{camera:?}");
}

#[test]
fn the_camera_stops_before_a_wall_outdoors() {
    let mut scene = village();
    let at_the_wall = scene.camera([20.0, 17.0, 1.5], [21.0, 23.0, 2.2]);
    assert_stops_just_before(&at_the_wall, 20.0);
    assert_near(at_the_wall.collision_normal.unwrap(), [0.0, -1.0, 0.0], 0.001);

    let at_the_house = scene.camera([60.0, 67.0, 1.5], [61.0, 62.0, 2.2]);
    assert_stops_just_before(&at_the_house, 64.0);
    assert!(matches!(at_the_house.hit, Some(Surface::Building { .. })), "{at_the_house:?}");
}

#[test]
fn the_camera_stops_above_the_ground() {
    let camera = village().camera([100.0, 100.0, 1.5], [100.0, 104.0, -1.0]);
    assert_near(end(&camera), [100.0, 101.92, CAMERA_RADIUS], 0.001);
}

#[test]
fn the_camera_swings_out_through_a_doorway() {
    let camera = village().camera([60.0, 58.0, 1.5], [60.2, 53.0, 2.2]);
    assert_near(end(&camera), [60.2, 53.0, 2.2], 0.001);
    assert!(!camera.body.position.cell.is_room());
}

#[test]
fn the_camera_ignores_its_own_player_and_all_creatures_but_not_other_things() {
    for y in [100.0, 58.0] {
        let mut scene = village();
        scene.enter([60.0, y, 0.0]);
        scene.stand(creature(7), scene.land.stand([60.0, y + 2.0, 0.0]));
        let swing =
            |scene: &mut TestScene| end(&scene.camera([60.0, y, 1.5], [60.0, y + 4.0, 1.5]));
        assert_near(swing(&mut scene), [60.0, y + 4.0, 1.5], 0.001);

        let statue = thing(7, models::HUMAN, State::empty());
        scene.spawn(statue, scene.land.stand([60.0, y + 2.0, 0.0]));
        assert!(swing(&mut scene).y < y + 1.3);
    }
}

#[test]
fn the_camera_ignores_its_own_viewer_even_if_that_is_no_creature() {
    let mut scene = village();
    scene.spawn(thing(PLAYER.0, models::HUMAN, State::empty()), outdoors([100.0, 100.0, 0.0]));
    let camera = scene.camera([100.0, 100.0, 1.5], [100.0, 97.0, 2.0]);
    assert_near(end(&camera), [100.0, 97.0, 2.0], 0.001);
}
