//! A world's clock: its caller's if that gives times, and otherwise the service's.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Seconds by which a time must differ to be noted. Threads then seldom write what they all read.
const STEP: f64 = 0.05;

/// A number of seconds that threads share.
#[derive(Default)]
pub(crate) struct Seconds(AtomicU64);

impl Seconds {
    #[inline]
    pub(crate) fn get(&self) -> f64 {
        f64::from_bits(self.0.load(Relaxed))
    }

    pub(crate) fn set(&self, seconds: f64) {
        self.0.store(seconds.to_bits(), Relaxed);
    }

    #[inline]
    fn set_roughly(&self, seconds: f64) {
        if (seconds - self.get()).abs() > STEP {
            self.set(seconds);
        }
    }
}

/// The time in one world.
#[derive(Default)]
pub struct Clock {
    /// The time of the latest command.
    latest: Seconds,
    /// What to add to the service's own time to get the caller's.
    offset: Seconds,
}

impl Clock {
    /// The time of a command that gives none, and comes at `own` on the service's clock.
    #[inline]
    pub fn at(&self, own: f64) -> f64 {
        own + self.offset.get()
    }

    /// Notes that the game server has given the time `given` at `own` on the service's clock.
    #[inline]
    pub fn synchronise(&self, given: f64, own: f64) {
        if given.is_finite() {
            self.offset.set_roughly(given - own);
        }
    }

    /// Notes the time of a command.
    #[inline]
    pub fn note(&self, time: f64) {
        self.latest.set_roughly(time);
    }

    /// The time of the latest command, to within a twentieth of a second.
    pub fn latest(&self) -> f64 {
        self.latest.get()
    }
}
