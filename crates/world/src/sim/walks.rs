//! Walkers in a live world: their orders, their targets, and their shares of the planning budget.

use footfall_physics::{Body, ObjectId, Obstacle, Position, Resolution};
use footfall_walker::{Cause, Ending, Goal, Walker, girth};

use super::inbox::Task;
use super::replica::Replica;
use super::roster::Roster;
use super::tick::Tick;
use super::{Follow, Happening};
use crate::Refusal;
use crate::area::{Area, Stop};

/// Moves of planning in one turn of a walker's: a few tenths of a millisecond.
const SLICE: i64 = 500;
/// Each moving body past these takes a move from the planning budget, which keeps at least half.
const CROWD: i64 = 4_000;

/// An order to walk or to follow, and how it stands.
pub(super) struct Walk {
    errand: Errand,
    /// `None` before it sets off, and while a follower that has caught up waits.
    walker: Option<Walker>,
    /// The tick in which it last had no need of a plan.
    content_at: u64,
    /// Whether its route may no longer be good.
    in_doubt: bool,
}

enum Errand {
    To {
        spot: Position,
        speed: f32,
    },
    /// With where the target was when the walker last planned, and where the walker caught up.
    After {
        follow: Follow,
        seen: Option<Position>,
        rested_at: Option<Position>,
    },
}

impl Walk {
    pub(super) fn ordered(task: Task, now: u64) -> Option<Self> {
        let errand = match task {
            Task::Walk { to, speed } => Errand::To { spot: to, speed },
            Task::Follow(follow) => Errand::After { follow, seen: None, rested_at: None },
            Task::GoOn | Task::Stop => return None,
        };
        Some(Self { errand, walker: None, content_at: now, in_doubt: false })
    }

    pub(super) fn is_under_way(&self) -> bool {
        self.walker.is_some()
    }

    pub(super) fn is_planning(&self) -> bool {
        self.walker.as_ref().is_some_and(|walker| walker.planning().is_some())
    }

    /// Whether it is a follower that has caught up, and will set off again.
    pub(super) fn persists(&self) -> bool {
        self.walker.is_none()
    }

    pub(super) fn prefetch_route(&self) {
        self.walker.iter().for_each(Walker::prefetch);
    }

    pub(super) fn ended(&self, ending: Ending) -> Happening {
        Happening::Ended { ending, seconds: self.walker.as_ref().map_or(0.0, Walker::seconds) }
    }

    /// Returns whether its route is now in doubt.
    pub(super) fn doubt_route_near(&mut self, spot: &Position, radius: f32) -> bool {
        self.in_doubt |= self.walker.as_ref().is_some_and(|walker| walker.passes(spot, radius));
        self.in_doubt
    }

    /// Whether the next tick's planning can pass it over.
    pub(super) fn is_content(&mut self, now: u64) -> bool {
        if !self.is_planning() {
            self.content_at = now;
        }
        !self.is_planning() && !self.needs_a_look()
    }

    fn needs_a_look(&self) -> bool {
        self.walker.is_none() || self.in_doubt || matches!(self.errand, Errand::After { .. })
    }

    /// Sets off, or plans again, if there is cause to. `target` is what it follows, as that is now.
    /// Returns the end of the walk, if it gives up.
    fn look(
        &mut self,
        own: &Obstacle,
        body: &Body,
        target: Option<(Position, f32)>,
    ) -> Option<Ending> {
        /// A target may move this many metres, or this share of the way left, before it matters.
        const DRIFT: (f32, f32) = (0.3, 0.2);
        let planning = self.is_planning();
        match (&mut self.errand, &mut self.walker, target) {
            (Errand::To { spot, speed }, None, _) => {
                self.walker = Some(Walker::new(Goal::at(*spot), *speed, body));
            }
            (Errand::After { follow, seen, rested_at }, walker, Some((position, theirs)))
                if !planning =>
            {
                let left = walker.as_ref().map_or(0.0, |w| w.distance_left(&body.position));
                let drift = seen.map(|seen| seen.displacement_to(&position).length());
                let spot = walker.is_none().then(|| *rested_at.get_or_insert(body.position));
                let pushed = spot.map_or(0.0, |spot| spot.displacement_to(&body.position).length());
                if drift.is_none_or(|drift| drift.max(pushed) > DRIFT.0.max(left * DRIFT.1)) {
                    (*seen, *rested_at) = (Some(position), None);
                    let reach = follow.distance + theirs + girth(own);
                    let goal = Goal { position, reach, object: Some(follow.target) };
                    match walker {
                        Some(walker) => {
                            if !walker.retarget(position, body) && !follow.persist {
                                return Some(Ending::Blocked(Cause::Outrun));
                            }
                        }
                        None => *walker = Some(Walker::new(goal, follow.speed, body)),
                    }
                }
            }
            _ => {}
        }
        if let Some(walker) = self.walker.as_mut().filter(|_| std::mem::take(&mut self.in_doubt)) {
            walker.plan_again(body);
        }
        None
    }
}

/// What one tick's searches work on.
struct Replicas {
    peopled: Replica,
    deserted: Replica,
}

impl Tick<'_> {
    /// Spends the tick's planning budget. Most goes to the plans that have had least, so that easy
    /// ones never wait for hard ones; the rest goes to the oldest, so that hard ones end too.
    pub(super) fn plan(&mut self, roster: &mut Roster) {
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
        for (&id, agent) in roster.awake.iter_mut().filter(|(_, agent)| !agent.unchecked) {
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
            self.walking.extend(walk.is_under_way().then_some(id));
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
                    Ok((*target.position(), girth(target)))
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
        let position = self.near(id, |area| Ok(area.zones.resident("id", id)?.body.position));
        if let (Some(walk), Ok(position)) = (slot.take(), position) {
            self.tell(id, position, walk.ended(ending));
        }
    }
}

impl Area<'_, '_> {
    /// Takes a walker's next step, and sets `ended` if that is the end of its walk.
    pub(super) fn walk_on(
        &mut self,
        id: ObjectId,
        walk: &mut Walk,
        walking: &[ObjectId],
        dt: f32,
        ended: &mut Option<Happening>,
    ) -> Result<Resolution, Stop> {
        let mut taken = None;
        let committed = self.advance(id, None, |pipeline, actor, body| {
            let Some(walker) = &walk.walker else {
                return Ok(pipeline.step_finely(actor, body, dt)?);
            };
            let step = walker.step(pipeline, actor, body, walking, dt)?;
            taken = Some(step.progress);
            Ok(step.resolution)
        });
        if let (Ok(resolution), Some(walker), Some(step)) = (&committed, &mut walk.walker, &taken)
            && let Some(ending) = walker.accept(step, &resolution.body, dt)
        {
            *ended = Some(walk.ended(ending));
            let persists = matches!(walk.errand, Errand::After { follow, .. } if follow.persist);
            walk.walker.take_if(|_| persists && ending == Ending::Arrived);
        }
        committed
    }
}
