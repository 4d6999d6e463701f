//! A server that misbehaves: a real one, behind a proxy that changes or delays its answers to moves.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use footfall_wire::pb::command::Action;
use footfall_wire::pb::footfall_service_client::FootfallServiceClient;
use footfall_wire::pb::reply::Answer;
use footfall_wire::pb::{self, StreamRequest};
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio_stream::StreamExt;
use tonic::codegen::http;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Channel, Server};
use tonic::{Request, Response, Streaming};
use tower::{ServiceExt, service_fn};

/// Is given each answer on a stream that has carried a move, and says how long to hold it back.
type AlterAnswer = dyn FnMut(&mut pb::Resolution) -> Duration + Send;

#[derive(Clone)]
pub(crate) struct FaultyProxy {
    pub(crate) address: SocketAddr,
    /// Every command that has passed on a stream.
    pub(crate) commands: Arc<Mutex<Vec<Action>>>,
    alter: Arc<Mutex<AlterAnswer>>,
    upstream: Channel,
}

impl FaultyProxy {
    pub(crate) async fn before(
        server: &footfall_server::Server,
        alter: impl FnMut(&mut pb::Resolution) -> Duration + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let upstream = Channel::from_shared(format!("http://{}", server.grpc_address())).unwrap();
        let proxy = Self {
            address: listener.local_addr().unwrap(),
            commands: Arc::default(),
            alter: Arc::new(Mutex::new(alter)),
            upstream: upstream.connect_lazy(),
        };
        let own = proxy.clone();
        let service = service_fn(move |request| own.clone().route(request));
        let connections = TcpIncoming::from(listener).with_nodelay(Some(true));
        tokio::spawn(Server::builder().serve_with_incoming(service, connections));
        proxy
    }

    async fn route(
        self,
        request: http::Request<tonic::body::Body>,
    ) -> Result<http::Response<tonic::body::Body>, tonic::transport::Error> {
        if !request.uri().path().ends_with("/Stream") {
            return self.upstream.oneshot(request).await;
        }
        let relay = service_fn(move |request: Request<Streaming<StreamRequest>>| {
            let (own, has_moved) = (self.clone(), Arc::new(Mutex::new(false)));
            let (commands, seen) = (own.commands.clone(), has_moved.clone());
            let batches = request.into_inner().map_while(Result::ok).map(move |batch| {
                for action in batch.commands.iter().filter_map(|command| command.action.clone()) {
                    *seen.lock() |= matches!(action, Action::Move(_));
                    commands.lock().push(action);
                }
                batch
            });
            async move {
                let mut upstream = FootfallServiceClient::new(own.upstream.clone());
                let responses = upstream.stream(batches).await?.into_inner();
                Ok(Response::new(responses.then(move |r| own.clone().pass(r, *has_moved.lock()))))
            }
        });
        let mut grpc = tonic::server::Grpc::new(tonic_prost::ProstCodec::default());
        Ok(grpc.streaming(relay, request).await)
    }

    async fn pass(
        self,
        response: tonic::Result<pb::StreamResponse>,
        has_moved: bool,
    ) -> tonic::Result<pb::StreamResponse> {
        let (mut response, mut delay) = (response?, Duration::ZERO);
        for reply in response.replies.iter_mut().filter(|_| has_moved) {
            if let Some(Answer::Resolution(resolution)) = &mut reply.answer {
                delay += self.alter.lock()(resolution);
            }
        }
        if !delay.is_zero() {
            tokio::time::sleep(delay).await;
        }
        Ok(response)
    }
}
