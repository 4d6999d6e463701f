//! A tonic service that takes footfall's requests and grants every move, with no work done.

use std::net::SocketAddr;

use anyhow::Result;
use axum::extract::Request as HttpRequest;
use axum::routing::post;
use footfall_wire::pb::command::Action;
use footfall_wire::pb::footfall_service_server::SERVICE_NAME;
use footfall_wire::pb::{self, reply::Answer};
use tokio::net::TcpListener;
use tokio_stream::StreamExt;
use tonic::server::Grpc;
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Status, Streaming};
use tonic_prost::ProstCodec;
use tower::service_fn;

pub(crate) async fn start() -> Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    let streamed = async |http: HttpRequest| {
        Grpc::new(ProstCodec::default()).streaming(service_fn(stream), http).await
    };
    let unary = async |http: HttpRequest| {
        Grpc::new(ProstCodec::default()).unary(service_fn(lone_move), http).await
    };
    let routes = axum::Router::new()
        .route(&format!("/{SERVICE_NAME}/Stream"), post(streamed))
        .route(&format!("/{SERVICE_NAME}/Move"), post(unary));
    let server = footfall_server::transport().add_routes(routes.into());
    tokio::spawn(server.serve_with_incoming(TcpIncoming::from(listener).with_nodelay(Some(true))));
    Ok(address)
}

async fn stream(
    batches: Request<Streaming<pb::StreamRequest>>,
) -> Result<Response<impl tokio_stream::Stream<Item = Result<pb::StreamResponse, Status>>>, Status>
{
    Ok(Response::new(batches.into_inner().map(|batch| {
        let replies = batch?.commands.iter().map(reply).collect();
        Ok(pb::StreamResponse { epoch: 0, replies })
    })))
}

async fn lone_move(asked: Request<pb::MoveRequest>) -> Result<Response<pb::MoveResponse>, Status> {
    let result = asked.into_inner().command.and_then(|command| command.to).map(arrival);
    Ok(Response::new(pb::MoveResponse { result }))
}

fn reply(command: &pb::Command) -> pb::Reply {
    let to = match &command.action {
        Some(Action::Move(asked)) => asked.to,
        Some(Action::QueryMove(asked)) => asked.to,
        _ => None,
    };
    let answer = to.map_or(Answer::Done(pb::Done {}), |to| Answer::Resolution(arrival(to)));
    pb::Reply { id: command.id, answer: Some(answer) }
}

/// An answer of the size that a move over open ground gets.
fn arrival(to: pb::Position) -> pb::Resolution {
    let pb::Position { cell, origin, rotation } = to;
    let contact = pb::Contact { nz: 1.0, cell, walkable: true, ..Default::default() };
    pb::Resolution {
        outcome: pb::Outcome::Ok.into(),
        footing: pb::Footing::Walkable.into(),
        body: Some(pb::Body {
            cell,
            origin,
            rotation,
            contact: Some(contact),
            ..Default::default()
        }),
        ..Default::default()
    }
}
