//! Those who send commands: movers and doors.

mod door;
mod outbox;
mod rover;
mod steering;
mod stride;
mod trail;

use std::sync::Arc;

use footfall_physics::{ObjectId, Position};
use footfall_wire::pb;
use footfall_wire::pb::command::Action;
use rand::RngExt;

pub(crate) use self::door::Door;
pub(crate) use self::outbox::{Outbox, Purpose, Ticket};
pub(crate) use self::rover::Rover;
pub(crate) use self::stride::Leg;
pub(crate) use self::trail::Trail;
use crate::haunt::Haunt;
use crate::tally::Tally;

/// Small, quick, and the same on every platform.
pub(crate) type Dice = rand::rngs::Xoshiro128PlusPlus;

/// What every actor has.
pub(crate) struct Home {
    pub(crate) id: ObjectId,
    pub(crate) instance: u64,
    pub(crate) haunt: Arc<Haunt>,
    /// Its own, so that what it decides does not depend on the others.
    pub(crate) dice: Dice,
}

impl Home {
    fn any_spot(&mut self) -> Position {
        let spots = &self.haunt.locale.spots;
        spots[self.dice.random_range(0..spots.len())]
    }

    fn removal(&self) -> Action {
        Action::Remove(pb::Remove { id: self.id.0 })
    }
}

pub(crate) enum Actor {
    Rover(Box<Rover>),
    Door(Box<Door>),
}

impl Actor {
    /// Registers it. Returns the second at which it first acts.
    pub(crate) fn enter(&mut self, out: &mut Outbox, tally: &mut Tally) -> f64 {
        match self {
            Self::Rover(rover) => rover.enter(out, tally),
            Self::Door(door) => door.enter(out),
        }
    }

    /// Sends what is due at second `now`. Returns the second at which it next acts.
    #[inline]
    pub(crate) fn act(&mut self, now: f64, out: &mut Outbox, tally: &mut Tally) -> f64 {
        match self {
            Self::Rover(rover) => rover.act(now, out, tally),
            Self::Door(door) => door.act(now, out, tally),
        }
    }

    /// Takes in the reply to one of its commands.
    #[inline]
    pub(crate) fn hear(&mut self, ticket: Ticket, reply: &pb::Reply, tally: &mut Tally) {
        if let Self::Rover(rover) = self {
            rover.hear(ticket, reply, tally);
        }
    }

    pub(crate) fn rover(&mut self) -> Option<&mut Rover> {
        match self {
            Self::Rover(rover) => Some(rover),
            Self::Door(_) => None,
        }
    }

    /// The command that takes it out of the world.
    pub(crate) fn removal(&self) -> pb::Command {
        let home = match self {
            Self::Rover(rover) => &rover.home,
            Self::Door(door) => &door.home,
        };
        pb::Command { instance: home.instance, action: Some(home.removal()), ..Default::default() }
    }
}
