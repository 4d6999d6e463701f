//! The routes under `/map/api/`. All but `worlds` are about the one world named by `?world=`.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Extension, Json, Router};
use footfall_engine::host::{InstanceId, World};
use footfall_explain::words::AsText;
use footfall_physics::{Kind, LandblockId};
use footfall_proto::v1::ReviewIncidentRequest;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use crate::drawing::LandblockDrawing;
use crate::request::{HttpError, WorldQuery, fault, not_found};
use crate::{Caller, Host, WorldStatus, objects, record, search, violations};

/// Requests worked on at once. Others wait, so that watchers cannot take every core from the moves.
const AT_ONCE: usize = 2;

/// The data that the pages ask for, all under `/map/api/`.
pub fn data_routes(host: Arc<dyn Host>) -> Router {
    let routes = Routes { host, permits: Arc::new(Semaphore::new(AT_ONCE)) };
    Router::new()
        .route("/map/api/worlds", get(list_worlds))
        .route("/map/api/status", get(status))
        .route("/map/api/landblock", off_the_reactor(landblock))
        .route("/map/api/places", off_the_reactor(objects::places))
        .route("/map/api/objects", off_the_reactor(objects::within))
        .route("/map/api/object", off_the_reactor(objects::describe))
        .route("/map/api/search", off_the_reactor(search::search))
        .route("/map/api/violations", off_the_reactor(violations::recent))
        .route("/map/api/violation", off_the_reactor(violations::explain))
        .route("/map/api/record/players", off_the_reactor(record::players))
        .route("/map/api/record/places", off_the_reactor(record::places))
        .route("/map/api/record/incidents", off_the_reactor(record::incidents))
        .route("/map/api/record/incident", off_the_reactor(record::incident))
        .route("/map/api/record/evidence", off_the_reactor(record::evidence))
        .route("/map/api/record/readiness", off_the_reactor(record::readiness))
        .route("/map/api/record/review", post(review))
        .with_state(routes)
}

#[derive(Clone)]
struct Routes {
    host: Arc<dyn Host>,
    permits: Arc<Semaphore>,
}

impl Routes {
    /// Runs `work` off the reactor, since it takes locks and reads files.
    async fn answer<T: Serialize>(
        self,
        work: impl FnOnce(&dyn Host) -> Result<T, HttpError> + Send + 'static,
    ) -> Result<Response, HttpError> {
        let permit = self.permits.acquire_owned().await.map_err(fault)?;
        let answer = move || (json(&work(&*self.host)?), permit).0;
        tokio::task::spawn_blocking(answer).await.map_err(fault)?
    }
}

fn json(answer: &impl Serialize) -> Result<Response, HttpError> {
    let headers = [(header::CONTENT_TYPE, "application/json"), (header::CACHE_CONTROL, "no-store")];
    Ok((headers, serde_json::to_vec(answer).map_err(fault)?).into_response())
}

/// A route whose world and whose own parameters `P` are each read from the whole query string.
fn off_the_reactor<P, T>(
    work: fn(&dyn Host, WorldQuery, P) -> Result<T, HttpError>,
) -> MethodRouter<Routes>
where
    P: DeserializeOwned + Send + 'static,
    T: Serialize + 'static,
{
    get(async move |State(routes): State<Routes>, Query(world), Query(parameters)| {
        routes.answer(move |host| work(host, world, parameters)).await
    })
}

async fn list_worlds(
    State(routes): State<Routes>,
    Extension(caller): Extension<Caller>,
) -> Result<Response, HttpError> {
    routes.answer(move |host| Ok(worlds(host, &caller))).await
}

/// It waits behind no other request, since a page takes its silence for a server that hangs.
async fn status(
    State(routes): State<Routes>,
    Extension(caller): Extension<Caller>,
    Query(at): Query<WorldQuery>,
) -> Result<Response, HttpError> {
    json(&Status { world: routes.host.status(&at.world), may_review: caller.reviewer.is_some() })
}

/// Another site's page cannot send JSON here without asking first, and is never told that it may.
async fn review(
    State(routes): State<Routes>,
    Extension(caller): Extension<Caller>,
    Query(at): Query<WorldQuery>,
    Json(asked): Json<ReviewIncidentRequest>,
) -> Result<Response, HttpError> {
    let denied = || (StatusCode::FORBIDDEN, "only a moderator may review an incident".to_owned());
    let (reviewer, asked) =
        (caller.reviewer.ok_or_else(denied)?, ReviewIncidentRequest { world: at.world, ..asked });
    routes.answer(move |host| record::review(host, &reviewer, &asked)).await
}

#[derive(Serialize)]
struct ListedWorld {
    name: String,
    /// As text, since a script's numbers do not hold 64 bits. The one with the most players is first.
    instances: Vec<AsText<u64>>,
    /// How many are online.
    players: usize,
    /// Whether the record has anything of it.
    is_recorded: bool,
}

/// Those that exist, and those that only the record still has.
fn worlds(host: &dyn Host, caller: &Caller) -> Vec<ListedWorld> {
    let recorded = host.record().worlds().unwrap_or_default();
    let existing = host.universe().worlds().into_iter().map(|world| world.name().to_owned());
    let names: BTreeSet<_> = existing.chain(recorded.iter().cloned()).collect();
    let listed = |name: String| {
        let mut instances = host.universe().world(&name).map_or(Vec::new(), |it| players_in(&it));
        instances.sort_by_key(|&(_, players)| Reverse(players));
        ListedWorld {
            players: instances.iter().map(|&(_, players)| players).sum(),
            instances: instances.into_iter().map(|(id, _)| AsText(id)).collect(),
            is_recorded: recorded.contains(&name),
            name,
        }
    };
    names.into_iter().filter(|name| (caller.may_see)(name)).map(listed).collect()
}

/// Each instance, and how many players it has.
fn players_in(world: &World) -> Vec<(u64, usize)> {
    let count = |instance: InstanceId| {
        let mut players = 0;
        world.look(
            instance,
            |_| true,
            |it, _| players += usize::from(it.profile().kind == Kind::Player),
        );
        (instance.0, players)
    };
    world.instance_ids().into_iter().map(count).collect()
}

#[derive(Serialize)]
struct Status {
    #[serde(flatten)]
    world: WorldStatus,
    may_review: bool,
}

#[derive(Deserialize)]
struct LandblockQuery {
    x: i32,
    y: i32,
}

fn landblock(
    host: &dyn Host,
    _: WorldQuery,
    square: LandblockQuery,
) -> Result<LandblockDrawing, HttpError> {
    let id = LandblockId::new(square.x, square.y).ok_or_else(|| not_found("it is off the map"))?;
    Ok(LandblockDrawing::of(host.universe().atlas(), id))
}
