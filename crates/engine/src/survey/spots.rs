//! Random points on a landblock's floors, tried with the real pipeline.

use std::collections::BTreeSet;

use footfall_physics::{
    Actor, Body, Building, CellId, Layout, Model, Outcome, Pipeline, Placement, Position, Profile,
    Resolution, Room, Scratch, Surface, Unresolved, Vec3, WALKABLE_Z, Water, cross,
};
use footfall_world::Snapshot;
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;

use super::{Dice, Setting};
use crate::world::World;

/// A triangle that is flat enough to stand on, in its landblock's coordinates.
pub(super) struct Patch {
    cell: CellId,
    corners: [Vec3; 3],
    /// Square metres, seen from above.
    area: f32,
}

impl Patch {
    fn new(cell: CellId, corners @ [a, b, c]: [Vec3; 3]) -> Option<Self> {
        let normal = cross(b - a, c - a);
        let is_floor = normal.z > 0.0 && normal.z >= WALKABLE_Z * normal.length();
        is_floor.then_some(Self { cell, corners, area: normal.z / 2.0 })
    }

    fn random_point(&self, dice: &mut Dice) -> Position {
        let [a, b, c] = self.corners;
        let (u, v): (f32, f32) = dice.random();
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        Position::new(self.cell, a + (b - a) * u + (c - a) * v)
    }
}

/// The rooms that belong to a setting. Those that a house guards do not.
pub(super) fn rooms_of(layout: &Layout, setting: Setting) -> Vec<&Room> {
    // The data has rooms with an exit that no building leads into, some of them deep underground.
    let entered: BTreeSet<_> = layout.buildings().flat_map(Building::entrance_rooms).collect();
    let is_way_in = |room: &&Room| match setting {
        Setting::Country => false,
        Setting::Town => entered.contains(&room.id()),
        Setting::Dungeon => room.neighbours().next().is_some() || layout.rooms().count() == 1,
    };
    let mut frontier: Vec<_> = layout.rooms().filter(is_way_in).collect();
    let mut reached = BTreeSet::new();
    while let Some(room) = frontier.pop() {
        if room.restriction().is_none() && reached.insert(room.id()) {
            frontier.extend(room.neighbours().filter_map(|cell| layout.room(cell)));
        }
    }
    reached.into_iter().filter_map(|cell| layout.room(cell)).collect()
}

/// The terrain that belongs to a setting, and the floors of its rooms.
pub(super) fn floor_of(layout: &Layout, setting: Setting, rooms: &[&Room]) -> Vec<Patch> {
    let built_on = layout.buildings().filter_map(|building| match building.surface() {
        Surface::Building { cell, .. } => Some(cell.column_row()),
        _ => None,
    });
    let built_on: Vec<_> = built_on.collect();
    let belongs = |cell: &CellId| {
        let (column, row) = cell.column_row();
        let in_town = built_on.iter().any(|&(c, r)| c.abs_diff(column).max(r.abs_diff(row)) <= 1);
        let own = if in_town { Setting::Town } else { Setting::Country };
        own == setting && layout.restriction(*cell).is_none()
    };
    let mut floor = Vec::new();
    for cell in layout.id().land_cells().filter(belongs) {
        let dry = layout.square(cell).filter(|square| square.water() != Water::Entire);
        let triangles = dry.into_iter().flat_map(|square| square.triangles());
        floor.extend(triangles.filter_map(|corners| Patch::new(cell, corners)));
    }
    for room in rooms {
        for polygon in room.tree().polygons() {
            let corners = polygon.corners().map(|corner| room.pose().to_world(layout.id(), corner));
            let corners: Vec<_> = corners.collect();
            let fan = corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]]);
            floor.extend(fan.filter_map(|corners| Patch::new(room.id(), corners)));
        }
    }
    floor
}

/// One body, alone in the world.
pub(super) struct Tester<'a> {
    world: &'a World,
    actor: Actor<'a>,
    scene: Snapshot,
    scratch: Scratch,
}

impl<'a> Tester<'a> {
    pub(super) fn new(world: &'a World, profile: &'a Profile, model: &'a Model) -> Self {
        let (scene, scratch) = (world.empty_snapshot(), Scratch::default());
        Self { world, actor: Actor { profile, model }, scene, scratch }
    }

    /// Up to `count` spots on `floor`, and the area for which they stand. `None` if it finds none.
    pub(super) fn sample(
        &mut self,
        layout: &Layout,
        floor: &[Patch],
        count: usize,
        dice: &mut Dice,
    ) -> Option<(Vec<Position>, f32)> {
        /// Enough to find a few spots where only a tenth of the floor is free.
        const SPARE_TRIES: usize = 64;
        let by_area = WeightedIndex::new(floor.iter().map(|patch| patch.area)).ok()?;
        let (mut spots, mut tries) = (Vec::new(), 0);
        while spots.len() < count && tries < 4 * count + SPARE_TRIES {
            let point = floor[dice.sample(&by_area)].random_point(dice);
            spots.extend(self.stand(layout, point));
            tries += 1;
        }
        let area = by_area.total_weight() * spots.len() as f32 / tries as f32;
        (!spots.is_empty()).then_some((spots, area))
    }

    /// Where the body stands when put on `point`, if it fits there and can walk away.
    fn stand(&mut self, layout: &Layout, point: Position) -> Option<Position> {
        /// Metres above the floor: a sphere of a human's size clears the steepest walkable slope.
        const LIFT: f32 = 0.3;
        /// Metres.
        const STRIDE: f32 = 0.5;
        let lifted = point.offset(Vec3::Z * LIFT);
        // The terrain runs on beneath buildings, and a placement would believe in it.
        if !point.cell.is_room() && layout.rooms().any(|room| room.contains(lifted.origin)) {
            return None;
        }
        let placement = Placement::exactly(lifted);
        let body = self.ask(|pipeline, actor| pipeline.place(actor, &Body::at(lifted), &placement));
        let body = body.filter(Body::on_walkable)?;
        let can_walk = [Vec3::X, Vec3::Y, -Vec3::X, -Vec3::Y].into_iter().any(|way| {
            let to = body.position.offset(way * STRIDE);
            let after = self.ask(|pipeline, actor| pipeline.move_to(actor, &body, &to));
            after
                .is_some_and(|a| body.position.displacement_to(&a.position).dot(way) > STRIDE / 2.0)
        });
        can_walk.then_some(body.position)
    }

    /// The body after a question, loading what that needs. `None` if it has no result.
    fn ask(
        &mut self,
        question: impl Fn(&mut Pipeline, Actor) -> Result<Resolution, Unresolved>,
    ) -> Option<Body> {
        let rules = self.world.rules();
        loop {
            match question(&mut Pipeline::new(&self.scene, rules, &mut self.scratch), self.actor) {
                Ok(answer) => return (answer.outcome == Outcome::Ok).then_some(answer.body),
                Err(Unresolved::Hole(_)) => return None,
                Err(Unresolved::Needs(id)) => self.scene.add_empty(id),
            }
        }
    }
}
