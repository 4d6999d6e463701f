//! The library's one type: a world in the caller's process, with a method for each command.

use std::path::Path;

use footfall_dat::OpenError;
use footfall_judge::{Judgement, Limits as PlayerLimits, Policy, Report, Skills, Teleport};
use footfall_physics::{
    CellId, Ground, LandblockId, ObjectId, Placement, Position, Resolution, RuleSet, Static, Vec3,
};
use footfall_world::{InstanceId, Object, Refusal, Registered, Spawn, Update};

use crate::command::{
    Command, Drive, Order, PlayerReport, QueryCamera, QueryCells, QueryGround, QueryMove,
    QueryPlace, QuerySight, QueryStatics, QueryStep, QuerySweep, QueryWalk, Reply, Request, Sight,
    Ticked, Trip,
};
use crate::data::Data;
use crate::limits::Limits;
use crate::session::Session;
use crate::universe::Universe;

/// One world, and the objects in it.
///
/// Each method is the service's command of that name, and gives the same bits as the service does.
/// A command that is refused changes nothing. Meeting a wall is an answer, and no refusal.
///
/// It starts no thread and reads no clock. A method blocks only to read geometry that is not yet in
/// memory, or for as long as its search takes.
pub struct Engine {
    universe: Universe,
    session: Session,
    time: f64,
}

/// Runs a command, and takes the value out of the reply that this command always gives.
macro_rules! ask {
    ($engine:ident, $command:expr, $reply:pat => $value:expr) => {
        match $engine.execute($command)? {
            $reply => Ok($value),
            other => unreachable!("each command has one kind of reply, and not {other:?}"),
        }
    };
}

impl Engine {
    /// An empty world on the `client_portal.dat` and `client_cell_1.dat` in `folder`.
    ///
    /// ```no_run
    /// use footfall_engine::{Engine, RuleSet};
    ///
    /// let engine = Engine::open("C:/Turbine/Asheron's Call", RuleSet::Retail)?;
    /// # Ok::<(), footfall_engine::OpenError>(())
    /// ```
    pub fn open(folder: impl AsRef<Path>, rules: RuleSet) -> Result<Self, OpenError> {
        Ok(Self::on(Data::open(Some(folder.as_ref()))?, rules))
    }

    /// An empty world on a small island with a village and a dungeon, which needs no files.
    pub fn built_in(rules: RuleSet) -> Self {
        Self::on(Data::built_in(), rules)
    }

    fn on(data: Data, rules: RuleSet) -> Self {
        let universe = Universe::new(data.source, Limits::default());
        let world = universe.create_world("default", rules).expect("a universe has room for one");
        Self { universe, session: Session::new(world), time: 0.0 }
    }

    /// Sets the time of later commands, in seconds on any clock. It starts at 0, and matters only to
    /// the judge.
    pub fn set_time(&mut self, seconds: f64) {
        self.time = seconds;
    }

    /// Frees the geometry that no command has used since the last call. Objects stay. A program that
    /// roams the whole map should call it every few minutes.
    pub fn release_idle_geometry(&mut self) {
        self.universe.evict_idle();
    }

    fn execute(&mut self, command: impl Into<Command>) -> Result<Reply, Refusal> {
        let (instance, time) = (InstanceId::default(), self.time);
        self.session.execute(&Request { instance, time, command: command.into() })
    }

    fn change(&mut self, command: impl Into<Command>) -> Result<(), Refusal> {
        self.execute(command).map(drop)
    }

    fn resolve(&mut self, command: impl Into<Command>) -> Result<Resolution, Refusal> {
        ask!(self, command, Reply::Resolution(resolution) => resolution)
    }
}

/// Objects, and moving them.
impl Engine {
    /// Registers an object exactly where it is given, untested. Its id must not be in use.
    pub fn spawn(&mut self, spawn: Spawn) -> Result<(), Refusal> {
        self.change(spawn)
    }

    /// Changes a registered object. This is how a door is opened and shut.
    pub fn update(&mut self, update: Update) -> Result<(), Refusal> {
        self.change(update)
    }

    /// Removes an object.
    pub fn remove(&mut self, id: ObjectId) -> Result<(), Refusal> {
        self.change(Command::Remove(id))
    }

    /// A registered object as it is now.
    pub fn get(&mut self, id: ObjectId) -> Result<Registered, Refusal> {
        ask!(self, Command::Get(id), Reply::Registered(object) => *object)
    }

    /// Registers all of a landblock's `objects` or none, each in the place of any with its id. With
    /// `replace`, all others that stand there go, but for players under judgement.
    pub fn load_landblock(
        &mut self,
        landblock: LandblockId,
        objects: Vec<Spawn>,
        replace: bool,
    ) -> Result<(), Refusal> {
        self.change(Command::LoadLandblock { landblock, objects, replace })
    }

