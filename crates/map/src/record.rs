//! The record, as the console asks for it.

use axum::http::StatusCode;
use footfall_engine::host::Check;
use footfall_proto::v1 as pb;
use footfall_record::{RecordError, SCORE_RULE};
use serde::Serialize;

use crate::Host;
use crate::request::{HttpError, WorldQuery, bad_request, not_found};
use crate::violations::{Explained, explained};

fn refused(error: RecordError) -> HttpError {
    match error {
        RecordError::Invalid { .. } => bad_request(error),
        RecordError::UnknownIncident(_) => {
            not_found("this world has no such incident, or no longer keeps it")
        }
        _ => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()),
    }
}

/// Defines the routes that only hand a request to the method of `Record` that they are named after.
macro_rules! questions {
    ($($name:ident($asked:ident) -> $told:ident;)*) => {$(
        pub(crate) fn $name(host: &dyn Host, _: WorldQuery, asked: pb::$asked) -> Result<pb::$told, HttpError> {
            host.record().$name(&asked).map_err(refused)
        }
    )*};
}

questions! {
    places(ListPlacesRequest) -> ListPlacesResponse;
    incident(GetIncidentRequest) -> GetIncidentResponse;
    readiness(GetReadinessRequest) -> GetReadinessResponse;
}

#[derive(Serialize)]
pub(crate) struct Ranking {
    players: Vec<pb::RecordedPlayer>,
    score_rule: &'static str,
}

pub(crate) fn players(
    host: &dyn Host,
    _: WorldQuery,
    asked: pb::ListPlayersRequest,
) -> Result<Ranking, HttpError> {
    let players = host.record().players(&asked).map_err(refused)?.players;
    Ok(Ranking { players, score_rule: SCORE_RULE })
}

#[derive(Serialize)]
pub(crate) struct Incidents {
    incidents: Vec<pb::Incident>,
    /// Those that the list can be filtered by.
    checks: Vec<&'static str>,
}

pub(crate) fn incidents(
    host: &dyn Host,
    _: WorldQuery,
    asked: pb::ListIncidentsRequest,
) -> Result<Incidents, HttpError> {
    let incidents = host.record().incidents(&asked).map_err(refused)?.incidents;
    Ok(Incidents { incidents, checks: Check::ALL.into_iter().map(Check::name).collect() })
}

/// Replays an incident's pinned capture, or else the first that is still kept.
pub(crate) fn evidence(
    host: &dyn Host,
    _: WorldQuery,
    asked: pb::GetIncidentRequest,
) -> Result<Explained, HttpError> {
    let incident = host.record().incident(&asked).map_err(refused)?.incident.unwrap_or_default();
    let kept = || incident.captures.iter().find_map(|id| host.captures().whole(id).ok());
    let why = match incident.rejects {
        0 => "only a rejected report is captured, and these were only suspect",
        _ => "none of its captures is kept any more",
    };
    let bytes = host.record().pinned_capture(&asked).map_err(refused)?.or_else(kept);
    explained(host, &format!("incident {}", asked.id), bytes.ok_or_else(|| not_found(why))?)
}

pub(crate) fn review(
    host: &dyn Host,
    reviewer: &str,
    asked: &pb::ReviewIncidentRequest,
) -> Result<pb::ReviewIncidentResponse, HttpError> {
    host.record().review(asked, reviewer, &|id| host.captures().whole(id).ok()).map_err(refused)
}
