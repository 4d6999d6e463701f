//! The store: which objects are where, with their locks, the clock and the recent past.
//!
//! Internal to footfall; its API may change in any release. A [`Connection`] runs a [`Transaction`],
//! which locks landblocks, changes objects, and lists its [`Changes`]. The store knows none of its
//! users. They keep what they need beside its objects, as [`Attachments`].

mod attachments;
mod changes;
pub mod check;
mod clock;
mod commit;
mod connection;
mod directory;
mod edge_trap;
mod geometry;
mod history;
mod instance;
mod landblock_state;
mod limits;
mod locked;
mod models;
mod movers;
mod object;
mod objects;
mod overwrite;
mod refusal;
mod resident;
mod snapshot;
mod store;
mod transaction;

pub use crate::attachments::Attachments;
pub use crate::changes::{Change, Changes, Touched};
pub use crate::clock::Clock;
pub use crate::commit::Shadow;
pub use crate::connection::{Connection, InstanceHandle, Lock, Start};
pub use crate::directory::{Directory, Listing};
pub use crate::geometry::Geometry;
pub use crate::history::{Former, History};
pub use crate::instance::{Instance, InstanceId};
pub use crate::landblock_state::LandblockState;
pub use crate::limits::StoreLimits;
pub use crate::locked::LockedLandblocks;
pub use crate::models::Models;
pub use crate::object::{HouseAccess, Object, Registered, Spawn, Update};
pub use crate::overwrite::Overwrite;
pub use crate::refusal::{Abort, Refusal};
pub use crate::resident::{Blocker, Cells, Resident};
pub use crate::snapshot::Snapshot;
pub use crate::store::Store;
pub use crate::transaction::Transaction;
