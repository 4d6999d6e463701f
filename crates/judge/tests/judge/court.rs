//! A world with one player in it, and a clock.

use std::sync::Arc;

use footfall_builder::{House, Landscape, frame, models};
use footfall_physics::{Body, Kind, ObjectId, Position, Profile, Rules, State, Vec3};
use footfall_world::players::{
    Check, Claim, Judgement, Notice, PlayerLimits, Policy, Report, ReportKind, Teleport, Verdict,
};
use footfall_world::{Command, Limits, Object, Reply, Request, Session, Spawn, Universe, Update};

pub(crate) const PLAYER: ObjectId = ObjectId(0x5000_0001);
pub(crate) const DOOR: ObjectId = ObjectId(0x7000_0001);
pub(crate) const CLOSED: State = State::HAS_PHYSICS_BSP.union(State::REPORT_COLLISIONS);
pub(crate) const OPEN: State = CLOSED.union(State::ETHEREAL);
/// 10 m/s and 3 m.
pub(crate) const LIMITS: PlayerLimits = PlayerLimits { run_speed: 10.0, jump_height: 3.0 };

/// On either side of the door of [`cottage`], and in it.
pub(crate) const OUTSIDE: [f32; 3] = [60.0, 53.0, 0.0];
pub(crate) const INSIDE: [f32; 3] = [60.0, 59.0, 0.0];

/// A house of one room, whose only way in faces south.
pub(crate) fn cottage() -> Landscape {
    Landscape::flat().house(&House::cottage(), frame([60.0, 56.0, 0.0], 0.0))
}

pub(crate) fn door_of(land: &Landscape) -> Spawn {
    let at = Body::at(land.position(House::door(frame([60.0, 56.0, 0.0], 0.0))));
    Spawn { object: Object::new(Profile::new(DOOR, Kind::Door, CLOSED), models::DOOR), at }
}

pub(crate) struct Court {
    pub(crate) land: Arc<Landscape>,
    pub(crate) session: Session,
    pub(crate) time: f64,
    /// The stamps of the reports that the helpers make.
    pub(crate) stamps: (u16, u16),
}

impl Court {
    /// A world that has been told nothing.
    pub(crate) fn empty(land: impl Into<Arc<Landscape>>) -> Self {
        let land = land.into();
        let universe = Universe::new(land.clone(), Limits::default());
        let session = Session::new(universe.create_world("court", Rules::RETAIL).unwrap());
        Self { land, session, time: 0.0, stamps: (0, 0) }
    }

    /// The player has been standing at `start` for a minute.
    pub(crate) fn new(land: Landscape, start: [f32; 3]) -> Self {
        Self::furnished(land, start, Vec::new())
    }

    /// The player has been standing outside [`cottage`], whose door is closed, for a minute.
    pub(crate) fn at_the_door() -> Self {
        Self::furnished(cottage(), OUTSIDE, vec![door_of(&cottage())])
    }

    pub(crate) fn furnished(land: Landscape, start: [f32; 3], objects: Vec<Spawn>) -> Self {
        let mut court = Self::empty(land);
        objects.into_iter().for_each(|object| drop(court.run(object)));
        court.run(Notice::MIRRORED);
        court.teleport(start, 0);
        court.run(Notice::Limits { id: PLAYER, limits: LIMITS });
        assert_accepted(&court.stand(60.0, start));
        court
    }

    pub(crate) fn enforcing(mut self) -> Self {
        self.run(Notice::SetPolicy(Policy::enforcing()));
        self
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
        self.run(Notice::Teleport { id: PLAYER, teleport, object: None });
    }

    pub(crate) fn standing(&self, at: [f32; 3]) -> Report {
        let (teleport_stamp, force_stamp) = self.stamps;
        Report { teleport_stamp, force_stamp, ..Report::standing(self.land.stand(at)) }
    }

    /// Judges a report that arrives `after` so many seconds.
    #[track_caller]
    pub(crate) fn hear(&mut self, after: f64, report: Report) -> Judgement {
        self.time += after;
        judgement(self.run(Claim { id: PLAYER, report, explain: false }))
    }

    #[track_caller]
    pub(crate) fn stand(&mut self, after: f64, at: [f32; 3]) -> Judgement {
        self.hear(after, self.standing(at))
    }

    pub(crate) fn float(&mut self, after: f64, at: [f32; 3]) -> Judgement {
        self.hear(
            after,
            Report { kind: ReportKind::MoveState, contact: false, ..self.standing(at) },
        )
    }

    pub(crate) fn jump(&mut self, after: f64, at: [f32; 3], velocity: [f32; 3]) -> Judgement {
        let (kind, jump_velocity) = (ReportKind::Jump, Some(Vec3::from(velocity)));
        self.hear(after, Report { kind, contact: false, jump_velocity, ..self.standing(at) })
    }
}

#[track_caller]
pub(crate) fn judgement(reply: Reply) -> Judgement {
    match reply {
        Reply::Judged(judgement) => *judgement,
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

pub(crate) fn apart(a: &Position, b: &Position) -> f32 {
    a.displacement_to(b).length()
}
