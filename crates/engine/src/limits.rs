//! Bounds on what callers may ask of the worlds.

use footfall_world::StoreLimits;

/// Each is set above real use. A command past one is refused, naming it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The longest move or sweep, in metres. A player's longest is about 85, in a fall.
    pub move_length: f32,
    /// Worlds in one process.
    pub worlds: usize,
    /// Instances in one world.
    pub instances: usize,
    /// Objects in one world, over all its instances.
    pub objects: usize,
    /// Trial moves that the walkers of one instance may spend on routes in one tick.
    pub planning_moves: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            move_length: 500.0,
            worlds: 256,
            instances: 16_384,
            objects: 2_000_000,
            planning_moves: 12_000,
        }
    }
}

impl From<Limits> for StoreLimits {
    fn from(Limits { move_length, instances, objects, .. }: Limits) -> Self {
        Self { move_length, instances, objects }
    }
}
