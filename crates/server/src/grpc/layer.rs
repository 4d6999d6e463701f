//! Lets a call in or turns it away, before any of its messages is read.

use std::convert::Infallible;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, Request, Response};
use bytes::Bytes;
use footfall_engine::host::Refusal;
use footfall_wire::pb::footfall_service_server::{FootfallServiceServer, SERVICE_NAME};
use http_body_util::BodyExt;
use tonic::Status;
use tonic::body::Body;
use tonic::codec::CompressionEncoding;
use tonic::codegen::{BoxFuture, Service as Tower};
use tonic::server::NamedService;

use super::reader::{LastMessage, MessageReader, ReadLimits, WaitLimit};
use super::{Methods, status};
use crate::admission::{
    ByteAccount, CallKind, CallPermit, CallPermits, Caller, Charge, Grant, Role,
};
use crate::execution::{MAX_RESPONSE, STOCK_CLIENT_BYTES};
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
    service: FootfallServiceServer<Methods>,
}

/// What admission has learnt of a call. It holds the call's permit for as long as it is kept.
#[derive(Clone)]
pub(super) struct Admitted {
    pub(super) grant: Arc<Grant>,
    pub(super) caller: Caller,
    pub(super) last_message: LastMessage,
    /// The largest response that its caller can receive.
    pub(super) response_bytes: usize,
    /// `None` for a stream whose caller has asked for no shedding.
    pub(super) wait_limit: Option<WaitLimit>,
    _permit: Arc<CallPermit>,
}

impl AdmissionLayer {
    pub(crate) fn new(state: &Arc<State>) -> Self {
        let service = FootfallServiceServer::new(Methods(state.clone()));
        Self {
            state: state.clone(),
            permits: Arc::new(CallPermits::new(&state.config.limits)),
            // The reader has a limit of its own, and unpacks what is compressed.
            service: service
                .max_decoding_message_size(usize::MAX)
                .accept_compressed(CompressionEncoding::Gzip),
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
        let max_wait = number(&head.headers, MAX_WAIT).map_err(refuse)?.map(Duration::from_millis);
        let asked_bytes = number(&head.headers, MAX_RESPONSE).map_err(refuse)?.unwrap_or(0);
        let response_bytes =
            usize::try_from(asked_bytes).unwrap_or(usize::MAX).max(STOCK_CLIENT_BYTES);
        let caller = head.extensions.get::<Caller>().cloned();
        let caller = caller.ok_or_else(|| Status::internal("the call came by no connection"))?;
        let _permit = Arc::new(self.permits.take(kind, &grant).map_err(refuse)?);
        let message = match grant.role {
            Role::Client(_) => ("a game client's message_bytes", CLIENT_MESSAGE_BYTES),
            Role::Server | Role::Viewer { .. } => {
                ("message_bytes", state.config.limits.message_bytes)
            }
        };
        // A wait is seen only once the batch has been read.
        let read_ahead_bytes = if max_wait.is_some() { message.1 } else { READ_AHEAD_BYTES };
        let wait_limit = wait_limit(state, kind, max_wait);
        let limits = ReadLimits {
            message,
            read_ahead_bytes,
            wait_limit: wait_limit.filter(|_| kind == CallKind::Call),
        };
        let reader = MessageReader::new(
            state.clone(),
            head.uri.clone(),
            body,
            limits,
            caller.requests.clone(),
        );
        let admitted = Admitted {
            grant,
            caller,
            last_message: reader.last_message.clone(),
            response_bytes,
            wait_limit,
            _permit,
        };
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

fn number(headers: &HeaderMap, name: &str) -> Result<Option<u64>, Refusal> {
    let Some(value) = headers.get(name) else { return Ok(None) };
    match value.to_str().ok().and_then(|text| text.parse().ok()) {
        Some(number @ 1..) => Ok(Some(number)),
        _ => Err(Refusal::invalid(name, "must be a whole number above 0")),
    }
}

/// Counts the bytes of a response against its caller until the connection has sent them.
fn charged(body: Body, account: ByteAccount) -> Body {
    struct Charged {
        bytes: Bytes,
        _charge: Charge,
    }
    impl AsRef<[u8]> for Charged {
        fn as_ref(&self) -> &[u8] {
            &self.bytes
        }
    }
    let charge = move |bytes: Bytes| {
        Bytes::from_owner(Charged { _charge: account.charge(bytes.len()), bytes })
    };
    Body::new(body.map_frame(move |frame| frame.map_data(&charge)))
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
                let account = admitted.caller.responses.clone();
                request.extensions_mut().insert(admitted);
                Ok((request, account))
            });
            match on_time {
                Ok((request, account)) => {
                    Ok(service.call(request).await?.map(|body| charged(body, account)))
                }
                Err(status) => Ok(status.into_http()),
            }
        })
    }
}
