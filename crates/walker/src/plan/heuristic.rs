//! An estimate of the distance to a goal that knows where the doorways are.
//!
//! It only orders the search. Whether a body fits through a doorway is the pipeline's to say.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use footfall_physics::{CellId, LandblockId, Pipeline, Position, Unresolved, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A room, or all the outdoors.
type Space = Option<CellId>;

/// Doorways are known by their middles, which are about this far above the feet that pass them.
const WAIST: Vec3 = Vec3::new(0.0, 0.0, 1.0);

/// The ways out of each space that lead towards the goal.
pub(super) struct DoorwayHeuristic {
    /// Points are in this landblock's coordinates.
    landblock: LandblockId,
    goal: Vec3,
    /// A point to make for, and the metres from there to the goal.
    exits: FxHashMap<Space, SmallVec<[(Vec3, f32); 2]>>,
}

fn space(cell: CellId) -> Space {
    Some(cell).filter(|cell| cell.is_room())
}

impl DoorwayHeuristic {
    /// Surveys the rooms around both ends of a trip, and adds to `work` about what that costs in
    /// moves.
    pub(super) fn new(
        pipeline: &Pipeline,
        start: &Position,
        goal: &Position,
        work: &mut u32,
    ) -> Result<Self, Unresolved> {
        let landblock = start.cell.landblock();
        let mut entrances = FxHashMap::<Space, Vec<(Space, Vec3)>>::default();
        let mut blocks = vec![landblock, goal.cell.landblock()];
        blocks.dedup();
        for block in blocks {
            let shift = landblock.offset_to(block);
            for room in pipeline.block(block)?.landblock.layout().rooms() {
                for (middle, beyond) in room.doorways() {
                    let (room, middle) = (Some(room.id()), middle + shift);
                    entrances.entry(beyond).or_default().push((room, middle));
                    if beyond.is_none() {
                        entrances.entry(room).or_default().push((None, middle));
                    }
                    *work += 1;
                }
            }
        }
        let point = goal.origin_in(landblock) + WAIST;
        let mut heuristic = Self { landblock, goal: point, exits: FxHashMap::default() };
        heuristic.spread(space(goal.cell), &entrances);
        Ok(heuristic)
    }

    /// Dijkstra's search, outwards from the goal, keeping each exit that is the best from somewhere.
    fn spread(&mut self, goal: Space, entrances: &FxHashMap<Space, Vec<(Space, Vec3)>>) {
        /// Metres by which an exit must be better, so that rounding cannot make a loop of two.
        const BETTER: f32 = 0.01;
        let mut found = vec![(goal, self.goal)];
        // Lengths are not negative, so their bits sort as they do.
        let mut queue = BinaryHeap::from([Reverse((0_u32, 0))]);
        while let Some(Reverse((bits, index))) = queue.pop() {
            let ((space, point), rest) = (found[index], f32::from_bits(bits));
            if self.best_exit(space, point).is_some_and(|(_, known)| known < rest + BETTER) {
                continue;
            }
            self.exits.entry(space).or_default().push((point, rest));
            for &(before, doorway) in entrances.get(&space).into_iter().flatten() {
                queue.push(Reverse(((rest + doorway.distance(point)).to_bits(), found.len())));
                found.push((before, doorway));
            }
        }
    }

    fn best_exit(&self, space: Space, from: Vec3) -> Option<(Vec3, f32)> {
        let exits = self.exits.get(&space)?.iter();
        let through = exits.map(|&(point, rest)| (point, from.distance(point) + rest));
        through.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether any chain of doorways leads from here to the goal.
    pub(super) fn connects(&self, from: &Position) -> bool {
        self.exits.contains_key(&space(from.cell))
    }

    /// The vector to the next doorway or the goal, and the metres to the goal by that way.
    pub(super) fn next(&self, from: &Position) -> (Vec3, f32) {
        let point = from.origin_in(self.landblock) + WAIST;
        let best = self.best_exit(space(from.cell), point);
        // A room that the survey left out is in some other landblock's building.
        let best = best.or_else(|| self.best_exit(None, point));
        let (exit, distance) = best.unwrap_or((self.goal, point.distance(self.goal)));
        (exit - point, distance)
    }
}
