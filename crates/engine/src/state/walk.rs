//! An order to walk or to follow, and how it stands.

use footfall_physics::{Body, Obstacle, Position};
use footfall_walker::{Cause, Ending, Goal, Walker, object_radius};

use super::inbox::Task;
use crate::command::{Follow, Happening};

/// One body's walk.
pub(crate) struct Walk {
    pub(crate) destination: Destination,
    /// `None` before it sets off, and while a follower that has caught up waits.
    pub(crate) walker: Option<Walker>,
    /// The tick in which it last had no need of a plan.
    pub(crate) content_at: u64,
    /// Whether its route may no longer be good.
    in_doubt: bool,
}

pub(crate) enum Destination {
    Spot {
        spot: Position,
        speed: f32,
    },
    /// With where the target was when the walker last planned, and where the walker caught up.
    Target {
        follow: Follow,
        seen: Option<Position>,
        rested_at: Option<Position>,
    },
}

impl Walk {
    pub(crate) fn ordered(task: Task, now: u64) -> Option<Self> {
        let destination = match task {
            Task::Walk { to, speed } => Destination::Spot { spot: to, speed },
            Task::Follow(follow) => Destination::Target { follow, seen: None, rested_at: None },
            Task::GoOn | Task::Stop => return None,
        };
        Some(Self { destination, walker: None, content_at: now, in_doubt: false })
    }

    /// Its walker, if it is under way.
    pub(crate) fn walker(&self) -> Option<&Walker> {
        self.walker.as_ref()
    }

    pub(crate) fn is_planning(&self) -> bool {
        self.walker.as_ref().is_some_and(|walker| walker.planning().is_some())
    }

    pub(crate) fn prefetch_route(&self) {
        self.walker.iter().for_each(Walker::prefetch);
    }

    pub(crate) fn ended(&self, ending: Ending) -> Happening {
        Happening::Ended { ending, seconds: self.walker.as_ref().map_or(0.0, Walker::seconds) }
    }

    /// Drops any plan that it has made or begun from where it was.
    pub(crate) fn doubt_route(&mut self) {
        self.in_doubt |= self.walker.is_some();
    }

    /// Returns whether its route is now in doubt.
    pub(crate) fn doubt_route_near(&mut self, spot: &Position, radius: f32) -> bool {
        self.in_doubt |= self.walker.as_ref().is_some_and(|walker| walker.passes(spot, radius));
        self.in_doubt
    }

    /// Whether the next tick's planning can pass it over.
    pub(crate) fn is_content(&mut self, now: u64) -> bool {
        if !self.is_planning() {
            self.content_at = now;
        }
        !self.is_planning() && !self.needs_a_look()
    }

    pub(crate) fn needs_a_look(&self) -> bool {
        self.walker.is_none()
            || self.in_doubt
            || matches!(self.destination, Destination::Target { .. })
    }

    /// Sets off, or plans again, if there is cause to. `target` is what it follows, as that is now.
    /// Returns the end of the walk, if it gives up.
    pub(crate) fn look(
        &mut self,
        own: &Obstacle,
        body: &Body,
        target: Option<(Position, f32)>,
    ) -> Option<Ending> {
        /// A target may move this many metres, or this share of the way left, before it matters.
        const DRIFT: (f32, f32) = (0.3, 0.2);
        let planning = self.is_planning();
        match (&mut self.destination, &mut self.walker, target) {
            (Destination::Spot { spot, speed }, None, _) => {
                self.walker = Some(Walker::new(Goal::at(*spot), *speed, body));
            }
            (Destination::Target { follow, seen, rested_at }, walker, Some((position, theirs)))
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
