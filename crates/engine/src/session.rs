//! The way in which every command reaches a world.

use std::sync::Arc;

use footfall_judge::LimitedMover;
use footfall_physics::trace::Observer;
use footfall_physics::{LandblockId, ObjectId, Registry};
use footfall_world::{Abort, Connection, InstanceId, Lock, Refusal, Snapshot, Start, check};

use crate::command::{Command, Description, Reply, Request};
use crate::judging::{self, Search};
use crate::pacer::{Pacer, Unpaced};
use crate::sight::{self, DeferredSight};
use crate::state::{Attached, Transaction};
use crate::transactor::Transactor;
use crate::world::World;
use crate::{driving, objects, queries, recording, simulation};

/// Carries out commands on one world, in the order given.
///
/// It holds scratch space and caches, and no lock between commands. Keep one for each stream or
/// thread: any number may work on a world at once, and those in different landblocks do not wait for
/// one another.
pub struct Session {
    world: Arc<World>,
    connection: Connection<Attached>,
}

/// How far [`Session::execute_quickly`] has got.
#[expect(clippy::large_enum_variant, reason = "nearly all are answers, which are not to allocate")]
pub enum Execution {
    /// The command has been carried out.
    Answered(Reply),
    /// It is a report that needs a long search. Finish that before the player's next command.
    Search(Box<Search>),
}

impl Session {
    /// A session on `world`.
    pub fn new(world: Arc<World>) -> Self {
        Self { world, connection: Connection::default() }
    }

    /// Its world.
    pub fn world(&self) -> &Arc<World> {
        &self.world
    }

    /// Checks a command and carries it out. It blocks only to read geometry that is not in memory.
    pub fn execute(&mut self, request: &Request) -> Result<Reply, Refusal> {
        run(&mut self.begin(request, None)?, request)
    }

    /// A hint that these movers are next. With thousands of them, each has left the processor's cache
    /// since its last move.
    #[inline]
    pub fn prefetch(&self, movers: impl Iterator<Item = (InstanceId, ObjectId)>) {
        self.connection.prefetch(movers);
    }

    /// As [`Self::execute`], telling `observer` all that the pipeline does for a move or a query.
    pub fn execute_observed(
        &mut self,
        request: &Request,
        observer: &mut dyn Observer,
    ) -> Result<Reply, Refusal> {
        run(&mut self.begin(request, Some(observer))?, request)
    }

    /// As [`Self::execute`], asking `pacer` between the pieces of any long work.
    pub fn execute_paced(
        &mut self,
        request: &Request,
        pacer: &dyn Pacer,
    ) -> Result<Reply, Refusal> {
        run(&mut Transactor { pacer, ..self.begin(request, None)? }, request)
    }

    /// As [`Self::execute`], but leaves a long search to be made elsewhere. The verdict is the same.
    pub fn execute_quickly(&mut self, request: &Request) -> Result<Execution, Refusal> {
        let mut transactor = self.begin(request, None)?;
        let Command::Report(report) = &request.command else {
            return run(&mut transactor, request).map(Execution::Answered);
        };
        Ok(match judging::judge_quickly(&mut transactor, request, report)? {
            Some(reply) => Execution::Answered(reply),
            None => Execution::Search(Search::begin(&mut transactor, request, report)?),
        })
    }

    /// Copies what a report is judged in, and changes nothing. `None` for any other command.
    pub fn defer_report(&mut self, request: &Request) -> Result<Option<Box<Search>>, Refusal> {
        let Command::Report(report) = &request.command else { return Ok(None) };
        Search::begin(&mut self.begin(request, None)?, request, report).map(Some)
    }

    /// Judges a deferred report, for as long as that takes, and commits the ruling.
    pub fn finish_report(
        &mut self,
        search: Box<Search>,
        pacer: &dyn Pacer,
    ) -> Result<Reply, Refusal> {
        let Request { instance, time, .. } = *search.request();
        search.finish(&mut Transactor { pacer, ..self.open(instance, time, None)? })
    }

