//! A game client: it moves its own body in its own copy of the world, and reports when the retail
//! client does.

use std::collections::BTreeMap;
use std::sync::Arc;

use footfall_builder::models;
use footfall_engine::host::{Keys, PlayerLimits, Report, ReportKind, Spawn};
use footfall_physics::{
    Actor, Atlas, Body, Kind, Model, ObjectId, Outcome, Placement, Plane, Position, Profile,
    Rotation, State, Vec3,
};

use crate::private_scene::PrivateScene;
use crate::test_world::PLAYER;

/// Seconds. Physics waits for the least, moves by the most at a time, and drops a longer gap.
const LEAST_QUANTUM: f32 = 1.0 / 30.0;
const MOST_QUANTUM: f32 = 0.2;
const LONGEST_GAP: f32 = 2.0;
/// Radians a second.
const TURNING: f32 = 2.25;

/// What the game server tells a client.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "few are on their way at once")]
pub(crate) enum Message {
    /// An object is as this says, or has gone.
    Object(ObjectId, Option<Spawn>),
    Limits(PlayerLimits),
    Scale(f32),
    /// The client spends `loading` seconds at the destination before it places itself.
    Teleport {
        to: Position,
        stamp: u16,
        loading: f32,
    },
    Correction {
        to: Position,
        stamp: u16,
    },
    /// For a second, it is drawn to this object.
    Stick(ObjectId),
}

pub(crate) struct Client {
    scene: PrivateScene,
    objects: BTreeMap<ObjectId, Spawn>,
    /// Doors that stay open while the player is in them.
    closing: Vec<Spawn>,
    model: Arc<Model>,
    pub(crate) profile: Profile,
    pub(crate) limits: PlayerLimits,
    pub(crate) body: Body,
    stamps: (u16, u16),
    keys: Keys,
    /// The target, and the seconds left.
    sticking: Option<(ObjectId, f32)>,
    /// The seconds left, and where it was before.
    loading: Option<(f32, Body)>,
    /// Seconds that physics has yet to catch up.
    unspent: f32,
    /// Seconds since the last position or move state.
    timer: f32,
    /// The last position that it has sent as one, and the ground there.
    sent: (Position, Option<Plane>),
    pub(crate) outbox: Vec<Report>,
}

