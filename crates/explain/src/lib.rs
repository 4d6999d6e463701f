//! Why a query came out as it did, as text, JSON and a picture; and what the data holds.
//!
//! Internal to footfall; its API may change in any release. Nothing here decides anything: a
//! command is carried out by its world with an observer, and what that saw is put into words.

mod details;
mod events;
mod explanation;
pub mod inspect;
mod motion;
mod picture;
mod replay;
mod report;
pub mod solid;
mod steps;
mod text;
mod walk;
pub mod words;

pub use crate::explanation::{Explanation, explain};
pub use crate::replay::{ExplainedQuery, NotExplained, find};
