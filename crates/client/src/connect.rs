//! How to reach a server: its address, the token, TLS and the shard.

use std::fmt;
use std::time::Duration;

use tonic::metadata::AsciiMetadataValue;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};

use crate::stub::Headers;
use crate::{Client, Error};

/// Long enough for any working network, and short enough for a person to wait for.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// HTTP/2's flow-control window, in bytes: a tick's replies for 50,000 movers.
const WINDOW_BYTES: u32 = 4 << 20;
/// How often a silent connection is pinged, so that calls to a vanished server end.
const KEEPALIVE: Duration = Duration::from_secs(10);

impl Client {
    /// Connects to `host:port`, with `https://` in front for TLS, with the default settings.
    pub async fn connect(address: impl Into<String>) -> Result<Self, Error> {
        Self::builder(address).connect().await
    }

    /// Starts a connection with other settings.
    pub fn builder(address: impl Into<String>) -> Builder {
        Builder::new(address.into())
    }
}

/// How to connect. Made by [`Client::builder`].
#[derive(Clone)]
#[must_use]
pub struct Builder {
    address: String,
    connect_timeout: Duration,
    token: Option<String>,
    authority: Option<Certificate>,
    shard: Option<String>,
    max_wait: Option<Duration>,
}

impl Builder {
    fn new(address: String) -> Self {
        let (token, authority, shard, max_wait) = Default::default();
        Self { address, connect_timeout: CONNECT_TIMEOUT, token, authority, shard, max_wait }
    }

    /// The address as it was given.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// How long to try before giving up. The default is 5 s.
    pub fn connect_timeout(self, connect_timeout: Duration) -> Self {
        Self { connect_timeout, ..self }
    }

    /// The token to send with every call.
    pub fn token(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// Uses TLS, and trusts only the certificates in this PEM text. Without this, an `https://`
    /// address trusts the system's.
    pub fn certificate_authority(self, pem: impl AsRef<[u8]>) -> Self {
        Self { authority: Some(Certificate::from_pem(pem)), ..self }
    }

    /// The name by which a proxy picks a node. The default is the world's.
    pub fn shard(self, shard: impl Into<String>) -> Self {
        Self { shard: Some(shard.into()), ..self }
    }

    /// Has the server refuse moves, steps and queries that have waited there for longer than this.
    /// A unary call that has is refused whole. Without it, a stream to an overloaded server
    /// loses nothing, and slows down.
    pub fn max_wait(self, max_wait: Duration) -> Self {
        Self { max_wait: Some(max_wait), ..self }
    }

    /// Connects, to instance 0 of the default world.
    pub async fn connect(self) -> Result<Client, Error> {
        let headers = self.headers()?;
        let channel = self.endpoint()?.connect().await;
        Ok(Client::over(channel.map_err(|error| self.failure(root_cause(&error)))?, headers))
    }

    /// A client that connects when it is first used, so the server need not be up yet. Call it
    /// within a tokio runtime.
    pub fn connect_lazily(self) -> Result<Client, Error> {
        Ok(Client::over(self.endpoint()?.connect_lazy(), self.headers()?))
    }

    fn endpoint(&self) -> Result<Endpoint, Error> {
        let (scheme, host) = self.address.split_once("://").unwrap_or(("", &self.address));
        let tls = match (scheme.to_ascii_lowercase().as_str(), self.authority.clone()) {
            ("" | "http", None) => None,
            ("" | "https", Some(pem)) => Some(ClientTlsConfig::new().ca_certificate(pem)),
            ("https", None) => Some(ClientTlsConfig::new().with_native_roots()),
            ("http", Some(_)) => return Err(self.failure("a certificate needs https://")),
            _ => return Err(self.failure("the address must start with http:// or https://")),
        };
        let endpoint = match tls {
            Some(tls) => Endpoint::from_shared(format!("https://{host}"))
                .and_then(|endpoint| endpoint.tls_config(tls.timeout(self.connect_timeout))),
            None => Endpoint::from_shared(format!("http://{host}")),
        };
        Ok(endpoint
            .map_err(|error| self.failure(root_cause(&error)))?
            .connect_timeout(self.connect_timeout)
            .tcp_nodelay(true)
            .http2_keep_alive_interval(KEEPALIVE)
            .initial_stream_window_size(WINDOW_BYTES)
            .initial_connection_window_size(4 * WINDOW_BYTES))
    }

    fn headers(&self) -> Result<Headers, Error> {
        let value = |what: &str, text: String| {
            let value = text.parse::<AsciiMetadataValue>().ok().filter(|_| text.is_ascii());
            value.ok_or_else(|| self.failure(format!("the {what} must be printable ASCII")))
        };
        let bearer = |token: &String| value("token", format!("Bearer {}", token.trim()));
        let mut authorization = self.token.as_ref().map(bearer).transpose()?;
        authorization.iter_mut().for_each(|value| value.set_sensitive(true));
        let shard = self.shard.clone().map(|shard| value("shard", shard)).transpose()?;
        let max_wait = self.max_wait.map(|wait| (wait.as_millis().max(1) as u64).into());
        Ok(Headers { authorization, follows_world: shard.is_none(), shard, max_wait })
    }

    fn failure(&self, cause: impl Into<String>) -> Error {
        Error::Connect { address: self.address.clone(), cause: cause.into() }
    }
}

/// It leaves out the token.
impl fmt::Debug for Builder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Builder").field("address", &self.address).finish_non_exhaustive()
    }
}

/// The innermost error, since tonic's own says only "transport error".
fn root_cause(mut error: &dyn std::error::Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
