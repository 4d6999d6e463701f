//! Routes that players can run both ways. The server is asked for them before a run, so that the run
//! itself sends only reports.

use std::sync::Arc;

use anyhow::Context;
use footfall_client::Client;
use footfall_engine::host::{Command, Object, QueryMove, QueryPlace, Reply};
use footfall_physics::{Body, Kind, ObjectId, Placement, Position, Profile, Rotation, State, Vec3};
use footfall_wire::{ToProto, pb, reply_to_domain};
use rand::{RngExt, SeedableRng};

use crate::Options;
use crate::audit::EMPTY_INSTANCE;
use crate::rng::ActorRng;
use crate::spawn_area::SpawnArea;
use crate::target::with_timeout;

/// Metres between two points of a route, at most.
pub(crate) const STRIDE: f32 = 1.5;
/// The routes of one spawn area, which its players share, and the strides that are tried for each.
const ROUTES: usize = 16;
const STRIDES: usize = 96;
/// Metres from its start within which the way back must end.
const BACK_WITHIN: f32 = 0.05;

/// Bodies on walkable ground. There is at least one.
pub(crate) type Route = Arc<[Body]>;

struct Runner {
    body: Body,
    heading: f32,
    points: Vec<Body>,
}

/// Sends bodies across a spawn area, turning them wherever a stride is stopped or cannot be taken back.
pub(crate) async fn routes_in(
    client: &Client,
    options: &Options,
    area: &SpawnArea,
) -> anyhow::Result<Vec<Route>> {
    let mut rng = ActorRng::seed_from_u64(options.seed);
    let object =
        Object::new(Profile::new(ObjectId(1), Kind::Player, State::WALKER), options.mover_setup);
    let ask = async |queries: Vec<Command>| bodies_after(client, options, queries).await;
    let stride = |from, to| QueryMove { object: object.clone(), from, to }.into();

    let place =
        |&spot| QueryPlace { object: object.clone(), placement: Placement::near(spot) }.into();
    let placed = ask(area.locale.spots.iter().take(ROUTES).map(place).collect()).await?;
    let start =
        |body: Body| Runner { body, heading: rng.random_range(0.0..360.0), points: vec![body] };
    let mut runners: Vec<_> = placed.into_iter().filter(Body::on_walkable).map(start).collect();
    anyhow::ensure!(!runners.is_empty(), "nobody can stand in {}", area.locale.landblock);
    for _ in 0..STRIDES {
        let ahead = |runner: &Runner| {
            let rotation = Rotation::from_heading(runner.heading);
            let to = runner.body.position.offset(rotation.rotate(Vec3::Y * STRIDE));
            stride(runner.body, Position { rotation, ..to })
        };
        let there = ask(runners.iter().map(ahead).collect()).await?;
        let back = runners.iter().zip(&there).map(|(runner, &it)| stride(it, runner.body.position));
        let back = ask(back.collect()).await?;
        for ((runner, there), back) in runners.iter_mut().zip(there).zip(back) {
            let away = |body: &Body| runner.body.position.displacement_to(&body.position).length();
            let is_clear =
                (STRIDE / 2.0..=STRIDE * 1.2).contains(&away(&there)) && away(&back) < BACK_WITHIN;
            if is_clear && there.on_walkable() && area.is_in_range(area.local(&there.position)) {
                runner.body = there;
                runner.points.push(there);
                runner.heading += rng.random_range(-15.0..15.0);
            } else {
                runner.heading = rng.random_range(0.0..360.0);
            }
        }
    }
    Ok(runners.into_iter().map(|runner| runner.points.into()).collect())
}

async fn bodies_after(
    client: &Client,
    options: &Options,
    queries: Vec<Command>,
) -> anyhow::Result<Vec<Body>> {
    let command = |query: &Command| pb::Command {
        instance: EMPTY_INSTANCE,
        action: Some(query.to_proto()),
        ..Default::default()
    };
    let replies = client.execute(queries.iter().map(command).collect());
    let replies = with_timeout(options.timeout(), replies).await.context("asking for routes")?;
    let body = |reply| match reply_to_domain(reply) {
        Ok(Reply::Resolution(resolution)) => Ok(resolution.body),
        Ok(_) => anyhow::bail!("asking for routes: a move was answered with no body"),
        Err(refusal) => anyhow::bail!("asking for routes: {}", refusal.message),
    };
    replies.iter().map(body).collect()
}
