//! The HTTP pages.

mod admission;
mod status;

use std::sync::Arc;

use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Router, extract, middleware};
use footfall_capture::store::Captures;
use footfall_engine::host::Universe;
use footfall_map::WorldStatus;
use footfall_physics::ObjectId;
use footfall_physics::records::Source;
use footfall_record::Record;

use self::admission::admit_to_page;
use crate::state::{State, off_the_reactor};

pub(crate) fn router(state: Arc<State>) -> Router {
    Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(readiness))
        .route("/metrics", get(metrics))
        .with_state(state.clone())
        .merge(footfall_map::page_routes())
        .merge(footfall_map::data_routes(state.clone()))
        .layer(middleware::from_fn_with_state(state, admit_to_page))
}

impl footfall_map::Host for State {
    fn universe(&self) -> &Universe {
        &self.worlds.universe
    }

    fn source(&self) -> Arc<dyn Source> {
        self.data.source.clone()
    }

    fn captures(&self) -> &Captures {
        &self.captures
    }

    fn record(&self) -> &Record {
        &self.record
    }

    fn status(&self, world: &str) -> WorldStatus {
        status::of(self, world)
    }

    fn name_of(&self, world: &str, player: ObjectId) -> Option<String> {
        Some(self.worlds.get(world).ok()?.intake.name_of(player)?.to_string())
    }
}

async fn readiness(state: extract::State<Arc<State>>) -> impl IntoResponse {
    if state.unready.is_cancelled() {
        (StatusCode::SERVICE_UNAVAILABLE, "stopping\n")
    } else {
        (StatusCode::OK, "ready\n")
    }
}

async fn metrics(state: extract::State<Arc<State>>) -> impl IntoResponse {
    let admission = &state.metrics.admission;
    admission.jobs.set(state.scheduler.jobs() as f64);
    admission
        .buffered
        .iter()
        .zip(state.bytes.used())
        .for_each(|(gauge, used)| gauge.set(used as f64));
    let worlds = state.worlds.all();
    let connected =
        worlds.iter().filter(|it| it.intake.is_kept() && it.game_servers.are_connected());
    state.metrics.record.set(&state.record, connected.count());
    let text = off_the_reactor(|| state.metrics.render(&state.worlds.universe.stats()));
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
}
