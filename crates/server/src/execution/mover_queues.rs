//! Commands that wait for a long search.
//!
//! A player whose report needs one gets a queue, and the later commands that name it wait there while
//! everyone else's go on. Reports and lines of sight take a copy of the world in their turn, so they are
//! answered as if nothing had waited.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use footfall_engine::host::{
    Command, DeferredSight, Execution, Pacer, Refusal, Reply, Request, Search, Session,
};
use footfall_wire::pb;
use metrics::Gauge;
use parking_lot::Mutex;
use tokio::task::JoinSet;

use super::faults::{contain_panic, internal_fault};
use super::verdicts;
use crate::admission::{ByteAccount, Charge, Mover};
use crate::metrics::Tally;
use crate::scheduler::{Share, WorkKind};
use crate::state::State;
use crate::worlds::HostedWorld;

/// Commands in a queue past which it counts as filled. A real client sends 35 reports a second at most.
const FILLED: usize = 128;
/// About what a command takes while it waits, without its copy of the world or a house's guests.
const COMMAND_BYTES: usize = 512;

/// One caller's waiting commands. Dropping it abandons them.
pub(super) struct MoverQueues {
    state: Arc<State>,
    hosted: Arc<HostedWorld>,
    account: ByteAccount,
    /// The caller's mover, if it is a game client.
    client: Option<Mover>,
    /// The jobs behind the one that is running.
    queues: HashMap<Mover, VecDeque<Job>>,
    /// The movers in whose queues there has been a command that can take them far away.
    relocated: HashSet<Mover>,
    running: JoinSet<(Mover, Option<Late>)>,
    waiting: usize,
}

/// A reply that has had to wait.
pub(crate) struct Late {
    /// How many of the caller's commands came before its own.
    pub(crate) index: usize,
    pub(crate) reply: pb::Reply,
    pub(crate) is_question: bool,
}

/// What a reply is known by.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    pub(super) id: u64,
    /// As in [`Late`].
    pub(super) index: usize,
}

/// A command's place in one mover's queue.
struct Job {
    ticket: Ticket,
    request: Request,
    work: Work,
    _counted: (Charge, Counted),
}

enum Work {
    Command,
    Report(Box<Search>),
    /// It may stand in two queues, and is drawn once it has had its turn in each: so many are left.
    Sight(Arc<Mutex<(DeferredSight, usize)>>),
}

/// Counts a job as waiting for as long as it exists.
struct Counted(Gauge);

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.decrement(1);
    }
}

impl MoverQueues {
    pub(super) fn new(
        state: &Arc<State>,
        hosted: &Arc<HostedWorld>,
        account: &ByteAccount,
        client: Option<Mover>,
    ) -> Self {
        let (queues, relocated, running, waiting) = Default::default();
        Self {
            state: state.clone(),
            hosted: hosted.clone(),
            account: account.clone(),
            client,
            queues,
            relocated,
            running,
            waiting,
        }
    }

    /// How many commands are unanswered.
    pub(super) fn waiting(&self) -> usize {
        self.waiting
    }

    /// Whether the caller's next command must wait for one of these to end.
    #[inline]
    pub(super) fn holds_too_much(&self) -> bool {
        self.waiting > 0 && self.account.room() == 0
    }

    /// Whether a command must wait behind earlier ones.
    #[inline]
    pub(super) fn holds_up(&self, request: &Request) -> bool {
        self.waiting > 0 && self.queues_before(request).next().is_some()
    }

    /// Whether a command depends on waiting ones in a way that no one queue can keep in order. Then it,
    /// and all after it, must be held back.
    #[inline]
    pub(super) fn is_too_early(&self, request: &Request) -> bool {
        let waits = |id| self.queues.contains_key(&(request.instance, id));
        self.waiting > 0
            && match &request.command {
                // It is drawn in a copy of what is around its ends now.
                Command::QuerySight(_) => {
                    self.queues_before(request).any(|mover| self.relocated.contains(&mover))
                }
                command => command.mentions(waits),
            }
    }

    fn queues_before(&self, request: &Request) -> impl Iterator<Item = Mover> {
        let named = request.command.named_objects().map(|id| (request.instance, id));
        named.filter(|mover| self.queues.contains_key(mover))
    }

