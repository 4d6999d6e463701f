//! Moves recorded in the game's town of Holtburg, on its real polygons.
//!
//! The data belongs to others, so it is read from `$SHARED/holtburg` and is not in this repository.
//! It was transcribed from the tests of OpenAC (MIT licence, Erik Nihlén and contributors).

mod geometry;

use footfall_engine::host::{Command, Object, QueryMove, QueryPlace, QuerySweep, Spawn};
use footfall_physics::{
    Body, CellId, Contact, Outcome, Placement, Position, Resolution, Rules, State, SweepMode, Vec3,
    WALKABLE_Z,
};
use serde_json::Value;

use self::geometry::{cell, items, number, plane, read, vector};
use crate::test_scene::{PLAYER, TestScene, player};

/// How near a target counts as there, in metres.
const ARRIVED: f32 = 0.01;

/// What came of a case.
struct Run {
    start: Vec3,
    /// The target of the last step.
    target: Vec3,
    steps: Vec<Resolution>,
    /// The cell list of a `find_cell`.
    touches: Vec<CellId>,
}

fn start(case: &Value) -> Body {
    let position = Position::new(cell(&case["from"]["cell"]), vector(&case["from"]["position"]));
    let contact = case["contact"].as_object().map(|contact| {
        let plane = plane(&contact["plane"]);
        let walkable = plane.normal.z >= WALKABLE_Z;
        Contact { plane, cell: Some(cell(&contact["cell"])), walkable, water: false }
    });
    Body { contact, sliding_normal: case.get("sliding_normal").map(vector), ..Body::at(position) }
}

fn run(scene: &mut TestScene, object: Object, case: &Value) -> Run {
    let from = start(case);
    let Position { origin, .. } = from.position;
    let mut run = Run { start: origin, target: origin, steps: Vec::new(), touches: Vec::new() };
    match case["kind"].as_str().unwrap() {
        "place" => {
            let placement = Placement::near(from.position);
            run.steps.push(scene.resolve(QueryPlace { object, placement }));
        }
        // A placement would refuse a point in a doorway that is given an outdoor cell.
        "find_cell" => {
            scene.run(Spawn { object, at: Body::at(from.position.offset(Vec3::X * 0.001)) });
            let arrive = Command::Move { id: PLAYER, to: from.position, velocity: None };
            run.steps.push(scene.resolve(arrive));
            run.touches = scene.shadows(PLAYER);
        }
        "move" => follow(scene, &object, case, &mut run),
        other => panic!("unknown kind of case {other}"),
    }
    run
}

fn follow(scene: &mut TestScene, object: &Object, case: &Value, run: &mut Run) {
    let mut body = start(case);
    let points = case.get("to").into_iter().chain(items(&case["waypoints"])).map(|to| (to, 0.0));
    for (step, relative) in points.chain(items(&case["offsets"]).map(|by| (by, 1.0))) {
        run.target = vector(step) + body.position.origin * relative;
        let to = Position { origin: run.target, ..body.position };
        let result = scene.resolve(if case["mover"] == "camera" {
            Command::from(QuerySweep {
                from: body.position,
                to,
                radius: 0.3,
                mode: SweepMode::all(),
            })
        } else {
            Command::from(QueryMove { object: object.clone(), from: body, to })
        });
        body = result.body;
        run.steps.push(result);
    }
}

fn holds(run: &Run, key: &str, expected: &Value) -> bool {
    let last = run.steps.last().unwrap();
    let Position { origin, cell: last_cell, .. } = last.body.position;
    let arrived = origin.distance(run.target) <= ARRIVED;
    match key {
        "blocked" => *expected == !arrived,
        "reaches_target" => *expected == arrived,
        "position" => last.outcome == Outcome::Ok && origin.distance(vector(expected)) <= ARRIVED,
        "cell" => last_cell == cell(expected),
        "cells" => {
            run.steps.iter().map(|step| step.body.position.cell).eq(items(expected).map(cell))
        }
        "advance_at_least" => (origin - run.start).with_z(0.0).length() >= number(expected),
        "collision_normal" => {
            last.collision_normal.is_some_and(|n| n.distance(vector(expected)) < 0.01)
        }
        "sliding" => *expected == last.body.sliding_normal.is_some(),
        "touches" => items(expected).all(|id| run.touches.contains(&cell(id))),
        "touches_outdoors" => *expected == run.touches.iter().any(|cell| !cell.is_room()),
        _ => match key.strip_prefix("normal_") {
            Some(bound) => last.collision_normal.is_none_or(|n| within(n, bound, number(expected))),
            None => within(origin, key, number(expected)),
        },
    }
}

/// Tests a bound such as `y_at_least`.
fn within(v: Vec3, bound: &str, limit: f32) -> bool {
    let (axis, sense) = bound.split_at(1);
    match (sense, "xyz".find(axis)) {
        ("_at_least", Some(axis)) => v[axis] >= limit,
        ("_at_most", Some(axis)) => v[axis] <= limit,
        _ => panic!("unknown expectation {bound}"),
    }
}

fn stage_for(rules: Rules, book: &Value, case: &Value) -> (TestScene, Object) {
    let named = |table: &str, name: &Value| &book[table][name.as_str().unwrap()];
    let mut land = geometry::landscape(named("geometry", &case["geometry"]));
    let mut mover = player();
    mover.setup = land.add_setup(geometry::setup(named("movers", &case["mover"])));
    mover.profile.state = State::GRAVITY | State::IGNORE_COLLISIONS | State::EDGE_SLIDE;
    let objects: Vec<_> = (1..)
        .zip(items(&case["objects"]))
        .map(|(id, name)| geometry::object(&mut land, id, named("objects", name)))
        .collect();
    let mut scene = TestScene::under(rules, land);
    objects.into_iter().for_each(|(object, at)| scene.spawn(object, at));
    (scene, mover)
}

/// The name of each case that fails, and how.
fn failures(rules: Rules) -> Vec<(String, String)> {
    let book = read("cases.json");
    assert_eq!(items(&book["cases"]).count(), 54);
    let failure = |case: &Value| {
        let (mut scene, mover) = stage_for(rules, &book, case);
        let run = run(&mut scene, mover, case);
        let (key, expected) =
            case["expect"].as_object().unwrap().iter().find(|(k, v)| !holds(&run, k, v))?;
        let how = format!("{key} should be {expected}: {:?}", run.steps.last());
        Some((case["name"].as_str().unwrap().to_owned(), how))
    };
    items(&book["cases"]).filter_map(failure).collect()
}

#[test]
#[ignore = "needs $SHARED/holtburg"]
fn all_54_cases_hold_under_retail() {
    let failed = failures(Rules::RETAIL);
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
#[ignore = "needs $SHARED/holtburg"]
fn under_ace_only_the_slide_along_the_edge_of_the_stairs_fails_as_it_does_in_ace() {
    let failed = failures(Rules::ACE);
    assert!(failed.iter().map(|(name, _)| name).eq(["stairs-edge-advances"]), "{failed:#?}");
    assert_eq!(failures(Rules { keep_edge_slide: true, ..Rules::ACE }), []);
}
