//! A game client: it moves its own body by the retail rules, and reports as the game does.

use std::sync::Arc;

use footfall_builder::models;
use footfall_physics::{
    Actor, Atlas, Body, Kind, MAX_QUANTUM, Model, Obstacle, Pipeline, Placement, Position, Profile,
    Rules, Scratch, Snapshot, State, Unresolved, Vec3, cross,
};
use footfall_world::Spawn;
use footfall_world::players::{PlayerLimits, Report, ReportKind};

use crate::test_world::PLAYER;

/// However fast its frames, a client lets this many seconds gather before it moves anything.
const LEAST_QUANTUM: f32 = 1.0 / 30.0;

/// What the player is holding down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Keys {
    /// Level, and of unit length or zero. The mouse turns it without a report.
    pub(crate) ahead: Vec3,
    pub(crate) strafe: bool,
    pub(crate) jump: bool,
    pub(crate) charge: bool,
}

impl Keys {
    pub(crate) fn running(ahead: Vec3) -> Self {
        Self { ahead, ..Self::default() }
    }
}

pub(crate) struct Client {
    atlas: Arc<Atlas>,
    scene: Snapshot,
    scratch: Scratch,
    model: Arc<Model>,
    pub(crate) profile: Profile,
    pub(crate) limits: PlayerLimits,
    pub(crate) body: Body,
    force_stamp: u16,
    keys: Keys,
    /// Seconds that physics has yet to catch up.
    unspent: f32,
    /// Seconds since the last report, and where that was from.
    silent: (f32, Position),
    pub(crate) outbox: Vec<Report>,
}

impl Client {
    pub(crate) fn new(atlas: Arc<Atlas>, at: Position, scale: f32, limits: PlayerLimits) -> Self {
        let mut client = Self {
            model: atlas.model(models::HUMAN, None).unwrap(),
            atlas,
            scene: Snapshot::default(),
            scratch: Scratch::default(),
            profile: Profile { scale, ..Profile::new(PLAYER, Kind::Player, State::WALKER) },
            limits,
            body: Body::at(at),
            force_stamp: 0,
            keys: Keys::default(),
            unspent: 0.0,
            silent: (0.0, at),
            outbox: Vec::new(),
        };
        client.obey(at, 0);
        client
    }

    fn ask<T>(&mut self, ask: impl Fn(&mut Pipeline, Actor) -> Result<T, Unresolved>) -> T {
        loop {
            let mut pipeline = Pipeline::new(&self.scene, &Rules::RETAIL, &mut self.scratch);
            match ask(&mut pipeline, Actor { profile: &self.profile, model: &self.model }) {
                Err(Unresolved::Needs(id)) => self.scene.load(&self.atlas, id, &Rules::RETAIL),
                answer => return answer.unwrap(),
            }
        }
    }

    /// Makes an object solid to this client. A door blinker never calls it.
    pub(crate) fn see(&mut self, Spawn { object, at }: &Spawn) {
        let model = self.atlas.model(object.setup, None).unwrap();
        let obstacle = Obstacle::new(object.profile, model, at.position);
        let cells: Vec<_> = self.ask(|pipeline, _| {
            pipeline.find_shadow(&obstacle).map(|()| pipeline.cells().collect())
        });
        self.scene.register(&obstacle, &cells, &Rules::RETAIL);
    }

    /// Goes where the server says, and reports at once.
    pub(crate) fn obey(&mut self, to: Position, force_stamp: u16) {
        let (from, placement) = (Body::at(to), Placement::near(to));
        self.body = self.ask(|pipeline, actor| pipeline.place(actor, &from, &placement)).body;
        self.force_stamp = force_stamp;
        self.report(ReportKind::MoveState, None);
    }

    /// One frame, however long. A frozen client catches up in one, and reports only at its end.
    pub(crate) fn frame(&mut self, seconds: f32, keys: Keys) {
        let pressed = |keys: Keys| (keys.ahead == Vec3::ZERO, keys.strafe);
        if pressed(std::mem::replace(&mut self.keys, keys)) != pressed(keys) {
            self.report(ReportKind::MoveState, None);
        }
        if keys.jump && self.body.on_walkable() {
            let velocity = self.take_off().with_z((self.limits.jump_height * 19.6).sqrt());
            self.report(ReportKind::Jump, Some(velocity));
            self.body.launch(velocity);
        }
        let before = self.body;
        self.unspent += seconds;
        if self.unspent >= LEAST_QUANTUM {
            let seconds = std::mem::take(&mut self.unspent);
            let quanta = (seconds / MAX_QUANTUM).ceil();
            (0..quanta as u32).for_each(|_| self.quantum(seconds / quanta));
        }
        self.silent.0 += seconds;

        let plane = |body: &Body| body.contact.filter(|on| on.walkable).map(|on| on.plane.normal);
        let at = self.body.position;
        let is_due = self.silent.0 >= 1.0 && at.origin != self.silent.1.origin;
        let is_news = plane(&before) != plane(&self.body) || before.position.cell != at.cell;
        if self.body.on_walkable() && (is_due || is_news) {
            self.report(ReportKind::Position, None);
        }
    }

    fn quantum(&mut self, dt: f32) {
        let (from, stride) = (self.body, self.running() * dt);
        self.body = self.ask(|pipeline, actor| pipeline.drive(actor, &from, stride, dt)).body;
        if from.on_walkable() && !self.body.on_walkable() && stride != Vec3::ZERO {
            self.body.velocity = self.take_off();
        }
    }

    /// Forward and sideways add up on the ground.
    fn running(&self) -> Vec3 {
        let Keys { ahead, strafe, charge, .. } = self.keys;
        let speed = self.limits.run_speed * if charge { 1.5 } else { 1.0 };
        let sidestep = (0.39 * self.limits.run_speed).min(3.75 * self.profile.scale);
        ahead * speed + cross(ahead, Vec3::Z) * if strafe { sidestep } else { 0.0 }
    }

    /// The velocity taken into the air is that of scale 1.
    fn take_off(&self) -> Vec3 {
        self.running().normalize_or_zero() * self.limits.run_speed / self.profile.scale
    }

    fn report(&mut self, kind: ReportKind, jump_velocity: Option<Vec3>) {
        self.silent = (0.0, self.body.position);
        self.outbox.push(Report {
            kind,
            contact: self.body.on_walkable() && kind != ReportKind::Jump,
            jump_velocity,
            force_stamp: self.force_stamp,
            charging: self.keys.charge,
            binding: false,
            ..Report::standing(self.body.position)
        });
    }
}
