//! The models that every [`Landscape`] has. The human, the door and the arrow have the game's ids,
//! so a command that names them works on the real files too.

use footfall_physics::records::Setup;
use footfall_physics::{Cylinder, Frame, ModelId, Sphere, Vec3};

use crate::bsp::sphere_around;
use crate::landscape::Landscape;
use crate::solid::Solid;

/// A player: spheres of radius 0.48 at heights 0.475 and 1.35. It steps 0.6 up and 1.5 down.
pub const HUMAN: ModelId = ModelId(0x0200_0001);
/// A missile: one sphere of radius 0.05 about its origin. It is also the line-of-sight probe.
pub const ARROW: ModelId = ModelId(0x0200_0124);
/// A door: a slab of [`DOOR_SLAB`], two handles that are only drawn, and a sphere of radius 0.1 at
/// its foot. It collides by the slab if its state has `HasPhysicsBSP`.
pub const DOOR: ModelId = ModelId(0x0200_19FF);
/// Something dropped: one sphere of radius 0.15, resting on its origin.
pub const SMALL_ITEM: ModelId = ModelId(0x0200_F001);
/// A creature too big for a doorway: spheres of radius 1.2 at heights 1.2 and 2.6.
pub const LARGE_CREATURE: ModelId = ModelId(0x0200_F002);
/// A trunk: a cylinder of radius 0.45 and height 7.
pub const TREE: ModelId = ModelId(0x0200_F003);
/// A boulder: a sphere of radius 1.1, a little sunk in the ground.
pub const ROCK: ModelId = ModelId(0x0200_F004);
/// A cylinder of radius 0.6 and height 0.3, low enough to step onto.
pub const STUMP: ModelId = ModelId(0x0200_F005);
/// A 1 m cube that stands on its origin, with a physics tree.
pub const CRATE: ModelId = ModelId(0x0200_F006);
/// A block 2.4 m by 1 m and 1 m high that stands on its origin, with a physics tree.
pub const TABLE: ModelId = ModelId(0x0200_F007);

/// The motion table whose resting pose is the closed [`DOOR`].
pub const DOOR_MOTION_TABLE: u32 = 0x0900_0001;
/// The size of the door's slab, in metres. It is centred in x, and starts at y = 0 and z = 0.
pub const DOOR_SLAB: Vec3 = Vec3::new(1.925, 0.261, 2.49);
/// How far a standing [`HUMAN`]'s origin is above level ground, in metres: its lower sphere reaches
/// that far below the origin.
pub const HUMAN_CLEARANCE: f32 = 0.005;

/// A sphere centred `z` above the origin.
pub fn sphere(z: f32, radius: f32) -> Sphere {
    Sphere { centre: Vec3::Z * z, radius }
}

/// A cylinder that stands on the origin.
pub fn cylinder(radius: f32, height: f32) -> Cylinder {
    Cylinder { base: Vec3::ZERO, radius, height }
}

/// A body made of spheres on its z axis, which steps as a human does. It has no parts yet.
pub fn of_spheres(spheres: &[Sphere]) -> Setup {
    let height = spheres.iter().map(|s| s.centre.z + s.radius).fold(0.0, f32::max);
    let radius = spheres.iter().map(|s| s.radius).fold(0.0, f32::max);
    Setup { spheres: spheres.to_vec(), step_up: 0.6, step_down: 1.5, ..sized(radius, height) }
}

/// An obstacle that is one cylinder. It has no parts yet.
pub fn of_cylinder(radius: f32, height: f32) -> Setup {
    Setup { cylinders: vec![cylinder(radius, height)], ..sized(radius, height) }
}

fn sized(radius: f32, height: f32) -> Setup {
    let sorting_sphere = sphere(height / 2.0, radius.max(height / 2.0));
    Setup { sorting_sphere, height, radius, ..Setup::default() }
}

pub(crate) fn install(land: &mut Landscape) {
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
