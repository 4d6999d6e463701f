//! A player or a creature that moves about its spawn area, one move at a time.

use std::ops::Range;

use footfall_engine::host::{Command, Object, Spawn};
use footfall_physics::{
    Body, Kind, MAX_QUANTUM, ModelId, ObjectId, Outcome, Placement, Position, Profile, Resolution,
    State, Surface, Vec3,
};
use footfall_wire::pb::reply::Answer;
use footfall_wire::{ToDomain, ToProto, pb};
use rand::RngExt;

use super::reporter::{ClientFrame, Reporter};
use super::steering::Steering;
use super::{ActorBase, Behaviour, CommandTag, Outbox, Purpose, TracedPath, removal};
use crate::audit::{LEAST_MOVE, is_outside_its_cell};
use crate::finding::{AuditFinding, MoverSnapshot, Trouble};
use crate::measurements::Measurements;
use crate::movement::{AnsweredMovement, Movement};

/// The share of movers that are players. They pass through one another, and jump.
const PLAYERS: f64 = 0.6;
/// Metres a second: a player with a Run skill of 0 to 500, and a creature that walks or runs.
const PLAYER_SPEED: Range<f32> = 4.0..11.9;
const CREATURE_SPEED: Range<f32> = 2.5..8.0;
/// No larger than the body for which the spots were found.
const CREATURE_SCALE: Range<f32> = 0.7..1.0;
/// Metres a second upwards, for a Jump skill of 0 to 200.
const TAKE_OFF: Range<f32> = 2.6..7.7;
/// Seconds between a player's jumps.
const JUMP_EVERY: Range<f64> = 4.0..30.0;
/// Seconds before a mover leaves and another comes.
const LIFETIME: Range<f64> = 30.0..300.0;
/// The longest stride, in metres: a second of the fastest run.
const LONGEST_STRIDE: f32 = 18.0;
/// While answers are overdue, a mover aims at most this many strides past its last known position.
const MOST_LEAD: u32 = 4;
/// After this many falls that got nowhere, it tries to walk off whatever holds it up.
const TRAPPED_AFTER: u32 = 8;
/// What a new life adds to an id, and the bits in which lives are counted.
const LIFE: u64 = 1 << 24;
const LIVES: u64 = (LIFE - 1) * LIFE;

pub(crate) struct SimulatedMover {
    pub(super) base: ActorBase,
    /// Seconds between its moves.
    period: f64,
    /// Its setup and all that is drawn afresh for each life.
    object: Object,
    speed: f32,
    leaves_at: f64,
    jumps_at: f64,
    steering: Steering,
    /// As the server last told it.
    body: Body,
    /// Whether the slide in `body` is along another object.
    slides_on_object: bool,
    /// Whether it has jumped, and has yet to hear that it left the ground.
    jumping: bool,
    /// Moves in a row that got nowhere.
    halts: u32,
    /// Moves and placements not yet answered, and how many of those were an earlier life's.
    in_flight: u32,
    stale: u32,
    /// Whether it has been placed, and nothing has been found wrong with it.
    is_healthy: bool,
    /// When it last acted.
    now: f64,
    /// Answers to moves that were due before this millisecond are of a course that it has left.
    turned_away_ms: u64,
    reporter: Option<Box<Reporter>>,
    last_sent: Option<Movement>,
    last_answered: Option<AnsweredMovement>,
    pub(crate) traced_path: Option<Box<TracedPath>>,
}

impl SimulatedMover {
    pub(crate) fn new(
        base: ActorBase,
        setup: ModelId,
        hz: f64,
        spot: Position,
        traced: bool,
    ) -> Self {
        Self {
            period: 1.0 / hz,
            object: Object::new(Profile::new(base.id, Kind::Player, State::WALKER), setup),
            speed: 0.0,
            leaves_at: 0.0,
            jumps_at: 0.0,
            steering: Steering::default(),
            body: Body::at(spot),
            slides_on_object: false,
            jumping: false,
            halts: 0,
            in_flight: 0,
            stale: 0,
            is_healthy: false,
            now: 0.0,
            turned_away_ms: 0,
            reporter: None,
            last_sent: None,
            last_answered: None,
            traced_path: traced.then(|| Box::new(TracedPath::new(base.spawn_area.setting))),
            base,
        }
    }

    /// Makes it a player that reports as a game client does, and stays for the whole run.
    pub(crate) fn reporting(self, behaviour: Option<Behaviour>) -> Self {
        let reporter = behaviour.map(|behaviour| Box::new(Reporter::new(behaviour)));
        Self { reporter, ..self }
    }

    pub(super) fn judged_player(&self) -> Option<ObjectId> {
        self.reporter.as_ref()?.player
    }

    pub(crate) fn period(&self) -> f64 {
        self.period
    }

