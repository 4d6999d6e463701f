//! Players' reports, over gRPC.

use footfall_builder::builtin;
use footfall_client::Call;
use footfall_client::proto::{self, reply::Answer};
use footfall_physics::State;
use footfall_wire::ToProto;

use crate::harness::*;

#[tokio::test]
async fn a_configured_check_is_enforced_counted_and_captured() {
    let mut command = serve(&[]);
    let captures = tempfile::tempdir().unwrap();
    command.env("FOOTFALL_JUDGE__ENFORCE", "[door]").env("FOOTFALL_CAPTURE__DIR", captures.path());
    let service = Service::run(command).await;
    let early = service.client.call(report(PLAYER, SITES.dungeon_vault)).await.unwrap();
    assert_eq!((early.verdict(), early.check()), (proto::Verdict::Unknown, proto::Check::Data));

    set_the_scene(&service.client).await;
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
        while service.client.captures().await.unwrap().is_empty() {
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
    })
    .await;
}

#[tokio::test]
async fn a_door_that_a_tick_shuts_is_timed_on_the_callers_clock() {
    const UNIX_TIME: f64 = 1_800_000_000.0;
    let service = Service::run(serve(&[])).await;
    set_the_scene(&service.client).await;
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
    set_the_scene_for_searches(&service.client).await;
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
    set_the_scene_for_searches(&service.client).await;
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

#[tokio::test]
async fn a_line_of_sight_follows_the_reports_before_it_and_nothing_after_it() {
    let service = Service::start().await;
    set_the_scene_for_searches(&service.client).await;
    let sight = |id, looker, target| at(62.0, id, proto::QuerySight { looker, target });
    let open = Some((State::HAS_PHYSICS_BSP | State::ETHEREAL).bits());
    let door = proto::Update {
        id: builtin::doors().last().unwrap().id.0,
        state: open,
        ..Default::default()
    };
    let aside = SITES.dungeon_outside_door.offset([0.0, -1.5, 0.0].into());
    let commands = vec![
        at(62.0, 0, report(OTHER, aside)),
        at(62.0, 1, report(PLAYER, SITES.dungeon_vault)),
        sight(2, OTHER, PLAYER),
        sight(3, PLAYER, OTHER),
        at(62.0, 4, door),
        sight(5, OTHER, PLAYER),
        at(63.0, 6, report(OTHER, SITES.dungeon_outside_door)),
    ];
    let (sender, mut receiver) = service.client.stream().await.unwrap().split();
    sender.send(commands).await.unwrap();
    let mut replies = Vec::new();
    while replies.len() < 7 {
        replies.extend(soon(receiver.receive()).await.unwrap().unwrap());
    }
    assert_eq!(Vec::from_iter(replies.iter().map(|reply| reply.id)), [0, 4, 6, 1, 2, 3, 5]);
    let visible = replies.drain(4..).map(|reply| proto::QuerySight::output(reply).unwrap().visible);
    assert_eq!(Vec::from_iter(visible), [false, false, true]);
}

#[tokio::test]
async fn an_order_to_follow_comes_after_its_target_is_removed_behind_a_search() {
    let service = Service::start().await;
    set_the_scene_for_searches(&service.client).await;
    let follow = proto::Follow { target: PLAYER, speed: 4.0, ..Default::default() };
    let commands = vec![
        at(62.0, 0, report(PLAYER, SITES.dungeon_vault)),
        at(62.0, 1, proto::Remove { id: PLAYER }),
        at(62.0, 2, proto::Order { id: OTHER, what: Some(proto::order::What::Follow(follow)) }),
    ];
    let last = soon(service.client.execute(commands)).await.unwrap().pop().unwrap();
    let Some(Answer::Refusal(refusal)) = last.answer else { panic!("{last:?}") };
    assert_eq!(refusal.reason(), proto::Reason::UnknownObject);
}

#[tokio::test]
async fn a_sight_and_a_load_of_a_landblock_come_after_what_waits_behind_a_search() {
    let service = Service::start().await;
    set_the_scene_for_searches(&service.client).await;
    let looker = 10;
    enter(&service.client, looker, road(8.0)).await;
    let to = Some(road(12.0).to_proto());
    let commands = vec![
        at(62.0, 0, report(PLAYER, SITES.dungeon_vault)),
        at(62.0, 1, proto::Teleport { id: PLAYER, to, ..Default::default() }),
        at(62.0, 2, proto::QuerySight { looker, target: PLAYER }),
    ];
    let last = soon(service.client.execute(commands)).await.unwrap().pop().unwrap();
    assert!(proto::QuerySight::output(last).unwrap().visible);

    let proto::Spawn { object, at: place, .. } = spawn(human(OTHER), road(20.0));
    let objects = vec![proto::Resident { object, at: place }];
    let landblock = SITES.crossroads.cell.landblock().raw();
    let commands = vec![
        at(62.0, 0, report(OTHER, SITES.dungeon_vault)),
        at(62.0, 1, proto::Remove { id: OTHER }),
        at(62.0, 2, proto::LoadLandblock { landblock, objects, replace: false }),
    ];
    soon(service.client.execute(commands)).await.unwrap();
    let loaded = service.client.call(proto::Get { id: OTHER }).await.unwrap();
    assert!(gap(loaded.body, road(20.0)) < 0.1);
}

#[tokio::test]
async fn one_player_fills_only_so_much_of_the_log() {
    let mut service = Service::start().await;
    set_the_scene(&service.client).await;
    service.client.execute(warps(PLAYER, 500).chain(warps(OTHER, 1)).collect()).await.unwrap();
    assert_eq!(
        service.metric(r#"footfall_verdicts_total{verdict="reject",check="speed"}"#).await,
        501.0
    );
    let log = service.whole_log().await;
    assert!(
        log.matches("report rejected").count() < 20
            && log.matches("violation captured").count() < 9
    );
    assert!(log.contains("0x50000002"));
}

fn warps(id: u64, count: usize) -> impl Iterator<Item = proto::Command> {
    let spots = [road(0.0), SITES.dungeon_outside_door].into_iter().cycle();
    spots.take(count).map(move |to| at(62.0, 0, report(id, to)))
}

#[cfg(unix)]
#[tokio::test]
async fn a_log_that_nobody_reads_stops_nothing() {
    let mut command = serve(&[]);
    command.env("FOOTFALL_CAPTURE__VIOLATIONS", "0");
    let mut service = Service::run(command).await;
    service.stop_reading_the_log();
    set_the_scene(&service.client).await;
    for id in 1..=1000 {
        let teleport = proto::Teleport {
            id,
            to: Some(SITES.dungeon_outside_door.to_proto()),
            ..Default::default()
        };
        let limits = proto::SetLimits { id, run_speed: 4.0, jump_height: 1.0, skills: None };
        let commands =
            [at(61.0, 0, teleport), at(61.0, 0, limits)].into_iter().chain(warps(id, 10));
        soon(service.client.execute(commands.chain([at(62.0, 0, proto::Remove { id })]).collect()))
            .await
            .unwrap();
    }
    until(async || service.metric("footfall_dropped_log_lines_total").await > 0.0).await;
    service.signal("TERM");
    assert!(soon(service.process.wait()).await.unwrap().success());
}
