//! The health of the record.

use footfall_record::Record;
use metrics::{Counter, Gauge};

use super::{counter, gauge};

pub(crate) struct RecordMetrics {
    failing: Gauge,
    lost: Counter,
    marks: Counter,
    game_servers: Gauge,
}

impl RecordMetrics {
    pub(super) fn register() -> Self {
        Self {
            failing: gauge("footfall_record_failing", "1 while the record cannot be written."),
            lost: counter(
                "footfall_record_lost_total",
                "Findings, names and steps left out of the record because too many were waiting.",
            ),
            marks: counter("footfall_marked_places_total", "Places marked as likely faults."),
            game_servers: gauge(
                "footfall_game_servers",
                "Worlds in which a game server has a stream open, those of load and replay aside.",
            ),
        }
    }

    pub(crate) fn set(&self, record: &Record, game_servers: usize) {
        self.failing.set(u8::from(record.problem().is_some()));
        self.lost.absolute(record.lost());
        self.marks.absolute(record.marks());
        self.game_servers.set(game_servers as f64);
    }
}