    /// Those who are there at the start are already part of the way through their lives.
    pub(super) fn register(&mut self, out: &mut Outbox, measured: &mut Measurements) -> f64 {
        self.spawn(0.0, self.body.position, out, measured);
        self.leaves_at *= self.base.rng.random::<f64>();
        self.jumps_at *= self.base.rng.random_range(0.01..1.0);
        self.period * self.base.rng.random::<f64>()
    }

    fn spawn(&mut self, now: f64, spot: Position, out: &mut Outbox, measured: &mut Measurements) {
        let (id, rng) = (self.base.id, &mut self.base.rng);
        let player = Profile::new(id, Kind::Player, State::WALKER);
        (self.object.profile, self.speed, self.jumps_at) =
            if self.reporter.is_some() || rng.random_bool(PLAYERS) {
                (player, rng.random_range(PLAYER_SPEED), now + rng.random_range(JUMP_EVERY))
            } else {
                let scale = rng.random_range(CREATURE_SCALE);
                let creature = Profile { kind: Kind::Creature, scale, ..player };
                (creature, rng.random_range(CREATURE_SPEED), f64::INFINITY)
            };
        self.leaves_at = now + rng.random_range(LIFETIME);
        if let Some(reporter) = &mut self.reporter {
            (**reporter, self.leaves_at) = (Reporter::new(reporter.behaviour), f64::MAX);
            measured.counts.cheats += u64::from(reporter.behaviour != Behaviour::Honest);
        }
        (self.body, self.steering) = (Body::at(spot), Steering::default());
        (self.stale, self.halts, self.is_healthy, self.last_answered) =
            (self.in_flight, 0, false, None);

        let spawn = Spawn { object: self.object.clone(), at: self.body };
        out.push(&self.base, Purpose::Other, Command::from(spawn).to_proto());
        let place = Command::Place { id, placement: Box::new(Placement::near(spot)) };
        out.push(&self.base, Purpose::Place, place.to_proto());
        self.in_flight += 1;
        measured.counts.spawned += 1;
    }

    #[cold]
    fn respawn(&mut self, now: f64, out: &mut Outbox, measured: &mut Measurements) {
        for id in [self.base.id].into_iter().chain(self.judged_player()) {
            out.push(&self.base, Purpose::Other, removal(id));
        }
        let id = self.base.id.0;
        self.base.id = ObjectId(id & !LIVES | id.wrapping_add(LIFE) & LIVES);
        if let Some(traced_path) = &mut self.traced_path {
            traced_path.ended = true;
        }
        let spot = self.base.any_spot();
        self.spawn(now, spot, out, measured);
    }

    #[inline]
    pub(super) fn act(&mut self, now: f64, out: &mut Outbox, measured: &mut Measurements) -> f64 {
        if now >= self.leaves_at {
            self.respawn(now, out, measured);
        }
        let movement = self.next_movement(now, measured);
        let purpose = match movement {
            Movement::Walk { .. } => Purpose::Walk,
            Movement::Fall { .. } => Purpose::Fall,
        };
        out.push(&self.base, purpose, movement.command(self.base.id));
        if let Some(reporter) = self.reporter.as_mut().filter(|_| self.is_healthy) {
            let (object, body, speed) = (&self.object, &self.body, self.speed);
            let (turned_at, jump) = (self.steering.since, movement.launch());
            let frame =
                ClientFrame { object, body, speed, take_off_speed: TAKE_OFF.end, turned_at, jump };
            reporter.act(now, &frame, &mut self.base, out);
        }
        (self.now, self.last_sent) = (now, Some(movement));
        self.in_flight += 1;
        now + self.period
    }

    #[inline]
    fn next_movement(&mut self, now: f64, measured: &mut Measurements) -> Movement {
        let dt = (self.period as f32).min(MAX_QUANTUM);
        let fell_last = matches!(self.last_sent, Some(Movement::Fall { .. }));
        // One that is judged never guesses where it is, since it might walk on air.
        let is_judged = self.reporter.is_some();
        let unsure = self.in_flight > 0 && (self.jumping || is_judged);
        let is_trapped = self.halts >= TRAPPED_AFTER && fell_last && !is_judged;
        if !is_trapped && (unsure || !self.body.on_walkable()) {
            return Movement::Fall { dt, launch: None };
        }
        self.steering.steer(now, self.base.spawn_area.local(&self.body.position), &mut self.base);
        if now >= self.jumps_at && self.body.on_walkable() {
            self.jumps_at = now + self.base.rng.random_range(JUMP_EVERY);
            self.jumping = true;
            measured.counts.jumps += 1;
            let up = self.base.rng.random_range(TAKE_OFF);
            return Movement::Fall {
                dt,
                launch: Some((self.steering.ahead * self.speed).with_z(up)),
            };
        }
        let lead = (self.in_flight + 1).min(MOST_LEAD) as f32;
        let by = self.steering.ahead * (self.stride_length() * lead).min(LONGEST_STRIDE);
        let to = Position { rotation: self.steering.facing, ..self.body.position.offset(by) };
        Movement::Walk { to, halt: self.body.velocity != Vec3::ZERO }
    }

