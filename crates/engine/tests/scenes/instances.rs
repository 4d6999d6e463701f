//! Instances share nothing, and shadows follow their owners.

use footfall_builder::{House, Landscape, frame};
use footfall_engine::host::InstanceId;
use footfall_physics::{ObjectId, Placement};

use crate::test_scene::{DOOR, OPEN, TestScene, creature, door};

#[test]
fn a_door_closed_in_one_instance_and_open_in_another_blocks_only_in_the_first() {
    let house = frame([60.0, 56.0, 0.0], 0.0);
    let mut scene = TestScene::new(Landscape::flat().house(&House::cottage(), house));
    for instance in [1, 2] {
        scene.instance = InstanceId(instance);
        scene.spawn(door(), scene.land.position(House::door(house)));
        scene.enter([60.0, 53.0, 0.0]);
    }
    scene.set_state(DOOR, OPEN);

    assert!(scene.walk([0.0, 6.0, 0.0]).y > 58.9);
    scene.instance = InstanceId(1);
    assert!(scene.walk([0.0, 6.0, 0.0]).y < 55.5);
}

#[test]
fn a_mover_teleported_away_leaves_no_shadow() {
    let (guard, mut scene) = (ObjectId(7), TestScene::new(Landscape::flat()));
    let gets_past = |scene: &mut TestScene, x: f32, y: f32| {
        scene.enter([x, y - 2.0, 0.0]);
        scene.walk([0.0, 4.0, 0.0]).y > y
    };
    // On the corner of four landblocks, so that it has a shadow in each.
    scene.stand(creature(guard.0), scene.land.stand([0.0, 0.0, 0.0]));
    assert_eq!(scene.shadows(guard).len(), 4);
    assert!(!gets_past(&mut scene, 0.0, 0.0));

    let far_away = scene.land.stand([400.0, 420.0, 0.0]);
    scene.place(guard, Placement::near(far_away));
    assert_eq!(scene.shadows(guard), [far_away.cell]);
    assert!(gets_past(&mut scene, 0.0, 0.0));
    assert!(!gets_past(&mut scene, 400.0, 420.0));
}
