//! Building the cell list, and not repeating work at a place that has just been inspected.
//!
//! A walker's sub-step is tested three times: as proposed, after stepping down to the floor, and to
//! confirm. On a level floor all three are the same place. What is remembered here is used only at
//! the very same bits, so it changes no answer.

use super::{Insert, Transition};
use crate::Vec3;
use crate::cells::{Layouts, Reach};
use crate::ids::CellId;
use crate::math::Sphere;
use crate::resolution::Unresolved;

/// Where the cell list was last built, and what was found there.
pub(super) struct Listed {
    home: CellId,
    origin: Vec3,
    centres: [Vec3; 2],
    containing: Option<CellId>,
    /// Whether every listed cell was then tested, and the spheres met no shape at all. Whatever a
    /// test asks, only terrain can then answer anything but `Clear`.
    clear: bool,
}

impl<const TRACED: bool> Transition<'_, TRACED> {
    #[inline(always)]
    fn listed_here(&self) -> Option<&Listed> {
        let (at, centres) = (&self.check.spot.position, &self.check.centres);
        self.work.listed.as_ref().filter(|last| {
            let [lower, upper] = last.centres;
            (last.origin.cmpeq(at.origin) & lower.cmpeq(centres[0]) & upper.cmpeq(centres[1])).all()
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
    pub(super) fn is_known_clear(&self) -> bool {
        !TRACED && self.listed_here().is_some_and(|last| last.clear) && !self.in_special_test()
    }

    #[inline(always)]
    pub(super) fn begin_inspection(&mut self) {
        self.work.undisturbed = !self.in_special_test();
    }

    /// Every cell has answered `Clear`.
    #[inline(always)]
    pub(super) fn end_inspection(&mut self) {
        if let Some(last) = &mut self.work.listed {
            last.clear |= self.work.undisturbed;
        }
    }

    /// Builds the cell list at the check position, without looking for the cell that holds it.
    pub(super) fn list_cells(&mut self) {
        self.work.listed = None;
        if let Err(fault) = self.build_cell_list(false) {
            self.fail(fault);
        }
    }

    /// Builds the cell list, and gives the cell that holds the mover, if any does. `None` on a fault.
    #[inline(always)]
    pub(super) fn find_containing_cell(&mut self) -> Option<Option<CellId>> {
        if let Some(last) = self.listed_here() {
            return Some(last.containing);
        }
        let (was_packed, touched_interior) =
            (self.scratch.cells.is_packed(), self.work.touches_interior);
        let containing = self.build_cell_list(true).map_err(|fault| self.fail(fault)).ok()?;
        let (at, centres) = (&self.check.spot.position, self.check.centres);
        // A building in the home cell was tested under the old value.
        self.work.undisturbed &=
            at.cell.is_room() || touched_interior == self.work.touches_interior;
        // A build that pruned, or that filled a vacancy, may add more when it is repeated.
        let settled = was_packed && self.scratch.cells.is_packed();
        self.work.listed = settled.then_some(Listed {
            home: at.cell,
            origin: at.origin,
            centres,
            containing,
            clear: false,
        });
        Some(containing)
    }

    #[inline(always)]
    fn build_cell_list(&mut self, find_containing: bool) -> Result<Option<CellId>, Unresolved> {
        let home = self.check_cell();
        let sphere = |i| Sphere { centre: self.check.centres[i], radius: self.mover.radius_of(i) };
        let reach = Reach { home, spheres: &[sphere(0), sphere(1)] };
        let list = &mut self.scratch.cells;
        if self.rules.fresh_cell_list {
            list.clear();
        }
        if list.has_only(home) && reach.stays_home(self.scene.layout(home.landblock())?) {
            list.add(home);
            self.work.touches_interior = home.is_room();
            return Ok(Some(home));
        }
        self.work.touches_interior = reach.expand(list, &mut self.scene)?;
        let containing =
            if find_containing { reach.containing(list, &mut self.scene)? } else { None };
        if containing.is_some_and(CellId::is_room) {
            self.work.touches_interior = true;
        } else if home.is_room() && !self.rules.moves_keep_unseen_cells {
            reach.prune(list, &mut self.scene)?;
        }
        Ok(containing)
    }
}
