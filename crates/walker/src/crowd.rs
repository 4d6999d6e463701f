//! What a walker does about the bodies ahead of it.
//!
//! In the open it steers round them. In a passage that is not enough, since two groups that each
//! fill its width jam. There walkers keep to the right, and whoever cannot get in lane backs out.

use footfall_physics::{Obstacle, Unresolved, Vec3};

use crate::ARRIVAL_RADIUS;
use crate::follow::{CreatureAhead, FollowState, LOOK_RANGE, RouteFollower};
use crate::steer::{self, Lookahead};
use crate::stepper::{flat, radius};

/// It looks as far as it walks in this many seconds.
const LOOK_SECONDS: f32 = 0.4;
/// Seconds for which it keeps right after it has met someone coming the other way.
const KEEPS_RIGHT_FOR: f32 = 2.5;
/// Seconds for which it backs away before it looks again.
const BACKS_FOR: f32 = 0.35;
/// Seconds in a jam after which walkers start to give way, so that gaps open.
const GIVES_WAY_AFTER: f32 = 1.0;
/// Metres that it walks in the open before it tests for the walls of a passage again.
const OPEN_FOR: f32 = 2.0;
/// Turns, as a cosine and a sine to the right: into the lane, and out of the way.
const INTO_LANE: [(f32, f32); 3] = [(0.77, 0.64), (0.42, 0.91), (0.0, 1.0)];
const BACK: [(f32, f32); 5] =
    [(-0.5, 0.87), (-0.87, 0.5), (-1.0, 0.0), (-0.87, -0.5), (-0.5, -0.87)];

impl RouteFollower<'_, '_, '_> {
    /// Looks along `way`, and turns aside if a body or an edge is coming up.
    pub(crate) fn steer(&mut self, way: Vec3, distance: f32, left: f32) -> Result<(), Unresolved> {
        let range = (self.speed * LOOK_SECONDS).clamp(LOOK_RANGE.0, LOOK_RANGE.1);
        let sight = range.min(distance).min(left);
        if self.needs_no_look(way, sight) {
            return Ok(());
        }
        let ahead = steer::look(self.stepper, self.body, way, sight)?;
        let other = self.stepper.creature(ahead.hazard, self.at());
        let other = other.filter(|other| Some(other.profile().id) != self.goal.object());
        self.state.creature_ahead = other.map_or(CreatureAhead::None, |other| self.classify(other));
        self.state.hindrance = other.map(Obstacle::surface).or(self.state.hindrance);

        let (dodge, is_clear) = match self.in_a_passage(way, other, left > range)? {
            Some(direction) => (direction, false),
            None => self.in_the_open(way, ahead, other, range)?,
        };
        self.state.dodge = Some(dodge).filter(|dodge| *dodge != way);
        self.state.strayed |= self.state.dodge.is_some();
        self.state.clear_for = if is_clear { sight } else { 0.0 };
        Ok(())
    }

    /// Whether a look would tell it nothing. It knows the ground ahead, from its plan or from its
    /// last look; no creature is there; and if it is going round one, that is still in its way.
    fn needs_no_look(&self, way: Vec3, sight: f32) -> bool {
        let FollowState { dodge, strayed, clear_for, keeps_right, creature_ahead, .. } = self.state;
        let has_creature = |way: Vec3| self.stepper.may_meet_a_creature(self.at(), way * sight);
        keeps_right <= 0.0
            && (!strayed || clear_for > sight * 0.5)
            && !has_creature(dodge.unwrap_or(way))
            && if dodge.is_some() {
                has_creature(way)
            } else {
                creature_ahead == CreatureAhead::None
            }
    }

    pub(crate) fn classify(&self, other: &Obstacle) -> CreatureAhead {
        let apart = flat(other.position().displacement_to(&self.goal.position)).length();
        let fills_goal = apart + ARRIVAL_RADIUS < radius(self.stepper.actor) + radius(other.into());
        match self.walking.binary_search(&other.profile().id) {
            Ok(_) => CreatureAhead::Walker,
            Err(_) if fills_goal && self.goal.target.is_none() => CreatureAhead::OnTheGoal,
            Err(_) => CreatureAhead::Standing,
        }
    }

    /// Of two who face each other, the higher id. Those in the queues behind them do by turns.
    fn gives_way(&self, other: &Obstacle, oncoming: bool) -> bool {
        let (own, waited) =
            (self.stepper.actor.profile.id, self.state.no_nearer_for - GIVES_WAY_AFTER);
        let turn = ((waited / BACKS_FOR) as u64).wrapping_add(own.0);
        waited > 0.0 && if oncoming { own > other.profile().id } else { turn.is_multiple_of(3) }
    }

    /// The direction to take, and whether it has been seen to be clear.
    fn in_the_open(
        &mut self,
        way: Vec3,
        ahead: Lookahead,
        other: Option<&Obstacle>,
        range: f32,
    ) -> Result<(Vec3, bool), Unresolved> {
        let in_the_way = match self.state.creature_ahead {
            // On its planned line, only creatures can be in the way.
            CreatureAhead::None => self.state.strayed && ahead.danger > 0.5,
            // Going round that one would be going round in circles.
            CreatureAhead::OnTheGoal => false,
            CreatureAhead::Walker | CreatureAhead::Queue | CreatureAhead::Standing => true,
        };
        match in_the_way {
            true => {
                steer::choose(self.stepper, self.body, (way, ahead), other, range, self.state.dodge)
            }
            false => Ok((way, ahead.is_clear())),
        }
    }

    /// The direction that keeping to the right gives, if that applies here and now.
    fn in_a_passage(
        &mut self,
        way: Vec3,
        other: Option<&Obstacle>,
        far_to_go: bool,
    ) -> Result<Option<Vec3>, Unresolved> {
        let meets = self.state.creature_ahead == CreatureAhead::Walker;
        let keeps_right = self.state.keeps_right > 0.0 && far_to_go && other.is_none();
        if !meets && !keeps_right || self.state.open_for > 0.0 {
            return Ok(None);
        }
        let Some(room) = steer::room_on_the_right(self.stepper, self.body, way)? else {
            (self.state.keeps_right, self.state.open_for) = (0.0, OPEN_FOR);
            return Ok(None);
        };
        let in_lane = room < self.stepper.stride * 0.3;
        let Some(other) = other else {
            let veer = if in_lane { &[] } else { &INTO_LANE[..1] };
            return steer::first_clear(self.stepper, self.body, way, veer);
        };
        let oncoming = other.position().rotation.rotate(Vec3::Y).dot(way) < -0.2;
        if oncoming {
            self.state.keeps_right = KEEPS_RIGHT_FOR;
        }
        if !in_lane
            && let Some(aside) = steer::first_clear(self.stepper, self.body, way, &INTO_LANE)?
        {
            return Ok(Some(aside));
        }
        if (oncoming && !in_lane || self.gives_way(other, oncoming))
            && let Some(back) = steer::first_clear(self.stepper, self.body, way, &BACK)?
        {
            self.state.look_in = BACKS_FOR;
            return Ok(Some(back));
        }
        self.state.creature_ahead = CreatureAhead::Queue;
        Ok(Some(way))
    }
}
