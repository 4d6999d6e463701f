//! Refusals as gRPC statuses.

use std::collections::HashMap;

use footfall_wire::ToProto;
use footfall_wire::pb::{Reason, Refusal};
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

use crate::admission::BadToken;
use crate::state::State;

/// The status of a refused call. Its standard details carry the reason and the field.
pub(super) fn of(refusal: &Refusal) -> Status {
    let code = match refusal.reason() {
        Reason::Invalid => Code::InvalidArgument,
        Reason::UnknownObject | Reason::UnknownWorld => Code::NotFound,
        Reason::DuplicateObject | Reason::DuplicateWorld => Code::AlreadyExists,
        Reason::Limit => Code::ResourceExhausted,
        Reason::Denied => Code::PermissionDenied,
        Reason::Hole => Code::DataLoss,
        _ => Code::Internal,
    };
    let field = HashMap::from([("field".to_owned(), refusal.field.clone())]);
    let details = ErrorDetails::with_error_info(refusal.reason().as_str_name(), "footfall", field);
    Status::with_error_details(code, &refusal.message, details)
}

/// Counts the refusal of a whole call, and makes it a status.
pub(super) fn counted(state: &State, refusal: footfall_engine::host::Refusal) -> Status {
    let refusal = refusal.to_proto();
    state.metrics.refused(refusal.reason());
    of(&refusal)
}

pub(super) fn bad_token(state: &State, why: BadToken) -> Status {
    state.metrics.admission.bad_tokens.increment(1);
    Status::unauthenticated(why.to_string())
}

pub(super) fn stopping() -> Status {
    Status::unavailable("footfall is stopping")
}

/// For a call that panicked.
pub(super) fn failed() -> Status {
    Status::internal("footfall failed on this call; its log has the details")
}
