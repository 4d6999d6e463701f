//! The places that a ghost can get to, on a lattice.
//!
//! A ghost is slimmer than the body by half the lattice's spacing, so it can shadow any path that the
//! body could take. It walks as the body does. In the air it goes wherever it likes under an arc,
//! which is the jump's, or that of a fall from an edge, or of a throw by a slope that it has touched.
//! That covers every walk, jump, fall and bounce: if the lattice holds no way, there is none.
//!
//! An arc that cannot end the way matters only for what it leads the ghost to touch. So for such an
//! arc one node stands for all the open air over a point: see [`open_air`].

mod flying;
mod open_air;
mod walking;

use footfall_physics::{Body, CellId, Contact, Obstacle, Position, Unresolved, Vec3};
use footfall_route::{Edges, Graph};

use super::explored::{Explored, Launch, Merit, Spot};
use super::problem::{ArcCause, Found, Problem};
use crate::arc::{Arc, fall_depth};
use crate::geometry::probe::Probe;
use crate::geometry::shapes::{Build, Fit};
use crate::geometry::support::Footing;
use crate::geometry::{cells, faces};
use crate::report::REPORT_INTERVAL;

const HEADINGS: [[i16; 2]; 8] =
    [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
/// The weight of the distance left, in a search that only wants some way soon.
const GREED: f32 = 4.0;
/// The weight of the height that it lacks, in such a search.
const CLIMB: f32 = 20.0;
/// The weight of the height left, in one that wants the shortest: enough to break ties.
const TIE_BREAK: f32 = 0.01;
/// The rate at which friction takes a landing's speed away, in a second.
const FRICTION: f32 = 3.0;

type Steps<'e, 's> = &'e mut Edges<'s, Node, u32>;

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// Of the ghost.
    pub(super) at: Position,
    /// Lattice steps from the start.
    point: [i16; 3],
    /// Horizontal metres from the start, along the way taken.
    pub(super) length: f32,
    state: State,
    /// No two nodes of a search have the same.
    number: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// At the origin, from which it may walk or fly.
    Root,
    OnFoot(Contact),
    /// Under the arc of this launch.
    InTheAir(u32),
    /// Anywhere between the skyline, which is at this z, and the arc of this launch.
    InOpenAir {
        launch: u32,
        skyline: f32,
    },
    Arrived,
}

impl State {
    fn launch(self) -> Option<u32> {
        let (Self::InTheAir(launch) | Self::InOpenAir { launch, .. }) = self else { return None };
        Some(launch)
    }

    fn spot(self, cell: CellId, [x, y, z]: [i16; 3]) -> Spot {
        let z = if matches!(self, Self::InOpenAir { .. }) { i16::MAX } else { z };
        Spot { cell, point: [x, y, z], is_on_foot: matches!(self, Self::OnFoot(_)) }
    }
}

impl Node {
    pub(super) fn root(problem: &Problem) -> Self {
        Self { at: problem.from.at, point: [0; 3], length: 0.0, state: State::Root, number: 0 }
    }
}

pub(super) struct Lattice<'l, 'a> {
    probe: &'l mut Probe<'a>,
    problem: &'l Problem,
    explored: &'l mut Explored,
    /// The size of a step along each axis.
    cell: Vec3,
    /// From the start to the goal.
    goal: Vec3,
    /// What may be stood on, though the ghost passes through it. Found when first needed.
    uncertain: Option<Vec<&'a Obstacle>>,
}

impl<'l, 'a> Lattice<'l, 'a> {
    pub(super) fn new(
        probe: &'l mut Probe<'a>,
        problem: &'l Problem,
        explored: &'l mut Explored,
    ) -> Self {
        let (spacing, goal) =
            (probe.shapes.spacing(), problem.from.at.displacement_to(&problem.to));
        let cell = Vec3::new(spacing, spacing, probe.shapes.layer());
        Self { probe, problem, explored, cell, goal, uncertain: None }
    }

