//! One walk, from its order to its ending.

use footfall_physics::{
    Actor, Body, ObjectId, Outcome, Pipeline, Placement, Position, Profile, State, Unresolved, Vec3,
};

use crate::follow::{CreatureAhead, FollowState, RouteFollower, Step, StepOutcome, WalkProgress};
use crate::lane::{LANE_LENGTH, Lane, Turn};
use crate::plan::{BESIDE, PlanOptions, Planned, Planner, SharedRoutes};
use crate::route::Route;
use crate::stepper::{ON_THE_SPOT, Stepper, flat, is_supported, radius};
use crate::{ARRIVAL_RADIUS, Cause, Ending, Goal};

/// Seconds off the ground after which it gives up. The highest fall in the game takes 17.
const LONGEST_FALL: f32 = 30.0;
/// Seconds that it waits for one plan. Alone, the longest takes 5 at the default budget.
const LONGEST_PLANNING: f32 = 60.0;
/// Seconds between two tests of its floor while it waits for a plan.
const FLOOR_TEST_EVERY: f32 = 0.25;
/// Setbacks without getting anywhere after which it gives up.
const MOST_SETBACKS: u32 = 8;
/// Metres that it must get from the place of a setback for the count to start again.
const GOT_AWAY: f32 = 4.0;
/// New plans in one walk, which bounds a walk that goes back and forth between setbacks.
const MOST_PLANS: u32 = 100;
/// Seconds in all for which it may gain nothing on a moving goal.
const LONGEST_CHASE: f64 = 60.0;
/// Seconds without getting nearer after which it takes turns with those in its way.
const HELD_UP_AFTER: f32 = 1.2;
/// Seconds in all for which it gives way to others.
const PATIENCE: f32 = 60.0;

/// A body's walk to one goal.
pub struct Walker {
    goal: Goal,
    /// Where its goal was when it last began to plan.
    planned_for: Position,
    speed: f32,
    velocity: Vec3,
    /// Its wait for others to pass, and the seconds that it has spent in such waits.
    pub(crate) turn: Option<Box<Turn>>,
    gave_way_for: f32,
    /// While there is a planner the walker stands and waits for it.
    planner: Option<Box<Planner>>,
    route: Route,
    state: FollowState,
    /// Where it stood after its last step. `None` while it is off the ground.
    stood: Option<Position>,
    /// Seconds since the order, and those spent in the present fall or wait.
    seconds: f64,
    waited: f32,
    /// Where its target was, and the second, when it began to wait below that.
    below: Option<Box<(Position, f64)>>,
    setbacks: Option<Setbacks>,
    plans: u32,
    /// When its goal last moved: the way that it then had left, and the second.
    last_retarget: Option<(f32, f64)>,
    /// The seconds between such moves in which it gained nothing.
    outrun_for: f64,
    /// Whether it keeps back from edges even if its state would let it walk off them. It gives that
    /// up only when there is no route otherwise.
    avoids_edges: bool,
}

/// The latest run of setbacks.
struct Setbacks {
    began_at: Position,
    count: u32,
    /// Where the last fall among them ended.
    landed_at: Option<Position>,
}

impl Walker {
    /// A walk at `speed` metres a second. A body that is off the ground plans once it has landed.
    pub fn new(goal: Goal, speed: f32, body: &Body) -> Self {
        let mut walker = Self {
            goal,
            planned_for: goal.position,
            speed,
            velocity: Vec3::ZERO,
            turn: None,
            gave_way_for: 0.0,
            planner: None,
            route: Route::default(),
            state: FollowState::default(),
            stood: body.on_walkable().then_some(body.position),
            seconds: 0.0,
            waited: 0.0,
            below: None,
            setbacks: None,
            plans: 0,
            last_retarget: None,
            outrun_for: 0.0,
            avoids_edges: true,
        };
        walker.plan_again(body);
        walker
    }

