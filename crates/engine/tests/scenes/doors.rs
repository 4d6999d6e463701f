//! A door collides by its slab, and by nothing else.

use footfall_builder::{House, Landscape, Plan, Side, frame, models};
use footfall_physics::{Frame, Surface, Vec3};

use crate::test_scene::{DOOR, OPEN, RADIUS, STRIDE, TestScene, assert_grounded, door, end};

const HEADINGS: [f32; 4] = [0.0, 90.0, 180.0, 37.0];

/// A closed door, and a view of the world from its own frame, in which the slab runs along x.
struct Doorstep {
    scene: TestScene,
    door: Frame,
}

impl Doorstep {
    fn new(land: Landscape, at: Frame) -> Self {
        let mut scene = TestScene::new(land);
        scene.spawn(door(), scene.land.position(at));
        Self { scene, door: at }
    }

    fn in_a_field(heading: f32) -> Self {
        Self::new(Landscape::flat(), frame([60.0, 60.0, 0.0], heading))
    }

    /// The outdoors is at −y, and the room at +y.
    fn of_a_cottage(heading: f32) -> Self {
        let house = frame([60.0, 60.0, 0.0], heading);
        Self::new(Landscape::flat().house(&House::cottage(), house), House::door(house))
    }

    /// As the cottage, but with the whole front open, so that no jamb is met before the door.
    fn of_a_barn(heading: f32) -> Self {
        let floor = Plan::new().room([-3.0, 0.0, 0.0], [3.0, 7.0, 3.0]).exit(Side::South);
        let (barn, house) =
            (House::around(floor, 7.0, 8.0, 3.5), frame([60.0, 60.0, 0.0], heading));
        Self::new(Landscape::flat().house(&barn, house), House::door(house))
    }

    fn local(&self, point: Vec3) -> Vec3 {
        self.door.rotation.axes().unrotate(point - self.door.origin)
    }

    /// Where the player is after each stride, and what the strides hit.
    fn run(&mut self, [x, y]: [f32; 2], by: [f32; 2], stride: f32) -> (Vec<Vec3>, Vec<Surface>) {
        self.scene.enter(self.door.map_out(Vec3::new(x, y, 0.0)));
        let by = self.door.rotation.rotate(Vec3::new(by[0], by[1], 0.0));
        let strides = self.scene.strides(by, stride);
        assert_grounded(&strides);
        let path = strides.iter().map(|stride| self.local(end(stride))).collect();
        (path, strides.iter().filter_map(|stride| stride.hit).collect())
    }

    /// Runs at the door from 2 m to one side, and checks that it stops within a sub-step of it.
    fn assert_blocks(&mut self, off_centre: f32, side: f32) {
        let face = if side < 0.0 { 0.0 } else { models::DOOR_SLAB.y };
        for stride in [STRIDE, 4.0] {
            let (path, hits) = self.run([off_centre, 2.0 * side], [0.0, -4.0 * side], stride);
            let gap = (path.last().unwrap().y - face) * side - RADIUS;
            let scene = format!("{:?}, {off_centre} off, side {side}, stride {stride}", self.door);
            assert!((-0.001..=stride.min(RADIUS)).contains(&gap), "gap {gap}: {scene}");
            assert!(hits.contains(&Surface::Object(DOOR)), "hit {hits:?}: {scene}");
        }
    }
}

#[test]
fn a_closed_door_blocks_from_both_sides_on_centre_and_off_however_it_is_turned() {
    for heading in HEADINGS {
        for (off_centre, side) in [-0.5, 0.0, 0.5].into_iter().flat_map(|x| [(x, -1.0), (x, 1.0)]) {
            Doorstep::in_a_field(heading).assert_blocks(off_centre, side);
            Doorstep::of_a_barn(heading).assert_blocks(off_centre, side);
        }
    }
}

#[test]
fn a_door_in_a_doorway_blocks_from_outdoors_and_from_the_room_beyond() {
    for heading in HEADINGS {
        let mut scene = Doorstep::of_a_cottage(heading);
        for side in [-1.0, 1.0] {
            // The jambs leave a human 47 cm to either side.
            for off_centre in [-0.45, 0.0, 0.45] {
                scene.assert_blocks(off_centre, side);
            }
        }
    }
}

#[test]
fn a_mover_that_brushes_the_jamb_half_a_metre_off_centre_does_not_get_past_the_door() {
    for heading in HEADINGS {
        let mut scene = Doorstep::of_a_cottage(heading);
        for (off_centre, side) in [(-0.5, -1.0), (0.5, -1.0), (-0.5, 1.0), (0.5, 1.0)] {
            let (path, _) = scene.run([off_centre, 2.0 * side], [0.0, -4.0 * side], STRIDE);
            assert!(path.iter().all(|point| point.y * side > RADIUS - 0.001), "{path:?}");
        }
    }
}

#[test]
fn a_mover_slides_along_the_slab_without_catching_on_its_foot_or_its_handles() {
    for heading in HEADINGS {
        for (y, push) in [(-RADIUS - 0.001, 1.0), (models::DOOR_SLAB.y + RADIUS + 0.001, -1.0)] {
            let (path, hits) = Doorstep::in_a_field(heading).run([-0.7, y], [1.6, 0.8 * push], 0.1);
            let gain = 1.6 / path.len() as f32;
            for (count, point) in (1_u8..).zip(&path) {
                let expected = Vec3::new(-0.7 + gain * f32::from(count), y, 0.005);
                assert!(point.distance(expected) < 0.005, "{heading}: {point}, not {expected}");
            }
            assert!(hits.contains(&Surface::Object(DOOR)));
        }
    }
}

#[test]
fn the_handles_are_only_drawn() {
    // They stand 0.2 m out from the slab, at the height of a human's upper sphere.
    for (start, face) in [(-1.0, -RADIUS), (1.25, models::DOOR_SLAB.y + RADIUS)] {
        let (path, _) = Doorstep::in_a_field(0.0).run([0.7, start], [0.0, -start], 0.02);
        assert!((path.last().unwrap().y - face).abs() < 0.021, "{path:?}");
    }
}

#[test]
fn an_open_door_lets_a_mover_through_both_ways() {
    for heading in HEADINGS {
        let mut scene = Doorstep::of_a_cottage(heading);
        scene.scene.set_state(DOOR, OPEN);
        for side in [-1.0, 1.0] {
            let (path, _) = scene.run([0.0, 2.0 * side], [0.0, -4.0 * side], STRIDE);
            assert!((path.last().unwrap().y + 2.0 * side).abs() < 0.001, "{path:?}");
        }
    }
}

#[test]
fn a_mover_pressed_against_a_door_goes_on_as_soon_as_it_opens() {
    let mut scene = Doorstep::of_a_cottage(0.0);
    scene.run([0.0, -2.0], [0.0, 4.0], STRIDE);
    scene.scene.set_state(DOOR, OPEN);
    assert!(scene.scene.walk([0.0, 3.0, 0.0]).y > 62.0);
}
