//! The places that a body can walk to, as a graph that is coarse in the open and fine by obstacles.
//!
//! A place is tried with the long strides of the coarsest grain at which it is new ground. If any of
//! those is stopped, it is queued again at the next grain, with a handicap. So a field is crossed in
//! a few moves, while a gap just wider than the body is still found, if nothing easier is. Where the
//! way straight on is clear, the other directions are put off too.

use footfall_physics::{
    Body, CellId, LandblockId, Outcome, Position, Resolution, Unresolved, Vec3,
};
use footfall_route::{Edges, Graph};

use super::guide::Guide;
use crate::ARRIVAL_RADIUS;
use crate::feet::{Feet, LEAST_GAIN, Touch, flat, over_ground, stays_on_foot, was_turned};
use crate::steer::right_of;

/// How finely the ground is tried.
struct Grain {
    /// The length of an edge in metres, or one stride if that is more.
    reach: f32,
    /// The side of the squares that count as one place, as a share of that length. At most the
    /// side of a square whose diagonal is an edge, so that every edge leaves its square.
    square: f32,
    /// Metres added to a place's estimate.
    handicap: f32,
}

const GRAINS: [Grain; 5] = [
    Grain { reach: 8.0, square: 0.7, handicap: 0.0 },
    Grain { reach: 3.0, square: 0.7, handicap: 2.0 },
    Grain { reach: 1.2, square: 0.7, handicap: 5.0 },
    Grain { reach: 0.0, square: 0.7, handicap: 12.0 },
    Grain { reach: 0.0, square: 0.25, handicap: 35.0 },
];
/// The coarsest grain that is used in rooms. From here on no square reaches through a wall.
const INDOORS: u8 = 2;
const FINEST: u8 = GRAINS.len() as u8 - 1;

/// How much the estimate is trusted over the way so far. Routes are at most this much too long
/// before they are straightened, and are found many times sooner.
const HASTE: f32 = 1.6;
/// The detour, in metres, that is preferred to a fall.
const DREAD_OF_FALLING: f32 = 60.0;
/// The highest fall that is planned, in metres: about where the game's falling damage begins.
const HIGHEST_FALL: f32 = 6.0;
/// Metres from the goal at which the search is content at once. Failing that it settles for
/// [`ARRIVAL_RADIUS`], after looking for a way this many metres longer.
const EXACT: f32 = 0.1;
const WORTH_OF_EXACTNESS: f32 = 14.0;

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
pub(super) struct Node {
    pub(super) body: Body,
    pub(super) came: Came,
    stage: Stage,
}

/// How a node was reached from its parent.
#[derive(Clone, Copy)]
pub(super) enum Came {
    /// It is the same place, or the end of the parent's fall.
    Without,
    /// By `count` strides of `aim`.
    Striding { aim: Vec3, count: u16 },
    /// By walking straight at the goal.
    ForTheGoal,
}

/// What is to be done with a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    /// Try the edges of this grain.
    Walk(u8),
    /// The same, after the one that leads straight on was found clear and has come to nothing.
    Sidestep(u8),
    /// It has left the ground; find where it lands.
    Fall,
    Near,
    Goal,
}

pub(super) type Key = (Stage, Option<CellId>, [i32; 3]);

impl Node {
    pub(super) fn start(body: Body) -> Self {
        Self { body, came: Came::Without, stage: Stage::Walk(coarsest(&body)) }
    }
}

fn coarsest(body: &Body) -> u8 {
    if body.position.cell.is_room() { INDOORS } else { 0 }
}

pub(super) struct Lattice<'l, 'f, 'p> {
    pub(super) feet: &'l mut Feet<'f, 'p>,
    pub(super) guide: &'l Guide,
    pub(super) goal: &'l Position,
    /// The squares are laid out from this landblock's corner.
    pub(super) landblock: LandblockId,
}

impl Graph for Lattice<'_, '_, '_> {
    type Node = Node;
    type Key = Key;

    fn key(&self, node: &Node) -> Key {
        self.key_of(node.stage, &node.body.position)
    }

    fn estimate(&self, node: &Node) -> f32 {
        let rest = || HASTE * self.guide.next(&node.body.position).1;
        match node.stage {
            Stage::Walk(grain) | Stage::Sidestep(grain) => {
                rest() + GRAINS[usize::from(grain)].handicap
            }
            Stage::Fall => rest(),
            Stage::Near => WORTH_OF_EXACTNESS,
            Stage::Goal => f32::NEG_INFINITY,
        }
    }

    fn is_goal(&self, node: &Node) -> bool {
        matches!(node.stage, Stage::Near | Stage::Goal)
    }

    fn expand(&mut self, node: &Node, edges: &mut Edges<Node, Key>) -> Result<(), Unresolved> {
        let before = self.feet.moves;
        match node.stage {
            Stage::Walk(grain) if self.press_on(&node.body, grain, edges)? => {}
            Stage::Walk(grain) | Stage::Sidestep(grain) => {
                self.fan_out(&node.body, grain, edges)?
            }
            Stage::Fall => self.fall(&node.body, edges)?,
            Stage::Near | Stage::Goal => {}
        }
        edges.spend(self.feet.moves - before);
        Ok(())
    }
}

