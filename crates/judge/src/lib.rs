//! Whether an honest client could have sent a report.
//!
//! Internal to footfall; its API may change in any release. Like physics it is pure: time is an
//! argument, and a [`Case`] borrows the world and returns a value. A [`Player`] is all that is
//! remembered from one report to the next.
//!
//! A cheat chooses every field of every report, and when to send it. So a player has an anchor, which
//! only proof or the server's word moves, and its time and height are accounts that no report refills.
//! Start at `case.rs`. `examination` puts one stride to the `checks`, and `way` is the search.

mod accounts;
mod arc;
mod case;
mod checks;
mod classify;
mod context;
mod examination;
mod findings;
mod flight;
mod geometry;
mod judgement;
mod limits;
mod movement_budget;
mod player;
mod policy;
mod report;
mod stride;
mod tolerances;
mod verdict;
mod way;

pub use crate::case::{Case, Ruling, Unfinished};
pub use crate::context::Context;
pub use crate::geometry::support::CREATURE_RANGE;
pub use crate::geometry::view::Surroundings;
pub use crate::judgement::{Evidence, Judgement};
pub use crate::limits::{Limits, Skills};
pub use crate::movement_budget::{LimitedMover, MovementBudget, OverBudget};
pub use crate::player::Player;
pub use crate::policy::Policy;
pub use crate::report::{Keys, Report, ReportKind, Teleport};
pub use crate::tolerances::Tolerances;
pub use crate::verdict::{Check, Measure, Unit, Verdict};
