//! Walkers in a live world: their orders, their targets and their steps.

mod planning;

use footfall_physics::{Body, ObjectId, Obstacle, Position, Resolution};
use footfall_walker::{Cause, Ending, Goal, WalkProgress, Walker, object_radius};

use super::inbox::Task;
use super::roster::Agent;
use super::tick::Tick;
use super::{Follow, Happening};
use crate::area::{Area, Stop};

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

/// A step that has been committed, and that its walker has yet to accept.
pub(super) struct Stride {
    progress: WalkProgress,
    body: Body,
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

    /// Its walker, if it is under way.
    pub(super) fn walker(&self) -> Option<&Walker> {
        self.walker.as_ref()
    }

    pub(super) fn is_planning(&self) -> bool {
        self.walker.as_ref().is_some_and(|walker| walker.planning().is_some())
    }

    pub(super) fn prefetch_route(&self) {
        self.walker.iter().for_each(Walker::prefetch);
    }

    pub(super) fn ended(&self, ending: Ending) -> Happening {
        Happening::Ended { ending, seconds: self.walker.as_ref().map_or(0.0, Walker::seconds) }
    }

    /// Drops any plan that it has made or begun from where it was.
    pub(super) fn doubt_route(&mut self) {
        self.in_doubt |= self.walker.is_some();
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
                    let reach = follow.distance + theirs + object_radius(own);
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

impl Area<'_, '_> {
    /// Takes a walker's next step, and leaves it in `stride`.
    pub(super) fn walk_on(
        &mut self,
        id: ObjectId,
        walker: &Walker,
        walking: &[ObjectId],
        dt: f32,
        stride: &mut Option<Stride>,
    ) -> Result<Resolution, Stop> {
        let mut taken = None;
        let resolution = self.advance(id, None, |pipeline, actor, body| {
            let step = walker.step(pipeline, actor, body, walking, dt)?;
            taken = Some(step.progress);
            Ok(step.resolution)
        })?;
        *stride = taken.map(|progress| Stride { progress, body: resolution.body });
        Ok(resolution)
    }
}

impl Tick<'_> {
    /// Has a walker take note of its step. One that has stopped is first freed from any solid, so
    /// that it arrives, or plans again, where it really stands.
    pub(super) fn accept(&mut self, id: ObjectId, agent: &mut Agent, stride: &Stride) {
        let Some(walk) = &mut agent.walk else { return };
        let freed = if stride.progress.has_stopped() { self.free_at_a_stop(id) } else { None };
        let body = freed.as_ref().unwrap_or(&stride.body);
        let walker = walk.walker.as_mut();
        let Some(ending) = walker.and_then(|w| w.accept(&stride.progress, body, self.dt)) else {
            return;
        };
        self.tell(id, body.position, walk.ended(ending));
        agent.has_moved = false;
        match walk.errand {
            Errand::After { follow, .. } if follow.persist && ending == Ending::Arrived => {
                walk.walker = None;
            }
            _ => agent.walk = None,
        }
    }
}
