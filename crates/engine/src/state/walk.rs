//! An order to walk or to follow, and how it stands.

use footfall_physics::{Body, Obstacle, Position};
use footfall_walker::{Cause, Ending, Goal, Target, Walker, object_radius};

use super::chase::ChaseKey;
use super::inbox::Task;
use crate::command::{Follow, Happening};

/// One body's walk.
pub(crate) struct Walk {
    pub(crate) destination: Destination,
    /// `None` before it sets off, and while a follower waits.
    pub(crate) walker: Option<Walker>,
    /// The tick in which it last had no need of a plan.
    pub(crate) content_at: u64,
    /// Whether its route may no longer be good.
    in_doubt: bool,
}

pub(crate) enum Destination {
    Spot { spot: Position, speed: f32 },
    Target(Following),
}

pub(crate) struct Following {
    pub(crate) order: Follow,
    /// Known once it has looked at its target.
    pub(crate) chase: Option<ChaseKey>,
    /// How its last try has ended.
    pub(crate) ending: Option<Ending>,
    /// Where it and its target were when it began to wait, and the seconds since then.
    wait: Option<([Position; 2], f32)>,
    /// The chase's round in which it last set off.
    pub(crate) round: u64,
}

impl Following {
    /// Whether a follower that is not under way has cause to set off.
    fn sets_off(&mut self, places: [Position; 2], round: u64, dt: f32) -> bool {
        /// Metres that either may move before it matters.
        const DRIFT: f32 = 0.3;
        /// The least seconds between two tries at a target that is out of reach, and the seconds
        /// after which it tries again to get through a crowd.
        const PAUSES: (f32, f32) = (1.0, 3.0);
        let Some(ending) = self.ending else { return true };
        let (then, seconds) = self.wait.get_or_insert((places, 0.0));
        *seconds += dt;
        let are_parted = (0..2).any(|i| then[i].displacement_to(&places[i]).length() > DRIFT);
        match ending {
            Ending::Arrived => are_parted,
            Ending::Unreachable(_) => round != self.round || are_parted && *seconds >= PAUSES.0,
            Ending::Blocked(_) => are_parted || *seconds >= PAUSES.1,
        }
    }
}

impl Walk {
    pub(crate) fn ordered(task: Task, now: u64) -> Option<Self> {
        let destination = match task {
            Task::Walk { to, speed } => Destination::Spot { spot: to, speed },
            Task::Follow(order) => Destination::Target(Following {
                order,
                chase: None,
                ending: None,
                wait: None,
                round: 0,
            }),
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
        self.walker.is_none() || self.in_doubt || matches!(self.destination, Destination::Target(_))
    }

    pub(crate) fn following(&self) -> Option<&Following> {
        match &self.destination {
            Destination::Target(following) => Some(following),
            Destination::Spot { .. } => None,
        }
    }

    /// Takes note of an ending. Returns whether the order still stands, and whether the ending is news.
    pub(crate) fn end(&mut self, ending: Ending) -> (bool, bool) {
        let is_final =
            matches!(ending.cause(), Some(Cause::TargetGone | Cause::Hole | Cause::NoFooting));
        match &mut self.destination {
            Destination::Target(following) if following.order.persist && !is_final => {
                let before = following.ending.replace(ending);
                (self.walker, following.wait) = (None, None);
                let is_a_repeat = match (before, ending) {
                    (Some(Ending::Blocked(_)), Ending::Blocked(_)) => true,
                    _ => ending != Ending::Arrived && before == Some(ending),
                };
                (true, !is_a_repeat)
            }
            _ => (false, true),
        }
    }

    /// Sets off, or plans again, if there is cause to. `target` is what it follows, as that is now, and
    /// `round` its chase's. Returns the end of the walk, if it gives up.
    pub(crate) fn look(
        &mut self,
        (own, body): (&Obstacle, &Body),
        target: Option<&Sighting>,
        round: u64,
        dt: f32,
    ) -> Option<Ending> {
        match (&mut self.destination, &mut self.walker, target) {
            (Destination::Spot { spot, speed }, None, _) => {
                self.walker = Some(Walker::new(Goal::at(*spot), *speed, body));
            }
            (Destination::Target(following), Some(walker), Some(target)) => {
                let is_worthwhile = walker.track(target.position, body);
                if !is_worthwhile && !following.order.persist {
                    return Some(Ending::Blocked(Cause::Outrun));
                }
            }
            (
                Destination::Target(following),
                None,
                Some(&Sighting { position, radius, height }),
            ) => {
                if !following.sets_off([body.position, position], round, dt) {
                    return None;
                }
                let Follow { target: id, speed, distance, search_moves, .. } = following.order;
                let radii = radius + object_radius(own);
                let target = Some(Target { id, radii, height, distance, search_moves });
                self.walker = Some(Walker::new(Goal { position, target }, speed, body));
                following.chase = Some(ChaseKey::of(own, &following.order));
                following.round = round;
            }
            _ => {}
        }
        if let Some(walker) = self.walker.as_mut().filter(|_| std::mem::take(&mut self.in_doubt)) {
            walker.plan_again(body);
        }
        None
    }
}

/// Where an object that is followed stands, and its size in metres.
pub(crate) struct Sighting {
    pub(crate) position: Position,
    radius: f32,
    height: f32,
}

impl Sighting {
    pub(crate) fn of(target: &Obstacle) -> Self {
        let height = target.model().height * target.profile().scale;
        Self { position: *target.position(), radius: object_radius(target), height }
    }
}