    pub(super) fn spacing(&self) -> f32 {
        self.cell.x
    }

    pub(super) fn has_met_hole(&self) -> bool {
        self.explored.met_hole
    }

    /// How a route that has arrived ends.
    pub(super) fn found(&self, route: &[Node]) -> Option<Found> {
        let last = route.iter().rev().nth(1)?;
        let footing = match last.state {
            State::OnFoot(ground) => Footing::of_ghost(self.probe, &standing(last, ground)),
            _ => None,
        };
        let arc = self.launch_of(last).map(|launch| (launch.arc_at(self.goal), launch.arc_cause));
        Some(Found { last: footing.map_or(last.at, |footing| footing.at), footing, arc })
    }

    fn launch_of(&self, node: &Node) -> Option<Launch> {
        node.state.launch().map(|launch| self.explored.launches[launch as usize])
    }

    fn offset(&self, point: [i16; 3]) -> Vec3 {
        Vec3::from(point.map(f32::from)) * self.cell
    }

    fn z_of(&self, layer: i16) -> f32 {
        self.problem.from.at.origin.z + f32::from(layer) * self.cell.z
    }

    fn offset_of(&self, at: &Position) -> Vec3 {
        self.problem.from.at.displacement_to(at)
    }

    /// Whether a way that will do can pass this point. Unless the search is for the shortest, the
    /// way taken says nothing of how short a way there is.
    fn is_in_bounds(&self, offset: Vec3, length: f32) -> bool {
        let behind = if self.problem.shortest { length } else { offset.with_z(0.0).length() };
        let ahead = (self.goal - offset).with_z(0.0).length();
        behind + ahead <= self.problem.longest_chain(self.spacing()) + self.problem.near
    }

    fn merit(&self, state: State, offset: Vec3, length: f32) -> Merit {
        let length = if self.problem.shortest { length } else { 0.0 };
        let Some(launch) = state.launch() else { return Merit::on_foot(length) };
        let launch = &self.explored.launches[launch as usize];
        if launch.is_step {
            return Merit::of_step(length);
        }
        let (arc, rise) = (launch.arc_at(offset), self.probe.shapes.rise);
        let is_enough = launch.arc_cause >= self.problem.arc_cause;
        match state {
            State::InOpenAir { skyline, .. } => {
                let layer = (offset.z / self.cell.z).round();
                Merit::in_open_air(length, &arc, skyline - rise, layer, is_enough)
            }
            _ => {
                let z = self.problem.from.at.origin.z + offset.z;
                Merit::in_the_air(length, &arc, z - rise, is_enough)
            }
        }
    }

    /// Adds a node at the point nearest to `at`, if that is news. Returns whether it was.
    fn reach(&mut self, from: &Node, at: Position, state: State, steps: Steps) -> bool {
        if matches!(state, State::OnFoot(_)) && !self.problem.may_land {
            return false;
        }
        let (offset, step) = (self.offset_of(&at), from.at.displacement_to(&at));
        let point = (offset / self.cell).round().to_array().map(|steps| steps as i16);
        let across = step.with_z(0.0).length();
        let length = from.length + across;
        let (spot, merit) = (state.spot(at.cell, point), self.merit(state, offset, length));
        let Some(number) = self.explored.reach(spot, merit) else { return false };
        // A greedy search keeps the first way to each place, which spares it most of its moves.
        let cost = if self.problem.shortest { across } else { step.length() };
        steps.reach(Node { at, point, length, state, number }, cost);
        true
    }

    /// Adds a node in the air at `at`, on an arc that begins there.
    fn launch(&mut self, from: &Node, at: Position, arc: Arc, arc_cause: ArcCause, steps: Steps) {
        self.add_launch(from, at, self.launch_at(&at, arc, arc_cause), steps);
    }

