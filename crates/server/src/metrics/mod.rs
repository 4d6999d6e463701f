//! Every metric. `docs/metrics.md` lists them for their readers.
//!
//! Each server has its own recorder, and looks each series up once. No label takes its value from
//! a caller.

mod admission;
mod process;
mod record;
mod simulation;
mod tally;
mod verdicts;

use footfall_engine::host::Stats;
use footfall_physics::RuleSet;
use footfall_wire::pb;
use metrics::{Counter, Gauge, Histogram};
use metrics_exporter_prometheus::{Matcher, PrometheusBuilder, PrometheusHandle};

pub(crate) use self::simulation::BodyCounts;
pub(crate) use self::tally::Tally;
use self::tally::{MOVE_OUTCOMES, REFUSAL_REASONS, reason_index};

/// A histogram's name, help and bucket bounds.
struct Buckets(&'static str, &'static str, &'static [f64]);

/// A move in the open takes under a microsecond, one in a crowd tens, and a command that has to
/// load a landblock milliseconds.
const RESOLVE: Buckets = Buckets(
    "footfall_resolve_duration_seconds",
    "Time to carry out one command, for a sample of one command in 61.",
    &[25e-8, 5e-7, 1e-6, 2e-6, 5e-6, 1e-5, 25e-6, 1e-4, 1e-3, 0.01, 0.1],
);
/// From an idle thread's wake-up, through one tick at 60 and at 30 Hz, to a stall that players see.
const QUEUE_WAIT: Buckets = Buckets(
    "footfall_queue_wait_seconds",
    "Time from a streamed batch's arrival to the start of its first command.",
    &[1e-5, 5e-5, 25e-5, 1e-3, 4e-3, 0.016, 0.033, 0.1, 0.25, 1.0],
);
/// Below 16 the transport costs more than the commands; the largest are whole worlds being resent.
const BATCH_SIZE: Buckets = Buckets(
    "footfall_batch_size_commands",
    "Commands in a batch. A unary call is a batch of one.",
    &[1.0, 4.0, 16.0, 64.0, 256.0, 1024.0, 4096.0, 16384.0],
);
/// From bare terrain in the page cache to a large dungeon on a cold disk.
const LANDBLOCK_LOAD: Buckets = Buckets(
    "footfall_landblock_load_duration_seconds",
    "Time to load a landblock's geometry.",
    &[1e-4, 5e-4, 1e-3, 5e-3, 0.016, 0.033, 0.1, 0.5, 2.0],
);

pub(crate) struct Metrics {
    handle: PrometheusHandle,
    commands: Counter,
    moves: [Counter; MOVE_OUTCOMES.len()],
    refusals: [Counter; REFUSAL_REASONS.len()],
    pub(crate) resolve: Histogram,
    pub(crate) queue_wait: Histogram,
    pub(crate) batch_size: Histogram,
    pub(crate) landblock_load: Histogram,
    pub(crate) open_streams: Gauge,
    pub(crate) admission: admission::AdmissionMetrics,
    pub(crate) simulation: simulation::SimulationMetrics,
    pub(crate) record: record::RecordMetrics,
    pub(crate) verdicts: verdicts::Verdicts,
    worlds: Gauge,
    objects: Gauge,
    shadows: Gauge,
    landblocks: Gauge,
    holes: Gauge,
}

impl Metrics {
    pub(crate) fn new(rules: RuleSet) -> Self {
        let with_buckets = |builder: PrometheusBuilder, Buckets(name, _, bounds)| {
            let matcher = Matcher::Full(name.into());
            builder.set_buckets_for_metric(matcher, bounds).expect("every histogram has bounds")
        };
        let recorder = [
            RESOLVE,
            QUEUE_WAIT,
            BATCH_SIZE,
            simulation::TICK,
            verdicts::REPORT_WORK,
            LANDBLOCK_LOAD,
        ]
        .into_iter()
        .fold(PrometheusBuilder::new(), with_buckets)
        .build_recorder();
        metrics::with_local_recorder(&recorder, || {
            let name = "footfall_build_info";
            metrics::describe_gauge!(name, "Always 1: the release, and the default world's rules.");
            metrics::gauge!(name, "version" => crate::VERSION, "rules" => rules.to_string()).set(1);
            Self::register(recorder.handle())
        })
    }

    fn register(handle: PrometheusHandle) -> Self {
        Self {
            handle,
            commands: counter("footfall_commands_total", "Commands of every kind."),
            moves: counters(
                "footfall_moves_total",
                "Move and Step commands of registered movers.",
                ("outcome", MOVE_OUTCOMES),
            ),
            refusals: counters(
                "footfall_refusals_total",
                "Commands and calls that were refused.",
                ("reason", REFUSAL_REASONS.map(|(_, label)| label)),
            ),
            simulation: simulation::SimulationMetrics::register(),
            record: record::RecordMetrics::register(),
            verdicts: verdicts::Verdicts::register(),
            admission: admission::AdmissionMetrics::register(),
            resolve: histogram(RESOLVE),
            queue_wait: histogram(QUEUE_WAIT),
            batch_size: histogram(BATCH_SIZE),
            landblock_load: histogram(LANDBLOCK_LOAD),
            open_streams: gauge("footfall_open_streams", "Streams of batches that are open."),
            worlds: gauge("footfall_worlds", "Worlds, the default one included."),
            objects: gauge("footfall_objects", "Registered objects."),
            shadows: gauge("footfall_shadows", "Pairs of a registered object and a cell it is in."),
            landblocks: gauge("footfall_loaded_landblocks", "Landblocks with geometry in memory."),
            holes: gauge("footfall_data_holes", "Missing or damaged records in that geometry."),
        }
    }

    /// Adds a batch's counts.
    pub(crate) fn add(&self, tally: &Tally) {
        self.commands.increment(tally.commands);
        let counts =
            self.moves.iter().zip(tally.moves).chain(self.refusals.iter().zip(tally.refusals));
        for (counter, count) in counts.filter(|&(_, count)| count > 0) {
            counter.increment(count);
        }
    }

    /// Counts a refusal that is of a whole call rather than of a command.
    pub(crate) fn refused(&self, reason: pb::Reason) {
        self.refusals[reason_index(reason)].increment(1);
    }

    /// Folds the samples recorded so far into their buckets. Unless scraped, they pile up otherwise.
    pub(crate) fn upkeep(&self) {
        self.handle.run_upkeep();
    }

    /// Everything, in Prometheus's text format.
    pub(crate) fn render(&self, stats: &Stats) -> String {
        self.worlds.set(stats.worlds as f64);
        self.objects.set(stats.objects as f64);
        self.shadows.set(stats.shadows as f64);
        self.landblocks.set(stats.landblocks as f64);
        self.holes.set(stats.holes as f64);
        self.handle.render() + &process::render()
    }
}

fn counter(name: &'static str, help: &'static str) -> Counter {
    metrics::describe_counter!(name, help);
    metrics::counter!(name)
}

fn counters<const N: usize>(
    name: &'static str,
    help: &'static str,
    (label, values): (&'static str, [&'static str; N]),
) -> [Counter; N] {
    metrics::describe_counter!(name, help);
    values.map(|value| metrics::counter!(name, label => value))
}

fn gauge(name: &'static str, help: &'static str) -> Gauge {
    metrics::describe_gauge!(name, help);
    metrics::gauge!(name)
}

fn histogram(Buckets(name, help, _): Buckets) -> Histogram {
    metrics::describe_histogram!(name, help);
    metrics::histogram!(name)
}
