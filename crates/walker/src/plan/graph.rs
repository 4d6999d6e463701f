//! The places that a body can walk to, as a graph that is coarse in the open and fine by obstacles.
//!
//! A place is tried with the long strides of the coarsest level at which it is new ground. If any
//! of those is stopped, it is queued again at the next level, with a penalty. So a field is crossed
//! in a few moves, while a gap just wider than the body is still found, if nothing easier is. Where
//! the way straight on is clear, the other directions are put off too.

use footfall_physics::{
    Body, CellId, LandblockId, Outcome, Position, Resolution, Unresolved, Vec3,
};
use footfall_route::{Edges, Graph};

use super::heuristic::DoorwayHeuristic;
use crate::steer::right_of;
use crate::stepper::{
    AllowedContact, LEAST_GAIN, Stepper, flat, over_ground, stays_on_foot, was_turned,
};
use crate::{ARRIVAL_RADIUS, Goal};

/// How finely the ground is tried.
struct GridLevel {
    /// The length of an edge in metres, or one stride if that is more.
    reach: f32,
    /// The side of the squares that count as one place, as a share of that length. At most the
    /// side of a square whose diagonal is an edge, so that every edge leaves its square.
    square: f32,
    /// Metres added to a place's estimate.
    penalty: f32,
}

const LEVELS: [GridLevel; 5] = [
    GridLevel { reach: 8.0, square: 0.7, penalty: 0.0 },
    GridLevel { reach: 3.0, square: 0.7, penalty: 2.0 },
    GridLevel { reach: 1.2, square: 0.7, penalty: 5.0 },
    GridLevel { reach: 0.0, square: 0.7, penalty: 12.0 },
    GridLevel { reach: 0.0, square: 0.25, penalty: 35.0 },
];
/// The coarsest level that is used in rooms. From here on no square reaches through a wall.
const INDOORS: u8 = 2;
const FINEST: u8 = LEVELS.len() as u8 - 1;

/// How much the estimate is trusted over the way so far. Routes are at most this much too long
/// before they are straightened, and are found many times sooner.
const HEURISTIC_WEIGHT: f32 = 1.6;
/// The detour, in metres, that is preferred to a fall.
const FALL_PENALTY: f32 = 60.0;
/// The highest fall that is planned, in metres: about where the game's falling damage begins.
const HIGHEST_FALL: f32 = 6.0;
/// Metres from the goal at which the search is content at once. Failing that it settles for
/// [`ARRIVAL_RADIUS`], after looking for a way this many metres longer.
const EXACT: f32 = 0.1;
const INEXACT_PENALTY: f32 = 14.0;

/// Sixteen points of the compass, the even ones first.
const COMPASS: [(f32, f32); 16] = {
    let (a, b, c) = (std::f32::consts::FRAC_1_SQRT_2, 0.923_879_5, 0.382_683_43);
    [
        (0.0, 1.0),
        (a, a),
        (1.0, 0.0),
        (a, -a),
        (0.0, -1.0),
        (-a, -a),
        (-1.0, 0.0),
        (-a, a),
        (c, b),
        (b, c),
        (b, -c),
        (c, -b),
        (-c, -b),
        (-b, -c),
        (-b, c),
        (-c, b),
    ]
};

/// A place that has been reached.
#[derive(Clone, Copy)]
pub(super) struct WalkNode {
    pub(super) body: Body,
    pub(super) reached_by: ReachedBy,
    task: NodeTask,
}

/// How a node was reached from its parent.
#[derive(Clone, Copy)]
pub(super) enum ReachedBy {
    /// It is the same place, or the end of the parent's fall.
    NoStride,
    /// By `count` strides of `aim`.
    Strides { aim: Vec3, count: u16 },
    /// By walking straight at the goal.
    WalkAtGoal,
}

/// What is to be done with a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum NodeTask {
    /// Try the edges of this level.
    Walk(u8),
    /// The same, after the one that leads straight on was found clear and has come to nothing.
    Sidestep(u8),
    /// It has left the ground; find where it lands.
    Fall,
    Near,
    Goal,
}

