//! Commands that wait for a long search.
//!
//! A player whose report needs one gets a queue, and its later commands queue there while everyone
//! else's go on. A queue runs one command at a time, and each takes its own turn for a search thread,
//! so a player who keeps provoking searches goes to the back of the line each time.

use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use footfall_engine::host::{
    Command, Cost, Execution, InstanceId, Refusal, Reply, Request, Search, Session, World,
};
use footfall_physics::ObjectId;
use footfall_wire::pb;
use metrics::Gauge;
use tokio::task::JoinSet;

use crate::executor::internal_fault;
use crate::judging;
use crate::metrics::Tally;
use crate::state::State;

/// Commands in a queue past which it counts as filled. A real client sends 35 reports a second at most.
const FILLED: usize = 128;

type Mover = (InstanceId, ObjectId);

/// One caller's waiting commands. Dropping it abandons them.
#[derive(Default)]
pub(crate) struct MoverQueues {
    /// The commands behind the one that is running.
    queues: HashMap<Mover, VecDeque<Job>>,
    running: JoinSet<(Mover, Late)>,
    waiting: usize,
}

/// A reply that has had to wait.
pub(crate) struct Late {
    /// How many of the caller's commands came before its own.
    pub(crate) index: usize,
    pub(crate) reply: pb::Reply,
}

/// What a reply is known by.
#[derive(Clone, Copy)]
pub(crate) struct Ticket {
    pub(crate) id: u64,
    /// As in [`Late`].
    pub(crate) index: usize,
}

/// A command that has yet to run.
struct Job {
    ticket: Ticket,
    request: Request,
    /// For a report, the world as it was in its turn.
    search: Option<Box<Search>>,
    world: Arc<World>,
    counted: Counted,
}

/// Counts a job as waiting for as long as it exists.
struct Counted(Gauge);

impl Counted {
    fn new(state: &State) -> Self {
        state.metrics.verdicts.waiting.increment(1);
        Self(state.metrics.verdicts.waiting.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.decrement(1);
    }
}

fn mover(request: &Request) -> Option<Mover> {
    Some((request.instance, request.command.describe().subject?))
}

impl MoverQueues {
    /// How many commands are unanswered.
    pub(crate) fn waiting(&self) -> usize {
        self.waiting
    }

    /// Whether a command may have to wait, and so must be submitted.
    #[inline]
    pub(crate) fn may_take(&self, request: &Request) -> bool {
        request.command.describe().cost == Cost::MaySearch || self.holds_up(request)
    }

    /// Carries out a command at once, or else queues it and returns `None`.
    pub(crate) fn submit(
        &mut self,
        state: &Arc<State>,
        session: &mut Session,
        request: Request,
        ticket: Ticket,
    ) -> Result<Option<Reply>, Refusal> {
        let search = match self.holds_up(&request) {
            true => session.defer(&request)?,
            false => match session.execute_quickly(&request)? {
                Execution::Search(search) => {
                    state.metrics.verdicts.searches.increment(1);
                    Some(search)
                }
                Execution::Answered(reply) => {
                    judging::note(state, session.world(), &request, &reply);
                    return Ok(Some(reply));
                }
            },
        };
        let (world, counted) = (Arc::clone(session.world()), Counted::new(state));
        self.push(state, Job { ticket, request, search, world, counted }).map(|()| None)
    }

    /// Whether a command must wait behind its mover's earlier ones.
    #[inline]
    fn holds_up(&self, request: &Request) -> bool {
        self.waiting > 0 && mover(request).is_some_and(|mover| self.queues.contains_key(&mover))
    }

    fn push(&mut self, state: &Arc<State>, job: Job) -> Result<(), Refusal> {
        let mover = mover(&job.request).unwrap_or_default();
        let limit = state.config.limits.waiting_commands;
        match self.queues.get_mut(&mover) {
            // The limit falls on those who have filled their queues.
            Some(queue) if self.waiting >= limit && queue.len() >= FILLED => {
                return Err(Refusal::Limit { name: "waiting_commands", limit: limit as u64 });
            }
            Some(queue) => queue.push_back(job),
            None => {
                self.queues.insert(mover, VecDeque::new());
                self.start(state, mover, job);
            }
        }
        self.waiting += 1;
        Ok(())
    }

    /// The next reply, or `None` if no command is waiting. Cancelling it loses nothing.
    pub(crate) async fn next(&mut self, state: &Arc<State>) -> Option<Late> {
        // A job catches its own panics, so it fails only as the runtime shuts down.
        let (mover, late) = self.running.join_next().await?.ok()?;
        self.waiting -= 1;
        match self.queues.get_mut(&mover).and_then(VecDeque::pop_front) {
            Some(job) => self.start(state, mover, job),
            None => drop(self.queues.remove(&mover)),
        }
        Some(late)
    }

    /// Waits for every reply, and puts each in its command's place among those given at once.
    pub(crate) async fn drain_into(&mut self, state: &Arc<State>, replies: &mut Vec<pb::Reply>) {
        let mut late = Vec::new();
        while let Some(one) = self.next(state).await {
            late.push(one);
        }
        late.sort_unstable_by_key(|one| one.index);
        late.into_iter().for_each(|one| replies.insert(one.index.min(replies.len()), one.reply));
    }

    fn start(&mut self, state: &Arc<State>, mover: Mover, job: Job) {
        let (state, Ticket { id, index }) = (Arc::clone(state), job.ticket);
        self.running.spawn(async move {
            let turn = Arc::clone(&state.search_threads).acquire_owned().await;
            let shared = Arc::clone(&state);
            let run = move || {
                let _turn = turn;
                catch_unwind(AssertUnwindSafe(|| job.run(&shared))).ok()
            };
            let reply = tokio::task::spawn_blocking(run).await.ok().flatten();
            (mover, Late { index, reply: reply.unwrap_or_else(|| internal_fault(&state, id)) })
        });
    }
}

impl Job {
    fn run(self, state: &State) -> pb::Reply {
        let Self { ticket, request, search, world, counted: _counted } = self;
        let mut session = Session::new(Arc::clone(&world));
        let result = match search {
            Some(search) => session.finish(search),
            None => session.execute(&request),
        };
        if let Ok(reply @ Reply::Judgement(judgement)) = &result {
            judging::note(state, &world, &request, reply);
            state.metrics.verdicts.work.record(judgement.work);
        }
        let (reply, mut tally) = (footfall_wire::reply(ticket.id, &result), Tally::default());
        let is_a_move = matches!(
            request.command,
            Command::Drive(_) | Command::Move { .. } | Command::Step { .. }
        );
        tally.count_answer(is_a_move, &reply);
        state.metrics.add(&tally);
        reply
    }
}
