//! Finding a route, a little at a time.
//!
//! A plan tries the straight line, and then searches as if every door were open. Only if that route
//! meets a closed door does it search again with the doors as they are; so when that fails, it knows
//! which door to blame. Creatures are left out, since they will have moved on, unless they have
//! already held the walker up.

mod graph;
mod heuristic;
mod smoother;

use footfall_physics::{
    Body, ObjectId, Outcome, Placement, Position, Resolution, Surface, SweepMode, Unresolved, Vec3,
};
use footfall_route::{Search, SearchStatus};

use self::graph::{NodeKey, WalkGraph, WalkNode};
use self::heuristic::DoorwayHeuristic;
use self::smoother::{LONGEST_LEG, RouteSmoother};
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

/// Where a walker is going.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// The spot. Its rotation does not matter.
    pub position: Position,
    /// Metres of the route that it leaves unwalked.
    pub reach: f32,
    /// The object that stands on the spot, if that is what it is going to.
    pub object: Option<ObjectId>,
}

impl Goal {
    /// This very spot.
    pub fn at(position: Position) -> Self {
        Self { position, reach: 0.0, object: None }
    }

    pub(crate) fn is(&self, surface: Surface) -> bool {
        self.object.map(Surface::Object) == Some(surface)
    }
}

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
}

enum Phase {
    Beginning,
    Searching(Box<ActiveSearch>),
    Straightening(RouteSmoother),
}

struct ActiveSearch {
    search: Search<WalkNode, NodeKey>,
    heuristic: DoorwayHeuristic,
    /// The door that barred the first route, if this is the search for another.
    door: Option<ObjectId>,
    most_moves: u32,
    /// What to say if it fails.
    failure: Cause,
}

