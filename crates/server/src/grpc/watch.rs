//! The stream of what happens in some landblocks.
//!
//! News is gathered only when the connection asks for the next response. So a slow caller gets the
//! newest state when it is ready for it, and nothing piles up here but a bounded queue of events.

use std::pin::Pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use footfall_engine::host::{InstanceId, NearbyWatcher, News, Refusal, TICK_SECONDS, Watcher};
use footfall_wire::{ToDomain, ToProto, pb};
use futures_util::Stream;
use futures_util::stream::try_unfold;
use parking_lot::Mutex;
use tokio::sync::OwnedSemaphorePermit;
use tonic::Status;

use super::{Service, status};
use crate::admission::{ByteAccount, Charge, Role};
use crate::scheduler::{Share, WorkKind};
use crate::worlds::HostedWorld;

pub(crate) type Responses = Pin<Box<dyn Stream<Item = Result<pb::WatchResponse, Status>> + Send>>;

/// The most objects in one message, and the most events. A stream keeps a buffer as large as its
/// largest message for as long as it is open, so this is far less than a gRPC client accepts.
const MOST_IN_A_LIST: usize = 512;
/// More than an object and an event take in a message together.
const NEWS_ITEM_BYTES: usize = 512;
/// Seconds.
const LONGEST_INTERVAL: f32 = 60.0;
/// A game client's least interval, in seconds.
const CLIENT_INTERVAL: f32 = 2.0 * TICK_SECONDS;

enum View {
    Landblocks(Watcher),
    /// A game client's.
    Nearby(NearbyWatcher),
}

impl View {
    fn may_have_news(&self) -> bool {
        match self {
            Self::Landblocks(watcher) => watcher.may_have_news(),
            Self::Nearby(watcher) => watcher.may_have_news(),
        }
    }

    /// The news, and the memory that it then holds.
    fn poll(&mut self, most: usize) -> Result<(News, usize), Refusal> {
        match self {
            Self::Landblocks(watcher) => Ok((watcher.poll(most)?, watcher.bytes())),
            Self::Nearby(watcher) => Ok((watcher.poll(most)?, watcher.bytes())),
        }
    }
}

struct WatchStream {
    service: Service,
    hosted: Arc<HostedWorld>,
    watcher: Arc<Mutex<View>>,
    interval: Duration,
    /// Whether the last message is to be continued, and whether it is part of the first news.
    is_continued: bool,
    is_snapshot: bool,
    account: ByteAccount,
    memory: Charge,
    _permit: OwnedSemaphorePermit,
}

pub(super) fn serve(service: Service, asked: &pb::WatchRequest) -> Result<Responses, Status> {
    let hosted = service.hosted(&asked.world)?;
    let watch =
        WatchStream::open(&service, hosted, asked).map_err(|refusal| service.refuse(refusal))?;
    let next =
        |mut watch: Box<WatchStream>| async move { Ok(Some((watch.respond().await?, watch))) };
    Ok(Box::pin(try_unfold(Box::new(watch), next)))
}

impl WatchStream {
    fn open(
        service: &Service,
        hosted: Arc<HostedWorld>,
        asked: &pb::WatchRequest,
    ) -> Result<Self, Refusal> {
        if !(0.0..=LONGEST_INTERVAL).contains(&asked.interval) {
            let why = format!("{} is not from 0 to {LONGEST_INTERVAL}", asked.interval);
            return Err(Refusal::invalid("interval", why));
        }
        let state = &service.state;
        let (world, instance) = (hosted.world.clone(), InstanceId(asked.instance));
        let (permit, watcher, least) = match service.grant.role {
            Role::Client((own, _)) if own != instance => {
                return Err(Refusal::Denied(
                    "a game client may watch only its own instance".into(),
                ));
            }
            Role::Client(mover) => {
                let watcher = NearbyWatcher::new(world, mover, &asked.to_domain()?)?;
                (hosted.budgets.admit_watch(mover)?, View::Nearby(watcher), CLIENT_INTERVAL)
            }
            Role::Server | Role::Viewer { .. } => {
                let limit = state.config.limits.watchers.into();
                let full = |_| Refusal::Limit { name: "watchers", limit };
                let permit = state.watch_permits.clone().try_acquire_owned().map_err(full)?;
                service.grant.require_instance(&world, instance)?;
                (
                    permit,
                    View::Landblocks(Watcher::new(world, instance, &asked.to_domain()?)?),
                    TICK_SECONDS,
                )
            }
        };
        state.metrics.simulation.watchers.increment(1);
        let account = ByteAccount::new(&state.bytes.watchers);
        Ok(Self {
            service: service.clone(),
            hosted,
            watcher: Arc::new(Mutex::new(watcher)),
            interval: Duration::from_secs_f32(asked.interval.max(least)),
            is_continued: true,
            is_snapshot: true,
            memory: account.charge(0),
            account,
            _permit: permit,
        })
    }

    async fn respond(&mut self) -> Result<pb::WatchResponse, Status> {
        loop {
            let (state, was_continued) = (&self.service.state, self.is_continued);
            if !was_continued {
                self.hosted.closed.run_until_cancelled(tokio::time::sleep(self.interval)).await;
            }
            if state.stopping.is_cancelled() {
                return Err(status::stopping());
            }
            self.service.grant.still_holds().map_err(|why| status::bad_token(state, why))?;
            if !was_continued && !self.watcher.lock().may_have_news() {
                continue;
            }
            let (epoch, time, snapshot) =
                (self.hosted.epoch, state.clock(Instant::now()), self.is_snapshot);
            let news = self.poll().await?;
            (self.is_continued, self.is_snapshot) = (news.continued, snapshot && news.continued);
            if was_continued || news != pb::WatchResponse::default() {
                return Ok(pb::WatchResponse { snapshot, epoch, time, ..news });
            }
        }
    }

    /// As much news as the caller has room for.
    async fn poll(&mut self) -> Result<pb::WatchResponse, Status> {
        let Service { state, admitted, .. } = &self.service;
        self.service.wait_for_reader().await;
        let most = (admitted.caller.responses.room() / NEWS_ITEM_BYTES).clamp(16, MOST_IN_A_LIST);
        let _reserved = admitted.caller.responses.charge(most * NEWS_ITEM_BYTES);
        let share =
            Share { world: self.hosted.epoch, kind: WorkKind::Watch, owner: admitted.caller.id };
        let watcher = Arc::clone(&self.watcher);
        let news = state.scheduler.run(share, move |_| {
            watcher.lock().poll(most).map(|(news, bytes)| (news.to_proto(), bytes))
        });
        let (news, bytes) =
            news.await.ok_or_else(status::failed)?.map_err(|why| self.service.refuse(why))?;
        state.metrics.simulation.missed_events.increment(news.missed_events);

        if bytes > self.memory.bytes() + self.account.room() {
            return Err(self.service.refuse(self.account.refusal()));
        }
        self.memory.set(bytes);
        Ok(news)
    }
}

impl Drop for WatchStream {
    fn drop(&mut self) {
        self.service.state.metrics.simulation.watchers.decrement(1);
    }
}
