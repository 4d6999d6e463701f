//! The simulation: bodies that the world moves by itself, a tick at a time.
//!
//! It is opt-in. An object is simulated from its first [`Order`] until it is released; all others
//! move only when their caller moves them.
//!
//! Commands never wait for a tick. They leave notes in their instance's inbox, which the next tick
//! reads in order of object id. A tick then visits its bodies by cell and id, each as a command
//! of its own would, so the same commands give the same bits on any thread.

mod bodies;
mod doors;
mod event;
mod inbox;
mod order;
mod replica;
mod rescue;
mod roster;
mod tick;
mod trip;
mod walks;
mod watch;

pub use footfall_walker::{Cause, Ending};

pub use self::event::{Event, Happening};
pub(crate) use self::inbox::{Attention, Simulation};
pub use self::order::{Follow, Order, RUN_SPEED};
pub use self::tick::{TICK_SECONDS, Ticked};
pub use self::trip::Trip;
pub(crate) use self::watch::Watchers;
pub use self::watch::{News, Seen, Watcher};
use crate::visit::{Gate, Start};
use crate::{Command, Query, Refusal, Reply, Request, Session};

/// The few objects that touch one another.
type Ids = smallvec::SmallVec<[footfall_physics::ObjectId; 4]>;

impl Session {
    /// Carries out a command, if it is one of the simulation's. A recording takes these by their
    /// effects, since it may hold only some of the landblocks that they depend on.
    #[inline]
    pub(crate) fn simulate(&mut self, request: &Request) -> Option<Result<Reply, Refusal>> {
        let instance = request.instance;
        Some(match &request.command {
            Command::Order { id, order } => self.visit(instance, None).and_then(|mut visit| {
                visit.within(Gate::Shared, Start::HomeOf(*id), |area| area.order(*id, order))?;
                Ok(Reply::Done)
            }),
            Command::Tick { dt, count } => self
                .tick(instance, request.time, *dt, *count)
                .map(|ticked| Reply::Ticked(Box::new(ticked))),
            Command::Query(query) => {
                let Query::Walk { object, from, to, speed } = &**query else { return None };
                let visit = self.visit(instance, None);
                let trip = visit.and_then(|mut visit| visit.rehearse(object, from, to, *speed));
                trip.map(|trip| Reply::Walked(Box::new(trip)))
            }
            _ => return None,
        })
    }
}
