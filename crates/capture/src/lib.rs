//! Captures: commands and their results as JSON Lines. `docs/captures.md` describes the format.
//!
//! Internal to footfall; its API may change in any release. The format may only grow.
//! The crate `json` gives each command and result its form, and `compare.rs` says how results are compared.

mod compare;
mod label;
mod line;
mod reader;
mod score;
pub mod store;
mod text;

pub use footfall_json::{Fault, refusal_json, result_json};

pub use crate::compare::{Difference, difference};
pub use crate::line::{
    Entry, FORMAT_VERSION, Header, Line, Mark, answer_line, gap_line, request_line,
};
pub use crate::reader::{MAX_LINE_BYTES, ReadError, Reader};
pub use crate::score::{Score, Tally};
