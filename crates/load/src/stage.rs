//! A run at one number of movers: the lanes on their threads, and the samples taken of them.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use parking_lot::Mutex;
use tokio::sync::{mpsc, watch};
use tokio::task::{LocalSet, spawn_blocking, spawn_local};
use tokio_util::sync::CancellationToken;

use crate::actors::{Actor, Trail};
use crate::cast::{Cast, Venue};
use crate::lane::{Cues, Ending, Lane};
use crate::tally::{Counts, Tally};
use crate::{Options, Target};

/// Seconds between samples, unless that would give more than `MOST_SAMPLES`.
const SAMPLE_EVERY: f64 = 0.25;
const MOST_SAMPLES: f64 = 600.0;

/// How a run is going.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The movers that are running now.
    pub movers: u32,
    /// Seconds since they began.
    pub elapsed: f64,
    /// Seconds for which they will run.
    pub seconds: f64,
    /// Answers a second, lately.
    pub moves_per_second: f64,
    /// The latency's 99th percentile, lately. `None` if nothing was answered.
    pub p99_ms: Option<f64>,
    /// Since they began.
    pub counts: Counts,
}

/// What was answered in a short span.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    /// The second of the stage at which the span ended.
    pub(crate) at: f64,
    pub(crate) moves_per_second: f64,
    /// The median, the 99th percentile and the greatest, in milliseconds.
    pub(crate) latency: Option<[f64; 3]>,
}

pub(crate) struct Stage {
    pub(crate) movers: u32,
    pub(crate) streams: u32,
    /// From the start until the end of the schedule or the last answer, whichever was later.
    pub(crate) seconds: f64,
    pub(crate) tally: Tally,
    pub(crate) samples: Vec<Sample>,
    /// The share of the time for which the generator's busiest thread was not idle.
    pub(crate) busy: f64,
    pub(crate) trails: Vec<Trail>,
    pub(crate) venue: Venue,
    /// Whether a stream broke.
    pub(crate) broke: bool,
}

/// What the stages of a run share.
pub(crate) struct Director<'a> {
    pub(crate) target: &'a Target,
    pub(crate) options: &'a Options,
    pub(crate) world: &'a str,
    pub(crate) interrupt: &'a CancellationToken,
    pub(crate) show: &'a mut (dyn FnMut(&Progress) + Send),
}

impl Director<'_> {
    /// Plays a cast. Also returns its actors, which are still in the world.
    pub(crate) async fn perform(
        &mut self,
        cast: Cast,
        movers: u32,
    ) -> anyhow::Result<(Stage, Vec<Actor>)> {
        let streams = self.options.streams_for(movers);
        let (begin, start) = watch::channel(None);
        let cues = Cues {
            target: self.target.clone(),
            world: self.world.to_owned(),
            milliseconds: (self.options.seconds() * 1000.0).round() as u64,
            patience: self.options.patience(),
            start,
            stop: self.interrupt.child_token(),
        };
        let (arriving, mut arrived) = mpsc::channel(1);
        let lane = |actors| Lane { actors, tally: Arc::default(), arriving: arriving.clone() };
        let lanes: Vec<_> = Cast::deal(cast.actors, streams).into_iter().map(lane).collect();
        let tallies = lanes.iter().map(|lane| Arc::clone(&lane.tally)).collect();
        drop(arriving);

        let mut crew = spawn_blocking(move || run_on_threads(lanes, &cues));
        arrived.recv().await;
        let start = Instant::now();
        begin.send_replace(Some(start));
        let mut sampler = Sampler::new(tallies, start, movers, self.options.seconds());
        let (endings, busy) = loop {
            match tokio::time::timeout(Duration::from_secs_f64(SAMPLE_EVERY), &mut crew).await {
                Ok(finished) => break finished??,
                Err(_) => (self.show)(&sampler.sample()),
            }
        };
        let mut stage = sampler.finish(streams, busy, cast.venue);
        let actors = stage.take_in(endings, start, self);
        Ok((stage, actors))
    }
}

impl Stage {
    fn take_in(&mut self, endings: Vec<Ending>, start: Instant, by: &Director) -> Vec<Actor> {
        let mut actors = Vec::new();
        let mut last_heard = 0.0_f64;
        for mut ending in endings {
            last_heard = last_heard.max((ending.last_heard - start).as_secs_f64());
            actors.append(&mut ending.actors);
            if let Some(failure) = ending.failure {
                self.tally.error("stream", 1, &format!("{failure:#}"));
                self.broke = true;
            }
        }
        self.seconds = last_heard.max(by.options.seconds().min(start.elapsed().as_secs_f64()));
        self.trails = actors.iter_mut().filter_map(|a| Some(*a.rover()?.trail.take()?)).collect();
        actors
    }
}