    /// Removes the objects that stand in a landblock, but for players under judgement.
    pub fn unload_landblock(&mut self, landblock: LandblockId) -> Result<(), Refusal> {
        self.change(Command::UnloadLandblock(landblock))
    }

    /// Moves a player by its keys for one frame, at the speeds that its limits give.
    ///
    /// ```
    /// use footfall_engine::*;
    ///
    /// let mut engine = Engine::built_in(RuleSet::Retail);
    /// let (id, start) = (ObjectId(0x5000_0001), "0x80800027 [111 152 20.005]".parse::<Loc>()?.position);
    /// engine.teleport(id, Teleport::to(start), None)?;
    /// engine.set_skills(id, Skills { run: 200, jump: 200, burden: 0.5 })?;
    ///
    /// let keys = Keys::FORWARD | Keys::RUN;
    /// let ran = engine.drive(Drive { id, dt: 0.1, keys, heading: Some(90.0), jump: 0.0 })?;
    /// assert!((ran.body.position.origin.x - 111.95).abs() < 0.01);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn drive(&mut self, drive: Drive) -> Result<Resolution, Refusal> {
        self.resolve(drive)
    }

    /// `Move`: takes a registered object as far towards `to` as the physics lets it. It is first given
    /// any `velocity`, and one that leaves the ground is a jump.
    pub fn move_to(
        &mut self,
        id: ObjectId,
        to: Position,
        velocity: Option<Vec3>,
    ) -> Result<Resolution, Refusal> {
        self.resolve(Command::Move { id, to, velocity })
    }

    /// Advances a registered object by `dt` seconds, at most 0.1, of gravity and friction. It is first
    /// given any `velocity`.
    pub fn step(
        &mut self,
        id: ObjectId,
        dt: f32,
        velocity: Option<Vec3>,
    ) -> Result<Resolution, Refusal> {
        self.resolve(Command::Step { id, dt, velocity })
    }

    /// Puts a registered object at or near a spot where it fits, and on the ground there.
    pub fn place(&mut self, id: ObjectId, placement: Placement) -> Result<Resolution, Refusal> {
        self.resolve(Command::Place { id, placement: Box::new(placement) })
    }
}

/// Bodies that move by themselves.
impl Engine {
    /// Tells an object what to do from the next [`tick`](Self::tick) on.
    ///
    /// ```
    /// use footfall_engine::*;
    ///
    /// let mut engine = Engine::built_in(RuleSet::Retail);
    /// let (id, start) = (ObjectId(0x8000_0001), "0x80800027 [111 152 20.005]".parse::<Loc>()?.position);
    /// let object = Object::new(Profile::new(id, Kind::Creature, State::WALKER), HUMAN);
    /// engine.spawn(Spawn { object, at: Body::at(start) })?;
    ///
    /// engine.order(id, Order::Walk { to: start.offset(Vec3::new(0.0, -6.0, 0.0)), speed: 4.0 })?;
    /// let ticked = engine.tick(TICK_SECONDS, 90)?;
    /// let has_arrived = |event: &Event| matches!(event.what, Happening::Ended { ending: Ending::Arrived, .. });
    /// assert!(ticked.events.iter().any(has_arrived));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn order(&mut self, id: ObjectId, order: Order) -> Result<(), Refusal> {
        self.change(order.to(id))
    }

    /// Runs `count` ticks of `dt` seconds each.
    pub fn tick(&mut self, dt: f32, count: u32) -> Result<Ticked, Refusal> {
        ask!(self, Command::Tick { dt, count }, Reply::Ticked(ticked) => *ticked)
    }
}

/// Judging the positions that game clients report.
impl Engine {
    /// Says whether all objects have been registered. Until then nothing is rejected. With
    /// `loaded_only`, that holds only for landblocks given to [`load_landblock`](Self::load_landblock).
    pub fn set_mirror(&mut self, finished: bool, loaded_only: bool) -> Result<(), Refusal> {
        self.change(Command::SetMirror { finished, loaded_only })
    }

    /// Puts a player somewhere, and registers it if need be: as `object`, or else as a human.
    pub fn teleport(
        &mut self,
        id: ObjectId,
        teleport: Teleport,
        object: Option<Object>,
    ) -> Result<(), Refusal> {
        self.change(Command::Teleport {
            id,
            teleport,
            object: object.map(Box::new),
            identity: None,
        })
    }

    /// Says how fast a player can run, and how high it can jump.
    pub fn set_limits(&mut self, id: ObjectId, limits: PlayerLimits) -> Result<(), Refusal> {
        self.change(Command::SetLimits { id, limits })
    }

