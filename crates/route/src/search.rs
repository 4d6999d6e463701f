//! The frontier, and the record of what has been reached.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use footfall_physics::{Surface, Unresolved};
use rustc_hash::FxHashMap;

use crate::edges::Best;
use crate::{Edges, Graph};

/// How a search stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchStatus {
    /// The budget ran out. More can be given.
    Searching,
    /// It reached a goal: see [`Search::route`].
    Found,
    /// Every place that can be reached has been tried: see [`Search::obstacles`].
    Exhausted,
}

/// A search in progress. Each key is expanded once at most.
#[derive(Clone, Debug)]
pub struct Search<N, K> {
    /// Every node that was ever the best of its key, with its parent's index.
    nodes: Vec<(N, Option<u32>)>,
    best: FxHashMap<K, Best>,
    /// The lowest rank first, and among equals the newest node, which is the furthest on.
    frontier: BinaryHeap<(Reverse<u32>, u32)>,
    /// What has stopped a move, each with the least estimate from which it did.
    obstacles: FxHashMap<Surface, (f32, usize)>,
    goal: Option<u32>,
    work: u32,
}

impl<N: Clone, K: Copy + Eq + Hash> Search<N, K> {
    /// A search that has reached only `start`.
    pub fn new(graph: &impl Graph<Node = N, Key = K>, start: N) -> Self {
        let (nodes, best, frontier, obstacles) = Default::default();
        let mut search = Self { nodes, best, frontier, obstacles, goal: None, work: 0 };
        search.admit(graph, start, 0.0, None);
        search
    }

    /// Searches until it ends or has made `budget` more moves, which the last expansion may exceed.
    /// An error loses nothing: supply what it needs, and call again.
    pub fn advance(
        &mut self,
        graph: &mut impl Graph<Node = N, Key = K>,
        budget: u32,
    ) -> Result<SearchStatus, Unresolved> {
        let until = self.work.saturating_add(budget);
        let (mut reached, mut obstacles) = (Vec::new(), Vec::new());
        while self.goal.is_none() {
            let Some(&(_, index)) = self.frontier.peek() else {
                return Ok(SearchStatus::Exhausted);
            };
            let node = &self.nodes[index as usize].0;
            let key = graph.key(node);
            let Some(&own) = self.best.get(&key).filter(|best| best.index == index) else {
                self.frontier.pop();
                continue;
            };
            if graph.is_goal(node) {
                self.goal = Some(index);
                break;
            }
            if self.work >= until {
                return Ok(SearchStatus::Searching);
            }
            let mut edges = Edges {
                cost: own.cost,
                best: &self.best,
                reached: &mut reached,
                obstacles: &mut obstacles,
                work: 0,
            };
            graph.expand(node, &mut edges)?;
            // An expansion that makes no move still costs something, so the budget always ends.
            self.work = self.work.saturating_add(edges.work.max(1));
            let estimate = graph.estimate(node);
            self.frontier.pop();
            self.best.insert(key, Best { expanded: true, ..own });
            obstacles.drain(..).for_each(|surface| self.note(surface, estimate));
            reached.drain(..).for_each(|(next, cost)| self.admit(graph, next, cost, Some(index)));
        }
        Ok(SearchStatus::Found)
    }

    fn admit(
        &mut self,
        graph: &impl Graph<Node = N, Key = K>,
        node: N,
        cost: f32,
        parent: Option<u32>,
    ) {
        let index = self.nodes.len() as u32;
        match self.best.entry(graph.key(&node)) {
            Entry::Occupied(known) if !known.get().yields_to(cost) => return,
            entry => entry.insert_entry(Best { index, cost, expanded: false }),
        };
        // The bits of floats that are not negative sort as the numbers do.
        let rank = (cost + graph.estimate(&node)).max(0.0).to_bits();
        self.frontier.push((Reverse(rank), index));
        self.nodes.push((node, parent));
    }

    fn note(&mut self, surface: Surface, estimate: f32) {
        let order = self.obstacles.len();
        let (least, _) = self.obstacles.entry(surface).or_insert((estimate, order));
        *least = least.min(estimate);
    }

    /// The moves made so far.
    pub fn work(&self) -> u32 {
        self.work
    }

    /// The nodes from the start to the goal. Empty unless it has been found.
    pub fn route(&self) -> Vec<N> {
        self.route_to(self.goal)
    }

