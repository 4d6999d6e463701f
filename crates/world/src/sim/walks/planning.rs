//! A tick's planning: who needs a route, and each one's share of the budget.

use footfall_physics::ObjectId;
use footfall_walker::{Cause, Ending, Walker, object_radius};

use super::{Errand, Walk};
use crate::Refusal;
use crate::sim::Follow;
use crate::sim::replica::Replica;
use crate::sim::roster::Roster;
use crate::sim::tick::Tick;

/// Moves of planning in one turn of a walker's: a few tenths of a millisecond.
const SLICE: i64 = 500;
/// Each moving body past these takes a move from the planning budget, which keeps at least half.
const CROWD: i64 = 4_000;

/// What one tick's searches work on.
struct Replicas {
    peopled: Replica,
    deserted: Replica,
}

impl Tick<'_> {
    /// Spends the tick's planning budget. Most goes to the plans that have had least, so that easy
    /// ones never wait for hard ones; the rest goes to the oldest, so that hard ones end too.
    pub(in crate::sim) fn plan(&mut self, roster: &mut Roster) {
        let mut waiting = self.look_around(roster);
        let limit = i64::from(self.visit.world.shared.limits.planning_moves);
        let moving = (roster.awake.len() - waiting.len()) as i64;
        let whole = limit - (moving - CROWD).clamp(0, limit / 2);
        let mut budget = whole;
        // Searches work on a copy, so that no command waits for one.
        let replicas = &mut Replicas {
            peopled: Replica::of(&self.visit),
            deserted: Replica::deserted(&self.visit),
        };
        waiting.sort_unstable();
        for &(_, _, id) in &waiting {
            if budget <= whole / 8 {
                break;
            }
            self.plan_a_slice(roster, replicas, id, &mut budget);
        }
        waiting.sort_unstable_by_key(|&(_, since, id)| (since, id));
        for &(_, _, id) in &waiting {
            while budget > 0 && self.plan_a_slice(roster, replicas, id, &mut budget) {}
        }
        self.report.planning_moves += (whole - budget).unsigned_abs();
    }

    /// Brings each walk up to date with its order and its target. Returns those that need a plan,
    /// each with the slices that it has had and the tick since which it has waited.
    fn look_around(&mut self, roster: &mut Roster) -> Vec<(i64, u64, ObjectId)> {
        let mut waiting = Vec::new();
        for (&id, agent) in roster.awake.iter_mut().filter(|(_, agent)| agent.unchecked.is_none()) {
            if agent.content {
                self.walking.push(id);
                continue;
            }
            let Some(walk) = &mut agent.walk else { continue };
            let gone = Some(Ending::Unreachable(Cause::TargetGone));
            if walk.needs_a_look()
                && let Some(ending) = self.look(id, walk).unwrap_or(gone)
            {
                self.end_walk(id, &mut agent.walk, ending);
                continue;
            }
            self.walking.extend(walk.walker().map(|_| id));
            if let Some(spent) = walk.walker.as_ref().and_then(Walker::planning) {
                waiting.push((i64::from(spent) / SLICE, walk.content_at, id));
            }
        }
        waiting
    }

    fn look(&mut self, id: ObjectId, walk: &mut Walk) -> Result<Option<Ending>, Refusal> {
        let target = match walk.errand {
            Errand::After { follow: Follow { target, .. }, .. } => {
                Some(self.near(target, |area| {
                    let target = &area.zones.resident("target", target)?.obstacle;
                    Ok((*target.position(), object_radius(target)))
                })?)
            }
            Errand::To { .. } => None,
        };
        self.near(id, |area| {
            let resident = area.zones.resident("id", id)?;
            Ok(walk.look(&resident.obstacle, &resident.body, target))
        })
    }

    /// Returns whether the plan needs more.
    fn plan_a_slice(
        &mut self,
        roster: &mut Roster,
        replicas: &mut Replicas,
        id: ObjectId,
        budget: &mut i64,
    ) -> bool {
        let Some(slot) = roster.awake.get_mut(&id).map(|agent| &mut agent.walk) else {
            return false;
        };
        let walker = slot.as_mut().and_then(|walk| walk.walker.as_mut());
        let Some(walker) = walker.filter(|walker| walker.planning().is_some()) else {
            return false;
        };
        let replica =
            if walker.minds_creatures() { &mut replicas.peopled } else { &mut replicas.deserted };
        let granted = SLICE.min(*budget);
        let mut left = granted;
        let own = self.near(id, |area| Ok(area.zones.resident("id", id)?.obstacle.clone()));
        let planned = own.and_then(|own| {
            replica.ask(&mut self.visit, |pipeline| walker.plan(pipeline, (&own).into(), &mut left))
        });
        *budget -= granted - left;
        match planned {
            Ok(None) => return walker.planning().is_some(),
            Ok(Some(ending)) => self.end_walk(id, slot, ending),
            Err(_) => self.end_walk(id, slot, Ending::Blocked(Cause::Hole)),
        }
        false
    }

    /// An object that is gone has nothing to report.
    fn end_walk(&mut self, id: ObjectId, slot: &mut Option<Box<Walk>>, ending: Ending) {
        self.free_at_a_stop(id);
        let position = self.near(id, |area| Ok(area.zones.resident("id", id)?.body.position));
        if let (Some(walk), Ok(position)) = (slot.take(), position) {
            self.tell(id, position, walk.ended(ending));
        }
    }
}
