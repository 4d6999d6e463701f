//! What a game client tells its server. The mover is the client's own body, moved by the real
//! pipeline; the player that is judged is a second object, which only these reports move.

use footfall_engine::host::Object;
use footfall_physics::{Body, GRAVITY, ObjectId, Position, Vec3};
use footfall_wire::pb::command::Action;
use footfall_wire::pb::reply::Answer;
use footfall_wire::{ToProto, pb};
use rand::RngExt;

use super::{ActorBase, Outbox, Purpose};
use crate::measurements::Measurements;

/// Seconds between the retail client's reports of its position.
const REPORT_EVERY: f64 = 1.0;
/// The least seconds between changes of key that a hand makes.
const KEYSTROKE: f64 = 0.25;
/// The bit that tells the judged player's id from its mover's.
const JUDGED: u64 = 1 << 23;
const TELEPORT_STAMP: u32 = 1;
/// A speed hack runs this many times as fast as it may.
const SPEED_HACK_FACTOR: f32 = 2.0;
/// Metres at which a flier claims to stand: above the highest jump, and its own height again.
const ALTITUDE: f32 = 6.0;
/// The share of a blinker's reports that are of somewhere else.
const BLINKS: f64 = 0.3;

/// How a player plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Behaviour {
    Honest,
    Speeding,
    Flying,
    Blinking,
}

impl Behaviour {
    pub(crate) const CHEATS: [Self; 3] = [Self::Speeding, Self::Flying, Self::Blinking];
}

/// What a client is doing in one frame.
pub(super) struct ClientFrame<'a> {
    pub(super) object: &'a Object,
    pub(super) body: &'a Body,
    pub(super) speed: f32,
    /// The greatest speed at which it takes off.
    pub(super) take_off_speed: f32,
    /// When it last changed course.
    pub(super) turned_at: f64,
    /// The velocity with which it is jumping now.
    pub(super) jump: Option<Vec3>,
}

pub(super) struct Reporter {
    pub(super) behaviour: Behaviour,
    /// The judged player, once the server knows of it.
    pub(super) player: Option<ObjectId>,
    reported_at: f64,
    caught: bool,
}

impl Reporter {
    pub(super) fn new(behaviour: Behaviour) -> Self {
        Self { behaviour, player: None, reported_at: 0.0, caught: false }
    }

    /// Sends what a client would in this frame, which is usually nothing.
    pub(super) fn act(
        &mut self,
        now: f64,
        frame: &ClientFrame,
        base: &mut ActorBase,
        out: &mut Outbox,
    ) {
        if self.player.is_none() {
            return self.log_in(now, frame, base, out);
        }
        let silent_for = now - self.reported_at;
        let kind = if frame.jump.is_some() {
            pb::ReportKind::Jump
        } else if frame.turned_at > self.reported_at && silent_for >= KEYSTROKE {
            pb::ReportKind::MoveState
        } else if silent_for >= REPORT_EVERY {
            pb::ReportKind::Position
        } else {
            return;
        };
        self.reported_at = now;
        let report = self.report(kind, frame, base);
        out.push(base, Purpose::Report, report);
    }

    pub(super) fn report(
        &self,
        kind: pb::ReportKind,
        frame: &ClientFrame,
        base: &mut ActorBase,
    ) -> Action {
        let own_axes = frame.body.position.rotation.axes();
        let report = pb::Report {
            id: base.id.0 | JUDGED,
            kind: kind.into(),
            at: Some(self.claimed_position(frame.body.position, base).to_proto()),
            contact: frame.body.on_walkable(),
            jump_velocity: frame.jump.map(|velocity| own_axes.unrotate(velocity).to_proto()),
            teleport_stamp: TELEPORT_STAMP,
            ..Default::default()
        };
        Action::Report(report.into())
    }

    pub(super) fn log_in(
        &mut self,
        now: f64,
        frame: &ClientFrame,
        base: &mut ActorBase,
        out: &mut Outbox,
    ) {
        let id = base.id.0 | JUDGED;
        let teleport = pb::Teleport {
            id,
            to: Some(frame.body.position.to_proto()),
            teleport_stamp: TELEPORT_STAMP,
            object: Some(frame.object.to_proto()),
            ..Default::default()
        };
        let run_speed = frame.speed
            / if self.behaviour == Behaviour::Speeding { SPEED_HACK_FACTOR } else { 1.0 };
        let limits = pb::SetLimits {
            id,
            run_speed,
            jump_height: frame.take_off_speed.powi(2) / (2.0 * GRAVITY),
            skills: None,
        };
        out.push(base, Purpose::Other, Action::Teleport(Box::new(teleport)));
        out.push(base, Purpose::Other, Action::SetLimits(Box::new(limits)));
        // All log in at once, and must not all report at once.
        self.reported_at = now - REPORT_EVERY * base.rng.random::<f64>();
        self.player = Some(ObjectId(id));
    }

    fn claimed_position(&self, real: Position, base: &mut ActorBase) -> Position {
        match self.behaviour {
            Behaviour::Flying => real.offset(Vec3::Z * ALTITUDE),
            Behaviour::Blinking if base.rng.random_bool(BLINKS) => base.any_spot(),
            _ => real,
        }
    }

    pub(super) fn handle_reply(&mut self, reply: &pb::Reply, measured: &mut Measurements) {
        let Some(Answer::Judgement(judgement)) = &reply.answer else { return };
        measured.counts.reports += 1;
        measured.counts.judged +=
            u64::from(judgement.verdict() != pb::Verdict::Unknown && !judgement.exempt);
        match judgement.verdict() {
            pb::Verdict::Reject if self.behaviour == Behaviour::Honest => {
                measured.wrongly_rejected(&judgement.reason);
            }
            pb::Verdict::Reject => {
                measured.counts.cheats_caught +=
                    u64::from(!std::mem::replace(&mut self.caught, true));
            }
            pb::Verdict::Suspect | pb::Verdict::Unknown => measured.counts.doubted += 1,
            _ => {}
        }
    }
}
