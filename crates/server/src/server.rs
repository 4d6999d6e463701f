//! Starting and stopping.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use footfall_record::Record;
use footfall_wire::pb::footfall_service_server::SERVICE_NAME;
use futures_util::stream::unfold;
use tokio::net::TcpListener;
use tokio::task::{JoinHandle, JoinSet};
use tokio::time::{Instant, interval, interval_at, sleep, timeout};
use tonic::service::Routes;
use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;

use crate::execution::contain_panic;
use crate::grpc::AdmissionLayer;
use crate::listener::Listener;
use crate::state::{State, off_the_reactor};
use crate::{Config, Data, discord, http, tls};

/// HTTP/2's flow-control window for a stream, in bytes: a tick's moves for 20,000 movers. It also
/// bounds what a caller can queue here.
const WINDOW_BYTES: u32 = 1 << 20;
/// How often a silent connection is pinged, so that a vanished caller's streams end.
const KEEPALIVE: Duration = Duration::from_secs(30);
/// How long calls in progress get to finish at a stop: within the 10 s that Docker allows.
const DRAIN: Duration = Duration::from_secs(3);
/// How often abandoned worlds are looked for, and histogram samples are folded into buckets.
const UPKEEP: Duration = Duration::from_secs(1);

/// How long a finding may wait to be written, and so the most that a crash loses.
const RECORD_PERIOD: Duration = Duration::from_millis(200);

/// Why a server could not start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// The DAT files cannot be used.
    #[error(transparent)]
    Data(#[from] footfall_dat::OpenError),
    /// An address cannot be listened on.
    #[error("{key}: cannot listen on {address}: {cause}")]
    Listen {
        /// The setting that gave it.
        key: &'static str,
        /// Its value.
        address: String,
        /// What the system said.
        cause: io::Error,
    },
    /// Other machines could call, and no one has said who may.
    #[error(
        "{key}: {address} is not loopback, so it needs tokens: add some under [access.tokens], \
         or pass --open (access.open = true) to let anyone do anything"
    )]
    Unguarded {
        /// The setting that gave it.
        key: &'static str,
        /// Its value.
        address: String,
    },
    /// The certificate or its key cannot be used.
    #[error("{0}")]
    Tls(String),
    /// The webhook's address is none.
    #[error("{0}")]
    Alerts(String),
    /// The limits do not allow the default world.
    #[error("cannot create the default world: {0}")]
    DefaultWorld(footfall_engine::host::Refusal),
    /// The system gives no thread for the clock.
    #[error("cannot start the clock: {0}")]
    Clock(io::Error),
    /// The built-in description of the API is damaged.
    #[error(transparent)]
    Reflection(#[from] tonic_reflection::server::Error),
}

/// A running service. Dropping it stops it without waiting.
pub struct Server {
    grpc_address: SocketAddr,
    http_address: SocketAddr,
    state: Arc<State>,
    health: HealthReporter,
    grpc: JoinHandle<()>,
    /// The pages and the housekeeping, which end when this is dropped.
    _background: JoinSet<()>,
}

impl Server {
    /// Opens the configured data, and serves it on the current runtime.
    pub async fn start(config: &Config) -> Result<Self, StartError> {
        Self::start_with(config, Data::open(config.dat.as_deref())?).await
    }

    /// Serves `data`, whatever the configuration says about files.
    pub async fn start_with(config: &Config, data: Data) -> Result<Self, StartError> {
        let grpc_tls = tls::acceptor(&config.tls, "h2").map_err(StartError::Tls)?;
        let pages_tls = tls::acceptor(&config.tls, "http/1.1").map_err(StartError::Tls)?;
        let (grpc, grpc_address) = bind(config, "listen", &config.listen).await?;
        let (pages, http_address) = bind(config, "http", &config.http).await?;
        let webhook = config.alerts.webhook().map_err(StartError::Alerts)?;
        let (outbox, webhook) = webhook.map(discord::webhook).unzip();
        let state = State::new(config, data, outbox).map_err(StartError::DefaultWorld)?;
        let grpc = Listener::new(grpc, grpc_tls, &state);
        let pages = Listener::new(pages, pages_tls.filter(|_| config.tls.pages), &state);
        let (routes, health) = routes(&state).await?;
        let grpc = tokio::spawn(serve_grpc(grpc, routes, state.clone()));
        let mut background = JoinSet::new();
        background.spawn(serve_pages(pages, state.clone()));
        background.spawn(maintain(state.clone()));
        background.spawn(write_the_record(state.record.clone()));
        background.extend(webhook.map(discord::Webhook::run));
        crate::execution::ticker::start(state.clone()).map_err(StartError::Clock)?;
        hash_in_background(state.data.clone());
        Ok(Self { grpc_address, http_address, state, health, grpc, _background: background })
    }

    /// Where gRPC is served.
    pub fn grpc_address(&self) -> SocketAddr {
        self.grpc_address
    }

    /// Where the HTTP pages are served.
    pub fn http_address(&self) -> SocketAddr {
        self.http_address
    }

    /// Notes how many lines the log has dropped so far.
    pub fn set_dropped_log_lines(&self, lines: u64) {
        self.state.metrics.admission.dropped_log_lines.absolute(lines);
    }

