//! Recording a live world so that it replays to the same bits.
//!
//! A command is handed to its recorders while its landblocks are still locked, so they get commands in an
//! order in which they took effect. Nothing ever stops the whole world to save it. Instead, just
//! before a recorded command, each landblock that it has locked is brought up to date with a `Restore`:
//! the whole landblock the first time, and after that only what changed unrecorded. That one rule covers
//! starting in mid-play, starting a new file, recording one object, and losing commands to overload.

mod restore;
mod save;
mod updates;

use std::sync::Arc;

use footfall_world::Abort;

pub(crate) use self::restore::restore;
pub(crate) use self::save::{outline, save_history, save_part, save_some};
use crate::command::{Reply, Request};
use crate::state::recorders::{Recorder, Recorders, Scope};
use crate::state::{LockedLandblocks, Transaction};
use crate::world::World;

/// Records until it is dropped.
pub struct Recording {
    world: Arc<World>,
    id: u64,
}

impl Recording {
    /// Starts handing `recorder` the commands in `scope`, and the state that they need.
    pub fn start(world: &Arc<World>, scope: Scope, recorder: Arc<dyn Recorder>) -> Self {
        Self { world: Arc::clone(world), id: world.recorders.add(scope, recorder) }
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        self.world.recorders.remove(self.id);
    }
}

/// Whether anything was recording when the transaction began.
#[inline]
pub(crate) fn is_recorded(landblocks: &LockedLandblocks) -> bool {
    landblocks.changes.touched.is_some()
}

/// Has `run` do just what `request` says, and records that wherever it is in scope.
#[inline]
pub(crate) fn recorded<T>(
    world: &World,
    tx: &mut Transaction,
    request: &Request,
    run: impl FnOnce(&mut Transaction) -> Result<T, Abort>,
    as_reply: impl FnOnce(&T) -> Reply,
) -> Result<T, Abort> {
    let takers = match is_recorded(&tx.landblocks) {
        true => Some(updates::prepare(world, &mut tx.landblocks, request)?),
        false => None,
    };
    let result = run(tx)?;
    if let Some(takers) = takers {
        updates::hand_over(
            &world.recorders,
            &mut tx.landblocks,
            &takers,
            request,
            &as_reply(&result),
        );
    }
    Ok(result)
}

/// Tells the recorders of changes that no recorded command made. Call it before unlocking.
#[inline]
pub(crate) fn note_unrecorded_changes(recorders: &Recorders, landblocks: &mut LockedLandblocks) {
    if is_recorded(landblocks) {
        updates::note_changes(recorders, landblocks, &[]);
    }
}
