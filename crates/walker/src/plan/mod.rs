//! Finding a route, a little at a time.
//!
//! A plan tries the straight line, and then searches as if every door were open. Only if that route
//! meets a closed door does it search again with the doors as they are; so when that fails, it knows
//! which door to blame. A search that takes long ends early if the rooms show that it must fail.
//!
//! Creatures are left out, since they will have moved on, unless they have already held the walker up.
//! A follower first tries the routes of the others that follow its target, and if its search fails it
//! takes the route to the door that is to blame, or else to the nearest spot that was reached.

mod graph;
mod heuristic;
mod sealing;
mod shared;
mod smoother;

use footfall_physics::{
    Body, Outcome, Placement, Position, Resolution, Surface, SweepMode, Unresolved, Vec3,
};
use footfall_route::{Search, SearchStatus};

use self::graph::{NodeKey, WalkGraph, WalkNode};
use self::heuristic::DoorwayHeuristic;
pub use self::shared::SharedRoutes;
use self::shared::{SharedResult, SharedRoute};
use self::smoother::{LONGEST_LEG, RouteSmoother, closed_door};
use crate::goal::{Goal, View};
use crate::route::Route;
use crate::stepper::{AllowedContact, IgnoredObjects, Stepper, flat, is_at, is_supported};
use crate::{ARRIVAL_RADIUS, Cause};

/// The furthest goal, in metres: ten landblocks.
const FURTHEST: f32 = 2000.0;
/// The moves after which a search gives up: for the first route; for another way than through a
/// closed door; and for a way round a crowd, or to a goal that does not look like a place to stand.
const MOVES_FOR_A_ROUTE: u32 = 2_000_000;
const MOVES_ROUND_A_DOOR: u32 = 500_000;
const MOVES_IF_UNLIKELY: u32 = 100_000;
/// The same for a follower, whose order may say otherwise: at least, and for each metre to its target.
const MOVES_TO_FOLLOW: (u32, u32) = (300_000, 2_000);
/// The same for a follower that only looks for a better place to stand.
const MOVES_FOR_A_PLACE: u32 = 2_000;
/// Metres short of arriving within which a follower is among those that stand round its target.
pub(crate) const BESIDE: f32 = 4.0;

/// How to plan.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PlanOptions {
    /// Whether to go round the creatures that stand in the way now.
    pub(crate) minds_creatures: bool,
    /// Metres from the start for which the walker is to make the search's own strides, which cannot
    /// come out otherwise than they did in the search.
    pub(crate) exact_for: f32,
    /// Whether two falls have ended on this very spot. The game lets a body stand where it is
    /// wedged, so it is no use looking for a floor there.
    pub(crate) is_wedged: bool,
    /// Whether its last route has failed it, so that it trusts no other walker's.
    pub(crate) after_setback: bool,
}

/// What came of planning.
pub(crate) enum Planned {
    Route(Route),
    /// The start is not on the ground after all.
    NoFooting,
    Failed(Cause),
}

pub(crate) struct Planner {
    start: Body,
    goal: Goal,
    options: PlanOptions,
    spent: u32,
    phase: Phase,
    /// The walker standing on its goal, if it fits there.
    at_goal: Option<Body>,
    /// Whether other followers are waiting for what it finds.
    searches_for_all: bool,
}

enum Phase {
    Beginning,
    /// A follower tries the others' routes. It has tried this many.
    Consulting(u64),
    Searching(Box<ActiveSearch>),
    /// With why the route falls short, if it does.
    Straightening(RouteSmoother, Option<Cause>),
}

struct ActiveSearch {
    search: Search<WalkNode, NodeKey>,
    heuristic: DoorwayHeuristic,
    /// Whether it takes every door to be open, as the first search does.
    opens_doors: bool,
    most_moves: u32,
    has_asked_the_rooms: bool,
    /// What to say if it fails.
    failure: Cause,
    /// The route up to the closed door that it is looking for a way round, if it is.
    to_the_door: Option<RouteSmoother>,
}

impl Planner {
    pub(crate) fn new(start: Body, goal: Goal, options: PlanOptions) -> Self {
        let phase = Phase::Beginning;
        Self { start, goal, options, spent: 0, phase, at_goal: None, searches_for_all: false }
    }

    pub(crate) fn searches_for_all(&self) -> bool {
        self.searches_for_all
    }

    pub(crate) fn options(&self) -> PlanOptions {
        self.options
    }

    pub(crate) fn start(&self) -> Body {
        self.start
    }

    pub(crate) fn spent(&self) -> u32 {
        self.spent
    }

