//! Who may call what, and see which page.

use std::time::Duration;

use footfall_client::{Call, Client, proto};
use footfall_wire::ToProto;
use prost::Message;
use prost::encoding::message;
use prost_types::{DescriptorProto, FileDescriptorSet};
use tonic::{Code, Request};

use crate::harness::*;

pub(crate) const SERVER: &str = "the-game-server's-secret";
const VIEWER: &str = "a-viewer's-own-secret";
const CLIENT: &str = "a-game-client's-secret";
/// A game server's, but for other worlds.
const NEIGHBOUR: &str = "another-world's-secret";

const FOR_ALL: [&str; 3] = ["Describe", "Stream", "Execute"];
const FOR_VIEWERS: [&str; 13] = [
    "Watch",
    "ListWorlds",
    "Survey",
    "ListCaptures",
    "ReadCapture",
    "Get",
    "GetPolicy",
    "ListPlayers",
    "ListPlaces",
    "ListIncidents",
    "GetIncident",
    "GetReadiness",
    "ListAlerts",
];
const FOR_CLIENTS: [&str; 9] =
    ["Drive", "Move", "Step", "Report", "Get", "QueryCamera", "QueryGround", "QueryWalk", "Watch"];

pub(crate) fn guarded() -> tokio::process::Command {
    let mut command = serve(&[]);
    for (name, secret, role, worlds) in [
        ("GAME", SERVER, "server", "default,load-*,replay-*"),
        ("WATCHER", VIEWER, "viewer", "*"),
        ("PLAYER", CLIENT, "client", "default"),
        ("NEIGHBOUR", NEIGHBOUR, "server", "other*"),
    ] {
        for (key, value) in [("SECRET", secret), ("ROLE", role), ("WORLDS", worlds)] {
            command.env(format!("FOOTFALL_ACCESS__TOKENS__{name}__{key}"), value);
        }
    }
    command.env("FOOTFALL_ACCESS__TOKENS__PLAYER__MOVER", PLAYER.to_string());
    command
}

impl Service {
    pub(crate) async fn bearing(&self, token: &str) -> Client {
        Client::builder(&self.grpc).token(token).connect().await.unwrap()
    }

    /// How any method ends when it is sent `request`, which must hold a command if it takes one.
    async fn outcome(&self, method: &str, request: &[u8], token: Option<&str>) -> Code {
        let mut request = Request::new(tokio_stream::once(Raw(request.to_vec())));
        if let Some(token) = token {
            let bearer = format!("Bearer {token}").parse().unwrap();
            request.metadata_mut().insert("authorization", bearer);
        }
        let mut grpc = tonic::client::Grpc::new(self.channel().await);
        grpc.ready().await.unwrap();
        let path = format!("/footfall.v1.FootfallService/{method}").parse().unwrap();
        let codec = tonic_prost::ProstCodec::<Raw, ()>::default();
        let first =
            async { grpc.streaming(request, path, codec).await?.into_inner().message().await };
        soon(first).await.map_or_else(|status| status.code(), |_| Code::Ok)
    }
}

/// A request that is already encoded.
#[derive(Debug)]
struct Raw(Vec<u8>);

impl Message for Raw {
    fn encode_raw(&self, buffer: &mut impl prost::bytes::BufMut) {
        buffer.put_slice(&self.0);
    }

    fn merge_field(
        &mut self,
        _: u32,
        _: prost::encoding::WireType,
        _: &mut impl prost::bytes::Buf,
        _: prost::encoding::DecodeContext,
    ) -> Result<(), prost::DecodeError> {
        unreachable!("it is only sent")
    }

    fn encoded_len(&self) -> usize {
        self.0.len()
    }

    fn clear(&mut self) {}
}

/// Every method of the service, with a request for the default world.
fn methods() -> Vec<(String, Vec<u8>)> {
    let files = FileDescriptorSet::decode(footfall_proto::FILE_DESCRIPTOR_SET).unwrap().file;
    let messages: Vec<_> = files.iter().flat_map(|file| file.message_type.clone()).collect();
    let methods = files.iter().flat_map(|file| &file.service).flat_map(|service| &service.method);
    methods.map(|method| (method.name().into(), sample(&messages, method.input_type()))).collect()
}