    /// Where it is going.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// Seconds since the walk began.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The moves that it has spent on the plan that it is waiting for, if it is.
    pub fn planning(&self) -> Option<u32> {
        self.planner.as_ref().map(|planner| planner.spent())
    }

    /// Whether the plan that it is waiting for goes round creatures. Most ignore them.
    pub fn minds_creatures(&self) -> bool {
        self.planner.as_ref().is_some_and(|planner| planner.options().minds_creatures)
    }

    /// Metres left of its route.
    pub fn distance_left(&self, at: &Position) -> f32 {
        self.route.left(at, self.state.leg)
    }

    /// Starts to fetch the leg that its next step will follow.
    pub fn prefetch(&self) {
        self.route.legs.iter().skip(self.state.leg).take(2).for_each(footfall_physics::prefetch);
    }

    /// Whether the rest of its route comes within `radius` metres of a spot.
    pub fn passes(&self, spot: &Position, radius: f32) -> bool {
        self.stood.is_some_and(|at| self.route.passes(&at, self.state.leg, spot, radius))
    }

    /// Its velocity over the ground in its last step.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The corner of its route that it is making for.
    pub fn waypoint(&self) -> Option<Position> {
        let leg = self.route.legs.get(self.state.leg);
        leg.filter(|_| self.planner.is_none() && self.turn.is_none()).map(|leg| leg.end)
    }

    /// Whether the other followers of its target are waiting for its search.
    pub fn searches_for_all(&self) -> bool {
        self.planner.as_ref().is_some_and(|planner| planner.searches_for_all())
    }

    /// Takes note of where its target is now, and plans again if that has gone far enough to matter.
    /// Returns whether the chase is still worth its while.
    pub fn track(&mut self, to: Position, body: &Body) -> bool {
        /// A target may move this many metres, or this share of the way left, before it matters.
        const DRIFT: (f32, f32) = (0.3, 0.2);
        self.goal.position = to;
        let drift = self.planned_for.displacement_to(&to).length();
        let allowed = DRIFT.0.max(self.distance_left(&body.position) * DRIFT.1);
        if self.planner.is_some() || drift <= allowed {
            return true;
        }
        let left =
            self.distance_left(&body.position).max(body.position.displacement_to(&to).length());
        if let Some((had_left, then)) = self.last_retarget.replace((left, self.seconds))
            && left > had_left - ON_THE_SPOT
        {
            self.outrun_for += self.seconds - then;
        }
        self.plans = 0;
        self.plan_again(body);
        self.outrun_for <= LONGEST_CHASE
    }

    /// Drops its route, because the world has changed.
    pub fn plan_again(&mut self, body: &Body) {
        self.route = Route::default();
        self.start_planning(body, PlanOptions::default());
    }

    pub(crate) fn stood(&self) -> Option<Position> {
        self.stood
    }

    /// The next metres of its route, unless it is itself giving way.
    pub(crate) fn lane(&self) -> Option<Lane> {
        let at = self.stood.filter(|_| self.turn.is_none())?;
        let corners = self.route.ahead(&at, self.state.leg, LANE_LENGTH);
        (corners.len() > 1).then_some(Lane { corners, radius: self.state.radius })
    }

    pub(crate) fn is_held_up(&self) -> bool {
        self.state.no_nearer_for >= HELD_UP_AFTER && self.state.delayed_by != CreatureAhead::None
    }

    pub(crate) fn has_patience(&self) -> bool {
        self.gave_way_for < PATIENCE
    }

    /// Goes on after giving way. Its next step finds that it has been moved, and plans from there.
    pub(crate) fn resume(&mut self) {
        (self.stood, self.state) = (None, FollowState::after(self.state.hindrance));
        self.state.displaced = true;
    }

    fn profile(&self, actor: Actor) -> Profile {
        let mut profile = *actor.profile;
        profile.state |= if self.avoids_edges { State::EDGE_SLIDE } else { State::empty() };
        profile
    }

