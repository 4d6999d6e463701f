//! Writes DAT files for tests, benchmarks and fuzzing.
//!
//! Internal to footfall; its API may change in any release. It shares no code with the reader, and
//! writes NaN into every float that physics has no use for.

mod bytes;
pub mod cell;
mod file;
mod ids;
mod pair;
pub mod portal;
mod probe;
pub mod region;

pub use crate::bytes::Bytes;
pub use crate::file::{DatFile, Layout};
pub use crate::ids::*;
pub use crate::pair::Pair;
pub use crate::probe::read_everything;