    /// Carries out a command at once, or else queues it and returns `None`.
    pub(super) fn submit(
        &mut self,
        session: &mut Session,
        request: Request,
        ticket: Ticket,
    ) -> Result<Option<Reply>, Refusal> {
        let movers: Vec<_> = self.queues_before(&request).collect();
        let limit = self.state.config.limits.waiting_commands;
        // The limits fall on those who have filled their queues, while there is still room for the others.
        if movers.iter().any(|mover| self.queues[mover].len() >= FILLED) {
            if self.waiting >= limit {
                return Err(Refusal::Limit { name: "waiting_commands", limit: limit as u64 });
            }
            if self.account.is_nearly_full() {
                return Err(self.account.refusal());
            }
        }
        if let Some(&mover) = movers.first() {
            if let Some(sight) = session.defer_sight(&request)? {
                let sight = Arc::new(Mutex::new((sight, movers.len())));
                movers.into_iter().for_each(|one| {
                    self.push(one, ticket, request.clone(), Work::Sight(sight.clone()))
                });
            } else {
                let work = session.defer_report(&request)?.map_or(Work::Command, Work::Report);
                self.push(mover, ticket, request, work);
            }
        } else {
            match session.execute_quickly(&request)? {
                Execution::Answered(reply) => {
                    verdicts::note(&self.state, &self.hosted, &request, &reply);
                    return Ok(Some(reply));
                }
                Execution::Search(search) => {
                    self.state.metrics.verdicts.searches.increment(1);
                    let mover =
                        (request.instance, request.command.describe().subject.unwrap_or_default());
                    self.push(mover, ticket, request, Work::Report(search));
                }
            }
        }
        self.waiting += 1;
        Ok(None)
    }

    fn push(&mut self, mover: Mover, ticket: Ticket, request: Request, work: Work) {
        let bytes = match &work {
            Work::Command => request.command.listed_bytes(),
            Work::Report(search) => search.bytes(),
            Work::Sight(sight) => sight.lock().0.bytes(),
        };
        if let Command::Teleport { .. } | Command::Place { .. } | Command::Spawn { .. } =
            request.command
        {
            self.relocated.insert(mover);
        }
        let gauge = self.state.metrics.verdicts.waiting.clone();
        gauge.increment(1);
        let job = Job {
            ticket,
            request,
            work,
            _counted: (self.account.charge(COMMAND_BYTES + bytes), Counted(gauge)),
        };
        match self.queues.get_mut(&mover) {
            Some(queue) => queue.push_back(job),
            None => {
                self.queues.insert(mover, VecDeque::new());
                self.start(mover, job);
            }
        }
    }

    /// The next reply, or `None` if no command is waiting. Cancelling it loses nothing.
    pub(super) async fn next(&mut self) -> Option<Late> {
        loop {
            // A job contains its own panics, so it fails only as the runtime shuts down.
            let (mover, late) = self.running.join_next().await?.ok()?;
            match self.queues.get_mut(&mover).and_then(VecDeque::pop_front) {
                Some(job) => self.start(mover, job),
                None => {
                    self.queues.remove(&mover);
                    self.relocated.remove(&mover);
                }
            }
            if late.is_some() {
                self.waiting -= 1;
                return late;
            }
        }
    }

    fn start(&mut self, mover: Mover, job: Job) {
        let (state, hosted, client) = (self.state.clone(), self.hosted.clone(), self.client);
        let owner = BuildHasherDefault::<DefaultHasher>::default().hash_one(mover);
        let (share, scheduler) =
            (Share { world: hosted.epoch, kind: WorkKind::Search, owner }, state.scheduler.clone());
        let (Ticket { id, index }, is_question) = (job.ticket, job.request.command.is_read_only());
        self.running.spawn(async move {
            let run = move |pacer: &dyn Pacer| {
                contain_panic(&state, &hosted, || job.run(&state, &hosted, mover, client, pacer))
            };
            let reply = scheduler.run(share, run).await.flatten();
            let reply = reply.unwrap_or_else(|| Some(internal_fault(id)));
            (mover, reply.map(|reply| Late { index, reply, is_question }))
        });
    }
}

impl Job {
    /// `None` if it has yet to have its turn in another queue, or its caller has gone.
    fn run(
        self,
        state: &State,
        hosted: &HostedWorld,
        (_, id): Mover,
        client: Option<Mover>,
        pacer: &dyn Pacer,
    ) -> Option<pb::Reply> {
        let Self { ticket, request, work, _counted } = self;
        let mut result = hosted.with_session(|session| match work {
            Work::Command => Some(session.execute_paced(&request, pacer)),
            Work::Report(search) => Some(session.finish_report(search, pacer)),
            Work::Sight(shared) => {
                let (sight, turns_left) = &mut *shared.lock();
                let updated = session.update_sight(sight, id);
                *turns_left -= 1;
                (*turns_left == 0).then(|| updated.and_then(|()| session.finish_sight(sight)))
            }
        })?;
        match &result {
            Ok(reply @ Reply::Judgement(judgement)) => {
                verdicts::note(state, hosted, &request, reply);
                state.metrics.verdicts.work.record(judgement.work);
            }
            Err(_) if !pacer.proceed() => return None,
            _ => {}
        }
        let (reply, mut tally) = (hosted.reply(ticket.id, client, &mut result), Tally::default());
        tally.count_answer(
            matches!(
                request.command,
                Command::Drive(_) | Command::Move { .. } | Command::Step { .. }
            ),
            &reply,
        );
        state.metrics.add(&tally);
        Some(reply)
    }
}
