//! Carrying ACE's timings over from the machine that they were taken on.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// ACE's costs, in nanoseconds of one thread's CPU, on some machine.
#[derive(Clone, Copy, Debug)]
pub struct AceCosts {
    /// The mean transition, over all the reference moves.
    pub any_move: f64,
    /// The mean transition of at most 0.5 m.
    pub short_move: f64,
    /// A move and its commit, among 1,000 creatures in a 60 m square.
    pub crowded_move: f64,
}

impl AceCosts {
    /// As measured at ACE commit 7b47913, on a machine where [`calibrate`] gives `CALIBRATION`.
    const MEASURED: Self = Self { any_move: 9169.0, short_move: 4595.0, crowded_move: 53_899.0 };
    const CALIBRATION: Duration = Duration::from_nanos(383_295_586);

    /// What ACE keeps in memory for the reference world's 25 landblocks.
    pub const LANDBLOCK_BYTES: u64 = 23_400_888;

    /// The costs on a machine where [`calibrate`] gives this. It tracks clock speed, not caches.
    pub fn scaled_to(calibration: Duration) -> Self {
        let ratio = calibration.as_secs_f64() / Self::CALIBRATION.as_secs_f64();
        let Self { any_move, short_move, crowded_move } = Self::MEASURED;
        Self {
            any_move: any_move * ratio,
            short_move: short_move * ratio,
            crowded_move: crowded_move * ratio,
        }
    }
}

/// The time of 200 million rounds of xorshift: the fastest of `runs`.
pub fn calibrate(runs: usize) -> Duration {
    let run = |_| {
        let began = Instant::now();
        let mut x = black_box(88_172_645_463_325_252_u64);
        for _ in 0..black_box(200_000_000) {
            x ^= x << 13;
            x ^= x >> 7;
            x ^= x << 17;
        }
        assert_eq!(x, 0x616C_5851_03DB_C732, "this is not the loop that ACE was timed beside");
        began.elapsed()
    };
    (0..runs).map(run).min().unwrap_or_default()
}
