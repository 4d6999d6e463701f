//! Limits, overload, and callers that misbehave or vanish.

use std::time::Duration;

use footfall_builder::builtin::VILLAGE;
use footfall_client::{Call, Client, Error, proto};
use footfall_physics::Body;
use footfall_wire::ToProto;
use tokio::io::AsyncReadExt;
use tokio::time::timeout;

use crate::access::{SERVER, guarded};
use crate::harness::*;

const MB: f64 = 1e6;

async fn limited(settings: &[(&str, &str)]) -> Service {
    let mut command = serve(&[]);
    for (key, value) in settings {
        command.env(format!("FOOTFALL_LIMITS__{}", key.to_uppercase()), value);
    }
    Service::run(command).await
}

#[track_caller]
fn assert_names<T: std::fmt::Debug>(result: Result<T, Error>, limit: &str) {
    let (is_limit, message) = match result.unwrap_err() {
        Error::Status(s) => (s.code() == tonic::Code::ResourceExhausted, s.message().to_owned()),
        Error::Refused(refusal) => (refusal.reason() == proto::Reason::Limit, refusal.message),
        other => panic!("{other}"),
    };
    assert!(is_limit && message.contains(limit), "{message}");
}

fn moves(count: usize) -> Vec<proto::Command> {
    (0..count).map(|index| move_to(PLAYER, road(1.0 + (index % 2) as f32)).into_command()).collect()
}

fn statics(count: usize) -> Vec<proto::Command> {
    vec![proto::QueryStatics { landblock: VILLAGE.raw() }.into_command(); count]
}

impl Service {
    async fn memory(&self) -> f64 {
        self.metric("process_resident_memory_bytes").await
    }
}

#[tokio::test]
async fn each_limit_is_named_and_its_room_comes_back() {
    let service = limited(&[
        ("streams", "1"),
        ("worlds", "1"),
        ("instances", "1"),
        ("batch_entries", "2000"),
        ("message_bytes", "100000"),
        ("response_bytes", "1000"),
    ])
    .await;
    let client = &service.client;
    enter(client, PLAYER, road(1.0)).await;
    assert_names(client.in_world("more").create_world(proto::Rules::Retail).await, "worlds = 1");
    assert_names(client.in_instance(1).call(inn_door()).await, "instances = 1");
    assert_names(client.execute(moves(5000)).await, "message_bytes = 100000");
    assert_eq!(client.execute(vec![Default::default(); 2000]).await.unwrap().len(), 2000);
    assert_names(client.execute(vec![Default::default(); 2001]).await, "batch_entries = 2000");
    let last = client.execute(moves(1100)).await.unwrap().pop().unwrap();
    assert_names(proto::Move::output(last), "response_bytes = 1000");

    let mut stream = client.stream().await.unwrap();
    assert_names(client.stream().await, "streams = 1");
    assert_names(stream.exchange(moves(5000)).await, "message_bytes = 100000");
    drop(stream);
    until(async || client.stream().await.is_ok()).await;
}

#[tokio::test]
async fn watchers_and_the_length_of_a_move_are_limited_as_configured() {
    let service = limited(&[("watchers", "1"), ("move_length", "3")]).await;
    let (client, village) = (&service.client, [VILLAGE.raw()]);
    enter(client, PLAYER, road(1.0)).await;
    let refused = refusal(client.call(move_to(PLAYER, road(5.0))).await);
    assert_eq!(refused.message, "to: it is 4 m away, and the limit move_length is 3 m");
    client.call(move_to(PLAYER, road(3.0))).await.unwrap();

    let watch = client.watch(&village).await.unwrap();
    assert_names(client.watch(&village).await, "watchers = 1");
    drop(watch);
    until(async || client.watch(&village).await.is_ok()).await;
}

#[tokio::test]
async fn a_call_past_the_limit_is_refused_until_one_in_progress_ends() {
    let service = limited(&[("calls", "1")]).await;
    let mut grpc = tonic::client::Grpc::new(service.channel().await);
    let unfinished = tokio::spawn(async move {
        loop {
            grpc.ready().await.unwrap();
            let never = tonic::Request::new(tokio_stream::pending::<()>());
            let path = "/footfall.v1.FootfallService/Execute".parse().unwrap();
            let codec = tonic_prost::ProstCodec::<(), ()>::default();
            // It returns only if one of the test's other calls had the place.
            grpc.client_streaming(never, path, codec).await.unwrap_err();
        }
    });
    until(async || service.client.describe().await.is_err()).await;
    assert_names(service.client.describe().await, "calls = 1");
    assert!(service.client.stream().await.is_ok());

    unfinished.abort();
    until(async || service.client.describe().await.is_ok()).await;
}

