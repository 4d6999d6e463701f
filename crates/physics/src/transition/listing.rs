//! Building the cell list, and not repeating work at a place that has just been inspected.
//!
//! A walker's sub-step is tested three times: as proposed, after stepping down to the floor, and to
//! confirm. On a level floor all three are the same place. What is remembered here is used only at
//! the very same bits, so it changes no answer.

use super::{Insert, Transition};
use crate::Vec3;
use crate::cells::{Layouts, NotLoaded, Reach};
use crate::ids::CellId;
use crate::math::Sphere;
use crate::position::Position;

/// Where the cell list was last built, and what was found there.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Listed {
    home: CellId,
    origin: Vec3,
    centres: [Vec3; 2],
    /// Whether every listed cell was then tested, and the spheres met no shape at all. Whatever a
    /// test asks, only terrain can then answer anything but `Clear`.
    clear: bool,
    /// Whether home holds the mover, and no other listed cell has terrain.
    pub(super) only_home_matters: bool,
}

impl<const TRACED: bool> Transition<'_, TRACED> {
    #[inline(always)]
    pub(super) fn listed_here(&self) -> Option<&Listed> {
        let (at, centres) = (&self.check.spot.position, &self.check.centres);
        self.work.listed.as_ref().filter(|last| {
            let [lower, upper] = last.centres;
            last.origin == at.origin
                && (lower.cmpeq(centres[0]) & upper.cmpeq(centres[1])).all()
                && last.home == at.cell
        })
    }

    /// Whether shapes now answer by rules that see more, or less, than an overlap does.
    #[inline(always)]
    fn in_special_test(&self) -> bool {
        !self.found.grounded
            || self.work.testing_building
            || self.work.landing.is_some()
            || self.work.insert == Insert::InitialPlacement
    }

    /// A trace shows every test, and so checks this shortcut whenever it is compared with a move.
    #[inline(always)]
    pub(super) fn is_clear_as(&self, listed: &Listed) -> bool {
        !TRACED && listed.clear && !self.in_special_test()
    }

    #[inline(always)]
    pub(super) fn begin_inspection(&mut self) {
        self.work.met_nothing = !self.in_special_test();
    }

    /// Every cell has answered `Clear`.
    #[inline(always)]
    pub(super) fn end_inspection(&mut self) {
        if let Some(last) = &mut self.work.listed {
            last.clear |= self.work.met_nothing;
        }
    }

    /// Builds the cell list at the check position, without looking for the cell that holds it.
    pub(super) fn list_cells(&mut self) {
        self.work.listed = None;
        if !self.list_home_alone()
            && let Err(fault) = self.build_cell_list(false)
        {
            self.fail(fault);
        }
    }

    /// Builds the cell list, and notes the cell that holds the mover. False on a fault.
    #[inline(always)]
    pub(super) fn list_cells_and_find_home(&mut self) -> bool {
        let (home, touched_interior) = (self.check_cell(), self.work.touches_interior);
        if self.list_home_alone() {
            self.work.containing = Some(home);
            self.remember_list(true);
        } else if let Err(fault) = self.list_several_cells() {
            self.fail(fault);
            return false;
        }
        // A building in the home cell was tested under the old value.
        self.work.met_nothing &= home.is_room() || touched_interior == self.work.touches_interior;
        true
    }

    #[inline(never)]
    fn list_several_cells(&mut self) -> Result<(), NotLoaded> {
        let (home, was_packed) = (self.check_cell(), self.scratch.cells.is_packed());
        self.work.containing = self.build_cell_list(true)?;
        let list = &self.scratch.cells;
        // A build that pruned, or that filled a vacancy, may add more when it is repeated.
        if was_packed && list.is_packed() {
            let no_other_land = list.cells().all(|cell| cell == home || cell.is_room());
            self.remember_list(self.work.containing == Some(home) && no_other_land);
        } else {
            self.work.listed = None;
        }
        Ok(())
    }

    #[inline(always)]
    fn remember_list(&mut self, only_home_matters: bool) {
        let Position { cell: home, origin, .. } = self.check.spot.position;
        let centres = self.check.centres;
        self.work.listed = Some(Listed { home, origin, centres, clear: false, only_home_matters });
    }

    #[inline(always)]
    fn spheres(&self) -> [Sphere; 2] {
        [0, 1].map(|i| Sphere { centre: self.check.centres[i], radius: self.mover.radius_of(i) })
    }

    /// Makes the list, if it is plain that it holds only the check cell and that holds the mover.
    #[inline(always)]
    fn list_home_alone(&mut self) -> bool {
        let reach = Reach { home: self.check_cell(), spheres: &self.spheres() };
        let list = &mut self.scratch.cells;
        let alone = (self.rules.fresh_cell_list || list.has_only(reach.home))
            && matches!(self.scene.layout(reach.home.landblock()), Ok(layout) if reach.stays_home(layout));
        if alone {
            list.set_only(reach.home);
            self.work.touches_interior = reach.home.is_room();
        }
        alone
    }

    #[inline(always)]
    fn build_cell_list(&mut self, find_containing: bool) -> Result<Option<CellId>, NotLoaded> {
        let reach = Reach { home: self.check_cell(), spheres: &self.spheres() };
        let list = &mut self.scratch.cells;
        if self.rules.fresh_cell_list {
            list.clear();
        }
        self.work.touches_interior = reach.expand(list, &mut self.scene)?;
        let containing =
            if find_containing { reach.containing(list, &mut self.scene)? } else { None };
        if containing.is_some_and(CellId::is_room) {
            self.work.touches_interior = true;
        } else if reach.home.is_room() && !self.rules.moves_keep_unseen_cells {
            reach.prune(list, &mut self.scene)?;
        }
        Ok(containing)
    }
}
