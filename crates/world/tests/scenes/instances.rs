//! Instances share nothing, and shadows follow their owners.

use footfall_builder::{House, Landscape, frame};
use footfall_physics::{ObjectId, Placement};
use footfall_world::InstanceId;

use crate::stage::{DOOR, OPEN, Stage, creature, door};

#[test]
fn a_door_closed_in_one_instance_and_open_in_another_blocks_only_in_the_first() {
    let house = frame([60.0, 56.0, 0.0], 0.0);
    let mut stage = Stage::new(Landscape::flat().house(&House::cottage(), house));
    for instance in [1, 2] {
        stage.instance = InstanceId(instance);
        stage.spawn(door(), stage.land.position(House::door(house)));
        stage.enter([60.0, 53.0, 0.0]);
    }
    stage.set_state(DOOR, OPEN);

    assert!(stage.walk([0.0, 6.0, 0.0]).y > 58.9);
    stage.instance = InstanceId(1);
    assert!(stage.walk([0.0, 6.0, 0.0]).y < 55.5);
}

#[test]
fn a_mover_teleported_away_leaves_no_shadow() {
    let (guard, mut stage) = (ObjectId(7), Stage::new(Landscape::flat()));
    let gets_past = |stage: &mut Stage, x: f32, y: f32| {
        stage.enter([x, y - 2.0, 0.0]);
        stage.walk([0.0, 4.0, 0.0]).y > y
    };
    // On the corner of four landblocks, so that it has a shadow in each.
    stage.stand(creature(guard.0), stage.land.stand([0.0, 0.0, 0.0]));
    assert_eq!(stage.shadows(guard).len(), 4);
    assert!(!gets_past(&mut stage, 0.0, 0.0));

    let far_away = stage.land.stand([400.0, 420.0, 0.0]);
    stage.place(guard, Placement::near(far_away));
    assert_eq!(stage.shadows(guard), [far_away.cell]);
    assert!(gets_past(&mut stage, 0.0, 0.0));
    assert!(!gets_past(&mut stage, 400.0, 420.0));
}
