//! The steps of a ghost on foot.

use footfall_physics::{Body, Contact, Position, Unresolved, Vec3};

use super::{HEADINGS, Lattice, Node, State, Steps, standing};
use crate::arc::{Arc, LEVEL_Z};
use crate::geometry::shapes::Build;
use crate::way::explored::{Launch, Spot};
use crate::way::problem::ArcCause;

/// The share of the lattice's spacing by which a step on foot may miss its point.
const ON_POINT: f32 = 0.1;

impl Lattice<'_, '_> {
    pub(super) fn walk(
        &mut self,
        node: &Node,
        ground: Contact,
        steps: Steps,
    ) -> Result<(), Unresolved> {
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

    fn touches_uncertain(&mut self, at: &Position) -> Result<bool, Unresolved> {
        for object in self.uncertain()? {
            if self.probe.overlaps(Build::Own, at, object)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
