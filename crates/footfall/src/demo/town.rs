//! Life in the built-in world, for `demo --watch`: walkers, doors, and players who report.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::time::Duration;

use anyhow::{Context, Result};
use footfall_builder::builtin::{self, DUNGEON, Door, VILLAGE};
use footfall_builder::models;
use footfall_client::proto::order::What;
use footfall_client::{Client, proto};
use footfall_engine::host::Object;
use footfall_physics::{Body, Kind, ObjectId, Placement, Position, Profile, State};
use footfall_wire::{ToDomain, ToProto};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tokio::time::interval;

use super::reporters::{self, LOCKED, MIRRORED_WRONGLY};
use super::scenes::CLOSED;

/// The first ids of the walkers, clear of those that the scenes use.
const FIRST_PLAYER: u64 = 0x5000_0100;
const FIRST_CREATURE: u64 = 0x8000_0100;
/// How often a door opens or closes.
const DOOR_PERIOD: Duration = Duration::from_secs(2);
/// Spots that walkers go between, in each setting.
const SPOTS: u32 = 200;

/// Runs until something fails.
pub(super) async fn keep_busy(client: &Client) -> Result<Infallible> {
    let mut swinging = builtin::doors();
    swinging.retain(|door| ![LOCKED, MIRRORED_WRONGLY].contains(&door.name));
    tokio::select! {
        ended = order_walks(client) => ended,
        ended = swing_doors(client, &swinging) => ended,
        ended = reporters::play(client) => ended,
    }
}

/// Gives each walker a new goal whenever its walk ends.
async fn order_walks(client: &Client) -> Result<Infallible> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let landblocks = VILLAGE.neighbours().chain([VILLAGE, DUNGEON]).map(|id| id.raw());
    let mut watch = client.watch(&landblocks.collect::<Vec<_>>()).await?;
    let town = spots(client, proto::Setting::Town).await?;
    let dungeon = spots(client, proto::Setting::Dungeon).await?;
    let crowds = [
        (Kind::Player, FIRST_PLAYER..FIRST_PLAYER + 20, &town),
        (Kind::Creature, FIRST_CREATURE..FIRST_CREATURE + 10, &town),
        (Kind::Creature, FIRST_CREATURE + 10..FIRST_CREATURE + 20, &dungeon),
    ];
    let mut spots_of = BTreeMap::new();
    for (kind, ids, spots) in crowds {
        for id in ids {
            spawn(client, ObjectId(id), kind, *spots.choose(&mut rng).context("no spots")?).await?;
            spots_of.insert(id, spots);
        }
    }
    let mut idle: Vec<_> = spots_of.keys().copied().collect();
    loop {
        for id in idle {
            let to = spots_of.get(&id).and_then(|spots| spots.choose(&mut rng));
            let Some(to) = to.map(ToProto::to_proto) else { continue };
            let speed = rng.random_range(2.5..6.0);
            client.order(id, What::Walk(proto::Walk { to: Some(to), speed })).await?;
        }
        let response = watch.next().await?.context("the server stopped")?;
        let ended = response.events.iter().filter(|it| it.kind() == proto::EventKind::WalkEnded);
        idle = ended.map(|event| event.id).collect();
    }
}

async fn spots(client: &Client, setting: proto::Setting) -> Result<Vec<Position>> {
    let request =
        proto::SurveyRequest { setting: setting.into(), spots: SPOTS, ..Default::default() };
    let spots = client.survey(request).await?.into_iter().flat_map(|locale| locale.spots);
    Ok(spots.map(|spot| spot.to_domain()).collect::<Result<_, _>>()?)
}

async fn spawn(client: &Client, id: ObjectId, kind: Kind, at: Position) -> Result<()> {
    let object = Some(Object::new(Profile::new(id, kind, State::WALKER), models::HUMAN).to_proto());
    client.call(proto::Spawn { object, at: Some(Body::at(at).to_proto()), replace: true }).await?;
    client.call(proto::Place { id: id.0, placement: Some(Placement::near(at).to_proto()) }).await?;
    Ok(())
}

/// Keeps a few of the doors closed at a time, each in its turn.
async fn swing_doors(client: &Client, doors: &[Door]) -> Result<Infallible> {
    /// How many stand closed.
    const SHUT: usize = 2;
    let open = |door: &Door| {
        let state = Some((CLOSED | State::ETHEREAL).bits());
        client.call(proto::Update { id: door.id.0, state, ..Default::default() })
    };
    for door in doors {
        open(door).await?;
    }
    let mut turns = interval(DOOR_PERIOD);
    let mut turn = 0;
    loop {
        turns.tick().await;
        turn = (turn + 1) % doors.len();
        open(&doors[turn]).await?;
        client.order(doors[(turn + SHUT) % doors.len()].id.0, What::Close(proto::Close {})).await?;
    }
}
