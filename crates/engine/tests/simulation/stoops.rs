//! Walkers that stoop. The pipeline sweeps no turn, so they can turn their heads into things.

use footfall_builder::{Landscape, models, outdoors};
use footfall_engine::host::{Command, Ending, Happening, Object, QueryWalk, Reply};
use footfall_physics::{ModelId, ObjectId, Sphere, Surface, Vec3};

use crate::test_simulation::*;

const STOOPED: ModelId = ModelId(0x0200_F100);

/// A wall along y 40, and a model whose head is 0.3 m before its feet.
fn beside_a_wall() -> TestSimulation {
    let mut land = Landscape::flat().wall([20.0, 40.0], [40.0, 40.0], 3.0);
    let head = Sphere { centre: Vec3::new(0.0, 0.3, 1.3), radius: 0.5 };
    land.define_setup(STOOPED, models::of_spheres(&[models::sphere(0.5, 0.5), head]));
    TestSimulation::new(land)
}

fn stooped() -> Object {
    Object { setup: STOOPED, ..creature(WALKER) }
}

#[test]
fn a_walk_is_freed_from_a_wall_before_it_ends_and_its_rehearsal_agrees() {
    for (start, goal) in [([30.65, 38.2], 29.75), ([29.6, 38.0], 30.3), ([29.5, 38.2], 29.75)] {
        let (start, goal) = ([start[0], start[1], 0.0], [goal, 39.25, 0.0]);
        let mut simulation = beside_a_wall();
        simulation.stand(stooped(), simulation.land.stand(start));
        let (object, from, to) = (stooped(), simulation.body(WALKER), simulation.land.stand(goal));
        let Reply::Trip(trip) = simulation.run(QueryWalk { object, from, to, speed: 4.0 }) else {
            panic!()
        };
        simulation.send(WALKER, goal);
        simulation.play_out(WALKER);

        let told = simulation.happenings(WALKER);
        assert!(
            matches!(told[..], [Happening::Freed { .. }, .., Happening::Ended { .. }]),
            "{told:?}"
        );
        assert_eq!(
            (trip.ending, simulation.endings(WALKER)),
            (Ending::Arrived, vec![Ending::Arrived])
        );
        assert_near(point(&trip.body), simulation.at(WALKER), 0.001);
        assert_near(simulation.at(WALKER), goal, 0.5);
        simulation.assert_stands_free(WALKER);
    }
}

#[test]
fn a_walker_that_stops_with_its_head_in_a_bystander_is_not_shoved() {
    let mut simulation = beside_a_wall();
    simulation.spawn(creature(OTHER), simulation.land.stand([31.15, 38.88, 0.0]));
    simulation.spawn(thing(ObjectId(77), models::CRATE, SOLID), outdoors([28.72, 38.78, 0.0]));
    simulation.stand(stooped(), simulation.land.stand([30.17, 37.33, 0.0]));
    simulation.send(WALKER, [30.36, 39.15, 0.0]);
    simulation.play_out(WALKER);
    assert_eq!(
        (simulation.endings(WALKER), simulation.freed_from(WALKER)),
        (vec![Ending::Arrived], vec![])
    );

    // It sleeps against the bystander, whose every stir wakes it.
    let to = simulation.body(OTHER).position;
    simulation.run(Command::Move { id: OTHER, to: to.offset(Vec3::X * 0.01), velocity: None });
    simulation.play_out(WALKER);
    assert_eq!(simulation.freed_from(WALKER), []);

    // An order has it tested against creatures too, which shows where its head was.
    simulation.order(WALKER, DROP);
    simulation.tick(1);
    assert_eq!(simulation.freed_from(WALKER), [Surface::Object(OTHER)]);
}
