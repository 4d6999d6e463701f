//! One honest player. Its body is driven by random keys in one instance, and the reports that the retail
//! client would send are judged in another.

use footfall_capture::request_line;
use footfall_engine::host::{
    Command, Drive, InstanceId, Keys, PlayerLimits, PlayerReport, QueryGround, Refusal, Reply,
    Report, ReportKind, Request, Session, Skills, Teleport, Verdict,
};
use footfall_physics::{Body, MAX_SPEED, ObjectId, Outcome, Position, Rules, land_cell_under};
use rand::RngExt;

use crate::{Dice, Trouble};

const ID: ObjectId = ObjectId(0x5000_0001);
/// Seconds: of a frame, of a player's play, and between the retail client's reports of its position.
const FRAME: f32 = 1.0 / 30.0;
const PLAY: f64 = 30.0;
/// It plays on while it may be stuck, up to this.
const LONGEST_PLAY: f64 = 300.0;
const REPORT_EVERY: f64 = 1.0;
/// Seconds between changes of key, and between jumps, on average.
const KEY_EVERY: f64 = 1.2;
const JUMP_EVERY: f64 = 6.0;
/// A player that has stood nowhere further than this from one spot, in metres, for `HELD` seconds
/// tries harder to leave. After `GIVES_UP` seconds it has failed.
const SPOT: f32 = 0.5;
const HELD: f64 = 2.0;
const GIVES_UP: f64 = 60.0;
/// Metres that feet may be below the terrain: the radius of a human's sphere.
const SUNK: f32 = 0.48;

/// What has happened, how that is known, and where.
type Found = Option<(Trouble, String, Position)>;

/// In which of a player's two instances a command runs.
#[derive(Clone, Copy)]
enum Side {
    Judge,
    Client,
}

pub(crate) struct Player<'a> {
    session: Session,
    instances: [InstanceId; 2],
    dice: &'a mut Dice,
    time: f64,
    keys: Keys,
    /// The body as it last reported its position, and when it last reported anything.
    reported: (Option<Body>, f64),
    /// Where it last stood away from the spot before, and when.
    spot: Option<(Position, f64)>,
    /// For how long it had stayed at that spot before.
    last_held: f64,
    /// Every command so far, and the reply to the last.
    commands: Vec<Request>,
    last_reply: Option<Reply>,
    pub(crate) reports: usize,
}

impl<'a> Player<'a> {
    pub(crate) fn new(session: Session, instances: [InstanceId; 2], dice: &'a mut Dice) -> Self {
        let (time, keys, reported, spot, last_held, commands, last_reply, reports) =
            Default::default();
        Self {
            session,
            instances,
            dice,
            time,
            keys,
            reported,
            spot,
            last_held,
            commands,
            last_reply,
            reports,
        }
    }

