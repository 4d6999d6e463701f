//! What can go wrong.

use crate::proto;

/// A call that did not get the answer it asked for.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No connection could be made.
    #[error("cannot reach footfall at {address}: {cause}")]
    #[non_exhaustive]
    Connect {
        /// The address as it was given.
        address: String,
        /// Why not.
        cause: String,
    },
    /// The command was refused, and changed nothing.
    #[error("{}", .0.message)]
    Refused(proto::Refusal),
    /// The whole call or stream failed.
    #[error("{} ({:?}){}", .0.message(), .0.code(), hint(.0))]
    Status(Box<tonic::Status>),
    /// The stream has ended.
    #[error("the stream has ended")]
    Closed,
    /// A [`Link`](crate::Link) lost its stream, and a batch with it. It reconnects on its next use.
    #[error("the link was interrupted: {0}")]
    Interrupted(Box<Error>),
    /// The server's reply does not answer what was asked.
    #[error("the server's reply does not fit the command")]
    UnexpectedReply,
}

impl From<tonic::Status> for Error {
    fn from(status: tonic::Status) -> Self {
        Self::Status(Box::new(status))
    }
}

/// tonic says little of a connection that fails once it is open, as one does that lacks TLS.
fn hint(status: &tonic::Status) -> &'static str {
    let is_the_connections = std::error::Error::source(status).is_some()
        && matches!(status.code(), tonic::Code::Unknown | tonic::Code::Internal);
    match is_the_connections {
        true => "; the connection broke, as it does at once if only the server uses TLS",
        false => "",
    }
}
