//! The two-way stream of batches.

use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;
use tonic::Streaming;

use crate::stub::Stub;
use crate::{Error, proto};

/// Batches that may wait for the connection before [`Sender::send`] waits too.
const QUEUED_BATCHES: usize = 16;

/// A stream of batches to one world: the cheap way to send many commands.
///
/// ```no_run
/// use footfall_client::{Call, Client, proto};
///
/// # async fn tick(client: Client, moves: Vec<proto::Move>) -> Result<(), footfall_client::Error> {
/// let mut stream = client.stream().await?;
/// for reply in stream.exchange(moves.into_iter().map(Call::into_command).collect()).await? {
///     println!("{:?}", proto::Move::output(reply)?.body);
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
pub struct Stream {
    epoch: u64,
    next_id: u64,
    sender: Sender,
    receiver: Receiver,
}

impl Stream {
    pub(crate) async fn open(mut stub: Stub, world: String) -> Result<Self, Error> {
        let (batches, queued) = mpsc::channel(QUEUED_BATCHES);
        let hello = proto::StreamRequest { world, commands: Vec::new() };
        let requests = tokio_stream::once(hello).chain(ReceiverStream::new(queued));
        let mut responses = stub.stream(requests).await?.into_inner();
        let epoch = responses.message().await?.ok_or(Error::Closed)?.epoch;
        Ok(Self { epoch, next_id: 0, sender: Sender { batches }, receiver: Receiver { responses } })
    }

    /// The world's epoch. If it is not that of an earlier stream, the world has lost its objects.
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    /// Sends a batch and waits for all its replies, which it returns in the commands' order. It
    /// numbers the commands itself. A refusal is a reply.
    pub async fn exchange(
        &mut self,
        mut commands: Vec<proto::Command>,
    ) -> Result<Vec<proto::Reply>, Error> {
        let (first, count) = (self.next_id, commands.len());
        for command in &mut commands {
            command.id = self.next_id;
            self.next_id += 1;
        }
        // If the stream has ended, receiving tells why.
        let _ = self.sender.send(commands).await;
        let mut replies = Vec::new();
        while replies.len() < count {
            let mut more = self.receiver.receive().await?.ok_or(Error::Closed)?;
            // Earlier ids belong to an exchange that was cancelled.
            more.retain(|reply| reply.id >= first);
            if replies.is_empty() {
                replies = more;
            } else {
                replies.append(&mut more);
            }
        }
        if !replies.is_sorted_by_key(|reply| reply.id) {
            replies.sort_unstable_by_key(|reply| reply.id);
        }
        Ok(replies)
    }

    /// Parts the two directions, so that sending need not wait for replies. Keep receiving: the
    /// server stops reading from a client that does not.
    pub fn split(self) -> (Sender, Receiver) {
        (self.sender, self.receiver)
    }
}

/// The sending half of a [`Stream`]. Dropping every clone ends the stream after its last reply.
#[derive(Clone, Debug)]
pub struct Sender {
    batches: mpsc::Sender<proto::StreamRequest>,
}

impl Sender {
    /// Queues a batch, with the ids that it has. Waits while the server is behind.
    pub async fn send(&self, commands: Vec<proto::Command>) -> Result<(), Error> {
        let batch = proto::StreamRequest { world: String::new(), commands };
        self.batches.send(batch).await.map_err(|_| Error::Closed)
    }
}

/// The receiving half of a [`Stream`].
#[derive(Debug)]
pub struct Receiver {
    responses: Streaming<proto::StreamResponse>,
}

impl Receiver {
    /// The next replies, or `None` at the end. They may overtake one another: match them by id.
    pub async fn receive(&mut self) -> Result<Option<Vec<proto::Reply>>, Error> {
        Ok(self.responses.message().await?.map(|response| response.replies))
    }
}