    fn stride_length(&self) -> f32 {
        (self.speed * self.period as f32).min(LONGEST_STRIDE)
    }

    #[inline]
    pub(super) fn handle_reply(
        &mut self,
        tag: CommandTag,
        reply: &pb::Reply,
        measured: &mut Measurements,
    ) {
        match (tag.purpose, &mut self.reporter) {
            (Purpose::Report, Some(reporter)) => return reporter.handle_reply(reply, measured),
            (Purpose::Walk | Purpose::Fall | Purpose::Place, _) => {}
            _ => return,
        }
        self.in_flight = self.in_flight.saturating_sub(1);
        if self.stale > 0 {
            self.stale -= 1;
            return;
        }
        let Some(Answer::Resolution(resolution)) = &reply.answer else {
            return self.turn_away(tag, None, measured);
        };
        match resolution.to_domain() {
            Ok(result) if tag.purpose == Purpose::Place => self.accept_placement(&result),
            Ok(result) => self.accept_move(tag, result, measured),
            Err(fault) => {
                self.record_escape(format!("the server's answer is no place: {fault}"), measured)
            }
        }
    }

    /// One that finds no room, as in a crowd, gives its place to another.
    fn accept_placement(&mut self, placed: &Resolution) {
        (self.body, self.is_healthy) = (placed.body, placed.outcome == Outcome::Ok);
        if !self.is_healthy {
            self.leaves_at = 0.0;
        }
    }

    #[inline]
    fn accept_move(&mut self, tag: CommandTag, result: Resolution, measured: &mut Measurements) {
        let from = std::mem::replace(&mut self.body, result.body);
        let (was, is) = (from.position, result.body.position);
        let moved = was.displacement_to(&is);
        self.halts =
            if moved.length_squared() < LEAST_MOVE * LEAST_MOVE { self.halts + 1 } else { 0 };
        self.jumping &= tag.purpose != Purpose::Fall;
        if let Some(hit) = result.hit {
            self.slides_on_object = matches!(hit, Surface::Object(_) | Surface::Barrier { .. });
        }
        let hindered = result.hit.is_some() || result.outcome != Outcome::Ok || moved == Vec3::ZERO;
        if tag.purpose == Purpose::Walk && hindered && moved.length() < self.stride_length() / 2.0 {
            self.turn_away(tag, result.collision_normal, measured);
        }
        measured.counts.entries += u64::from(is.cell.is_room() && !was.cell.is_room());
        measured.counts.crossings += u64::from(is.cell.landblock() != was.cell.landblock());
        if let Some(traced_path) = &mut self.traced_path {
            traced_path.pass(is);
        }

        let lost = result.outcome == Outcome::NoCell;
        if moved != Vec3::ZERO || lost {
            // With later moves in flight this one's command is forgotten.
            let sent = self.last_sent.filter(|_| self.in_flight == 0);
            self.last_answered = sent.map(|movement| AnsweredMovement { from, movement, result });
        }
        if lost {
            self.record_escape("its move would have ended in no cell".into(), measured);
        } else if is_outside_its_cell(&is) {
            self.record_escape("it is not in the cell that the server names".into(), measured);
        }
    }

    fn turn_away(&mut self, tag: CommandTag, normal: Option<Vec3>, measured: &mut Measurements) {
        if tag.due_ms >= self.turned_away_ms {
            self.turned_away_ms = (self.now * 1000.0) as u64 + 1;
            self.steering.turn_away(self.now, normal, &mut self.base);
            measured.counts.turns += 1;
        }
    }

    #[cold]
    fn record_escape(&mut self, why: String, measured: &mut Measurements) {
        if let Some(snapshot) = self.snapshot() {
            self.record_finding(snapshot.id(), snapshot.finding(Trouble::Escaped, why), measured);
        }
        self.leaves_at = 0.0;
    }

    /// What there is to examine, unless it is arriving or has already been found in trouble.
    pub(super) fn snapshot(&self) -> Option<MoverSnapshot> {
        let sliding_normal = self.body.sliding_normal.filter(|_| !self.slides_on_object);
        self.is_healthy.then(|| MoverSnapshot {
            object: self.object.clone(),
            body: Body { sliding_normal, ..self.body },
            last_answered: self.last_answered.clone(),
            halted: self.halts > 0,
            evidence: Vec::new(),
        })
    }

    /// Counts a finding about the mover `id` once, and has another take its place.
    pub(super) fn record_finding(
        &mut self,
        id: ObjectId,
        finding: AuditFinding,
        measured: &mut Measurements,
    ) {
        if id != self.base.id {
            measured.found(finding);
        } else if std::mem::take(&mut self.is_healthy) {
            self.leaves_at = 0.0;
            measured.found(finding);
        }
    }
}
