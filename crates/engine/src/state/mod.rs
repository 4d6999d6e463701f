//! What the engine keeps beside the store's objects. This is data: nothing here runs a transaction.

pub(crate) mod backlog;
pub(crate) mod chase;
pub(crate) mod inbox;
pub(crate) mod judge;
pub(crate) mod recorders;
pub(crate) mod roster;
pub(crate) mod walk;
pub(crate) mod watchers;

use std::sync::{Arc, Weak};

use footfall_judge::Player;
use footfall_physics::{ObjectId, Position, Vec3};
use footfall_world::{Attachments, Snapshot};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use self::backlog::Backlog;
use self::inbox::{Inbox, SimulationRole};
use self::roster::Roster;
use crate::command::Restore;

pub(crate) type Store = footfall_world::Store<Attached>;
pub(crate) type Instance = footfall_world::Instance<Attached>;
pub(crate) type LandblockState = footfall_world::LandblockState<Attached>;
pub(crate) type LockedLandblocks<'a> = footfall_world::LockedLandblocks<'a, Attached>;
pub(crate) type Transaction<'a, 'o> = footfall_world::Transaction<'a, 'o, Attached>;
pub(crate) type Resident = footfall_world::Resident<ObjectState>;

/// Names what the engine attaches to the store.
pub(crate) enum Attached {}

impl Attachments for Attached {
    type Object = ObjectState;
    type Landblock = LandblockNotes;
    type Instance = Simulation;
}

#[derive(Default)]
pub(crate) struct LandblockNotes {
    /// What each recording that has seen the landblock has yet to learn of it.
    pub(crate) backlogs: Vec<Backlog>,
    /// Its latest copy, for as long as anything waits with that.
    pub(crate) copy: Weak<FixtureCopy>,
}

/// A landblock without its creatures.
pub(crate) struct FixtureCopy {
    pub(crate) snapshot: Snapshot,
    /// The same, as a violation's capture holds it.
    pub(crate) saved: Restore,
    /// The counts of the landblock's changes when it was made.
    pub(crate) revision: (u64, u64),
}

#[derive(Default)]
pub(crate) struct ObjectState {
    /// What the judge remembers of it, once it has been teleported or given limits.
    pub(crate) player: Option<Box<Player>>,
    pub(crate) attention: SimulationRole,
}

/// One instance's simulation.
///
/// The roster is locked before anything else, and only by a tick. The inbox is locked last, with
/// nothing taken inside it.
#[derive(Default)]
pub(crate) struct Simulation {
    pub(crate) inbox: Inbox,
    pub(crate) roster: Mutex<Roster>,
    /// How the last tick has left each walker, if anyone was watching. Nothing is taken inside it.
    pub(crate) gaits: Mutex<Arc<FxHashMap<ObjectId, Gait>>>,
}

/// What it takes to animate a walker.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Gait {
    pub(crate) velocity: Vec3,
    pub(crate) waypoint: Option<Position>,
}

impl Simulation {
    /// Whether a tick would do anything.
    pub(crate) fn has_work(&self) -> bool {
        self.inbox.is_in_use()
            && (self.inbox.notes_waiting() > 0
                || self.roster.try_lock().is_none_or(|r| r.has_work()))
    }
}