/// A message with every single message in it present, and every id and cell one that is valid.
fn sample(messages: &[DescriptorProto], name: &str) -> Vec<u8> {
    use prost::encoding::{fixed32, fixed64};
    use prost_types::field_descriptor_proto::{Label, Type};
    let described = messages.iter().find(|m| name.rsplit('.').next() == Some(m.name())).unwrap();
    let mut bytes = Vec::new();
    for field in described.field.iter().filter(|field| field.label() != Label::Repeated) {
        let number = field.number() as u32;
        match (field.r#type(), field.name()) {
            (Type::Message, _) => {
                message::encode(number, &Raw(sample(messages, field.type_name())), &mut bytes);
            }
            (Type::Fixed64, "id") => fixed64::encode(number, &PLAYER, &mut bytes),
            (Type::Fixed32, "cell") => fixed32::encode(number, &road(1.0).cell.raw(), &mut bytes),
            (Type::Fixed32, "landblock") => {
                fixed32::encode(number, &road(1.0).cell.landblock().raw(), &mut bytes);
            }
            _ => {}
        }
    }
    bytes
}

#[tokio::test]
async fn every_method_refuses_no_token_a_wrong_role_and_another_worlds_token() {
    let service = Service::run(guarded()).await;
    let methods = methods();
    assert!(methods.len() >= 40);
    for (method, request) in &methods {
        let name = method.as_str();
        for token in [None, Some("a-secret-that-nobody-has")] {
            assert_eq!(
                service.outcome(name, request, token).await,
                Code::Unauthenticated,
                "{name}"
            );
        }
        let for_all = FOR_ALL.contains(&name);
        for (token, is_allowed) in [
            (VIEWER, for_all || FOR_VIEWERS.contains(&name) || name.starts_with("Query")),
            (CLIENT, for_all || FOR_CLIENTS.contains(&name)),
            (NEIGHBOUR, name == "ListWorlds"),
            (SERVER, true),
        ] {
            // The client's mover must not be there yet, or its limits would be the question.
            let _ = service.bearing(SERVER).await.call(proto::Remove { id: PLAYER }).await;
            let code = service.outcome(name, request, Some(token)).await;
            let is_jump = token == CLIENT && name == "Move";
            let is_denied = code == Code::PermissionDenied;
            assert_eq!(is_denied, !is_allowed || is_jump, "{name} with {token}: {code:?}");
            assert_ne!(code, Code::Unauthenticated, "{name} with {token}");
        }
    }
    assert_eq!(service.bearing(NEIGHBOUR).await.worlds().await.unwrap(), []);
}

#[tokio::test]
async fn in_a_batch_each_command_is_held_to_the_role() {
    let service = Service::run(guarded()).await;
    enter(&service.bearing(SERVER).await, PLAYER, road(1.0)).await;
    enter(&service.bearing(SERVER).await, 2, road(9.0)).await;
    let get = || proto::Get { id: PLAYER }.into_command();
    let to = Some(road(30.0).to_proto());
    let batch = vec![
        proto::Remove { id: PLAYER }.into_command(),
        proto::Teleport { id: PLAYER, to, ..Default::default() }.into_command(),
        move_to(2, road(10.0)).into_command(),
        proto::Command { instance: 7, ..get() },
        get(),
    ];
    for token in [VIEWER, CLIENT] {
        let client = service.bearing(token).await;
        let streamed = client.stream().await.unwrap().exchange(batch.clone()).await.unwrap();
        for mut replies in [streamed, client.execute(batch.clone()).await.unwrap()] {
            assert!(gap(proto::Get::output(replies.pop().unwrap()).unwrap().body, road(1.0)) < 0.1);
            for reply in replies {
                assert_eq!(refusal(proto::Get::output(reply)).reason(), proto::Reason::Denied);
            }
        }
    }
}

