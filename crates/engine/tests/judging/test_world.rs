//! A world with one player in it, and a clock.

use std::sync::Arc;

use footfall_builder::{House, Landscape, frame, models, outdoors};
use footfall_engine::host::{
    Check, Command, Judgement, Limits, Object, PlayerLimits, PlayerReport, Policy, Reply, Report,
    ReportKind, Request, Session, Spawn, Teleport, Universe, Update, Verdict,
};
use footfall_physics::{Body, Kind, ModelId, ObjectId, Position, Profile, Rules, State, Vec3};

pub(crate) const PLAYER: ObjectId = ObjectId(0x5000_0001);
pub(crate) const DOOR: ObjectId = ObjectId(0x7000_0001);
pub(crate) const CLOSED: State = State::HAS_PHYSICS_BSP.union(State::REPORT_COLLISIONS);
pub(crate) const OPEN: State = CLOSED.union(State::ETHEREAL);
pub(crate) const LIMITS: PlayerLimits = PlayerLimits { run_speed: 10.0, jump_height: 3.0 };
pub(crate) const BEGINNER: PlayerLimits = PlayerLimits { run_speed: 4.0, jump_height: 0.35 };

/// A spot on open ground.
pub(crate) const START: [f32; 3] = [20.0, 20.0, 0.0];
/// On either side of the door of [`cottage`].
pub(crate) const OUTSIDE: [f32; 3] = [60.0, 53.0, 0.0];
pub(crate) const INSIDE: [f32; 3] = [60.0, 59.0, 0.0];

pub(crate) const BEYOND_THE_GATE: [f32; 3] = [26.0, 22.0, 0.0];

pub(crate) fn east(metres: f32) -> [f32; 3] {
    [START[0] + metres, START[1], 0.0]
}

pub(crate) fn up(metres: f32) -> [f32; 3] {
    [START[0], START[1], metres]
}

/// A yard 8 m square around `START`, with a gap of this width in its east wall.
pub(crate) fn yard(height: f32, gap: f32) -> Landscape {
    let ([west, south], [east, north]) = ([16.0, 16.0], [24.0, 24.0]);
    Landscape::flat()
        .block([west - 0.3, south, 0.0], [west, north, height])
        .block([west - 0.3, south - 0.3, 0.0], [east + 0.3, south, height])
        .block([west - 0.3, north, 0.0], [east + 0.3, north + 0.3, height])
        .block([east, south, 0.0], [east + 0.3, 21.13, height])
        .block([east, 21.13 + gap, 0.0], [east + 0.3, north, height])
}

/// A house of one room, whose only way in faces south.
pub(crate) fn cottage() -> Landscape {
    Landscape::flat().house(&House::cottage(), frame([60.0, 56.0, 0.0], 0.0))
}

pub(crate) fn door_of(land: &Landscape) -> Spawn {
    let at = Body::at(land.position(House::door(frame([60.0, 56.0, 0.0], 0.0))));
    Spawn { object: Object::new(Profile::new(DOOR, Kind::Door, CLOSED), models::DOOR), at }
}

pub(crate) const THING: ObjectId = ObjectId(0x8000_0001);

/// A solid object or a creature, outdoors.
pub(crate) fn thing(kind: Kind, setup: ModelId, at: [f32; 3]) -> Spawn {
    let state = if kind == Kind::Object { CLOSED } else { State::WALKER };
    Spawn {
        object: Object::new(Profile::new(THING, kind, state), setup),
        at: Body::at(outdoors(at)),
    }
}

pub(crate) struct TestWorld {
    pub(crate) land: Arc<Landscape>,
    pub(crate) session: Session,
    pub(crate) time: f64,
    /// The stamps of the reports that the helpers make.
    pub(crate) stamps: (u16, u16),
    /// What the game server says in them of the client's silence.
    pub(crate) silence: Option<f32>,
}

impl TestWorld {
    /// A world that has been told nothing.
    pub(crate) fn empty(land: impl Into<Arc<Landscape>>) -> Self {
        let land = land.into();
        Self { land: land.clone(), ..Self::on(&Universe::new(land, Limits::default())) }
    }

    /// The same in any universe. The helpers that take a point are then of no use.
    pub(crate) fn on(universe: &Universe) -> Self {
        Self::under(Rules::RETAIL, universe)
    }

    pub(crate) fn under(rules: Rules, universe: &Universe) -> Self {
        let _ = universe.drop_world("test");
        let session = Session::new(universe.create_world("test", rules).unwrap());
        Self {
            land: Arc::new(Landscape::empty()),
            session,
            time: 0.0,
            stamps: (0, 0),
            silence: None,
        }
    }

    /// The player has been standing at `start` for a minute.
    pub(crate) fn new(land: Landscape, start: [f32; 3]) -> Self {
        Self::furnished(land, start, Vec::new())
    }

    /// The player has been standing outside [`cottage`], whose door is closed, for a minute.
    pub(crate) fn at_the_door() -> Self {
        Self::furnished(cottage(), OUTSIDE, vec![door_of(&cottage())])
    }