    /// Fails readiness, and after a while ends each stream after its current batch, and waits for calls to finish.
    pub async fn stop(mut self) {
        self.state.unready.cancel();
        for service in ["", SERVICE_NAME] {
            self.health.set_service_status(service, ServingStatus::NotServing).await;
        }
        sleep(Duration::from_secs(self.state.config.unready_seconds.into())).await;
        for service in ["", SERVICE_NAME] {
            // Clearing a service ends the streams that watch it.
            self.health.clear_service_status(service).await;
        }
        self.state.stopping.cancel();
        if timeout(DRAIN, &mut self.grpc).await.is_err() {
            tracing::warn!("some connections were still open after {DRAIN:?}");
        }
        off_the_reactor(|| self.state.captures.stop_all());
        off_the_reactor(|| self.state.record.close());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.state.stopping.cancel();
    }
}

async fn bind(
    config: &Config,
    key: &'static str,
    address: &str,
) -> Result<(TcpListener, SocketAddr), StartError> {
    let failed = |cause| StartError::Listen { key, address: address.into(), cause };
    let resolved: Vec<_> = tokio::net::lookup_host(address).await.map_err(failed)?.collect();
    if resolved.iter().any(|address| !address.ip().to_canonical().is_loopback()) {
        match (config.access.open, config.access.tokens.is_empty()) {
            (false, true) => return Err(StartError::Unguarded { key, address: address.into() }),
            (true, true) => tracing::warn!(address, "anyone who can connect here needs no token"),
            (_, false) if config.tls.key.is_some() => {}
            (_, false) => tracing::warn!(address, "without TLS, tokens cross the network in clear"),
        }
    }
    let listener = TcpListener::bind(&*resolved).await.map_err(failed)?;
    let bound = listener.local_addr().map_err(failed)?;
    Ok((listener, bound))
}

/// The service itself, with gRPC's standard health and reflection services.
async fn routes(state: &Arc<State>) -> Result<(Routes, HealthReporter), StartError> {
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter.set_service_status(SERVICE_NAME, ServingStatus::Serving).await;
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(footfall_proto::FILE_DESCRIPTOR_SET)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
            .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
    };
    let routes = Routes::new(AdmissionLayer::new(state))
        .add_service(health)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?);
    Ok((routes, reporter))
}

/// The HTTP/2 settings that gRPC is served with.
pub fn transport() -> tonic::transport::Server {
    tonic::transport::Server::builder()
        .initial_stream_window_size(WINDOW_BYTES)
        .initial_connection_window_size(16 * WINDOW_BYTES)
        .http2_keepalive_interval(Some(KEEPALIVE))
}

async fn serve_grpc(listener: Listener, routes: Routes, state: Arc<State>) {
    let next = |mut listener: Listener| async {
        Some((io::Result::Ok(listener.next().await.0), listener))
    };
    let connections = unfold(listener, next);
    let served = transport()
        .add_routes(routes)
        .serve_with_incoming_shutdown(connections, state.stopping.cancelled());
    if let Err(error) = served.await {
        tracing::error!(%error, "gRPC has stopped");
        state.stopping.cancel();
    }
}

async fn serve_pages(listener: Listener, state: Arc<State>) {
    if let Err(error) = axum::serve(listener, http::router(state)).await {
        tracing::error!(%error, "HTTP has stopped");
    }
}

async fn maintain(state: Arc<State>) {
    let idle = Duration::from_secs(state.config.geometry_idle_seconds.get().into());
    let mut evictions = interval_at(Instant::now() + idle, idle);
    evictions.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    let mut upkeep = interval(UPKEEP);
    upkeep.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            _ = evictions.tick() => off_the_reactor(|| state.worlds.evict_idle()),
            _ = upkeep.tick() => {
                state.metrics.upkeep();
                state.scheduler.forget_idle();
                remove_abandoned(&state);
                run_overdue_flights(&state);
            }
        }
    }
}

async fn write_the_record(record: Arc<Record>) {
    loop {
        let record = record.clone();
        // A panic has said so already, and the next round may do better.
        let _ = tokio::task::spawn_blocking(move || record.maintain(footfall_record::now())).await;
        sleep(RECORD_PERIOD).await;
    }
}

/// Lets go of what callers have left behind.
fn remove_abandoned(state: &State) {
    let now = state.clock(std::time::Instant::now());
    let wait_limit = state.config.limits.abandoned_seconds;
    for hosted in state.worlds.all() {
        hosted.budgets.forget_idle(now);
        hosted.reject_log.forget_idle(now);
        let is_abandoned = wait_limit > 0 && hosted.idle_timer.count_second() > wait_limit;
        if is_abandoned && off_the_reactor(|| state.worlds.expire(&hosted)) {
            state.metrics.admission.expired_worlds.increment(1);
        }
    }
}

/// Brings down the movers that their game clients have left in the air.
fn run_overdue_flights(state: &State) {
    let now = state.clock(std::time::Instant::now());
    for hosted in state.worlds.all() {
        let (budgets, time) = (&hosted.budgets, hosted.world.clock().at(now));
        for mover in budgets.overdue_flights(now) {
            let run = || hosted.with_session(|it| budgets.run_flight(mover, it, time, now));
            off_the_reactor(|| contain_panic(state, &hosted, run));
        }
    }
}

/// Hashes the files before anyone asks, on a thread that delays neither the start nor a stop.
fn hash_in_background(data: Data) {
    thread::spawn(move || match crate::data::files(&data) {
        Ok(files) => {
            for file in files {
                tracing::info!(file.name, file.size, file.iteration, file.sha256, "data file");
            }
        }
        Err(error) => tracing::warn!(%error, "cannot fingerprint the data files"),
    });
}
