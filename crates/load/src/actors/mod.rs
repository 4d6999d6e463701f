//! Those who send commands: movers, doors and walkers.

mod door;
mod outbox;
mod reporter;
mod rover;
mod steering;
mod trail;
mod walker;

use std::sync::Arc;

use footfall_physics::{ObjectId, Position};
use footfall_wire::pb;
use footfall_wire::pb::command::Action;
use rand::RngExt;

pub(crate) use self::door::Door;
pub(crate) use self::outbox::{Outbox, Purpose, Ticket};
pub(crate) use self::reporter::Conduct;
pub(crate) use self::rover::Rover;
pub(crate) use self::trail::Trail;
pub(crate) use self::walker::Walker;
use crate::finding::{Finding, Subject};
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
}

fn removal(id: ObjectId) -> Action {
    Action::Remove(pb::Remove { id: id.0 })
}

pub(crate) enum Actor {
    Rover(Box<Rover>),
    Door(Box<Door>),
    Walker(Box<Walker>),
}

impl Actor {
    /// Registers it. Returns the second at which it first acts.
    pub(crate) fn enter(&mut self, out: &mut Outbox, tally: &mut Tally) -> f64 {
        match self {
            Self::Rover(rover) => rover.enter(out, tally),
            Self::Door(door) => door.enter(out),
            Self::Walker(walker) => walker.enter(out),
        }
    }

    /// Sends what is due at second `now`. Returns the second at which it next acts.
    #[inline]
    pub(crate) fn act(&mut self, now: f64, out: &mut Outbox, tally: &mut Tally) -> f64 {
        match self {
            Self::Rover(rover) => rover.act(now, out, tally),
            Self::Door(door) => door.act(now, out, tally),
            Self::Walker(walker) => walker.act(now, out, tally),
        }
    }

    /// Takes in the reply to one of its commands.
    #[inline]
    pub(crate) fn hear(&mut self, ticket: Ticket, reply: &pb::Reply, tally: &mut Tally) {
        match self {
            Self::Rover(rover) => rover.hear(ticket, reply, tally),
            Self::Walker(walker) => walker.hear(reply, tally),
            Self::Door(_) => {}
        }
    }

    pub(crate) fn rover(&mut self) -> Option<&mut Rover> {
        if let Self::Rover(rover) = self { Some(rover) } else { None }
    }

    /// What there is to examine, if anything.
    pub(crate) fn subject(&self) -> Option<Subject> {
        match self {
            Self::Rover(rover) => rover.subject(),
            Self::Walker(walker) => walker.subject(),
            Self::Door(_) => None,
        }
    }

    /// Counts a finding about its object `id`, unless there has been one already.
    pub(crate) fn convict(&mut self, id: ObjectId, finding: Finding, tally: &mut Tally) {
        match self {
            Self::Rover(rover) => rover.convict(id, finding, tally),
            Self::Walker(walker) => walker.convict(finding, tally),
            Self::Door(_) => {}
        }
    }

    /// The commands that take it out of the world.
    pub(crate) fn removals(&self) -> impl Iterator<Item = pb::Command> {
        let (home, other) = match self {
            Self::Rover(rover) => (&rover.home, rover.judged_player()),
            Self::Door(door) => (&door.home, None),
            Self::Walker(walker) => (&walker.home, None),
        };
        let actions = [home.id].into_iter().chain(other).map(|id| Some(removal(id)));
        actions.map(|action| pb::Command { instance: home.instance, action, ..Default::default() })
    }
}