    fn start_planning(&mut self, body: &Body, options: PlanOptions) {
        let planner = || Box::new(Planner::new(*body, self.goal, options));
        self.planner = body.on_walkable().then(planner);
        self.planned_for = self.goal.position;
    }

    /// Works on its plan until that is done or `budget` moves are spent. It may overdraw a little.
    ///
    /// After [`Unresolved::Needs`], call it again with that landblock: nothing is lost, and what
    /// was cut short is not charged.
    pub fn plan(
        &mut self,
        pipeline: &mut Pipeline,
        actor: Actor,
        budget: &mut i64,
    ) -> Result<Option<Ending>, Unresolved> {
        self.plan_sharing(pipeline, actor, &mut SharedRoutes::default(), budget)
    }

    /// As [`Self::plan`], for one of the followers of a target. It spends nothing while it waits for
    /// another's search.
    pub fn plan_sharing(
        &mut self,
        pipeline: &mut Pipeline,
        actor: Actor,
        shared: &mut SharedRoutes,
        budget: &mut i64,
    ) -> Result<Option<Ending>, Unresolved> {
        let profile = self.profile(actor);
        let (edges_limit_it, actor) =
            (profile != *actor.profile, Actor { profile: &profile, ..actor });
        let Some(planner) = &mut self.planner else { return Ok(None) };
        let is_detour = planner.options().minds_creatures;
        let Some(planned) = planner.advance(&mut Stepper::new(pipeline, actor), shared, budget)?
        else {
            return Ok(None);
        };
        let start = planner.start();
        (self.planner, self.waited) = (None, 0.0);
        let hindrance = self.state.hindrance;
        match planned {
            Planned::Route(Route { shortfall: Some(_), .. }) | Planned::Failed(_)
                if edges_limit_it && !is_detour =>
            {
                self.avoids_edges = false;
                self.plan_again(&start);
            }
            Planned::Route(route) => {
                (self.route, self.state) = (route, FollowState::after(hindrance))
            }
            // Its next step finds that the floor is gone.
            Planned::NoFooting => self.stood = None,
            Planned::Failed(Cause::NoRoomAtGoal) if is_detour && self.setbacks_here() > 1 => {
                return Ok(Some(Ending::Blocked(Cause::Obstructed(hindrance))));
            }
            // There is no way round the crowd, but the crowd may yet move.
            Planned::Failed(_) if is_detour => self.state = self.state.with_timeouts_reset(),
            Planned::Failed(cause) => return Ok(Some(Ending::Unreachable(cause))),
        }
        Ok(None)
    }

    /// Works out the next `dt` seconds, and changes nothing. `walking` has the ids of all those who
    /// are on a walk, in ascending order.
    pub fn step(
        &self,
        pipeline: &mut Pipeline,
        actor: Actor,
        body: &Body,
        walking: &[ObjectId],
        dt: f32,
    ) -> Result<Step, Unresolved> {
        let mut state = self.state;
        state.radius = radius(actor);
        state.displaced |= self.stood.is_some_and(|at| at != body.position || !body.on_walkable());
        if !body.on_walkable() {
            return fall_or_set_down(pipeline, actor, body, state, dt);
        }
        let moved_by_others = self.stood.is_none_or(|stood| stood != body.position);
        let trusts_floor =
            |plan: &Planner| plan.options().is_wedged || self.waited % FLOOR_TEST_EVERY >= dt;
        if !moved_by_others && self.planner.as_deref().is_some_and(trusts_floor) {
            return Ok(state.stand(body, StepOutcome::Continues));
        }
        if moved_by_others || self.planner.is_some() {
            return Ok(match is_supported(pipeline, actor, body)? {
                false => state.fall(body, Vec3::ZERO),
                true if moved_by_others => state.stand(body, StepOutcome::Landed),
                true => state.stand(body, StepOutcome::Continues),
            });
        }
        let actor = Actor { profile: &self.profile(actor), ..actor };
        let (route, goal, speed) = (&self.route, &self.goal, self.speed);
        let follower = RouteFollower {
            stepper: &mut Stepper::new(pipeline, actor),
            route,
            goal,
            body,
            walking,
            speed,
            dt,
            state,
        };
        match &self.turn {
            Some(turn) => follower.give_way(turn),
            None => follower.step(),
        }
    }

