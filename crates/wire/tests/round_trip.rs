//! Every command and reply survives the trip to bytes and back.

use footfall_engine::host::*;
use footfall_wire::{ToProto, pb, reply, reply_to_domain, request};
use prost::Message;

const ID: ObjectId = ObjectId(0xFEDC_BA98_5000_0001);
const CELL: CellId = CellId::new(0xA9B4_0105).unwrap();
const MODEL: ModelId = ModelId(0x0200_0001);

fn position() -> Position {
    Position {
        cell: CELL,
        origin: Vec3::new(1.5, -2.0, 3.25),
        rotation: Rotation::from_heading(30.0),
    }
}

/// No field has its default, so none can be dropped unnoticed.
fn body() -> Body {
    let plane = Plane { normal: Vec3::new(0.36, 0.48, 0.8), d: -4.0 };
    Body {
        position: position(),
        contact: Some(Contact { plane, cell: Some(CELL), walkable: true, water: true }),
        sliding_normal: Some(Vec3::ZERO),
        stationary: Stationary::FALL | Stationary::STUCK,
        velocity: Vec3::new(4.0, 5.0, 6.0),
        omega: Vec3::new(7.0, 8.0, 9.0),
        touching_environment: true,
    }
}

fn object() -> Object {
    let profile = Profile {
        pk: Pk::PkLite,
        scale: 1.5,
        target: Some(ObjectId(2)),
        friction: 0.0,
        elasticity: 0.1,
        ignores_barriers: true,
        ..Profile::new(ID, Kind::Player, State::from_bits_retain(0x40_040A))
    };
    let access = Some(HouseAccess { open: true, guests: vec![ObjectId(3)] });
    Object { profile, setup: MODEL, motion_table: Some(0x0900_0001), access }
}

fn commands() -> Vec<Command> {
    let (from, to, landblock) = (body(), position(), CELL.landblock());
    let spawn = Spawn { object: object(), at: from };
    let scatter = Some(Scatter { radius: [1.0, 2.0], tries: 3, seed: 4, always: true });
    let placement =
        Placement { cell: 0xA9B4_0000, entering_world: true, scatter, ..Placement::near(to) };
    let update = Update {
        id: ID,
        at: Some(from),
        state: Some(State::empty()),
        setup: Some(MODEL),
        motion_table: Some(None),
        scale: Some(2.0),
        pk: Some(Pk::Npk),
        ignores_barriers: Some(false),
        access: Some(HouseAccess::default()),
    };
    let sweeps =
        SweepMode::all().iter().map(|mode| QuerySweep { from: to, to, radius: 0.3, mode }.into());
    let queries = [
        QueryMove { object: object(), from, to }.into(),
        QueryStep { object: object(), from: Body::at(to), dt: 0.1 }.into(),
        QueryPlace { object: object(), placement }.into(),
        QueryCamera { from: to, to, viewer: Some(ID) }.into(),
        QuerySight { looker: ID, target: ObjectId(2) }.into(),
        QueryCells { object: object(), at: to }.into(),
        QueryGround { landblock, point: [1.0, 2.0] }.into(),
        QueryStatics { landblock }.into(),
    ];
    let changes = [
        Command::Spawn { spawn: Box::new(spawn.clone()), replace: true },
        update.into(),
        Update { id: ID, ..Update::default() }.into(),
        Command::Remove(ID),
        Command::Get(ID),
        Command::LoadLandblock { landblock, objects: vec![spawn], replace: true },
        Command::UnloadLandblock(landblock),
        Command::Move { id: ID, to, velocity: Some(Vec3::ZERO) },
        Drive { id: ID, dt: 0.1, keys: Keys::BACK, heading: Some(0.0), jump: 0.5 }.into(),
        Command::SetSkills { id: ID, skills: Skills { run: 1, jump: 2, burden: 0.5 } },
        Command::Step { id: ID, dt: 0.1, velocity: Some(Vec3::Z) },
        Command::Place { id: ID, placement: Box::new(placement) },
    ];
    sweeps.chain(queries).chain(changes).collect()
}

fn replies() -> Vec<Reply> {
    let surfaces = [
        Surface::Terrain(CELL),
        Surface::Room(CELL),
        Surface::Building { cell: CELL, model: MODEL },
        Surface::Scenery { cell: CELL, model: MODEL },
        Surface::Object(ID),
        Surface::Barrier { cell: CELL, house: ID },
        Surface::Edge,
    ];
    let resolutions = surfaces.map(|surface| {
        Reply::Resolution(Resolution {
            collision_normal: Some(Vec3::X),
            hit: Some(surface),
            hit_environment: true,
            collided: [ID, ObjectId(2)].into_iter().collect(),
            state_cleared: State::MISSILE,
            ..Resolution::untouched(Outcome::Still, body())
        })
    });
    let ground = Ground {
        cell: CELL,
        height: 1.0,
        normal: Vec3::Z,
        water: Water::Partial,
        water_depth: 0.45,
    };
    let tree =
        Static { source: StaticSource::Scenery, model: MODEL, position: position(), scale: 0.5 };
    let others = [
        Reply::Done,
        Reply::Registered(Box::new(Registered {
            object: object(),
            body: body(),
            cells: vec![CELL],
        })),
        Reply::Sight(Sight { visible: true, blocked_by: Some(Surface::Edge) }),
        Reply::Cells(vec![CELL]),
        Reply::Ground(Some(ground)),
        Reply::Ground(None),
        Reply::Statics(vec![tree]),
    ];
    resolutions.into_iter().chain(others).collect()
}

fn through_bytes<M: Message + Default>(message: M) -> M {
    M::decode(&*message.encode_to_vec()).unwrap()
}

#[test]
fn every_command_arrives_as_it_was_sent() {
    for command in commands() {
        let sent = Request { instance: InstanceId(u64::MAX), time: 0.0, command };
        assert_eq!(request(&through_bytes(sent.to_proto()), 99.0), Ok(sent));
    }
}

#[test]
fn every_reply_arrives_as_it_was_sent() {
    for sent in replies() {
        assert_eq!(reply_to_domain(&through_bytes(reply(1, &Ok(sent.clone())))), Ok(sent));
    }
}

#[test]
fn a_destination_needs_only_a_landblock() {
    let to = Some(pb::Position { cell: 0xA9B4_FFFF, ..position().to_proto() });
    let action = Some(pb::command::Action::Move(pb::Move { id: 1, to, velocity: None }));
    let read = request(&pb::Command { action, ..Default::default() }, 99.0).unwrap();
    assert!(
        matches!(read.command, Command::Move { to, .. } if to.cell.landblock() == CELL.landblock())
    );
    assert_eq!(read.time, 99.0);
}

#[test]
fn a_fault_in_a_list_is_named_with_its_index() {
    let good = Spawn { object: object(), at: body() }.to_proto();
    let objects = vec![good.clone(), pb::Resident { at: Some(pb::Body::default()), ..good }];
    let load = pb::LoadLandblock { landblock: 0xA9B4_FFFF, objects, replace: false };
    let action = Some(pb::command::Action::LoadLandblock(Box::new(load)));
    let refusal = request(&pb::Command { action, ..Default::default() }, 0.0).unwrap_err();
    assert_eq!(refusal.to_string(), "objects[1].at.cell: 0x00000000 is not a cell id");
}

#[test]
fn a_negative_zero_keeps_its_sign() {
    let arrived = through_bytes(Vec3::new(-0.0, 0.0, 1.0).to_proto());
    assert_eq!([arrived.x, arrived.y].map(f32::to_bits), [-0.0, 0.0].map(f32::to_bits));
}
