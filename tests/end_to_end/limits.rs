//! Limits, overload, and callers that misbehave or vanish.

use std::time::Duration;

use footfall_builder::builtin::VILLAGE;
use footfall_client::{Call, Client, Error, proto};
use footfall_physics::Body;
use footfall_wire::ToProto;
use tokio::io::AsyncReadExt;
use tokio::time::timeout;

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
    let service = Service::start().await;
    enter(&service.client, PLAYER, road(1.0)).await;
    let impatient = |ms| Client::builder(&service.grpc).max_wait(Duration::from_millis(ms));
    let (sender, mut receiver) =
        impatient(1000).connect().await.unwrap().stream().await.unwrap().split();
    let flood = async {
        for id in 1.. {
            let far = proto::Command { instance: 1, ..spawn(human(id), road(9.0)).into_command() };
            let long = (0..500).map(|n| move_to(PLAYER, road(1.0 + (n % 2 * 40) as f32)));
            sender.send(long.map(Call::into_command).chain([far]).collect()).await.unwrap();
        }
    };
    let first_shed = async {
        loop {
            let replies = receiver.receive().await.unwrap().unwrap();
            let [first, .., spawned] = &replies[..] else { continue };
            proto::Spawn::output(spawned.clone()).unwrap();
            if let refused @ Err(_) = proto::Move::output(first.clone()) {
                return refused;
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
