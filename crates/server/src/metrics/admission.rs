//! What was turned away, shed or cleared up.

use metrics::{Counter, Gauge};

use super::{counter, gauge};

pub(crate) struct AdmissionMetrics {
    pub(crate) bad_tokens: Counter,
    pub(crate) refused_connections: Counter,
    pub(crate) shed: Counter,
    pub(crate) expired_worlds: Counter,
    pub(crate) panics: Counter,
    pub(crate) dropped_log_lines: Counter,
    pub(crate) jobs: Gauge,
    /// In the order of the pools.
    pub(crate) buffered: [Gauge; 6],
}

impl AdmissionMetrics {
    pub(super) fn register() -> Self {
        let buffered = "footfall_buffered_bytes";
        metrics::describe_gauge!(
            buffered,
            "Memory that callers hold, of limits.buffered_bytes for each use."
        );
        Self {
            bad_tokens: counter(
                "footfall_unauthenticated_total",
                "Calls and pages that were asked for without a valid token.",
            ),
            refused_connections: counter(
                "footfall_refused_connections_total",
                "Connections that were closed because of limits.connections.",
            ),
            shed: counter("footfall_shed_total", "Calls and batches that waited too long to run."),
            expired_worlds: counter(
                "footfall_expired_worlds_total",
                "Worlds that were dropped or emptied because their callers had gone.",
            ),
            panics: counter("footfall_panics_total", "Commands and ticks that panicked."),
            dropped_log_lines: counter(
                "footfall_dropped_log_lines_total",
                "Lines left out of the log because nothing was reading it.",
            ),
            jobs: gauge(
                "footfall_scheduled_jobs",
                "Searches, walks, ticks and other long work that runs or waits.",
            ),
            buffered: ["requests", "responses", "waiting", "watchers", "streams", "replies"]
                .map(|pool| metrics::gauge!(buffered, "use" => pool)),
        }
    }
}