    /// Works until it has an answer, or the budget is spent, or it must wait for another's search.
    pub(crate) fn advance(
        &mut self,
        stepper: &mut Stepper,
        shared: &mut SharedRoutes,
        budget: &mut i64,
    ) -> Result<Option<Planned>, Unresolved> {
        let creatures = !self.options.minds_creatures;
        stepper.without(
            IgnoredObjects { creatures, doors: false, target: self.goal.object() },
            |stepper| {
                while *budget > 0 && !self.waits_for(shared) {
                    stepper.moves = 0;
                    let planned = self.work(stepper, shared)?;
                    let moves = stepper.moves.max(1);
                    (self.spent, *budget) = (self.spent + moves, *budget - i64::from(moves));
                    if planned.is_some() {
                        shared.is_searching &= !self.searches_for_all;
                        return Ok(planned);
                    }
                }
                Ok(None)
            },
        )
    }

    fn waits_for(&self, shared: &SharedRoutes) -> bool {
        shared.is_searching && matches!(self.phase, Phase::Consulting(n) if n == shared.added())
    }

    /// One small piece of the work, which happens whole or not at all.
    fn work(
        &mut self,
        stepper: &mut Stepper,
        shared: &mut SharedRoutes,
    ) -> Result<Option<Planned>, Unresolved> {
        match &mut self.phase {
            Phase::Beginning => self.begin(stepper, shared),
            &mut Phase::Consulting(known) => {
                match shared.consult(known, stepper, &self.start, &self.goal)? {
                    Some(SharedResult::Route(route)) => return Ok(Some(Planned::Route(route))),
                    Some(SharedResult::NoWay(cause)) => {
                        return self.begin_search(stepper, Some(cause));
                    }
                    None if shared.is_searching => self.phase = Phase::Consulting(shared.added()),
                    None => {
                        self.begin_search(stepper, None)?;
                        (self.searches_for_all, shared.is_searching) = (true, true);
                    }
                }
                Ok(None)
            }
            Phase::Searching(active) => {
                let (goal, landblock) = (&self.goal, self.start.position.cell.landblock());
                let open =
                    IgnoredObjects { doors: active.opens_doors, ..IgnoredObjects::default() };
                if !active.has_asked_the_rooms
                    && active.search.work() >= sealing::MOVES_BEFORE_ASKING
                {
                    let aim = self.at_goal.map_or(goal.position, |body| body.position);
                    let ends = [&self.start.position, &aim];
                    let ask = |it: &mut Stepper| sealing::is_out_of_reach(it, ends, goal);
                    if stepper.without(open, ask)? {
                        // A follower that has no door to wait at still looks for the nearest spot.
                        let goes_near = goal.target.is_some() && active.to_the_door.is_none();
                        let most = if goes_near { MOVES_IF_UNLIKELY } else { 0 };
                        active.most_moves = active.most_moves.min(most);
                    }
                    active.has_asked_the_rooms = true;
                    return Ok(None);
                }
                let ActiveSearch { search, heuristic, most_moves, failure, to_the_door, .. } =
                    &mut **active;
                let (heuristic, most_moves, failure) = (&*heuristic, *most_moves, *failure);
                let progress = stepper.without(open, |stepper| {
                    search.advance(&mut WalkGraph { stepper, heuristic, goal, landblock }, 1)
                })?;
                let (nodes, shortfall) = match progress {
                    SearchStatus::Searching if search.work() < most_moves => return Ok(None),
                    SearchStatus::Found => (search.route(), None),
                    _ if goal.target.is_none() || self.options.minds_creatures => {
                        return Ok(Some(Planned::Failed(failure)));
                    }
                    _ => {
                        if let Some(route) = to_the_door.take() {
                            self.phase = Phase::Straightening(route, Some(failure));
                            return Ok(None);
                        }
                        let left = |WalkNode { body, .. }: &WalkNode| {
                            body.on_walkable().then(|| heuristic.next(&body.position).1)
                        };
                        (search.route_to_nearest(left), Some(failure))
                    }
                };
                self.accept_route(stepper, &nodes, shortfall).map(|()| None)
            }
            Phase::Straightening(smoother, shortfall) => {
                let Some(route) = smoother.straighten(stepper)? else { return Ok(None) };
                let (route, end) = (Route { shortfall: *shortfall, ..route }, smoother.end());
                if self.searches_for_all && end.on_walkable() {
                    self.share(stepper, shared, &route, end);
                }
                Ok(Some(Planned::Route(route)))
            }
        }
    }

