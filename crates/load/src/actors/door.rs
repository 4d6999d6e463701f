//! A door that opens and closes by itself.

use std::ops::Range;

use footfall_engine::host::{Command, Doorway, Object, Spawn, Update};
use footfall_physics::{Body, Kind, ModelId, Position, Profile, State};
use footfall_wire::ToProto;
use rand::RngExt;

use super::{ActorBase, Outbox, Purpose};
use crate::measurements::Measurements;

/// The width of the game's common door at scale 1, in metres.
const WIDTH: f32 = 1.925;
/// Seconds for which it stays open, and closed.
const OPEN_FOR: Range<f64> = 6.0..16.0;
const CLOSED_FOR: Range<f64> = 2.0..8.0;

pub(crate) struct SimulatedDoor {
    pub(super) base: ActorBase,
    object: Object,
    at: Position,
}

impl SimulatedDoor {
    pub(crate) fn new(mut base: ActorBase, doorway: &Doorway, setup: ModelId) -> Self {
        let mut state = State::REPORT_COLLISIONS | State::HAS_PHYSICS_BSP;
        state.set(State::ETHEREAL, base.rng.random_bool(0.7));
        let profile = Profile::new(base.id, Kind::Door, state);
        let object = Object::new(Profile { scale: doorway.width / WIDTH, ..profile }, setup);
        Self { base, object, at: doorway.at }
    }

    pub(super) fn register(&mut self, out: &mut Outbox) -> f64 {
        let spawn = Spawn { object: self.object.clone(), at: Body::at(self.at) };
        out.push(&self.base, Purpose::Other, Command::from(spawn).to_proto());
        self.pause() * self.base.rng.random::<f64>()
    }

    pub(super) fn act(&mut self, now: f64, out: &mut Outbox, measured: &mut Measurements) -> f64 {
        self.object.profile.state.toggle(State::ETHEREAL);
        let state = Some(self.object.profile.state);
        let update = Update { id: self.base.id, state, ..Update::default() };
        out.push(&self.base, Purpose::Other, Command::from(update).to_proto());
        measured.counts.door_swings += 1;
        now + self.pause()
    }

    fn pause(&mut self) -> f64 {
        let is_open = self.object.profile.state.contains(State::ETHEREAL);
        self.base.rng.random_range(if is_open { OPEN_FOR } else { CLOSED_FOR })
    }
}
