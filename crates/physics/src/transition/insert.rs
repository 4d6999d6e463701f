//! Making the check position acceptable: its own cell, then the others, then what they left to do.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Insert, LANDING_Z, Spot, Transition};
use crate::ids::CellId;
use crate::resolution::Unresolved;
use crate::trace::Answer;

/// `Break` ends the insertion with an answer. `Continue` ends only the round.
pub(super) type Round = ControlFlow<Answer, Answer>;

/// How the test of the check cell went.
pub(super) enum HomeTest {
    Answered(Answer),
    /// It is clear, and the other cells are known to have nothing to add.
    AllClear,
}

impl<const TRACED: bool> Transition<'_, TRACED> {
    /// Runs up to `rounds` rounds. If they run out, the answer is the last one's.
    pub(super) fn insert(&mut self, rounds: usize) -> Answer {
        // A mover in no cell has left the world, and flies on through everything.
        let mut answer = Answer::Clear;
        if self.check.spot.in_cell {
            for _ in 0..rounds {
                match self.round(rounds) {
                    Break(last) => return last,
                    Continue(so_far) => answer = so_far,
                }
            }
        }
        answer
    }

    #[inline]
    fn round(&mut self, rounds: usize) -> Round {
        let answer = match self.test_home_cell(rounds) {
            // As in ACE, this leaves a graze pending.
            HomeTest::Answered(Answer::Blocked) => return Break(Answer::Blocked),
            home => self.test_cells_after(home),
        };
        if answer != Answer::Clear {
            self.work.graze = None;
            return if answer == Answer::Blocked { Break(answer) } else { Continue(answer) };
        }
        if let Some(normal) = self.work.landing.take() {
            return Break(self.land(normal, rounds));
        }
        let probing = self.work.probing;
        if let Some(graze) = self.work.graze.take_if(|_| !probing && !self.work.stepping_up) {
            let answer = if graze.by_upper {
                self.slide(graze.normal, 0)
            } else {
                self.step_up(graze.normal)
            };
            if answer != Answer::Clear {
                self.note_obstruction(graze.surface);
            }
            return Continue(answer);
        }
        let lost_ground = self.found.grounded && !self.found.contact.valid;
        let follows =
            lost_ground && !probing && !self.mover.is_missile() && self.check.spot.in_cell;
        if follows && !self.follow_ground() { self.meet_edge() } else { Break(Answer::Clear) }
    }

    /// Tests the check cell until it answers `Clear` or `Blocked`, up to `tries` times.
    #[inline(always)]
    pub(super) fn test_home_cell(&mut self, tries: usize) -> HomeTest {
        let mut answer = Answer::Blocked;
        if self.check.spot.in_cell {
            let home = self.check_cell();
            for _ in 0..tries {
                if let Some(listed) = self.listed_here().filter(|listed| self.is_clear_as(listed)) {
                    let only_home_matters = listed.only_home_matters;
                    answer = self.retest_cell(home);
                    if answer == Answer::Clear && only_home_matters {
                        return HomeTest::AllClear;
                    }
                } else {
                    self.begin_inspection();
                    answer = self.test_cell(home);
                }
                if matches!(answer, Answer::Clear | Answer::Blocked) {
                    break;
                }
            }
        }
        HomeTest::Answered(answer)
    }

    /// The answer of all the cells together, given the check cell's.
    #[inline(always)]
    pub(super) fn test_cells_after(&mut self, home: HomeTest) -> Answer {
        match home {
            HomeTest::AllClear => Answer::Clear,
            HomeTest::Answered(Answer::Clear) => self.test_other_cells(),
            HomeTest::Answered(answer) => answer,
        }
    }

    /// Tests each other cell that the spheres reach, and then moves into the one that holds them.
    #[inline(always)]
    fn test_other_cells(&mut self) -> Answer {
        let home = self.check.spot.in_cell.then(|| self.check_cell());
        let listed = self.listed_here().map(|listed| self.is_clear_as(listed));
        if listed.is_none() && !self.list_cells_and_find_home() {
            return Answer::Blocked;
        }
        let known_clear = listed == Some(true);
        let containing = self.work.containing;
        // A step up builds the list again, so it is walked by number.
        let mut cursor = usize::from(home.is_some_and(|home| self.scratch.cells.starts_with(home)));
        while let Some(slot) = self.scratch.cells.nth(cursor) {
            cursor += 1;
            if let Some(cell) = slot.cell().filter(|&cell| Some(cell) != home) {
                let answer =
                    if known_clear { self.retest_cell(cell) } else { self.test_cell(cell) };
                if answer != Answer::Clear {
                    return answer;
                }
            }
        }
        self.end_inspection();
        match containing {
            Some(cell) => self.enter_cell(cell),
            None => self.leave_all_cells(),
        }
    }

    #[inline]
    fn enter_cell(&mut self, cell: CellId) -> Answer {
        if !cell.is_room() && cell.landblock() != self.landblock() {
            self.shift(cell.offset_to(self.check_cell()));
        }
        self.check.spot.position.cell = cell;
        self.check.spot.in_cell = true;
        Answer::Clear
    }

    fn leave_all_cells(&mut self) -> Answer {
        self.check.spot.in_cell = false;
        let at = self.check.spot.position;
        match if at.cell.is_room() { Some(at) } else { at.outdoors() } {
            Some(position) if !self.work.probing => {
                self.reset(Spot { position, in_cell: false });
                Answer::Clear
            }
            _ => Answer::Blocked,
        }
    }

    /// Whether a position reached by lifting overlaps nothing. Terrain may still lift it.
    #[inline]
    pub(super) fn confirm(&mut self, rounds: usize) -> bool {
        let before = std::mem::replace(&mut self.work.insert, Insert::Placement);
        let answer = self.insert(rounds);
        self.work.insert = before;
        answer == Answer::Clear
    }

    /// The shapes have had their chance to set an airborne mover down. If they could not, what it
    /// struck, with this normal, was a wall or a ceiling.
    fn land(&mut self, normal: crate::Vec3, rounds: usize) -> Answer {
        let holds =
            self.found.contact.valid && self.is_supported(LANDING_Z) && self.confirm(rounds);
        self.work.walkable = None;
        if holds {
            self.work.deflected = true;
            return Answer::Clear;
        }
        self.back_out();
        // A mover that is only just leaving the ground is stopped instead of bounced.
        if std::mem::take(&mut self.found.last_known.valid) {
            self.found.stopped = true;
        } else {
            self.deflect(normal);
        }
        Answer::Blocked
    }

    #[inline]
    pub(super) fn back_out(&mut self) {
        self.restore();
        self.drop_contact();
    }

    #[cold]
    pub(super) fn fail(&mut self, fault: impl Into<Unresolved>) -> Answer {
        self.fault.get_or_insert(fault.into());
        Answer::Blocked
    }
}
