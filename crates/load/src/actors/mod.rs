//! What sends commands: movers, players, doors and walkers.

mod door;
mod mover;
mod outbox;
mod reporter;
mod route_player;
mod steering;
mod traced_path;
mod walker;

use std::sync::Arc;

use footfall_physics::{ObjectId, Position};
use footfall_wire::pb;
use footfall_wire::pb::command::Action;
use rand::RngExt;

pub(crate) use self::door::SimulatedDoor;
pub(crate) use self::mover::SimulatedMover;
pub(crate) use self::outbox::{CommandTag, Outbox, Purpose};
pub(crate) use self::reporter::Behaviour;
pub(crate) use self::route_player::RoutePlayer;
pub(crate) use self::traced_path::TracedPath;
pub(crate) use self::walker::OrderedWalker;
use crate::finding::{AuditFinding, MoverSnapshot};
use crate::measurements::Measurements;
use crate::rng::ActorRng;
use crate::scenario::REPORT_RATE;
use crate::spawn_area::SpawnArea;

/// What every actor has.
pub(crate) struct ActorBase {
    pub(crate) id: ObjectId,
    pub(crate) instance: u64,
    pub(crate) spawn_area: Arc<SpawnArea>,
    /// Its own, so that what it decides does not depend on the others.
    pub(crate) rng: ActorRng,
    /// Whether its commands say when they were due, as a game server's say when they arrived.
    pub(crate) gives_times: bool,
}

impl ActorBase {
    fn any_spot(&mut self) -> Position {
        let spots = &self.spawn_area.locale.spots;
        spots[self.rng.random_range(0..spots.len())]
    }
}

fn removal(id: ObjectId) -> Action {
    Action::Remove(pb::Remove { id: id.0 })
}

#[expect(
    clippy::large_enum_variant,
    reason = "a box would be one more wait for memory in each move"
)]
pub(crate) enum LoadActor {
    Mover(SimulatedMover),
    Player(RoutePlayer),
    Door(SimulatedDoor),
    Walker(OrderedWalker),
}

impl LoadActor {
    /// Registers it. Returns the second at which it first acts.
    pub(crate) fn register(&mut self, out: &mut Outbox, measured: &mut Measurements) -> f64 {
        match self {
            Self::Mover(mover) => mover.register(out, measured),
            Self::Player(player) => player.register(out, measured),
            Self::Door(door) => door.register(out),
            Self::Walker(walker) => walker.register(out),
        }
    }

    /// Sends what is due at second `now`. Returns the second at which it next acts.
    #[inline]
    pub(crate) fn act(&mut self, now: f64, out: &mut Outbox, measured: &mut Measurements) -> f64 {
        match self {
            Self::Mover(mover) => mover.act(now, out, measured),
            Self::Player(player) => player.act(now, out),
            Self::Door(door) => door.act(now, out, measured),
            Self::Walker(walker) => walker.act(now, out, measured),
        }
    }

    /// Takes in the reply to one of its commands.
    #[inline]
    pub(crate) fn handle_reply(
        &mut self,
        tag: CommandTag,
        reply: &pb::Reply,
        measured: &mut Measurements,
    ) {
        match self {
            Self::Mover(mover) => mover.handle_reply(tag, reply, measured),
            Self::Player(player) => player.reporter.handle_reply(reply, measured),
            Self::Walker(walker) => walker.handle_reply(reply, measured),
            Self::Door(_) => {}
        }
    }

    pub(crate) fn mover(&mut self) -> Option<&mut SimulatedMover> {
        if let Self::Mover(mover) = self { Some(mover) } else { None }
    }

    /// The mean seconds between its timed commands, if it sends any.
    pub(crate) fn period(&self) -> Option<f64> {
        match self {
            Self::Mover(mover) => Some(mover.period()),
            Self::Player(_) => Some(1.0 / REPORT_RATE),
            Self::Door(_) | Self::Walker(_) => None,
        }
    }

    /// What there is to examine, if anything.
    pub(crate) fn snapshot(&self) -> Option<MoverSnapshot> {
        match self {
            Self::Mover(mover) => mover.snapshot(),
            Self::Walker(walker) => walker.snapshot(),
            Self::Player(_) | Self::Door(_) => None,
        }
    }

    /// Counts a finding about its object `id`, unless there has been one already.
    pub(crate) fn record_finding(
        &mut self,
        id: ObjectId,
        finding: AuditFinding,
        measured: &mut Measurements,
    ) {
        match self {
            Self::Mover(mover) => mover.record_finding(id, finding, measured),
            Self::Walker(walker) => walker.record_finding(finding, measured),
            Self::Player(_) | Self::Door(_) => {}
        }
    }

    /// The commands that take it out of the world.
    pub(crate) fn removals(&self) -> impl Iterator<Item = pb::Command> {
        let (base, ids) = match self {
            Self::Mover(mover) => (&mover.base, [Some(mover.base.id), mover.judged_player()]),
            Self::Player(player) => (&player.base, [None, player.reporter.player]),
            Self::Door(door) => (&door.base, [Some(door.base.id), None]),
            Self::Walker(walker) => (&walker.base, [Some(walker.base.id), None]),
        };
        let actions = ids.into_iter().flatten().map(|id| Some(removal(id)));
        actions.map(|action| pb::Command { instance: base.instance, action, ..Default::default() })
    }
}
