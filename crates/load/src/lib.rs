//! Simulated movers that load a server over gRPC, time its answers and check them.
//!
//! Internal to footfall; its API may change in any release. `docs/load.md` is the manual.
//!
//! A run is one `stage`, or a `ramp` of them. A stage asks the server where to stand, makes a `cast`
//! of `actors`, and deals them out to `lane`s. Each lane sends what its `wheel` says is due down one
//! stream, and has an `audit` on another.

mod actors;
mod audit;
mod cast;
mod finding;
mod haunt;
mod lane;
mod options;
mod ramp;
mod report;
mod run;
mod scenario;
mod stage;
mod stride;
mod summarise;
mod summary;
mod tally;
mod target;
mod threshold;
mod troupe;
mod wheel;

pub use crate::finding::{Finding, Trouble};
pub use crate::options::Options;
pub use crate::run::{Report, run};
pub use crate::scenario::Scenario;
pub use crate::stage::Progress;
pub use crate::summary::Summary;
pub use crate::tally::Counts;
pub use crate::target::Target;
