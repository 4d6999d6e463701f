//! The routes that the followers of one target have found, for one another to use.
//!
//! A follower walks straight to a corner of such a route, and the route's end is led straight on to
//! where the target has gone. Both cost two moves a metre, where a search may cost thousands.

use footfall_physics::{Body, Position, State, Unresolved};

use super::straight_legs;
use crate::route::Route;
use crate::stepper::{AllowedContact, Stepper, flat};
use crate::{ARRIVAL_RADIUS, Cause, Goal};

/// The routes that are kept.
const MOST_ROUTES: usize = 6;
/// Metres by which a route may be led on. A target's own track is seldom the shortest way to it.
const LONGEST_EXTENSION: f32 = 30.0;
/// The furthest corner that a follower tries to walk to, in metres, and how many it tries.
const FURTHEST_CORNER: f32 = 24.0;
const MOST_CORNERS: usize = 6;
/// Metres from the end of a route that falls short within which a follower looks for its own spot.
const NEAR_THE_END: f32 = 6.0;

/// What followers of one size share about one target.
#[derive(Default)]
pub struct SharedRoutes {
    /// Whether one of them is searching. The others wait for what it finds.
    pub is_searching: bool,
    /// The oldest first.
    routes: Vec<SharedRoute>,
    /// How many have ever been added.
    added: u64,
}

pub(super) struct SharedRoute {
    /// The state of the body that found it, which decides whether it may drop off edges.
    pub(super) state: State,
    pub(super) start: Position,
    pub(super) route: Route,
    pub(super) end: Body,
    /// Where the target was last known to be, and a follower standing there if one fits.
    pub(super) goal: Position,
    pub(super) at_goal: Option<Body>,
    /// Metres that the target has gone since the route was found.
    pub(super) drift: f32,
}

/// What a follower has learnt from the others.
pub(super) enum SharedResult {
    Route(Route),
    /// There is no way to the target from here, but there may be a nearer spot to wait on.
    NoWay(Cause),
}

impl SharedRoutes {
    /// Forgets the routes that reach the target, since one may have been shut.
    pub fn forget_ways(&mut self) {
        self.routes.retain(|shared| shared.route.shortfall.is_some());
    }

    /// Forgets the searches that failed, since a way may have opened.
    pub fn forget_failures(&mut self) {
        self.routes.retain(|shared| shared.route.shortfall.is_none());
    }

    pub(super) fn added(&self) -> u64 {
        self.added
    }

    pub(super) fn add(&mut self, route: SharedRoute) {
        if self.routes.len() == MOST_ROUTES {
            self.routes.remove(0);
        }
        self.routes.push(route);
        self.added += 1;
    }

    /// Tries the routes that have come since `known` had been added, the newest first.
    pub(super) fn consult(
        &mut self,
        known: u64,
        stepper: &mut Stepper,
        from: &Body,
        goal: &Goal,
    ) -> Result<Option<SharedResult>, Unresolved> {
        for shared in self.routes.iter_mut().rev().take((self.added - known) as usize) {
            if shared.state == stepper.actor.profile.state
                && shared.catch_up(stepper, goal)?
                && let Some(route) = shared.join(stepper, from)?
            {
                let is_near = route.left(&from.position, 0) < NEAR_THE_END;
                return Ok(Some(match route.shortfall {
                    Some(cause) if is_near && shared.drift > 0.0 => SharedResult::NoWay(cause),
                    _ => SharedResult::Route(route),
                }));
            }
        }
        Ok(None)
    }
}

impl SharedRoute {
    /// Brings it up to date with the target. Returns whether it still holds.
    fn catch_up(&mut self, stepper: &mut Stepper, goal: &Goal) -> Result<bool, Unresolved> {
        let moved = self.goal.displacement_to(&goal.position).length();
        if self.route.shortfall.is_some() {
            if moved <= ARRIVAL_RADIUS {
                return Ok(true);
            }
            if !self.is_still_out_of_reach(stepper, &goal.position)? {
                return Ok(false);
            }
        } else if !goal.is_met(stepper, &self.end.position)? {
            if self.drift + moved > LONGEST_EXTENSION {
                return Ok(false);
            }
            let (more, end) =
                straight_legs(stepper, &self.end, &goal.position, AllowedContact::Slide)?;
            if !goal.is_met(stepper, &end.position)? {
                return Ok(false);
            }
            let legs = self.route.legs.iter().map(|leg| (leg.end, leg.stride));
            (self.route, self.end) = (Route::new(legs.chain(more)), end);
        }
        (self.goal, self.drift) = (goal.position, self.drift + moved);
        Ok(true)
    }

    /// A spot that can be walked to from one that is out of reach is out of reach too. Where a
    /// follower does not fit, the same goes for the rest of the room.
    fn is_still_out_of_reach(
        &mut self,
        stepper: &mut Stepper,
        to: &Position,
    ) -> Result<bool, Unresolved> {
        let Some(from) = self.at_goal else {
            return Ok(to.cell.is_room() && to.cell == self.goal.cell);
        };
        let end = stepper.head_for(&from, to, AllowedContact::Slide, |_, _| ())?;
        let is_there = end.position.displacement_to(to).length() <= ARRIVAL_RADIUS;
        self.at_goal = Some(if is_there { end } else { from });
        Ok(is_there)
    }

    /// The route by way of the best of its corners that can be walked to in a straight line.
    fn join(&self, stepper: &mut Stepper, from: &Body) -> Result<Option<Route>, Unresolved> {
        let legs = &self.route.legs;
        let ends = legs.iter().zip(1..);
        let ends = ends.filter(|&(leg, next)| leg.stride.is_none() || next == legs.len());
        let mut corners: Vec<_> = (ends.map(|(leg, next)| (leg.end, next)))
            .chain([(self.start, 0)])
            .map(|(at, next)| (flat(from.position.displacement_to(&at)).length(), at, next))
            .filter(|&(distance, ..)| distance <= FURTHEST_CORNER)
            .map(|(distance, at, next)| (distance + self.route.left(&at, next), at, next))
            .collect();
        corners.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, corner, next) in corners.into_iter().take(MOST_CORNERS) {
            if stepper.reaches(from, &corner, AllowedContact::Slide)? {
                let rest = legs[next..].iter().map(|leg| (leg.end, leg.stride));
                let route = Route::new([(corner, None)].into_iter().chain(rest));
                return Ok(Some(Route { shortfall: self.route.shortfall, ..route }));
            }
        }
        Ok(None)
    }
}
