//! Refusals as gRPC statuses.

use std::collections::HashMap;

use footfall_wire::pb::{Reason, Refusal};
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

/// The status of a refused call. Its standard details carry the reason and the field.
pub(super) fn of(refusal: &Refusal) -> Status {
    let code = match refusal.reason() {
        Reason::Invalid => Code::InvalidArgument,
        Reason::UnknownObject | Reason::UnknownWorld => Code::NotFound,
        Reason::DuplicateObject | Reason::DuplicateWorld => Code::AlreadyExists,
        Reason::Limit => Code::ResourceExhausted,
        Reason::Hole => Code::DataLoss,
        _ => Code::Internal,
    };
    let field = HashMap::from([("field".to_owned(), refusal.field.clone())]);
    let details = ErrorDetails::with_error_info(refusal.reason().as_str_name(), "footfall", field);
    Status::with_error_details(code, &refusal.message, details)
}

pub(super) fn stopping() -> Status {
    Status::unavailable("footfall is stopping")
}
