//! A run at one number of movers: the connections on their threads, and the samples taken of them.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use parking_lot::Mutex;
use tokio::sync::{mpsc, watch};
use tokio::task::{LocalSet, spawn_blocking, spawn_local};
use tokio_util::sync::CancellationToken;

use crate::actors::{LoadActor, TracedPath};
use crate::connection::{FinishedConnection, LoadConnection, TrialContext};
use crate::measurements::{Counts, Measurements};
use crate::population::{AreasUsed, Population};
use crate::{Options, Scenario, Target};

/// Seconds between samples, unless that would give more than `MOST_SAMPLES`.
const SAMPLE_EVERY: f64 = 0.25;
const MOST_SAMPLES: f64 = 600.0;

/// How a run is going.
#[derive(Clone, Copy, Debug)]
pub struct LoadProgress {
    /// What is being run.
    pub scenario: Scenario,
    /// The movers that are running now.
    pub movers: u32,
    /// Seconds since they began.
    pub elapsed: f64,
    /// Seconds for which they will run.
    pub seconds: f64,
    /// Answers a second, lately.
    pub answers_per_second: f64,
    /// The latency's 99th percentile, lately. `None` if nothing was answered.
    pub p99_ms: Option<f64>,
    /// Since they began.
    pub counts: Counts,
}

/// What was answered in a short span.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    /// The second of the trial at which the span ended.
    pub(crate) at: f64,
    pub(crate) answers_per_second: f64,
    /// The median, the 99th percentile and the greatest, in milliseconds.
    pub(crate) latency: Option<[f64; 3]>,
}

pub(crate) struct TrialResult {
    pub(crate) movers: u32,
    pub(crate) streams: u32,
    /// From the start until the end of the schedule or the last answer, whichever was later.
    pub(crate) seconds: f64,
    pub(crate) measurements: Measurements,
    pub(crate) samples: Vec<Sample>,
    /// The share of the time for which the generator's busiest thread was not idle.
    pub(crate) busy: f64,
    pub(crate) traced_paths: Vec<TracedPath>,
    pub(crate) areas_used: AreasUsed,
    /// If a stream broke: how, and at which second the server was last heard.
    pub(crate) broke: Option<(String, f64)>,
}

/// What the trials of a run share.
pub(crate) struct TrialRunner<'a> {
    pub(crate) target: &'a Target,
    pub(crate) options: &'a Options,
    pub(crate) world: &'a str,
    pub(crate) interrupt: &'a CancellationToken,
    pub(crate) show: &'a mut (dyn FnMut(&LoadProgress) + Send),
}

impl TrialRunner<'_> {
    /// Runs a population. Also returns its actors, which are still in the world.
    pub(crate) async fn run(
        &mut self,
        population: Population,
        movers: u32,
    ) -> anyhow::Result<(TrialResult, Vec<LoadActor>)> {
        let streams = self.options.streams_for(movers);
        let (begin, start) = watch::channel(None);
        let context = TrialContext {
            target: self.target.clone(),
            world: self.world.to_owned(),
            milliseconds: (self.options.seconds() * 1000.0).round() as u64,
            timeout: self.options.timeout(),
            start,
            stop: self.interrupt.child_token(),
        };
        let (registering, mut registered) = mpsc::channel(1);
        let connection = |actors| LoadConnection {
            actors,
            measurements: Arc::default(),
            registering: registering.clone(),
        };
        let connections: Vec<_> =
            Population::split(population.actors, streams).into_iter().map(connection).collect();
        let measurements =
            connections.iter().map(|connection| Arc::clone(&connection.measurements)).collect();
        drop(registering);

        let mut workers = spawn_blocking(move || run_on_threads(connections, &context));
        registered.recv().await;
        let start = Instant::now();
        begin.send_replace(Some(start));
        let mut sampler = Sampler::new(measurements, start, movers, self.options);
        let (finished, busy) = loop {
            match tokio::time::timeout(Duration::from_secs_f64(SAMPLE_EVERY), &mut workers).await {
                Ok(joined) => break joined??,
                Err(_) => (self.show)(&sampler.sample()),
            }
        };
        let mut trial = sampler.finish(streams, busy, population.areas_used);
        let actors = trial.add_finished(finished, start, self);
        Ok((trial, actors))
    }
}

impl TrialResult {
    fn add_finished(
        &mut self,
        finished: Vec<FinishedConnection>,
        start: Instant,
        runner: &TrialRunner,
    ) -> Vec<LoadActor> {
        let mut actors = Vec::new();
        let mut last_heard = 0.0_f64;
        for mut connection in finished {
            last_heard = last_heard.max((connection.last_heard - start).as_secs_f64());
            actors.append(&mut connection.actors);
            if let Some(failure) = connection.failure {
                self.measurements.error("stream", 1, &format!("{failure:#}"));
                self.broke.get_or_insert((format!("{failure:#}"), last_heard));
            }
        }
        self.seconds = last_heard.max(runner.options.seconds().min(start.elapsed().as_secs_f64()));
        self.traced_paths =
            actors.iter_mut().filter_map(|a| Some(*a.mover()?.traced_path.take()?)).collect();
        actors
    }
}