pub(super) type NodeKey = (NodeTask, Option<CellId>, [i32; 3]);

impl WalkNode {
    pub(super) fn start(body: Body) -> Self {
        Self { body, reached_by: ReachedBy::NoStride, task: NodeTask::Walk(coarsest(&body)) }
    }
}

fn coarsest(body: &Body) -> u8 {
    if body.position.cell.is_room() { INDOORS } else { 0 }
}

pub(super) struct WalkGraph<'l, 'f, 'p> {
    pub(super) stepper: &'l mut Stepper<'f, 'p>,
    pub(super) heuristic: &'l DoorwayHeuristic,
    pub(super) goal: &'l Goal,
    /// The squares are laid out from this landblock's corner.
    pub(super) landblock: LandblockId,
}

impl Graph for WalkGraph<'_, '_, '_> {
    type Node = WalkNode;
    type Key = NodeKey;

    fn key(&self, node: &WalkNode) -> NodeKey {
        self.key_of(node.task, &node.body.position)
    }

    fn estimate(&self, node: &WalkNode) -> f32 {
        let rest = || HEURISTIC_WEIGHT * self.heuristic.next(&node.body.position).1;
        match node.task {
            NodeTask::Walk(level) | NodeTask::Sidestep(level) => {
                rest() + LEVELS[usize::from(level)].penalty
            }
            NodeTask::Fall => rest(),
            NodeTask::Near => INEXACT_PENALTY,
            NodeTask::Goal => f32::NEG_INFINITY,
        }
    }

    fn is_goal(&self, node: &WalkNode) -> bool {
        matches!(node.task, NodeTask::Near | NodeTask::Goal)
    }

    fn expand(
        &mut self,
        node: &WalkNode,
        edges: &mut Edges<WalkNode, NodeKey>,
    ) -> Result<(), Unresolved> {
        let before = self.stepper.moves;
        match node.task {
            NodeTask::Walk(_) if self.goal.is_met(self.stepper, &node.body.position)? => {
                let (reached_by, task) = (ReachedBy::NoStride, NodeTask::Goal);
                edges.reach(WalkNode { body: node.body, reached_by, task }, 0.0);
            }
            NodeTask::Walk(level) if self.try_straight_on(&node.body, level, edges)? => {}
            NodeTask::Walk(level) | NodeTask::Sidestep(level) => {
                self.try_all_directions(&node.body, level, edges)?
            }
            NodeTask::Fall => self.fall(&node.body, edges)?,
            NodeTask::Near | NodeTask::Goal => {}
        }
        edges.spend(self.stepper.moves - before);
        Ok(())
    }
}

