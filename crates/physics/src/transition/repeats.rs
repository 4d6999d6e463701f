//! Skipping the sub-steps of a mover that has stopped getting anywhere.
//!
//! A long move into a corner is refused in the same way again and again. Once the whole state of the
//! transition is as it was one or two sub-steps ago, more of those cycles can change nothing.

use smallvec::SmallVec;

use super::{Current, Findings, Spot, Transition, Work};
use crate::cells::Slot;

/// A mover in a corner can be turned by each of its walls in turn.
const LONGEST_CYCLE: u32 = 2;

/// All that one sub-step hands on to the next. The check position follows from the current one.
pub(super) struct Checkpoint<'a> {
    sub_step: u32,
    current: Current,
    saved: Spot,
    found: Findings,
    work: Work<'a>,
    cells: SmallVec<[Slot; 16]>,
    /// During a sweep, that list only grows.
    touched: usize,
}

impl<'a, const TRACED: bool> Transition<'a, TRACED> {
    /// After a sub-step that went nowhere: the length of the cycle that it closes, if it closes one.
    #[cold]
    pub(super) fn cycle(&self, sub_step: u32, since: &mut Option<Checkpoint<'a>>) -> Option<u32> {
        let cells = self.scratch.cells.packed()?;
        match since {
            Some(then)
                if then.found == self.found
                    && then.work == self.work
                    && then.saved == self.saved
                    && then.current == self.current
                    && *then.cells == *cells
                    && then.touched == self.scratch.touched.len() =>
            {
                return Some(sub_step - then.sub_step);
            }
            Some(then) if sub_step - then.sub_step < LONGEST_CYCLE => {}
            // A longer list would have to be allocated.
            _ if cells.len() > 16 => {}
            _ => {
                *since = Some(Checkpoint {
                    sub_step,
                    current: self.current,
                    saved: self.saved,
                    found: self.found,
                    work: self.work,
                    cells: SmallVec::from_slice(cells),
                    touched: self.scratch.touched.len(),
                });
            }
        }
        None
    }
}
