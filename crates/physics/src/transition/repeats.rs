//! Skipping the sub-steps of a mover that has stopped getting anywhere.
//!
//! A long move into a corner is refused in the same way again and again. Once the whole state of the
//! transition is as it was one or two sub-steps ago, more of those cycles can change nothing.

use smallvec::SmallVec;

use super::{Current, Results, Spot, Transition, Work};
use crate::cells::Slot;

/// The last two sub-steps that went nowhere: a mover in a corner can be turned by each wall in turn.
pub(super) type Checkpoints<'a> = [Option<Checkpoint<'a>>; 2];

/// A checkpoint of a longer list would have to allocate.
const MOST_CELLS: usize = 16;

/// All that one sub-step hands on to the next. The check position follows from the current one.
pub(super) struct Checkpoint<'a> {
    sub_step: u32,
    current: Current,
    saved: Spot,
    found: Results,
    work: Work<'a>,
    cells: SmallVec<[Slot; MOST_CELLS]>,
    /// During a sweep, that list only grows.
    touched: usize,
}

impl<'a, const TRACED: bool> Transition<'a, TRACED> {
    /// After a sub-step that went nowhere: the length of the cycle that it closes, if it closes one.
    #[cold]
    pub(super) fn cycle(&self, sub_step: u32, earlier: &mut Checkpoints<'a>) -> Option<u32> {
        let cells = self.scratch.cells.packed().filter(|cells| cells.len() <= MOST_CELLS)?;
        let touched = self.scratch.touched.len();
        let is_repeated = |then: &&Checkpoint| {
            then.found == self.found
                && then.work == self.work
                && then.saved == self.saved
                && then.current == self.current
                && *then.cells == *cells
                && then.touched == touched
        };
        if let Some(then) = earlier.iter().flatten().find(is_repeated) {
            return Some(sub_step - then.sub_step);
        }
        let Self { current, saved, found, work, .. } = *self;
        let cells = SmallVec::from_slice(cells);
        earlier[sub_step as usize % 2] =
            Some(Checkpoint { sub_step, current, saved, found, work, cells, touched });
        None
    }
}