#[tokio::test]
async fn every_page_that_tells_of_a_world_needs_a_token_that_may_look_at_it() {
    let service = Service::run(guarded()).await;
    let routes = include_str!("../../crates/map/src/api.rs").split("\"/map/api/").skip(1);
    let routes: Vec<_> = routes.map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(routes.len() >= 8);
    for route in routes {
        let path = format!("/map/api/{route}?world=default");
        assert_eq!(service.get(&path).await.0, 401, "{path}");
        for token in [CLIENT, NEIGHBOUR] {
            assert_eq!(service.get_bearing(&path, token).await.0, 403, "{path} with {token}");
        }
        for token in [VIEWER, SERVER] {
            assert!(![401, 403].contains(&service.get_bearing(&path, token).await.0), "{path}");
        }
    }
    assert_eq!(service.get_bearing("/map/api/worlds", NEIGHBOUR).await, (200, "[]".into()));
    let twice = "/map/api/places?world=other&world=default";
    assert_eq!(service.get_bearing(twice, NEIGHBOUR).await.0, 400);
    assert_eq!(service.get("/a-page-of-the-future").await.0, 401);
    for public in ["/healthz", "/readyz", "/metrics", "/map/", "/map/api.js", "/console/"] {
        assert_eq!(service.get(public).await.0, 200, "{public}");
    }
}

#[tokio::test]
async fn an_issued_token_is_good_for_one_mover_on_any_node_until_it_expires() {
    let (issuer, other_node) = tokio::join!(Service::run(guarded()), Service::run(guarded()));
    let game = issuer.bearing(SERVER).await;
    let token = game.issue_token(7, Duration::from_secs(600)).await.unwrap();
    enter(&other_node.bearing(SERVER).await, 7, road(1.0)).await;

    let player = other_node.bearing(&token).await;
    assert!(player.call(proto::Get { id: 7 }).await.is_ok());
    assert_eq!(refusal(player.call(proto::Get { id: 8 }).await).reason(), proto::Reason::Denied);
    assert_eq!(code(player.in_world("load-1").describe().await), Code::PermissionDenied);
    let anothers = game.issue_token(8, Duration::from_secs(600)).await.unwrap();
    let (claims, signature) =
        (anothers.rsplit_once('.').unwrap().0, token.rsplit_once('.').unwrap().1);
    let altered = other_node.bearing(&format!("{claims}.{signature}")).await;
    assert_eq!(code(altered.describe().await), Code::Unauthenticated);

    let mut keyed = guarded();
    keyed.env("FOOTFALL_ACCESS__TOKEN_KEY", "a-key-of-the-nodes-alone");
    assert_eq!(
        code(Service::run(keyed).await.bearing(&token).await.describe().await),
        Code::Unauthenticated
    );

    let brief = issuer.bearing(&game.issue_token(7, Duration::from_secs(3)).await.unwrap()).await;
    let mut stream = brief.stream().await.unwrap();
    until(async || brief.describe().await.is_err()).await;
    let late = stream.exchange(vec![proto::Get { id: 7 }.into_command()]).await;
    assert_eq!(code(late), Code::Unauthenticated);
}

/// A player who may run 4 m/s and jump 1 m, and its client.
async fn limited_player(service: &Service) -> Client {
    let game = service.bearing(SERVER).await;
    enter(&game, PLAYER, road(1.0)).await;
    game.call(proto::SetLimits { id: PLAYER, run_speed: 4.0, jump_height: 1.0, skills: None })
        .await
        .unwrap();
    game.call(proto::SetMirror { finished: true, ..Default::default() }).await.unwrap();
    service.bearing(CLIENT).await
}

