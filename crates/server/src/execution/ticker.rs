//! The clock of the worlds that are not stepped.
//!
//! Each world keeps its own time, so one that falls behind slows no other. The timers have a thread of
//! their own, which does nothing else, and the ticks run on the scheduler. An instance is ticked by one
//! thread at a time, so their number changes no result.

use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};

use footfall_engine::host::{Command, InstanceId, Pacer, Reply, Request};
use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio::time::{MissedTickBehavior, interval, sleep_until};

use super::contain_panic;
use crate::metrics::BodyCounts;
use crate::scheduler::{Share, WorkKind};
use crate::state::State;
use crate::worlds::HostedWorld;

/// When ticks are due.
struct Schedule {
    period: Duration,
    due: Instant,
}

impl Schedule {
    /// Moves on from a tick that ended at `now`. Returns whether it ran into the next one's time.
    /// That one then starts at once, and the lost time is dropped rather than made up.
    fn advance(&mut self, now: Instant) -> bool {
        let next = self.due + self.period;
        self.due = next.max(now);
        now > next
    }
}

/// Ticks until the server stops, unless the configured rate is 0.
pub(crate) fn start(state: Arc<State>) -> io::Result<()> {
    if state.config.tick_hz > 0 {
        let timers = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
        let run = move || timers.block_on(state.stopping.run_until_cancelled(wake_worlds(&state)));
        thread::Builder::new().name("clock".into()).spawn(run)?;
    }
    Ok(())
}

/// Sets each world ticking that has something to do.
async fn wake_worlds(state: &Arc<State>) {
    let dt = 1.0 / f32::from(state.config.tick_hz);
    let mut looks = interval(Duration::from_secs_f32(dt));
    looks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    loop {
        looks.tick().await;
        let mut bodies = BodyCounts::default();
        for hosted in state.worlds.all().iter().filter(|hosted| !hosted.stepped) {
            let mut ticking = hosted.ticking.lock();
            if ticking.is_none() && !hosted.world.instances_to_tick().is_empty() {
                *ticking = Some(BodyCounts::default());
                tokio::spawn(tick_while_needed(state.clone(), hosted.clone(), dt));
            }
            bodies = bodies.and(ticking.unwrap_or_default());
        }
        state.metrics.simulation.set_bodies(bodies);
    }
}

async fn tick_while_needed(state: Arc<State>, hosted: Arc<HostedWorld>, dt: f32) {
    let mut schedule = Schedule { period: Duration::from_secs_f32(dt), due: Instant::now() };
    let share = Share { world: hosted.epoch, kind: WorkKind::Tick, owner: 0 };
    let threads = state.config.thread_count();
    loop {
        let (began, instances) = (Instant::now(), hosted.world.instances_to_tick());
        let jobs = instances.len().min(threads);
        if jobs == 0 {
            *hosted.ticking.lock() = None;
            return;
        }
        let left = Arc::new(Mutex::new(instances.into_iter()));
        let job = |_| {
            let (own_state, hosted, left) = (state.clone(), hosted.clone(), left.clone());
            state.scheduler.run(share, move |pacer| {
                let mine = std::iter::from_fn(|| left.lock().next());
                mine.filter_map(|id| tick(&own_state, &hosted, id, dt, pacer))
                    .reduce(BodyCounts::and)
            })
        };
        let bodies = join_all((0..jobs).map(job)).await.into_iter();
        *hosted.ticking.lock() =
            Some(bodies.flatten().flatten().fold(BodyCounts::default(), BodyCounts::and));
        let is_late = schedule.advance(Instant::now());
        state.metrics.simulation.ticked(began.elapsed(), is_late);
        sleep_until(schedule.due.into()).await;
    }
}

/// `None` if the world has just been dropped, or the tick panics.
fn tick(
    state: &State,
    hosted: &HostedWorld,
    instance: InstanceId,
    dt: f32,
    pacer: &dyn Pacer,
) -> Option<BodyCounts> {
    let time = hosted.world.clock().at(state.clock(Instant::now()));
    let request = Request { instance, time, command: Command::Tick { dt, count: 1 } };
    let run = || hosted.with_session(|session| session.execute_paced(&request, pacer));
    match contain_panic(state, hosted, run)? {
        Ok(Reply::Ticked(ticked)) => Some(state.metrics.simulation.count(&ticked)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_tick_is_counted_once_and_its_time_is_not_made_up() {
        let (start, ms) = (Instant::now(), Duration::from_millis);
        let mut schedule = Schedule { period: ms(30), due: start };
        assert!(!schedule.advance(start + ms(10)));
        assert_eq!(schedule.due, start + ms(30));

        assert!(schedule.advance(start + ms(1000)));
        assert!(!schedule.advance(start + ms(1010)));
        assert_eq!(schedule.due, start + ms(1030));
    }
}
