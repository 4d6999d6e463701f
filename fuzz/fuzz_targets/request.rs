//! Request validation. Whatever batch decodes is carried out on the built-in world, which must not
//! panic or hang, must be unchanged by a refusal, and must go on describing its objects.
#![no_main]

use std::sync::{Arc, LazyLock};

use footfall_builder::{builtin, models};
use footfall_engine::host::{
    Command, Limits, Object, PlayerLimits, PlayerReport, QueryCamera, QueryCells, QueryGround,
    QueryMove, QueryPlace, QuerySight, QueryStatics, QueryStep, QuerySweep, QueryWalk, Report,
    Request, Session, Spawn, Teleport, Universe, Update,
};
use footfall_physics::{
    Body, Kind, ObjectId, Placement, Position, Profile, RuleSet, State, SweepMode, Vec3,
};
use footfall_wire::{ToProto, pb};
use libfuzzer_sys::fuzz_target;
use prost::Message;

/// Few enough that only a command that hangs makes an input slow.
const COMMANDS: usize = 12;
const PLAYER: ObjectId = ObjectId(1);
const CREATURE: ObjectId = ObjectId(2);
const DOOR: ObjectId = ObjectId(3);

static UNIVERSE: LazyLock<Universe> =
    LazyLock::new(|| Universe::new(Arc::new(builtin::world()), Limits::default()));

fn creature() -> Object {
    Object::new(Profile::new(CREATURE, Kind::Creature, State::WALKER), models::HUMAN)
}

/// Each seed sets a scene at one site of the world, and then does one thing there.
fn seeds() -> Vec<Vec<u8>> {
    let sites = builtin::sites();
    let mut seeds = Vec::new();
    for at in [sites.outside_door, sites.stairs_foot, sites.crag_foot, sites.dungeon_ramp_top] {
        for action in actions(at) {
            let mut commands: Vec<_> = scene(at).iter().map(ToProto::to_proto).collect();
            commands.extend([action, Command::Tick { dt: 0.1, count: 2 }.to_proto()]);
            let commands = commands.into_iter().zip(0_u8..).map(|(action, second)| pb::Command {
                time: Some(second.into()),
                action: Some(action),
                ..Default::default()
            });
            let request = pb::ExecuteRequest { commands: commands.collect(), ..Default::default() };
            seeds.push(request.encode_to_vec());
        }
    }
    seeds
}

fn scene(at: Position) -> [Command; 6] {
    let door = Object::new(Profile::new(DOOR, Kind::Door, State::HAS_PHYSICS_BSP), models::DOOR);
    let limits = PlayerLimits { run_speed: 8.0, jump_height: 2.0 };
    [
        Spawn { object: door, at: Body::at(builtin::doors()[0].position) }.into(),
        Spawn { object: creature(), at: Body::at(at) }.into(),
        Command::Place { id: CREATURE, placement: Box::new(Placement::near(at)) },
        Command::MIRRORED,
        Command::Teleport { id: PLAYER, teleport: Teleport::to(at), object: None, identity: None },
        Command::SetLimits { id: PLAYER, limits },
    ]
}

fn actions(at: Position) -> Vec<pb::command::Action> {
    let (id, from, to) = (CREATURE, Body::at(at), at.offset(Vec3::new(0.5, 4.0, 0.0)));
    let (landblock, velocity) = (at.cell.landblock(), Some(Vec3::new(1.0, 2.0, 3.0)));
    let objects = vec![Spawn { object: creature(), at: from }];
    let commands = [
        Command::Move { id, to, velocity },
        Command::Step { id, dt: 0.05, velocity },
        Command::Remove(id),
        Command::LoadLandblock { landblock, objects, replace: true },
        Command::UnloadLandblock(landblock),
        Update { id, at: Some(from), scale: Some(2.0), ..Update::default() }.into(),
        PlayerReport { id: PLAYER, report: Report::standing(to), explain: false }.into(),
        QueryMove { object: creature(), from, to }.into(),
        QueryStep { object: creature(), from, dt: 0.1 }.into(),
        QueryPlace { object: creature(), placement: Placement::near(to) }.into(),
        QuerySweep { from: at, to, radius: 0.3, mode: SweepMode::default() }.into(),
        QueryCamera { from: at, to, viewer: Some(id) }.into(),
        QuerySight { looker: id, target: PLAYER }.into(),
        QueryCells { object: creature(), at }.into(),
        QueryGround { landblock, point: [50.0, 60.0] }.into(),
        QueryStatics { landblock }.into(),
        QueryWalk { object: creature(), from, to, speed: 4.0 }.into(),
    ];
    let orders = [
        pb::order::What::Launch(pb::Launch { velocity: velocity.as_ref().map(ToProto::to_proto) }),
        pb::order::What::Walk(pb::Walk { to: Some(to.to_proto()), ..Default::default() }),
    ];
    let order = |what| pb::command::Action::Order(pb::Order { id: id.0, what: Some(what) }.into());
    commands.iter().map(ToProto::to_proto).chain(orders.map(order)).collect()
}

fn exercise(session: &mut Session, command: &pb::Command) {
    let Ok(request) = footfall_wire::request(command, 0.0) else { return };
    let cast = |session: &mut Session| {
        [PLAYER, CREATURE, DOOR].map(|id| session.execute(&Request::from(Command::Get(id))))
    };
    let before = cast(session);
    let result = session.execute(&request);
    let after = cast(session);
    if result.is_err() {
        assert_eq!(before, after, "{request:?} was refused, yet changed something");
    }
    for answer in after.iter().chain([&result]).filter(|answer| answer.is_ok()) {
        let reply = footfall_wire::reply(0, answer);
        assert!(footfall_wire::reply_to_domain(&reply).is_ok(), "no client can read {reply:?}");
    }
}

fuzz_target!(init: footfall_fuzz::seed("request", seeds()), |input: &[u8]| {
    let Ok(batch) = pb::ExecuteRequest::decode(input) else { return };
    let rules = if input.len().is_multiple_of(2) { RuleSet::Retail } else { RuleSet::Ace };
    let world = UNIVERSE.create_world("fuzz", rules).expect("the last one was dropped");
    let mut session = Session::new(world);
    batch.commands.iter().take(COMMANDS).for_each(|command| exercise(&mut session, command));
    UNIVERSE.drop_world("fuzz").expect("it was just made");
    // Inputs name landblocks all over the map.
    if UNIVERSE.atlas().held_landblocks().len() > 200 {
        UNIVERSE.evict_idle();
    }
});