    /// Copies what a line of sight is drawn in. `None` for any other command.
    pub fn defer_sight(&mut self, request: &Request) -> Result<Option<DeferredSight>, Refusal> {
        let Command::QuerySight(query) = &request.command else { return Ok(None) };
        DeferredSight::begin(&mut self.begin(request, None)?, query).map(Some)
    }

    /// Takes one end of a deferred line of sight to be where it is now.
    pub fn update_sight(
        &mut self,
        sight: &mut DeferredSight,
        end: ObjectId,
    ) -> Result<(), Refusal> {
        sight.update(&mut self.open(sight.instance, self.world.clock().latest(), None)?, end)
    }

    /// Draws a deferred line of sight.
    pub fn finish_sight(&mut self, sight: &DeferredSight) -> Result<Reply, Refusal> {
        sight
            .finish(&mut self.open(sight.instance, self.world.clock().latest(), None)?)
            .map(Reply::Sight)
    }

    /// A copy of some landblocks of an instance as they are now, to question with no lock held.
    pub fn snapshot(
        &mut self,
        instance: InstanceId,
        landblocks: &[LandblockId],
    ) -> Result<Snapshot, Refusal> {
        let mut transactor = self.open(instance, self.world.clock().latest(), None)?;
        let mut snapshot = transactor.world.empty_snapshot();
        landblocks
            .iter()
            .try_for_each(|&id| transactor.copy_into(&mut snapshot, id, Registry::clone))?;
        Ok(snapshot)
    }

    /// A registered mover, or `None` if it has been given no limits.
    pub fn limited_mover(
        &mut self,
        instance: InstanceId,
        id: ObjectId,
    ) -> Result<Option<LimitedMover>, Refusal> {
        let mut transactor = self.open(instance, self.world.clock().latest(), None)?;
        transactor.transact(Lock::Shared, Start::HomeOf(id), |tx| judging::limited_mover(tx, id))
    }

    #[inline]
    fn begin<'s, 'o>(
        &'s mut self,
        request: &Request,
        observer: Option<&'s mut (dyn Observer + 'o)>,
    ) -> Result<Transactor<'s, 'o>, Refusal> {
        check::time(request.time)?;
        // The service's own ticks carry no time.
        if !matches!(request.command, Command::Tick { .. }) {
            self.world.clock().note(request.time);
        }
        self.open(request.instance, request.time, observer)
    }

    #[inline]
    fn open<'s, 'o>(
        &'s mut self,
        instance: InstanceId,
        time: f64,
        observer: Option<&'s mut (dyn Observer + 'o)>,
    ) -> Result<Transactor<'s, 'o>, Refusal> {
        let handle = self.connection.open(&self.world.store, instance, time, observer)?;
        Ok(Transactor { world: &self.world, handle, pacer: &Unpaced })
    }
}

