//! Walkers in a live world: their orders, their targets and their steps.

mod planning;

use footfall_physics::{Body, ObjectId, Obstacle, Position, Resolution};
use footfall_walker::{Cause, Ending, Goal, Progress, Walker, girth};

use super::inbox::Task;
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

/// What a step has brought besides the move.
#[derive(Default)]
pub(super) struct Pause {
    /// See [`Progress::has_stopped`].
    pub(super) has_stopped: bool,
    /// The end of the walk.
    pub(super) ended: Option<Happening>,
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

impl Area<'_, '_> {
    /// Takes a walker's next step.
    pub(super) fn walk_on(
        &mut self,
        id: ObjectId,
        walk: &mut Walk,
        walking: &[ObjectId],
        dt: f32,
        pause: &mut Pause,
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
        pause.has_stopped = taken.as_ref().is_some_and(Progress::has_stopped);
        if let (Ok(resolution), Some(walker), Some(step)) = (&committed, &mut walk.walker, &taken)
            && let Some(ending) = walker.accept(step, &resolution.body, dt)
        {
            pause.ended = Some(walk.ended(ending));
            let persists = matches!(walk.errand, Errand::After { follow, .. } if follow.persist);
            walk.walker.take_if(|_| persists && ending == Ending::Arrived);
        }
        committed
    }
}
