//! The service's own clock, explicit ticks and watchers.

use footfall_builder::builtin::VILLAGE;
use footfall_client::proto::order::What;
use footfall_client::{Watch, proto};
use footfall_wire::ToProto;

use crate::harness::*;

const WALKER: u64 = 0x8000_0001;

fn walk(metres: f32) -> What {
    What::Walk(proto::Walk { to: Some(road(metres).to_proto()), speed: 8.0 })
}

async fn news(watch: &mut Watch) -> proto::WatchResponse {
    soon(watch.next()).await.unwrap().unwrap()
}

#[tokio::test]
async fn a_watcher_sees_a_walker_go_and_arrive_on_the_services_clock() {
    let service = Service::start().await;
    enter(&service.client, WALKER, road(0.0)).await;
    let mut watch = service.client.watch(&[VILLAGE.raw()]).await.unwrap();
    let first = news(&mut watch).await;
    assert!(first.snapshot && first.objects.len() == 1);

    service.client.order(WALKER, walk(6.0)).await.unwrap();
    let mut last_seen = None;
    let ending = loop {
        let next = news(&mut watch).await;
        last_seen = next.moved.last().map_or(last_seen, |moved| moved.body);
        if let Some(ending) = next.events.iter().find_map(|event| event.ending) {
            break ending;
        }
    };
    assert_eq!(ending.outcome(), proto::WalkOutcome::Arrived);
    assert!(gap(last_seen, road(6.0)) < 0.02);
    assert_eq!(service.metric("footfall_watchers").await, 1.0);
    assert!(service.metric("footfall_tick_duration_seconds_count").await >= 20.0);
    assert_eq!(service.metric("footfall_walks_total{outcome=\"arrived\"}").await, 1.0);
}

#[tokio::test]
async fn a_stepped_world_moves_only_when_it_is_ticked() {
    let service = Service::start().await;
    let stepped = service.client.in_world("stepped");
    assert!(stepped.create_stepped_world(proto::Rules::Retail).await.unwrap().stepped);
    let mut watch = service.client.watch(&[VILLAGE.raw()]).await.unwrap();
    for client in [&stepped, &service.client] {
        enter(client, WALKER, road(0.0)).await;
        client.order(WALKER, walk(3.0)).await.unwrap();
    }
    while news(&mut watch).await.events.is_empty() {}

    let body = async |client: &footfall_client::Client| {
        client.call(proto::Get { id: WALKER }).await.unwrap().body
    };
    assert!(gap(body(&stepped).await, road(0.0)) < 0.01);
    let ticked = stepped.call(proto::Tick { dt: 0.0, count: 60 }).await.unwrap();
    assert_eq!((ticked.events.len(), ticked.awake), (1, 0));
    assert_eq!(body(&stepped).await, body(&service.client).await);
}

#[tokio::test]
async fn a_large_snapshot_comes_in_parts_and_a_watch_ends_with_its_world() {
    let service = Service::start().await;
    let client = service.client.in_world("crowded");
    client.create_world(proto::Rules::Retail).await.unwrap();
    let one = |id| proto::Resident { object: Some(human(id)), at: spawn(human(id), road(0.0)).at };
    let objects = (1..=5000).map(one).collect();
    let load = proto::LoadLandblock { landblock: VILLAGE.raw(), objects, replace: false };
    client.call(load).await.unwrap();

    let mut watch = client.watch(&[VILLAGE.raw()]).await.unwrap();
    let mut parts = vec![news(&mut watch).await];
    while parts[parts.len() - 1].continued {
        parts.push(news(&mut watch).await);
    }
    assert!(parts.len() > 1 && parts.iter().all(|part| part.snapshot));
    assert_eq!(parts.iter().map(|part| part.objects.len()).sum::<usize>(), 5000);
    client.drop_world().await.unwrap();
    assert_eq!(code(soon(watch.next()).await), tonic::Code::NotFound);
    assert_eq!(code(service.client.watch(&[]).await), tonic::Code::InvalidArgument);
}
