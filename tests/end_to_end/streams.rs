use footfall_client::Call;
use footfall_client::proto::footfall_service_client::FootfallServiceClient;
use footfall_client::proto::{self, Reason};
use tonic::Code;

use crate::harness::*;

#[tokio::test]
async fn commands_take_effect_in_the_order_sent_and_each_gets_its_reply() {
    let service = Service::start().await;
    let (sender, mut receiver) = service.client.stream().await.unwrap().split();
    let commands = [
        spawn(human(PLAYER), road(1.0)).into_command(),
        place(PLAYER, road(1.0)).into_command(),
        move_to(PLAYER, road(3.0)).into_command(),
        proto::Remove { id: PLAYER }.into_command(),
        move_to(PLAYER, road(4.0)).into_command(),
    ];
    for (id, command) in (100..).zip(commands) {
        sender.send(vec![proto::Command { id, ..command }]).await.unwrap();
    }
    drop(sender);

    let mut replies = Vec::new();
    while let Some(more) = soon(receiver.receive()).await.unwrap() {
        replies.extend(more);
    }
    assert!(replies.iter().map(|reply| reply.id).eq(100..105));
    assert!(gap(proto::Move::output(replies[2].clone()).unwrap().body, road(3.0)) < 0.01);
    assert_eq!(refusal(proto::Move::output(replies[4].clone())).reason(), Reason::UnknownObject);
}

#[tokio::test]
async fn a_huge_batch_comes_back_in_pieces_that_a_plain_client_accepts() {
    const MOVES: u64 = 60_000;
    let service = Service::start().await;
    enter(&service.client, PLAYER, road(1.0)).await;
    let pace = |id| proto::Command {
        id,
        ..move_to(PLAYER, road(1.0 + 0.2 * (id % 2) as f32)).into_command()
    };
    let batch = proto::StreamRequest { world: "".into(), commands: (0..MOVES).map(pace).collect() };

    let mut plain = FootfallServiceClient::new(service.channel().await);
    let mut responses = plain.stream(tokio_stream::once(batch)).await.unwrap().into_inner();
    let mut ids = Vec::new();
    while let Some(response) = soon(responses.message()).await.unwrap() {
        assert_eq!(response.epoch != 0, ids.is_empty(), "only the first has the epoch");
        ids.extend(response.replies.iter().map(|reply| reply.id));
    }
    assert!(ids.into_iter().eq(0..MOVES));
}

#[tokio::test]
async fn a_stream_serves_one_world() {
    let service = Service::start().await;
    assert_eq!(code(service.client.in_world("nowhere").stream().await), Code::NotFound);

    let batches = ["", "default", "other"]
        .map(|world| proto::StreamRequest { world: world.into(), commands: Vec::new() });
    let mut plain = FootfallServiceClient::new(service.channel().await);
    let mut responses = plain.stream(tokio_stream::iter(batches)).await.unwrap().into_inner();
    assert!(responses.message().await.unwrap().is_some());
    assert!(responses.message().await.unwrap().is_some());
    assert_eq!(responses.message().await.unwrap_err().code(), Code::InvalidArgument);
}

#[tokio::test]
async fn a_stream_that_its_caller_abandons_is_closed() {
    let service = Service::start().await;
    let stream = service.client.stream().await.unwrap();
    assert_eq!(service.metric("footfall_open_streams").await, 1.0);
    drop(stream);
    soon(async { while service.metric("footfall_open_streams").await > 0.0 {} }).await;
}
