//! Jobs at their usual size and at ten times that, each on a server of its own.

use std::time::{Duration, Instant};

use footfall_builder::builtin::VILLAGE;
use footfall_client::proto::reply::Answer;
use footfall_client::{Call, Client, proto};
use footfall_physics::{Body, Position, Vec3};
use footfall_wire::ToProto;

use crate::harness::*;
use crate::unruly::{creatures, launch};

/// The two sizes take this many turns, and the fastest of each counts.
const TURNS: usize = 5;

pub(crate) async fn run() {
    println!("| Job | Usual size | Time | At ten times the size |");
    println!("| --- | --: | --: | --: |");
    compare("Moves in one `Execute`", 20_000, moves).await;
    compare("Objects of one landblock, loaded and unloaded", 2_000, landblock).await;
    compare("Instances of 20 objects, begun and emptied", 1_000, instances).await;
    compare("Bodies launched from one spot, for a second", 200, pile).await;
    compare("Worlds, created and dropped", 25, worlds).await;
    compare("Streams, held open and used", 1_000, streams).await;
    compare("Lines of a capture, replayed over gRPC", 20_000, capture).await;
}

async fn compare(job: &str, usual: u64, work: impl AsyncFn(&Service, u64)) {
    let mut times = [Duration::MAX; 2];
    for _ in 0..TURNS {
        for (size, fastest) in [usual, 10 * usual].into_iter().zip(&mut times) {
            let mut command = serve(&[]);
            command.env("FOOTFALL_LOG__LEVEL", "warn,footfall::serve=info");
            let service = Service::run(command).await;
            enter(&service.client, PLAYER, road(1.0)).await;
            let began = Instant::now();
            work(&service, size).await;
            *fastest = began.elapsed().min(*fastest);
        }
    }
    let ratio = times[1].div_duration_f64(times[0]);
    println!("| {job} | {usual} | {:.1?} | {ratio:.1} times as long |", times[0]);
}

async fn execute(client: &Client, commands: impl IntoIterator<Item = proto::Command>) {
    for reply in client.execute(commands.into_iter().collect()).await.unwrap() {
        assert!(!matches!(reply.answer, Some(Answer::Refusal(_))), "{reply:?}");
    }
}

fn stride(index: u64) -> proto::Command {
    move_to(PLAYER, road(1.0 + 0.2 * (index % 2) as f32)).into_command()
}

async fn moves(service: &Service, count: u64) {
    execute(&service.client, (0..count).map(stride)).await;
}

/// Creatures strewn evenly over the village.
fn village(count: u64) -> proto::Command {
    let resident = |id: u64| {
        let [x, y] = [0.754_877_7, 0.569_840_3].map(|step| (id as f64 * step).fract() as f32 - 0.5);
        let at: Position = road(0.0).offset(Vec3::new(x, y, 0.0) * 180.0).outdoors().unwrap();
        proto::Resident { object: Some(human(id)), at: Some(Body::at(at).to_proto()) }
    };
    let objects = (1..=count).map(resident).collect();
    proto::LoadLandblock { landblock: VILLAGE.raw(), objects, replace: false }.into_command()
}

fn unload() -> proto::Command {
    proto::UnloadLandblock { landblock: VILLAGE.raw() }.into_command()
}

async fn landblock(service: &Service, count: u64) {
    execute(&service.client, [village(count), unload()]).await;
}

async fn instances(service: &Service, count: u64) {
    for command in [village(20), unload()] {
        let each = (1..=count).map(|instance| proto::Command { instance, ..command.clone() });
        execute(&service.client, each).await;
    }
}

async fn pile(service: &Service, count: u64) {
    let client = service.client.in_world("pile");
    client.create_stepped_world(proto::Rules::Retail).await.unwrap();
    let bodies = creatures(count, |_| Vec3::ZERO).into_command();
    let second = proto::Tick { dt: 1.0 / 30.0, count: 30 }.into_command();
    execute(&client, [bodies].into_iter().chain((1..=count).map(launch)).chain([second])).await;
}

async fn worlds(service: &Service, count: u64) {
    let clients: Vec<_> = (0..count).map(|n| service.client.in_world(format!("w{n}"))).collect();
    for client in &clients {
        client.create_world(proto::Rules::Retail).await.unwrap();
    }
    for client in &clients {
        client.drop_world().await.unwrap();
    }
}

async fn streams(service: &Service, count: u64) {
    /// On one connection, which HTTP/2 limits.
    const SHARING: u64 = 100;
    let mut streams = Vec::new();
    for _ in 0..count / SHARING {
        let client = Client::connect(&service.grpc).await.unwrap();
        for _ in 0..SHARING {
            streams.push(client.stream().await.unwrap());
        }
    }
    for (stream, index) in streams.iter_mut().zip(0..) {
        proto::Move::output(stream.exchange(vec![stride(index)]).await.unwrap().remove(0)).unwrap();
    }
}

async fn capture(service: &Service, count: u64) {
    let line =
        |n| format!(r#"{{"op":"ground","name":"{n}","landblock":"{VILLAGE}","point":[96,96]}}"#);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, (0..count).map(line).collect::<Vec<_>>().join("\n")).unwrap();
    let path = file.path().to_str().unwrap();
    let output = finish(footfall(&["replay", path, "--server", &service.grpc])).await;
    assert!(output.status.success(), "{output:?}");
}
