//! Live worlds: which objects are where, and the commands that change and question them.
//!
//! Internal to footfall; its API may change in any release. gRPC, replay and the demo all come
//! through here, so there is one behaviour.

mod command;
mod limits;
mod refusal;

pub use crate::command::{
    Command, HouseAccess, InstanceId, Object, Query, Registered, Reply, Request, Sight, Spawn,
    Update,
};
pub use crate::limits::Limits;
pub use crate::refusal::Refusal;
