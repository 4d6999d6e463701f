//! Simulated movers that load a server over gRPC, time its answers and check them.
//!
//! Internal to footfall; its API may change in any release. `docs/load.md` is the manual.
//!
//! A run is one `trial`, or a `ramp` of them. A trial asks the server for `spawn_area`s, makes a
//! `population` of `actors`, and splits it among `connection`s. Each of those sends what its
//! `schedule` says is due down one stream, and has an `audit` on another.

mod acceptance;
mod actor_group;
mod actors;
mod audit;
mod connection;
mod finding;
mod judging_check;
mod measurements;
mod movement;
mod options;
mod population;
mod ramp;
mod report;
mod rng;
mod route;
mod run;
mod scenario;
mod schedule;
mod spawn_area;
mod summarise;
mod summary;
mod target;
mod threshold;
mod trial;

pub use crate::finding::{AuditFinding, Trouble};
pub use crate::measurements::Counts;
pub use crate::options::Options;
pub use crate::run::{LoadReport, run};
pub use crate::scenario::Scenario;
pub use crate::summary::Summary;
pub use crate::target::Target;
pub use crate::trial::LoadProgress;
