//! Turns commands into replies. Every command of every call and stream passes through here.
//!
//! A move costs about as much as a few clock reads and atomic counts would, so those are done once
//! for many.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use footfall_engine::host::{Command, Cost, InstanceId, Refusal, Reply, Request, Session};
use footfall_physics::ObjectId;
use footfall_wire::pb::command::Action;
use footfall_wire::pb::reply::Answer;
use footfall_wire::{ToProto, pb};

use super::faults::{contain_panic, internal_fault};
use super::mover_queues::{Late, MoverQueues, Ticket};
use super::response::Response;
use crate::admission::{Caller, Grant, Guard};
use crate::metrics::Tally;
use crate::scheduler::{Share, WorkKind};
use crate::state::State;
use crate::worlds::HostedWorld;

/// The most commands that run before their replies leave and other work gets a turn, and the longest
/// that they take.
const SLICE: (usize, Duration) = (1024, Duration::from_micros(2500));
/// Moves between two looks at the clock. It is looked at after every other kind of command.
const MOVES_BETWEEN_LOOKS: usize = 32;
/// Commands whose movers are fetched from memory together.
const PREFETCHED: usize = 16;
/// One command in this many is timed. It is prime, so as not to fall in step with a batch size.
const TIMED_ONE_IN: u32 = 61;

/// One call's or stream's commands in one world. Dropping it abandons those that wait.
pub(crate) struct Executor {
    state: Arc<State>,
    hosted: Arc<HostedWorld>,
    grant: Arc<Grant>,
    caller: Caller,
    queues: MoverQueues,
    /// How many commands it has taken.
    taken: usize,
}

/// Why commands are left over, or what must be done before the next.
pub(crate) enum Pause {
    /// Other work should have a turn.
    SliceOver,
    /// A command that waits must be answered first, since those hold too much or the next depends on them.
    Backlog,
    /// The last command that was taken is yet to be run and answered.
    Long(LongCommand),
}

/// A command that runs on the scheduler. Dropping it abandons the command.
pub(crate) type LongCommand = futures_util::future::BoxFuture<'static, Late>;

enum Outcome {
    /// Its reply is the last of the response.
    Answered,
    Queued,
    /// It has not been run, and must be offered again after a command that waits.
    TooEarly,
    Long(LongCommand),
}

impl Executor {
    pub(crate) fn new(
        state: &Arc<State>,
        hosted: &Arc<HostedWorld>,
        grant: &Arc<Grant>,
        caller: &Caller,
    ) -> Self {
        let queues = MoverQueues::new(state, hosted, &caller.waiting, grant.mover());
        Self {
            state: state.clone(),
            hosted: hosted.clone(),
            grant: grant.clone(),
            caller: caller.clone(),
            queues,
            taken: 0,
        }
    }

    /// How many commands wait behind searches.
    pub(crate) fn waiting(&self) -> usize {
        self.queues.waiting()
    }

    /// The next reply to one of those, or `None` if there is none. Cancelling it loses nothing.
    pub(crate) async fn next_late(&mut self) -> Option<Late> {
        self.queues.next().await
    }

    /// Takes commands that `arrived` together off the front of `commands`, for one slice of time. Those
    /// that can be spared are refused if the batch is `shed`.
    pub(crate) fn run(
        &mut self,
        session: &mut Session,
        commands: &mut &[pb::Command],
        (arrived, shed): (Instant, Option<&Refusal>),
        response: &mut Response,
    ) -> Option<Pause> {
        let (state, hosted, grant) = (self.state.clone(), self.hosted.clone(), self.grant.clone());
        let (guard, shed) =
            (Guard::of(&grant, &hosted.world, &hosted.budgets), shed.map(ToProto::to_proto));
        let screen = (guard.as_ref(), shed.as_ref());
        let (now, began, mut tally) = (state.clock(arrived), Instant::now(), Tally::default());
        response.replies.reserve(commands.len().min(SLICE.0));
        let mut count = 0;
        let pause = loop {
            let untaken = *commands;
            let Some((command, rest)) = untaken.split_first() else { break None };
            if self.queues.holds_too_much() || response.must_wait_for(self.waiting()) {
                break Some(Pause::Backlog);
            }
            if count % PREFETCHED == 0 && !rest.is_empty() && shed.is_none() {
                session.prefetch(untaken.iter().take(PREFETCHED).filter_map(mover_of));
            }
            let ticket = Ticket { id: command.id, index: self.taken };
            (*commands, self.taken, count) = (rest, self.taken + 1, count + 1);

            let timed = is_timed().then(Instant::now);
            let answer = || self.answer(session, screen, command, ticket, now, response);
            let outcome = contain_panic(&state, &hosted, answer).unwrap_or_else(|| {
                tracing::error!(
                    command = format!("{:.2000}", format!("{command:?}")),
                    "a command panicked"
                );
                *session = Session::new(hosted.world.clone());
                answered(response, internal_fault(command.id), false)
            });
            timed.inspect(|timed| state.metrics.resolve.record(timed.elapsed()));

            let mut was_quick = false;
            match outcome {
                Outcome::Answered => {
                    let reply = &response.replies[response.replies.len() - 1];
                    was_quick = match reply.answer {
                        Some(Answer::Resolution(_)) => !is_a_placement(command),
                        Some(Answer::Refusal(_)) => shed.is_some(),
                        _ => false,
                    };
                    tally.count(command, reply);
                }
                Outcome::Queued => tally.count_deferred(),
                Outcome::TooEarly => {
                    (*commands, self.taken) = (untaken, ticket.index);
                    break Some(Pause::Backlog);
                }
                Outcome::Long(long) => {
                    tally.count_deferred();
                    break Some(Pause::Long(long));
                }
            }
            let looks = !was_quick || count % MOVES_BETWEEN_LOOKS == 0;
            if count == SLICE.0 || response.is_due() || looks && began.elapsed() > SLICE.1 {
                break Some(Pause::SliceOver);
            }
        };
        state.metrics.add(&tally);
        response.count_against_caller();
        pause
    }

