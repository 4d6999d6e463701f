//! The parameters and the errors that the routes share.

use std::fmt::Display;
use std::sync::Arc;

use axum::http::StatusCode;
use footfall_engine::host::{InstanceId, World};
use serde::Deserialize;

use crate::Host;

/// A status, and the reason for it as plain text.
pub(crate) type HttpError = (StatusCode, String);

pub(crate) fn not_found(why: impl Display) -> HttpError {
    (StatusCode::NOT_FOUND, why.to_string())
}

pub(crate) fn bad_request(why: impl Display) -> HttpError {
    (StatusCode::BAD_REQUEST, why.to_string())
}

pub(crate) fn fault(why: impl Display) -> HttpError {
    (StatusCode::INTERNAL_SERVER_ERROR, why.to_string())
}

/// Where a request looks.
#[derive(Deserialize)]
pub(crate) struct WorldQuery {
    pub(crate) world: String,
    #[serde(default)]
    instance: u64,
}

impl WorldQuery {
    pub(crate) fn world(&self, host: &dyn Host) -> Result<Arc<World>, HttpError> {
        host.universe().world(&self.world).map_err(not_found)
    }

    pub(crate) fn instance(&self) -> InstanceId {
        InstanceId(self.instance)
    }
}

/// The parameter of a route that is about one thing.
#[derive(Deserialize)]
pub(crate) struct IdQuery {
    pub(crate) id: String,
}

/// The parameters of a route that has none of its own.
#[derive(Deserialize)]
pub(crate) struct NoQuery {}