impl Client {
    pub(crate) fn new(atlas: Arc<Atlas>, at: Position, scale: f32, limits: PlayerLimits) -> Self {
        Self {
            model: atlas.model(models::HUMAN, None).unwrap(),
            scene: PrivateScene::new(atlas),
            objects: BTreeMap::new(),
            closing: Vec::new(),
            profile: Profile { scale, ..Profile::new(PLAYER, Kind::Player, State::WALKER) },
            limits,
            body: Body::at(at),
            stamps: (0, 0),
            keys: Keys::empty(),
            sticking: None,
            loading: None,
            unspent: 0.0,
            timer: 0.0,
            sent: (at, None),
            outbox: Vec::new(),
        }
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    pub(crate) fn receive(&mut self, message: Message) {
        match message {
            Message::Object(id, object) => {
                self.closing.retain(|door| door.object.profile.id != id);
                match object {
                    Some(door) if self.holds_open(&door) => return self.closing.push(door),
                    Some(object) => self.objects.insert(id, object),
                    None => self.objects.remove(&id),
                };
                self.scene.furnish(self.objects.values());
            }
            Message::Limits(limits) => self.limits = limits,
            Message::Scale(scale) => self.profile.scale = scale,
            Message::Teleport { to, stamp, loading } => {
                self.finish_loading();
                let before = self.body;
                (self.body, self.stamps.0) = (Body::at(to), stamp);
                (self.loading, self.sticking) = (Some((loading, before)), None);
                for kind in [ReportKind::MoveState, ReportKind::Position] {
                    self.send(Report { contact: true, ..self.report(kind) });
                }
            }
            Message::Correction { to, stamp } => {
                let (velocity, rotation) = (self.body.velocity, self.body.position.rotation);
                let placed = self.place(Position { rotation, ..to }).unwrap_or(self.body);
                (self.body, self.stamps.1) = (Body { velocity, ..placed }, stamp);
                if self.body.on_walkable() {
                    self.send(self.report(ReportKind::Position));
                }
            }
            Message::Stick(target) => self.sticking = Some((target, 1.0)),
        }
    }

    fn holds_open(&mut self, door: &Spawn) -> bool {
        let (obstacle, profile) = (self.scene.obstacle(door), door.object.profile);
        let (actor, at) =
            (Actor { profile: &self.profile, model: &self.model }, self.body.position);
        profile.kind == Kind::Door
            && !profile.state.contains(State::ETHEREAL)
            && at.displacement_to(obstacle.position()).length() < 10.0
            && self.scene.ask(|pipeline| pipeline.overlaps(actor, &at, &obstacle))
    }

    fn place(&mut self, to: Position) -> Option<Body> {
        let actor = Actor { profile: &self.profile, model: &self.model };
        let placed =
            self.scene.ask(|pipeline| pipeline.place(actor, &Body::at(to), &Placement::near(to)));
        (placed.outcome == Outcome::Ok).then_some(placed.body)
    }

    /// If nothing fits at its destination, it stays where it was.
    fn finish_loading(&mut self) {
        if let Some((_, before)) = self.loading.take() {
            let stayed = Body { velocity: Vec3::ZERO, ..before };
            self.body = self.place(self.body.position).unwrap_or(stayed);
        }
    }

    /// Turns by the mouse, which sends nothing.
    pub(crate) fn face(&mut self, heading: f32) {
        self.body.position.rotation = Rotation::from_heading(heading);
    }

    /// Jumps with this share of its full power, if it can.
    pub(crate) fn jump(&mut self, power: f32) {
        if self.body.on_walkable() && !self.is_loading() {
            let up = (19.6 * (power * self.limits.jump_height).max(0.35)).sqrt();
            let own = self.take_off().with_z(up);
            let jump = self.report(ReportKind::Jump);
            self.outbox.push(Report { contact: false, jump_velocity: Some(own), ..jump });
            self.body.launch(self.turned(own));
        }
    }

    /// One frame, however long: input, physics, and the test for a report.
    pub(crate) fn frame(&mut self, seconds: f32, keys: Keys) {
        if let Some((left, _)) = &mut self.loading {
            (*left, self.timer) = (*left - seconds, self.timer + seconds);
            if *left > 0.0 {
                return;
            }
        }
        self.finish_loading();
        if std::mem::replace(&mut self.keys, keys) != keys {
            self.send(self.report(ReportKind::MoveState));
        }
        self.unspent =
            Some(self.unspent + seconds).filter(|&gap| gap <= LONGEST_GAP).unwrap_or(0.0);
        while self.unspent >= LEAST_QUANTUM {
            let dt = self.unspent.min(MOST_QUANTUM);
            self.unspent -= dt;
            self.quantum(dt);
        }
        for door in std::mem::take(&mut self.closing) {
            self.receive(Message::Object(door.object.profile.id, Some(door)));
        }

        self.timer += seconds;
        let (at, (last, ground)) = (self.body.position, self.sent);
        let is_news = at.cell != last.cell || self.ground() != ground;
        if self.body.on_walkable() && (is_news || self.timer > 1.0 && at != last) {
            self.send(self.report(ReportKind::Position));
        }
    }

    fn ground(&self) -> Option<Plane> {
        self.body.contact.map(|contact| contact.plane)
    }

    fn quantum(&mut self, dt: f32) {
        let turn =
            f32::from(self.axis(Keys::TURN_RIGHT, Keys::TURN_LEFT)) * TURNING.to_degrees() * dt;
        if turn != 0.0 {
            self.face(self.body.position.rotation.heading() + turn);
        }
        let (pull, mut from) = (self.pull(dt), self.body);
        let stride = if pull.is_some() { Vec3::ZERO } else { self.turned(self.running()) * dt };
        let actor = Actor { profile: &self.profile, model: &self.model };
        if let Some(pull) = pull {
            let to = from.position.offset(pull);
            let pulled = self.scene.ask(|pipeline| pipeline.move_to(actor, &from, &to)).body;
            // The game makes one move of both, so the pull does not give back the ground that a jump has left.
            from.contact = if from.on_walkable() { pulled.contact } else { None };
            from.position = pulled.position;
        } else if from.on_walkable() && stride == Vec3::ZERO && from.velocity == Vec3::ZERO {
            // A body at rest is not swept, so it stays where it is if its support goes.
            return;
        }
        self.body = self.scene.ask(|pipeline| pipeline.drive(actor, &from, stride, dt)).body;
        if from.on_walkable() && !self.body.on_walkable() && stride != Vec3::ZERO {
            self.body.velocity = self.turned(self.take_off());
        }
    }

    /// How far sticking moves it in this quantum.
    fn pull(&mut self, dt: f32) -> Option<Vec3> {
        let (target, left) = self.sticking.take().filter(|&(_, left)| left > 0.0)?;
        self.sticking = Some((target, left - dt));
        let towards =
            self.body.position.displacement_to(&self.objects.get(&target)?.at.position).with_z(0.0);
        let gap = (towards.length() - 1.3).max(0.0);
        Some(
            towards
                .clamp_length_max(gap.min(5.0 * self.limits.run_speed / self.profile.scale * dt)),
        )
    }

    fn axis(&self, plus: Keys, minus: Keys) -> i8 {
        i8::from(self.keys.contains(plus)) - i8::from(self.keys.contains(minus))
    }

    /// In its own axes. Forward and sideways add up on the ground.
    fn running(&self) -> Vec3 {
        let speed = self.limits.run_speed;
        let ahead =
            [-0.65 * 0.78 * speed, 0.0, speed][(self.axis(Keys::FORWARD, Keys::BACK) + 1) as usize];
        let sidestep = (0.39 * speed).min(3.75 * self.profile.scale);
        Vec3::new(f32::from(self.axis(Keys::RIGHT, Keys::LEFT)) * sidestep, ahead, 0.0)
    }

    /// The velocity taken into the air is that of scale 1.
    fn take_off(&self) -> Vec3 {
        self.running().clamp_length_max(self.limits.run_speed) / self.profile.scale
    }

    fn turned(&self, own: Vec3) -> Vec3 {
        let axes = self.body.position.rotation.axes();
        axes.x * own.x + axes.y * own.y + Vec3::Z * own.z
    }

    fn report(&self, kind: ReportKind) -> Report {
        let ((teleport_stamp, force_stamp), contact) = (self.stamps, self.body.on_walkable());
        let keys = (kind == ReportKind::MoveState).then_some(self.keys);
        Report {
            kind,
            contact,
            teleport_stamp,
            force_stamp,
            keys,
            ..Report::standing(self.body.position)
        }
    }

    fn send(&mut self, report: Report) {
        if report.kind == ReportKind::Position {
            self.sent = (report.at, self.ground());
        }
        self.timer = 0.0;
        self.outbox.push(report);
    }
}
