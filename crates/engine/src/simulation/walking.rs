//! A walker's steps in a live world.

use std::sync::Arc;

use footfall_physics::{Body, ObjectId, Position, Resolution};
use footfall_walker::{Ending, WalkProgress, Walker, take_turns};
use footfall_world::Abort;
use rustc_hash::FxHashMap;

use super::rescue::free_at_a_stop;
use super::tick::Tick;
use crate::state::Instance;
use crate::state::roster::{Agent, Roster};
use crate::state::walk::Walk;
use crate::state::watchers::Watchers;
use crate::state::{Gait, Transaction};

/// A step that has been committed, and that its walker has yet to accept.
pub(super) struct CommittedStep {
    progress: WalkProgress,
    body: Body,
}

/// Takes a walker's next step, and leaves it in `committed`.
pub(super) fn walk_on(
    tx: &mut Transaction,
    id: ObjectId,
    walker: &Walker,
    walking: &[ObjectId],
    dt: f32,
    committed: &mut Option<CommittedStep>,
) -> Result<Resolution, Abort> {
    let mut taken = None;
    let resolution = tx.advance(id, None, |pipeline, actor, body| {
        let step = walker.step(pipeline, actor, body, walking, dt)?;
        taken = Some(step.progress);
        Ok(step.resolution)
    })?;
    *committed = taken.map(|progress| CommittedStep { progress, body: resolution.body });
    Ok(resolution)
}

/// Has a walker take note of its step. One that has stopped is first freed from any solid, so
/// that it arrives, or plans again, where it really stands.
pub(super) fn accept(tick: &mut Tick, id: ObjectId, agent: &mut Agent, committed: &CommittedStep) {
    let Some(walk) = &mut agent.walk else { return };
    let freed = if committed.progress.has_stopped() { free_at_a_stop(tick, id) } else { None };
    let body = freed.as_ref().unwrap_or(&committed.body);
    let walker = walk.walker.as_mut();
    let Some(ending) = walker.and_then(|w| w.accept(&committed.progress, body, tick.dt)) else {
        return;
    };
    agent.has_moved = false;
    conclude(tick, id, &mut agent.walk, body.position, ending);
}

/// Reports an ending, and drops the walk unless it is a follower's that persists.
pub(super) fn conclude(
    tick: &mut Tick,
    id: ObjectId,
    slot: &mut Option<Box<Walk>>,
    position: Position,
    ending: Ending,
) {
    let Some(walk) = slot else { return };
    let what = walk.ended(ending);
    let (goes_on, is_news) = walk.end(ending);
    if is_news {
        tick.tell(id, position, what);
    }
    if !goes_on {
        *slot = None;
    }
}

/// Now and then, has the walkers that are in one another's way take turns.
pub(super) fn settle_jams(roster: &mut Roster) {
    /// Ticks.
    const EVERY: u64 = 4;
    if roster.ticks.is_multiple_of(EVERY) {
        let agents = roster.awake.iter_mut();
        let walkers = agents.filter_map(|(&id, it)| Some((id, it.walk.as_mut()?.walker.as_mut()?)));
        take_turns(&mut walkers.collect::<Vec<_>>());
    }
}

/// Lets watchers see how each walker now moves.
pub(super) fn show_gaits(watchers: &Watchers, instance: &Instance, roster: &Roster) {
    let shown = &instance.attached.gaits;
    if !watchers.any() && shown.lock().is_empty() {
        return;
    }
    let new = Arc::new(if watchers.any() { gaits(roster) } else { FxHashMap::default() });
    let old = std::mem::replace(&mut *shown.lock(), Arc::clone(&new));
    let ended = old.keys().filter(|id| !new.contains_key(id));
    for &id in new.keys().filter(|id| old.get(id) != new.get(id)).chain(ended) {
        watchers.note(instance.id, instance.directory.home_of(id).into_iter(), Some(&[id]));
    }
}

fn gaits(roster: &Roster) -> FxHashMap<ObjectId, Gait> {
    let gait = |walker: &Walker| Gait { velocity: walker.velocity(), waypoint: walker.waypoint() };
    let agents = roster.awake.iter();
    agents.filter_map(|(&id, agent)| Some((id, gait(agent.walk.as_ref()?.walker()?)))).collect()
}
