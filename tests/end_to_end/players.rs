//! Players' reports, over gRPC.

use footfall_builder::{builtin, models};
use footfall_client::Call;
use footfall_client::proto::{self, reply::Answer};
use footfall_physics::{Body, Position, State};
use footfall_wire::ToProto;

use crate::harness::{PLAYER, SITES, Service, serve, soon};

const OTHER: u64 = PLAYER + 1;

fn at(time: f64, id: u64, call: impl Call) -> proto::Command {
    proto::Command { id, time: Some(time), ..call.into_command() }
}

fn report(id: u64, at: Position) -> proto::Report {
    proto::Report { id, at: Some(at.to_proto()), contact: true, ..Default::default() }
}

/// Shuts every door, and stands both players before the vault's.
async fn set_the_scene(service: &Service) {
    let door = |door: builtin::Door| proto::Spawn {
        object: Some(proto::Object {
            id: door.id.0,
            setup: models::DOOR.0,
            kind: proto::Kind::Door.into(),
            state: State::HAS_PHYSICS_BSP.bits(),
            ..Default::default()
        }),
        at: Some(Body::at(door.position).to_proto()),
        replace: false,
    };
    let mut commands: Vec<_> = builtin::doors().into_iter().map(|d| at(0.0, 0, door(d))).collect();
    commands.push(at(0.0, 0, proto::SetMirror { finished: true, loaded_only: false }));
    for id in [PLAYER, OTHER] {
        let to = Some(SITES.dungeon_outside_door.to_proto());
        commands.push(at(60.0, 0, proto::Teleport { id, to, ..Default::default() }));
        commands.push(at(
            60.0,
            0,
            proto::SetLimits { id, run_speed: 10.0, jump_height: 3.0, skills: None },
        ));
        commands.push(at(61.0, 0, report(id, SITES.dungeon_outside_door)));
    }
    let replies = service.client.stream().await.unwrap().exchange(commands).await.unwrap();
    assert!(!replies.iter().any(|reply| matches!(reply.answer, Some(Answer::Refusal(_)))));
}

#[tokio::test]
async fn a_configured_check_is_enforced_counted_and_captured() {
    let mut command = serve(&[]);
    let captures = tempfile::tempdir().unwrap();
    command.env("FOOTFALL_JUDGE__ENFORCE", "[door]").env("FOOTFALL_CAPTURE__DIR", captures.path());
    let service = Service::run(command).await;
    let early = service.client.call(report(PLAYER, SITES.dungeon_vault)).await.unwrap();
    assert_eq!((early.verdict(), early.check()), (proto::Verdict::Unknown, proto::Check::Data));

    set_the_scene(&service).await;
    let blink = at(62.0, 1, report(PLAYER, SITES.dungeon_vault));
    let reply =
        service.client.stream().await.unwrap().exchange(vec![blink]).await.unwrap().remove(0);
    let judgement = proto::Report::output(reply).unwrap();
    assert_eq!(judgement.check(), proto::Check::Door);
    assert_eq!(judgement.correction, Some(SITES.dungeon_outside_door.to_proto()));

    let (_, metrics) = service.get("/metrics").await;
    assert!(metrics.contains("footfall_verdicts_total{verdict=\"reject\",check=\"door\"} 1"));
    assert!(metrics.contains("footfall_corrections_total{check=\"door\"} 1"));
    soon(async {
        while std::fs::read_dir(captures.path()).unwrap().next().is_none() {
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
    })
    .await;
}

#[tokio::test]
async fn a_door_that_a_tick_shuts_is_timed_on_the_callers_clock() {
    const UNIX_TIME: f64 = 1_800_000_000.0;
    let service = Service::run(serve(&[])).await;
    set_the_scene(&service).await;
    let id = builtin::doors().last().unwrap().id.0;
    let open = Some((State::HAS_PHYSICS_BSP | State::ETHEREAL).bits());
    let close = Some(proto::order::What::Close(proto::Close {}));
    let commands = vec![
        at(UNIX_TIME, 0, proto::Update { id, state: open, ..Default::default() }),
        at(UNIX_TIME + 60.0, 0, proto::Order { id, what: close }),
    ];
    service.client.execute(commands).await.unwrap();
    soon(async {
        let state = |door: proto::Registered| door.object.unwrap().state;
        while Some(state(service.client.call(proto::Get { id }).await.unwrap())) == open {
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
    })
    .await;

    for (player, after, verdict) in
        [(PLAYER, 62.0, proto::Verdict::Accept), (OTHER, 160.0, proto::Verdict::Reject)]
    {
        let blink = at(UNIX_TIME + after, 0, report(player, SITES.dungeon_vault));
        let reply = service.client.execute(vec![blink]).await.unwrap().remove(0);
        assert_eq!(proto::Report::output(reply).unwrap().verdict(), verdict);
    }
}

#[tokio::test]
async fn a_player_who_provokes_searches_holds_up_only_itself() {
    let mut command = serve(&[]);
    command.env("FOOTFALL_CAPTURE__VIOLATIONS", "0");
    let service = Service::run(command).await;
    set_the_scene(&service).await;
    let blinks = [SITES.dungeon_vault, SITES.dungeon_outside_door].repeat(3);
    let mut commands: Vec<_> =
        (1..).zip(blinks).map(|(id, to)| at(62.0 + id as f64, id, report(PLAYER, to))).collect();
    commands.push(at(69.0, 7, proto::Step { id: PLAYER, dt: 0.0, velocity: None }));
    commands.push(at(69.0, 8, report(OTHER, SITES.dungeon_outside_door)));

    let (sender, mut receiver) = service.client.stream().await.unwrap().split();
    sender.send(commands).await.unwrap();
    let mut order = Vec::new();
    while order.len() < 8 {
        order.extend(soon(receiver.receive()).await.unwrap().unwrap().iter().map(|reply| reply.id));
    }
    assert_eq!(order, [8, 1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(service.metric(r#"footfall_moves_total{outcome="still"}"#).await, 1.0);
    assert_eq!(service.metric(r#"footfall_moves_total{outcome="refused"}"#).await, 0.0);
}

#[tokio::test]
async fn the_limit_on_waiting_commands_falls_on_the_player_who_fills_it() {
    let mut command = serve(&[]);
    command.env("FOOTFALL_LIMITS__WAITING_COMMANDS", "200");
    let service = Service::run(command).await;
    set_the_scene(&service).await;
    let wait = |id| at(62.0, id, proto::Step { id: PLAYER, dt: 0.0, velocity: None });
    let mut commands = vec![at(62.0, 0, report(PLAYER, SITES.dungeon_vault))];
    commands.extend((1..300).map(wait));
    commands.push(at(62.0, 300, report(OTHER, SITES.dungeon_vault)));

    let mut refused = Vec::new();
    for reply in soon(service.client.execute(commands)).await.unwrap() {
        if let Some(Answer::Refusal(refusal)) = reply.answer {
            assert_eq!(refusal.message, "the limit waiting_commands = 200 is reached");
            refused.push(reply.id);
        }
    }
    assert_eq!(refused, Vec::from_iter(200..300));
}
