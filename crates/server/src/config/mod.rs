//! The settings. `config/footfall.toml` explains each one to its users.

mod access;
mod judge;
mod load;

use std::num::{NonZeroU16, NonZeroU32};
use std::path::PathBuf;

use axum::http::Uri;
pub use footfall_capture::store::Settings as Capture;
use footfall_physics::RuleSet;
pub use footfall_record::Settings as Record;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub use self::access::{Access, Role, Secret, Tls, Token};
pub use self::judge::Judge;
pub use self::load::{ConfigError, ignored_variables, read_text};

/// Everything that an operator can set.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The folder of the DAT files, or `None` for the built-in world.
    pub dat: Option<PathBuf>,
    /// The rules of the default world, and of any that does not choose.
    #[serde(deserialize_with = "rules_from_name", serialize_with = "name_of_rules")]
    pub rules: RuleSet,
    /// The `host:port` of gRPC.
    pub listen: String,
    /// The `host:port` of the HTTP pages.
    pub http: String,
    /// Worker threads, or 0 for one on each core.
    pub threads: u16,
    /// Ticks a second, or 0 if only callers tick their worlds.
    #[serde(deserialize_with = "tick_rate")]
    pub tick_hz: u16,
    /// The time between sweeps for unused geometry.
    pub geometry_idle_seconds: NonZeroU32,
    /// How long a stopping server goes on serving after it has begun to fail readiness.
    pub unready_seconds: u16,
    /// Who may call.
    pub access: Access,
    /// The server's certificate.
    pub tls: Tls,
    /// What is logged, and how.
    pub log: Log,
    /// Bounds on what callers may ask.
    pub limits: Limits,
    /// How players' reports are judged.
    pub judge: Judge,
    /// Where captures go, and how many are kept.
    pub capture: Capture,
    /// Where the record is, and how much of it is kept.
    pub record: Record,
    /// Where staff are told.
    pub alerts: Alerts,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            dat: None,
            rules: RuleSet::default(),
            listen: "127.0.0.1:7420".into(),
            http: "127.0.0.1:7421".into(),
            threads: 0,
            tick_hz: 30,
            geometry_idle_seconds: const { NonZeroU32::new(60).expect("it is not 0") },
            unready_seconds: 1,
            access: Access::default(),
            tls: Tls::default(),
            log: Log::default(),
            limits: Limits::default(),
            judge: Judge::default(),
            capture: Capture::default(),
            record: Record::default(),
            alerts: Alerts::default(),
        }
    }
}

impl Config {
    /// How many threads may work at once.
    pub(crate) fn thread_count(&self) -> usize {
        match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads.into(),
        }
    }

    /// The defaults, on loopback ports that the system picks, with captures and the record in temporary folders
    /// and no wait at a stop.
    pub fn on_free_ports() -> Self {
        let capture = Capture { dir: PathBuf::new(), ..Capture::default() };
        Self {
            listen: "127.0.0.1:0".into(),
            http: "127.0.0.1:0".into(),
            capture,
            unready_seconds: 0,
            ..Self::default()
        }
    }
}

/// The `[alerts]` section.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Alerts {
    /// The address of a Discord channel's webhook.
    pub discord_webhook: Option<Secret>,
}

impl Alerts {
    /// That address, if there is one. The error does not quote it.
    pub(crate) fn webhook(&self) -> Result<Option<Uri>, String> {
        let text = self.discord_webhook.as_ref().map(|secret| secret.0.trim());
        let Some(text) = text.filter(|text| !text.is_empty()) else { return Ok(None) };
        let is_web = |uri: &Uri| matches!(uri.scheme_str(), Some("https" | "http"));
        let why = "alerts.discord_webhook: must be like https://discord.com/api/webhooks/…";
        text.parse().ok().filter(is_web).map(Some).ok_or_else(|| why.into())
    }
}

/// The `[log]` section.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Log {
    /// A level, or a filter in `tracing`'s syntax.
    pub level: String,
    /// How each event is written.
    pub format: LogFormat,
}

impl Default for Log {
    fn default() -> Self {
        Self { level: "info".into(), format: LogFormat::Text }
    }
}

/// How each event of the log is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    /// A line for people.
    #[serde(alias = "Text", alias = "TEXT")]
    Text,
    /// A JSON object on a line.
    #[serde(alias = "Json", alias = "JSON")]
    Json,
}

/// The `[limits]` section.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// The longest move or sweep, in metres.
    pub move_length: f32,
    /// Worlds in this process.
    pub worlds: usize,
    /// Instances in one world.
    pub instances: usize,
    /// Objects in one world.
    pub objects: usize,
    /// The largest request or batch. The default holds 200,000 spawns.
    pub message_bytes: usize,
    /// Trial moves for the routes of one instance in one tick.
    pub planning_moves: NonZeroU32,
    /// Watch streams in this process.
    pub watchers: u16,
    /// Commands and listed objects in one request or batch.
    pub batch_entries: usize,
    /// The size of a unary response past which its remaining moves and queries are refused.
    pub response_bytes: usize,
    /// The memory for each of requests, responses, waiting commands and watchers.
    pub buffered_bytes: usize,
    /// Commands of one stream or call that may wait behind long searches.
    pub waiting_commands: usize,
    /// Streams of either kind.
    pub streams: NonZeroU16,
    /// Unary calls in progress.
    pub calls: NonZeroU16,
    /// Connections to each of the two addresses.
    pub connections: NonZeroU16,
    /// How long a unary call may wait for a thread.
    pub call_wait_ms: NonZeroU32,
    /// How long a world is kept with no stream and no call, or 0 for ever.
    pub abandoned_seconds: u32,
}

impl Default for Limits {
    fn default() -> Self {
        let footfall_engine::host::Limits {
            move_length,
            worlds,
            instances,
            objects,
            planning_moves,
        } = Default::default();
        let planning_moves = NonZeroU32::new(planning_moves).unwrap_or(NonZeroU32::MIN);
        Self {
            move_length,
            worlds,
            instances,
            objects,
            message_bytes: 16 << 20,
            planning_moves,
            watchers: 256,
            batch_entries: 1 << 18,
            response_bytes: 64 << 20,
            buffered_bytes: 256 << 20,
            waiting_commands: 16_384,
            streams: const { NonZeroU16::new(16_384).expect("it is not 0") },
            calls: const { NonZeroU16::new(16_384).expect("it is not 0") },
            connections: const { NonZeroU16::new(16_384).expect("it is not 0") },
            call_wait_ms: const { NonZeroU32::new(2000).expect("it is not 0") },
            abandoned_seconds: 3600,
        }
    }
}

impl From<Limits> for footfall_engine::host::Limits {
    fn from(
        Limits { move_length, worlds, instances, objects, planning_moves, .. }: Limits,
    ) -> Self {
        Self { move_length, worlds, instances, objects, planning_moves: planning_moves.get() }
    }
}

/// The game's quantum is at most 0.1 s, and in one under 1/240 s a slow body does not move at all.
fn tick_rate<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u16, D::Error> {
    match u16::deserialize(deserializer)? {
        rate @ (0 | 10..=240) => Ok(rate),
        rate => Err(de::Error::custom(format!("{rate} is neither 0 nor from 10 to 240"))),
    }
}

fn rules_from_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<RuleSet, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
}

fn name_of_rules<S: Serializer>(rules: &RuleSet, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(rules)
}
