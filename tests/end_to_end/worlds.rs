use footfall_client::proto::{self, Rules};
use tonic::Code;

use crate::harness::*;

#[tokio::test]
async fn worlds_keep_their_own_objects_and_rules() {
    let service = Service::start().await;
    let (home, away) = (&service.client, service.client.in_world("away"));
    away.create_world(Rules::Ace).await.unwrap();
    enter(&away, PLAYER, road(1.0)).await;

    assert!(home.call(proto::Get { id: PLAYER }).await.is_err());
    let worlds = home.worlds().await.unwrap();
    let listed: Vec<_> = worlds.iter().map(|world| (&*world.name, world.rules())).collect();
    assert_eq!(listed, [("away", Rules::Ace), ("default", Rules::Retail)]);
}

#[tokio::test]
async fn a_world_made_anew_is_empty_and_has_a_new_epoch() {
    let service = Service::start().await;
    let client = service.client.in_world("brief");
    let first = client.create_world(Rules::Unspecified).await.unwrap();
    enter(&client, PLAYER, road(1.0)).await;
    let stream = client.stream().await.unwrap();
    assert_eq!(stream.epoch(), first.epoch);
    assert_eq!(client.ensure_world(Rules::Retail).await.unwrap(), first);

    client.drop_world().await.unwrap();
    let (_sender, mut receiver) = stream.split();
    assert_eq!(code(soon(receiver.receive()).await), Code::NotFound);

    assert_ne!(client.create_world(Rules::Unspecified).await.unwrap().epoch, first.epoch);
    assert!(client.call(proto::Get { id: PLAYER }).await.is_err());
}

#[tokio::test]
async fn a_restart_changes_the_epoch() {
    let epoch = async || {
        let service = Service::start().await;
        service.client.stream().await.unwrap().epoch()
    };
    assert_ne!(epoch().await, epoch().await);
}

#[tokio::test]
async fn a_name_must_be_free_and_plain_and_the_default_world_stays() {
    let service = Service::start().await;
    let create = async |name: &str| service.client.in_world(name).create_world(Rules::Ace).await;
    assert_eq!(code(create("default").await), Code::AlreadyExists);
    assert_eq!(code(create("two\nlines").await), Code::InvalidArgument);
    assert_eq!(code(create(&"x".repeat(65)).await), Code::InvalidArgument);
    assert_eq!(code(service.client.ensure_world(Rules::Ace).await), Code::InvalidArgument);
    assert_eq!(code(service.client.drop_world().await), Code::InvalidArgument);
}
