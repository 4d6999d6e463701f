//! The shapes of the [`models`](crate::models) that every landscape has.

use footfall_physics::records::Setup;
use footfall_physics::{Frame, Sphere, Vec3};

use super::Landscape;
use crate::bsp::sphere_around;
use crate::models::{
    ARROW, CRATE, DOOR, DOOR_MOTION_TABLE, DOOR_SLAB, HUMAN, LARGE_CREATURE, ROCK, SMALL_ITEM,
    STUMP, TABLE, TREE, of_cylinder, of_spheres, sized, sphere,
};
use crate::solid::Solid;

pub(super) fn install(land: &mut Landscape) {
    let human = of_spheres(&[sphere(0.475, 0.48), sphere(1.35, 0.48)]);
    let inert = |spheres: &[Sphere]| Setup { step_up: 0.0, step_down: 0.0, ..of_spheres(spheres) };
    let simple = [
        (HUMAN, Setup { height: 1.835, radius: 0.679, ..human }),
        (ARROW, inert(&[sphere(0.0, 0.05)])),
        (SMALL_ITEM, Setup { step_up: 0.1, step_down: 0.1, ..of_spheres(&[sphere(0.15, 0.15)]) }),
        (LARGE_CREATURE, of_spheres(&[sphere(1.2, 1.2), sphere(2.6, 1.2)])),
        (TREE, of_cylinder(0.45, 7.0)),
        (ROCK, inert(&[sphere(0.5, 1.1)])),
        (STUMP, of_cylinder(0.6, 0.3)),
    ];
    for (id, setup) in simple {
        land.define_setup(id, setup);
    }
    for (id, size) in [(CRATE, Vec3::ONE), (TABLE, Vec3::new(2.4, 1.0, 1.0))] {
        let block = Solid::cuboid((size * -0.5).with_z(0.0), (size * 0.5).with_z(size.z));
        let setup = of_solid(land, &block);
        land.define_setup(id, setup);
    }
    let door = door(land);
    land.poses.insert(DOOR_MOTION_TABLE, door.pose.clone());
    land.define_setup(DOOR, door);
}

/// An object of one part that collides. Like the game's, it has a small sphere to be placed by.
fn of_solid(land: &mut Landscape, solid: &Solid) -> Setup {
    let bounds = solid.bounds();
    Setup {
        parts: vec![(land.add_mesh(solid.mesh()), Vec3::ONE)],
        pose: vec![Frame::default()],
        spheres: vec![sphere(0.1, 0.1)],
        sorting_sphere: sphere_around(bounds.corners().into_iter()),
        ..sized(bounds.max.with_z(0.0).length(), bounds.max.z)
    }
}

fn door(land: &mut Landscape) -> Setup {
    let half = DOOR_SLAB * 0.5;
    let slab = land.add_mesh(Solid::cuboid(-half, half).mesh());
    let handle = land.add_mesh(Solid::cuboid([-0.1; 3], [0.1; 3]).visual_mesh());
    let middle = half.with_x(0.0);
    let handles = [-0.1, DOOR_SLAB.y + 0.1].map(|y| Vec3::new(0.7, y, 1.2));
    Setup {
        parts: [slab, handle, handle].map(|mesh| (mesh, Vec3::ONE)).into(),
        pose: [middle, handles[0], handles[1]].map(Frame::at).into(),
        spheres: vec![sphere(0.018, 0.1)],
        sorting_sphere: Sphere { centre: middle, radius: half.length() },
        step_up: 0.09,
        step_down: 0.09,
        free_heading: true,
        ..sized(0.14, 0.2)
    }
}
