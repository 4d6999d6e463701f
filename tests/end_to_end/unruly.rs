//! Callers that misbehave in every way at once, and one that does not.

use std::time::{Duration, Instant};

use footfall_builder::builtin::VILLAGE;
use footfall_client::{Call, Client, proto};
use footfall_physics::{Body, Vec3};
use footfall_wire::ToProto;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng as Dice;
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::{sleep, timeout};

use crate::harness::*;

/// A walk that is searched for long, to a spot above the village that nothing leads to.
pub(crate) fn hopeless_walk() -> proto::QueryWalk {
    let (from, to) = (Body::at(road(0.0)), road(40.0).offset(Vec3::Z * 9.0));
    proto::QueryWalk {
        object: Some(human(9)),
        from: Some(from.to_proto()),
        to: Some(to.to_proto()),
        speed: 0.1,
    }
}

pub(crate) fn creatures(count: u64, spot: impl Fn(u64) -> Vec3) -> proto::LoadLandblock {
    let one = |id| proto::Resident {
        object: Some(human(id)),
        at: spawn(human(id), SITES.crossroads.offset(spot(id))).at,
    };
    proto::LoadLandblock {
        landblock: VILLAGE.raw(),
        objects: (1..=count).map(one).collect(),
        replace: false,
    }
}

pub(crate) fn launch(id: u64) -> proto::Command {
    let velocity = Some(Vec3::new(1.0, 0.0, 5.0).to_proto());
    proto::Order { id, what: Some(proto::order::What::Launch(proto::Launch { velocity })) }
        .into_command()
}

/// Starts callers in the world "unruly", each on a connection of its own. They stop when this is dropped.
pub(crate) async fn start(service: &Service, seed: u64) -> JoinSet<()> {
    let client = service.client.in_world("unruly");
    client.replace_world(proto::Rules::Retail).await.unwrap();
    set_the_scene_for_searches(&client).await;
    let mut callers = JoinSet::new();
    for caller in 0..8 {
        let (address, mut dice) = (service.grpc.clone(), Dice::seed_from_u64(seed + caller));
        callers.spawn(async move {
            loop {
                let patience = Duration::from_millis(dice.random_range(5..1500));
                let (address, way) = (address.clone(), dice.random_range(0..10));
                spawn_blocking(move || visit(&address, way, patience)).await.unwrap();
            }
        });
    }
    callers
}

/// One connection's life. It ends with its runtime, or else it would go on sending what it has queued.
fn visit(address: &str, way: u8, patience: Duration) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let client = Client::connect(address).await.unwrap().in_world("unruly");
        let _ = timeout(patience, misbehave(client, way)).await;
    });
}

/// It floods, leaves replies unread, or sends the most that it may. It may be cut off at any moment.
async fn misbehave(client: Client, way: u8) -> Result<(), footfall_client::Error> {
    let repeated = |command: proto::Command, count| vec![command; count];
    let statics = proto::QueryStatics { landblock: VILLAGE.raw() }.into_command();
    let flood = match way {
        0 => repeated(statics, 500),
        1 => repeated(move_to(OTHER, road(60.0)).into_command(), 2000),
        2 => [SITES.dungeon_vault, SITES.dungeon_outside_door]
            .map(|to| report(PLAYER, to).into_command())
            .into(),
        3 => repeated(hopeless_walk().into_command(), 10),
        4 => {
            return client
                .execute(repeated(proto::GetPolicy {}.into_command(), 60_000))
                .await
                .map(drop);
        }
        5 => {
            let pile = [creatures(500, |_| Vec3::Z).into_command()].into_iter();
            return client.execute(pile.chain((1..=500).map(launch)).collect()).await.map(drop);
        }
        6 => {
            let most = (1..=100_000).collect();
            let policy = Some(proto::Policy { exempt_players: most, ..Default::default() });
            repeated(proto::SetPolicy { policy }.into_command(), 20)
        }
        7 => return client.execute(repeated(proto::Command::default(), 1 << 18)).await.map(drop),
        8 => {
            let most: Vec<_> =
                (0..1024).map(|n| (0x70 + n / 32) << 24 | (0x70 + n % 32) << 16 | 0xFFFF).collect();
            let _unread = client.watch(&most).await?;
            return std::future::pending().await;
        }
        _ => {
            let _unread = client.watch(&[VILLAGE.raw()]).await?;
            return std::future::pending().await;
        }
    };
    let (sender, _unread) = client.stream().await?.split();
    loop {
        sender.send(flood.clone()).await?;
        sleep(Duration::from_millis(10)).await;
    }
}

/// A game server with a world of its own, which moves, looks and reports. Returns its answers, and how
/// long each round took.
pub(crate) async fn behave(address: &str, rounds: u32) -> (Vec<proto::Reply>, Vec<Duration>) {
    let client = Client::connect(address).await.unwrap().in_world("calm");
    client.replace_world(proto::Rules::Retail).await.unwrap();
    set_the_scene_for_searches(&client).await;
    enter(&client, 1, road(0.0)).await;
    let (mut stream, mut answers, mut times) =
        (client.stream().await.unwrap(), Vec::new(), Vec::new());
    for round in 0..rounds {
        let (time, began) = (100.0 + f64::from(round), Instant::now());
        let claim = if round % 50 == 25 { SITES.dungeon_vault } else { SITES.dungeon_outside_door };
        let commands = vec![
            at(time, 1, move_to(1, road((round % 9) as f32))),
            at(time, 2, report(PLAYER, claim)),
            at(time, 3, proto::QuerySight { looker: OTHER, target: PLAYER }),
        ];
        answers.extend(soon(stream.exchange(commands)).await.unwrap());
        times.push(began.elapsed());
        sleep(Duration::from_millis(10)).await;
    }
    (answers, times)
}
