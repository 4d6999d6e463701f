//! The air above the skyline, in which a ghost meets nothing.
//!
//! An arc that cannot end the way has one node there for each column of points, as high as the arc lets
//! it be. From that it goes on to the columns beside it, down to the skyline, and into any column whose
//! skyline is higher, at every layer.

use footfall_physics::{Unresolved, Vec3};

use super::{HEADINGS, Lattice, Node, State, Steps};
use crate::way::explored::Launch;

impl Lattice<'_, '_> {
    /// The z above which no step from the column of a point can meet anything outdoors.
    pub(super) fn skyline(&mut self, point: [i16; 3]) -> Result<f32, Unresolved> {
        let at = self.problem.from.at.origin + self.offset(point);
        self.explored.top(self.probe, point, at)
    }

    /// The state in which a flying node comes to a point beside it, and how far over that point the new
    /// node is put.
    pub(super) fn state_at(
        &mut self,
        node: &Node,
        launch: &Launch,
        point: [i16; 3],
    ) -> Result<(State, Vec3), Unresolved> {
        let may_merge = !launch.may_end && !launch.is_step && !node.at.cell.is_room();
        if let (State::InTheAir(number), true) = (node.state, may_merge)
            && let skyline = self.skyline(point)?
            && point[2] > self.first_layer_over(skyline)
        {
            let layers = self.highest_layer(launch, point).saturating_sub(point[2]).max(0);
            return Ok((State::InOpenAir { launch: number, skyline }, self.offset([0, 0, layers])));
        }
        Ok((node.state, Vec3::ZERO))
    }

    /// Tries the steps from a node in the open air.
    pub(super) fn cross(
        &mut self,
        node: &Node,
        number: u32,
        skyline: f32,
        steps: Steps,
    ) -> Result<(), Unresolved> {
        let (launch, [x, y, own]) = (self.explored.launches[number as usize], node.point);
        let (lowest, layer_height) = (self.first_layer_over(skyline), self.cell.z);
        let lowered_to = |layer: i16| Node {
            at: node.at.offset(Vec3::Z * (f32::from(layer) - f32::from(own)) * layer_height),
            point: [x, y, layer],
            state: State::InTheAir(number),
            ..*node
        };
        self.reach(node, lowered_to(lowest).at, State::InTheAir(number), steps);
        for [east, north] in HEADINGS {
            let beside = [x.saturating_add(east), y.saturating_add(north), own];
            let highest = self.highest_layer(&launch, beside).min(own);
            let skyline = self.skyline(beside)?;
            let among_solids =
                lowest + 1..=self.first_layer_over(skyline).min(highest.saturating_sub(1));
            for layer in among_solids.chain((highest > lowest).then_some(highest)) {
                self.step(&lowered_to(layer), &launch, [east, north, 0], steps)?;
            }
        }
        Ok(())
    }

    fn first_layer_over(&self, z: f32) -> i16 {
        self.layer_under(z).saturating_add(1)
    }

    /// The highest that is under an arc, in the column of a point.
    fn highest_layer(&self, launch: &Launch, point: [i16; 3]) -> i16 {
        let arc = launch.arc_at(self.offset(point));
        self.layer_under(arc.highest(self.z_of(point[2]), self.probe.shapes.rise))
    }

    fn layer_under(&self, z: f32) -> i16 {
        ((z - self.problem.from.at.origin.z) / self.cell.z).floor() as i16
    }
}
