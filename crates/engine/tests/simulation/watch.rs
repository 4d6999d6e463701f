//! What a watcher is told.

use footfall_builder::{HOME, Landscape, outdoors};
use footfall_engine::host::{Command, Ending, Happening, NearbyWatcher, Order, Watcher};
use footfall_physics::{ObjectId, State, Surface, Vec3};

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
    assert_eq!(ids(&watcher.poll().unwrap().objects), [DOOR, WALKER]);
    assert!(watcher.poll().unwrap().is_empty());

    simulation.set_state(DOOR, OPEN);
    simulation.send(WALKER, [185.0, 30.0, 0.0]);
    simulation.send(OTHER, [255.0, 30.0, 0.0]);
    simulation.play_out(WALKER);
    let news = watcher.poll().unwrap();
    assert_eq!(
        (ids(&news.objects), news.moved),
        (vec![DOOR], vec![(WALKER, simulation.body(WALKER), None)])
    );
    assert!(matches!(news.events[..], [event] if event.id == WALKER
        && matches!(event.what, Happening::Ended { ending: Ending::Arrived, .. })));

    simulation.run(Command::Remove(DOOR));
    simulation.send(WALKER, [200.0, 30.0, 0.0]);
    simulation.play_out(WALKER);
    assert_eq!(watcher.poll().unwrap().gone, [DOOR, WALKER]);
}

#[test]
fn a_callers_own_mover_is_watched_too() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [30.0, 30.0, 0.0]);
    simulation.enter(OTHER, [30.1, 32.0, 0.0]);
    let mut watcher = watch(&simulation);
    watcher.poll().unwrap();
    let to = simulation.body(WALKER).position.offset(Vec3::Y * 1.5);
    simulation.run(Command::Move { id: WALKER, to, velocity: None });
    let news = watcher.poll().unwrap();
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
    let news = watcher.poll().unwrap();
    assert_eq!(news.events, simulation.events[news.missed as usize..]);
    assert_eq!((news.missed, watcher.poll().unwrap().missed), (CLOSINGS as u64 - 16_384, 0));
}

#[test]
fn a_walker_is_seen_with_its_velocity_and_its_waypoint() {
    let mut simulation = TestSimulation::new(Landscape::flat());
    simulation.enter(WALKER, [30.0, 30.0, 0.0]);
    let mut watcher = watch(&simulation);
    watcher.poll().unwrap();
    simulation.send(WALKER, [30.0, 40.0, 0.0]);
    for _ in 0..60 {
        simulation.tick(1);
        let (_, body, waypoint) = watcher.poll().unwrap().moved[0];
        assert_near(body.velocity, [0.0, 4.0, 0.0], 0.01);
        assert_near(waypoint.unwrap().origin, [30.0, 40.0, 0.0], 0.02);
    }
    simulation.order(WALKER, Order::Stop);
    simulation.tick(1);
    assert_eq!(watcher.poll().unwrap().moved, [(WALKER, simulation.body(WALKER), None)]);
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
        let news = watcher.poll().unwrap();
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
