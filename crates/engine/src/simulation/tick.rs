//! What the phases of a tick share.

use footfall_physics::{ObjectId, Position};
use footfall_world::{Abort, Lock, Refusal, Start};

use crate::command::{Event, Happening, Ticked};
use crate::state::Transaction;
use crate::transactor::Transactor;

/// A tick in progress.
pub(super) struct Tick<'t, 's, 'o> {
    pub(super) transactor: &'t mut Transactor<'s, 'o>,
    pub(super) dt: f32,
    /// Those who are on a walk, ascending.
    pub(super) walking: Vec<ObjectId>,
    pub(super) report: &'t mut Ticked,
}

impl Tick<'_, '_, '_> {
    /// Does something with the landblocks around an object locked, as a command would.
    pub(super) fn near<T>(
        &mut self,
        id: ObjectId,
        work: impl FnMut(&mut Transaction) -> Result<T, Abort>,
    ) -> Result<T, Refusal> {
        self.let_others_run();
        self.transactor.transact(Lock::Shared, Start::HomeOf(id), work)
    }

    /// A tick that has begun is finished, whether or not it is still wanted.
    pub(super) fn let_others_run(&self) {
        self.transactor.pacer.proceed();
    }

    pub(super) fn tell(&mut self, id: ObjectId, position: Position, what: Happening) {
        self.report.events.push(Event { id, position, what });
    }
}
