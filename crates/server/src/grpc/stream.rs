//! The two-way stream of batches.
//!
//! Commands run when the connection asks for the next response, on its task. So there is no hop
//! between threads, and a caller that stops reading stops being served.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Instant;

use footfall_engine::host::Refusal;
use footfall_wire::pb;
use futures_util::Stream;
use futures_util::TryStreamExt;
use futures_util::stream::{once, try_unfold};
use tokio_util::sync::WaitForCancellationFutureOwned;
use tonic::{Status, Streaming};

use super::{Service, status};
use crate::access::{Guard, Role};
use crate::executor::{Executor, SLICE};
use crate::mover_queues::MoverQueues;
use crate::worlds::{HostedWorld, IdleTimer};

pub(crate) type Responses = Pin<Box<dyn Stream<Item = Result<pb::StreamResponse, Status>> + Send>>;

/// Commands after which a stream lets other tasks run: a third of a millisecond of moves.
const UNBROKEN: usize = 256;

/// The responses to a stream of requests.
pub(super) fn serve(service: Service, requests: Streaming<pb::StreamRequest>) -> Responses {
    let responses = async move {
        let stream = CommandStream::open(service, requests).await?;
        Ok::<_, Status>(try_unfold(stream, |stream| async move {
            let Some(mut stream) = stream else { return Ok(None) };
            let response = stream.respond().await?;
            Ok(response.map(|response| (response, Some(stream))))
        }))
    };
    Box::pin(once(responses).try_flatten())
}

/// A stream that has named its world.
struct CommandStream {
    service: Service,
    hosted: Arc<HostedWorld>,
    closed: Pin<Box<WaitForCancellationFutureOwned>>,
    requests: Streaming<pb::StreamRequest>,
    /// Keeps the world from expiring. A viewer's stream does not.
    _idle_timer: Option<IdleTimer>,
    executor: Executor,
    mover_queues: MoverQueues,
    /// Whether the caller has sent its last batch.
    ended: bool,
    /// A batch that is not yet answered, and how many of its commands are.
    unfinished: Option<(Batch, usize)>,
    /// Commands that it has carried out since it last let other tasks run.
    unbroken: usize,
    /// The epoch until it has been sent, and then 0.
    epoch: u64,
}

struct Batch {
    commands: Vec<pb::Command>,
    arrived: Instant,
    /// Why its moves and queries are refused, if it has waited too long.
    shed: Option<Refusal>,
}

impl Service {
    /// The batch that has just been read, whose turn it now is.
    fn begin(&self, commands: Vec<pb::Command>) -> Result<Batch, Status> {
        self.grant.still_holds().map_err(|why| status::bad_token(&self.state, why))?;
        let arrived =
            self.admitted.as_ref().map_or_else(Instant::now, |admitted| admitted.arrived.get());
        let (metrics, waited) = (&self.state.metrics, arrived.elapsed());
        let shed =
            self.admitted.as_ref().and_then(|admitted| admitted.wait_limit?.too_late(waited));
        if !commands.is_empty() {
            metrics.queue_wait.record(waited);
            metrics.batch_size.record(commands.len() as f64);
        }
        if shed.is_some() {
            metrics.admission.shed.increment(1);
        }
        Ok(Batch { commands, arrived, shed })
    }
}

/// What a stream has to answer next.
enum Turn {
    Batch(Batch),
    /// The reply to a command that waited for a search.
    Late(pb::Reply),
}

impl CommandStream {
    /// Waits for the first batch. `None` if the caller ends without one.
    async fn open(
        service: Service,
        mut requests: Streaming<pb::StreamRequest>,
    ) -> Result<Option<Box<Self>>, Status> {
        let first = service.state.stopping.run_until_cancelled(requests.message()).await;
        let Some(first) = first.ok_or_else(status::stopping)?? else { return Ok(None) };
        let hosted = service.hosted(&first.world)?;
        let first = service.begin(first.commands)?;
        service.state.metrics.open_streams.increment(1);
        tracing::debug!(world = hosted.name, "stream opened");
        Ok(Some(Box::new(Self {
            closed: Box::pin(hosted.closed.clone().cancelled_owned()),
            executor: Executor::new(hosted.world.clone()),
            mover_queues: MoverQueues::default(),
            ended: false,
            unbroken: 0,
            unfinished: Some((first, 0)),
            epoch: hosted.epoch,
            _idle_timer: (service.grant.role != Role::Viewer).then(|| hosted.idle_timer.clone()),
            service,
            hosted,
            requests,
        })))
    }

    /// The next response, or `None` when every batch is answered and no more will come.
    async fn respond(&mut self) -> Result<Option<pb::StreamResponse>, Status> {
        // With a backlog nothing here ever waits, and even its own connection would go unread.
        if self.unbroken >= UNBROKEN {
            self.unbroken = 0;
            tokio::task::yield_now().await;
        }
        let (batch, done) = match self.unfinished.take() {
            Some(unfinished) => unfinished,
            None => match self.next_turn().await? {
                Some(Turn::Batch(batch)) => (batch, 0),
                Some(Turn::Late(reply)) => {
                    return Ok(Some(pb::StreamResponse { epoch: 0, replies: vec![reply] }));
                }
                None => return Ok(None),
            },
        };
        let state = &self.service.state;
        let end = batch.commands.len().min(done + SLICE);
        let mut replies = Vec::new();
        let commands = &batch.commands[done..end];
        let guard = Guard::of(&self.service.grant, &self.hosted, batch.shed.clone());
        self.executor.run(
            state,
            &mut self.mover_queues,
            guard.as_ref(),
            commands,
            batch.arrived,
            &mut replies,
        );
        self.unbroken += commands.len().max(1);
        self.unfinished = (end < batch.commands.len()).then_some((batch, end));
        Ok(Some(pb::StreamResponse { epoch: std::mem::take(&mut self.epoch), replies }))
    }

    async fn next_turn(&mut self) -> Result<Option<Turn>, Status> {
        while !self.ended || self.mover_queues.waiting() > 0 {
            let batch = tokio::select! {
                biased;
                () = &mut self.closed => return Err(self.why_closed()),
                late = self.mover_queues.next(&self.service.state), if self.mover_queues.waiting() > 0 => {
                    return Ok(Some(Turn::Late(late.ok_or_else(status::stopping)?.reply)));
                }
                batch = self.requests.message(), if !self.ended => batch?,
            };
            match batch {
                Some(pb::StreamRequest { world, .. })
                    if !world.is_empty() && world != self.hosted.name =>
                {
                    let why = format!("this stream serves {:?}; open another", self.hosted.name);
                    return Err(self.service.refuse(Refusal::invalid("world", why)));
                }
                Some(batch) => return Ok(Some(Turn::Batch(self.service.begin(batch.commands)?))),
                None => self.ended = true,
            }
        }
        Ok(None)
    }

    fn why_closed(&self) -> Status {
        if self.service.state.stopping.is_cancelled() {
            status::stopping()
        } else {
            self.service.refuse(Refusal::UnknownWorld(self.hosted.name.clone()))
        }
    }
}

impl Drop for CommandStream {
    fn drop(&mut self) {
        self.service.state.metrics.open_streams.decrement(1);
        tracing::debug!(world = self.hosted.name, "stream closed");
    }
}
