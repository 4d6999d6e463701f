//! What a watcher is told.

use std::collections::BTreeMap;

use footfall_builder::{HOME, Landscape, outdoors};
use footfall_engine::host::{
    Command, Ending, Happening, NearbyWatcher, Order, Request, Spawn, Watcher,
};
use footfall_physics::{Body, ObjectId, State, Surface, Vec3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::test_simulation::*;

fn watch(simulation: &TestSimulation) -> Watcher {
    Watcher::new(simulation.session.world().clone(), simulation.instance, &[HOME]).unwrap()
}

#[test]
fn a_watcher_gets_a_snapshot_and_then_only_what_changes_in_its_landblocks() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [180.0, 30.0, 0.0]);
    simulation.enter(OTHER, [250.0, 30.0, 0.0]);
    simulation.spawn(door(SOLID), outdoors([30.0, 30.0, 0.0]));
    let mut watcher = watch(&simulation);
    let ids = |seen: &[footfall_engine::host::Seen]| -> Vec<_> {
        seen.iter().map(|seen| seen.object.profile.id).collect()
    };
    assert_eq!(ids(&watcher.poll(usize::MAX).unwrap().objects), [DOOR, WALKER]);
    assert!(watcher.poll(usize::MAX).unwrap().is_empty());

    simulation.set_state(DOOR, OPEN);
    simulation.send(WALKER, [185.0, 30.0, 0.0]);
    simulation.send(OTHER, [255.0, 30.0, 0.0]);
    simulation.play_out(WALKER);
    let news = watcher.poll(usize::MAX).unwrap();
    assert_eq!(
        (ids(&news.objects), news.moved),
        (vec![DOOR], vec![(WALKER, simulation.body(WALKER), None)])
    );
    assert!(matches!(news.events[..], [event] if event.id == WALKER
        && matches!(event.what, Happening::Ended { ending: Ending::Arrived, .. })));

    simulation.run(Command::Remove(DOOR));
    simulation.send(WALKER, [200.0, 30.0, 0.0]);
    simulation.play_out(WALKER);
    assert_eq!(watcher.poll(usize::MAX).unwrap().gone, [DOOR, WALKER]);
}

#[test]
fn a_callers_own_mover_is_watched_too() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [30.0, 30.0, 0.0]);
    simulation.enter(OTHER, [30.1, 32.0, 0.0]);
    let mut watcher = watch(&simulation);
    watcher.poll(usize::MAX).unwrap();
    let to = simulation.body(WALKER).position.offset(Vec3::Y * 1.5);
    simulation.run(Command::Move { id: WALKER, to, velocity: None });
    let news = watcher.poll(usize::MAX).unwrap();
    assert_eq!(news.moved.len(), 1);
    assert!(matches!(
        news.events[0].what,
        Happening::Collided { with: Surface::Object(OTHER), .. }
    ));
}

#[test]
fn a_watcher_that_falls_behind_is_told_how_much_it_missed() {
    const CLOSINGS: usize = 17_000;
    let mut simulation = TestSimulation::new(Landscape::flat());
    let mut watcher = watch(&simulation);
    let doors: Vec<_> = (1..=100).map(ObjectId).collect();
    for &id in &doors {
        simulation.spawn(thing(id, footfall_builder::models::DOOR, SOLID), outdoors([9.0; 3]));
    }
    for _ in 0..CLOSINGS / doors.len() {
        doors.iter().for_each(|&id| simulation.order(id, Order::Close));
        simulation.tick(1);
    }
    let news = watcher.poll(usize::MAX).unwrap();
    assert_eq!(news.events, simulation.events[news.missed as usize..]);
    assert_eq!(
        (news.missed, watcher.poll(usize::MAX).unwrap().missed),
        (CLOSINGS as u64 - 16_384, 0)
    );
}