impl Planner {
    pub(crate) fn new(start: Body, goal: Goal, options: PlanOptions) -> Self {
        Self { start, goal, options, spent: 0, phase: Phase::Beginning }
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

    /// Works until it has an answer or the budget is spent.
    pub(crate) fn advance(
        &mut self,
        stepper: &mut Stepper,
        budget: &mut i64,
    ) -> Result<Option<Planned>, Unresolved> {
        let creatures = !self.options.minds_creatures;
        stepper.without(
            IgnoredObjects { creatures, doors: false, target: self.goal.object },
            |stepper| {
                while *budget > 0 {
                    stepper.moves = 0;
                    let planned = self.work(stepper)?;
                    let moves = stepper.moves.max(1);
                    (self.spent, *budget) = (self.spent + moves, *budget - i64::from(moves));
                    if planned.is_some() {
                        return Ok(planned);
                    }
                }
                Ok(None)
            },
        )
    }

    /// One small piece of the work, which happens whole or not at all.
    fn work(&mut self, stepper: &mut Stepper) -> Result<Option<Planned>, Unresolved> {
        match &mut self.phase {
            Phase::Beginning => self.begin(stepper),
            Phase::Searching(active) => {
                let (goal, landblock) = (&self.goal.position, self.start.position.cell.landblock());
                let open =
                    IgnoredObjects { doors: active.door.is_none(), ..IgnoredObjects::default() };
                let ActiveSearch { search, heuristic, .. } = &mut **active;
                let progress = stepper.without(open, |stepper| {
                    search.advance(&mut WalkGraph { stepper, heuristic, goal, landblock }, 1)
                })?;
                match progress {
                    SearchStatus::Searching if search.work() < active.most_moves => Ok(None),
                    SearchStatus::Found => self.accept_route(stepper).map(|()| None),
                    _ => Ok(Some(Planned::Failed(active.failure))),
                }
            }
            Phase::Straightening(smoother) => Ok(smoother.straighten(stepper)?.map(Planned::Route)),
        }
    }

    fn begin(&mut self, stepper: &mut Stepper) -> Result<Option<Planned>, Unresolved> {
        if !self.options.is_wedged && !is_supported(stepper.pipeline, stepper.actor, &self.start)? {
            return Ok(Some(Planned::NoFooting));
        }
        if self.start.position.displacement_to(&self.goal.position).length() > FURTHEST {
            return Ok(Some(Planned::Failed(Cause::TooFar)));
        }
        if self.goal.object.is_some() {
            self.goal.position = ground_below(stepper, &self.goal.position)?;
        }
        if self.options.exact_for == 0.0
            && let Some(route) = self.straight_line(stepper)?
        {
            return Ok(Some(Planned::Route(route)));
        }
        let standing = self.standing_place(stepper)?;
        let near =
            |spot: &Position| spot.displacement_to(&self.goal.position).length() <= ARRIVAL_RADIUS;
        let spot = match standing {
            Some(spot) if near(&spot) || self.goal.object.is_some() => Some(spot),
            _ => None,
        };
        if spot.is_none() && self.options.minds_creatures {
            return Ok(Some(Planned::Failed(Cause::NoRoomAtGoal)));
        }
        let aim = spot.unwrap_or(self.goal.position);
        let heuristic = DoorwayHeuristic::new(
            stepper.pipeline,
            &self.start.position,
            &aim,
            &mut stepper.moves,
        )?;
        let is_likely = spot.is_some() && heuristic.connects(&self.start.position);
        let most_moves = match is_likely && !self.options.minds_creatures {
            true => MOVES_FOR_A_ROUTE,
            false => MOVES_IF_UNLIKELY,
        };
        if self.goal.object.is_some() {
            // What it follows may be too small to share a spot with.
            self.goal.position = aim;
        }
        let failure = if spot.is_some() { Cause::NoRoute } else { Cause::NoRoomAtGoal };
        let search = self.search(stepper, &heuristic);
        self.phase = Phase::Searching(Box::new(ActiveSearch {
            search,
            heuristic,
            door: None,
            most_moves,
            failure,
        }));
        Ok(None)
    }

    fn search(
        &self,
        stepper: &mut Stepper,
        heuristic: &DoorwayHeuristic,
    ) -> Search<WalkNode, NodeKey> {
        let (goal, landblock) = (&self.goal.position, self.start.position.cell.landblock());
        Search::new(&WalkGraph { stepper, heuristic, goal, landblock }, WalkNode::start(self.start))
    }

    /// The route straight to the goal, if that touches nothing before its last stride.
    fn straight_line(&self, stepper: &mut Stepper) -> Result<Option<Route>, Unresolved> {
        let (goal, mut legs, mut length) = (&self.goal.position, Vec::new(), 0.0);
        let mut body =
            stepper.head_for(&self.start, goal, AllowedContact::Nothing, |aim, stride| {
                length += aim.length();
                if length >= LONGEST_LEG {
                    legs.push((stride.body.position, None));
                    length = 0.0;
                }
            })?;
        if flat(body.position.displacement_to(goal)).length() <= stepper.stride {
            body = stepper.head_for(&body, goal, AllowedContact::Slide, |_, _| ())?;
        }
        legs.push((body.position, None));
        Ok(is_at(&body.position, goal).then(|| Route::new(legs)))
    }

    /// Where, at or near the goal, this body could stand. That also corrects the goal's cell.
    fn standing_place(&self, stepper: &mut Stepper) -> Result<Option<Position>, Unresolved> {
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
        let spot = placed.filter(stands).map(|placed| placed.body.position);
        let in_place = spot.is_some_and(|spot| is_at(&spot, &self.goal.position));
        stepper.moves += if in_place { MOVES.0 } else { MOVES.1 };
        Ok(spot)
    }

    /// Goes on from a search that has found the goal.
    fn accept_route(&mut self, stepper: &mut Stepper) -> Result<(), Unresolved> {
        let Phase::Searching(active) = &self.phase else { return Ok(()) };
        let (nodes, goal) = (active.search.route(), &self.goal.position);
        let (smoother, door) =
            RouteSmoother::retrace(stepper, &nodes, goal, self.options.exact_for)?;
        if let Some(door) = door.filter(|_| active.door.is_none()) {
            let search = self.search(stepper, &active.heuristic);
            if let Phase::Searching(active) = &mut self.phase {
                active.most_moves = active.most_moves.min(MOVES_ROUND_A_DOOR);
                (active.search, active.door) = (search, Some(door));
                active.failure = Cause::ClosedDoor(door);
            }
            return Ok(());
        }
        self.phase = Phase::Straightening(smoother);
        Ok(())
    }
}

/// Where something that is well above the ground would come down.
fn ground_below(stepper: &mut Stepper, at: &Position) -> Result<Position, Unresolved> {
    /// Metres: the radius of the plumb, a height that is still on the ground, and the highest jump.
    const PLUMB: f32 = 0.25;
    const STANDS: f32 = 0.3;
    const HIGHEST: f32 = 15.0;
    let (top, own) = (at.offset(Vec3::Z * PLUMB * 2.0), Some(stepper.actor.profile.id));
    let bottom = at.offset(Vec3::NEG_Z * HIGHEST);
    let end =
        stepper.pipeline.sweep(&top, &bottom, PLUMB, SweepMode::PATH_CLIPPED, own)?.body.position;
    let ground = end.offset(Vec3::NEG_Z * PLUMB);
    let height = ground.displacement_to(at).z;
    stepper.moves += (height / PLUMB) as u32;
    Ok(if (STANDS..HIGHEST - 1.0).contains(&height) { ground } else { *at })
}