    /// Plays from `start` until its time is up, or something is found.
    pub(crate) fn play(&mut self, start: Position) -> Result<Found, Refusal> {
        let (run, jump) = (self.dice.random_range(0..500), self.dice.random_range(0..300));
        let limits = Skills { run, jump, burden: 0.0 }.limits(1.0, &Rules::RETAIL);
        for side in [Side::Judge, Side::Client] {
            let teleport = Teleport::to(start);
            self.send(side, Command::Teleport { id: ID, teleport, object: None, identity: None })?;
            self.send(side, Command::SetLimits { id: ID, limits })?;
        }
        let Reply::Registered(placed) = self.send(Side::Client, Command::Get(ID))? else {
            return Ok(None);
        };
        let mut body = placed.body;
        while self.time < PLAY
            || self.time < LONGEST_PLAY && self.held_for().max(self.last_held) > HELD
        {
            if let Some(found) = self.frame(&mut body, limits)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The capture of all that it has done, with the judge in instance 0.
    pub(crate) fn capture(&self) -> String {
        let line = |(index, request): (usize, &Request)| {
            let reply = self.last_reply.as_ref().filter(|_| index + 1 == self.commands.len());
            request_line(request, reply.map(|reply| ("finding", reply))) + "\n"
        };
        self.commands.iter().enumerate().map(line).collect()
    }

    pub(crate) fn leave(mut self) {
        for side in [Side::Judge, Side::Client] {
            // One that met a hole as it arrived is not there.
            _ = self.send(side, Command::Remove(ID));
        }
    }

    fn held_for(&self) -> f64 {
        self.spot.map_or(0.0, |(_, since)| self.time - since)
    }

    fn frame(&mut self, body: &mut Body, limits: PlayerLimits) -> Result<Found, Refusal> {
        let haste = if self.held_for() > HELD { 3.0 } else { 1.0 };
        let mut drive = Drive { id: ID, dt: FRAME, keys: self.keys, heading: None, jump: 0.0 };
        let mut report = None;
        let claim = |kind, body: &Body| Report {
            kind,
            contact: body.on_walkable(),
            ..Report::standing(body.position)
        };
        if self.time == 0.0 || self.dice.random_bool(haste * f64::from(FRAME) / KEY_EVERY) {
            // Mostly it runs ahead, to cover ground.
            let is_running = self.dice.random_bool(0.7);
            self.keys = if is_running {
                Keys::FORWARD | Keys::RUN
            } else {
                Keys::from_bits_truncate(self.dice.random())
            };
            (drive.keys, drive.heading) = (self.keys, Some(self.dice.random_range(0.0..360.0)));
            report = Some(Report { keys: Some(self.keys), ..claim(ReportKind::MoveState, body) });
        } else if body.on_walkable() && self.dice.random_bool(haste * f64::from(FRAME) / JUMP_EVERY)
        {
            drive.jump = self.dice.random_range(0.1..=1.0);
            let velocity =
                limits.air_velocity(self.keys, 1.0).with_z(limits.jump_speed(drive.jump));
            report =
                Some(Report { jump_velocity: Some(velocity), ..claim(ReportKind::Jump, body) });
        } else if self.is_report_due(body) {
            self.reported.0 = Some(*body);
            report = Some(claim(ReportKind::Position, body));
        }
        if let Some(report) = report {
            (self.reported.1, self.reports) = (self.time, self.reports + 1);
            let asked = PlayerReport { id: ID, report, explain: false };
            match self.send(Side::Judge, asked.into())? {
                Reply::Judgement(it) if it.verdict == Verdict::Reject => {
                    return Ok(Some((Trouble::Rejected, it.reason, report.at)));
                }
                _ => {}
            }
        }
        self.time += f64::from(FRAME);
        let Reply::Resolution(moved) = self.send(Side::Client, drive.into())? else {
            return Ok(None);
        };
        let dropped =
            std::mem::replace(body, moved.body).position.origin.z - body.position.origin.z;
        let found = self.trouble(body, moved.outcome, dropped / FRAME)?;
        Ok(found.map(|(trouble, why)| (trouble, why, body.position)))
    }

    /// On the ground a client reports when its cell or its ground changes, and otherwise once a second.
    fn is_report_due(&self, body: &Body) -> bool {
        let ground = |body: &Body| (body.position.cell, body.contact.map(|it| it.plane));
        let is_due = |sent: Body| {
            ground(&sent) != ground(body)
                || self.time - self.reported.1 > REPORT_EVERY && sent.position != body.position
        };
        body.on_walkable() && self.reported.0.is_none_or(is_due)
    }

    /// `sinking` is in metres a second. A body that is wedged gains velocity, and goes nowhere.
    fn trouble(
        &mut self,
        body: &Body,
        outcome: Outcome,
        sinking: f32,
    ) -> Result<Option<(Trouble, String)>, Refusal> {
        let at = body.position;
        let is_elsewhere = |(spot, _): (Position, f64)| spot.displacement_to(&at).length() > SPOT;
        if self.spot.is_none_or(|spot| body.on_walkable() && is_elsewhere(spot)) {
            (self.last_held, self.spot) = (self.held_for(), Some((at, self.time)));
        }
        let sunk = self.depth_under_the_terrain(&at)?;
        Ok(match () {
            () if outcome == Outcome::NoCell => Some((Trouble::FellOut, "it is in no cell".into())),
            () if sunk > SUNK => {
                Some((Trouble::FellOut, format!("it is {sunk:.1} m under the terrain")))
            }
            () if self.held_for() < GIVES_UP => None,
            () if sinking > MAX_SPEED / 2.0 => {
                Some((Trouble::FellOut, format!("it has been falling for {GIVES_UP} s")))
            }
            () => Some((
                Trouble::Stuck,
                format!("{GIVES_UP} s of running and jumping did not get it away"),
            )),
        })
    }

    fn depth_under_the_terrain(&mut self, at: &Position) -> Result<f32, Refusal> {
        let outdoors =
            land_cell_under(at.cell.landblock(), at.origin).filter(|_| !at.cell.is_room());
        let Some((cell, point)) = outdoors else { return Ok(0.0) };
        let command = QueryGround { landblock: cell.landblock(), point: [point.x, point.y] }.into();
        let request = Request { instance: self.instances[1], time: self.time, command };
        Ok(match self.session.execute(&request)? {
            Reply::Ground(Some(ground)) => {
                ground.height - ground.water_depth / ground.normal.z - at.origin.z
            }
            _ => 0.0,
        })
    }

    fn send(&mut self, side: Side, command: Command) -> Result<Reply, Refusal> {
        let request = Request { instance: self.instances[side as usize], time: self.time, command };
        let reply = self.session.execute(&request)?;
        self.commands.push(Request { instance: InstanceId(side as u64), ..request });
        Ok(self.last_reply.insert(reply).clone())
    }
}
