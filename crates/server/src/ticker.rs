//! The clock of the worlds that are not stepped.
//!
//! It has threads of its own, so neither calls nor ticks wait for the other's turn. An instance is
//! ticked by one thread at a time, so their number changes no result.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use footfall_engine::host::{Command, InstanceId, Reply, Request, Session};

use crate::metrics::BodyCounts;
use crate::state::State;
use crate::worlds::HostedWorld;

/// An instance that has something to do.
type Job = (Arc<HostedWorld>, InstanceId);

/// One thread's sessions, by their worlds' epochs.
#[derive(Default)]
struct Worker(HashMap<u64, Session>);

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
pub(crate) fn start(state: Arc<State>) {
    if state.config.tick_hz > 0 {
        thread::spawn(move || run(&state));
    }
}

fn run(state: &State) {
    let dt = 1.0 / f32::from(state.config.tick_hz);
    let mut schedule = Schedule { period: Duration::from_secs_f32(dt), due: Instant::now() };
    let mut workers: Vec<_> = (0..state.threads()).map(|_| Worker::default()).collect();
    while !state.stopping.is_cancelled() {
        let began = Instant::now();
        let jobs = jobs(state);
        let counts = share_out(state, &mut workers, &jobs, dt);
        let late = schedule.advance(Instant::now());
        let took = (!jobs.is_empty()).then(|| began.elapsed());
        state.metrics.simulation.ticked(counts, took, late);
        thread::sleep(schedule.due.saturating_duration_since(Instant::now()));
    }
}

fn jobs(state: &State) -> Vec<Job> {
    let mut jobs = Vec::new();
    for hosted in state.worlds.all().into_iter().filter(|hosted| !hosted.stepped) {
        jobs.extend(hosted.world.instances_to_tick().into_iter().map(|id| (hosted.clone(), id)));
    }
    jobs
}

fn share_out(state: &State, workers: &mut [Worker], jobs: &[Job], dt: f32) -> BodyCounts {
    for worker in workers.iter_mut() {
        worker.0.retain(|epoch, _| jobs.iter().any(|(hosted, _)| hosted.epoch == *epoch));
    }
    let next = AtomicUsize::new(0);
    let work = |worker: &mut Worker| {
        let mine = std::iter::from_fn(|| jobs.get(next.fetch_add(1, Relaxed)));
        mine.map(|job| worker.tick(state, job, dt)).fold(BodyCounts::default(), BodyCounts::and)
    };
    let busy = jobs.len().min(workers.len());
    let Some((own, others)) = workers[..busy].split_first_mut() else {
        return BodyCounts::default();
    };
    thread::scope(|scope| {
        let others: Vec<_> = others.iter_mut().map(|other| scope.spawn(|| work(other))).collect();
        let own = work(own);
        others.into_iter().filter_map(|other| other.join().ok()).fold(own, BodyCounts::and)
    })
}

impl Worker {
    fn tick(&mut self, state: &State, (hosted, instance): &Job, dt: f32) -> BodyCounts {
        let session = self.0.entry(hosted.epoch);
        let session = session.or_insert_with(|| Session::new(hosted.world.clone()));
        let (time, command) =
            (hosted.world.clock().at(state.clock(Instant::now())), Command::Tick { dt, count: 1 });
        let request = Request { instance: *instance, time, command };
        match catch_unwind(AssertUnwindSafe(|| session.execute(&request))) {
            Ok(Ok(Reply::Ticked(ticked))) => state.metrics.simulation.count(&ticked),
            // The world has just been dropped.
            Ok(_) => BodyCounts::default(),
            Err(_) => {
                state.metrics.admission.panics.increment(1);
                tracing::error!(world = hosted.name, instance = instance.0, "a tick panicked");
                self.0.remove(&hosted.epoch);
                BodyCounts::default()
            }
        }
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
