//! What a graph reports of one node's moves.

use std::hash::Hash;

use footfall_physics::Surface;
use rustc_hash::FxHashMap;

/// The moves tried from one node. Nothing in it counts until the whole expansion has succeeded.
pub struct Edges<'s, N, K> {
    pub(crate) cost: f32,
    pub(crate) best: &'s FxHashMap<K, Best>,
    pub(crate) reached: &'s mut Vec<(N, f32)>,
    pub(crate) obstacles: &'s mut Vec<Surface>,
    pub(crate) work: u32,
}

/// The cheapest node known for a key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Best {
    pub(crate) index: u32,
    pub(crate) cost: f32,
    pub(crate) expanded: bool,
}

impl Best {
    /// Whether a node of this cost should take its place.
    pub(crate) fn yields_to(&self, cost: f32) -> bool {
        /// Sums of the same steps in another order differ by less than this.
        const ROUNDING: f32 = 1e-3;
        !self.expanded && cost < self.cost - ROUNDING
    }
}

impl<N, K: Eq + Hash> Edges<'_, N, K> {
    /// Whether reaching `key` by a step of this cost would be news. If not, the move can be spared.
    pub fn improves(&self, key: &K, step: f32) -> bool {
        self.best.get(key).is_none_or(|best| best.yields_to(self.cost + step))
    }

    /// Counts moves of the pipeline against the budget.
    pub fn spend(&mut self, moves: u32) {
        self.work += moves;
    }

    /// A move reached `node`, by a step of this cost.
    pub fn reach(&mut self, node: N, step: f32) {
        self.reached.push((node, self.cost + step));
    }

    /// A move was stopped by this.
    pub fn blocked_by(&mut self, surface: Surface) {
        if !self.obstacles.contains(&surface) {
            self.obstacles.push(surface);
        }
    }
}
