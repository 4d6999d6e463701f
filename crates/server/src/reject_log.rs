//! How many of one player's rejects are written to the log.

use std::collections::HashMap;

use parking_lot::Mutex;

use crate::admission::Mover;

/// Lines that one player may cause at once, and the seconds that earn it another.
const BURST: f64 = 10.0;
const SECONDS_A_LINE: f64 = 5.0;

/// For each player: the time by which it will have earned all its lines back, and the rejects that were
/// left out since its last.
#[derive(Default)]
pub(crate) struct RejectLog(Mutex<HashMap<Mover, (f64, u64)>>);

impl RejectLog {
    /// If this reject is to be logged, how many of the player's were left out before it.
    pub(crate) fn admit(&self, player: Mover, now: f64) -> Option<u64> {
        let mut players = self.0.lock();
        let (rested_at, left_out) = players.entry(player).or_default();
        if *rested_at - now > (BURST - 1.0) * SECONDS_A_LINE {
            *left_out += 1;
            return None;
        }
        *rested_at = rested_at.max(now) + SECONDS_A_LINE;
        Some(std::mem::take(left_out))
    }

    pub(crate) fn forget_idle(&self, now: f64) {
        self.0.lock().retain(|_, &mut (rested_at, _)| rested_at > now);
    }
}
