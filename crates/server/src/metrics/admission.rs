//! What was turned away, shed or cleared up.

use metrics::Counter;

use super::counter;

pub(crate) struct AdmissionMetrics {
    pub(crate) bad_tokens: Counter,
    pub(crate) connections_turned_away: Counter,
    pub(crate) shed: Counter,
    pub(crate) expired_worlds: Counter,
    pub(crate) panics: Counter,
}

impl AdmissionMetrics {
    pub(super) fn register() -> Self {
        Self {
            bad_tokens: counter(
                "footfall_unauthenticated_total",
                "Calls and pages that were asked for without a valid token.",
            ),
            connections_turned_away: counter(
                "footfall_refused_connections_total",
                "Connections that were closed because of limits.connections.",
            ),
            shed: counter("footfall_shed_total", "Calls and batches that waited too long to run."),
            expired_worlds: counter(
                "footfall_expired_worlds_total",
                "Worlds that were dropped or emptied because their callers had gone.",
            ),
            panics: counter("footfall_panics_total", "Commands and ticks that panicked."),
        }
    }
}
