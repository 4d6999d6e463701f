//! A client, its link, and a game server that obeys the judge.

use std::collections::VecDeque;

use footfall_builder::models;
use footfall_engine::host::{
    Command, Judgement, Keys, Object, PlayerLimits, Report, Spawn, Teleport, Update,
};
use footfall_physics::{ObjectId, Position};

use super::client::{Client, Message};
use crate::test_world::{PLAYER, TestWorld};

/// Seconds between a client's acknowledgements.
const HEARTBEAT: f64 = 2.0;

pub(crate) struct Game {
    pub(crate) world: TestWorld,
    pub(crate) client: Client,
    /// Seconds in one of the client's frames.
    pub(crate) frame: f32,
    /// Seconds that a message takes, either way.
    pub(crate) delay: f64,
    /// Whether the game server says how long the client was silent.
    pub(crate) tells_silence: bool,
    /// Nothing arrives before this time.
    stalled_until: f64,
    /// What is on its way, and when it arrives. A packet may hold no report.
    packets: VecDeque<(f64, Option<Report>)>,
    messages: VecDeque<(f64, Message)>,
    last_sent: f64,
    last_heard: f64,
    /// When the last silence ended, and its seconds.
    silence: (f64, f64),
    stamps: (u16, u16),
    /// The player counts as charging until then, and on the next report.
    charging_until: f64,
    last_report: f64,
    /// Until then the server cannot reach footfall, and lets every report through.
    away_until: Option<f64>,
    /// Where the server has the player.
    pub(crate) position: Position,
    /// Every report, when it arrived, and what came of it.
    pub(crate) log: Vec<(f64, Report, Judgement)>,
}

impl Game {
    /// Every check is enforced, and `objects` have been there for a minute. The client knows of none.
    pub(crate) fn new(
        world: TestWorld,
        objects: &[Spawn],
        (start, scale): (Position, f32),
        limits: PlayerLimits,
    ) -> Self {
        let mut world = world.enforcing();
        objects.iter().for_each(|object| drop(world.run(object.clone())));
        world.run(Command::MIRRORED);
        world.time = 60.0;
        let client = Client::new(world.session.world().atlas().clone(), start, scale, limits);
        let object = Some(Box::new(Object::new(client.profile, models::HUMAN)));
        world.run(Command::Teleport {
            id: PLAYER,
            teleport: Teleport::to(start),
            object,
            identity: None,
        });
        world.run(Command::SetLimits { id: PLAYER, limits });
        let now = world.time;
        Self {
            world,
            client,
            frame: 1.0 / 30.0,
            delay: 0.3,
            tells_silence: false,
            stalled_until: 0.0,
            packets: VecDeque::new(),
            messages: [(now, Message::Teleport { to: start, stamp: 0, loading: 0.0 })].into(),
            last_sent: now,
            last_heard: now,
            silence: (now, 0.0),
            stamps: (0, 0),
            charging_until: 0.0,
            last_report: now,
            away_until: None,
            position: start,
            log: Vec::new(),
        }
    }

    pub(crate) fn play(&mut self, seconds: f32, keys: Keys) {
        for _ in 0..(seconds / self.frame).ceil() as u32 {
            self.pass(self.frame, keys);
        }
    }

    /// One frame of this length.
    pub(crate) fn pass(&mut self, seconds: f32, keys: Keys) {
        self.upload();
        while let Some((_, message)) = self.messages.pop_front_if(|next| next.0 <= self.world.time)
        {
            self.client.receive(message);
        }
        self.upload();
        let end = self.world.time + f64::from(seconds);
        while let Some((arrival, report)) = self.packets.pop_front_if(|next| next.0 <= end) {
            self.world.time = arrival.max(self.world.time);
            self.serve(report);
        }
        self.world.time = end;
        self.client.frame(seconds, keys);
    }

    fn arrival(&self) -> f64 {
        self.world.time.max(self.stalled_until) + self.delay
    }

