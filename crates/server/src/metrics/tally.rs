//! Counts kept on the stack during a batch, so that a command touches no shared counter.

use footfall_wire::pb::command::Action;
use footfall_wire::pb::reply::Answer;
use footfall_wire::pb::{self, Outcome, Reason};

/// The values of the label `outcome`, in the order of [`outcome_index`].
pub(super) const MOVE_OUTCOMES: [&str; 5] = ["ok", "not_found", "no_cell", "still", "refused"];

/// The values of the label `reason`. The first also stands for any that is not listed.
pub(super) const REFUSAL_REASONS: [(Reason, &str); 9] = [
    (Reason::Internal, "internal"),
    (Reason::Invalid, "invalid"),
    (Reason::UnknownObject, "unknown_object"),
    (Reason::DuplicateObject, "duplicate_object"),
    (Reason::UnknownWorld, "unknown_world"),
    (Reason::DuplicateWorld, "duplicate_world"),
    (Reason::Limit, "limit"),
    (Reason::Hole, "hole"),
    (Reason::Denied, "denied"),
];

#[derive(Default)]
pub(crate) struct Tally {
    pub(super) commands: u64,
    pub(super) moves: [u64; MOVE_OUTCOMES.len()],
    pub(super) refusals: [u64; REFUSAL_REASONS.len()],
}

impl Tally {
    #[inline]
    pub(crate) fn count(&mut self, command: &pb::Command, reply: &pb::Reply) {
        self.commands += 1;
        self.count_answer(
            matches!(command.action, Some(Action::Drive(_) | Action::Move(_) | Action::Step(_))),
            reply,
        );
    }

    /// Counts a command whose answer will be counted when it comes.
    pub(crate) fn count_deferred(&mut self) {
        self.commands += 1;
    }

    #[inline]
    pub(crate) fn count_answer(&mut self, is_a_move: bool, reply: &pb::Reply) {
        if is_a_move {
            self.moves[outcome_index(reply)] += 1;
        }
        if let Some(Answer::Refusal(refusal)) = &reply.answer {
            self.refusals[reason_index(refusal.reason())] += 1;
        }
    }
}

#[inline]
fn outcome_index(reply: &pb::Reply) -> usize {
    let Some(Answer::Resolution(resolution)) = &reply.answer else { return 4 };
    match resolution.outcome() {
        Outcome::Ok => 0,
        Outcome::NoCell => 2,
        Outcome::Still => 3,
        _ => 1,
    }
}

pub(super) fn reason_index(reason: Reason) -> usize {
    REFUSAL_REASONS.iter().position(|&(listed, _)| listed == reason).unwrap_or(0)
}
