//! A player or a creature that roams its haunt, one move at a time.

use std::ops::Range;

use footfall_physics::{
    Body, Kind, MAX_QUANTUM, ModelId, ObjectId, Outcome, Placement, Position, Profile, Resolution,
    State, Surface, Vec3,
};
use footfall_wire::pb::reply::Answer;
use footfall_wire::{ToDomain, ToProto, pb};
use footfall_world::{Command, Object, Spawn};
use rand::RngExt;

use super::reporter::{Play, Reporter};
use super::steering::Steering;
use super::{Conduct, Home, Outbox, Purpose, Ticket, Trail, removal};
use crate::audit::{FREE, is_astray};
use crate::finding::{Finding, Subject, Trouble};
use crate::stride::{Leg, Stride};
use crate::tally::Tally;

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
const PERCHED: u32 = 8;
/// What a new life adds to an id, and the bits in which lives are counted.
const LIFE: u64 = 1 << 24;
const LIVES: u64 = (LIFE - 1) * LIFE;

pub(crate) struct Rover {
    pub(super) home: Home,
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
    brushing: bool,
    /// Whether it has jumped, and has yet to hear that it left the ground.
    jumping: bool,
    /// Moves in a row that got nowhere.
    halts: u32,
    /// Moves and placements not yet answered, and how many of those were an earlier life's.
    in_flight: u32,
    stale: u32,
    /// Whether it has been placed, and nothing has been found wrong with it.
    sound: bool,
    /// When it last acted.
    now: f64,
    /// Answers to moves that were due before this millisecond are of a course that it has left.
    recoiled_ms: u64,
    reporter: Option<Box<Reporter>>,
    last_sent: Option<Stride>,
    last_leg: Option<Leg>,
    pub(crate) trail: Option<Box<Trail>>,
}

impl Rover {
    pub(crate) fn new(home: Home, setup: ModelId, hz: f64, spot: Position, traced: bool) -> Self {
        Self {
            period: 1.0 / hz,
            object: Object::new(Profile::new(home.id, Kind::Player, State::WALKER), setup),
            speed: 0.0,
            leaves_at: 0.0,
            jumps_at: 0.0,
            steering: Steering::default(),
            body: Body::at(spot),
            brushing: false,
            jumping: false,
            halts: 0,
            in_flight: 0,
            stale: 0,
            sound: false,
            now: 0.0,
            recoiled_ms: 0,
            reporter: None,
            last_sent: None,
            last_leg: None,
            trail: traced.then(|| Box::new(Trail::new(home.haunt.setting))),
            home,
        }
    }

    /// Makes it a player that reports as a game client does, and stays for the whole run.
    pub(crate) fn reporting(self, conduct: Option<Conduct>) -> Self {
        let reporter = conduct.map(|conduct| Box::new(Reporter::new(conduct)));
        Self { reporter, ..self }
    }

    pub(super) fn judged_player(&self) -> Option<ObjectId> {
        self.reporter.as_ref()?.player
    }

    pub(crate) fn period(&self) -> f64 {
        self.period
    }

    /// Those who are there at the start are already part of the way through their lives.
    pub(super) fn enter(&mut self, out: &mut Outbox, tally: &mut Tally) -> f64 {
        self.arrive(0.0, self.body.position, out, tally);
        self.leaves_at *= self.home.dice.random::<f64>();
        self.jumps_at *= self.home.dice.random_range(0.01..1.0);
        self.period * self.home.dice.random::<f64>()
    }

