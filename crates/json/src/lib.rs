//! How commands, their results and their values are written in JSON. `docs/captures.md` describes it.
//!
//! Internal to footfall; its API may change in any release. The format may only grow. Captures are made
//! of it, and the API's `Restore` carries it.

mod commands;
mod form;
mod ids;
mod names;
mod orders;
mod players;
mod restore;
mod results;
mod text;
mod values;

pub use crate::commands::{command_json, read_command};
pub use crate::form::Json;
pub use crate::results::{refusal_json, result_json};
pub use crate::text::{Fault, brief, read, write};
