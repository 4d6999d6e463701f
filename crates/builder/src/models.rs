//! The models that every [`Landscape`](crate::Landscape) has. The human, the door and the arrow have the game's ids,
//! so a command that names them works on the real files too.

use footfall_physics::records::Setup;
use footfall_physics::{Cylinder, ModelId, Sphere, Vec3};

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

pub(crate) fn sized(radius: f32, height: f32) -> Setup {
    let sorting_sphere = sphere(height / 2.0, radius.max(height / 2.0));
    Setup { sorting_sphere, height, radius, ..Setup::default() }
}