    /// Sets a player's limits from its skills, its burden and its present scale. In the service this is
    /// `SetLimits` with `skills`.
    pub fn set_skills(&mut self, id: ObjectId, skills: Skills) -> Result<(), Refusal> {
        self.change(Command::SetSkills { id, skills })
    }

    /// Judges a report that arrived at the time [last set](Self::set_time), and follows or corrects
    /// the player.
    ///
    /// ```
    /// use footfall_engine::*;
    ///
    /// let mut engine = Engine::built_in(RuleSet::Retail);
    /// let (id, start) = (ObjectId(0x5000_0001), "0x80800027 [111 152 20.005]".parse::<Loc>()?.position);
    /// engine.set_mirror(true, false)?;
    /// engine.teleport(id, Teleport::to(start), None)?;
    /// engine.set_limits(id, PlayerLimits { run_speed: 4.0, jump_height: 0.35 })?;
    ///
    /// engine.set_time(1.0);
    /// let far = "0x80800022 [111 40 20.005]".parse::<Loc>()?.position;
    /// let judgement = engine.report(id, Report::standing(far))?;
    /// assert_eq!((judgement.verdict, judgement.check), (Verdict::Reject, Some(Check::Speed)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn report(&mut self, id: ObjectId, report: Report) -> Result<Judgement, Refusal> {
        let report = PlayerReport { id, report, explain: false };
        ask!(self, report, Reply::Judgement(judgement) => *judgement)
    }

    /// Says which rejects are enforced, and who is exempt. At first none is enforced.
    pub fn set_policy(&mut self, policy: Policy) -> Result<(), Refusal> {
        self.change(policy)
    }

    /// The policy that was last set.
    pub fn get_policy(&mut self) -> Result<Policy, Refusal> {
        ask!(self, Command::GetPolicy, Reply::Policy(policy) => *policy)
    }
}

/// Questions, which change nothing.
impl Engine {
    /// Where a body would end up. A client can predict with this, and keep the body itself.
    ///
    /// ```
    /// use footfall_engine::*;
    ///
    /// let mut engine = Engine::built_in(RuleSet::Retail);
    /// let object = Object::new(Profile::new(ObjectId(1), Kind::Player, State::WALKER), HUMAN);
    /// let start = "0x80800027 [111 152 20.005]".parse::<Loc>()?.position;
    /// let to = start.offset(Vec3::new(0.0, 8.0, 0.0));
    /// let predicted = engine.query_move(QueryMove { object, from: Body::at(start), to })?;
    /// assert!(predicted.body.position.origin.y < 155.0, "the town wall is in the way");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn query_move(&mut self, query: QueryMove) -> Result<Resolution, Refusal> {
        self.resolve(query)
    }

    /// Where a body would be after a moment of free motion.
    pub fn query_step(&mut self, query: QueryStep) -> Result<Resolution, Refusal> {
        self.resolve(query)
    }

    /// Where a body would fit.
    pub fn query_place(&mut self, query: QueryPlace) -> Result<Resolution, Refusal> {
        self.resolve(query)
    }

    /// Where a bare sphere would end up.
    pub fn query_sweep(&mut self, query: QuerySweep) -> Result<Resolution, Refusal> {
        self.resolve(query)
    }

    /// Where the game's camera would stop.
    pub fn query_camera(&mut self, query: QueryCamera) -> Result<Resolution, Refusal> {
        self.resolve(query)
    }

    /// Whether one registered object can see another.
    pub fn query_sight(&mut self, query: QuerySight) -> Result<Sight, Refusal> {
        ask!(self, query, Reply::Sight(sight) => sight)
    }

    /// The cells from which an object could be hit.
    pub fn query_cells(&mut self, query: QueryCells) -> Result<Vec<CellId>, Refusal> {
        ask!(self, query, Reply::Cells(cells) => cells)
    }

    /// The terrain at a point. `None` if rounding puts the point in neither triangle of its cell.
    pub fn query_ground(&mut self, query: QueryGround) -> Result<Option<Ground>, Refusal> {
        ask!(self, query, Reply::Ground(ground) => ground)
    }

    /// The buildings, scenery and furniture of a landblock.
    pub fn query_statics(&mut self, query: QueryStatics) -> Result<Vec<Static>, Refusal> {
        ask!(self, query, Reply::Statics(statics) => statics)
    }

    /// How a walk would go, round whatever is in the way.
    pub fn query_walk(&mut self, query: QueryWalk) -> Result<Trip, Refusal> {
        ask!(self, query, Reply::Trip(trip) => *trip)
    }
}