#[test]
fn watchers_that_read_seldom_or_in_parts_end_with_the_true_picture() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    let (world, mut dice) = (simulation.session.world().clone(), ChaCha8Rng::seed_from_u64(1));
    let view = [HOME, outdoors([200.0, 9.0, 0.0]).cell.landblock()];
    let new =
        |_| (Watcher::new(world.clone(), simulation.instance, &view).unwrap(), BTreeMap::new());
    let mut watchers = [(); 3].map(new);
    let read = |(watcher, picture): &mut (Watcher, BTreeMap<_, _>), most| {
        let news = watcher.poll(most).unwrap();
        news.gone.iter().for_each(|id| assert!(picture.remove(id).is_some()));
        news.moved.iter().for_each(|&(id, body, _)| assert!(picture.insert(id, body).is_some()));
        picture.extend(news.objects.iter().map(|seen| (seen.object.profile.id, seen.body)));
    };
    for round in 0..30_000 {
        let (id, x) = (ObjectId(dice.random_range(1..60)), dice.random_range(0.0..500.0));
        let spawn = Box::new(Spawn { object: creature(id), at: Body::at(outdoors([x, 9.0, 0.0])) });
        let command = if dice.random_bool(0.7) {
            Command::Spawn { spawn, replace: true }
        } else {
            Command::Remove(id)
        };
        let _ = simulation
            .session
            .execute(&Request { instance: simulation.instance, ..command.into() });
        for (watcher, (period, most)) in watchers.iter_mut().zip([(1, 99), (7, 2), (29_000, 99)]) {
            (round % period == 9 % period).then(|| read(watcher, most));
        }
    }
    let mut truth = BTreeMap::new();
    world.look(
        simulation.instance,
        |id| view.contains(&id),
        |one, body| _ = truth.insert(one.profile().id, *body),
    );
    for watcher in &mut watchers {
        while watcher.0.may_have_news() {
            read(watcher, 5);
        }
        assert_eq!(watcher.1, truth);
    }
}

#[test]
fn a_walker_is_seen_with_its_velocity_and_its_waypoint() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [30.0, 30.0, 0.0]);
    let mut watcher = watch(&simulation);
    watcher.poll(usize::MAX).unwrap();
    simulation.send(WALKER, [30.0, 40.0, 0.0]);
    for _ in 0..60 {
        simulation.tick(1);
        let (_, body, waypoint) = watcher.poll(usize::MAX).unwrap().moved[0];
        assert_near(body.velocity, [0.0, 4.0, 0.0], 0.01);
        assert_near(waypoint.unwrap().origin, [30.0, 40.0, 0.0], 0.02);
    }
    simulation.order(WALKER, Order::Stop);
    simulation.tick(1);
    assert_eq!(watcher.poll(usize::MAX).unwrap().moved, [(WALKER, simulation.body(WALKER), None)]);
}

#[test]
fn a_nearby_watcher_goes_with_its_mover_and_sees_nothing_far_or_hidden() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [20.0, 30.0, 0.0]);
    simulation.enter(OTHER, [200.0, 30.0, 0.0]);
    simulation.spawn(door(SOLID), outdoors([30.0, 40.0, 0.0]));
    let (world, mover) = (simulation.session.world().clone(), (simulation.instance, WALKER));
    let mut watcher = NearbyWatcher::new(world, mover, &[]).unwrap();
    let mut poll = || {
        let news = watcher.poll(usize::MAX).unwrap();
        let ids: Vec<_> = news.objects.iter().map(|seen| seen.object.profile.id).collect();
        (ids, news.gone, news.events.iter().map(|event| event.id).collect::<Vec<_>>())
    };
    assert_eq!(poll(), (vec![DOOR, WALKER], vec![], vec![]));

    simulation.send(OTHER, [190.0, 30.0, 0.0]);
    simulation.play_out(OTHER);
    assert_eq!(poll(), (vec![], vec![], vec![]));

    simulation.send(OTHER, [200.0, 30.0, 0.0]);
    simulation.send(WALKER, [150.0, 30.0, 0.0]);
    simulation.play_out(WALKER);
    let (ids, gone, _) = poll();
    assert_eq!((ids, gone), (vec![OTHER], vec![DOOR]));

    simulation.set_state(OTHER, State::WALKER | State::CLOAKED);
    assert_eq!(poll(), (vec![], vec![OTHER], vec![]));
}

#[test]
fn a_nearby_watcher_learns_of_no_hidden_object_through_another_walker() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [20.0, 30.0, 0.0]);
    simulation.enter(OTHER, [40.0, 30.0, 0.0]);
    let (world, mover) = (simulation.session.world().clone(), (simulation.instance, WALKER));
    let mut nearby = NearbyWatcher::new(world, mover, &[]).unwrap();
    let mut whole = watch(&simulation);
    simulation.spawn(door(SOLID | State::HIDDEN), outdoors([40.0, 30.0, 0.0]));
    simulation.send(OTHER, [40.0, 180.0, 0.0]);
    let mut seen = [String::new(), String::new()];
    for _ in 0..60 {
        simulation.tick(1);
        seen[0] += &format!("{:?}", whole.poll(usize::MAX).unwrap());
        seen[1] += &format!("{:?}", nearby.poll(usize::MAX).unwrap());
    }
    for secret in [format!("{:?}", Surface::Object(DOOR)), "Some(Position".into()] {
        assert_eq!(seen.each_ref().map(|seen| seen.contains(&secret)), [true, false], "{secret}");
    }
}