/// Runs the lanes on half of the cores, leaving the rest for a server on the same machine. Each
/// thread has its own runtime, so that no batch or reply passes between threads.
fn run_on_threads(lanes: Vec<Lane>, cues: &Cues) -> anyhow::Result<(Vec<Ending>, f64)> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut groups: Vec<_> = (0..(cores / 2).clamp(1, lanes.len())).map(|_| Vec::new()).collect();
    for (lane, group) in lanes.into_iter().zip((0..groups.len()).cycle()) {
        groups[group].push(lane);
    }
    thread::scope(|scope| {
        let spawn = |group| scope.spawn(move || run_here(group, cues));
        let threads: Vec<_> = groups.into_iter().map(spawn).collect();
        let (mut endings, mut busiest) = (Vec::new(), 0.0_f64);
        for thread in threads {
            let (mut more, busy) =
                thread.join().unwrap_or_else(|p| std::panic::resume_unwind(p))?;
            endings.append(&mut more);
            busiest = busiest.max(busy);
        }
        Ok((endings, busiest))
    })
}

/// Also returns the share of the schedule's time for which this thread was busy.
fn run_here(lanes: Vec<Lane>, cues: &Cues) -> anyhow::Result<(Vec<Ending>, f64)> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.context("starting the generator")?;
    let busy_so_far = || runtime.metrics().worker_total_busy_duration(0);
    LocalSet::new().block_on(&runtime, async {
        let tasks: Vec<_> = lanes.into_iter().map(|l| spawn_local(l.run(cues.clone()))).collect();
        let _ = cues.start.clone().wait_for(Option::is_some).await;
        let (began, busy_before) = (Instant::now(), busy_so_far());
        let schedule = tokio::time::sleep(Duration::from_millis(cues.milliseconds));
        cues.stop.run_until_cancelled(schedule).await;
        let busy = (busy_so_far() - busy_before).div_duration_f64(began.elapsed()).min(1.0);
        let mut endings = Vec::new();
        for task in tasks {
            endings.push(task.await?);
        }
        Ok((endings, busy))
    })
}

/// Gathers the lanes' tallies into one, and into samples over time.
struct Sampler {
    lanes: Vec<Arc<Mutex<Tally>>>,
    start: Instant,
    movers: u32,
    seconds: f64,
    /// All up to the last sample, and all since.
    whole: Tally,
    recent: Tally,
    samples: Vec<Sample>,
}

impl Sampler {
    fn new(lanes: Vec<Arc<Mutex<Tally>>>, start: Instant, movers: u32, seconds: f64) -> Self {
        let (whole, recent, samples) = Default::default();
        Self { lanes, start, movers, seconds, whole, recent, samples }
    }

    fn gather(&mut self) {
        for lane in &self.lanes {
            let fresh = Tally::default();
            let taken = std::mem::replace(&mut *lane.lock(), fresh);
            self.recent.absorb(taken);
        }
    }

    fn sample(&mut self) -> Progress {
        self.gather();
        let at = self.start.elapsed().as_secs_f64();
        let span = at - self.samples.last().map_or(0.0, |sample| sample.at);
        let delays = &self.recent.latency;
        let latency = (!delays.is_empty()).then(|| [0.5, 0.99, 1.0].map(|q| delays.ms_at(q)));
        let moves_per_second = self.recent.counts.moves as f64 / span;
        let mut counts = self.whole.counts;
        counts += self.recent.counts;
        // After the schedule only overdue answers are worth a point on the plots.
        let is_telling = at <= self.seconds || self.recent.counts.moves > 0;
        if span >= self.seconds / MOST_SAMPLES && is_telling {
            self.samples.push(Sample { at, moves_per_second, latency });
            self.whole.absorb(std::mem::take(&mut self.recent));
        }
        let (movers, seconds, p99_ms) = (self.movers, self.seconds, latency.map(|l| l[1]));
        Progress { movers, elapsed: at, seconds, moves_per_second, p99_ms, counts }
    }

    fn finish(mut self, streams: u32, busy: f64, venue: Venue) -> Stage {
        if self.samples.is_empty() {
            self.sample();
        }
        self.gather();
        self.whole.absorb(self.recent);
        let Self { movers, seconds, whole: tally, samples, .. } = self;
        let (trails, broke) = Default::default();
        Stage { movers, streams, seconds, tally, samples, busy, trails, venue, broke }
    }
}
