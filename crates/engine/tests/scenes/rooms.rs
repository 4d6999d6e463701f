//! Floors, thresholds and stairs.

use footfall_builder::{House, Landscape, Plan, Side, Solid, frame};
use footfall_physics::{Rules, Vec3};

use crate::test_scene::{PLAYER, RADIUS, STRIDE, TestScene, assert_near, end};

#[test]
fn in_a_moved_and_rotated_room_the_contact_plane_is_in_landblock_coordinates() {
    let ramp = Solid::ramp([-3.0, 4.0, 0.0], [3.0, 12.0, 6.0], Side::North);
    let plan = Plan::new().room([-3.0, 0.0, 0.0], [3.0, 12.0, 9.0]).with(ramp);
    let room = frame([70.0, -30.0, -12.0], 120.0);
    let forward = room.rotation.rotate(Vec3::Y);
    let mut scene = TestScene::new(Landscape::flat().dungeon(&plan, room));
    scene.enter(room.map_out(Vec3::Y));

    for (distance, normal) in [(1.0, Vec3::Z), (6.0, Vec3::Z * 0.8 - forward * 0.6)] {
        let centre = scene.walk(forward * distance) + Vec3::Z * 0.475;
        let body = scene.get(PLAYER).body;
        let contact = body.contact.unwrap();
        assert_eq!(contact.cell, Some(body.position.cell));
        assert_near(contact.plane.normal, normal, 0.0001);
        assert!((contact.plane.distance(centre) - RADIUS).abs() < 0.001, "{contact:?}");
    }
}

/// Walks from point to point of an inn and back, at several paces and headings.
fn there_and_back(route: &[Vec3]) {
    for (doorstep, heading) in [([60.0, 52.0, 0.0], 0.0), ([55.0, 56.0, 0.0], 52.0)] {
        let house = frame(doorstep, heading);
        let land = Landscape::flat().house(&House::inn(), house);
        let stops: Vec<_> = route.iter().map(|&point| land.stand(house.map_out(point))).collect();
        for rules in [Rules::RETAIL, Rules::ACE] {
            let mut scene = TestScene::under(rules, land.clone());
            for stride in [0.07, STRIDE, 0.6, 3.0] {
                scene.enter(house.map_out(route[0]));
                for &stop in stops.iter().chain(stops.iter().rev()) {
                    scene.walk_to(stop, stride);
                }
            }
        }
    }
}

#[test]
fn walking_into_a_house_and_out_of_it_never_loses_the_ground() {
    there_and_back(&[
        Vec3::new(0.0, -3.0, 0.0),
        Vec3::new(0.0, 0.2, 0.0),
        Vec3::new(0.0, 5.0, 0.0),
    ]);
    there_and_back(&[Vec3::new(-0.7, -3.0, 0.0), Vec3::new(0.7, 3.0, 0.0)]);
}

#[test]
fn walking_down_the_cellar_stairs_and_up_never_loses_the_ground() {
    let (top, foot) = (House::CELLAR_STAIRS_TOP, House::CELLAR_STAIRS_FOOT);
    there_and_back(&[top.with_x(0.0), top, foot, foot.with_x(0.0)]);
}

#[test]
fn walking_upstairs_and_down_never_loses_the_ground() {
    let (foot, top) = (House::STAIRS_FOOT, House::STAIRS_TOP);
    there_and_back(&[foot.with_x(0.0), foot, top, top.with_x(0.0)]);
}

#[test]
fn a_raised_threshold_is_stepped_over_both_ways() {
    let plan = Plan::new()
        .room([-3.0, -5.0, 0.0], [3.0, 0.0, 3.0])
        .room([-1.0, 0.0, 0.2], [1.0, 0.4, 2.7])
        .room([-3.0, 0.4, -0.1], [3.0, 5.0, 3.0]);
    let mut scene =
        TestScene::new(Landscape::flat().dungeon(&plan, frame([50.0, 50.0, -6.0], 0.0)));
    scene.enter([50.0, 47.0, -6.0]);
    assert_near(scene.walk([0.0, 6.0, 0.0]), [50.0, 53.0, -6.095], 0.001);
    assert_near(scene.walk([0.0, -6.0, 0.0]), [50.0, 47.0, -5.995], 0.001);
}

#[test]
fn the_walls_of_a_house_keep_a_mover_out_and_in() {
    let house = frame([60.0, 56.0, 0.0], 0.0);
    let mut scene = TestScene::new(Landscape::flat().house(&House::cottage(), house));
    scene.enter([52.0, 60.0, 0.0]);
    assert!(end(&scene.dash([8.0, 0.0, 0.0])).x < 55.0 - RADIUS + 0.001);
    scene.enter([60.0, 60.0, 0.0]);
    assert!(end(&scene.dash([-8.0, 0.0, 0.0])).x > 55.0 + House::WALL + RADIUS - 0.001);
}