    /// Takes note that a step of `dt` seconds has been committed, and has left the body so. Returns
    /// the walk's end, if it is.
    pub fn accept(&mut self, step: &WalkProgress, body: &Body, dt: f32) -> Option<Ending> {
        (self.state, self.seconds) = (step.state, self.seconds + f64::from(dt));
        self.velocity = self.velocity_after(step, body, dt);
        self.gave_way_for += if self.turn.is_some() { dt } else { 0.0 };
        self.stood = (step.outcome != StepOutcome::Airborne).then_some(body.position);
        match step.outcome {
            StepOutcome::Continues if self.planner.is_none() => None,
            StepOutcome::Continues => self.wait(dt, LONGEST_PLANNING, Cause::PlannerBusy),
            StepOutcome::Airborne => {
                self.planner = None;
                self.wait(dt, LONGEST_FALL, Cause::NoFooting)
            }
            // A jump or a push is no fault of its route.
            StepOutcome::Landed if self.state.displaced => {
                (self.state.displaced, self.waited) = (false, 0.0);
                self.start_planning(body, PlanOptions::default());
                None
            }
            StepOutcome::Landed => self.recover(body, CreatureAhead::None, true),
            StepOutcome::Met => Some(Ending::Arrived),
            StepOutcome::Finished if self.goal.target.is_some() => self.finish_following(body),
            // Others that cannot get there either have taken the nearest spot.
            StepOutcome::Stalled
                if self.route.shortfall.is_some()
                    && self.distance_left(&body.position) < BESIDE =>
            {
                self.route.shortfall.map(Ending::Unreachable)
            }
            StepOutcome::Finished | StepOutcome::Stalled if self.has_arrived(body) => {
                Some(Ending::Arrived)
            }
            StepOutcome::Finished | StepOutcome::Stalled => {
                self.recover(body, self.state.delayed_by, false)
            }
        }
    }

    /// A stride that is made whole is given as the steady walk that it stands for.
    fn velocity_after(&self, step: &WalkProgress, body: &Body, dt: f32) -> Vec3 {
        let Some(stood) = self.stood.filter(|_| step.outcome == StepOutcome::Continues) else {
            return Vec3::ZERO;
        };
        let is_on_its_way = self.waypoint().is_some() && self.state.no_nearer_for < HELD_UP_AFTER;
        match self.route.legs.get(self.state.leg).and_then(|leg| leg.stride) {
            Some(aim) if is_on_its_way => aim.normalize_or_zero() * self.speed,
            _ => (stood.displacement_to(&body.position) / dt).clamp_length_max(self.speed),
        }
    }

    /// The end of a route to a target that it has not met: one that is out of reach, or has moved on,
    /// or is in the air above.
    fn finish_following(&mut self, body: &Body) -> Option<Ending> {
        /// Metres.
        const MOVED_ON: f32 = 0.1;
        if let Some(cause) = self.route.shortfall {
            return Some(Ending::Unreachable(cause));
        }
        let drift = flat(self.planned_for.displacement_to(&self.goal.position)).length();
        let is_above = body.position.displacement_to(&self.goal.position).z > ARRIVAL_RADIUS;
        if is_above && self.has_waited_below() {
            return Some(Ending::Unreachable(Cause::NoRoomAtGoal));
        }
        if drift > if is_above { ON_THE_SPOT } else { MOVED_ON } {
            self.plan_again(body);
            return None;
        }
        (!is_above).then_some(Ending::Arrived)
    }

