//! What staff are told. It is kept in memory, since one thing to tell is that the database has failed.

use std::collections::VecDeque;

use footfall_proto::v1 as pb;

/// Of each world.
const KEPT: usize = 64;

/// One world's latest alerts, each with its number.
#[derive(Default)]
pub(crate) struct Alerts(VecDeque<(u64, String)>);

impl Alerts {
    /// Numbers go by the time, so that they still rise after a restart.
    pub(crate) fn add(&mut self, text: String, now: f64) {
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        self.0.push_back((self.latest(now) + 1, text));
    }

    pub(crate) fn after(&self, after: u64, now: f64) -> pb::ListAlertsResponse {
        let new = self.0.iter().filter(|&&(number, _)| after > 0 && number > after);
        pb::ListAlertsResponse {
            alerts: new.map(|(_, text)| text.clone()).collect(),
            latest: self.latest(now),
        }
    }

    fn latest(&self, now: f64) -> u64 {
        self.0.back().map_or(0, |&(number, _)| number).max((now * 1e6) as u64)
    }
}