    fn share(&self, stepper: &Stepper, shared: &mut SharedRoutes, route: &Route, end: Body) {
        shared.add(SharedRoute {
            state: stepper.actor.profile.state,
            start: self.start.position,
            route: route.clone(),
            end,
            goal: self.goal.position,
            at_goal: self.at_goal,
            drift: 0.0,
        });
    }

    fn begin(
        &mut self,
        stepper: &mut Stepper,
        shared: &mut SharedRoutes,
    ) -> Result<Option<Planned>, Unresolved> {
        if !self.options.is_wedged && !is_supported(stepper.pipeline, stepper.actor, &self.start)? {
            return Ok(Some(Planned::NoFooting));
        }
        if self.start.position.displacement_to(&self.goal.position).length() > FURTHEST {
            return Ok(Some(Planned::Failed(Cause::TooFar)));
        }
        if self.goal.target.is_some() {
            self.goal.position = ground_below(stepper, &self.goal.position)?;
        }
        if self.goal.is_met(stepper, &self.start.position)? {
            return Ok(Some(Planned::Route(Route::default())));
        }
        let shares = self.goal.target.is_some() && !self.options.after_setback;
        if self.options.exact_for == 0.0 {
            let goal = &self.goal.position;
            let (legs, end) = straight_legs(stepper, &self.start, goal, AllowedContact::Nothing)?;
            if is_at(&end.position, goal) || self.goal.is_met(stepper, &end.position)? {
                let route = Route::new(legs);
                if shares {
                    self.share(stepper, shared, &route, end);
                }
                return Ok(Some(Planned::Route(route)));
            }
        }
        if shares {
            self.phase = Phase::Consulting(0);
            return Ok(None);
        }
        self.begin_search(stepper, None)
    }

    /// `no_way` is why a follower's target is already known to be out of reach, if it is.
    fn begin_search(
        &mut self,
        stepper: &mut Stepper,
        no_way: Option<Cause>,
    ) -> Result<Option<Planned>, Unresolved> {
        let near = |body: &Body| {
            body.position.displacement_to(&self.goal.position).length() <= ARRIVAL_RADIUS
        };
        self.at_goal = self.standing_place(stepper)?.filter(near);
        let has_room = self.at_goal.is_some() || self.goal.target.is_some();
        if !has_room && self.options.minds_creatures {
            return Ok(Some(Planned::Failed(Cause::NoRoomAtGoal)));
        }
        let (start, aim) = (&self.start.position, self.at_goal.map(|body| body.position));
        let aim = aim.unwrap_or(self.goal.position);
        let heuristic = DoorwayHeuristic::new(stepper.pipeline, start, &aim, &mut stepper.moves)?;
        let is_likely = has_room && heuristic.connects(start) && !self.options.minds_creatures;
        let most_moves = self.most_moves(is_likely, no_way.is_some());
        let failure = no_way.unwrap_or(if has_room { Cause::NoRoute } else { Cause::NoRoomAtGoal });
        let (search, opens_doors) = (self.search(stepper, &heuristic), no_way.is_none());
        let active = ActiveSearch {
            search,
            heuristic,
            opens_doors,
            most_moves,
            has_asked_the_rooms: false,
            failure,
            to_the_door: None,
        };
        self.phase = Phase::Searching(Box::new(active));
        Ok(None)
    }

    fn most_moves(&self, is_likely: bool, has_no_way: bool) -> u32 {
        let for_a_spot = if is_likely { MOVES_FOR_A_ROUTE } else { MOVES_IF_UNLIKELY };
        let Some(target) = self.goal.target else { return for_a_spot };
        let metres = self.start.position.displacement_to(&self.goal.position).length();
        let is_beside_it = metres < self.goal.reach() + BESIDE;
        let usual = MOVES_TO_FOLLOW.0 + MOVES_TO_FOLLOW.1 * metres as u32;
        let most = target.search_moves.unwrap_or(usual).min(for_a_spot);
        match self.options.minds_creatures && is_beside_it || has_no_way {
            true => most.min(MOVES_FOR_A_PLACE),
            false => most,
        }
    }

    fn search(
        &self,
        stepper: &mut Stepper,
        heuristic: &DoorwayHeuristic,
    ) -> Search<WalkNode, NodeKey> {
        let (goal, landblock) = (&self.goal, self.start.position.cell.landblock());
        Search::new(&WalkGraph { stepper, heuristic, goal, landblock }, WalkNode::start(self.start))
    }