    #[inline]
    fn answer(
        &mut self,
        session: &mut Session,
        (guard, shed): (Option<&Guard<'_>>, Option<&pb::Refusal>),
        command: &pb::Command,
        ticket: Ticket,
        now: f64,
        response: &mut Response,
    ) -> Outcome {
        let refused = |refusal| footfall_wire::reply(command.id, &Err(refusal));
        let clock = self.hosted.world.clock();
        if let Some(given) = command.time.filter(|_| guard.is_none()) {
            clock.synchronise(given, now);
        }
        let mut request = match footfall_wire::request(command, clock.at(now)) {
            Ok(request) => request,
            Err(refusal) => return answered(response, refused(refusal), false),
        };
        if self.queues.is_too_early(&request) {
            return Outcome::TooEarly;
        }
        let (description, is_question) =
            (request.command.describe(), request.command.is_read_only());
        if let Some(why) = shed.filter(|_| description.may_be_shed) {
            let answer = Some(Answer::Refusal(Box::new(why.clone())));
            return answered(response, pb::Reply { id: command.id, answer }, false);
        }
        let admitted = response.admit(|| description.may_be_shed || is_question);
        let check = |guard: &Guard| guard.check(session, &mut request, now, self.waiting() > 0);
        let hold = match admitted.and_then(|()| guard.map(check).transpose()) {
            Ok(hold) => hold.flatten(),
            Err(refusal) => return answered(response, refused(refusal), false),
        };
        if let Command::Teleport { id, identity: Some(identity), .. } = &request.command {
            let [name, account] =
                [&identity.player_name, &identity.account].map(|it| it.as_deref().unwrap_or(""));
            self.hosted.intake.name(*id, name, account, footfall_record::now());
        }
        let mut result = if description.cost == Cost::MaySearch || self.queues.holds_up(&request) {
            match self.queues.submit(session, request, ticket).transpose() {
                Some(result) => result,
                None => return Outcome::Queued,
            }
        } else if description.cost == Cost::Long {
            return Outcome::Long(self.long(request, ticket));
        } else {
            session.execute(&request)
        };
        if let Some(hold) = hold {
            hold.release(&result, now);
        }
        let reply = self.hosted.reply(command.id, self.grant.mover(), &mut result);
        answered(response, reply, is_question)
    }

    #[cold]
    fn long(&self, request: Request, ticket: Ticket) -> LongCommand {
        let (state, hosted) = (self.state.clone(), self.hosted.clone());
        let (scheduler, is_question) = (state.scheduler.clone(), request.command.is_read_only());
        // A connection's changes are an owner of their own, so that they never wait for its questions.
        let owner = if is_question { self.caller.id } else { !self.caller.id };
        let share = Share { world: hosted.epoch, kind: WorkKind::Request, owner };
        let client = self.grant.mover();
        Box::pin(async move {
            let reply = scheduler.run(share, move |pacer| {
                let run = || hosted.with_session(|session| session.execute_paced(&request, pacer));
                let mut result = contain_panic(&state, &hosted, run)?;
                if let Ok(Reply::Ticked(ticked)) = &result {
                    state.metrics.simulation.count(ticked);
                }
                let (reply, mut tally) =
                    (hosted.reply(ticket.id, client, &mut result), Tally::default());
                tally.count_answer(false, &reply);
                pacer.proceed().then(|| state.metrics.add(&tally));
                Some(reply)
            });
            let reply = reply.await.flatten().unwrap_or_else(|| internal_fault(ticket.id));
            Late { index: ticket.index, reply, is_question }
        })
    }
}

/// A reply is large, so it goes straight to its place and is not returned.
#[inline(always)]
fn answered(response: &mut Response, reply: pb::Reply, is_question: bool) -> Outcome {
    response.push(reply, is_question);
    Outcome::Answered
}

fn mover_of(command: &pb::Command) -> Option<(InstanceId, ObjectId)> {
    let (Action::Move(pb::Move { id, .. })
    | Action::Step(pb::Step { id, .. })
    | Action::Drive(pb::Drive { id, .. })) = command.action.as_ref()?
    else {
        return None;
    };
    Some((InstanceId(command.instance), ObjectId(*id)))
}

fn is_a_placement(command: &pb::Command) -> bool {
    matches!(command.action, Some(Action::Place(_) | Action::QueryPlace(_)))
}

fn is_timed() -> bool {
    thread_local!(static UNTIL_TIMED: Cell<u32> = const { Cell::new(0) });
    let left = UNTIL_TIMED.get();
    UNTIL_TIMED.set(left.checked_sub(1).unwrap_or(TIMED_ONE_IN - 1));
    left == 0
}
