//! Walkers that stoop. The pipeline sweeps no turn, so they can turn their heads into things.

use footfall_builder::{Landscape, models, outdoors};
use footfall_physics::{ModelId, ObjectId, Sphere, Surface, Vec3};
use footfall_world::{Command, Ending, Happening, Object, Query, Reply};

use crate::stage::*;

const STOOPED: ModelId = ModelId(0x0200_F100);

/// A wall along y 40, and a model whose head is 0.3 m before its feet.
fn beside_a_wall() -> Stage {
    let mut land = Landscape::flat().wall([20.0, 40.0], [40.0, 40.0], 3.0);
    let head = Sphere { centre: Vec3::new(0.0, 0.3, 1.3), radius: 0.5 };
    land.define_setup(STOOPED, models::of_spheres(&[models::sphere(0.5, 0.5), head]));
    Stage::new(land)
}

fn stooped() -> Object {
    Object { setup: STOOPED, ..creature(WALKER) }
}

#[test]
fn a_walk_is_freed_from_a_wall_before_it_ends_and_its_rehearsal_agrees() {
    for (start, goal) in [([30.65, 38.2], 29.75), ([29.6, 38.0], 30.3), ([29.5, 38.2], 29.75)] {
        let (start, goal) = ([start[0], start[1], 0.0], [goal, 39.25, 0.0]);
        let mut stage = beside_a_wall();
        stage.stand(stooped(), stage.land.stand(start));
        let (object, from, to) = (stooped(), stage.body(WALKER), stage.land.stand(goal));
        let Reply::Walked(trip) = stage.run(Query::Walk { object, from, to, speed: 4.0 }) else {
            panic!()
        };
        stage.send(WALKER, goal);
        stage.play_out(WALKER);

        let told = stage.happenings(WALKER);
        assert!(
            matches!(told[..], [Happening::Freed { .. }, .., Happening::Ended { .. }]),
            "{told:?}"
        );
        assert_eq!((trip.ending, stage.endings(WALKER)), (Ending::Arrived, vec![Ending::Arrived]));
        assert_near(point(&trip.body), stage.at(WALKER), 0.001);
        assert_near(stage.at(WALKER), goal, 0.5);
        stage.assert_stands_free(WALKER);
    }
}

#[test]
fn a_walker_that_stops_with_its_head_in_a_bystander_is_not_shoved() {
    let mut stage = beside_a_wall();
    stage.spawn(creature(OTHER), stage.land.stand([31.15, 38.88, 0.0]));
    stage.spawn(thing(ObjectId(77), models::CRATE, SOLID), outdoors([28.72, 38.78, 0.0]));
    stage.stand(stooped(), stage.land.stand([30.17, 37.33, 0.0]));
    stage.send(WALKER, [30.36, 39.15, 0.0]);
    stage.play_out(WALKER);
    assert_eq!((stage.endings(WALKER), stage.freed_from(WALKER)), (vec![Ending::Arrived], vec![]));

    // It sleeps against the bystander, whose every stir wakes it.
    let to = stage.body(OTHER).position;
    stage.run(Command::Move { id: OTHER, to: to.offset(Vec3::X * 0.01), velocity: None });
    stage.play_out(WALKER);
    assert_eq!(stage.freed_from(WALKER), []);

    // An order has it tested against creatures too, which shows where its head was.
    stage.order(WALKER, DROP);
    stage.tick(1);
    assert_eq!(stage.freed_from(WALKER), [Surface::Object(OTHER)]);
}