impl Lattice<'_, '_, '_> {
    fn reach(&self, grain: u8) -> f32 {
        GRAINS[usize::from(grain)].reach.max(self.feet.stride)
    }

    fn key_of(&self, stage: Stage, at: &Position) -> Key {
        /// The heights, in metres, of the boxes that count as one place: below a step, and below a
        /// storey.
        const HEIGHTS: (f32, f32) = (0.25, 2.0);
        let grain = match stage {
            Stage::Walk(grain) | Stage::Sidestep(grain) => grain,
            Stage::Fall | Stage::Near | Stage::Goal => FINEST - 1,
        };
        let side = self.reach(grain) * GRAINS[usize::from(grain)].square;
        let size = Vec3::new(side, side, side.clamp(HEIGHTS.0, HEIGHTS.1));
        // Floors lie at round heights, which would be on the border of two boxes.
        let point = (at.origin_in(self.landblock) + Vec3::Z * 0.11) / size;
        let index = point.to_array().map(|v| v as i32 - i32::from(v < 0.0));
        (stage, Some(at.cell).filter(|cell| cell.is_room()), index)
    }

    /// Outdoors, tries only to go straight on. Returns whether that will do for now.
    fn press_on(
        &mut self,
        from: &Body,
        grain: u8,
        edges: &mut Edges<Node, Key>,
    ) -> Result<bool, Unresolved> {
        let (reach, onward) = (self.reach(grain), flat(self.guide.next(&from.position).0));
        if grain >= INDOORS || onward.length() <= ARRIVAL_RADIUS {
            return Ok(false);
        }
        let leads_on = if self.is_near_the_goal(from, reach) {
            !self.try_for_goal(from, reach, edges)?
        } else {
            self.forge_ahead(from, onward.normalize(), grain, edges)?
        };
        if leads_on {
            edges.reach(
                Node { body: *from, came: Came::Without, stage: Stage::Sidestep(grain) },
                0.0,
            );
        }
        Ok(leads_on)
    }

    /// Takes the first edge along `way`, or a little to one side, that is clear and leads to new
    /// ground. Returns whether there is one.
    fn forge_ahead(
        &mut self,
        from: &Body,
        way: Vec3,
        grain: u8,
        edges: &mut Edges<Node, Key>,
    ) -> Result<bool, Unresolved> {
        /// The cosine and sine of each turn to the right: enough to miss a tree.
        const VEERS: [(f32, f32); 3] = [(1.0, 0.0), (0.94, 0.34), (0.94, -0.34)];
        let reach = self.reach(grain);
        for (cos, sin) in VEERS {
            let way = (way * cos + right_of(way) * sin).normalize();
            let aim = way * (reach / (reach / self.feet.stride).ceil());
            let (body, count, turned) = self.strides(from, aim, reach)?;
            let step = from.position.displacement_to(&body.position).length();
            if !turned && let Some(stage) = self.stage_for(&body, grain, step, edges) {
                edges.reach(Node { body, came: Came::Striding { aim, count }, stage }, step);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_near_the_goal(&self, from: &Body, reach: f32) -> bool {
        from.position.displacement_to(self.goal).length() <= reach * 1.5 + ARRIVAL_RADIUS
    }

    fn fan_out(
        &mut self,
        from: &Body,
        grain: u8,
        edges: &mut Edges<Node, Key>,
    ) -> Result<(), Unresolved> {
        let (reach, stride) = (self.reach(grain), self.feet.stride);
        let mut hindered = self.try_for_goal(from, reach, edges)?;
        let onward = flat(self.guide.next(&from.position).0).try_normalize();
        let points = if grain == FINEST { &COMPASS[..] } else { &COMPASS[..8] };
        let ways = points.iter().map(|&(x, y)| Vec3::new(x, y, 0.0));
        let mut ends = smallvec::SmallVec::<[(Body, Came); 17]>::new();
        for (index, way) in ways.chain(onward).enumerate() {
            // The finest grain also tries short strides, which some corners and steps need.
            let length = if grain == FINEST && index < 8 { stride * 0.4 } else { reach };
            let expected = from.position.offset(over_ground(from, way * length));
            let key = self.key_of(Stage::Walk(grain), &expected);
            if grain >= INDOORS && index < points.len() && !edges.improves(&key, length) {
                continue;
            }
            let aim = way * (length / (length / stride).ceil());
            let (body, count, turned) = self.strides(from, aim, length)?;
            hindered |= turned;
            ends.extend((count > 0).then_some((body, Came::Striding { aim, count })));
        }
        // In the open, only new ground is worth going on from.
        let least_new = if hindered { grain } else { grain.saturating_sub(1) };
        for (body, came) in ends {
            let step = from.position.displacement_to(&body.position).length();
            if !body.on_walkable() {
                edges.reach(Node { body, came, stage: Stage::Fall }, step + DREAD_OF_FALLING);
            } else if let Some(stage) = self.stage_for(&body, least_new, step, edges) {
                edges.reach(Node { body, came, stage }, step);
            }
        }
        if hindered && grain < FINEST {
            let stage = Stage::Walk(grain + 1);
            edges.reach(Node { body: *from, came: Came::Without, stage }, 0.0);
        }
        Ok(())
    }

    /// The coarsest grain, down to `finest`, at which a body is on new ground.
    fn stage_for(
        &self,
        body: &Body,
        finest: u8,
        step: f32,
        edges: &Edges<Node, Key>,
    ) -> Option<Stage> {
        let grains = coarsest(body)..=finest.max(coarsest(body));
        let last = *grains.end();
        grains.map(Stage::Walk).find(|&stage| {
            let step = if stage == Stage::Walk(last) { step } else { f32::INFINITY };
            edges.improves(&self.key_of(stage, &body.position), step)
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
        let (mut body, mut count, mut turned, mut gone) = (*from, 0, false, 0.0);
        let each = aim.length();
        while gone < length - each * LEAST_GAIN && body.on_walkable() {
            let stride = self.feet.try_step(&body, aim)?;
            let gain = flat(body.position.displacement_to(&stride.body.position)).length();
            turned |= was_turned(&stride) || !stays_on_foot(&stride);
            if stride.outcome != Outcome::Ok || gain < each * LEAST_GAIN {
                return Ok((body, count, true));
            }
            gone += if was_turned(&stride) { each } else { gain };
            (body, count) = (stride.body, count + 1);
        }
        Ok((body, count, turned))
    }

    /// Walks at the goal if that is near. Returns whether it tried and fell short.
    fn try_for_goal(
        &mut self,
        from: &Body,
        reach: f32,
        edges: &mut Edges<Node, Key>,
    ) -> Result<bool, Unresolved> {
        if !self.is_near_the_goal(from, reach) {
            return Ok(false);
        }
        let distance = from.position.displacement_to(self.goal).length();
        let body = self.feet.head_for(from, self.goal, Touch::Slide, |_, _| ())?;
        let miss = body.position.displacement_to(self.goal).length();
        let came = Came::ForTheGoal;
        if miss <= EXACT {
            edges.reach(Node { body, came, stage: Stage::Goal }, distance);
        } else if miss <= ARRIVAL_RADIUS - crate::feet::ON_THE_SPOT * 2.0 {
            edges.reach(Node { body, came, stage: Stage::Near }, distance + miss);
        }
        Ok(miss > EXACT)
    }

    fn fall(&mut self, from: &Body, edges: &mut Edges<Node, Key>) -> Result<(), Unresolved> {
        /// Quanta of the game's own length, for three seconds: enough to skid down a bank.
        const QUANTA: (u32, f32) = (90, 1.0 / 30.0);
        let mut body = *from;
        for _ in 0..QUANTA.0 {
            self.feet.moves += 1;
            body = match self.feet.pipeline.step(self.feet.actor, &body, QUANTA.1) {
                Ok(Resolution { body, .. }) => body,
                Err(Unresolved::Hole(_)) => break,
                Err(needs) => return Err(needs),
            };
            let way = from.position.displacement_to(&body.position);
            if way.z < -HIGHEST_FALL {
                break;
            }
            if body.on_walkable() {
                if let Some(stage) = self.stage_for(&body, FINEST - 1, way.length(), edges) {
                    edges.reach(Node { body, came: Came::Without, stage }, way.length());
                }
                break;
            }
        }
        Ok(())
    }
}