#[tokio::test]
async fn a_call_that_has_waited_too_long_for_a_thread_is_shed() {
    let mut command = serve(&[]);
    command.env("FOOTFALL_THREADS", "1").env("FOOTFALL_LIMITS__CALL_WAIT_MS", "1");
    let service = Service::run(command).await;
    let mut stream = service.client.stream().await.unwrap();
    stream.exchange(vec![spawn(human(PLAYER), road(1.0)).into_command()]).await.unwrap();
    let shed = soon(async {
        loop {
            let mut calls = tokio::task::JoinSet::new();
            for client in std::iter::repeat_n(service.client.clone(), 32) {
                calls.spawn(async move { client.execute(moves(200)).await.map(drop) });
            }
            if let Some(shed) = calls.join_all().await.into_iter().find(Result::is_err) {
                return shed;
            }
        }
    });
    assert_names(shed.await, "call_wait_ms = 1");
    assert!(service.metric("footfall_shed_total").await > 0.0);
}

#[tokio::test]
async fn a_game_client_has_few_streams_and_small_messages() {
    let service = Service::run(guarded()).await;
    let game = service.bearing(SERVER).await;
    let token = game.issue_token(PLAYER, Duration::from_secs(600)).await.unwrap();
    let player = service.bearing(&token).await;
    let mut streams = Vec::new();
    for _ in 0..16 {
        streams.push(player.stream().await.unwrap());
    }
    assert_names(player.stream().await, "a game client's calls = 16");
    assert!(game.stream().await.is_ok());
    assert_names(streams[0].exchange(moves(5000)).await, "a game client's message_bytes = 65536");
}

/// Either input, if it were taken in, would need more memory than the server is let have.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn input_of_ten_times_a_default_limit_is_refused_under_a_cap_on_memory() {
    use proto::footfall_service_client::FootfallServiceClient;
    let mut command = under_limit("-d 131072", env!("CARGO_BIN_EXE_footfall"));
    command.env("FOOTFALL_THREADS", "2");
    let service = Service::run(command).await;
    let mut stubs = FootfallServiceClient::new(service.channel().await);
    let endless = proto::ExecuteRequest { world: "w".repeat(160 << 20), ..Default::default() };
    let refused = soon(stubs.execute(endless)).await.map_err(Error::from);
    assert_names(refused, "message_bytes = 16777216");
    let many = vec![Default::default(); 2_621_440];
    assert_names(soon(service.client.execute(many)).await, "batch_entries = 262144");
    enter(&service.client, PLAYER, road(1.0)).await;
}

#[tokio::test]
async fn a_connection_past_the_limit_is_closed_and_the_others_are_served() {
    let service = limited(&[("connections", "1")]).await;
    enter(&service.client, PLAYER, road(1.0)).await;
    let mut extra = tokio::net::TcpStream::connect(&service.grpc).await.unwrap();
    assert_eq!(soon(extra.read(&mut [0])).await.unwrap_or(0), 0);
    assert_eq!(service.metric("footfall_refused_connections_total").await, 1.0);
    assert!(service.client.call(move_to(PLAYER, road(2.0))).await.is_ok());
}

#[tokio::test]
async fn a_small_message_cannot_unfold_into_a_large_one() {
    let service = limited(&[("batch_entries", "1000")]).await;
    let before = service.memory().await;
    let objects = vec![Default::default(); 500];
    let load = proto::LoadLandblock { landblock: VILLAGE.raw(), objects, replace: false };
    assert_names(service.client.execute(vec![load.into_command(); 500]).await, "batch_entries");
    assert!(service.memory().await < before + 20.0 * MB);
}

#[tokio::test]
async fn a_client_that_stops_reading_is_stopped_and_holds_up_no_other() {
    let service = Service::start().await;
    let before = service.memory().await;
    let deaf = Client::connect(&service.grpc).await.unwrap();
    let (sender, _unread) = deaf.stream().await.unwrap().split();
    let mut answered = -1.0;
    soon(async {
        loop {
            while timeout(Duration::from_secs(1), sender.send(statics(500))).await.is_ok() {}
            let now = service.metric("footfall_commands_total").await;
            if std::mem::replace(&mut answered, now) == now && now > 0.0 {
                break;
            }
        }
    })
    .await;
    let grown = service.memory().await - before;
    assert!(grown < 60.0 * MB, "memory grew by {grown}");
    enter(&service.client, PLAYER, road(1.0)).await;
}