/// The one place that runs a command.
#[inline]
#[deny(clippy::wildcard_enum_match_arm, reason = "each command must be run")]
fn run(transactor: &mut Transactor, request: &Request) -> Result<Reply, Refusal> {
    let (world, done) = (transactor.world, |()| Reply::Done);
    // Runs a command in one recorded transaction, and wraps its result.
    macro_rules! recorded {
        ($reply:expr, |$tx:pat_param| $work:expr) => {
            in_one_transaction(transactor, request, |$tx| $work.map($reply))
        };
    }
    match &request.command {
        Command::Drive(drive) => recorded!(Reply::Resolution, |tx| {
            objects::watched_move(world, tx, drive.id, |tx| {
                driving::drive(world.rules(), tx, drive)
            })
        }),
        &Command::Move { id, ref to, velocity } => recorded!(Reply::Resolution, |tx| {
            objects::watched_move(world, tx, id, |tx| tx.move_to(id, to, velocity))
        }),
        &Command::Step { id, dt, velocity } => recorded!(Reply::Resolution, |tx| {
            objects::watched_move(world, tx, id, |tx| tx.step(id, dt, velocity))
        }),
        Command::Place { id, placement } => {
            recorded!(Reply::Resolution, |tx| tx.place(*id, placement))
        }
        Command::Spawn { spawn, replace } => recorded!(done, |tx| tx.spawn(spawn, *replace)),
        Command::Update(update) => recorded!(done, |tx| judging::update(tx, update)),
        Command::Remove(id) => recorded!(done, |tx| tx.remove(*id)),
        Command::Get(id) => recorded!(Reply::Registered, |tx| tx.describe(*id).map(Box::new)),
        Command::LoadLandblock { landblock, objects, replace } => {
            recorded!(done, |tx| objects::load_landblock(world, tx, *landblock, objects, *replace))
        }
        Command::UnloadLandblock(id) => {
            recorded!(done, |tx| objects::unload_landblock(world, tx, *id))
        }
        Command::Restore(saved) => recorded!(done, |tx| recording::restore(world, tx, saved)),

        Command::Report(report) => judging::judge(transactor, request, report),
        Command::Teleport { id, teleport, object, .. } => {
            recorded!(done, |tx| judging::teleport(world, tx, *id, teleport, object.as_deref()))
        }
        &Command::SetLimits { id, limits } => {
            recorded!(done, |tx| judging::set_limits(tx, id, limits))
        }
        &Command::SetSkills { id, skills } => {
            recorded!(done, |tx| judging::set_skills(world, tx, id, skills))
        }
        &Command::SetMirror { finished, loaded_only } => {
            recorded!(done, |_| judging::set_mirror(world, finished, loaded_only))
        }
        Command::SetPolicy(policy) => recorded!(done, |_| judging::set_policy(world, policy)),
        Command::GetPolicy => recorded!(Reply::Policy, |_| judging::policy(world)),

        // A recording takes these by their effects, since it may hold only some of the landblocks
        // that they depend on.
        Command::Order { id, order } => simulation::order(transactor, *id, order).map(done),
        &Command::Tick { dt, count } => {
            simulation::tick(transactor, request.time, dt, count).map(Reply::Ticked)
        }
        Command::QueryWalk(query) => simulation::walk(transactor, query).map(Reply::Trip),

        Command::QueryMove(query) => recorded!(Reply::Resolution, |tx| queries::move_to(tx, query)),
        Command::QueryStep(query) => recorded!(Reply::Resolution, |tx| queries::step(tx, query)),
        Command::QueryPlace(query) => recorded!(Reply::Resolution, |tx| queries::place(tx, query)),
        Command::QuerySweep(query) => recorded!(Reply::Resolution, |tx| queries::sweep(tx, query)),
        Command::QueryCamera(query) => {
            recorded!(Reply::Resolution, |tx| queries::camera(tx, query))
        }
        Command::QuerySight(query) => recorded!(Reply::Sight, |tx| sight::sight(tx, query)),
        Command::QueryCells(query) => recorded!(Reply::Cells, |tx| queries::cells(tx, query)),
        Command::QueryGround(query) => recorded!(Reply::Ground, |tx| queries::ground(tx, query)),
        Command::QueryStatics(query) => recorded!(Reply::Statics, |tx| queries::statics(tx, query)),
    }
}

#[inline]
fn in_one_transaction(
    transactor: &mut Transactor,
    request: &Request,
    mut work: impl FnMut(&mut Transaction) -> Result<Reply, Abort>,
) -> Result<Reply, Refusal> {
    let (world, Description { lock, start, .. }) = (transactor.world, request.command.describe());
    // A reply is large, and would be copied by each layer that it was returned through.
    let mut reply = None;
    transactor.transact(lock, start, |tx| {
        let (work, reply) = (&mut work, &mut reply);
        let as_reply = |reply: &&mut Reply| Reply::clone(reply);
        recording::recorded(world, tx, request, move |tx| Ok(reply.insert(work(tx)?)), as_reply)
            .map(drop)
    })?;
    Ok(reply.expect("a transaction that succeeds has run its work"))
}