    /// The nodes from the start to the one for which `distance` is least, of those that have one.
    pub fn route_to_nearest(&self, distance: impl Fn(&N) -> Option<f32>) -> Vec<N> {
        let measured = self.covered().zip(0..).filter_map(|(node, i)| Some((distance(node)?, i)));
        self.route_to(measured.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index))
    }

    fn route_to(&self, end: Option<u32>) -> Vec<N> {
        let back = std::iter::successors(end, |&index| self.nodes[index as usize].1);
        let mut route: Vec<_> = back.map(|index| self.nodes[index as usize].0.clone()).collect();
        route.reverse();
        route
    }

    /// The ground covered: every node reached, in order, some more than once.
    pub fn covered(&self) -> impl ExactSizeIterator<Item = &N> {
        self.nodes.iter().map(|(node, _)| node)
    }

    /// Everything that stopped a move, beginning with what did so nearest to the goal.
    pub fn obstacles(&self) -> Vec<Surface> {
        let mut all: Vec<_> = self.obstacles.iter().collect();
        all.sort_by(|(_, a), (_, b)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        all.into_iter().map(|(&surface, _)| surface).collect()
    }
}

#[cfg(test)]
mod tests {
    use footfall_physics::{LandblockId, ObjectId};

    use super::*;

    /// Rows of squares: `#` is a wall, `D` a door, and `?` cannot be entered until it is loaded.
    struct Maze {
        rows: &'static [&'static str],
        loaded: bool,
    }

    type Square = (usize, usize);
    const DOOR: Surface = Surface::Object(ObjectId(7));

    impl Graph for Maze {
        type Node = Square;
        type Key = Square;

        fn key(&self, node: &Square) -> Square {
            *node
        }

        fn estimate(&self, &(x, y): &Square) -> f32 {
            (x.abs_diff(5) + y.abs_diff(1)) as f32
        }

        fn is_goal(&self, node: &Square) -> bool {
            *node == (5, 1)
        }

        fn expand(
            &mut self,
            &(x, y): &Square,
            edges: &mut Edges<Square, Square>,
        ) -> Result<(), Unresolved> {
            for next in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
                edges.spend(1);
                match self.rows[next.1].as_bytes()[next.0] {
                    b'#' => edges.blocked_by(Surface::Object(ObjectId(next.0 as u64 + 100))),
                    b'D' => edges.blocked_by(DOOR),
                    b'?' if !self.loaded => {
                        return Err(Unresolved::Needs(LandblockId::new(0, 0).unwrap()));
                    }
                    _ => edges.reach(next, 1.0),
                }
            }
            Ok(())
        }
    }

    const DETOUR: &[&str] = &["#######", "#..#..#", "#..?..#", "#######"];

    #[test]
    fn the_route_is_the_cheapest() {
        let mut maze = Maze { rows: DETOUR, loaded: true };
        let mut search = Search::new(&maze, (1, 1));
        assert_eq!(search.advance(&mut maze, 1000), Ok(SearchStatus::Found));
        let route = search.route();
        assert_eq!((route.len(), route[0], route[6]), (7, (1, 1), (5, 1)));
    }

    #[test]
    fn small_budgets_and_missing_landblocks_change_nothing() {
        let mut maze = Maze { rows: DETOUR, loaded: true };
        let mut at_once = Search::new(&maze, (1, 1));
        at_once.advance(&mut maze, 1000).unwrap();

        maze.loaded = false;
        let mut by_bits = Search::new(&maze, (1, 1));
        loop {
            match by_bits.advance(&mut maze, 1) {
                Ok(SearchStatus::Searching) => {}
                Ok(_) => break,
                Err(_) => maze.loaded = true,
            }
        }
        assert!(maze.loaded);
        assert_eq!((by_bits.route(), by_bits.work()), (at_once.route(), at_once.work()));
    }

    #[test]
    fn an_exhausted_search_tells_what_stopped_it_and_where_it_went() {
        let mut maze = Maze { rows: &["#######", "#..D..#", "#..#..#", "#######"], loaded: true };
        let mut search = Search::new(&maze, (1, 1));
        assert_eq!(search.advance(&mut maze, 1000), Ok(SearchStatus::Exhausted));
        assert_eq!(search.obstacles()[0], DOOR);
        assert_eq!(search.covered().len(), 4);
    }
}
