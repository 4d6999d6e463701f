//! The same commands give the same bits, however many threads carry them out.

use std::thread;

use footfall_builder::{builtin, models};
use footfall_physics::{ObjectId, State, Vec3};
use footfall_world::Order;

use crate::stage::*;

/// Walkers that cross the village and one another while things fall on them. Returns all that
/// happened, with every float in full.
fn play(mut stage: Stage, mut between_ticks: impl FnMut(&mut Stage)) -> String {
    let sites = builtin::sites();
    let spots = [sites.crossroads, sites.hall, sites.upstairs, sites.cellar, sites.paddock];
    let ids: Vec<_> = (1..=20).map(ObjectId).collect();
    for (index, &id) in ids.iter().enumerate() {
        let at = spots[index % 5];
        if index < 15 {
            stage.stand(creature(id), at);
            stage.order(id, Order::Walk { to: spots[(index + 1 + index / 5) % 5], speed: 6.0 });
        } else {
            stage.spawn(thing(id, models::SMALL_ITEM, State::WALKER), at.offset(Vec3::Z * 2.2));
            stage.launch(id, [1.0, 2.0, 0.0]);
        }
    }
    for _ in 0..40 {
        stage.tick(10);
        between_ticks(&mut stage);
    }
    assert!(stage.events.len() > 20);
    format!("{:?} {:?}", ids.iter().map(|&id| stage.body(id)).collect::<Vec<_>>(), stage.events)
}

#[test]
fn instances_that_tick_side_by_side_come_out_as_one_alone() {
    let alone = play(Stage::new(builtin::world()), |_| ());
    let shared = Stage::new(builtin::world());
    // Each goes on with a new session, which remembers no landblock.
    let forget = |stage: &mut Stage| stage.session = stage.in_instance(0).session;
    thread::scope(|scope| {
        for instance in 1..=4 {
            let (stage, alone) = (shared.in_instance(instance), &alone);
            scope.spawn(move || assert!(play(stage, forget) == *alone));
        }
    });
}

#[test]
fn ticks_that_pass_from_thread_to_thread_come_out_as_on_one() {
    let here = play(Stage::new(builtin::world()), |stage| drop(stage.tick(3)));
    let elsewhere = |stage: &mut Stage| {
        let mut other = stage.in_instance(0);
        stage.events.extend(thread::spawn(move || other.tick(3).events).join().unwrap());
    };
    assert!(play(Stage::new(builtin::world()), elsewhere) == here);
}