#[tokio::test]
async fn a_game_client_gains_no_speed_by_its_own_clock_or_by_more_connections() {
    let service = Service::run(guarded()).await;
    let client = limited_player(&service).await;
    let began = std::time::Instant::now();
    let mut metres = 0.0;
    for _ in 0..4 {
        let shuttle = (0..200_u8).map(|index| proto::Command {
            time: Some(index.into()),
            ..move_to(PLAYER, road(2.0 - f32::from(index % 2))).into_command()
        });
        let mut at = client.call(proto::Get { id: PLAYER }).await.ok().and_then(|got| got.body);
        for reply in service.bearing(CLIENT).await.execute(shuttle.collect()).await.unwrap() {
            let Ok(moved) = proto::Move::output(reply) else { continue };
            let along = |body| gap(body, road(0.0));
            metres += at.map_or(0.0, |_| (along(moved.body) - along(at)).abs());
            at = moved.body;
        }
    }
    let allowed = 4.6 * (2.0 + began.elapsed().as_secs_f32());
    assert!((8.0..allowed).contains(&metres), "it ran {metres} m of {allowed}");
}

#[tokio::test]
async fn a_game_client_that_drives_faster_than_the_clock_gains_nothing() {
    let service = Service::run(guarded()).await;
    let client = limited_player(&service).await;
    let began = std::time::Instant::now();
    let keys = Some(proto::Keys { forward: true, run: true, ..Default::default() });
    let frame = proto::Drive { id: PLAYER, dt: 0.1, keys, heading: Some(90.0), jump: 0.0 };
    let replies = client.execute(vec![frame.into_command(); 300]).await.unwrap();
    let last = replies.into_iter().filter_map(|reply| proto::Drive::output(reply).ok()).next_back();
    let metres = gap(last.unwrap().body, road(1.0));
    let allowed = 4.0 * (2.0 + began.elapsed().as_secs_f32());
    assert!((7.5..allowed).contains(&metres), "it ran {metres} m of {allowed}");
}