    fn arrive(&mut self, now: f64, spot: Position, out: &mut Outbox, tally: &mut Tally) {
        let (id, dice) = (self.home.id, &mut self.home.dice);
        let player = Profile::new(id, Kind::Player, State::WALKER);
        (self.object.profile, self.speed, self.jumps_at) =
            if self.reporter.is_some() || dice.random_bool(PLAYERS) {
                (player, dice.random_range(PLAYER_SPEED), now + dice.random_range(JUMP_EVERY))
            } else {
                let scale = dice.random_range(CREATURE_SCALE);
                let creature = Profile { kind: Kind::Creature, scale, ..player };
                (creature, dice.random_range(CREATURE_SPEED), f64::INFINITY)
            };
        self.leaves_at = now + dice.random_range(LIFETIME);
        if let Some(reporter) = &mut self.reporter {
            (**reporter, self.leaves_at) = (Reporter::new(reporter.conduct), f64::MAX);
            tally.counts.cheats += u64::from(reporter.conduct != Conduct::Honest);
        }
        (self.body, self.steering) = (Body::at(spot), Steering::default());
        (self.stale, self.halts, self.sound, self.last_leg) = (self.in_flight, 0, false, None);

        let spawn = Spawn { object: self.object.clone(), at: self.body };
        out.push(&self.home, Purpose::Chore, Command::from(spawn).to_proto());
        let place = Command::Place { id, placement: Box::new(Placement::near(spot)) };
        out.push(&self.home, Purpose::Place, place.to_proto());
        self.in_flight += 1;
        tally.counts.spawned += 1;
    }

    #[cold]
    fn make_way(&mut self, now: f64, out: &mut Outbox, tally: &mut Tally) {
        for id in [self.home.id].into_iter().chain(self.judged_player()) {
            out.push(&self.home, Purpose::Chore, removal(id));
        }
        let id = self.home.id.0;
        self.home.id = ObjectId(id & !LIVES | id.wrapping_add(LIFE) & LIVES);
        if let Some(trail) = &mut self.trail {
            trail.ended = true;
        }
        let spot = self.home.any_spot();
        self.arrive(now, spot, out, tally);
    }

    #[inline]
    pub(super) fn act(&mut self, now: f64, out: &mut Outbox, tally: &mut Tally) -> f64 {
        if now >= self.leaves_at {
            self.make_way(now, out, tally);
        }
        let stride = self.next_stride(now, tally);
        let purpose = match stride {
            Stride::Walk { .. } => Purpose::Walk,
            Stride::Fall { .. } => Purpose::Fall,
        };
        out.push(&self.home, purpose, stride.command(self.home.id));
        if let Some(reporter) = self.reporter.as_mut().filter(|_| self.sound) {
            let (object, body, speed) = (&self.object, &self.body, self.speed);
            let (turned_at, jump) = (self.steering.since, stride.launch());
            let play = Play { object, body, speed, spring: TAKE_OFF.end, turned_at, jump };
            reporter.act(now, &play, &mut self.home, out);
        }
        (self.now, self.last_sent) = (now, Some(stride));
        self.in_flight += 1;
        now + self.period
    }

    #[inline]
    fn next_stride(&mut self, now: f64, tally: &mut Tally) -> Stride {
        let dt = (self.period as f32).min(MAX_QUANTUM);
        let fell_last = matches!(self.last_sent, Some(Stride::Fall { .. }));
        // One that is judged never guesses where it is, since it might walk on air.
        let is_judged = self.reporter.is_some();
        let unsure = self.in_flight > 0 && (self.jumping || is_judged);
        let perched = self.halts >= PERCHED && fell_last && !is_judged;
        if !perched && (unsure || !self.body.on_walkable()) {
            return Stride::Fall { dt, launch: None };
        }
        self.steering.steer(now, self.home.haunt.local(&self.body.position), &mut self.home);
        if now >= self.jumps_at && self.body.on_walkable() {
            self.jumps_at = now + self.home.dice.random_range(JUMP_EVERY);
            self.jumping = true;
            tally.counts.jumps += 1;
            let up = self.home.dice.random_range(TAKE_OFF);
            return Stride::Fall {
                dt,
                launch: Some((self.steering.ahead * self.speed).with_z(up)),
            };
        }
        let lead = (self.in_flight + 1).min(MOST_LEAD) as f32;
        let by = self.steering.ahead * (self.stride_length() * lead).min(LONGEST_STRIDE);
        let to = Position { rotation: self.steering.facing, ..self.body.position.offset(by) };
        Stride::Walk { to, halt: self.body.velocity != Vec3::ZERO }
    }

    fn stride_length(&self) -> f32 {
        (self.speed * self.period as f32).min(LONGEST_STRIDE)
    }