#[tokio::test]
async fn an_abandoned_world_expires_and_one_with_a_stream_does_not() {
    let service = limited(&[("abandoned_seconds", "3")]).await;
    let [kept, left] = ["kept", "left"].map(|name| service.client.in_world(name));
    kept.create_world(proto::Rules::Retail).await.unwrap();
    let _stream = kept.stream().await.unwrap();
    left.create_world(proto::Rules::Retail).await.unwrap();
    for client in [&kept, &left, &service.client] {
        client.call(inn_door()).await.unwrap();
    }

    until(async || service.metric("footfall_expired_worlds_total").await == 2.0).await;
    let names: Vec<_> = kept.worlds().await.unwrap().into_iter().map(|world| world.name).collect();
    assert_eq!(names, ["default", "kept"]);
    assert_eq!(service.metric("footfall_objects").await, 1.0);
}

#[tokio::test]
async fn under_overload_late_moves_are_shed_but_no_change_is_and_afterwards_nothing_is() {
    const SPAWN: u64 = 2;
    let service = Service::start().await;
    enter(&service.client, PLAYER, road(1.0)).await;
    let impatient = |ms| Client::builder(&service.grpc).max_wait(Duration::from_millis(ms));
    let (sender, mut receiver) =
        impatient(1000).connect().await.unwrap().stream().await.unwrap().split();
    let flood = async {
        for id in 1.. {
            let far = proto::Command {
                id: SPAWN,
                instance: 1,
                ..spawn(human(id), road(9.0)).into_command()
            };
            let long = (0..500).map(|n| move_to(PLAYER, road(1.0 + (n % 2 * 40) as f32)));
            sender.send(long.map(Call::into_command).chain([far]).collect()).await.unwrap();
        }
    };
    let first_shed = async {
        let mut shed = None;
        loop {
            for reply in receiver.receive().await.unwrap().unwrap() {
                if reply.id != SPAWN {
                    shed = shed.or(proto::Move::output(reply).err());
                    continue;
                }
                proto::Spawn::output(reply).unwrap();
                if let Some(shed) = shed {
                    return Err::<(), _>(shed);
                }
            }
        }
    };
    let shed = soon(async {
        tokio::select! { shed = first_shed => shed, () = flood => unreachable!() }
    });
    assert_names(shed.await, "x-footfall-max-wait-ms = 1000");
    assert_eq!(service.get("/readyz").await.0, 200);

    let mut is_marked = false;
    let marker = || moves(1).into_iter().map(|one| proto::Command { id: 1, ..one }).collect();
    let listen = async {
        while !is_marked {
            let replies = receiver.receive().await.unwrap().unwrap();
            is_marked = replies.iter().any(|reply| reply.id == 1);
        }
    };
    soon(async { tokio::join!(listen, sender.send(marker())) }).await.1.unwrap();
    sender.send(marker()).await.unwrap();
    assert!(proto::Move::output(receiver.receive().await.unwrap().unwrap().remove(0)).is_ok());
}

#[tokio::test]
async fn loading_and_unloading_a_landblock_a_thousand_times_leaves_memory_level() {
    let service = Service::start().await;
    let mut stream = service.client.stream().await.unwrap();
    let mut cycle = async |rounds: std::ops::Range<u64>| {
        for round in rounds {
            let resident = |index| proto::Resident {
                object: Some(human(1 + round * 20 + index)),
                at: Some(Body::at(road(index as f32)).to_proto()),
            };
            let (landblock, objects) = (VILLAGE.raw(), (0..20).map(resident).collect());
            let load = proto::LoadLandblock { landblock, objects, replace: false };
            let batch =
                vec![load.into_command(), proto::UnloadLandblock { landblock }.into_command()];
            for reply in stream.exchange(batch).await.unwrap() {
                proto::LoadLandblock::output(reply).unwrap();
            }
        }
        service.memory().await
    };
    let (warm, after) = (cycle(0..100).await, cycle(100..1100).await);
    println!("memory went from {warm} to {after} bytes");
    // Keeping the 20,000 objects would take several times this.
    assert!(after < warm + 3.0 * MB, "from {warm} to {after}");
    assert_eq!(service.metric("footfall_shadows").await, 0.0);
}

#[cfg(unix)]
#[tokio::test]
async fn a_stopping_node_fails_readiness_while_it_still_serves() {
    let mut command = serve(&[]);
    command.env("FOOTFALL_UNREADY_SECONDS", "600");
    let service = Service::run(command).await;
    service.signal("TERM");
    until(async || service.get("/readyz").await.0 == 503).await;
    assert_eq!(service.get("/healthz").await.0, 200);
    enter(&service.client, PLAYER, road(1.0)).await;
}
