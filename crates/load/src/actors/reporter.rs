//! What a game client tells its server. The rover is the client's own body, moved by the real
//! pipeline; the player that is judged is a second object, which only these reports move.

use footfall_engine::host::Object;
use footfall_physics::{Body, GRAVITY, ObjectId, Position, Vec3};
use footfall_wire::pb::command::Action;
use footfall_wire::pb::reply::Answer;
use footfall_wire::{ToProto, pb};
use rand::RngExt;

use super::{Home, Outbox, Purpose};
use crate::tally::Tally;

/// Seconds between the retail client's reports of its position.
const REPORT_EVERY: f64 = 1.0;
/// The least seconds between changes of key that a hand makes.
const KEYSTROKE: f64 = 0.25;
/// The bit that tells the judged player's id from its rover's.
const JUDGED: u64 = 1 << 23;
const TELEPORT_STAMP: u32 = 1;
/// A speed hack runs this many times as fast as it may.
const HASTE: f32 = 2.0;
/// Metres at which a flier claims to stand: above the highest jump, and its own height again.
const ALTITUDE: f32 = 6.0;
/// The share of a blinker's reports that are of somewhere else.
const BLINKS: f64 = 0.3;

/// How a player plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conduct {
    Honest,
    Speeding,
    Flying,
    Blinking,
}

impl Conduct {
    pub(crate) const CHEATS: [Self; 3] = [Self::Speeding, Self::Flying, Self::Blinking];
}

/// What a client is doing in one frame.
pub(super) struct Play<'a> {
    pub(super) object: &'a Object,
    pub(super) body: &'a Body,
    pub(super) speed: f32,
    /// The greatest speed at which it takes off.
    pub(super) spring: f32,
    /// When it last changed course.
    pub(super) turned_at: f64,
    /// The velocity with which it is jumping now.
    pub(super) jump: Option<Vec3>,
}

pub(super) struct Reporter {
    pub(super) conduct: Conduct,
    /// The judged player, once the server knows of it.
    pub(super) player: Option<ObjectId>,
    reported_at: f64,
    caught: bool,
}

impl Reporter {
    pub(super) fn new(conduct: Conduct) -> Self {
        Self { conduct, player: None, reported_at: 0.0, caught: false }
    }

    /// Sends what a client would in this frame, which is usually nothing.
    pub(super) fn act(&mut self, now: f64, play: &Play, home: &mut Home, out: &mut Outbox) {
        let Some(player) = self.player else { return self.log_in(now, play, home, out) };
        let silent_for = now - self.reported_at;
        let kind = if play.jump.is_some() {
            pb::ReportKind::Jump
        } else if play.turned_at > self.reported_at && silent_for >= KEYSTROKE {
            pb::ReportKind::MoveState
        } else if silent_for >= REPORT_EVERY {
            pb::ReportKind::Position
        } else {
            return;
        };
        self.reported_at = now;
        let own_axes = play.body.position.rotation.axes();
        let report = pb::Report {
            id: player.0,
            kind: kind.into(),
            at: Some(self.claim(play.body.position, home).to_proto()),
            contact: play.body.on_walkable(),
            jump_velocity: play.jump.map(|velocity| own_axes.unrotate(velocity).to_proto()),
            teleport_stamp: TELEPORT_STAMP,
            ..Default::default()
        };
        out.push(home, Purpose::Report, Action::Report(report.into()));
    }

    fn log_in(&mut self, now: f64, play: &Play, home: &mut Home, out: &mut Outbox) {
        let id = home.id.0 | JUDGED;
        let teleport = pb::Teleport {
            id,
            to: Some(play.body.position.to_proto()),
            teleport_stamp: TELEPORT_STAMP,
            object: Some(play.object.to_proto()),
            ..Default::default()
        };
        let run_speed = play.speed / if self.conduct == Conduct::Speeding { HASTE } else { 1.0 };
        let limits =
            pb::SetLimits { id, run_speed, jump_height: play.spring.powi(2) / (2.0 * GRAVITY) };
        out.push(home, Purpose::Chore, Action::Teleport(Box::new(teleport)));
        out.push(home, Purpose::Chore, Action::SetLimits(Box::new(limits)));
        // All log in at once, and must not all report at once.
        self.reported_at = now - REPORT_EVERY * home.dice.random::<f64>();
        self.player = Some(ObjectId(id));
    }

    fn claim(&self, truth: Position, home: &mut Home) -> Position {
        match self.conduct {
            Conduct::Flying => truth.offset(Vec3::Z * ALTITUDE),
            Conduct::Blinking if home.dice.random_bool(BLINKS) => home.any_spot(),
            _ => truth,
        }
    }

    pub(super) fn hear(&mut self, reply: &pb::Reply, tally: &mut Tally) {
        let Some(Answer::Judgement(judgement)) = &reply.answer else { return };
        tally.counts.reports += 1;
        match judgement.verdict() {
            pb::Verdict::Reject if self.conduct == Conduct::Honest => {
                tally.wronged(&judgement.reason);
            }
            pb::Verdict::Reject => {
                tally.counts.cheats_caught += u64::from(!std::mem::replace(&mut self.caught, true));
            }
            pb::Verdict::Suspect | pb::Verdict::Unknown => tally.counts.doubted += 1,
            _ => {}
        }
    }
}
