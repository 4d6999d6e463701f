//! A tick's planning: who needs a route, and each one's share of the budget.

use footfall_physics::{ObjectId, Registry, State};
use footfall_walker::{Cause, Ending, SharedRoutes, Walker};
use footfall_world::{Refusal, Snapshot};
use rustc_hash::FxHashMap;

use super::rescue::free_at_a_stop;
use super::tick::Tick;
use super::walking::conclude;
use crate::state::chase::{Chase, ChaseKey};
use crate::state::roster::Roster;
use crate::state::walk::{Sighting, Walk};

/// Moves of planning in one turn of a walker's: a few tenths of a millisecond.
const SLICE: i64 = 500;
/// Each moving body past these takes a move from the planning budget, which keeps at least half.
const CROWD: i64 = 4_000;

/// What one tick's searches work on.
struct Snapshots {
    with_creatures: Snapshot,
    /// Creatures are most of what there is to copy and to test, and most plans overlook them.
    without_creatures: Snapshot,
}

/// Spends the tick's planning budget. Most goes to the plans that have had least, so that easy
/// ones never wait for hard ones; the rest goes to the oldest, so that hard ones end too.
pub(super) fn plan(tick: &mut Tick, roster: &mut Roster) {
    let mut waiting = look_around(tick, roster);
    let limit = i64::from(tick.transactor.world.limits.planning_moves);
    let moving = (roster.awake.len() - waiting.len()) as i64;
    let whole = limit - (moving - CROWD).clamp(0, limit / 2);
    let mut budget = whole;
    // Searches work on a copy, so that no command waits for one.
    let snapshots = &mut Snapshots {
        with_creatures: tick.transactor.world.empty_snapshot(),
        without_creatures: tick.transactor.world.empty_snapshot(),
    };
    waiting.sort_unstable();
    for &(_, _, id) in &waiting {
        if budget <= whole / 8 {
            break;
        }
        plan_a_slice(tick, roster, snapshots, id, &mut budget);
    }
    waiting.sort_unstable_by_key(|&(_, since, id)| (since, id));
    for &(_, _, id) in &waiting {
        while budget > 0 && plan_a_slice(tick, roster, snapshots, id, &mut budget) {}
    }
    tick.report.planning_moves += (whole - budget).unsigned_abs();
}

/// Brings each walk up to date with its order and its target. Returns those that need a plan,
/// each with the slices that it has had and the tick since which it has waited.
fn look_around(tick: &mut Tick, roster: &mut Roster) -> Vec<(i64, u64, ObjectId)> {
    let mut waiting = Vec::new();
    roster.chases.retain(|_, chase| chase.target_at.is_some());
    roster.chases.values_mut().for_each(|chase| chase.begin_tick(tick.dt));
    for (&id, agent) in roster.awake.iter_mut().filter(|(_, agent)| agent.unchecked.is_none()) {
        if agent.content {
            tick.walking.push(id);
            continue;
        }
        let Some(walk) = &mut agent.walk else { continue };
        let gone = Some(Ending::Unreachable(Cause::TargetGone));
        if walk.needs_a_look()
            && let Some(ending) = look(tick, &mut roster.chases, id, walk).unwrap_or(gone)
        {
            end_walk(tick, id, &mut agent.walk, ending);
            continue;
        }
        tick.walking.extend(walk.walker().map(|_| id));
        if let Some(spent) = walk.walker.as_ref().and_then(Walker::planning) {
            waiting.push((i64::from(spent) / SLICE, walk.content_at, id));
        }
    }
    waiting
}

fn look(
    tick: &mut Tick,
    chases: &mut FxHashMap<ChaseKey, Chase>,
    id: ObjectId,
    walk: &mut Walk,
) -> Result<Option<Ending>, Refusal> {
    let (mut target, mut round, dt) = (None, 0, tick.dt);
    if let Some(following) = walk.following() {
        let followed = following.order.target;
        let seen = tick.near(followed, |tx| {
            Ok(Sighting::of(&tx.landblocks.resident("target", followed)?.obstacle))
        })?;
        if let Some(chase) = following.chase.map(|key| chases.entry(key).or_default()) {
            let waits = following.ending.filter(|_| walk.walker.is_none());
            if let Some(Ending::Unreachable(cause)) = waits {
                chase.has_waiters = true;
                if let Cause::ClosedDoor(door) = cause
                    && following.round == chase.round
                    && !is_solid(tick, door)
                {
                    chase.look_again();
                }
            }
            round = chase.round;
        }
        target = Some(seen);
    }
    let ending = tick.near(id, |tx| {
        let resident = tx.landblocks.resident("id", id)?;
        Ok(walk.look((&resident.obstacle, &resident.body), target.as_ref(), round, dt))
    })?;
    if let Some(key) = walk.following().and_then(|following| following.chase) {
        let chase = chases.entry(key).or_default();
        chase.target_at = target.map(|target| target.position);
        chase.routes.is_searching |= walk.walker().is_some_and(Walker::searches_for_all);
    }
    Ok(ending)
}

fn is_solid(tick: &mut Tick, id: ObjectId) -> bool {
    let state = tick.near(id, |tx| Ok(tx.landblocks.resident("id", id)?.obstacle.profile().state));
    state.is_ok_and(|state| !state.contains(State::ETHEREAL))
}

/// Returns whether the plan can use more.
fn plan_a_slice(
    tick: &mut Tick,
    roster: &mut Roster,
    snapshots: &mut Snapshots,
    id: ObjectId,
    budget: &mut i64,
) -> bool {
    let Some(slot) = roster.awake.get_mut(&id).map(|agent| &mut agent.walk) else {
        return false;
    };
    let chase = slot.as_ref().and_then(|walk| roster.chases.get_mut(&walk.following()?.chase?));
    let mut unshared = SharedRoutes::default();
    let shared = chase.map_or(&mut unshared, |chase| &mut chase.routes);
    let walker = slot.as_mut().and_then(|walk| walk.walker.as_mut());
    let Some(walker) = walker.filter(|walker| walker.planning().is_some()) else {
        return false;
    };
    let (snapshot, copy): (_, fn(&Registry) -> Registry) = match walker.minds_creatures() {
        true => (&mut snapshots.with_creatures, Registry::clone),
        false => (&mut snapshots.without_creatures, |all| {
            all.only(|one| !one.profile().kind.is_creature())
        }),
    };
    let granted = SLICE.min(*budget);
    let mut left = granted;
    let own = tick.near(id, |tx| Ok(tx.landblocks.resident("id", id)?.obstacle.clone()));
    let planned = own.and_then(|own| {
        tick.transactor.ask(snapshot, copy, |pipeline| {
            walker.plan_sharing(pipeline, (&own).into(), shared, &mut left)
        })
    });
    *budget -= granted - left;
    match planned {
        Ok(None) => return walker.planning().is_some() && left < granted,
        Ok(Some(ending)) => end_walk(tick, id, slot, ending),
        Err(_) => end_walk(tick, id, slot, Ending::Blocked(Cause::Hole)),
    }
    false
}

/// An object that is gone has nothing to report.
fn end_walk(tick: &mut Tick, id: ObjectId, slot: &mut Option<Box<Walk>>, ending: Ending) {
    free_at_a_stop(tick, id);
    let position = tick.near(id, |tx| Ok(tx.landblocks.resident("id", id)?.body.position));
    match position {
        Ok(position) => conclude(tick, id, slot, position, ending),
        Err(_) => *slot = None,
    }
}