    /// Whether its target has stayed above one spot for longer than a jump lasts.
    fn has_waited_below(&mut self) -> bool {
        /// Metres across, and seconds.
        const SAME_SPOT: f32 = 1.0;
        const LONGEST_JUMP: f64 = 3.0;
        let (goal, now) = (self.goal.position, self.seconds);
        self.below.take_if(|wait| flat(wait.0.displacement_to(&goal)).length() > SAME_SPOT);
        now - self.below.get_or_insert_with(|| Box::new((goal, now))).1 > LONGEST_JUMP
    }

    fn wait(&mut self, dt: f32, longest: f32, cause: Cause) -> Option<Ending> {
        self.waited += dt;
        (self.waited > longest).then_some(Ending::Blocked(cause))
    }

    /// Both as the crow flies and along the route, so never through a wall or a floor.
    fn has_arrived(&self, body: &Body) -> bool {
        let direct = body.position.displacement_to(&self.goal.position).length();
        self.goal.target.is_none()
            && direct.max(self.distance_left(&body.position)) <= ARRIVAL_RADIUS
    }

    fn setbacks_here(&self) -> u32 {
        self.setbacks.as_ref().map_or(0, |run| run.count)
    }

    /// Plans again from where it stands, more exactly each time that it fails to get away.
    fn recover(
        &mut self,
        body: &Body,
        creature_ahead: CreatureAhead,
        has_fallen: bool,
    ) -> Option<Ending> {
        /// Metres of exact strides after a first stall. Each further one doubles it.
        const FIRST_EXACT_FOR: f32 = 1.0;
        let here = body.position;
        self.setbacks.take_if(|run| run.began_at.displacement_to(&here).length() > GOT_AWAY);
        let first = Setbacks { began_at: here, count: 0, landed_at: None };
        let run = self.setbacks.get_or_insert(first);
        let earlier = run.count;
        run.count += 1;
        let is_wedged = has_fallen && run.landed_at.replace(here) == Some(here);
        let minds_creatures = creature_ahead != CreatureAhead::None;
        (self.plans, self.waited) = (self.plans + 1, 0.0);
        if earlier >= MOST_SETBACKS || self.plans > MOST_PLANS {
            let blocked = Ending::Blocked(Cause::Obstructed(self.state.hindrance));
            return Some(self.route.shortfall.map_or(blocked, Ending::Unreachable));
        }
        // That there is no way stays true, however it has fared on the route to the nearest spot.
        let after_setback = self.route.shortfall.is_none() || minds_creatures;
        let exact_for = match creature_ahead {
            CreatureAhead::None | CreatureAhead::Standing => {
                FIRST_EXACT_FOR * ((1 << earlier) - 1) as f32
            }
            // Exact strides are no help past what moves, or to a goal that is taken.
            CreatureAhead::Walker | CreatureAhead::Queue | CreatureAhead::OnTheGoal => 0.0,
        };
        self.start_planning(
            body,
            PlanOptions { minds_creatures, exact_for, is_wedged, after_setback },
        );
        None
    }
}

/// Falls. A body that gravity does not pull is set down, if there is ground close below.
fn fall_or_set_down(
    pipeline: &mut Pipeline,
    actor: Actor,
    body: &Body,
    state: FollowState,
    dt: f32,
) -> Result<Step, Unresolved> {
    let floats = !actor.profile.state.contains(State::GRAVITY) && body.velocity == Vec3::ZERO;
    let mut resolution = match floats {
        true => pipeline.place(actor, body, &Placement::exactly(body.position))?,
        false => pipeline.step_finely(actor, body, dt)?,
    };
    let landed = resolution.outcome == Outcome::Ok && resolution.body.on_walkable();
    if landed {
        resolution.body.velocity = Vec3::ZERO;
    }
    let outcome = if landed { StepOutcome::Landed } else { StepOutcome::Airborne };
    Ok(state.take(resolution, outcome))
}
