//! The workloads that `footfall bench` and the benchmarks time. `docs/performance.md` has the method.
//!
//! Internal to footfall; its API may change in any release.

mod calibration;
mod crowd;
mod moves;

pub use crate::calibration::{AceCosts, calibrate};
pub use crate::crowd::{Crowd, HUMAN};
pub use crate::moves::{Moves, Pass, Timed};
