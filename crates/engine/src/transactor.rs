//! Runs the store's transactions, and hands what each has changed to those who read that.

use footfall_physics::{LandblockId, Pipeline, Registry, Unresolved};
use footfall_world::{Abort, Change, InstanceHandle, Lock, Refusal, Snapshot, Start, Touched};

use crate::pacer::Pacer;
use crate::recording;
use crate::state::{Attached, LockedLandblocks, Transaction};
use crate::world::World;

/// A session's use of one instance, at one time.
pub(crate) struct Transactor<'s, 'o> {
    pub(crate) world: &'s World,
    pub(crate) handle: InstanceHandle<'s, 'o, Attached>,
    pub(crate) pacer: &'s dyn Pacer,
}

impl Transactor<'_, '_> {
    /// Runs `work` with the landblocks that it needs locked. Before they are let go, the recorders,
    /// the simulation and the watchers learn of its changes.
    #[inline]
    pub(crate) fn transact<T>(
        &mut self,
        lock: Lock,
        start: Start,
        mut work: impl FnMut(&mut Transaction) -> Result<T, Abort>,
    ) -> Result<T, Refusal> {
        let World { recorders, watchers, .. } = self.world;
        self.handle.transact(lock, start, |tx| {
            tx.landblocks.changes.touched = recorders.any().then(Touched::default);
            let done = work(tx);
            recording::note_unrecorded_changes(recorders, &mut tx.landblocks);
            if !tx.landblocks.changes.events.is_empty() {
                tell_simulation(&mut tx.landblocks);
            }
            let locked = &tx.landblocks;
            if watchers.any() && !locked.changes.is_empty() {
                let objects = (!locked.changes.has_overwritten).then_some(&*locked.changes.objects);
                watchers.note(locked.instance.id, locked.iter().map(|state| state.id), objects);
            }
            done
        })
    }

    /// Adds a landblock to a snapshot as it is now, with the objects that `copy` takes.
    pub(crate) fn copy_into(
        &mut self,
        snapshot: &mut Snapshot,
        id: LandblockId,
        copy: fn(&Registry) -> Registry,
    ) -> Result<(), Refusal> {
        self.transact(Lock::Shared, Start::Landblock(id), |tx| {
            // The store then holds the geometry, so the next snapshot need not load it again.
            tx.landblocks.layout(id)?;
            snapshot.copy(&tx.landblocks, id, copy)
        })
    }

    /// Asks a question of a snapshot, with no lock held, adding whatever landblocks it turns out to need.
    pub(crate) fn ask<T>(
        &mut self,
        snapshot: &mut Snapshot,
        copy: fn(&Registry) -> Registry,
        mut question: impl FnMut(&mut Pipeline) -> Result<T, Unresolved>,
    ) -> Result<T, Refusal> {
        loop {
            match question(&mut Pipeline::new(snapshot, self.world.rules(), self.handle.scratch)) {
                Ok(answer) => return Ok(answer),
                Err(Unresolved::Hole(hole)) => return Err(Refusal::Hole(*hole)),
                Err(Unresolved::Needs(id)) => self.copy_into(snapshot, id, copy)?,
            }
        }
    }
}

#[cold]
fn tell_simulation(landblocks: &mut LockedLandblocks) {
    let inbox = &landblocks.instance.attached.inbox;
    for change in landblocks.changes.events.drain(..) {
        match change {
            Change::Added(id) => inbox.intrude(id, false),
            Change::Updated { id, has_new_state } => inbox.intrude(id, has_new_state),
            Change::Removed(id, state) => inbox.forget(id, state.attention),
            Change::Flagged(id) => inbox.stir(id),
        }
    }
}
