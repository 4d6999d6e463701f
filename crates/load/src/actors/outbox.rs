//! The batch being gathered. A command's id says all that is needed when its reply comes, so
//! nothing is kept for a command in flight.

use footfall_wire::pb;
use footfall_wire::pb::command::Action;

use super::ActorBase;

/// Why a command was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Walk,
    Fall,
    Place,
    Report,
    /// In a run that has no moves.
    TimedReport,
    Look,
    /// Its answer matters only if it is a refusal.
    Other,
}

impl Purpose {
    const ALL: [Self; 7] = [
        Self::Walk,
        Self::Fall,
        Self::Place,
        Self::Report,
        Self::TimedReport,
        Self::Look,
        Self::Other,
    ];

    /// Whether the server counts it as a move.
    pub(crate) fn is_move(self) -> bool {
        matches!(self, Self::Walk | Self::Fall)
    }

    /// Whether the run's latency is of such commands.
    pub(crate) fn is_timed(self) -> bool {
        self.is_move() || self == Self::TimedReport
    }
}

/// What a command's id holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CommandTag {
    /// The millisecond of the run in which it was due.
    pub(crate) due_ms: u64,
    /// The sender's index in its connection.
    pub(crate) actor: usize,
    pub(crate) purpose: Purpose,
}

const PURPOSE_BITS: u32 = 3;
const ACTOR_BITS: u32 = 19;

impl CommandTag {
    #[inline]
    fn id(self) -> u64 {
        (self.due_ms << ACTOR_BITS | self.actor as u64) << PURPOSE_BITS | self.purpose as u64
    }

    #[inline]
    pub(crate) fn of(id: u64) -> Option<Self> {
        Some(Self {
            due_ms: id >> (ACTOR_BITS + PURPOSE_BITS),
            actor: (id >> PURPOSE_BITS & ((1 << ACTOR_BITS) - 1)) as usize,
            purpose: *Purpose::ALL.get((id & ((1 << PURPOSE_BITS) - 1)) as usize)?,
        })
    }
}

#[derive(Default)]
pub(crate) struct Outbox {
    pub(crate) commands: Vec<pb::Command>,
    /// When the commands now being added are due, and whose they are.
    pub(crate) due_ms: u64,
    pub(crate) actor: usize,
}

impl Outbox {
    #[inline]
    pub(super) fn push(&mut self, base: &ActorBase, purpose: Purpose, action: Action) {
        let id = CommandTag { due_ms: self.due_ms, actor: self.actor, purpose }.id();
        let time = base.gives_times.then(|| self.due_ms as f64 / 1000.0);
        let command = pb::Command { id, instance: base.instance, time, action: Some(action) };
        self.commands.push(command);
    }
}