impl WalkGraph<'_, '_, '_> {
    fn reach(&self, level: u8) -> f32 {
        LEVELS[usize::from(level)].reach.max(self.stepper.stride)
    }

    fn key_of(&self, task: NodeTask, at: &Position) -> NodeKey {
        /// The heights, in metres, of the boxes that count as one place: below a step, and below a
        /// storey.
        const HEIGHTS: (f32, f32) = (0.25, 2.0);
        let level = match task {
            NodeTask::Walk(level) | NodeTask::Sidestep(level) => level,
            NodeTask::Fall | NodeTask::Near | NodeTask::Goal => FINEST - 1,
        };
        let side = self.reach(level) * LEVELS[usize::from(level)].square;
        let size = Vec3::new(side, side, side.clamp(HEIGHTS.0, HEIGHTS.1));
        // Floors lie at round heights, which would be on the border of two boxes.
        let point = (at.origin_in(self.landblock) + Vec3::Z * 0.11) / size;
        let index = point.to_array().map(|v| v as i32 - i32::from(v < 0.0));
        (task, Some(at.cell).filter(|cell| cell.is_room()), index)
    }

    /// Outdoors, tries only to go straight on. Returns whether that will do for now.
    fn try_straight_on(
        &mut self,
        from: &Body,
        level: u8,
        edges: &mut Edges<WalkNode, NodeKey>,
    ) -> Result<bool, Unresolved> {
        let (reach, onward) = (self.reach(level), flat(self.heuristic.next(&from.position).0));
        if level >= INDOORS || onward.length() <= ARRIVAL_RADIUS {
            return Ok(false);
        }
        let leads_on = if self.is_near_the_goal(from, reach) {
            !self.try_for_goal(from, reach, edges)?
        } else {
            self.try_ahead(from, onward.normalize(), level, edges)?
        };
        if leads_on {
            edges.reach(
                WalkNode {
                    body: *from,
                    reached_by: ReachedBy::NoStride,
                    task: NodeTask::Sidestep(level),
                },
                0.0,
            );
        }
        Ok(leads_on)
    }

    /// Takes the first edge along `way`, or a little to one side, that is clear and leads to new
    /// ground. Returns whether there is one.
    fn try_ahead(
        &mut self,
        from: &Body,
        way: Vec3,
        level: u8,
        edges: &mut Edges<WalkNode, NodeKey>,
    ) -> Result<bool, Unresolved> {
        /// The cosine and sine of each turn to the right: enough to miss a tree.
        const VEERS: [(f32, f32); 3] = [(1.0, 0.0), (0.94, 0.34), (0.94, -0.34)];
        let reach = self.reach(level);
        for (cos, sin) in VEERS {
            let way = (way * cos + right_of(way) * sin).normalize();
            let aim = way * (reach / (reach / self.stepper.stride).ceil());
            let (body, count, turned) = self.strides(from, aim, reach)?;
            let step = from.position.displacement_to(&body.position).length();
            if !turned && let Some(task) = self.task_for(&body, level, step, edges) {
                edges.reach(
                    WalkNode { body, reached_by: ReachedBy::Strides { aim, count }, task },
                    step,
                );
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_near_the_goal(&self, from: &Body, reach: f32) -> bool {
        from.position.displacement_to(&self.goal.position).length() <= reach * 1.5 + ARRIVAL_RADIUS
    }

    fn try_all_directions(
        &mut self,
        from: &Body,
        level: u8,
        edges: &mut Edges<WalkNode, NodeKey>,
    ) -> Result<(), Unresolved> {
        let (reach, stride) = (self.reach(level), self.stepper.stride);
        let mut hindered = self.try_for_goal(from, reach, edges)?;
        let onward = flat(self.heuristic.next(&from.position).0).try_normalize();
        let points = if level == FINEST { &COMPASS[..] } else { &COMPASS[..8] };
        let ways = points.iter().map(|&(x, y)| Vec3::new(x, y, 0.0));
        let mut ends = smallvec::SmallVec::<[(Body, ReachedBy); 17]>::new();
        for (index, way) in ways.chain(onward).enumerate() {
            // The finest level also tries short strides, which some corners and steps need.
            let length = if level == FINEST && index < 8 { stride * 0.4 } else { reach };
            let expected = from.position.offset(over_ground(from, way * length));
            let key = self.key_of(NodeTask::Walk(level), &expected);
            if level >= INDOORS && index < points.len() && !edges.improves(&key, length) {
                continue;
            }
            let aim = way * (length / (length / stride).ceil());
            let (body, count, turned) = self.strides(from, aim, length)?;
            hindered |= turned;
            ends.extend((count > 0).then_some((body, ReachedBy::Strides { aim, count })));
        }
        // In the open, only new ground is worth going on from.
        let least_new = if hindered { level } else { level.saturating_sub(1) };
        for (body, reached_by) in ends {
            let step = from.position.displacement_to(&body.position).length();
            if !body.on_walkable() {
                edges.reach(
                    WalkNode { body, reached_by, task: NodeTask::Fall },
                    step + FALL_PENALTY,
                );
            } else if let Some(task) = self.task_for(&body, least_new, step, edges) {
                edges.reach(WalkNode { body, reached_by, task }, step);
            }
        }
        if hindered && level < FINEST {
            let task = NodeTask::Walk(level + 1);
            edges.reach(WalkNode { body: *from, reached_by: ReachedBy::NoStride, task }, 0.0);
        }
        Ok(())
    }

    /// The coarsest level, down to `finest`, at which a body is on new ground.
    fn task_for(
        &self,
        body: &Body,
        finest: u8,
        step: f32,
        edges: &Edges<WalkNode, NodeKey>,
    ) -> Option<NodeTask> {
        let levels = coarsest(body)..=finest.max(coarsest(body));
        let last = *levels.end();
        levels.map(NodeTask::Walk).find(|&task| {
            let step = if task == NodeTask::Walk(last) { step } else { f32::INFINITY };
            edges.improves(&self.key_of(task, &body.position), step)
        })
    }

    /// Repeats a stride for `length` metres, or until it is stopped or leaves the ground. Returns
    /// the body, the strides that counted, and whether anything was in the way.
    fn strides(
        &mut self,
        from: &Body,
        aim: Vec3,
        length: f32,
    ) -> Result<(Body, u16, bool), Unresolved> {
        let (mut body, mut count, mut turned, mut walked) = (*from, 0, false, 0.0);
        let each = aim.length();
        while walked < length - each * LEAST_GAIN && body.on_walkable() {
            let stride = self.stepper.try_step(&body, aim)?;
            let gain = flat(body.position.displacement_to(&stride.body.position)).length();
            turned |= was_turned(&stride) || !stays_on_foot(&stride);
            if stride.outcome != Outcome::Ok || gain < each * LEAST_GAIN {
                return Ok((body, count, true));
            }
            walked += if was_turned(&stride) { each } else { gain };
            (body, count) = (stride.body, count + 1);
        }
        Ok((body, count, turned))
    }

    /// Walks at the goal if that is near. Returns whether it tried and fell short.
    fn try_for_goal(
        &mut self,
        from: &Body,
        reach: f32,
        edges: &mut Edges<WalkNode, NodeKey>,
    ) -> Result<bool, Unresolved> {
        if !self.is_near_the_goal(from, reach) {
            return Ok(false);
        }
        let distance = from.position.displacement_to(&self.goal.position).length();
        let body =
            self.stepper.head_for(from, &self.goal.position, AllowedContact::Slide, |_, _| ())?;
        let miss = body.position.displacement_to(&self.goal.position).length();
        let reached_by = ReachedBy::WalkAtGoal;
        if miss <= EXACT || self.goal.is_met(self.stepper, &body.position)? {
            edges.reach(WalkNode { body, reached_by, task: NodeTask::Goal }, distance);
        } else if self.goal.target.is_none()
            && miss <= ARRIVAL_RADIUS - crate::stepper::ON_THE_SPOT * 2.0
        {
            edges.reach(WalkNode { body, reached_by, task: NodeTask::Near }, distance + miss);
        }
        Ok(miss > EXACT)
    }

    fn fall(
        &mut self,
        from: &Body,
        edges: &mut Edges<WalkNode, NodeKey>,
    ) -> Result<(), Unresolved> {
        /// Quanta of the game's own length, for three seconds: enough to skid down a bank.
        const QUANTA: (u32, f32) = (90, 1.0 / 30.0);
        let mut body = *from;
        for _ in 0..QUANTA.0 {
            self.stepper.moves += 1;
            body = match self.stepper.pipeline.step(self.stepper.actor, &body, QUANTA.1) {
                Ok(Resolution { body, .. }) => body,
                Err(Unresolved::Hole(_)) => break,
                Err(needs) => return Err(needs),
            };
            let way = from.position.displacement_to(&body.position);
            if way.z < -HIGHEST_FALL {
                break;
            }
            if body.on_walkable() {
                if let Some(task) = self.task_for(&body, FINEST - 1, way.length(), edges) {
                    edges.reach(
                        WalkNode { body, reached_by: ReachedBy::NoStride, task },
                        way.length(),
                    );
                }
                break;
            }
        }
        Ok(())
    }
}
