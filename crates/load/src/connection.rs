//! One connection: a stream of moves that keeps to its schedule, and a stream of checks.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use footfall_client::{Receiver, Sender};
use footfall_wire::pb;
use parking_lot::Mutex;
use tokio::sync::{mpsc, watch};
use tokio::time::{sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use crate::Target;
use crate::actor_group::{ActorGroup, BATCH};
use crate::actors::LoadActor;
use crate::audit::Auditor;
use crate::measurements::Measurements;
use crate::target::{timeout_error, with_timeout};

/// How long after the end of the schedule overdue moves are still sent.
const GRACE: Duration = Duration::from_secs(1);
/// Each mover is examined once in this many rounds, which are `AUDIT_ROUND` apart: every 2 s.
const AUDIT_ROUNDS: usize = 40;
const AUDIT_ROUND: Duration = Duration::from_millis(50);

/// What all the connections of a trial share.
#[derive(Clone)]
pub(crate) struct TrialContext {
    pub(crate) target: Target,
    pub(crate) world: String,
    /// The length of the schedule.
    pub(crate) milliseconds: u64,
    pub(crate) timeout: Duration,
    /// When the schedule begins. It is set once every connection has its actors in place.
    pub(crate) start: watch::Receiver<Option<Instant>>,
    pub(crate) stop: CancellationToken,
}

pub(crate) struct LoadConnection {
    pub(crate) actors: Vec<LoadActor>,
    pub(crate) measurements: Arc<Mutex<Measurements>>,
    /// Dropped when the actors are in place.
    pub(crate) registering: mpsc::Sender<()>,
}

/// A connection that has finished.
pub(crate) struct FinishedConnection {
    pub(crate) actors: Vec<LoadActor>,
    /// When its last reply was read.
    pub(crate) last_heard: Instant,
    /// Why it ended early, if it did.
    pub(crate) failure: Option<anyhow::Error>,
}

impl LoadConnection {
    /// A connection that fails stops the others.
    pub(crate) async fn run(self, context: TrialContext) -> FinishedConnection {
        let (group, registrations) = ActorGroup::new(self.actors, self.measurements);
        let group = RefCell::new(group);
        let failure =
            connect_and_run(&group, registrations, self.registering, &context).await.err();
        let mut group = group.into_inner();
        if failure.is_some() {
            context.stop.cancel();
            group.count_unanswered();
        }
        FinishedConnection { actors: group.actors, last_heard: group.last_heard, failure }
    }
}

async fn connect_and_run(
    group: &RefCell<ActorGroup>,
    registrations: Vec<pb::Command>,
    registering: mpsc::Sender<()>,
    context: &TrialContext,
) -> anyhow::Result<()> {
    let client = context.target.connect(&context.world).await?;
    let open =
        async || with_timeout(context.timeout, client.stream()).await.context("opening a stream");
    let (sender, receiver) = open().await?.split();
    let mut auditor = Auditor { stream: open().await?, timeout: context.timeout, refusals: vec![] };
    let batch_sender = BatchSender { group, sender, context };
    let sending = async {
        batch_sender.register(registrations).await?;
        drop(registering);
        let Some(start) = *context.start.clone().wait_for(Option::is_some).await? else {
            return Ok(());
        };
        group.borrow_mut().start = start;
        let over = CancellationToken::new();
        tokio::try_join!(
            batch_sender.send_on_schedule(start, &over),
            batch_sender.audit_until(&over, &mut auditor)
        )?;
        batch_sender.audit_all(&mut auditor).await
    };
    tokio::select! {
        biased;
        error = read_replies(receiver, group) => Err(error),
        result = sending => result,
    }
}

/// Reads replies until the stream breaks.
async fn read_replies(mut receiver: Receiver, group: &RefCell<ActorGroup>) -> anyhow::Error {
    loop {
        match receiver.receive().await {
            Ok(Some(replies)) => group.borrow_mut().handle_replies(&replies),
            Ok(None) => return anyhow!("the server ended the stream"),
            Err(error) => return anyhow!("the stream broke: {error}"),
        }
    }
}

struct BatchSender<'a> {
    group: &'a RefCell<ActorGroup>,
    sender: Sender,
    context: &'a TrialContext,
}

impl BatchSender<'_> {
    async fn register(&self, registrations: Vec<pb::Command>) -> anyhow::Result<()> {
        let mut registrations = registrations.into_iter();
        while registrations.len() > 0 {
            self.send(registrations.by_ref().take(BATCH).collect()).await?;
        }
        self.await_replies().await
    }

    /// Sends each batch when it is due, whatever has been answered. If the connection is full, what
    /// follows goes late, and is still timed from when it was due.
    async fn send_on_schedule(
        &self,
        start: Instant,
        over: &CancellationToken,
    ) -> anyhow::Result<()> {
        let mut end = self.context.milliseconds;
        let deadline = Duration::from_millis(end) + GRACE;
        loop {
            let next_ms = self.group.borrow().next_ms();
            if self.context.stop.is_cancelled() {
                end = end.min(next_ms);
            }
            if next_ms >= end || start.elapsed() > deadline {
                break;
            }
            let overslept = wait_until(start + Duration::from_millis(next_ms)).await;
            let now_ms = start.elapsed().as_millis() as u64;
            let batch = self.group.borrow_mut().due_before(end.min(now_ms + 1));
            self.group.borrow().measurements.lock().lateness.record(overslept, batch.len() as u64);
            if !batch.is_empty() {
                self.send(batch).await?;
            }
        }
        self.group.borrow_mut().count_missed(end);
        over.cancel();
        self.await_replies().await
    }

    async fn send(&self, batch: Vec<pb::Command>) -> anyhow::Result<()> {
        with_timeout(self.context.timeout, self.sender.send(batch)).await
    }

    /// Waits for every reply, for as long as some keep coming.
    async fn await_replies(&self) -> anyhow::Result<()> {
        let began = Instant::now();
        while self.group.borrow().unanswered > 0 {
            if self.group.borrow().last_heard.max(began).elapsed() > self.context.timeout {
                return Err(timeout_error(self.context.timeout));
            }
            sleep(Duration::from_millis(2)).await;
        }
        Ok(())
    }

    async fn audit_until(
        &self,
        over: &CancellationToken,
        auditor: &mut Auditor,
    ) -> anyhow::Result<()> {
        let count = self.group.borrow().actors.len();
        for first in (0..AUDIT_ROUNDS).cycle() {
            if over.run_until_cancelled(sleep(AUDIT_ROUND)).await.is_none() {
                break;
            }
            self.audit((first..count).step_by(AUDIT_ROUNDS), auditor).await?;
        }
        Ok(())
    }

    async fn audit_all(&self, auditor: &mut Auditor) -> anyhow::Result<()> {
        let count = self.group.borrow().actors.len();
        for first in (0..count).step_by(BATCH) {
            self.audit(first..count.min(first + BATCH), auditor).await?;
        }
        Ok(())
    }

    async fn audit(
        &self,
        who: impl Iterator<Item = usize>,
        auditor: &mut Auditor,
    ) -> anyhow::Result<()> {
        let mut entries = self.group.borrow_mut().audit_entries(who);
        auditor.examine(&mut entries).await?;
        self.group.borrow_mut().record_audit(entries, std::mem::take(&mut auditor.refusals));
        Ok(())
    }
}

/// Returns how long it overslept. If the moment has passed, it only lets replies be read.
async fn wait_until(moment: Instant) -> Duration {
    if Instant::now() >= moment {
        tokio::task::yield_now().await;
        return Duration::ZERO;
    }
    sleep_until(moment.into()).await;
    moment.elapsed()
}
