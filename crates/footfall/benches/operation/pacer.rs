//! A stream of batches on a schedule. They are encoded beforehand and their replies only skimmed,
//! so that one thread here can send several times what one of the server's can answer.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::Duration;

use footfall_client::proto::{self, reply::Answer};
use prost::Message;
use prost::bytes::Bytes;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};
use tokio_stream::wrappers::ReceiverStream;
use tonic::transport::Channel;
use tonic::{Request, Streaming};

/// A `StreamRequest` or a `StreamResponse`, whose entries stay encoded.
#[derive(Clone, Message)]
pub(crate) struct Batch {
    #[prost(bytes = "bytes", repeated, tag = "2")]
    entries: Vec<Bytes>,
}

impl Batch {
    pub(crate) fn of(commands: &[proto::Command]) -> Self {
        Self { entries: commands.iter().map(|command| command.encode_to_vec().into()).collect() }
    }
}

pub(crate) struct Pacer {
    round: Vec<Batch>,
    requests: mpsc::Sender<Batch>,
    responses: Streaming<Batch>,
}

/// What became of some batches.
#[derive(Default)]
pub(crate) struct Spell {
    /// For each that was carried out, the time from when it was due until its answer was read.
    pub(crate) accepted: Vec<Duration>,
    pub(crate) shed: usize,
    pub(crate) lasted: Duration,
}

impl Pacer {
    /// Opens a stream that repeats `round`, and may ask for late batches to be shed.
    pub(crate) async fn open(address: &str, round: Vec<Batch>, max_wait_ms: Option<u64>) -> Self {
        /// Bytes, as the Rust client has.
        const WINDOW: u32 = 4 << 20;
        let endpoint = Channel::from_shared(format!("http://{address}")).unwrap();
        let endpoint = endpoint.initial_stream_window_size(WINDOW);
        let channel = endpoint.initial_connection_window_size(WINDOW).connect().await.unwrap();
        let (requests, outgoing) = mpsc::channel(4);
        let mut request = Request::new(ReceiverStream::new(outgoing));
        if let Some(most) = max_wait_ms {
            request.metadata_mut().insert("x-footfall-max-wait-ms", most.into());
        }
        let mut grpc = tonic::client::Grpc::new(channel);
        grpc.ready().await.unwrap();
        let path = "/footfall.v1.FootfallService/Stream".parse().unwrap();
        let opened = grpc.streaming(request, path, tonic_prost::ProstCodec::default()).await;
        Self { round, requests, responses: opened.unwrap().into_inner() }
    }

    /// Sends `count` batches, `apart` from one another, whatever has been answered.
    pub(crate) async fn play(&mut self, count: usize, apart: Duration) -> Spell {
        let (began, due) = (Instant::now(), RefCell::new(VecDeque::new()));
        let send = async {
            for (batch, index) in self.round.iter().cycle().take(count).zip(0..) {
                let moment = began + apart * index;
                if moment > Instant::now() {
                    sleep_until(moment).await;
                }
                due.borrow_mut().push_back(moment);
                self.requests.send(batch.clone()).await.unwrap();
            }
        };
        let listen = async {
            let mut spell = Spell::default();
            for _ in 0..count {
                let response = self.responses.message().await.unwrap().unwrap();
                let latency = due.borrow_mut().pop_front().unwrap().elapsed();
                match proto::Reply::decode(&response.entries[0][..]).unwrap().answer.unwrap() {
                    Answer::Resolution(_) => spell.accepted.push(latency),
                    Answer::Refusal(why) if why.reason() == proto::Reason::Limit => spell.shed += 1,
                    other => panic!("a move was answered with {other:?}"),
                }
            }
            Spell { lasted: began.elapsed(), ..spell }
        };
        tokio::join!(send, listen).1
    }
}
