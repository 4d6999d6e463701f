//! A client, a network, and a game server that obeys the judge.

use std::collections::VecDeque;
use std::sync::Arc;

use footfall_builder::{Landscape, models};
use footfall_physics::Position;
use footfall_world::players::{Judgement, Notice, PlayerLimits, Report, Teleport};
use footfall_world::{Object, Spawn};

use crate::client::{Client, Keys};
use crate::test_world::{PLAYER, TestWorld};

pub(crate) struct Game {
    world: TestWorld,
    pub(crate) client: Client,
    /// Seconds in one of the client's frames.
    pub(crate) frame: f32,
    /// Seconds that a message takes, either way.
    pub(crate) delay: f64,
    /// Nothing arrives before this time.
    stalled_until: f64,
    reports: VecDeque<(f64, Report)>,
    orders: VecDeque<(f64, Position, u16)>,
    /// Every position that the server has given the player.
    pub(crate) followed: Vec<Position>,
    /// Every judgement that corrected the player.
    pub(crate) corrections: Vec<Judgement>,
}

impl Game {
    /// Every check is enforced, and `objects` have been there for a minute.
    pub(crate) fn new(
        land: Arc<Landscape>,
        objects: &[Spawn],
        (start, scale): (Position, f32),
        limits: PlayerLimits,
    ) -> Self {
        let mut world = TestWorld::empty(land).enforcing();
        objects.iter().for_each(|object| drop(world.run(object.clone())));
        world.run(Notice::MIRRORED);
        world.time = 60.0;
        let client = Client::new(world.session.world().atlas().clone(), start, scale, limits);
        let object = Some(Object::new(client.profile, models::HUMAN));
        world.run(Notice::Teleport { id: PLAYER, teleport: Teleport::to(start), object });
        world.run(Notice::Limits { id: PLAYER, limits });
        let (reports, orders, followed, corrections) = Default::default();
        let (frame, delay, stalled_until) = (1.0 / 30.0, 0.3, 0.0);
        Self { world, client, frame, delay, stalled_until, reports, orders, followed, corrections }
    }

    pub(crate) fn play(&mut self, seconds: f32, keys: Keys) {
        for _ in 0..(seconds / self.frame).ceil() as u32 {
            self.pass(self.frame, keys);
        }
    }

    /// One frame of this length.
    pub(crate) fn pass(&mut self, seconds: f32, keys: Keys) {
        self.client.frame(seconds, keys);
        self.world.time += f64::from(seconds);
        let now = self.world.time;
        while let Some((_, to, stamp)) = self.orders.pop_front_if(|order| order.0 <= now) {
            self.client.obey(to, stamp);
        }
        let arrival = now.max(self.stalled_until) + self.delay;
        self.reports.extend(self.client.outbox.drain(..).map(|report| (arrival, report)));
        while let Some((arrival, report)) = self.reports.pop_front_if(|report| report.0 <= now) {
            self.world.time = arrival;
            self.serve(report);
        }
        self.world.time = now;
    }

    /// Holds up every message, either way, unless they are held up already.
    pub(crate) fn stall(&mut self, seconds: f64) {
        if self.stalled_until < self.world.time {
            self.stalled_until = self.world.time + seconds;
        }
    }

    fn serve(&mut self, report: Report) {
        let judgement = self.world.report(0.0, report);
        if !judgement.discard {
            self.followed.push(report.at);
        }
        if let Some(to) = judgement.correction {
            self.corrections.push(judgement);
            let arrival = self.world.time.max(self.stalled_until) + self.delay;
            self.orders.push_back((arrival, to, self.corrections.len() as u16));
        }
    }
}
