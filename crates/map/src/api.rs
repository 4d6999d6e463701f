//! The routes under `/map/api/`. All but `worlds` are about the one world named by `?world=`.

use std::sync::Arc;

use axum::extract::Query;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use axum::{Extension, Json, Router};
use footfall_engine::host::World;
use footfall_explain::words::AsText;
use footfall_physics::LandblockId;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use crate::drawing::LandblockDrawing;
use crate::request::{HttpError, WorldQuery, fault, not_found};
use crate::{Host, Visible, objects, violations};

/// Requests worked on at once. Others wait, so that watchers cannot take every core from the moves.
const AT_ONCE: usize = 2;

/// The data that the page asks for, all under `/map/api/`.
pub fn data_routes(host: Arc<dyn Host>) -> Router {
    let routes = Routes { host: Arc::clone(&host), permits: Arc::new(Semaphore::new(AT_ONCE)) };
    Router::new()
        .route("/map/api/worlds", get(async move |visible| worlds(&*host, visible)))
        .route("/map/api/landblock", routes.get(landblock))
        .route("/map/api/places", routes.get(objects::places))
        .route("/map/api/objects", routes.get(objects::within))
        .route("/map/api/object", routes.get(objects::describe))
        .route("/map/api/search", routes.get(objects::search))
        .route("/map/api/violations", routes.get(violations::recent))
        .route("/map/api/violation", routes.get(violations::explain))
}

struct Routes {
    host: Arc<dyn Host>,
    permits: Arc<Semaphore>,
}

impl Routes {
    /// Runs `work` off the reactor, since it takes locks and reads files. `W` and `P` are each read
    /// from the whole query string.
    fn get<W, P, T>(&self, work: fn(&dyn Host, W, P) -> Result<T, HttpError>) -> MethodRouter
    where
        W: DeserializeOwned + Send + 'static,
        P: DeserializeOwned + Send + 'static,
        T: Serialize + 'static,
    {
        let (host, permits) = (Arc::clone(&self.host), Arc::clone(&self.permits));
        get(async move |Query(world_query): Query<W>, Query(parameters): Query<P>| {
            let permit = permits.acquire_owned().await.map_err(fault)?;
            let answer = move || {
                let _permit = permit;
                serde_json::to_vec(&work(&*host, world_query, parameters)?).map_err(fault)
            };
            let json = tokio::task::spawn_blocking(answer).await.map_err(fault)??;
            let headers =
                [(header::CONTENT_TYPE, "application/json"), (header::CACHE_CONTROL, "no-store")];
            Ok::<_, HttpError>((headers, json).into_response())
        })
    }
}

#[derive(Serialize)]
struct ListedWorld {
    name: String,
    /// As text, since a script's numbers do not hold 64 bits.
    instances: Vec<AsText<u64>>,
}

fn worlds(host: &dyn Host, visible: Option<Extension<Visible>>) -> Response {
    let is_visible = |world: &Arc<World>| visible.as_ref().is_none_or(|can| can.0.0(world.name()));
    let listed = |world: Arc<World>| ListedWorld {
        name: world.name().to_owned(),
        instances: world.instance_ids().into_iter().map(|id| AsText(id.0)).collect(),
    };
    let all = host.universe().worlds().into_iter().filter(is_visible).map(listed);
    ([(header::CACHE_CONTROL, "no-store")], Json(all.collect::<Vec<_>>())).into_response()
}

#[derive(Deserialize)]
struct LandblockQuery {
    x: i32,
    y: i32,
}

fn landblock(
    host: &dyn Host,
    at: WorldQuery,
    square: LandblockQuery,
) -> Result<LandblockDrawing, HttpError> {
    let id = LandblockId::new(square.x, square.y).ok_or_else(|| not_found("it is off the map"))?;
    Ok(LandblockDrawing::of(at.world(host)?.atlas(), id))
}
