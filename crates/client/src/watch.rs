//! Watching landblocks, and the orders that set things moving in them.

use tonic::Streaming;

use crate::proto::order::What;
use crate::{Client, Error, proto};

/// What happens in some landblocks. Made by [`Client::watch`].
#[derive(Debug)]
pub struct Watch(Streaming<proto::WatchResponse>);

impl Watch {
    /// Waits for news: first a snapshot, and then what changes. `None` when the stream has ended.
    pub async fn next(&mut self) -> Result<Option<proto::WatchResponse>, Error> {
        Ok(self.0.message().await?)
    }
}

impl Client {
    /// Watches landblocks of this world and instance. No event from now on is missed unannounced.
    pub async fn watch(&self, landblocks: &[u32]) -> Result<Watch, Error> {
        let request = proto::WatchRequest {
            world: self.world.clone(),
            instance: self.instance,
            landblocks: landblocks.to_vec(),
            ..Default::default()
        };
        Ok(Watch(self.stub.clone().watch(request).await?.into_inner()))
    }

    /// Gives an object an order. What comes of it is an event, for a [`Watch`] or a tick to tell.
    pub async fn order(&self, id: u64, what: What) -> Result<(), Error> {
        self.call(proto::Order { id, what: Some(what) }).await.map(drop)
    }

    /// As [`create_world`](Self::create_world), for a world that advances only by [`proto::Tick`].
    pub async fn create_stepped_world(&self, rules: proto::Rules) -> Result<proto::World, Error> {
        self.create(rules, proto::CreateWorldRequest { stepped: true, ..Default::default() }).await
    }
}
