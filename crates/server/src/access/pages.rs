//! Who may see which page. A page is closed unless it is listed here as public.

use std::sync::Arc;

use axum::extract::{self, Query, Request};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::Need;
use crate::state::State;

#[derive(Deserialize)]
struct PageQuery {
    world: Option<String>,
}

/// Those that name no world and no player: the probes, the metrics and the map's own files.
fn is_public(path: &str) -> bool {
    matches!(path, "/healthz" | "/readyz" | "/metrics") || footfall_map::is_page_file(path)
}

pub(crate) async fn admit_to_page(
    extract::State(state): extract::State<Arc<State>>,
    mut request: Request,
    next: Next,
) -> Response {
    if is_public(request.uri().path()) {
        return next.run(request).await;
    }
    let grant = match state.tokens.identify(request.headers()) {
        Ok(grant) => grant,
        Err(bad_token) => {
            state.metrics.admission.bad_tokens.increment(1);
            let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
            return (StatusCode::UNAUTHORIZED, challenge, bad_token.to_string()).into_response();
        }
    };
    let world = match Query::<PageQuery>::try_from_uri(request.uri()) {
        Ok(Query(PageQuery { world })) => world,
        Err(rejection) => return rejection.into_response(),
    };
    let in_reach = world.map_or(Ok(()), |world| grant.require_world(&world));
    if let Err(refusal) = grant.require(Need::Look).and(in_reach) {
        state.metrics.refused(footfall_wire::pb::Reason::Denied);
        return (StatusCode::FORBIDDEN, refusal.to_string()).into_response();
    }
    let visible = footfall_map::Visible(Arc::new(move |world| grant.reaches(world)));
    request.extensions_mut().insert(visible);
    next.run(request).await
}