    fn launch_at(&self, at: &Position, arc: Arc, arc_cause: ArcCause) -> Launch {
        let from = self.offset_of(at);
        let launch = Launch { from, arc, arc_cause, is_step: false, may_end: false };
        let may_end = arc_cause >= self.problem.arc_cause && self.is_under(&launch, self.goal);
        Launch { may_end, ..launch }
    }

    fn add_launch(&mut self, from: &Node, at: Position, launch: Launch, steps: Steps) {
        let state = State::InTheAir(self.explored.launches.len() as u32);
        self.explored.launches.push(launch);
        if !self.reach(from, at, state, steps) {
            self.explored.launches.pop();
        }
    }

    /// Adds the fall of a body that leaves its footing at the height `top`.
    fn fall(&mut self, from: &Node, at: Position, top: f32, steps: Steps) {
        let arc = self.problem.ability.arc(top, 0.0, self.coasting_at(from));
        self.launch(from, at, arc, ArcCause::Fresh, steps);
    }

    /// Adds the falls of one that runs off the ground there.
    fn run_off(&mut self, from: &Node, at: Position, top: f32, steps: Steps) {
        for arc in self.problem.ability.falls(top, self.coasting_at(from), self.probe.shapes.rise) {
            self.launch(from, at, arc, ArcCause::Fresh, steps);
        }
    }

    /// Whether a body can have been thrown upwards at this place on its way to the goal. A bounce
    /// turns it by less than a right angle, so the place lies within the circle that has the start
    /// and the goal as diameter, unless it has run on after landing.
    fn lies_ahead(&self, offset: Vec3) -> bool {
        self.is_in_circle(offset, self.problem.footing.map_or(0.0, |_| REPORT_INTERVAL))
    }

    /// Whether a place is within so many seconds' run of that circle.
    fn is_in_circle(&self, offset: Vec3, seconds: f32) -> bool {
        let margin =
            self.probe.shapes.radius + faces::CURVE + self.problem.ability.ground_speed() * seconds;
        let half = self.goal.with_z(0.0) / 2.0;
        (offset.with_z(0.0) - half).length() <= half.length() + margin
    }

    /// A claim in the air or on a roof may need an arc, which must be the higher the further off it
    /// begins. So the highest ground and the highest arcs are tried first, until one will do.
    fn height_wanted(&self, node: &Node) -> f32 {
        /// Metres above the claim past which more height is of no help.
        const ENOUGH: f32 = 10.0;
        let (launch, Problem { to, footing, .. }) = (self.launch_of(node), self.problem);
        let is_up_there = !to.cell.is_room() && self.goal.z > self.probe.shapes.step_up();
        if footing.is_some() && !is_up_there || launch.is_some_and(|it| it.may_end) {
            return 0.0;
        }
        let Some(launch) = launch else {
            let left = (self.goal - self.offset(node.point)).with_z(0.0).length();
            let drop = fall_depth(left / self.problem.ability.top_speed()).min(ENOUGH);
            return (to.origin.z + drop - node.at.origin.z).max(0.0);
        };
        (to.origin.z + ENOUGH - launch.arc.apex).max(0.0)
    }

    /// The speed that may be left of a landing, this far from the start.
    fn coasting_at(&self, node: &Node) -> f32 {
        let (speed, distance) =
            (self.problem.coasting, self.offset(node.point).with_z(0.0).length());
        let seconds = distance / (speed + self.problem.ability.ground_speed());
        speed / (1.0 + FRICTION * seconds)
    }

    /// Adds the jump that the player may have made here without its report being seen.
    fn jump(&mut self, node: &Node, at: Position, steps: Steps) {
        let height = self.problem.ability.limits.highest_jump();
        let arc = self.problem.ability.arc(at.origin.z, height, 0.0);
        self.launch(node, at, arc, ArcCause::Fresh, steps);
    }

