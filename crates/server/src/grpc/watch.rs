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
use tokio::sync::OwnedSemaphorePermit;
use tonic::Status;

use super::{Service, status};
use crate::access::Role;
use crate::worlds::HostedWorld;

pub(crate) type Responses = Pin<Box<dyn Stream<Item = Result<pb::WatchResponse, Status>> + Send>>;

/// The most entries of each list in one message, which keeps it under the 4 MB that gRPC clients
/// accept by default.
const MOST_IN_A_LIST: usize = 4096;
/// Seconds.
const LONGEST_INTERVAL: f32 = 60.0;
/// A game client's least interval, in seconds.
const CLIENT_INTERVAL: f32 = 2.0 * TICK_SECONDS;

/// Gives what has changed since it was last called.
type Poll = Box<dyn FnMut() -> Result<News, Refusal> + Send + Sync>;

struct WatchStream {
    service: Service,
    hosted: Arc<HostedWorld>,
    poll: Poll,
    interval: Duration,
    /// What is left of news that was too large for one message.
    unsent: Option<pb::WatchResponse>,
    has_snapshot: bool,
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
        let (permit, poll, least): (_, Poll, _) = match service.grant.role {
            Role::Client((own, _)) if own != instance => {
                return Err(Refusal::Denied(
                    "a game client may watch only its own instance".into(),
                ));
            }
            Role::Client(mover) => {
                let mut watcher = NearbyWatcher::new(world, mover, &asked.to_domain()?)?;
                (
                    hosted.budgets.admit_watch(mover)?,
                    Box::new(move || watcher.poll()),
                    CLIENT_INTERVAL,
                )
            }
            Role::Server | Role::Viewer => {
                let limit = state.config.limits.watchers.into();
                let full = |_| Refusal::Limit { name: "watchers", limit };
                let permit = state.watch_permits.clone().try_acquire_owned().map_err(full)?;
                service.grant.require_instance(&hosted, instance)?;
                let mut watcher = Watcher::new(world, instance, &asked.to_domain()?)?;
                (permit, Box::new(move || watcher.poll()), TICK_SECONDS)
            }
        };
        state.metrics.simulation.watchers.increment(1);
        Ok(Self {
            service: service.clone(),
            hosted,
            poll,
            interval: Duration::from_secs_f32(asked.interval.max(least)),
            unsent: None,
            has_snapshot: false,
            _permit: permit,
        })
    }

    async fn respond(&mut self) -> Result<pb::WatchResponse, Status> {
        let mut rest = match self.unsent.take() {
            Some(rest) => rest,
            None => self.wait_for_news().await?,
        };
        let mut part = pb::WatchResponse {
            objects: first(&mut rest.objects),
            moved: first(&mut rest.moved),
            gone: first(&mut rest.gone),
            events: first(&mut rest.events),
            missed_events: std::mem::take(&mut rest.missed_events),
            ..rest
        };
        part.continued =
            rest.objects.len() + rest.moved.len() + rest.gone.len() > 0 || !rest.events.is_empty();
        self.unsent = part.continued.then_some(rest);
        Ok(part)
    }

    async fn wait_for_news(&mut self) -> Result<pb::WatchResponse, Status> {
        let state = &self.service.state;
        let snapshot = !std::mem::replace(&mut self.has_snapshot, true);
        loop {
            if !snapshot {
                self.hosted.closed.run_until_cancelled(tokio::time::sleep(self.interval)).await;
            }
            if state.stopping.is_cancelled() {
                return Err(status::stopping());
            }
            self.service.grant.still_holds().map_err(|why| status::bad_token(state, why))?;
            let news = (self.poll)().map_err(|refusal| self.service.refuse(refusal))?;
            if snapshot || !news.is_empty() {
                state.metrics.simulation.missed_events.increment(news.missed);
                let (epoch, time) = (self.hosted.epoch, state.clock(Instant::now()));
                return Ok(pb::WatchResponse { snapshot, epoch, time, ..news.to_proto() });
            }
        }
    }
}

/// Takes as much off the front of a list as one message holds.
fn first<T>(list: &mut Vec<T>) -> Vec<T> {
    let rest = list.split_off(list.len().min(MOST_IN_A_LIST));
    std::mem::replace(list, rest)
}

impl Drop for WatchStream {
    fn drop(&mut self) {
        self.service.state.metrics.simulation.watchers.decrement(1);
    }
}