    fn upload(&mut self) {
        let (now, arrival) = (self.world.time, self.arrival());
        let beats = now >= self.last_sent + HEARTBEAT && !self.client.is_loading();
        for report in self.client.outbox.drain(..).map(Some).chain(beats.then_some(None)) {
            self.packets.push_back((arrival, report));
            self.last_sent = now;
        }
    }

    /// Holds up every message, either way, unless the link has hardly got over the last time.
    pub(crate) fn stall(&mut self, seconds: f64) -> bool {
        let is_new = self.stalled_until + 2.0 * HEARTBEAT < self.world.time;
        if is_new {
            self.stalled_until = self.world.time + seconds;
        }
        is_new
    }

    fn tell(&mut self, message: Message) {
        self.messages.push_back((self.arrival(), message));
    }

    fn serve(&mut self, report: Option<Report>) {
        let now = self.world.time;
        let gap = now - std::mem::replace(&mut self.last_heard, now);
        if now > self.silence.0 + 0.5 || gap > self.silence.1 {
            self.silence = (now, gap);
        }
        let Some(mut report) = report else { return };
        report.silence = self.tells_silence.then_some(self.silence.1 as f32);
        report.charging = std::mem::replace(&mut self.last_report, now) < self.charging_until;
        if self.away_until.take_if(|until| *until <= now).is_some() {
            let teleport = Teleport { resume: true, ..self.teleport_to(self.position) };
            self.world.run(Command::Teleport {
                id: PLAYER,
                teleport,
                object: None.map(Box::new),
                identity: None,
            });
        }
        if self.away_until.is_some() {
            if report.teleport_stamp == self.stamps.0 {
                self.position = report.at;
            }
            return;
        }
        let judgement = self.world.report(0.0, report);
        if !judgement.discard {
            self.position = report.at;
        }
        if let Some(to) = judgement.correction {
            self.stamps.1 += 1;
            self.tell(Message::Correction { to, stamp: self.stamps.1 });
        }
        self.log.push((now, report, judgement));
    }

    /// Every judgement that has corrected the player.
    pub(crate) fn corrections(&self) -> Vec<&Judgement> {
        self.log.iter().map(|entry| &entry.2).filter(|it| it.correction.is_some()).collect()
    }

    /// Spawns an object, or changes one.
    pub(crate) fn set_object(&mut self, spawn: Spawn) {
        self.world.run(Command::Spawn { spawn: Box::new(spawn.clone()), replace: true });
        self.tell(Message::Object(spawn.object.profile.id, Some(spawn)));
    }

    pub(crate) fn remove_object(&mut self, id: ObjectId) {
        self.world.run(Command::Remove(id));
        self.tell(Message::Object(id, None));
    }

    pub(crate) fn set_body(&mut self, scale: f32, limits: PlayerLimits) {
        self.world.run(Update { id: PLAYER, scale: Some(scale), ..Update::default() });
        self.world.run(Command::SetLimits { id: PLAYER, limits });
        self.tell(Message::Scale(scale));
        self.tell(Message::Limits(limits));
    }

    pub(crate) fn teleport(&mut self, to: Position, loading: f32) {
        self.stamps.0 += 1;
        let teleport = self.teleport_to(to);
        self.world.run(Command::Teleport {
            id: PLAYER,
            teleport,
            object: None.map(Box::new),
            identity: None,
        });
        self.tell(Message::Teleport { to, stamp: self.stamps.0, loading });
        self.position = to;
    }

    fn teleport_to(&self, to: Position) -> Teleport {
        Teleport {
            teleport_stamp: self.stamps.0,
            force_stamp: Some(self.stamps.1),
            ..Teleport::to(to)
        }
    }

    /// The server lets reports through unjudged for so long, and then resumes the player.
    pub(crate) fn lose_footfall(&mut self, seconds: f64) {
        self.away_until = Some(self.world.time + seconds);
    }

    /// The player swings at a target, and the server flags its reports for a second.
    pub(crate) fn swing_at(&mut self, target: ObjectId) {
        self.charging_until = self.world.time + 1.0;
        self.tell(Message::Stick(target));
    }
}
