//! The generated client, with the headers that it adds to every call.

use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::Channel;
use tonic::{Request, Status};

use crate::proto::footfall_service_client::FootfallServiceClient;

/// The largest response, in bytes. Replies are several times the size of their commands.
const RESPONSE_BYTES: usize = 256 << 20;

pub(crate) type Stub = FootfallServiceClient<InterceptedService<Channel, Headers>>;

pub(crate) fn stub(channel: &Channel, headers: &Headers, world: &str) -> Stub {
    FootfallServiceClient::with_interceptor(channel.clone(), headers.for_world(world))
        .max_decoding_message_size(RESPONSE_BYTES)
}

/// What goes with every call.
#[derive(Clone, Debug)]
pub(crate) struct Headers {
    pub(crate) authorization: Option<AsciiMetadataValue>,
    pub(crate) shard: Option<AsciiMetadataValue>,
    /// Whether the shard is the world, as none was chosen.
    pub(crate) follows_world: bool,
    pub(crate) max_wait: Option<AsciiMetadataValue>,
}

impl Headers {
    /// A name that no header can hold is sent without one, for the server to refuse.
    fn for_world(&self, world: &str) -> Self {
        let world = if world.is_empty() { "default" } else { world };
        let shard = if self.follows_world { world.parse().ok() } else { self.shard.clone() };
        Self { shard, ..self.clone() }
    }
}

impl Interceptor for Headers {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        for (name, value) in [
            ("authorization", &self.authorization),
            ("x-footfall-shard", &self.shard),
            ("x-footfall-max-wait-ms", &self.max_wait),
            ("x-footfall-max-response-bytes", &Some(RESPONSE_BYTES.into())),
        ] {
            if let Some(value) = value {
                request.metadata_mut().insert(name, value.clone());
            }
        }
        Ok(request)
    }
}