    fn set_out(&mut self, root: &Node, steps: Steps) -> Result<(), Unresolved> {
        if let Some(arc) = self.problem.from.arc {
            let at = self.clear_of_walls(root.at)?;
            self.launch(root, at, self.problem.ability.pulled(arc), ArcCause::Start, steps);
        }
        let Some(Footing { at, ground }) = self.problem.from.footing else { return Ok(()) };
        let (at, z) = (self.clear_of_walls(at)?, at.origin.z);
        // A contact well above the ground may be with an edge, onto which the body can step.
        if self.problem.from.arc.is_none() && root.at.origin.z > z + self.cell.z {
            let top = root.at.origin.z.min(z + self.probe.shapes.support) + self.cell.z;
            self.fall(root, root.at, top, steps);
        }
        match ground {
            Some(ground) => {
                self.reach(root, at, State::OnFoot(ground), steps);
                // What it stood on may have gone.
                self.run_off(root, at, z, steps);
            }
            None if self.problem.may_jump => self.jump(root, at, steps),
            None => self.step_off(root, at, steps),
        }
        Ok(())
    }

    /// Adds the step or the fall of a body that stands on something which the ghost cannot walk on.
    fn step_off(&mut self, node: &Node, at: Position, steps: Steps) {
        let (z, shapes) = (at.origin.z, self.probe.shapes);
        self.fall(node, at, z + shapes.step_up() + shapes.layer() - shapes.rise, steps);
    }

    /// The place itself or, if only the core fits there, one beside it where the ghost does.
    fn clear_of_walls(&mut self, at: Position) -> Result<Position, Unresolved> {
        if self.probe.obstruction(Build::Ghost, &at)?.is_none() {
            return Ok(at);
        }
        let sides = HEADINGS.map(|[x, y]| Vec3::new(x.into(), y.into(), 0.0).normalize());
        for side in sides.into_iter().chain([Vec3::Z, Vec3::NEG_Z]) {
            if let Ok(beside) =
                self.probe.fly(Build::Core, &at, side * self.probe.shapes.layer())?
                && self.probe.obstruction(Build::Ghost, &beside)?.is_none()
            {
                return Ok(beside);
            }
        }
        Ok(at)
    }

