//! What every call and page of one server shares.

use std::sync::Arc;
use std::time::Instant;

use footfall_capture::store::Captures;
use footfall_engine::host::{Refusal, Universe};
use footfall_record::Record;
use tokio::runtime::{Handle, RuntimeFlavor};
use tokio_util::sync::CancellationToken;

use crate::admission::{BytePools, TokenTable};
use crate::discord::Outbox;
use crate::judging::JudgeDefaults;
use crate::metrics::Metrics;
use crate::scheduler::Scheduler;
use crate::worlds::Worlds;
use crate::{Config, Data};

pub(crate) struct State {
    pub(crate) config: Config,
    pub(crate) data: Data,
    pub(crate) tokens: TokenTable,
    pub(crate) worlds: Worlds,
    pub(crate) metrics: Metrics,
    pub(crate) captures: Arc<Captures>,
    pub(crate) record: Arc<Record>,
    /// Held by the call that is asking the record.
    pub(crate) record_turn: Arc<tokio::sync::Mutex<()>>,
    /// Cancelled when the server fails readiness, a little before it stops.
    pub(crate) unready: CancellationToken,
    /// Cancelled when the server begins to stop.
    pub(crate) stopping: CancellationToken,
    /// One for each watcher that may yet connect.
    pub(crate) watch_permits: Arc<tokio::sync::Semaphore>,
    pub(crate) scheduler: Scheduler,
    pub(crate) bytes: BytePools,
    started: Instant,
}

impl State {
    pub(crate) fn new(
        config: &Config,
        data: Data,
        discord: Option<Outbox>,
    ) -> Result<Arc<Self>, Refusal> {
        let metrics = Metrics::new(config.rules);
        let load_time = metrics.landblock_load.clone();
        let universe =
            Universe::new(data.source.clone(), config.limits.into()).with_loader(move |load| {
                let began = Instant::now();
                off_the_reactor(load);
                load_time.record(began.elapsed());
            });
        let stopping = CancellationToken::new();
        let described = data.clone();
        let port = config.listen.rsplit(':').next().and_then(|port| port.parse().ok());
        let captures = Captures::open(
            config.capture.clone(),
            port.unwrap_or(0),
            Box::new(move || crate::data::header(&described)),
        );
        let captures = Arc::new(captures);
        let announce = move |world: Option<&str>, text: &str| {
            discord.iter().for_each(|outbox| outbox.send(world, text));
        };
        let record =
            Arc::new(Record::new(config.record.clone(), &config.capture.dir, Box::new(announce)));
        let judge_defaults = JudgeDefaults {
            terms: config.judge.terms(),
            captures: captures.clone(),
            record: record.clone(),
        };
        let worlds = Worlds::new(universe, config.rules, judge_defaults, stopping.clone())?;
        let config = config.clone();
        Ok(Arc::new(Self {
            watch_permits: Arc::new(tokio::sync::Semaphore::new(config.limits.watchers.into())),
            scheduler: Scheduler::new(config.thread_count(), config.judge.search_threads()),
            bytes: BytePools::new(&config.limits),
            tokens: TokenTable::new(&config.access),
            unready: stopping.child_token(),
            config,
            data,
            worlds,
            metrics,
            captures,
            record,
            record_turn: Arc::default(),
            stopping,
            started: Instant::now(),
        }))
    }

    /// The server's own clock at `moment`, in seconds.
    pub(crate) fn clock(&self, moment: Instant) -> f64 {
        moment.duration_since(self.started).as_secs_f64()
    }
}

/// Does slow work on this thread, after handing the thread's other tasks to another.
pub(crate) fn off_the_reactor<T>(work: impl FnOnce() -> T) -> T {
    match Handle::try_current().map(|runtime| runtime.runtime_flavor()) {
        Ok(RuntimeFlavor::MultiThread) => tokio::task::block_in_place(work),
        _ => work(),
    }
}
