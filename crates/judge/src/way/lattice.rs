//! The places that a ghost can get to, on a lattice.
//!
//! A ghost is slimmer than the body by half the lattice's spacing, so it can shadow any path that the
//! body could take. It walks as the body does. In the air it goes wherever it likes under an arc,
//! which is the jump's, or that of a fall from an edge, or of a throw by a slope that it has touched.
//! That covers every walk, jump, fall and bounce: if the lattice holds no way, there is none.
//!
//! An arc that cannot end the way matters only for what it leads the ghost to touch. Whatever it
//! reaches over the top of the solids around, it also reaches just above them, so it is kept to that.

use footfall_physics::{Body, Contact, Obstacle, Position, Resolution, Unresolved, Vec3};
use footfall_route::{Edges, Graph};

use super::explored::{Explored, Launch, Merit, Spot};
use super::problem::{ArcCause, Found, Problem};
use crate::arc::{Arc, LEVEL_Z};
use crate::geometry::probe::Probe;
use crate::geometry::shapes::{Build, Fit};
use crate::geometry::support::{Footing, on_any_of};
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
/// The share of the lattice's spacing by which a step on foot may miss its point.
const ON_POINT: f32 = 0.1;
/// The share of its energy that a body keeps in a bounce off ground that it could stand on.
const KEPT_ON_WALKABLE: f32 = 0.7;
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
    Arrived,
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
        let State::InTheAir(launch) = node.state else { return None };
        Some(self.explored.launches[launch as usize])
    }

    fn offset(&self, point: [i16; 3]) -> Vec3 {
        Vec3::from(point.map(f32::from)) * self.cell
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
        let State::InTheAir(launch) = state else { return Merit::on_foot(length) };
        let launch = &self.explored.launches[launch as usize];
        let z = self.problem.from.at.origin.z + offset.z - self.probe.shapes.rise;
        if launch.is_step {
            return Merit::of_step(length);
        }
        Merit::in_the_air(
            length,
            &launch.arc_at(offset),
            z,
            launch.arc_cause >= self.problem.arc_cause,
        )
    }

    /// Adds a node at the point nearest to `at`, if that is news. Returns whether it was.
    fn reach(&mut self, from: &Node, at: Position, state: State, steps: Steps) -> bool {
        if matches!(state, State::OnFoot(_)) && !self.problem.may_land {
            return false;
        }
        let (offset, step) = (self.offset_of(&at), from.at.displacement_to(&at));
        let point = (offset / self.cell).round().to_array().map(|steps| steps as i16);
        let across = step.with_z(0.0).length();
        let (length, is_on_foot) = (from.length + across, matches!(state, State::OnFoot(_)));
        let (spot, merit) =
            (Spot { cell: at.cell, point, is_on_foot }, self.merit(state, offset, length));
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

    /// Whether a flight through this place can be part of the way. A client that lands says so within
    /// a second, so on its way to a claim in the air it has not flown far out and run back.
    fn is_worth_flying(&self, launch: &Launch, offset: Vec3) -> bool {
        /// Lattice steps that a step up may take.
        const STRIDE: f32 = 2.5;
        if launch.is_step {
            return (offset - launch.from).with_z(0.0).length() <= STRIDE * self.spacing();
        }
        let Problem { footing, may_jump, may_land, .. } = *self.problem;
        footing.is_some()
            || may_jump
            || launch.may_end
            || self.is_in_circle(offset, if may_land { REPORT_INTERVAL / 2.0 } else { 0.0 })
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
        let top = launch.map_or(node.at.origin.z, |launch| launch.arc.apex);
        (to.origin.z + ENOUGH - top).max(0.0)
    }

    /// Whether a point beside a node is outdoors, and more than `margin` above all that is near it.
    fn is_above_skyline(
        &mut self,
        node: &Node,
        point: [i16; 3],
        margin: f32,
    ) -> Result<bool, Unresolved> {
        let at = self.problem.from.at.origin + self.offset(point);
        Ok(!node.at.cell.is_room() && at.z > self.explored.top(self.probe, point, at)? + margin)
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

    fn walk(&mut self, node: &Node, ground: Contact, steps: Steps) -> Result<(), Unresolved> {
        let (shapes, body) = (self.probe.shapes, standing(node, ground));
        let feet = node.at.offset(shapes.ghost_sink());
        let z = feet.origin.z;
        if self.problem.may_jump {
            self.jump(node, feet, steps);
        }
        // What is left of a landing's speed can carry it off a slope.
        let coasting = Arc::new(z, 0.0, self.coasting_at(node));
        if let Some(arc) = coasting
            .thrown(z, ground.plane.normal, self.lies_ahead(self.offset_of(&feet)))
            .filter(|arc| arc.apex > z + self.cell.z)
        {
            let speed = arc.speed.max(self.problem.ability.top_speed());
            self.launch(node, feet, Arc { speed, ..arc }, ArcCause::Fresh, steps);
        }
        // It can also lift it just clear, and the body then flies off at its full speed.
        if coasting.speed > 0.0 && ground.plane.normal.z < LEVEL_Z {
            self.run_off(node, feet, z, steps);
        }
        if self.touches_uncertain(&feet)? {
            self.step_off(node, feet, steps);
        }
        self.finish(node, false, steps)?;
        let mut raised = None;
        for [x, y] in HEADINGS {
            let point =
                [node.point[0].saturating_add(x), node.point[1].saturating_add(y), node.point[2]];
            let (offset, spot) =
                (self.offset(point), Spot { cell: node.at.cell, point, is_on_foot: true });
            let across = (offset - self.offset_of(&node.at)).with_z(0.0);
            let length = node.length + across.length();
            if !self.is_in_bounds(offset, length)
                || !self.explored.is_news(&spot, &self.merit(node.state, offset, length))
            {
                continue;
            }
            let to = node.at.offset(across);
            match self.probe.walk(Build::Ghost, &body, &to, ON_POINT * self.spacing())? {
                Ok(Body { position, contact: Some(ground), .. }) if ground.walkable => {
                    self.reach(node, position, State::OnFoot(ground), steps);
                }
                Ok(over_the_edge) => self.run_off(node, over_the_edge.position, z, steps),
                Err(surface) => {
                    surface.into_iter().for_each(|surface| steps.blocked_by(surface));
                    // The body's broader feet may take a step that the ghost's do not.
                    let top = match raised {
                        Some(top) => top,
                        None => *raised.insert(self.raise(&feet)?),
                    };
                    let Some(top) = top else { continue };
                    // A roof that keeps it from rising here may be higher ahead, as over stairs.
                    let is_roofed = top.origin.z < z + shapes.step_up() - self.cell.z / 2.0;
                    let over = self.probe.fly(Build::Ghost, &top, across)?.ok();
                    if let Some(over) = over.or(is_roofed.then_some(top)) {
                        let top = z.max(z + shapes.step_up() - shapes.rise);
                        let arc = self.problem.ability.arc(top, 0.0, self.coasting_at(node));
                        let launch = self.launch_at(&over, arc, ArcCause::Fresh);
                        self.add_launch(node, over, Launch { is_step: true, ..launch }, steps);
                    }
                }
            }
        }
        Ok(())
    }

    /// As high as the body can step, or as a low roof lets it.
    fn raise(&mut self, feet: &Position) -> Result<Option<Position>, Unresolved> {
        let step = Vec3::Z * self.probe.shapes.step_up();
        let top = self.probe.push(Build::Ghost, &Body::at(*feet), step)?.body.position;
        Ok((feet.displacement_to(&top).z > self.cell.z / 2.0).then_some(top))
    }

    fn uncertain(&mut self) -> Result<Vec<&'a Obstacle>, Unresolved> {
        if self.uncertain.is_none() {
            let radius = self.problem.longest_chain(self.spacing());
            self.uncertain = Some(self.probe.uncertain_objects(&self.problem.from.at, radius)?);
        }
        Ok(self.uncertain.clone().unwrap_or_default())
    }

    fn touches_uncertain(&mut self, at: &Position) -> Result<bool, Unresolved> {
        for object in self.uncertain()? {
            if self.probe.overlaps(Build::Own, at, object)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn fly(&mut self, node: &Node, launch: &Launch, steps: Steps) -> Result<(), Unresolved> {
        let roofed = self.step(node, launch, [0, 0, 1], steps)?;
        let floored = self.step(node, launch, [0, 0, -1], steps)?;
        self.finish(node, floored, steps)?;
        for [x, y] in HEADINGS {
            // A slanting step is needed only where neither way round its corner is free.
            if self.step(node, launch, [x, y, 0], steps)? {
                for (needed, z) in [(roofed, 1), (floored, -1)] {
                    if needed {
                        self.step(node, launch, [x, y, z], steps)?;
                    }
                }
            }
        }
        if !self.problem.flies_freely() {
            let objects = self.uncertain()?;
            if on_any_of(self.probe, &node.at, &objects)?.is_some() {
                self.step_off(node, node.at, steps);
            }
        }
        Ok(())
    }

    /// Tries one step in the air, unless there is no need. Returns whether something was in the way.
    fn step(
        &mut self,
        node: &Node,
        launch: &Launch,
        by: [i16; 3],
        steps: Steps,
    ) -> Result<bool, Unresolved> {
        let point = [0, 1, 2].map(|axis| node.point[axis].saturating_add(by[axis]));
        let (offset, spot) =
            (self.offset(point), Spot { cell: node.at.cell, point, is_on_foot: false });
        let step = offset - self.offset_of(&node.at);
        let length = node.length + step.with_z(0.0).length();
        let is_under_arc = by == [0, 0, -1]
            || self.is_under(launch, offset)
                && self.is_worth_flying(launch, offset)
                && (launch.may_end || !self.is_above_skyline(node, point, self.cell.z)?);
        if !is_under_arc
            || !self.is_in_bounds(offset, length)
            || !self.explored.is_news(&spot, &self.merit(node.state, offset, length))
        {
            return Ok(false);
        }
        match self.probe.fly(Build::Ghost, &node.at, step)? {
            Ok(at) => drop(self.reach(node, at, node.state, steps)),
            Err(stopped) => {
                self.collide(node, launch, &stopped, steps);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_under(&self, launch: &Launch, offset: Vec3) -> bool {
        let z = self.problem.from.at.origin.z + offset.z;
        launch.arc_at(offset).covers(z, self.probe.shapes.rise)
    }

    /// Adds what may come of meeting something in the air: a landing, a throw, or both.
    fn collide(&mut self, node: &Node, launch: &Launch, stopped: &Resolution, steps: Steps) {
        stopped.hit.into_iter().for_each(|surface| steps.blocked_by(surface));
        if self.problem.flies_freely() {
            return;
        }
        let (Body { position, contact, .. }, z) = (stopped.body, node.at.origin.z);
        let ground = contact.filter(|ground| ground.walkable);
        if let Some(ground) = ground {
            self.reach(node, position, State::OnFoot(ground), steps);
        }
        let normal = contact.map(|contact| contact.plane.normal).or(stopped.collision_normal);
        let arc = launch.arc_at(self.offset_of(&node.at));
        let may_rise = self.lies_ahead(self.offset_of(&node.at));
        let thrown = normal
            .filter(|_| may_rise || !launch.is_step)
            .and_then(|normal| arc.thrown(z, normal, may_rise));
        if let Some(mut arc) = thrown.filter(|arc| z <= arc.energy) {
            if ground.is_some() {
                arc.energy = (z + KEPT_ON_WALKABLE * (arc.energy - z)).max(arc.apex);
            }
            self.launch(node, node.at, arc, launch.arc_cause.max(ArcCause::Thrown), steps);
        }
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
        if self.is_above_skyline(node, node.point, -self.probe.shapes.radius)? {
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
