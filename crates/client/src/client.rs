//! The connection, and the calls that make one round trip.

use std::time::Duration;

use tonic::transport::{Channel, Endpoint};

use crate::proto::footfall_service_client::FootfallServiceClient;
use crate::{Call, Error, Stream, proto};

/// Long enough for any working network, and short enough for a person to wait for.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// HTTP/2's flow-control window, in bytes: a tick's replies for 50,000 movers.
const WINDOW_BYTES: u32 = 4 << 20;
/// The largest response, in bytes. Replies are several times the size of their commands.
const RESPONSE_BYTES: usize = 256 << 20;

/// How to connect. Made by [`Client::builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder {
    address: String,
    connect_timeout: Duration,
}

impl Builder {
    /// How long to try before giving up. The default is 5 s.
    pub fn connect_timeout(self, connect_timeout: Duration) -> Self {
        Self { connect_timeout, ..self }
    }

    /// Connects, to instance 0 of the default world.
    pub async fn connect(self) -> Result<Client, Error> {
        let channel = self.channel().await.map_err(|error| Error::Connect {
            address: self.address.clone(),
            cause: root_cause(&error),
        })?;
        let stub = FootfallServiceClient::new(channel).max_decoding_message_size(RESPONSE_BYTES);
        Ok(Client { stub, world: String::new(), instance: 0 })
    }

    async fn channel(&self) -> Result<Channel, tonic::transport::Error> {
        let scheme = if self.address.contains("://") { "" } else { "http://" };
        Endpoint::from_shared(format!("{scheme}{}", self.address))?
            .connect_timeout(self.connect_timeout)
            .tcp_nodelay(true)
            .initial_stream_window_size(WINDOW_BYTES)
            .initial_connection_window_size(4 * WINDOW_BYTES)
            .connect()
            .await
    }
}

/// The innermost error, since tonic's own says only "transport error".
fn root_cause(mut error: &dyn std::error::Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}

/// A connection to footfall, aimed at one world and instance. Clones share the connection.
#[derive(Clone, Debug)]
pub struct Client {
    pub(crate) stub: FootfallServiceClient<Channel>,
    pub(crate) world: String,
    pub(crate) instance: u64,
}

impl Client {
    /// Connects to `host:port` or `http://host:port`, with the default settings.
    pub async fn connect(address: impl Into<String>) -> Result<Self, Error> {
        Self::builder(address).connect().await
    }

    /// Starts a connection with other settings.
    pub fn builder(address: impl Into<String>) -> Builder {
        Builder { address: address.into(), connect_timeout: CONNECT_TIMEOUT }
    }

    /// The same connection, aimed at another world.
    #[must_use]
    pub fn in_world(&self, name: impl Into<String>) -> Self {
        Self { world: name.into(), ..self.clone() }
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
        self.create(rules, false).await
    }

    /// Creates the world that this client is aimed at, unless it exists with these rules.
    pub async fn ensure_world(&self, rules: proto::Rules) -> Result<proto::World, Error> {
        self.create(rules, true).await
    }

    async fn create(&self, rules: proto::Rules, exist_ok: bool) -> Result<proto::World, Error> {
        let request = proto::CreateWorldRequest {
            name: self.world.clone(),
            rules: rules.into(),
            stepped: false,
            exist_ok,
        };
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