    #[inline]
    pub(super) fn hear(&mut self, ticket: Ticket, reply: &pb::Reply, tally: &mut Tally) {
        match (ticket.purpose, &mut self.reporter) {
            (Purpose::Report, Some(reporter)) => return reporter.hear(reply, tally),
            (Purpose::Walk | Purpose::Fall | Purpose::Place, _) => {}
            _ => return,
        }
        self.in_flight = self.in_flight.saturating_sub(1);
        if self.stale > 0 {
            self.stale -= 1;
            return;
        }
        let Some(Answer::Resolution(resolution)) = &reply.answer else {
            return self.recoil(ticket, None, tally);
        };
        match resolution.to_domain() {
            Ok(result) if ticket.purpose == Purpose::Place => self.settle(&result),
            Ok(result) => self.follow(ticket, result, tally),
            Err(fault) => self.escape(format!("the server's answer is no place: {fault}"), tally),
        }
    }

    /// One that finds no room, as in a crowd, gives its place to another.
    fn settle(&mut self, placed: &Resolution) {
        (self.body, self.sound) = (placed.body, placed.outcome == Outcome::Ok);
        if !self.sound {
            self.leaves_at = 0.0;
        }
    }

    #[inline]
    fn follow(&mut self, ticket: Ticket, result: Resolution, tally: &mut Tally) {
        let from = std::mem::replace(&mut self.body, result.body);
        let (was, is) = (from.position, result.body.position);
        let moved = was.displacement_to(&is);
        self.halts = if moved.length_squared() < FREE * FREE { self.halts + 1 } else { 0 };
        self.jumping &= ticket.purpose != Purpose::Fall;
        if let Some(hit) = result.hit {
            self.brushing = matches!(hit, Surface::Object(_) | Surface::Barrier { .. });
        }
        let hindered = result.hit.is_some() || result.outcome != Outcome::Ok || moved == Vec3::ZERO;
        if ticket.purpose == Purpose::Walk
            && hindered
            && moved.length() < self.stride_length() / 2.0
        {
            self.recoil(ticket, result.collision_normal, tally);
        }
        tally.counts.entries += u64::from(is.cell.is_room() && !was.cell.is_room());
        tally.counts.crossings += u64::from(is.cell.landblock() != was.cell.landblock());
        if let Some(trail) = &mut self.trail {
            trail.pass(is);
        }

        let lost = result.outcome == Outcome::NoCell;
        if moved != Vec3::ZERO || lost {
            // With later moves in flight this one's stride is forgotten.
            let sent = self.last_sent.filter(|_| self.in_flight == 0);
            self.last_leg = sent.map(|stride| Leg { from, stride, result });
        }
        if lost {
            self.escape("its move would have ended in no cell".into(), tally);
        } else if is_astray(&is) {
            self.escape("it is not in the cell that the server names".into(), tally);
        }
    }

    fn recoil(&mut self, ticket: Ticket, normal: Option<Vec3>, tally: &mut Tally) {
        if ticket.due_ms >= self.recoiled_ms {
            self.recoiled_ms = (self.now * 1000.0) as u64 + 1;
            self.steering.recoil(self.now, normal, &mut self.home);
            tally.counts.turns += 1;
        }
    }

    #[cold]
    fn escape(&mut self, why: String, tally: &mut Tally) {
        if let Some(subject) = self.subject() {
            self.convict(subject.id(), subject.finding(Trouble::Escaped, why), tally);
        }
        self.leaves_at = 0.0;
    }

    /// What there is to examine, unless it is arriving or has already been found in trouble.
    pub(super) fn subject(&self) -> Option<Subject> {
        let sliding_normal = self.body.sliding_normal.filter(|_| !self.brushing);
        self.sound.then(|| Subject {
            object: self.object.clone(),
            body: Body { sliding_normal, ..self.body },
            last_leg: self.last_leg.clone(),
            halted: self.halts > 0,
            evidence: Vec::new(),
        })
    }

    /// Counts a finding about the mover `id` once, and has another take its place.
    pub(super) fn convict(&mut self, id: ObjectId, finding: Finding, tally: &mut Tally) {
        if id != self.home.id {
            tally.found(finding);
        } else if std::mem::take(&mut self.sound) {
            self.leaves_at = 0.0;
            tally.found(finding);
        }
    }
}