/// Runs the connections on half of the cores, leaving the rest for a server on the same machine.
/// Each thread has its own runtime, so that no batch or reply passes between threads.
fn run_on_threads(
    connections: Vec<LoadConnection>,
    context: &TrialContext,
) -> anyhow::Result<(Vec<FinishedConnection>, f64)> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut groups: Vec<_> =
        (0..(cores / 2).clamp(1, connections.len())).map(|_| Vec::new()).collect();
    for (connection, group) in connections.into_iter().zip((0..groups.len()).cycle()) {
        groups[group].push(connection);
    }
    thread::scope(|scope| {
        let spawn = |group| scope.spawn(move || run_here(group, context));
        let threads: Vec<_> = groups.into_iter().map(spawn).collect();
        let (mut finished, mut busiest) = (Vec::new(), 0.0_f64);
        for thread in threads {
            let (mut more, busy) =
                thread.join().unwrap_or_else(|p| std::panic::resume_unwind(p))?;
            finished.append(&mut more);
            busiest = busiest.max(busy);
        }
        Ok((finished, busiest))
    })
}

/// Also returns the share of the schedule's time for which this thread was busy.
fn run_here(
    connections: Vec<LoadConnection>,
    context: &TrialContext,
) -> anyhow::Result<(Vec<FinishedConnection>, f64)> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.context("starting the generator")?;
    let busy_so_far = || runtime.metrics().worker_total_busy_duration(0);
    LocalSet::new().block_on(&runtime, async {
        let tasks: Vec<_> =
            connections.into_iter().map(|it| spawn_local(it.run(context.clone()))).collect();
        let _ = context.start.clone().wait_for(Option::is_some).await;
        let (began, busy_before) = (Instant::now(), busy_so_far());
        let end_of_schedule = tokio::time::sleep(Duration::from_millis(context.milliseconds));
        context.stop.run_until_cancelled(end_of_schedule).await;
        let busy = (busy_so_far() - busy_before).div_duration_f64(began.elapsed()).min(1.0);
        let mut finished = Vec::new();
        for task in tasks {
            finished.push(task.await?);
        }
        Ok((finished, busy))
    })
}

/// Gathers the connections' measurements into one, and into samples over time.
struct Sampler {
    connections: Vec<Arc<Mutex<Measurements>>>,
    start: Instant,
    scenario: Scenario,
    movers: u32,
    seconds: f64,
    /// All up to the last sample, and all since.
    whole: Measurements,
    recent: Measurements,
    samples: Vec<Sample>,
}

impl Sampler {
    fn new(
        connections: Vec<Arc<Mutex<Measurements>>>,
        start: Instant,
        movers: u32,
        options: &Options,
    ) -> Self {
        let (scenario, seconds) = (options.scenario, options.seconds());
        let (whole, recent, samples) = Default::default();
        Self { connections, start, scenario, movers, seconds, whole, recent, samples }
    }

    fn gather(&mut self) {
        for connection in &self.connections {
            let fresh = Measurements::default();
            let taken = std::mem::replace(&mut *connection.lock(), fresh);
            self.recent.merge(taken);
        }
    }

    fn sample(&mut self) -> LoadProgress {
        self.gather();
        let at = self.start.elapsed().as_secs_f64();
        let span = at - self.samples.last().map_or(0.0, |sample| sample.at);
        let delays = &self.recent.latency;
        let latency = (!delays.is_empty()).then(|| [0.5, 0.99, 1.0].map(|q| delays.ms_at(q)));
        let answers = self.recent.counts.answers(self.scenario);
        let answers_per_second = answers as f64 / span;
        let mut counts = self.whole.counts;
        counts += self.recent.counts;
        // After the schedule only overdue answers are worth a point on the plots.
        let is_worth_plotting = at <= self.seconds || answers > 0;
        if span >= self.seconds / MOST_SAMPLES && is_worth_plotting {
            self.samples.push(Sample { at, answers_per_second, latency });
            self.whole.merge(std::mem::take(&mut self.recent));
        }
        let (movers, seconds, p99_ms) = (self.movers, self.seconds, latency.map(|l| l[1]));
        LoadProgress {
            scenario: self.scenario,
            movers,
            elapsed: at,
            seconds,
            answers_per_second,
            p99_ms,
            counts,
        }
    }

    fn finish(mut self, streams: u32, busy: f64, areas_used: AreasUsed) -> TrialResult {
        if self.samples.is_empty() {
            self.sample();
        }
        self.gather();
        self.whole.merge(self.recent);
        let Self { movers, seconds, whole: measurements, samples, .. } = self;
        let (traced_paths, broke) = Default::default();
        TrialResult {
            movers,
            streams,
            seconds,
            measurements,
            samples,
            busy,
            traced_paths,
            areas_used,
            broke,
        }
    }
}
