//! A creature that the server moves by itself. It is sent from spot to spot, and looked in on.

use footfall_engine::host::{Command, Object, Spawn};
use footfall_physics::{Body, Kind, ModelId, Placement, Position, Profile, State};
use footfall_wire::pb::command::Action;
use footfall_wire::pb::reply::Answer;
use footfall_wire::{ToDomain, ToProto, pb};
use rand::RngExt;

use super::{ActorBase, Outbox, Purpose};
use crate::audit::LEAST_MOVE;
use crate::finding::{AuditFinding, MoverSnapshot};
use crate::measurements::Measurements;

/// Seconds between looks at where it is.
const LOOK_EVERY: f64 = 1.0;
/// After standing still for this many looks, short of its goal, it is sent elsewhere.
const MOST_HALTS: u32 = 10;
/// Metres from its goal at which it has arrived, as the server has it.
const ARRIVAL_RADIUS: f32 = 0.5;
/// Its goal is the nearest of this many spots, picked at random: some tens of metres off.
const CHOICES: usize = 8;

pub(crate) struct OrderedWalker {
    pub(super) base: ActorBase,
    object: Object,
    body: Body,
    goal: Option<Position>,
    /// Looks in a row at which it had not moved.
    halts: u32,
    /// Whether nothing has been found wrong with it.
    is_healthy: bool,
}

impl OrderedWalker {
    pub(crate) fn new(base: ActorBase, setup: ModelId, spot: Position) -> Self {
        let object = Object::new(Profile::new(base.id, Kind::Creature, State::WALKER), setup);
        Self { base, object, body: Body::at(spot), goal: None, halts: 0, is_healthy: true }
    }

    pub(super) fn register(&mut self, out: &mut Outbox) -> f64 {
        let spawn = Spawn { object: self.object.clone(), at: self.body };
        let placement = Box::new(Placement::near(self.body.position));
        for command in [spawn.into(), Command::Place { id: self.base.id, placement }] {
            out.push(&self.base, Purpose::Other, command.to_proto());
        }
        LOOK_EVERY * self.base.rng.random::<f64>()
    }

    pub(super) fn act(&mut self, now: f64, out: &mut Outbox, measured: &mut Measurements) -> f64 {
        if self.goal.is_none() {
            let here = self.body.position;
            let distance = |spot: &Position| here.displacement_to(spot).length() as u32;
            let spots = (0..CHOICES).map(|_| self.base.any_spot());
            self.goal = spots.filter(|spot| distance(spot) > 1).min_by_key(distance);
            if let Some(goal) = self.goal {
                let walk = pb::Walk { to: Some(goal.to_proto()), speed: 0.0 };
                let order =
                    pb::Order { id: self.base.id.0, what: Some(pb::order::What::Walk(walk)) };
                out.push(&self.base, Purpose::Other, Action::Order(Box::new(order)));
                measured.counts.walks += 1;
            }
        }
        out.push(&self.base, Purpose::Look, Command::Get(self.base.id).to_proto());
        now + LOOK_EVERY
    }

    pub(super) fn handle_reply(&mut self, reply: &pb::Reply, measured: &mut Measurements) {
        let Some(Answer::Registered(seen)) = &reply.answer else { return };
        let Ok(seen) = seen.to_domain() else {
            return measured.error("unexpected", 1, "a walker's place cannot be read");
        };
        let (was, is) = (self.body.position, seen.body.position);
        self.body = seen.body;
        self.halts =
            if was.displacement_to(&is).length() < LEAST_MOVE { self.halts + 1 } else { 0 };
        let Some(goal) = self.goal else { return };
        if is.displacement_to(&goal).length() <= ARRIVAL_RADIUS {
            measured.counts.walks_arrived += 1;
        } else if self.halts >= MOST_HALTS {
            measured.counts.walks_abandoned += 1;
        } else {
            return;
        }
        (self.goal, self.halts) = (None, 0);
    }

    pub(super) fn snapshot(&self) -> Option<MoverSnapshot> {
        self.is_healthy.then(|| MoverSnapshot {
            object: self.object.clone(),
            body: Body { sliding_normal: None, ..self.body },
            last_answered: None,
            halted: self.halts > 0,
            evidence: Vec::new(),
        })
    }

    pub(super) fn record_finding(&mut self, finding: AuditFinding, measured: &mut Measurements) {
        if std::mem::take(&mut self.is_healthy) {
            measured.found(finding);
        }
    }
}