    /// Where, at or near the goal, this body could stand. That also corrects the goal's cell.
    fn standing_place(&self, stepper: &mut Stepper) -> Result<Option<Body>, Unresolved> {
        /// What a placement is charged, in moves. One that has to look around makes hundreds.
        const MOVES: (u32, u32) = (4, 200);
        /// Metres. A goal that is given on a slope's surface lies a little inside it.
        const LIFT: Vec3 = Vec3::new(0.0, 0.0, 0.05);
        let wanted = Placement::near(self.goal.position.offset(LIFT));
        let open = IgnoredObjects { doors: true, ..IgnoredObjects::default() };
        let placed = stepper
            .without(open, |stepper| stepper.pipeline.place(stepper.actor, &self.start, &wanted));
        let placed = match placed {
            Err(Unresolved::Hole(_)) => None,
            placed => Some(placed?),
        };
        let stands = |p: &Resolution| p.outcome == Outcome::Ok && p.body.contact.is_some();
        let spot = placed.filter(stands).map(|placed| placed.body);
        let in_place = spot.is_some_and(|spot| is_at(&spot.position, &self.goal.position));
        stepper.moves += if in_place { MOVES.0 } else { MOVES.1 };
        Ok(spot)
    }

    /// Goes on from a search that has found the goal, or the nearest spot to it.
    fn accept_route(
        &mut self,
        stepper: &mut Stepper,
        nodes: &[WalkNode],
        shortfall: Option<Cause>,
    ) -> Result<(), Unresolved> {
        let Phase::Searching(active) = &self.phase else { return Ok(()) };
        let (goal, end) = (&self.goal.position, &nodes[nodes.len() - 1].body.position);
        let (smoother, mut door) =
            RouteSmoother::retrace(stepper, nodes, goal, self.options.exact_for)?;
        if shortfall.is_none()
            && let View::Hidden(Surface::Object(id)) = self.goal.view(stepper, end)?
        {
            door = door.or(closed_door(stepper, &[id], end).map(|door| (door, usize::MAX)));
        }
        if let Some((door, strides)) = door.filter(|_| active.opens_doors) {
            let search = self.search(stepper, &active.heuristic);
            if let Phase::Searching(active) = &mut self.phase {
                active.most_moves = active.most_moves.min(MOVES_ROUND_A_DOOR);
                (active.search, active.opens_doors) = (search, false);
                active.has_asked_the_rooms = false;
                active.failure = shortfall.unwrap_or(Cause::ClosedDoor(door));
                active.to_the_door = shortfall.is_none().then(|| smoother.cut(strides));
            }
            return Ok(());
        }
        self.phase = Phase::Straightening(smoother, shortfall);
        Ok(())
    }
}

/// The ends of some legs that are straight walks.
type StraightLegs = Vec<(Position, Option<Vec3>)>;

/// Walks straight at `to`, and returns the legs and where they end. The last stride may always slide.
fn straight_legs(
    stepper: &mut Stepper,
    from: &Body,
    to: &Position,
    allowed: AllowedContact,
) -> Result<(StraightLegs, Body), Unresolved> {
    let (mut legs, mut length) = (Vec::new(), 0.0);
    let mut body = stepper.head_for(from, to, allowed, |aim, stride| {
        length += aim.length();
        if length >= LONGEST_LEG {
            legs.push((stride.body.position, None));
            length = 0.0;
        }
    })?;
    if flat(body.position.displacement_to(to)).length() <= stepper.stride {
        body = stepper.head_for(&body, to, AllowedContact::Slide, |_, _| ())?;
    }
    legs.push((body.position, None));
    Ok((legs, body))
}

/// Where something that is well above the ground would come down.
fn ground_below(stepper: &mut Stepper, at: &Position) -> Result<Position, Unresolved> {
    /// Metres: the radius of the plumb, a height that is still on the ground, and the plumb's length.
    const PLUMB: f32 = 0.25;
    const STANDS: f32 = 0.3;
    const HIGHEST: f32 = 100.0;
    let (top, own) = (at.offset(Vec3::Z * PLUMB * 2.0), Some(stepper.actor.profile.id));
    let bottom = at.offset(Vec3::NEG_Z * HIGHEST);
    let end =
        stepper.pipeline.sweep(&top, &bottom, PLUMB, SweepMode::PATH_CLIPPED, own)?.body.position;
    let ground = end.offset(Vec3::NEG_Z * PLUMB);
    let height = ground.displacement_to(at).z;
    stepper.moves += (height / PLUMB) as u32;
    Ok(if (STANDS..HIGHEST - 1.0).contains(&height) { ground } else { *at })
}
