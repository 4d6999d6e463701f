//! The sizes of messages, as a client with gRPC's usual settings meets them.

use footfall_builder::builtin::VILLAGE;
use footfall_client::{Call, proto};
use proto::footfall_service_client::FootfallServiceClient;
use tonic::codec::CompressionEncoding;

use crate::harness::*;

fn execute(commands: Vec<proto::Command>) -> proto::ExecuteRequest {
    proto::ExecuteRequest { world: String::new(), commands }
}

#[tokio::test]
async fn a_stream_sends_large_replies_in_several_responses() {
    let service = Service::start().await;
    let policy = proto::Policy { exempt_players: (1..=100_000).collect(), ..Default::default() };
    service.client.call(proto::SetPolicy { policy: Some(policy) }).await.unwrap();
    let mut commands = vec![proto::QueryStatics { landblock: VILLAGE.raw() }.into_command(); 130];
    commands.extend(vec![proto::GetPolicy {}.into_command(); 10]);
    let batches = tokio_stream::once(proto::StreamRequest { world: String::new(), commands });
    let mut stubs = FootfallServiceClient::new(service.channel().await);
    let (mut responses, mut answers) = (stubs.stream(batches).await.unwrap().into_inner(), 0);
    while let Some(response) = soon(responses.message()).await.unwrap() {
        let is_answer =
            |reply: &&proto::Reply| !matches!(reply.answer, Some(proto::reply::Answer::Refusal(_)));
        answers += response.replies.iter().filter(is_answer).count();
    }
    assert_eq!(answers, 140);
}

#[tokio::test]
async fn a_move_whose_reply_would_not_fit_is_refused_and_not_made() {
    let service = Service::start().await;
    enter(&service.client, PLAYER, road(0.0)).await;
    let spot = |id: u64| road(id as f32 / 1000.0);
    let step = |id| proto::Command { id, ..move_to(PLAYER, spot(id)).into_command() };
    let mut stubs = FootfallServiceClient::new(service.channel().await);
    let replies = soon(stubs.execute(execute((0..60_000).map(step).collect())))
        .await
        .unwrap()
        .into_inner()
        .replies;
    let mut results = replies.into_iter().map(proto::Move::output).peekable();
    let made = std::iter::from_fn(|| results.next_if(Result::is_ok)).count();
    let refusals: Vec<_> = results.map(refusal).collect();
    assert!(made > 25_000 && made + refusals.len() == 60_000);
    assert_eq!(refusals[0].message, "the limit x-footfall-max-response-bytes = 4194304 is reached");
    assert!(refusals.iter().all(|refusal| refusal.reason() == proto::Reason::Limit));
    let body = service.client.call(proto::Get { id: PLAYER }).await.unwrap().body;
    assert!(gap(body, spot(made as u64)) < 0.01);

    // The Rust client asks for more.
    let last =
        soon(service.client.execute((0..60_000).rev().map(step).collect())).await.unwrap().pop();
    assert!(proto::Move::output(last.unwrap()).is_ok());
}

#[tokio::test]
async fn gzip_is_accepted_and_held_to_the_same_limits() {
    let service = Service::start().await;
    let mut stubs = FootfallServiceClient::new(service.channel().await)
        .send_compressed(CompressionEncoding::Gzip);
    let spawned =
        stubs.execute(execute(vec![spawn(human(PLAYER), road(0.0)).into_command()])).await;
    proto::Spawn::output(spawned.unwrap().into_inner().replies.remove(0)).unwrap();

    let endless = proto::ExecuteRequest { world: "w".repeat(17 << 20), commands: Vec::new() };
    assert!(stubs.execute(endless).await.unwrap_err().message().contains("message_bytes"));
    let many = execute(vec![Default::default(); 300_000]);
    assert!(stubs.execute(many).await.unwrap_err().message().contains("batch_entries"));
}

#[tokio::test]
async fn batches_count_for_what_they_take_once_decoded() {
    let service = Service::start().await;
    let stubs = FootfallServiceClient::new(service.channel().await);
    let (mut unread, mut refusal) = (Vec::new(), None);
    // Each is half a megabyte on the wire, and tens of megabytes in memory.
    while refusal.is_none() && unread.len() < 4 {
        let commands = vec![proto::Command::default(); 262_000];
        let batches = tokio_stream::once(proto::StreamRequest { world: String::new(), commands });
        let first = async {
            let mut responses = stubs.clone().stream(batches).await?.into_inner();
            responses.message().await.map(|_| responses)
        };
        match soon(first).await {
            Ok(responses) => unread.push(responses),
            Err(status) => refusal = Some(status),
        }
    }
    assert!(!unread.is_empty() && refusal.unwrap().message().contains("buffered_bytes"));
    assert!(service.metric(r#"footfall_buffered_bytes{use="requests"}"#).await > 30e6);
}
