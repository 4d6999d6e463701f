//! The same commands give the same bits, however many threads carry them out.

use std::thread;

use footfall_builder::{builtin, models};
use footfall_engine::host::Order;
use footfall_physics::{ObjectId, State, Vec3};

use crate::test_simulation::*;

/// Walkers that cross the village and one another while things fall on them. Returns all that
/// happened, with every float in full.
fn play(
    mut simulation: TestSimulation,
    mut between_ticks: impl FnMut(&mut TestSimulation),
) -> String {
    let sites = builtin::sites();
    let spots = [sites.crossroads, sites.hall, sites.upstairs, sites.cellar, sites.paddock];
    let ids: Vec<_> = (1..=20).map(ObjectId).collect();
    for (index, &id) in ids.iter().enumerate() {
        let at = spots[index % 5];
        if index < 15 {
            simulation.stand(creature(id), at);
            simulation
                .order(id, Order::Walk { to: spots[(index + 1 + index / 5) % 5], speed: 6.0 });
        } else {
            simulation
                .spawn(thing(id, models::SMALL_ITEM, State::WALKER), at.offset(Vec3::Z * 2.2));
            simulation.launch(id, [1.0, 2.0, 0.0]);
        }
    }
    for _ in 0..40 {
        simulation.tick(10);
        between_ticks(&mut simulation);
    }
    assert!(simulation.events.len() > 20);
    format!(
        "{:?} {:?}",
        ids.iter().map(|&id| simulation.body(id)).collect::<Vec<_>>(),
        simulation.events
    )
}

#[test]
fn instances_that_tick_side_by_side_come_out_as_one_alone() {
    let alone = play(TestSimulation::new(builtin::world()), |_| ());
    let shared = TestSimulation::new(builtin::world());
    // Each goes on with a new session, which remembers no landblock.
    let forget =
        |simulation: &mut TestSimulation| simulation.session = simulation.in_instance(0).session;
    thread::scope(|scope| {
        for instance in 1..=4 {
            let (simulation, alone) = (shared.in_instance(instance), &alone);
            scope.spawn(move || assert!(play(simulation, forget) == *alone));
        }
    });
}

#[test]
fn ticks_that_pass_from_thread_to_thread_come_out_as_on_one() {
    let here = play(TestSimulation::new(builtin::world()), |simulation| drop(simulation.tick(3)));
    let elsewhere = |simulation: &mut TestSimulation| {
        let mut other = simulation.in_instance(0);
        simulation.events.extend(thread::spawn(move || other.tick(3).events).join().unwrap());
    };
    assert!(play(TestSimulation::new(builtin::world()), elsewhere) == here);
}
