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
use crate::actors::Actor;
use crate::audit::Auditor;
use crate::tally::Tally;
use crate::target::{patiently, silence};
use crate::troupe::{BATCH, Troupe};

/// How long after the end of the schedule overdue moves are still sent.
const GRACE: Duration = Duration::from_secs(1);
/// Each mover is examined once in this many rounds, which are `AUDIT_ROUND` apart: every 2 s.
const AUDIT_ROUNDS: usize = 40;
const AUDIT_ROUND: Duration = Duration::from_millis(50);

/// What all the lanes of a stage share.
#[derive(Clone)]
pub(crate) struct Cues {
    pub(crate) target: Target,
    pub(crate) world: String,
    /// The length of the schedule.
    pub(crate) milliseconds: u64,
    pub(crate) patience: Duration,
    /// When the schedule begins. It is set once every lane has its actors in place.
    pub(crate) start: watch::Receiver<Option<Instant>>,
    pub(crate) stop: CancellationToken,
}

pub(crate) struct Lane {
    pub(crate) actors: Vec<Actor>,
    pub(crate) tally: Arc<Mutex<Tally>>,
    /// Dropped when the actors are in place.
    pub(crate) arriving: mpsc::Sender<()>,
}

/// A lane that has finished.
pub(crate) struct Ending {
    pub(crate) actors: Vec<Actor>,
    /// When its last reply was read.
    pub(crate) last_heard: Instant,
    /// Why it ended early, if it did.
    pub(crate) failure: Option<anyhow::Error>,
}

impl Lane {
    /// A lane that fails stops the others.
    pub(crate) async fn run(self, cues: Cues) -> Ending {
        let (troupe, entrances) = Troupe::new(self.actors, self.tally);
        let troupe = RefCell::new(troupe);
        let failure = connect_and_play(&troupe, entrances, self.arriving, &cues).await.err();
        let mut troupe = troupe.into_inner();
        if failure.is_some() {
            cues.stop.cancel();
            troupe.count_unanswered();
        }
        Ending { actors: troupe.actors, last_heard: troupe.last_heard, failure }
    }
}

async fn connect_and_play(
    troupe: &RefCell<Troupe>,
    entrances: Vec<pb::Command>,
    arriving: mpsc::Sender<()>,
    cues: &Cues,
) -> anyhow::Result<()> {
    let client = cues.target.connect(&cues.world).await?;
    let open = async || patiently(cues.patience, client.stream()).await.context("opening a stream");
    let (sender, receiver) = open().await?.split();
    let mut auditor = Auditor { stream: open().await?, patience: cues.patience, refusals: vec![] };
    let player = Player { troupe, sender, cues };
    let performance = async {
        player.enter(entrances).await?;
        drop(arriving);
        let Some(start) = *cues.start.clone().wait_for(Option::is_some).await? else {
            return Ok(());
        };
        troupe.borrow_mut().start = start;
        let over = CancellationToken::new();
        tokio::try_join!(player.play(start, &over), player.audit_until(&over, &mut auditor))?;
        player.audit_all(&mut auditor).await
    };
    tokio::select! {
        biased;
        error = listen(receiver, troupe) => Err(error),
        result = performance => result,
    }
}

/// Reads replies until the stream breaks.
async fn listen(mut receiver: Receiver, troupe: &RefCell<Troupe>) -> anyhow::Error {
    loop {
        match receiver.receive().await {
            Ok(Some(replies)) => troupe.borrow_mut().hear(&replies),
            Ok(None) => return anyhow!("the server ended the stream"),
            Err(error) => return anyhow!("the stream broke: {error}"),
        }
    }
}

struct Player<'a> {
    troupe: &'a RefCell<Troupe>,
    sender: Sender,
    cues: &'a Cues,
}

impl Player<'_> {
    async fn enter(&self, entrances: Vec<pb::Command>) -> anyhow::Result<()> {
        let mut entrances = entrances.into_iter();
        while entrances.len() > 0 {
            self.send(entrances.by_ref().take(BATCH).collect()).await?;
        }
        self.settle().await
    }

    /// Sends each batch when it is due, whatever has been answered. If the connection is full, what
    /// follows goes late, and is still timed from when it was due.
    async fn play(&self, start: Instant, over: &CancellationToken) -> anyhow::Result<()> {
        let mut end = self.cues.milliseconds;
        let last_call = Duration::from_millis(end) + GRACE;
        loop {
            let next_ms = self.troupe.borrow().next_ms();
            if self.cues.stop.is_cancelled() {
                end = end.min(next_ms);
            }
            if next_ms >= end || start.elapsed() > last_call {
                break;
            }
            let overslept = wait_until(start + Duration::from_millis(next_ms)).await;
            let now_ms = start.elapsed().as_millis() as u64;
            let batch = self.troupe.borrow_mut().due_before(end.min(now_ms + 1));
            self.troupe.borrow().tally.lock().lateness.record(overslept, batch.len() as u64);
            if !batch.is_empty() {
                self.send(batch).await?;
            }
        }
        self.troupe.borrow_mut().count_missed(end);
        over.cancel();
        self.settle().await
    }

    async fn send(&self, batch: Vec<pb::Command>) -> anyhow::Result<()> {
        patiently(self.cues.patience, self.sender.send(batch)).await
    }

    /// Waits for every reply, for as long as some keep coming.
    async fn settle(&self) -> anyhow::Result<()> {
        let began = Instant::now();
        while self.troupe.borrow().unanswered > 0 {
            if self.troupe.borrow().last_heard.max(began).elapsed() > self.cues.patience {
                return Err(silence(self.cues.patience));
            }
            sleep(Duration::from_millis(2)).await;
        }
        Ok(())
    }

    async fn audit_until(&self, over: &CancellationToken, by: &mut Auditor) -> anyhow::Result<()> {
        let count = self.troupe.borrow().actors.len();
        for first in (0..AUDIT_ROUNDS).cycle() {
            if over.run_until_cancelled(sleep(AUDIT_ROUND)).await.is_none() {
                break;
            }
            self.audit((first..count).step_by(AUDIT_ROUNDS), by).await?;
        }
        Ok(())
    }

    async fn audit_all(&self, by: &mut Auditor) -> anyhow::Result<()> {
        let count = self.troupe.borrow().actors.len();
        for first in (0..count).step_by(BATCH) {
            self.audit(first..count.min(first + BATCH), by).await?;
        }
        Ok(())
    }

    async fn audit(
        &self,
        who: impl Iterator<Item = usize>,
        by: &mut Auditor,
    ) -> anyhow::Result<()> {
        let mut patients = self.troupe.borrow_mut().patients(who);
        by.examine(&mut patients).await?;
        self.troupe.borrow_mut().discharge(patients, std::mem::take(&mut by.refusals));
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
