//! The record: who has cheated, where and how surely, in SQLite.
//!
//! Internal to footfall; its API may change in any release. Each world tells its [`Intake`] of every
//! verdict, which only touches memory. A thread writes what has gathered a few times a second, in one
//! transaction. Questions and answers are the API's own messages.

mod alerts;
mod database;
mod expiry;
mod incidents;
mod intake;
mod patch;
mod places;
mod players;
mod queries;
mod readiness;
mod record;
mod settings;
mod text;
mod writing;

pub use crate::database::RecordError;
pub use crate::intake::{Activity, Blocker, Finding, Intake, Judged};
pub use crate::players::SCORE_RULE;
pub use crate::record::{Record, now};
pub use crate::settings::Settings;
