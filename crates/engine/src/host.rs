//! What footfall's own server and tools use: many worlds, many threads, commands as values.
//!
//! This is not part of the library's promise, and may change in any release. It holds all of the
//! crate's root as well, so that such a program imports from one place.

pub use footfall_judge::{Evidence, LimitedMover, MovementBudget, OverBudget, Player, Tolerances};
pub use footfall_world::{Blocker, Clock, Geometry, InstanceId, Snapshot};

pub use crate::command::*;
pub use crate::data::Data;
pub use crate::judging::Search;
pub use crate::limits::Limits;
pub use crate::nearby::{NEARBY, NearbyWatcher, conceal, is_nearby};
pub use crate::pacer::{Pacer, Unpaced};
pub use crate::recording::Recording;
pub use crate::session::{Execution, Session};
pub use crate::sight::DeferredSight;
pub use crate::state::recorders::{Recorder, Scope};
pub use crate::survey::{Doorway, Locale, Setting, Survey};
pub use crate::universe::{Stats, Universe};
pub use crate::watch::{News, Seen, Watcher};
pub use crate::world::{ViolationSink, World};
pub use crate::*;
