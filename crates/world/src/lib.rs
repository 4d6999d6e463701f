//! Live worlds: which objects are where, and the commands that change and question them.
//!
//! Internal to footfall; its API may change in any release. gRPC, replay and the demo all come
//! through here, so there is one behaviour.

mod area;
mod check;
mod clock;
mod command;
mod commit;
mod history;
mod instance;
mod limits;
mod look;
mod models;
mod movers;
mod objects;
mod perch;
pub mod players;
mod queries;
mod recording;
mod refusal;
mod resident;
mod session;
mod sim;
mod survey;
mod universe;
mod visit;
mod world;
mod zone;

pub use crate::clock::Clock;
pub use crate::command::{
    Command, HouseAccess, InstanceId, Object, Query, Registered, Reply, Request, Sight, Spawn,
    Update,
};
pub use crate::limits::Limits;
pub use crate::recording::{Recorder, Recording, Restore, Saved, SavedFormer, Scope, Shadows};
pub use crate::refusal::Refusal;
pub use crate::resident::Blocker;
pub use crate::session::Session;
pub use crate::sim::{
    Cause, Ending, Event, Follow, Happening, News, Order, RUN_SPEED, Seen, TICK_SECONDS, Ticked,
    Trip, Watcher,
};
pub use crate::survey::{Doorway, Locale, Setting, Survey};
pub use crate::universe::{Stats, Universe};
pub use crate::world::World;
