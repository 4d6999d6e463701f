//! Every method of `Engine`, with only what the crate's root exports.

use footfall_engine::*;

const PLAYER: ObjectId = ObjectId(0x5000_0001);
const OTHER: ObjectId = ObjectId(0x8000_0001);

/// In the village, 3.4 m south of a wall.
fn start() -> Position {
    "0x80800027 [111 152 20.005]".parse::<Loc>().unwrap().position
}

fn north(metres: f32) -> Position {
    start().offset(Vec3::Y * metres)
}

fn human(id: ObjectId) -> Object {
    Object::new(Profile::new(id, Kind::Creature, State::WALKER), HUMAN)
}

#[test]
fn a_query_predicts_what_a_registered_mover_then_does() {
    let (mut engine, placement) = (Engine::built_in(RuleSet::Retail), Placement::near(start()));
    let from = engine.query_place(QueryPlace { object: human(PLAYER), placement }).unwrap().body;
    engine.spawn(Spawn { object: human(PLAYER), at: Body::at(start()) }).unwrap();
    assert_eq!(engine.place(PLAYER, placement).unwrap().body, from);

    let predicted =
        engine.query_move(QueryMove { object: human(PLAYER), from, to: north(8.0) }).unwrap();
    assert!(matches!(predicted.hit, Some(Surface::Scenery { .. })), "{predicted:?}");
    assert_eq!(engine.move_to(PLAYER, north(8.0), None).unwrap(), predicted);
    assert_eq!(engine.get(PLAYER).unwrap().body, predicted.body);

    let jumped = engine.step(PLAYER, 0.1, Some(Vec3::Z * 4.0)).unwrap().body;
    let later =
        engine.query_step(QueryStep { object: human(PLAYER), from: jumped, dt: 0.1 }).unwrap().body;
    assert!(later.position.origin.z > jumped.position.origin.z && !later.on_walkable());
}

#[test]
fn objects_come_change_and_go() {
    let (mut engine, village) = (Engine::built_in(RuleSet::Retail), start().cell.landblock());
    let spawn = |id, at| Spawn { object: human(id), at: Body::at(at) };
    engine
        .load_landblock(village, vec![spawn(PLAYER, start()), spawn(OTHER, north(2.0))], true)
        .unwrap();
    let sight = QuerySight { looker: PLAYER, target: OTHER };
    assert!(engine.query_sight(sight.clone()).unwrap().visible);
    let cells = engine.query_cells(QueryCells { object: human(PLAYER), at: start() }).unwrap();
    assert_eq!(cells, engine.get(PLAYER).unwrap().cells);

    engine
        .update(Update { id: OTHER, at: Some(Body::at(north(14.0))), ..Update::default() })
        .unwrap();
    engine.release_idle_geometry();
    engine.release_idle_geometry();
    assert!(!engine.query_sight(sight).unwrap().visible);

    engine.remove(OTHER).unwrap();
    assert_eq!(engine.remove(OTHER), Err(Refusal::UnknownObject { field: "id", id: OTHER }));
    engine.unload_landblock(village).unwrap();
    assert!(engine.get(PLAYER).is_err());
}

#[test]
fn the_land_answers_questions() {
    let (mut engine, landblock) = (Engine::built_in(RuleSet::Ace), start().cell.landblock());
    let ground = engine.query_ground(QueryGround { landblock, point: [111.0, 152.0] }).unwrap();
    assert_eq!(ground.unwrap().height, 20.0);
    let statics = engine.query_statics(QueryStatics { landblock }).unwrap();
    assert!(statics.iter().any(|one| one.source == StaticSource::Building));

    let (from, to) = (start().offset(Vec3::Z), north(8.0).offset(Vec3::Z));
    let camera = engine.query_camera(QueryCamera { from, to, viewer: None }).unwrap();
    let sphere =
        engine.query_sweep(QuerySweep { from, to, radius: 0.3, mode: SweepMode::all() }).unwrap();
    assert!(camera == sphere && camera.body.position.origin.y < 155.4);

    let walk =
        QueryWalk { object: human(OTHER), from: Body::at(start()), to: north(-6.0), speed: 4.0 };
    assert_eq!(engine.query_walk(walk).unwrap().ending, Ending::Arrived);
}

#[test]
fn an_enforced_reject_is_corrected() {
    let mut engine = Engine::built_in(RuleSet::Retail);
    engine.set_policy(Policy::enforcing()).unwrap();
    assert_eq!(engine.get_policy().unwrap(), Policy::enforcing());
    engine.set_mirror(true, false).unwrap();
    engine.teleport(PLAYER, Teleport::to(start()), None).unwrap();
    engine.set_limits(PLAYER, PlayerLimits { run_speed: 4.0, jump_height: 0.35 }).unwrap();

    engine.set_time(60.0);
    assert_eq!(
        engine.report(PLAYER, Report::standing(north(-2.0))).unwrap().verdict,
        Verdict::Accept
    );
    let buried = engine.report(PLAYER, Report::standing(north(-2.0).offset(Vec3::NEG_Z))).unwrap();
    assert_eq!(buried.correction.map(|at| at.origin.y), Some(150.0));
}

#[test]
fn a_folder_without_the_files_is_named() {
    let error = Engine::open("no such folder", RuleSet::Retail).err().unwrap();
    assert!(error.to_string().contains("no such folder"), "{error}");
}
