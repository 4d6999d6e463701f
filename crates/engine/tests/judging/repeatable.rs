//! A verdict is the same whenever, wherever and however often it is reached.

use std::sync::{Arc, Mutex};

use footfall_engine::host::{
    Check, Execution, Judgement, PlayerReport, Request, Unpaced, ViolationSink, World,
};
use footfall_physics::ObjectId;

use crate::test_world::*;

fn blink(world: &TestWorld, to: [f32; 3], explain: bool) -> Request {
    world.request(PlayerReport { id: PLAYER, report: world.standing(to), explain })
}

#[test]
fn a_deferred_search_sees_the_world_as_it_was() {
    let before_the_gate = || {
        let mut world = TestWorld::behind_a_gate();
        world.arrive(BEYOND_THE_GATE);
        assert_accepted(&world.stand(60.0, BEYOND_THE_GATE));
        world
    };
    let mut world = before_the_gate();
    let at_once = world.session.execute(&blink(&world, START, false)).unwrap();

    let mut world = before_the_gate();
    let Execution::Search(search) =
        world.session.execute_quickly(&blink(&world, START, false)).unwrap()
    else {
        panic!("a blink takes a long search");
    };
    world.set_door(OPEN);
    assert_eq!(world.session.finish_report(search, &Unpaced).unwrap(), at_once);
}

#[test]
fn a_report_that_needs_no_search_is_judged_the_same_when_deferred() {
    let round_the_corner = [67.0, 57.0, 0.0];
    let at_once = TestWorld::at_the_door().stand(0.0, round_the_corner);
    let mut world = TestWorld::at_the_door();
    let claim =
        PlayerReport { id: PLAYER, report: world.standing(round_the_corner), explain: false };
    let search = world.session.defer_report(&world.request(claim)).unwrap().unwrap();
    assert_eq!(judgement(world.session.finish_report(search, &Unpaced).unwrap()), at_once);
}

#[test]
fn on_request_a_judgement_tells_the_ground_that_it_covered() {
    let mut world = TestWorld::behind_a_gate();
    let judgement =
        judgement(world.session.execute(&blink(&world, BEYOND_THE_GATE, true)).unwrap());
    let evidence = judgement.evidence.unwrap();
    assert!(evidence.covered.len() > 100);
    assert_eq!(evidence.before.recent().count(), 1);
    assert_eq!(judgement.measure.map(|measure| measure.value), Some(40_f32.sqrt()));
}

#[derive(Default)]
struct Notebook(Mutex<Vec<(Vec<Request>, Request, Judgement)>>);

impl ViolationSink for Notebook {
    fn has_room(&self, _: ObjectId) -> bool {
        true
    }

    fn take(&self, _: &World, scene: Vec<Request>, report: &Request, judgement: &Judgement) {
        self.0.lock().unwrap().push((scene, report.clone(), judgement.clone()));
    }
}

#[test]
fn a_rejects_scene_is_enough_to_judge_it_again() {
    let (mut world, notebook) =
        (TestWorld::at_the_door().enforcing(), Arc::new(Notebook::default()));
    world.session.world().set_violation_sink(notebook.clone());
    assert_rejected(&world.stand(1.0, INSIDE), Check::Door);
    assert_rejected(&world.stand(30.0, INSIDE), Check::Stamps);
    world.stamps.1 = 2;
    assert_rejected(&world.stand(1.0, [400.0, 53.0, 0.0]), Check::Speed);

    let notes = notebook.0.lock().unwrap();
    assert_eq!(notes.len(), 3);
    for (scene, report, verdict) in notes.iter() {
        let mut again = TestWorld::empty(cottage());
        scene.iter().for_each(|request| drop(again.session.execute(request).unwrap()));
        assert_eq!(&judgement(again.session.execute(report).unwrap()), verdict);
    }
}
