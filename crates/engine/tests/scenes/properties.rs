//! What holds whatever is asked. The seed is fixed, and a failure prints its smallest input.

use std::sync::{Arc, LazyLock};

use footfall_builder::{House, Landscape, Plan, Solid, builtin, frame, models, outdoors};
use footfall_engine::host::{
    Command, Object, QueryCells, QueryMove, QueryPlace, QuerySight, QueryStep, QuerySweep,
    Registered, Reply, Spawn, Update,
};
use footfall_physics::{
    Body, CellId, Kind, LandblockId, ModelId, ObjectId, Obstacle, Outcome, Placement, Position,
    Profile, Registry, Resolution, Rotation, Rules, Scene, State, SweepMode, Vec3, cross,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::test_scene::{CLOSED, OPEN, RADIUS, TestScene, door, end};

/// Few enough that commands keep meeting the same objects.
const IDS: std::ops::Range<u64> = 0x5000_0001..0x5000_0007;

pub(crate) static WORLD: LazyLock<Arc<Landscape>> = LazyLock::new(|| Arc::new(builtin::world()));

/// Doorways, stairs, walls, a cliff, a dungeon, and the corner of four landblocks.
static SPOTS: LazyLock<Vec<Position>> = LazyLock::new(|| {
    let s = builtin::sites();
    let corner = outdoors([0.0, 192.0, 21.0]);
    let village = [s.outside_door, s.inside_door, s.stairs_top, s.cellar_stairs_top, s.stage];
    [&village[..], &[s.wall_start, s.crag_foot, s.dungeon_outside_door, corner, corner]].concat()
});

pub(crate) fn rules() -> impl Strategy<Value = Rules> {
    select(vec![Rules::RETAIL, Rules::ACE])
}

/// Often along an axis, or nothing at all, which is where divisions go wrong.
fn offset(reach: f32) -> impl Strategy<Value = Vec3> {
    let part = |reach: f32| prop_oneof![Just(0.0), -reach..reach, -reach..reach];
    [part(reach), part(reach), part(reach / 3.0)].prop_map(Vec3::from)
}

fn position(spot: Position) -> impl Strategy<Value = Position> {
    (offset(4.0), 0.0..360.0_f32).prop_map(move |(by, heading)| {
        let moved = Position { rotation: Rotation::from_heading(heading), ..spot.offset(by) };
        if spot.cell.is_room() { moved } else { moved.outdoors().unwrap() }
    })
}

fn id() -> impl Strategy<Value = ObjectId> {
    IDS.prop_map(ObjectId)
}

fn object() -> impl Strategy<Value = Object> {
    let cast = select(vec![
        (models::HUMAN, Kind::Player, State::WALKER),
        (models::HUMAN, Kind::Creature, State::GRAVITY),
        (models::LARGE_CREATURE, Kind::Creature, State::WALKER),
        (models::SMALL_ITEM, Kind::Object, State::GRAVITY),
        (models::ARROW, Kind::Object, State::MISSILE | State::ALIGN_PATH | State::GRAVITY),
        (models::DOOR, Kind::Door, CLOSED),
        (models::TABLE, Kind::Object, CLOSED | State::STATIC),
        (models::STUMP, Kind::Object, State::empty()),
        (models::ROCK, Kind::Object, State::STATIC),
    ]);
    (id(), cast, prop_oneof![Just(1.0), 0.3..3.0_f32]).prop_map(
        |(id, (model, kind, state), scale)| {
            Object::new(Profile { scale, ..Profile::new(id, kind, state) }, model)
        },
    )
}

fn spawn(spot: Position) -> impl Strategy<Value = Spawn> {
    (object(), position(spot)).prop_map(|(object, at)| Spawn { object, at: Body::at(at) })
}

fn update(spot: Position) -> impl Strategy<Value = Update> {
    use proptest::option::of;
    let state = select(vec![CLOSED, OPEN, State::WALKER]);
    let setup = select(vec![models::HUMAN, models::TABLE]);
    (id(), of(position(spot)), of(state), of(setup), of(0.5..2.0_f32)).prop_map(
        |(id, at, state, setup, scale)| Update {
            id,
            at: at.map(Body::at),
            state,
            setup,
            scale,
            ..Update::default()
        },
    )
}

fn change(spot: Position) -> impl Strategy<Value = Command> {
    let velocity = || proptest::option::of(offset(20.0));
    prop_oneof![
        6 => spawn(spot).prop_map(|spawn| Command::Spawn { spawn: Box::new(spawn), replace: true }),
        3 => update(spot).prop_map(Command::from),
        1 => id().prop_map(Command::Remove),
        1 => position(spot).prop_map(|at| Command::UnloadLandblock(at.cell.landblock())),
        6 => (id(), position(spot))
            .prop_map(|(id, at)| Command::Place { id, placement: Box::new(Placement::near(at)) }),
        9 => (id(), position(spot), velocity())
            .prop_map(|(id, to, velocity)| Command::Move { id, to, velocity }),
        6 => (id(), 0.001..0.1_f32, velocity())
            .prop_map(|(id, dt, velocity)| Command::Step { id, dt, velocity }),
    ]
}

fn query(spot: Position) -> impl Strategy<Value = Command> {
    let body = || {
        (position(spot), offset(20.0)).prop_map(|(at, velocity)| Body { velocity, ..Body::at(at) })
    };
    let mode = (0..16_u8).prop_map(SweepMode::from_bits_truncate);
    prop_oneof![
        (object(), body(), position(spot))
            .prop_map(|(object, from, to)| Command::from(QueryMove { object, from, to })),
        (object(), body(), 0.001..0.1_f32)
            .prop_map(|(object, from, dt)| Command::from(QueryStep { object, from, dt })),
        (object(), position(spot)).prop_map(|(object, at)| Command::from(QueryPlace {
            object,
            placement: Placement::near(at)
        })),
        (position(spot), offset(6.0), 0.05..1.0_f32, mode).prop_map(|(from, by, radius, mode)| {
            Command::from(QuerySweep { from, to: from.offset(by), radius, mode })
        }),
        (id(), id()).prop_map(|(looker, target)| Command::from(QuerySight { looker, target })),
        (object(), position(spot))
            .prop_map(|(object, at)| Command::from(QueryCells { object, at })),
    ]
}

/// Changes and queries, all near one spot so that they bear on one another.
pub(crate) fn script() -> impl Strategy<Value = Vec<Command>> {
    select(SPOTS.clone()).prop_flat_map(|spot| {
        proptest::collection::vec(prop_oneof![2 => change(spot), 1 => query(spot)].boxed(), 60)
    })
}

fn is_finite(Resolution { body, collision_normal, .. }: &Resolution) -> bool {
    let Rotation { w, x, y, z } = body.position.rotation;
    let plane = body.contact.unwrap_or_default().plane;
    let vectors = [body.position.origin, body.velocity, body.omega, plane.normal];
    let normals = [body.sliding_normal, *collision_normal].into_iter().flatten();
    vectors.into_iter().chain(normals).all(Vec3::is_finite)
        && [w, x, y, z, plane.d].into_iter().all(f32::is_finite)
}

/// Each cell's shadows by id, since their order is a matter of history.
fn contents(registry: &Registry) -> Vec<(CellId, Profile, Position, ModelId)> {
    let in_cell = |cell| {
        registry.shadows(cell).map(move |it| (cell, *it.profile(), *it.position(), it.model().id))
    };
    let mut all: Vec<_> = registry.cells().into_iter().flat_map(in_cell).collect();
    all.sort_by_key(|(cell, profile, ..)| (*cell, profile.id));
    all
}

fn registered(scene: &mut TestScene, id: ObjectId) -> Option<Registered> {
    match scene.attempt(Command::Get(id)) {
        Ok(Reply::Registered(found)) => Some(*found),
        _ => None,
    }
}

/// A landblock's registry, built from nothing but what the world says of each object.
fn built_afresh(scene: &mut TestScene, landblock: LandblockId) -> Registry {
    let (world, mut registry) = (scene.session.world().clone(), Registry::new(landblock));
    for id in IDS.map(ObjectId) {
        if let Some(found) = registered(scene, id) {
            let model = world.atlas().model(found.object.setup, None).unwrap();
            let obstacle = Obstacle::new(found.object.profile, model, found.body.position);
            registry.register(&obstacle, &found.cells, world.rules());
        }
    }
    registry
}

/// Steps and long dashes in any direction.
fn wandering() -> impl Strategy<Value = Vec<Vec3>> {
    let stride = (0.0..360.0_f32, prop_oneof![0.01..0.6_f32, 0.6..20.0_f32]);
    let stride = stride.prop_map(|(heading, length)| {
        Rotation::from_heading(heading).rotate(Vec3::Y * length).with_z(0.0)
    });
    proptest::collection::vec(stride, 60)
}

/// Walks from `start`, and checks that the walker is always on the ground and `inside`.
fn stays(scene: &mut TestScene, start: Vec3, strides: &[Vec3], inside: impl Fn(Vec3) -> bool) {
    scene.enter(start);
    for &stride in strides {
        let result = scene.dash(stride);
        assert!(result.outcome != Outcome::NoCell && result.body.on_walkable(), "{result:?}");
        assert!(inside(end(&result)), "{result:?}");
    }
}

/// How far from a wall a walker's origin stays: its radius, less the game's tolerance and rounding.
const CLEARANCE: f32 = RADIUS - 0.001;

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        // Scripts in which nothing happens are set aside, and fail the test if they are common.
        max_global_rejects: 8,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_result_is_finite(rules in rules(), script in script()) {
        let mut scene = TestScene::under(rules, WORLD.clone());
        let mut results = 0;
        for command in script {
            if let Ok(Reply::Resolution(result)) = scene.attempt(command.clone()) {
                prop_assert!(is_finite(&result), "{command:?} gave {result:?}");
                results += 1;
            }
        }
        prop_assume!(results > 0);
    }

    #[test]
    fn a_query_changes_nothing(rules in rules(), script in script()) {
        let [mut asked, mut left_alone] = [(); 2].map(|()| TestScene::under(rules, WORLD.clone()));
        for command in script.into_iter().chain(IDS.map(ObjectId).map(Command::Get)) {
            let reply = asked.attempt(command.clone());
            // A query is answered the same twice, and all else as if no query had been asked.
            let is_query = command.is_read_only();
            let witness = if is_query { &mut asked } else { &mut left_alone };
            prop_assert_eq!(reply, witness.attempt(command));
        }
    }

    #[test]
    fn after_any_commands_the_registry_equals_one_built_afresh(
        rules in rules(),
        script in script(),
    ) {
        let mut scene = TestScene::under(rules, WORLD.clone());
        let mut landblocks = vec![builtin::VILLAGE, builtin::DUNGEON];
        landblocks.extend(builtin::VILLAGE.neighbours());
        let mut shadows = 0;
        for commands in script.chunks(10) {
            commands.iter().for_each(|command| drop(scene.attempt(command.clone())));
            let live = scene.session.snapshot(scene.instance, &landblocks).unwrap();
            for &landblock in &landblocks {
                let registry = live.block(landblock).unwrap().registry;
                prop_assert_eq!(contents(registry), contents(&built_afresh(&mut scene, landblock)));
                shadows += registry.shadow_count();
            }
        }
        prop_assume!(shadows > 0);
    }

    #[test]
    fn an_object_that_is_put_somewhere_or_reshaped_has_a_newcomers_cells(
        rules in rules(),
        script in script(),
    ) {
        let mut scene = TestScene::under(rules, WORLD.clone());
        let mut compared = 0;
        for command in script {
            let (id, is_put) = match &command {
                Command::Spawn { spawn, .. } => (spawn.object.profile.id, true),
                Command::Update(update) => (update.id, update.at.is_some()),
                _ => {
                    drop(scene.attempt(command));
                    continue;
                }
            };
            let shape = |of: &Registered| (of.object.setup, of.object.profile.scale);
            let before = registered(&mut scene, id).as_ref().map(shape);
            if scene.attempt(command).is_ok()
                && let Some(now) = registered(&mut scene, id)
                && (is_put || Some(shape(&now)) != before)
            {
                let Registered { object, body, mut cells } = now;
                cells.sort_unstable();
                let afresh = scene.attempt(Command::from(QueryCells { object, at: body.position }));
                prop_assert_eq!(Ok(Reply::Cells(cells)), afresh);
                compared += 1;
            }
        }
        prop_assume!(compared > 0);
    }

    #[test]
    fn a_grounded_mover_does_not_cross_the_walls_of_a_pen(
        sides in 3..9_u16,
        thickness in 0.01..0.6_f32,
        // Some pens lie across the borders of land cells and of landblocks.
        (x, y, heading) in (170.0..200.0_f32, -8.0..30.0_f32, 0.0..360.0_f32),
        strides in wandering(),
    ) {
        let centre = Vec3::new(x, y, 0.0);
        let corner = |i: u16| {
            let bearing = heading + 360.0 * f32::from(i) / f32::from(sides);
            frame(centre, bearing).map_out(Vec3::Y * 6.0).with_z(0.0)
        };
        let walls = || (0..sides).map(|i| (corner(i), corner(i + 1)));
        let solids = walls().map(|(a, b)| Solid::wall(a, b, thickness, 2.5));
        let pen = solids.fold(Landscape::flat(), Landscape::solid);
        let least = CLEARANCE + thickness / 2.0;
        stays(&mut TestScene::new(pen), centre, &strides, |at| {
            walls().all(|(a, b)| cross(at - a, (b - a).normalize()).z > least)
        });
    }

    #[test]
    fn a_grounded_mover_neither_enters_nor_leaves_a_locked_house(
        heading in 0.0..360.0_f32,
        strides in wandering(),
    ) {
        let house = frame([60.0, 60.0, 0.0], heading);
        let mut scene = TestScene::new(Landscape::flat().house(&House::one_room(4.0, 4.0), house));
        scene.spawn(door(), scene.land.position(House::door(house)));
        let from_middle = |at: Vec3| {
            let local = house.rotation.axes().unrotate(at - house.origin) - Vec3::Y * 2.0;
            local.x.abs().max(local.y.abs())
        };
        let middle = house.map_out(Vec3::Y * 2.0);
        stays(&mut scene, middle, &strides, |at| from_middle(at) < 2.0 - CLEARANCE);
        // Each dash is followed by its reverse, to keep the walker near the house.
        let to_and_fro: Vec<Vec3> = strides.iter().flat_map(|&by| [by, -by]).take(60).collect();
        stays(&mut scene, house.map_out(-Vec3::Y), &to_and_fro, |at| from_middle(at) > 2.0);
    }

    #[test]
    fn a_grounded_mover_does_not_cross_the_walls_of_a_maze(
        rules in rules(),
        heading in 0.0..360.0_f32,
        strides in wandering(),
    ) {
        // The tiles marked b touch the others only at corners.
        let maze = Plan::from_map(&["...#b", ".#..#", "..a#b"], 2.0, 3.0);
        let place = frame([60.0, -40.0, -12.0], heading);
        let mut scene = TestScene::under(rules, Landscape::flat().dungeon(&maze, place));
        let land = scene.land.clone();
        stays(&mut scene, place.map_out(maze.mark('a')), &strides, |at| {
            let is_clear = |way: Vec3| land.locate(at + way * CLEARANCE).cell.is_room();
            place.rotation.axes().unrotate(at - place.origin).x < 8.0
                && [Vec3::X, Vec3::Y, -Vec3::X, -Vec3::Y].into_iter().all(is_clear)
        });
    }
}
