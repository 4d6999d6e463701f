//! The places that a ghost can fly to, on a lattice.
//!
//! A ghost is slimmer than the body by half the lattice's spacing, so it can shadow any path that the
//! body could take. It needs no ground under it, except to rise. That covers every walk, jump, fall
//! and bounce at once: if the lattice holds no way, there is none.

use footfall_physics::{CellId, Position, Unresolved, Vec3};
use footfall_route::{Edges, Graph};

use crate::probe::{Build, Probe};

const HEADINGS: [[i16; 2]; 8] =
    [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
/// How many times longer than a straight line a chain of those headings can be.
const ZIGZAG: f32 = 1.083;
/// The weight of the distance left, in a search that only wants some way soon.
const GREED: f32 = 4.0;
/// The weight of the height left, in one that wants the shortest: enough to break ties.
const TIE_BREAK: f32 = 0.01;

/// What is being looked for.
#[derive(Clone, Copy)]
pub(super) struct Quest {
    pub(super) from: Position,
    pub(super) to: Position,
    /// The longest way that will do, in horizontal metres.
    pub(super) length: f32,
    /// The z to which it can rise anywhere.
    pub(super) ceiling: f32,
    /// How far it can rise above walkable ground.
    pub(super) reach: f32,
    /// Whether the way found must be the shortest.
    pub(super) shortest: bool,
}

impl Quest {
    /// The same way from its other end. Falls cannot be climbed, so it may rise without limit: this
    /// can show that there is no way, but not that there is one.
    pub(super) fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ceiling: f32::MAX, ..self }
    }

    pub(super) fn start(&self) -> Node {
        Node { at: self.from, point: [0; 3], length: 0.0, ceiling: self.ceiling, arrived: false }
    }

    /// The longest chain of lattice steps that may stand for a way that will do.
    pub(super) fn longest_chain(&self, spacing: f32) -> f32 {
        self.length * ZIGZAG + 4.0 * spacing
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) at: Position,
    /// Lattice steps from the start.
    point: [i16; 3],
    /// Horizontal metres from the start, along the way taken.
    pub(super) length: f32,
    /// The z to which it is known to be able to rise.
    ceiling: f32,
    arrived: bool,
}

/// Rooms can overlap without meeting, so the cell is part of it. The goal has none.
pub(super) type Key = (Option<CellId>, [i16; 3]);

pub(super) struct Lattice<'p, 'a> {
    probe: &'p mut Probe<'a>,
    quest: Quest,
    spacing: f32,
    layer: f32,
    /// From the start to the goal.
    goal: Vec3,
}

impl<'p, 'a> Lattice<'p, 'a> {
    pub(super) fn new(probe: &'p mut Probe<'a>, quest: Quest) -> Self {
        let (spacing, layer) = (probe.shapes.spacing(), probe.shapes.layer());
        Self { probe, quest, spacing, layer, goal: quest.from.displacement_to(&quest.to) }
    }

    fn offset(&self, point: [i16; 3]) -> Vec3 {
        Vec3::from(point.map(f32::from)) * Vec3::new(self.spacing, self.spacing, self.layer)
    }

    /// Whether a way that will do can pass this point. Unless the search is for the shortest, the
    /// way taken says nothing of how short a way there is.
    fn is_in_bounds(&self, point: [i16; 3], length: f32) -> bool {
        let offset = self.offset(point);
        let behind = if self.quest.shortest { length } else { offset.with_z(0.0).length() };
        let ahead = (self.goal - offset).with_z(0.0).length();
        behind + ahead <= self.quest.longest_chain(self.spacing)
    }

    /// Tries one step, unless there is no need. Returns whether something was in the way.
    fn step(
        &mut self,
        node: &mut Node,
        by: [i16; 3],
        edges: &mut Edges<Node, Key>,
    ) -> Result<bool, Unresolved> {
        let point = [0, 1, 2].map(|axis| node.point[axis].saturating_add(by[axis]));
        let offset = self.offset(by);
        let across = offset.with_z(0.0).length();
        // A greedy search keeps the first way to each place, which spares it most of its moves.
        let (cost, rival) =
            if self.quest.shortest { (across, across) } else { (offset.length(), f32::MAX) };
        let length = node.length + across;
        if !edges.improves(&(Some(node.at.cell), point), rival)
            || !self.is_in_bounds(point, length)
            || by[2] > 0 && !self.can_rise(node)?
        {
            return Ok(false);
        }
        // The start is only known to have room for the core.
        let build = if node.point == [0; 3] { Build::Core } else { Build::Ghost };
        let flown = self.probe.fly(build, &node.at, offset)?;
        match flown {
            Ok(at) => edges.reach(Node { at, point, length, ..*node }, cost),
            Err(surface) => surface.into_iter().for_each(|surface| edges.blocked_by(surface)),
        }
        Ok(flown.is_err())
    }

    fn can_rise(&mut self, node: &mut Node) -> Result<bool, Unresolved> {
        if node.at.origin.z > node.ceiling {
            let depth = self.quest.reach + self.spacing;
            let lowered = self.probe.lower(Build::Ghost, &node.at, depth)?;
            if lowered.on_walkable() {
                node.ceiling = node.ceiling.max(lowered.position.origin.z + depth);
            }
        }
        Ok(node.at.origin.z <= node.ceiling)
    }

    fn finish(&mut self, node: &Node, edges: &mut Edges<Node, Key>) -> Result<(), Unresolved> {
        let left = node.at.displacement_to(&self.quest.to);
        if left.abs().max_element() <= 1.5 * self.spacing
            && let Ok(at) = self.probe.fly(Build::Core, &node.at, left)?
        {
            edges.reach(Node { at, arrived: true, ..*node }, 0.0);
        }
        Ok(())
    }
}

impl Graph for Lattice<'_, '_> {
    type Node = Node;
    type Key = Key;

    fn key(&self, node: &Node) -> Key {
        ((!node.arrived).then_some(node.at.cell), node.point)
    }

    fn estimate(&self, node: &Node) -> f32 {
        let left = self.goal - self.offset(node.point);
        match (node.arrived, self.quest.shortest) {
            (true, _) => 0.0,
            (false, true) => left.with_z(0.0).length() + TIE_BREAK * left.z.abs(),
            (false, false) => GREED * left.length(),
        }
    }

    fn is_goal(&self, node: &Node) -> bool {
        node.arrived
    }

    fn expand(&mut self, node: &Node, edges: &mut Edges<Node, Key>) -> Result<(), Unresolved> {
        let (mut node, before) = (*node, self.probe.work);
        self.finish(&node, edges)?;
        let roofed = self.step(&mut node, [0, 0, 1], edges)?;
        let floored = self.step(&mut node, [0, 0, -1], edges)?;
        for [x, y] in HEADINGS {
            // A slanting step is needed only where neither way round its corner is free.
            if self.step(&mut node, [x, y, 0], edges)? {
                for (needed, z) in [(roofed, 1), (floored, -1)] {
                    if needed {
                        self.step(&mut node, [x, y, z], edges)?;
                    }
                }
            }
        }
        edges.spend(self.probe.work - before);
        Ok(())
    }
}
