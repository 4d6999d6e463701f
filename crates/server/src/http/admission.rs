//! Who may see which page. A page is closed unless it is listed here as public.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{self, Query, Request};
use axum::http::uri::Authority;
use axum::http::{Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use crate::admission::Need;
use crate::config::Config;
use crate::state::State;

#[derive(Deserialize)]
struct PageQuery {
    world: Option<String>,
}

/// Those that name no world and no player: the probes, the metrics and the pages' own files.
fn is_public(path: &str) -> bool {
    matches!(path, "/healthz" | "/readyz" | "/metrics") || footfall_map::is_page_file(path)
}

/// Whether a request names this server as its operator does. A web page can have its own host name
/// resolve to this machine, and then read whatever needs no token. It cannot do so with an address.
fn is_meant_for(config: &Config, request: &Request) -> bool {
    let in_header =
        request.headers().get(header::HOST).map(|it| Authority::try_from(it.as_bytes()));
    // HTTP/2 has it in the address.
    let Some(named) = request.uri().authority().cloned().map(Ok).or(in_header) else { return true };
    let Ok(named) = named else { return false };
    let (host, own) =
        (named.host().trim_end_matches('.'), config.http.rsplit_once(':').unwrap_or_default().0);
    let mut names = config.access.hosts.iter().map(String::as_str).chain(["localhost", own]);
    host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || names.any(|name| name.eq_ignore_ascii_case(host))
}

/// Whether a browser says so. Behind a proxy the `Host` may not be the one that the browser knows.
fn is_from_another_site(request: &Request) -> bool {
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    match (text("sec-fetch-site"), text("origin")) {
        (Some(site), _) => site != "same-origin",
        (None, Some(origin)) => origin.split_once("://").map(|(_, host)| host) != text("host"),
        (None, None) => false,
    }
}

pub(super) async fn admit_to_page(
    extract::State(state): extract::State<Arc<State>>,
    mut request: Request,
    next: Next,
) -> Response {
    if is_public(request.uri().path()) {
        return next.run(request).await;
    }
    if state.tokens.is_open() && !is_meant_for(&state.config, &request) {
        state.metrics.refused(footfall_wire::pb::Reason::Denied);
        let why = "this server does not answer to that host name; use its address, or add the name to access.hosts";
        return (StatusCode::FORBIDDEN, why).into_response();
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
    if request.method() != Method::GET && is_from_another_site(&request) {
        state.metrics.refused(footfall_wire::pb::Reason::Denied);
        return (StatusCode::FORBIDDEN, "a change cannot be made from another site")
            .into_response();
    }
    let reviewer = grant.require(Need::Review).is_ok().then(|| grant.name.clone());
    let may_see = Arc::new(move |world: &str| grant.reaches(world));
    request.extensions_mut().insert(footfall_map::Caller { may_see, reviewer });
    next.run(request).await
}
