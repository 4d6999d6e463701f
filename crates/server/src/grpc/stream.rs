//! The two-way stream of batches.
//!
//! Commands run when the connection asks for the next response, on its task. So there is no hop
//! between threads, and a caller that stops reading stops being served.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Instant;

use footfall_wire::pb;
use footfall_world::Refusal;
use futures_util::Stream;
use futures_util::TryStreamExt;
use futures_util::stream::{once, try_unfold};
use tokio_util::sync::WaitForCancellationFutureOwned;
use tonic::{Status, Streaming};

use super::{Service, status};
use crate::access::{Guard, Role};
use crate::executor::{Executor, SLICE};
use crate::lanes::Lanes;
use crate::worlds::{Attendance, Tenant};

pub(crate) type Responses = Pin<Box<dyn Stream<Item = Result<pb::StreamResponse, Status>> + Send>>;

/// Commands after which a stream lets other tasks run: a third of a millisecond of moves.
const UNBROKEN: usize = 256;

/// The responses to a stream of requests.
pub(super) fn serve(service: Service, requests: Streaming<pb::StreamRequest>) -> Responses {
    let responses = async move {
        let conversation = Conversation::open(service, requests).await?;
        Ok::<_, Status>(try_unfold(conversation, |conversation| async move {
            let Some(mut conversation) = conversation else { return Ok(None) };
            let response = conversation.respond().await?;
            Ok(response.map(|response| (response, Some(conversation))))
        }))
    };
    Box::pin(once(responses).try_flatten())
}

/// A stream that has named its world.
struct Conversation {
    service: Service,
    tenant: Arc<Tenant>,
    closed: Pin<Box<WaitForCancellationFutureOwned>>,
    requests: Streaming<pb::StreamRequest>,
    /// Keeps the world from expiring. A viewer's stream does not.
    _attendance: Option<Attendance>,
    executor: Executor,
    lanes: Lanes,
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
        self.grant.still_holds().map_err(|why| status::stranger(&self.state, why))?;
        let arrived = self.pass.as_ref().map_or_else(Instant::now, |pass| pass.arrived.get());
        let (metrics, waited) = (&self.state.metrics, arrived.elapsed());
        let shed = self.pass.as_ref().and_then(|pass| pass.patience?.too_late(waited));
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

impl Conversation {
    /// Waits for the first batch. `None` if the caller ends without one.
    async fn open(
        service: Service,
        mut requests: Streaming<pb::StreamRequest>,
    ) -> Result<Option<Box<Self>>, Status> {
        let first = service.state.stopping.run_until_cancelled(requests.message()).await;
        let Some(first) = first.ok_or_else(status::stopping)?? else { return Ok(None) };
        let tenant = service.tenant(&first.world)?;
        let first = service.begin(first.commands)?;
        service.state.metrics.open_streams.increment(1);
        tracing::debug!(world = tenant.name, "stream opened");
        Ok(Some(Box::new(Self {
            closed: Box::pin(tenant.closed.clone().cancelled_owned()),
            executor: Executor::new(tenant.world.clone()),
            lanes: Lanes::default(),
            ended: false,
            unbroken: 0,
            unfinished: Some((first, 0)),
            epoch: tenant.epoch,
            _attendance: (service.grant.role != Role::Viewer).then(|| tenant.attendance.clone()),
            service,
            tenant,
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
        let guard = Guard::of(&self.service.grant, &self.tenant, batch.shed.clone());
        self.executor.run(
            state,
            &mut self.lanes,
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
        while !self.ended || self.lanes.waiting() > 0 {
            let batch = tokio::select! {
                biased;
                () = &mut self.closed => return Err(self.why_closed()),
                late = self.lanes.next(&self.service.state), if self.lanes.waiting() > 0 => {
                    return Ok(Some(Turn::Late(late.ok_or_else(status::stopping)?.reply)));
                }
                batch = self.requests.message(), if !self.ended => batch?,
            };
            match batch {
                Some(pb::StreamRequest { world, .. })
                    if !world.is_empty() && world != self.tenant.name =>
                {
                    let why = format!("this stream serves {:?}; open another", self.tenant.name);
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
            self.service.refuse(Refusal::UnknownWorld(self.tenant.name.clone()))
        }
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        self.service.state.metrics.open_streams.decrement(1);
        tracing::debug!(world = self.tenant.name, "stream closed");
    }
}
