//! Commands that wait for a long search.
//!
//! A player whose report needs one gets a lane, and its later commands queue there while everyone
//! else's go on. A lane runs one command at a time, and each takes its own turn for a search thread,
//! so a player who keeps provoking searches goes to the back of the line each time.

use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use footfall_physics::ObjectId;
use footfall_wire::pb;
use footfall_world::players::Search;
use footfall_world::{InstanceId, Refusal, Reply, Request, Session, World};
use metrics::Gauge;
use tokio::task::JoinSet;

use crate::executor::internal_fault;
use crate::judging;
use crate::state::State;

/// Commands in a lane past which its searches are cut short. A real client sends 35 reports a
/// second at most.
const HURRIED_FROM: usize = 128;
const HURRIED_MOVES: u32 = 2_000;
/// Commands in all of one caller's lanes past which more are refused.
const MOST_WAITING: usize = 16_384;

type Mover = (InstanceId, ObjectId);

/// One caller's waiting commands. Dropping it abandons them.
#[derive(Default)]
pub(crate) struct Lanes {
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

/// A command that has yet to run.
pub(crate) struct Job {
    pub(crate) id: u64,
    pub(crate) index: usize,
    pub(crate) request: Request,
    /// For a report, the world as it was in its turn.
    pub(crate) search: Option<Box<Search>>,
    pub(crate) world: Arc<World>,
    pub(crate) counted: Counted,
}

/// Counts a job as waiting for as long as it exists.
pub(crate) struct Counted(Gauge);

impl Counted {
    pub(crate) fn new(state: &State) -> Self {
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
    Some((request.instance, request.command.subject()?))
}

impl Lanes {
    /// How many commands are unanswered.
    pub(crate) fn waiting(&self) -> usize {
        self.waiting
    }

    /// Whether a command must wait behind its mover's earlier ones.
    #[inline]
    pub(crate) fn holds_up(&self, request: &Request) -> bool {
        self.waiting > 0 && mover(request).is_some_and(|mover| self.queues.contains_key(&mover))
    }

    pub(crate) fn push(&mut self, state: &Arc<State>, mut job: Job) -> Result<(), Refusal> {
        let mover = mover(&job.request).unwrap_or_default();
        match self.queues.get_mut(&mover) {
            // The limit falls on those who have filled their lanes.
            Some(queue) if self.waiting >= MOST_WAITING && queue.len() >= HURRIED_FROM => {
                return Err(Refusal::Limit { name: "waiting_commands", limit: MOST_WAITING as u64 });
            }
            Some(queue) => {
                if let Some(search) = job.search.as_mut().filter(|_| queue.len() >= HURRIED_FROM) {
                    search.hurry(HURRIED_MOVES);
                }
                queue.push_back(job);
            }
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

    fn start(&mut self, state: &Arc<State>, mover: Mover, job: Job) {
        let (state, id, index) = (Arc::clone(state), job.id, job.index);
        self.running.spawn(async move {
            let turn = Arc::clone(&state.search_threads).acquire_owned().await;
            let run = move || {
                let _turn = turn;
                catch_unwind(AssertUnwindSafe(|| job.run(&state))).ok()
            };
            let reply = tokio::task::spawn_blocking(run).await.ok().flatten();
            (mover, Late { index, reply: reply.unwrap_or_else(|| internal_fault(id)) })
        });
    }
}

impl Job {
    fn run(self, state: &State) -> pb::Reply {
        let Self { id, request, search, world, counted: _counted, .. } = self;
        let mut session = Session::new(Arc::clone(&world));
        let result = match search {
            Some(search) => search.finish(&mut session),
            None => session.execute(&request),
        };
        judging::note(state, &world, &request, &result);
        match &result {
            Ok(Reply::Judged(judgement)) => state.metrics.verdicts.work.record(judgement.work),
            Ok(_) => {}
            Err(refusal) => state.metrics.refused(footfall_wire::ToProto::to_proto(refusal).reason()),
        }
        footfall_wire::reply(id, &result)
    }
}