#[tokio::test]
async fn a_game_client_that_stops_in_mid_air_comes_down() {
    let service = Service::run(guarded()).await;
    let client = limited_player(&service).await;
    let jump = proto::Drive { id: PLAYER, dt: 0.2, jump: 1.0, ..Default::default() };
    assert!(gap(client.call(jump).await.unwrap().body, road(1.0)) > 0.3);
    let stop = refusal(client.call(report(PLAYER, road(1.0))).await);
    assert!(stop.message.contains("until it has landed"), "{stop:?}");
    // Neither a command that is refused nor a tiny one keeps it up.
    let refused = proto::Drive { dt: 0.1, jump: 2.0, ..jump };
    let tiny = proto::Drive { dt: 0.0001, jump: 0.0, ..jump };
    soon(async {
        while gap(client.call(tiny).await.unwrap().body, road(1.0)) > 0.05 {
            assert!(client.call(refused).await.is_err());
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    })
    .await;
}

#[tokio::test]
async fn a_game_client_asks_and_watches_near_its_mover_within_a_budget() {
    let service = Service::run(guarded()).await;
    let (client, game) = (limited_player(&service).await, service.bearing(SERVER).await);
    enter(&game, 2, road(9.0)).await;
    enter(&game, 3, SITES.dungeon_entrance).await;
    let own = client.call(proto::Get { id: PLAYER }).await.unwrap();
    let questions = |to: footfall_physics::Position| {
        let (landblock, x, y) = (to.cell.landblock().raw(), to.origin.x, to.origin.y);
        let (from, to) = (Some(road(1.0).to_proto()), Some(to.to_proto()));
        vec![
            proto::QueryCamera { from, to, viewer: 0 }.into_command(),
            proto::QueryGround { landblock, x, y }.into_command(),
            proto::QueryWalk { object: own.object.clone(), from: own.body, to, speed: 0.0 }
                .into_command(),
        ]
    };
    let denied = async |commands| -> Vec<bool> {
        let is_denied = |reply: proto::Reply| match reply.answer {
            Some(proto::reply::Answer::Refusal(why)) => {
                assert_eq!(why.reason(), proto::Reason::Denied, "{why:?}");
                true
            }
            _ => false,
        };
        client.execute(commands).await.unwrap().into_iter().map(is_denied).collect()
    };
    assert_eq!(denied(questions(road(5.0))).await, [false; 3]);
    assert_eq!(denied(questions(road(110.0))).await, [true; 3]);
    assert!(denied(vec![questions(road(2.0)).remove(2); 40]).await.contains(&true));

    let mut watch = client.watch(&[]).await.unwrap();
    let seen = watch.next().await.unwrap().unwrap().objects.into_iter();
    assert_eq!(seen.map(|seen| seen.object.unwrap().id).collect::<Vec<_>>(), [2, PLAYER]);
    assert_eq!(code(client.watch(&[0x1010_FFFF]).await.map(drop)), Code::PermissionDenied);
    let _second = client.watch(&[]).await.unwrap();
    assert_eq!(code(client.watch(&[]).await.map(drop)), Code::PermissionDenied);
}

#[tokio::test]
async fn a_game_client_cannot_add_a_drive_to_a_velocity_of_its_own() {
    let service = Service::run(guarded()).await;
    let client = limited_player(&service).await;
    let keys = Some(proto::Keys { forward: true, run: true, ..Default::default() });
    let frame = proto::Drive { id: PLAYER, dt: 0.03, keys, heading: None, jump: 0.0 };
    let step = |dt, velocity| proto::Step { id: PLAYER, dt, velocity };
    client.call(step(0.002, Some(proto::Vec3 { x: 0.0, y: 4.0, z: 0.0 }))).await.unwrap();
    assert!(refusal(client.call(frame).await).message.contains("until it is at rest"));
    client.execute(vec![step(0.1, None).into_command(); 15]).await.unwrap();
    client.call(frame).await.unwrap();
}

fn cloaked(id: u64) -> proto::Object {
    proto::Object { state: human(id).state | proto::StateBit::Cloaked as u32, ..human(id) }
}

#[tokio::test]
async fn a_game_client_is_told_what_it_has_run_into_unless_that_is_hidden() {
    for (object, is_named) in [(human(2), true), (cloaked(2), false)] {
        let service = Service::run(guarded()).await;
        let (client, game) = (limited_player(&service).await, service.bearing(SERVER).await);
        game.call(spawn(object, road(2.5))).await.unwrap();
        let keys = Some(proto::Keys { forward: true, run: true, ..Default::default() });
        let drive = proto::Drive { id: PLAYER, dt: 0.5, keys, heading: Some(0.0), jump: 0.0 };
        let stopped = client.call(drive).await.unwrap();
        assert!(gap(stopped.body, road(1.5)) < 0.5, "{stopped:?}");
        assert_eq!((stopped.hit.is_some(), stopped.collided.contains(&2)), (is_named, is_named));

        let arrow = proto::Object { target: 2, ..human(3) };
        game.call(spawn(arrow, road(20.0))).await.unwrap();
        let seen = soon(client.watch(&[]).await.unwrap().next()).await.unwrap().unwrap().objects;
        assert_eq!(seen.iter().any(|it| it.object.as_ref().unwrap().target == 2), is_named);
    }
}

#[tokio::test]
async fn a_game_clients_walk_starts_at_its_mover_and_names_no_hidden_object() {
    let service = Service::run(guarded()).await;
    let (client, game) = (limited_player(&service).await, service.bearing(SERVER).await);
    game.call(spawn(cloaked(2), road(9.0))).await.unwrap();
    let thrown = footfall_physics::Body {
        velocity: footfall_physics::Vec3::new(35.0, 0.0, 35.0),
        ..footfall_physics::Body::at(road(40.0))
    };
    let (from, to) = (Some(thrown.to_proto()), Some(road(9.0).to_proto()));
    let walk = proto::QueryWalk { object: Some(human(PLAYER)), from, to, speed: 0.0 };
    let trip = client.call(walk).await.unwrap();
    assert!(gap(trip.body, road(5.0)) < 6.0 && trip.path.len() < 200, "{trip:?}");
    assert!(!format!("{trip:?}").contains("Object(2)"), "{trip:?}");
}

#[tokio::test]
async fn a_game_clients_report_is_held_to_its_limits_before_the_mirror_is_finished() {
    let service = Service::run(guarded()).await;
    let (client, game) = (limited_player(&service).await, service.bearing(SERVER).await);
    game.call(proto::SetMirror::default()).await.unwrap();
    for metres in [40.0, 80.0, 80.0, -40.0] {
        client.call(report(PLAYER, road(metres))).await.unwrap();
        assert!(gap(game.call(proto::Get { id: PLAYER }).await.unwrap().body, road(1.0)) < 1.0);
    }
}

#[tokio::test]
async fn a_game_client_jumps_only_from_the_ground_and_no_higher_than_its_limit() {
    let service = Service::run(guarded()).await;
    let client = limited_player(&service).await;
    let jump = |z| {
        let velocity = Some(proto::Vec3 { x: 0.0, y: 0.0, z });
        proto::Step { id: PLAYER, dt: 0.05, velocity }
    };
    assert!(refusal(client.call(move_to(PLAYER, road(5.0))).await).message.contains("at most"));
    assert!(refusal(client.call(jump(6.0)).await).message.contains("velocity is beyond"));
    assert_eq!(client.call(jump(4.4)).await.unwrap().footing(), proto::Footing::Airborne);
    assert!(refusal(client.call(jump(4.4)).await).message.contains("not on the ground"));
    let flight = client.call(move_to(PLAYER, road(1.5))).await;
    assert!(refusal(flight).message.contains("not on the ground"));
}

#[tokio::test]
async fn a_game_clients_report_is_timed_by_footfall() {
    let service = Service::run(guarded()).await;
    let client = limited_player(&service).await;
    let report = |metres, time| {
        let at = Some(road(metres).to_proto());
        let report = proto::Report { id: PLAYER, at, contact: true, ..Default::default() };
        proto::Command { time: Some(time), ..report.into_command() }
    };
    let stroll = (0..12_u8).map(|step| report(1.0 + 5.0 * f32::from(step), 2.0 * f64::from(step)));
    let replies = client.execute(stroll.collect()).await.unwrap();
    let mut checks = replies.into_iter().map(|reply| proto::Report::output(reply).unwrap().check());
    assert!(checks.any(|check| check == proto::Check::Speed));
}

#[tokio::test]
async fn a_game_clients_rejected_report_does_not_move_it_though_the_world_only_observes() {
    let service = Service::run(guarded()).await;
    let client = limited_player(&service).await;
    let at = Some(road(60.0).to_proto());
    let warp = proto::Report { id: PLAYER, at, contact: true, ..Default::default() };
    let mut replies = client.execute(vec![warp.into_command()]).await.unwrap();
    let judgement = proto::Report::output(replies.remove(0)).unwrap();
    assert_eq!((judgement.check(), judgement.discard), (proto::Check::Speed, true));
    assert_ne!(judgement.resolved, at);
}

#[tokio::test]
async fn an_address_that_is_not_loopback_needs_tokens() {
    for [listen, http] in [["0.0.0.0:0", "127.0.0.1:0"], ["127.0.0.1:0", "0.0.0.0:0"]] {
        let output = finish(footfall(&["serve", "--listen", listen, "--http", http])).await;
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains("needs tokens"), "{said}");
    }
}

#[tokio::test]
async fn no_token_reaches_the_log_even_at_its_fullest() {
    let mut command = guarded();
    command.env("FOOTFALL_LOG__LEVEL", "trace");
    let mut service = Service::run(command).await;
    let game = service.bearing(SERVER).await;
    let issued = game.issue_token(7, Duration::from_secs(600)).await.unwrap();
    let tokens = [SERVER, VIEWER, NEIGHBOUR, "a-secret-that-nobody-has", &issued];
    for token in tokens {
        let _ = service.bearing(token).await.call(inn_door()).await;
        service.get_bearing("/map/api/worlds", token).await;
    }
    let log = service.whole_log().await + &format!("{game:?}");
    assert!(log.contains("TRACE"));
    assert!(tokens.iter().all(|token| !log.contains(token)));
}