    /// In a yard whose gate is shut. No rooms rule out a way to `BEYOND_THE_GATE`, so that is searched for.
    pub(crate) fn behind_a_gate() -> Self {
        let land = yard(2.4, House::DOORWAY_WIDTH);
        let at =
            Body::at(land.position(frame([24.15, 21.13 + House::DOORWAY_WIDTH / 2.0, 0.0], 90.0)));
        let gate = Spawn { at, ..door_of(&land) };
        Self::furnished(land, START, vec![gate])
    }

    pub(crate) fn furnished(land: Landscape, start: [f32; 3], objects: Vec<Spawn>) -> Self {
        let mut world = Self::empty(land);
        objects.into_iter().for_each(|object| drop(world.run(object)));
        world.run(Command::MIRRORED);
        world.teleport(start, 0);
        world.run(Command::SetLimits { id: PLAYER, limits: LIMITS });
        assert_accepted(&world.stand(60.0, start));
        world
    }

    pub(crate) fn enforcing(mut self) -> Self {
        self.run(Command::from(Policy::enforcing()));
        self
    }

    /// The player has had these limits for a minute.
    pub(crate) fn limited_to(mut self, limits: PlayerLimits) -> Self {
        self.run(Command::SetLimits { id: PLAYER, limits });
        self.time += 60.0;
        self
    }

    pub(crate) fn enforce(&mut self, checks: &[Check]) {
        let enforce = checks.iter().copied().collect();
        self.run(Command::from(Policy { enforce, ..Policy::default() }));
    }

    pub(crate) fn request(&self, command: impl Into<Command>) -> Request {
        Request { time: self.time, ..command.into().into() }
    }

    #[track_caller]
    pub(crate) fn run(&mut self, command: impl Into<Command>) -> Reply {
        self.session.execute(&self.request(command)).unwrap()
    }

    pub(crate) fn set_door(&mut self, state: State) {
        self.run(Update { id: DOOR, state: Some(state), ..Update::default() });
    }

    pub(crate) fn teleport(&mut self, to: [f32; 3], teleport_stamp: u16) {
        let teleport = Teleport { teleport_stamp, ..Teleport::to(self.land.stand(to)) };
        self.run(Command::Teleport { id: PLAYER, teleport, object: None, identity: None });
    }

    /// Teleports the player under a new stamp, which its reports carry from now on.
    pub(crate) fn arrive(&mut self, to: [f32; 3]) {
        self.stamps.0 += 1;
        self.teleport(to, self.stamps.0);
    }

    pub(crate) fn resume(&mut self, at: [f32; 3]) {
        let teleport = Teleport { resume: true, ..Teleport::to(self.land.stand(at)) };
        self.run(Command::Teleport { id: PLAYER, teleport, object: None, identity: None });
    }

    pub(crate) fn standing(&self, at: [f32; 3]) -> Report {
        let (teleport_stamp, force_stamp) = self.stamps;
        let standing = Report::standing(self.land.stand(at));
        Report { teleport_stamp, force_stamp, silence: self.silence, ..standing }
    }

    /// Judges a report that arrives `after` so many seconds.
    #[track_caller]
    pub(crate) fn report(&mut self, after: f64, report: Report) -> Judgement {
        self.time += after;
        judgement(self.run(PlayerReport { id: PLAYER, report, explain: false }))
    }

    #[track_caller]
    pub(crate) fn stand(&mut self, after: f64, at: [f32; 3]) -> Judgement {
        self.report(after, self.standing(at))
    }

    pub(crate) fn float(&mut self, after: f64, at: [f32; 3]) -> Judgement {
        self.report(
            after,
            Report { kind: ReportKind::MoveState, contact: false, ..self.standing(at) },
        )
    }

    pub(crate) fn jump(&mut self, after: f64, at: [f32; 3], velocity: [f32; 3]) -> Judgement {
        let (kind, jump_velocity) = (ReportKind::Jump, Some(Vec3::from(velocity)));
        self.report(after, Report { kind, contact: false, jump_velocity, ..self.standing(at) })
    }
}

#[track_caller]
pub(crate) fn judgement(reply: Reply) -> Judgement {
    match reply {
        Reply::Judgement(judgement) => *judgement,
        other => panic!("expected a judgement, got {other:?}"),
    }
}

#[track_caller]
pub(crate) fn assert_accepted(judgement: &Judgement) {
    assert_eq!(judgement.verdict, Verdict::Accept, "{}", judgement.reason);
}

#[track_caller]
pub(crate) fn assert_verdict(judgement: &Judgement, verdict: Verdict, check: Check) {
    let found = (judgement.verdict, judgement.check);
    assert_eq!(found, (verdict, Some(check)), "{}", judgement.reason);
}

#[track_caller]
pub(crate) fn assert_rejected(judgement: &Judgement, check: Check) {
    assert_verdict(judgement, Verdict::Reject, check);
}

#[track_caller]
pub(crate) fn assert_not_rejected(judgement: &Judgement) {
    assert_ne!(judgement.verdict, Verdict::Reject, "{}", judgement.reason);
}

/// Where the first reject is among some judgements.
pub(crate) fn first_reject(judgements: impl IntoIterator<Item = Judgement>) -> Option<usize> {
    judgements.into_iter().position(|judgement| judgement.verdict == Verdict::Reject)
}

pub(crate) fn apart(a: &Position, b: &Position) -> f32 {
    a.displacement_to(b).length()
}