    fn uncertain(&mut self) -> Result<Vec<&'a Obstacle>, Unresolved> {
        if self.uncertain.is_none() {
            let radius = self.problem.longest_chain(self.spacing());
            self.uncertain = Some(self.probe.uncertain_objects(&self.problem.from.at, radius)?);
        }
        Ok(self.uncertain.clone().unwrap_or_default())
    }

    fn is_under(&self, launch: &Launch, offset: Vec3) -> bool {
        let z = self.problem.from.at.origin.z + offset.z;
        launch.arc_at(offset).covers(z, self.probe.shapes.rise)
    }

    /// Ends the way, if the goal is a short step from the node.
    fn finish(&mut self, node: &Node, is_floored: bool, steps: Steps) -> Result<(), Unresolved> {
        let (Problem { to, fit, footing, near, .. }, shapes) = (self.problem, self.probe.shapes);
        let launch = self.launch_of(node);
        let from = if launch.is_some() { node.at } else { node.at.offset(shapes.ghost_sink()) };
        let mut has_arrived = from.displacement_to(to).length() < *near;
        // The footing of a claim that is pressed into a wall may have been found beyond that.
        let rest = footing.filter(|_| *fit == Fit::Clear).map(|footing| footing.at);
        for (goal, build) in [(Some(*to), *fit), (rest, Fit::Clear)] {
            let Some(goal) = goal.filter(|_| !has_arrived) else { continue };
            let left = from.displacement_to(&goal);
            let may_end = launch.map_or(footing.is_some(), |launch| {
                (footing.is_some() || !launch.is_step)
                    && launch.arc_cause >= self.problem.arc_cause
                    && self.is_under(&launch, self.offset_of(&goal))
            });
            let build = if build == Fit::Clear { Build::Ghost } else { Build::Core };
            let reach = 1.5 * self.spacing();
            if !may_end || left.with_z(0.0).abs().max_element() > reach || left.z > reach {
                continue;
            }
            // Terrain stops a ghost as soon as it does the body, so beside a cliff the nearest point
            // of the lattice may be far above the goal.
            let legs = match left.z < -reach {
                true if !is_floored => continue,
                true => [left.with_z(0.0), Vec3::Z * left.z],
                false => [left, Vec3::ZERO],
            };
            if let Ok(across) = self.probe.fly(build, &from, legs[0])?
                && let Ok(end) = self.probe.fly(build, &across, legs[1])?
            {
                has_arrived = cells::meet(self.probe, end.cell, goal.cell)?;
            }
        }
        if has_arrived {
            let number = self.explored.next_number();
            steps.reach(Node { at: *to, state: State::Arrived, number, ..*node }, 0.0);
        }
        Ok(())
    }

    /// Whether the body's height fits at a node, or anywhere that the node stands for.
    fn has_headroom(&mut self, node: &Node) -> Result<bool, Unresolved> {
        // What is lower than its knees is no roof.
        let knees = self.z_of(node.point[2]) + self.probe.shapes.radius;
        if !node.at.cell.is_room() && knees > self.skyline(node.point)? {
            return Ok(true);
        }
        // Nodes straight over and under it show that there is room, and spare it a move.
        let is_stacked = |z: i16| {
            let point = [node.point[0], node.point[1], node.point[2].saturating_add(z)];
            self.explored.has(&Spot { cell: node.at.cell, point, is_on_foot: false })
        };
        let is_in_column = matches!(node.state, State::InTheAir(_))
            && [-2, -1, 1, 2].into_iter().filter(|&z| is_stacked(z)).count() > 1;
        if is_in_column || self.probe.has_headroom(&node.at)? {
            return Ok(true);
        }
        for [x, y] in HEADINGS {
            let nudge = Vec3::new(x.into(), y.into(), 0.0) * self.spacing() / 2.0;
            let nudged = self.probe.push(Build::Ghost, &Body::at(node.at), nudge)?.body.position;
            if self.probe.has_headroom(&nudged)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn try_moves(&mut self, node: &Node, steps: Steps) -> Result<(), Unresolved> {
        if node.state == State::Root {
            return self.set_out(node, steps);
        }
        if node.length > 0.0 && !self.has_headroom(node)? {
            return Ok(());
        }
        match (node.state, self.launch_of(node)) {
            (State::OnFoot(ground), _) => self.walk(node, ground, steps),
            (State::InOpenAir { launch, skyline }, _) => self.cross(node, launch, skyline, steps),
            (_, Some(launch)) => self.fly(node, &launch, steps),
            (_, None) => Ok(()),
        }
    }
}

fn standing(node: &Node, ground: Contact) -> Body {
    Body { contact: Some(ground), ..Body::at(node.at) }
}

impl Graph for Lattice<'_, '_> {
    type Node = Node;
    type Key = u32;

    fn key(&self, node: &Node) -> u32 {
        node.number
    }

    fn estimate(&self, node: &Node) -> f32 {
        let left = self.goal - self.offset(node.point);
        match (node.state, self.problem.shortest) {
            (State::Arrived, _) => 0.0,
            (_, true) => left.with_z(0.0).length() + TIE_BREAK * left.z.abs(),
            (_, false) => GREED * left.length() + CLIMB * self.height_wanted(node),
        }
    }

    fn is_goal(&self, node: &Node) -> bool {
        node.state == State::Arrived
    }

    fn expand(&mut self, node: &Node, steps: Steps) -> Result<(), Unresolved> {
        let before = self.probe.work;
        match self.try_moves(node, steps) {
            Err(Unresolved::Hole(_)) => self.explored.met_hole = true,
            tried => tried?,
        }
        // A place from which no move is made still costs something, so the budget always ends.
        self.probe.work = self.probe.work.max(before + 1);
        steps.spend(self.probe.work - before);
        Ok(())
    }
}
