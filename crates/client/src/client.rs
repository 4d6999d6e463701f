//! The connection, and the calls that make one round trip.

use std::time::Duration;

use tonic::transport::Channel;

use crate::stub::{Headers, Stub, stub};
use crate::{Call, Error, Stream, proto};

/// A connection to footfall, aimed at one world and instance. Clones share the connection.
#[derive(Clone, Debug)]
pub struct Client {
    pub(crate) stub: Stub,
    pub(crate) world: String,
    pub(crate) instance: u64,
    channel: Channel,
    headers: Headers,
}

impl Client {
    pub(crate) fn over(channel: Channel, headers: Headers) -> Self {
        let stub = stub(&channel, &headers, "");
        Self { stub, world: String::new(), instance: 0, channel, headers }
    }

    /// The same connection, aimed at another world.
    #[must_use]
    pub fn in_world(&self, name: impl Into<String>) -> Self {
        let world = name.into();
        Self { stub: stub(&self.channel, &self.headers, &world), world, ..self.clone() }
    }

    /// The same connection, with [`call`](Self::call) aimed at another instance. The commands of a
    /// batch name their own.
    #[must_use]
    pub fn in_instance(&self, instance: u64) -> Self {
        Self { instance, ..self.clone() }
    }

    /// Describes the service, this world and the data files.
    pub async fn describe(&self) -> Result<proto::DescribeResponse, Error> {
        let request = proto::DescribeRequest { world: self.world.clone() };
        Ok(self.stub.clone().describe(request).await?.into_inner())
    }

    /// Creates the world that this client is aimed at. Fails if it exists.
    pub async fn create_world(&self, rules: proto::Rules) -> Result<proto::World, Error> {
        self.create(rules, Default::default()).await
    }

    /// Creates the world that this client is aimed at, unless it exists with these rules.
    pub async fn ensure_world(&self, rules: proto::Rules) -> Result<proto::World, Error> {
        self.create(rules, proto::CreateWorldRequest { exist_ok: true, ..Default::default() }).await
    }

    /// Creates the world that this client is aimed at, in the place of any that has its name.
    pub async fn replace_world(&self, rules: proto::Rules) -> Result<proto::World, Error> {
        self.create(rules, proto::CreateWorldRequest { replace: true, ..Default::default() }).await
    }

    pub(crate) async fn create(
        &self,
        rules: proto::Rules,
        how: proto::CreateWorldRequest,
    ) -> Result<proto::World, Error> {
        let (name, rules) = (self.world.clone(), rules.into());
        let request = proto::CreateWorldRequest { name, rules, ..how };
        let response = self.stub.clone().create_world(request).await?;
        response.into_inner().world.ok_or(Error::UnexpectedReply)
    }

    /// Drops the world that this client is aimed at, with all its objects.
    pub async fn drop_world(&self) -> Result<(), Error> {
        self.stub.clone().drop_world(proto::DropWorldRequest { name: self.world.clone() }).await?;
        Ok(())
    }

    /// Lists the server's worlds.
    pub async fn worlds(&self) -> Result<Vec<proto::World>, Error> {
        Ok(self.stub.clone().list_worlds(proto::ListWorldsRequest {}).await?.into_inner().worlds)
    }

    /// Makes a token with which a game client may move and report `mover`, in this world and
    /// instance, for `life` rounded down to seconds.
    pub async fn issue_token(&self, mover: u64, life: Duration) -> Result<String, Error> {
        let (world, instance) = (self.world.clone(), self.instance);
        let seconds = life.as_secs().max(1).try_into().unwrap_or(u32::MAX);
        let request = proto::IssueTokenRequest { world, instance, mover, seconds };
        Ok(self.stub.clone().issue_token(request).await?.into_inner().token)
    }

    /// The epoch of the world that a new call reaches.
    pub(crate) async fn epoch(&self) -> Result<u64, Error> {
        let request = proto::ExecuteRequest { world: self.world.clone(), commands: Vec::new() };
        Ok(self.stub.clone().execute(request).await?.into_inner().epoch)
    }

    /// Finds where a body can stand in this world. The request's own `world` is ignored.
    pub async fn survey(&self, request: proto::SurveyRequest) -> Result<Vec<proto::Locale>, Error> {
        let request = proto::SurveyRequest { world: self.world.clone(), ..request };
        Ok(self.stub.clone().survey(request).await?.into_inner().locales)
    }

    /// Sends one command, and returns its answer.
    pub async fn call<C: Call>(&self, command: C) -> Result<C::Output, Error> {
        let command = proto::Command { instance: self.instance, ..command.into_command() };
        C::output(self.execute(vec![command]).await?.pop().ok_or(Error::UnexpectedReply)?)
    }

    /// Sends one batch, and returns a reply for each command, in order. A refusal is a reply.
    pub async fn execute(&self, commands: Vec<proto::Command>) -> Result<Vec<proto::Reply>, Error> {
        let request = proto::ExecuteRequest { world: self.world.clone(), commands };
        Ok(self.stub.clone().execute(request).await?.into_inner().replies)
    }

    /// Opens a stream of batches to this world.
    pub async fn stream(&self) -> Result<Stream, Error> {
        Stream::open(self.stub.clone(), self.world.clone()).await
    }
}
