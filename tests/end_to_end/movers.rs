use footfall_builder::builtin::VILLAGE;
use footfall_client::proto::{self, Footing, Reason, SurfaceKind};

use crate::harness::*;

const GUARD: u64 = 0x8000_0001;

#[tokio::test]
async fn a_door_stops_a_runner_until_it_opens() {
    let Service { client, process: _process, .. } = Service::start().await;
    client.call(inn_door()).await.unwrap();
    enter(&client, PLAYER, SITES.outside_door).await;

    let stopped = client.call(move_to(PLAYER, SITES.inside_door)).await.unwrap();
    let hit = stopped.hit.unwrap();
    assert_eq!((hit.kind(), hit.object), (SurfaceKind::Object, DOOR));
    assert!(stopped.collision_normal.unwrap().y < -0.9);
    assert!(gap(stopped.body, SITES.inside_door) > 2.0);

    client.call(open_door()).await.unwrap();
    let through = client.call(move_to(PLAYER, SITES.inside_door)).await.unwrap();
    assert!(gap(through.body, SITES.inside_door) < 0.01);
    assert_eq!(through.body.unwrap().cell, SITES.inside_door.cell.raw());
    assert_eq!(through.footing(), Footing::Walkable);
}

#[tokio::test]
async fn a_door_closed_in_one_instance_and_open_in_another_blocks_only_in_the_first() {
    let service = Service::start().await;
    let [shut, open] = [1, u64::MAX].map(|instance| service.client.in_instance(instance));
    for client in [&shut, &open] {
        client.call(inn_door()).await.unwrap();
        enter(client, PLAYER, SITES.outside_door).await;
    }
    open.call(open_door()).await.unwrap();

    let run = move_to(PLAYER, SITES.inside_door);
    assert!(gap(shut.call(run).await.unwrap().body, SITES.inside_door) > 2.0);
    assert!(gap(open.call(run).await.unwrap().body, SITES.inside_door) < 0.01);
}

#[tokio::test]
async fn a_mover_blocks_where_it_has_walked_to_and_not_where_it_was_teleported_from() {
    let Service { client, process: _process, .. } = Service::start().await;
    enter(&client, PLAYER, road(1.0)).await;
    enter(&client, GUARD, road(10.0)).await;
    client.call(move_to(GUARD, road(4.0))).await.unwrap();

    let stopped = client.call(move_to(PLAYER, road(4.0))).await.unwrap();
    assert_eq!(stopped.collided, [GUARD]);

    client.call(place(GUARD, SITES.dungeon_entrance)).await.unwrap();
    assert!(gap(client.call(move_to(PLAYER, road(8.0))).await.unwrap().body, road(8.0)) < 0.01);
}

#[tokio::test]
async fn a_jumper_keeps_its_velocity_from_step_to_step_and_lands() {
    let Service { client, process: _process, .. } = Service::start().await;
    enter(&client, PLAYER, road(1.0)).await;
    let step = |velocity| client.call(proto::Step { id: PLAYER, dt: 0.05, velocity });

    let mut now = step(Some(proto::Vec3 { x: 0.0, y: 4.0, z: 4.9 })).await.unwrap();
    assert_eq!(now.footing(), Footing::Airborne);
    let mut steps = 1;
    while now.footing() != Footing::Walkable && steps < 100 {
        (now, steps) = (step(None).await.unwrap(), steps + 1);
    }
    assert!((20..=22).contains(&steps), "a second in the air took {steps} steps");
    assert!(gap(now.body, road(5.0)) < 0.5);
}

#[tokio::test]
async fn the_objects_of_a_landblock_are_loaded_replaced_and_unloaded_together() {
    let Service { client, process: _process, .. } = Service::start().await;
    let load = |id, replace| {
        let proto::Spawn { object, at, .. } = spawn(human(id), road(id as f32));
        let objects = vec![proto::Resident { object, at }];
        client.call(proto::LoadLandblock { landblock: VILLAGE.raw(), objects, replace })
    };
    let get = |id| client.call(proto::Get { id });

    load(1, false).await.unwrap();
    load(2, false).await.unwrap();
    assert!(get(1).await.is_ok() && get(2).await.is_ok());

    load(3, true).await.unwrap();
    assert!(get(1).await.is_err() && get(2).await.is_err() && get(3).await.is_ok());

    client.call(proto::UnloadLandblock { landblock: VILLAGE.raw() }).await.unwrap();
    assert_eq!(refusal(get(3).await).reason(), Reason::UnknownObject);
}
