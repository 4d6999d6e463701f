//! Whether an honest client could have sent a report.
//!
//! Internal to footfall; its API may change in any release. Like physics it is pure: time is an
//! argument, and a [`Case`] borrows the world and returns a value. A [`Player`] is all that is
//! remembered from one report to the next.
//!
//! Every check errs towards the player. What the reports do not rule out is taken to have happened.

mod case;
mod checks;
mod excuses;
mod findings;
mod flight;
mod judgement;
mod limits;
mod player;
mod probe;
mod report;
mod settings;
mod slopes;
mod stride;
mod support;
mod trial;
mod view;

pub use crate::case::{Case, Ruling, Unfinished};
pub use crate::judgement::{Check, Evidence, Judgement, Measure, Unit, Verdict};
pub use crate::limits::Limits;
pub use crate::player::Player;
pub use crate::report::{Keys, Report, ReportKind, Teleport};
pub use crate::settings::{Policy, Tolerances};
pub use crate::view::Surroundings;
