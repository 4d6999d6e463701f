//! LongCommandLimit commands into replies. Every command of every call and stream passes through here.
//!
//! A move costs about as much as a few clock reads and atomic counts would, so those are done once
//! for a batch.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use footfall_engine::host::{Cost, Session, World};
use footfall_wire::pb;
use footfall_wire::pb::reply::Answer;

use crate::access::Guard;
use crate::long_commands;
use crate::metrics::Tally;
use crate::mover_queues::{MoverQueues, Ticket};
use crate::state::State;

/// The most commands that run before their replies leave and other work gets a turn: about a
/// millisecond of moves, and far less than the 4 MB that gRPC clients accept by default.
pub(crate) const SLICE: usize = 1024;
/// One command in this many is timed. It is prime, so as not to fall in step with a batch size.
const TIMED_ONE_IN: u32 = 61;

/// The scratch space for one caller's commands in one world.
pub(crate) struct Executor {
    session: Session,
    until_timed: u32,
}

impl Executor {
    pub(crate) fn new(world: Arc<World>) -> Self {
        Self { session: Session::new(world), until_timed: 0 }
    }

    /// Carries out commands that `arrived` together, in order, and appends a reply for each, except
    /// those that it leaves in `mover_queues`.
    pub(crate) fn run(
        &mut self,
        state: &Arc<State>,
        mover_queues: &mut MoverQueues,
        guard: Option<&Guard<'_>>,
        commands: &[pb::Command],
        arrived: Instant,
        replies: &mut Vec<pb::Reply>,
    ) {
        let now = state.clock(arrived);
        let mut tally = Tally::default();
        replies.reserve(commands.len());
        for command in commands {
            let began = self.is_timed().then(Instant::now);
            let reply = self.answer(state, mover_queues, guard, command, replies.len(), now);
            if let Some(began) = began {
                state.metrics.resolve.record(began.elapsed());
            }
            let Some(reply) = reply else {
                tally.count_deferred();
                continue;
            };
            tally.count(command, &reply);
            replies.push(reply);
        }
        state.metrics.add(&tally);
    }

    fn is_timed(&mut self) -> bool {
        let timed = self.until_timed == 0;
        self.until_timed = if timed { TIMED_ONE_IN } else { self.until_timed } - 1;
        timed
    }

    /// `None` if the command has been left in `mover_queues`, after `answered` others were answered at once.
    #[inline]
    fn answer(
        &mut self,
        state: &Arc<State>,
        mover_queues: &mut MoverQueues,
        guard: Option<&Guard<'_>>,
        command: &pb::Command,
        answered: usize,
        now: f64,
    ) -> Option<pb::Reply> {
        let execute = AssertUnwindSafe(|| {
            let clock = self.session.world().clock();
            if let Some(given) = command.time.filter(|_| guard.is_none_or(Guard::keeps_the_clock)) {
                clock.synchronise(given, now);
            }
            let mut request = footfall_wire::request(command, clock.at(now));
            let mut _hold = None;
            if let (Some(guard), Ok(asked)) = (guard, &mut request) {
                match guard.check(&mut self.session, asked, now, mover_queues.waiting() > 0) {
                    Ok(hold) => _hold = hold,
                    Err(refusal) => request = Err(refusal),
                }
            }
            let result = match request {
                Ok(request) if mover_queues.may_take(&request) => {
                    let ticket =
                        Ticket { id: command.id, index: answered + mover_queues.waiting() };
                    mover_queues.submit(state, &mut self.session, request, ticket).transpose()?
                }
                Ok(request) if request.command.describe().cost == Cost::Long => {
                    long_commands::execute(state, &mut self.session, &request)
                }
                Ok(request) => self.session.execute(&request),
                Err(refusal) => Err(refusal),
            };
            Some(footfall_wire::reply(command.id, &result))
        });
        catch_unwind(execute).unwrap_or_else(|_| Some(self.recover(state, command)))
    }

    /// Answers a command that panicked, and replaces the scratch space that it left behind.
    #[cold]
    fn recover(&mut self, state: &State, command: &pb::Command) -> pb::Reply {
        tracing::error!(?command, "a command panicked");
        self.session = Session::new(self.session.world().clone());
        internal_fault(state, command.id)
    }
}

/// Counts a command that panicked, and gives its reply.
pub(crate) fn internal_fault(state: &State, id: u64) -> pb::Reply {
    state.metrics.admission.panics.increment(1);
    let refusal = pb::Refusal {
        reason: pb::Reason::Internal.into(),
        field: String::new(),
        message: "footfall failed on this command; its log has the details".into(),
    };
    pb::Reply { id, answer: Some(Answer::Refusal(Box::new(refusal))) }
}
