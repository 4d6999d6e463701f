//! Captures: commands and their results as JSON Lines. `docs/captures.md` describes the format.
//!
//! Internal to footfall; its API may change in any release. The format may only grow.
//!
//! To add an op, give it an arm in each of the two functions of `ops.rs`. If it has a new kind of
//! reply, write that in `results.rs`, and say in `compare.rs` how its fields are compared.

mod compare;
mod json;
mod line;
mod ops;
mod players;
mod reader;
mod results;
mod score;
mod simulation;
mod state;
pub mod store;
mod text;
mod values;

pub use crate::compare::{Difference, difference};
pub use crate::json::Fault;
pub use crate::line::{
    Entry, FORMAT_VERSION, Header, Line, Mark, answer_line, gap_line, request_line,
};
pub use crate::reader::{MAX_LINE_BYTES, ReadError, Reader};
pub use crate::results::{refusal_json, result_json};
pub use crate::score::{Score, Tally};
pub use crate::state::{parse_restore, restore_json};
