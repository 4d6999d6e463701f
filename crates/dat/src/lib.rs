//! Reads `client_portal.dat` and `client_cell_1.dat` into the records that physics needs.
//!
//! Internal to footfall; its API may change in any release. Nothing is indexed or cached, so
//! opening costs the same whatever the size of the files. Their bytes are not trusted: a record
//! that cannot be read is a [`Hole`](footfall_physics::records::Hole), and fails alone.
//!
//! ```no_run
//! use footfall_physics::{LandblockId, records::Source};
//!
//! let dats = footfall_dat::Dats::open("C:/ACE/Dats".as_ref())?;
//! let holtburg = LandblockId::of(0xA9B4_FFFF).ok_or("off the map")?;
//! println!("{} rooms", dats.rooms(holtburg)?.len());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod check;
mod container;
mod dats;
mod decode;
mod error;
mod ids;
mod role;
mod source;

pub use crate::dats::{Dats, Fingerprints};
pub use crate::error::{OpenError, Refusal};
pub use crate::role::Role;
