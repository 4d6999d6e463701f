//! A creature that the server moves by itself. It is sent from spot to spot, and looked in on.

use footfall_engine::host::{Command, Object, Spawn};
use footfall_physics::{Body, Kind, ModelId, Placement, Position, Profile, State};
use footfall_wire::pb::command::Action;
use footfall_wire::pb::reply::Answer;
use footfall_wire::{ToDomain, ToProto, pb};
use rand::RngExt;

use super::{Home, Outbox, Purpose};
use crate::audit::FREE;
use crate::finding::{Finding, Subject};
use crate::tally::Tally;

/// Seconds between looks at where it is.
const LOOK_EVERY: f64 = 1.0;
/// After standing still for this many looks, short of its goal, it is sent elsewhere.
const PATIENCE: u32 = 10;
/// Metres from its goal at which it has arrived, as the server has it.
const THERE: f32 = 0.5;
/// Its goal is the nearest of this many spots, picked at random: some tens of metres off.
const CHOICES: usize = 8;

pub(crate) struct Walker {
    pub(super) home: Home,
    object: Object,
    body: Body,
    goal: Option<Position>,
    /// Looks in a row at which it had not moved.
    halts: u32,
    /// Whether nothing has been found wrong with it.
    sound: bool,
}

impl Walker {
    pub(crate) fn new(home: Home, setup: ModelId, spot: Position) -> Self {
        let object = Object::new(Profile::new(home.id, Kind::Creature, State::WALKER), setup);
        Self { home, object, body: Body::at(spot), goal: None, halts: 0, sound: true }
    }

    pub(super) fn enter(&mut self, out: &mut Outbox) -> f64 {
        let spawn = Spawn { object: self.object.clone(), at: self.body };
        let placement = Box::new(Placement::near(self.body.position));
        for command in [spawn.into(), Command::Place { id: self.home.id, placement }] {
            out.push(&self.home, Purpose::Chore, command.to_proto());
        }
        LOOK_EVERY * self.home.dice.random::<f64>()
    }

    pub(super) fn act(&mut self, now: f64, out: &mut Outbox, tally: &mut Tally) -> f64 {
        if self.goal.is_none() {
            let here = self.body.position;
            let distance = |spot: &Position| here.displacement_to(spot).length() as u32;
            let spots = (0..CHOICES).map(|_| self.home.any_spot());
            self.goal = spots.filter(|spot| distance(spot) > 1).min_by_key(distance);
            if let Some(goal) = self.goal {
                let walk = pb::Walk { to: Some(goal.to_proto()), speed: 0.0 };
                let order =
                    pb::Order { id: self.home.id.0, what: Some(pb::order::What::Walk(walk)) };
                out.push(&self.home, Purpose::Chore, Action::Order(Box::new(order)));
                tally.counts.walks += 1;
            }
        }
        out.push(&self.home, Purpose::Look, Command::Get(self.home.id).to_proto());
        now + LOOK_EVERY
    }

    pub(super) fn hear(&mut self, reply: &pb::Reply, tally: &mut Tally) {
        let Some(Answer::Registered(seen)) = &reply.answer else { return };
        let Ok(seen) = seen.to_domain() else {
            return tally.error("unexpected", 1, "a walker's place cannot be read");
        };
        let (was, is) = (self.body.position, seen.body.position);
        self.body = seen.body;
        self.halts = if was.displacement_to(&is).length() < FREE { self.halts + 1 } else { 0 };
        let Some(goal) = self.goal else { return };
        if is.displacement_to(&goal).length() <= THERE {
            tally.counts.walks_arrived += 1;
        } else if self.halts >= PATIENCE {
            tally.counts.walks_abandoned += 1;
        } else {
            return;
        }
        (self.goal, self.halts) = (None, 0);
    }

    pub(super) fn subject(&self) -> Option<Subject> {
        self.sound.then(|| Subject {
            object: self.object.clone(),
            body: Body { sliding_normal: None, ..self.body },
            last_leg: None,
            halted: self.halts > 0,
            evidence: Vec::new(),
        })
    }

    pub(super) fn convict(&mut self, finding: Finding, tally: &mut Tally) {
        if std::mem::take(&mut self.sound) {
            tally.found(finding);
        }
    }
}
