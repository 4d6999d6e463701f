//! Lets a call in or turns it away, before any of its messages is read.

use std::convert::Infallible;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, Request, Response};
use footfall_engine::host::Refusal;
use footfall_wire::pb::footfall_service_server::{FootfallServiceServer, SERVICE_NAME};
use tonic::Status;
use tonic::body::Body;
use tonic::codegen::{BoxFuture, Service as Tower};
use tonic::server::NamedService;

use super::permits::{CallKind, CallPermit, CallPermits};
use super::reader::{Arrived, MessageReader, ReadLimits, WaitLimit};
use super::{Service, status};
use crate::access::{Grant, Role};
use crate::state::State;

/// The header by which a caller says how long its work may wait before it is better shed.
const MAX_WAIT: &str = "x-footfall-max-wait-ms";
/// How far a stream that sheds nothing is read ahead: a few milliseconds of moves.
const READ_AHEAD_BYTES: usize = 256 << 10;
/// A game client's largest message: more moves than it can have saved up the time for.
const CLIENT_MESSAGE_BYTES: usize = 64 << 10;

/// The service behind its checks.
#[derive(Clone)]
pub(crate) struct AdmissionLayer {
    state: Arc<State>,
    permits: Arc<CallPermits>,
    service: FootfallServiceServer<Service>,
}

/// What admission has learnt of a call. It holds the call's permit for as long as it is kept.
#[derive(Clone)]
pub(super) struct Admitted {
    pub(super) grant: Arc<Grant>,
    pub(super) arrived: Arrived,
    /// `None` for a stream whose caller has asked for no shedding.
    pub(super) wait_limit: Option<WaitLimit>,
    _permit: Arc<CallPermit>,
}

impl AdmissionLayer {
    pub(crate) fn new(state: &Arc<State>) -> Self {
        let service =
            Service { state: state.clone(), grant: Arc::new(Grant::none()), admitted: None };
        Self {
            state: state.clone(),
            permits: Arc::new(CallPermits::new(&state.config.limits)),
            // The reader has a limit of its own.
            service: FootfallServiceServer::new(service).max_decoding_message_size(usize::MAX),
        }
    }

    fn admit(
        &self,
        request: Request<Body>,
        kind: CallKind,
    ) -> Result<(Request<Body>, Admitted), Status> {
        let state = &self.state;
        if state.stopping.is_cancelled() {
            return Err(status::stopping());
        }
        let (head, body) = request.into_parts();
        let refuse = |refusal| status::counted(state, refusal);
        let grant =
            state.tokens.identify(&head.headers).map_err(|why| status::bad_token(state, why))?;
        let max_wait = max_wait(&head.headers).map_err(refuse)?;
        let _permit = Arc::new(self.permits.take(kind, &grant).map_err(refuse)?);
        let message = match grant.role {
            Role::Client(_) => ("a game client's message_bytes", CLIENT_MESSAGE_BYTES),
            Role::Server | Role::Viewer => ("message_bytes", state.config.limits.message_bytes),
        };
        // A wait is seen only once the batch has been read.
        let read_ahead_bytes = if max_wait.is_some() { message.1 } else { READ_AHEAD_BYTES };
        let wait_limit = wait_limit(state, kind, max_wait);
        let limits = ReadLimits {
            message,
            read_ahead_bytes,
            wait_limit: wait_limit.filter(|_| kind == CallKind::Call),
        };
        let reader = MessageReader::new(state.clone(), head.uri.clone(), body, limits);
        let admitted = Admitted { grant, arrived: reader.arrived.clone(), wait_limit, _permit };
        Ok((Request::from_parts(head, Body::new(reader)), admitted))
    }
}

/// The caller's limit on a wait, or for a unary call the operator's, unless the caller's is tighter.
fn wait_limit(state: &State, kind: CallKind, max_wait: Option<Duration>) -> Option<WaitLimit> {
    let most = Duration::from_millis(state.config.limits.call_wait_ms.get().into());
    let configured = (kind == CallKind::Call).then_some(WaitLimit { name: "call_wait_ms", most });
    let asked = max_wait.map(|most| WaitLimit { name: MAX_WAIT, most });
    configured.into_iter().chain(asked).min_by_key(|wait_limit| wait_limit.most)
}

fn max_wait(headers: &HeaderMap) -> Result<Option<Duration>, Refusal> {
    let Some(value) = headers.get(MAX_WAIT) else { return Ok(None) };
    match value.to_str().ok().and_then(|text| text.parse().ok()) {
        Some(milliseconds @ 1..) => Ok(Some(Duration::from_millis(milliseconds))),
        _ => Err(Refusal::invalid(MAX_WAIT, "must be a whole number above 0")),
    }
}

impl NamedService for AdmissionLayer {
    const NAME: &'static str = SERVICE_NAME;
}

impl Tower<Request<Body>> for AdmissionLayer {
    type Response = Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<Response<Body>, Infallible>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        let (began, kind) = (Instant::now(), CallKind::of(request.uri().path()));
        let admitted = self.admit(request, kind);
        let (state, mut service) = (self.state.clone(), self.service.clone());
        Box::pin(async move {
            let on_time = admitted.and_then(|(mut request, admitted)| {
                if let (CallKind::Call, Some(wait_limit)) = (kind, admitted.wait_limit) {
                    wait_limit.check(&state, began)?;
                }
                request.extensions_mut().insert(admitted);
                Ok(request)
            });
            match on_time {
                Ok(request) => service.call(request).await,
                Err(status) => Ok(status.into_http()),
            }
        })
    }
}
