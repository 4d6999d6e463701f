//! The two-way stream of batches.
//!
//! Commands run when the connection asks for the next response, on its task. So there is no hop
//! between threads, and a caller that stops reading stops being served.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Instant;

use footfall_engine::host::{Refusal, Session};
use footfall_wire::pb;
use futures_util::future::OptionFuture;
use futures_util::stream::{once, try_unfold};
use futures_util::{Stream, TryStreamExt};
use tokio_util::sync::WaitForCancellationFutureOwned;
use tonic::{Status, Streaming};

use super::stream_buffers::StreamBuffers;
use super::{Service, status};
use crate::admission::{Charge, Role};
use crate::execution::{Executor, LongCommand, Pause, Response};
use crate::game_servers::GameServer;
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
    _game_server: Option<GameServer>,
    session: Session,
    executor: Executor,
    /// Whether the caller has sent its last batch.
    ended: bool,
    buffers: StreamBuffers,
    /// A batch whose commands have not all been taken.
    batch: Option<Batch>,
    /// The command that all later ones wait for, if there is one.
    long: Option<LongCommand>,
    /// Whether they wait for any command that waits behind a search.
    has_backlog: bool,
    /// Commands that it has carried out since it last let other tasks run.
    unbroken: usize,
    /// The epoch until it has been sent, and then 0.
    epoch: u64,
}

struct Batch {
    commands: Vec<pb::Command>,
    /// How many of them have been taken.
    taken: usize,
    arrived: Instant,
    /// Why its moves and queries are refused, if it has waited too long.
    shed: Option<Refusal>,
    memory: Option<Charge>,
}

impl Service {
    /// The batch that has just been read, whose turn it now is.
    fn begin(&self, commands: Vec<pb::Command>) -> Result<Batch, Status> {
        self.grant.still_holds().map_err(|why| status::bad_token(&self.state, why))?;
        let (arrived, memory) = self.admitted.last_message.take();
        let (metrics, waited) = (&self.state.metrics, arrived.elapsed());
        let shed = self.admitted.wait_limit.and_then(|limit| limit.too_late(waited));
        if !commands.is_empty() {
            metrics.queue_wait.record(waited);
            metrics.batch_size.record(commands.len() as f64);
        }
        if shed.is_some() {
            metrics.admission.shed.increment(1);
        }
        Ok(Batch { commands, taken: 0, arrived, shed, memory })
    }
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
            session: Session::new(hosted.world.clone()),
            executor: service.executor(&hosted),
            ended: false,
            buffers: StreamBuffers::new(&service.admitted.caller.streams),
            batch: Some(first),
            long: None,
            has_backlog: false,
            unbroken: 0,
            epoch: hosted.epoch,
            _idle_timer: (!service.grant.only_looks()).then(|| hosted.idle_timer.clone()),
            _game_server: (service.grant.role == Role::Server).then(|| hosted.game_servers.join()),
            service,
            hosted,
            requests,
        })))
    }

    /// The next response, or `None` when every batch is answered and no more will come.
    async fn respond(&mut self) -> Result<Option<pb::StreamResponse>, Status> {
        let mut response = Response::streamed(
            self.service.admitted.response_bytes,
            &self.service.admitted.caller.responses,
        );
        loop {
            // With batches queued nothing here ever waits, and even its own connection would go unread.
            if self.unbroken >= UNBROKEN {
                self.unbroken = 0;
                tokio::task::yield_now().await;
            }
            self.service.wait_for_reader().await;
            let is_due = match self.batch.take_if(|_| self.long.is_none() && !self.has_backlog) {
                Some(batch) => self.run(batch, &mut response),
                None if !self.wants_more()
                    && self.executor.waiting() == 0
                    && self.long.is_none() =>
                {
                    let refusal = self.buffers.refusal().filter(|_| !self.ended);
                    return refusal.map_or(Ok(None), |refusal| Err(self.service.refuse(refusal)));
                }
                None => self.wait(&mut response).await?,
            };
            if is_due {
                self.buffers.note_response(response.bytes());
                let epoch = std::mem::take(&mut self.epoch);
                return Ok(Some(pb::StreamResponse { epoch, replies: response.into_replies() }));
            }
        }
    }

    fn wants_more(&self) -> bool {
        !self.ended && self.buffers.refusal().is_none()
    }

    /// Runs a slice of a batch. Returns whether there is a response to send, as there is to any batch.
    fn run(&mut self, mut batch: Batch, response: &mut Response) -> bool {
        self.buffers.note_request(batch.memory.as_ref().map_or(0, Charge::bytes));
        let mut left = &batch.commands[batch.taken..];
        let (before, timing) = (left.len(), (batch.arrived, batch.shed.as_ref()));
        let pause = self.executor.run(&mut self.session, &mut left, timing, response);
        self.unbroken += (before - left.len()).max(1);
        let is_due = pause.is_none() || !response.is_empty() || self.epoch != 0;
        match pause {
            Some(Pause::SliceOver) => self.unbroken = UNBROKEN,
            Some(Pause::Backlog) => self.has_backlog = true,
            Some(Pause::Long(command)) => self.long = Some(command),
            None => {}
        }
        if !left.is_empty() {
            batch.taken = batch.commands.len() - left.len();
            self.batch = Some(batch);
        }
        is_due
    }

    /// Waits for a late reply or a batch. Returns whether there is a response to send.
    async fn wait(&mut self, response: &mut Response) -> Result<bool, Status> {
        let wants_batch = self.wants_more() && self.batch.is_none() && self.long.is_none();
        let late = tokio::select! {
            biased;
            () = &mut self.closed, if self.batch.is_none() || self.long.is_some() => return Err(self.why_closed()),
            Some(late) = OptionFuture::from(self.long.as_mut()) => {
                self.long = None;
                late
            }
            late = self.executor.next_late(), if self.executor.waiting() > 0 => {
                self.has_backlog = false;
                late.ok_or_else(status::stopping)?
            }
            batch = self.requests.message(), if wants_batch => return self.take(batch?).map(|()| false),
        };
        response.push_late(late);
        Ok(true)
    }

    fn take(&mut self, batch: Option<pb::StreamRequest>) -> Result<(), Status> {
        match batch {
            Some(pb::StreamRequest { world, .. })
                if !world.is_empty() && world != self.hosted.name =>
            {
                let why = format!("this stream serves {:?}; open another", self.hosted.name);
                return Err(self.service.refuse(Refusal::invalid("world", why)));
            }
            Some(batch) => self.batch = Some(self.service.begin(batch.commands)?),
            None => self.ended = true,
        }
        Ok(())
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
