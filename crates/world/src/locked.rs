//! Reading the landblocks that a transaction has locked. `commit.rs` changes them.

use footfall_physics::{
    Admission, Block, CellId, LandblockId, Layout, ObjectId, Obstacle, Rules, Scene,
};
use parking_lot::MutexGuard;
use smallvec::SmallVec;

use crate::{Abort, Attachments, Changes, Instance, LandblockState, Refusal, Resident};

/// Some landblocks of one instance.
pub struct LockedLandblocks<'a, A: Attachments> {
    /// Their instance.
    pub instance: &'a Instance<A>,
    /// The time of the transaction.
    pub now: f64,
    /// What it has changed.
    pub changes: &'a mut Changes<A::Object>,
    /// In ascending order.
    pub(crate) states: SmallVec<[MutexGuard<'a, LandblockState<A>>; 4]>,
    pub(crate) rules: &'a Rules,
    /// Seconds for which a former state of an object is kept.
    pub(crate) history_seconds: f64,
}

impl<A: Attachments> LockedLandblocks<'_, A> {
    /// Each of them, in ascending order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &LandblockState<A>> {
        self.states.iter().map(|state| &**state)
    }

    /// One of them.
    #[inline]
    pub fn get(&self, id: LandblockId) -> Result<&LandblockState<A>, Abort> {
        self.iter().find(|state| state.id == id).ok_or(Abort::Needs(id))
    }

    /// The geometry of one of them.
    pub fn layout(&self, id: LandblockId) -> Result<&Layout, Abort> {
        Ok(self.block(id).ok_or(Abort::Needs(id))?.landblock.layout())
    }

    /// Refuses a cell that the data does not have.
    #[inline]
    pub fn require_cell(&self, field: &str, cell: CellId) -> Result<(), Abort> {
        let layout = self.layout(cell.landblock())?;
        match (!layout.has_cell(cell)).then(|| layout.hole_in(cell)).flatten() {
            Some(hole) => {
                Err(Refusal::invalid(field, format!("there is no cell {cell}: {hole}")).into())
            }
            None => Ok(()),
        }
    }

    /// An object, if it stands in one of them.
    #[inline]
    pub fn standing(&self, id: ObjectId) -> Option<&Resident<A::Object>> {
        self.iter().find_map(|state| state.residents.get(&id)).map(|resident| &**resident)
    }

    /// An object, if it is shadowed in one of them.
    pub fn shadowed(&self, id: ObjectId) -> Option<&Obstacle> {
        self.iter().find_map(|state| state.registry.get(id))
    }

    /// An object, if it is registered, with every landblock that it is shadowed in locked.
    #[inline]
    pub fn find(&self, id: ObjectId) -> Result<Option<&Resident<A::Object>>, Abort> {
        let Some(resident) = self.standing(id) else {
            let home = self.instance.directory.home_of(id);
            return home.map_or(Ok(None), |home| Err(Abort::Needs(home)));
        };
        resident.cells.iter().try_for_each(|cell| self.get(cell.landblock()).map(drop))?;
        Ok(Some(resident))
    }

    /// As [`Self::find`], for an object that the command's `field` says is there.
    #[inline]
    pub fn resident(
        &self,
        field: &'static str,
        id: ObjectId,
    ) -> Result<&Resident<A::Object>, Abort> {
        self.find(id)?.ok_or_else(|| Refusal::UnknownObject { field, id }.into())
    }

    /// The other spawned objects that share a cell with one. Some may come more than once.
    pub fn neighbours_of<'r>(
        &'r self,
        resident: &'r Resident<A::Object>,
    ) -> impl Iterator<Item = &'r Obstacle> {
        let cells = resident.cells.iter();
        let states = cells.filter_map(|&cell| Some((self.get(cell.landblock()).ok()?, cell)));
        let all = states.flat_map(|(state, cell)| state.registry.shadows(cell));
        all.filter(|other| other.profile().id != resident.id())
    }

    /// Lets `edit` change what is attached to each landblock, with that landblock in view.
    pub fn edit_attached(&mut self, mut edit: impl FnMut(&LandblockState<A>, &mut A::Landblock)) {
        for state in &mut self.states {
            let mut attached = std::mem::take(&mut state.attached);
            edit(state, &mut attached);
            state.attached = attached;
        }
    }
}

impl<A: Attachments> Scene for LockedLandblocks<'_, A> {
    #[inline]
    fn block(&self, id: LandblockId) -> Option<Block<'_>> {
        let state = self.get(id).ok()?;
        Some(Block { landblock: state.geometry.as_deref()?, registry: &state.registry })
    }

    fn admission(&self, house: ObjectId, player: ObjectId) -> Admission {
        self.instance.directory.admission(house, player)
    }
}
