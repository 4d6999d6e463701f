//! The patches of ground into which places are divided.

use footfall_physics::Position;

/// The sides of a patch, in metres: about a second's run, and a storey.
const PATCH: [f32; 3] = [8.0, 8.0, 4.0];

/// The box of its cell that a position is in.
pub(crate) fn patch_of(at: &Position) -> i64 {
    let index = |axis: usize| (at.origin[axis] / PATCH[axis]).floor() as i64 & 0x3FF;
    i64::from(at.cell.raw()) << 30 | index(0) << 20 | index(1) << 10 | index(2)
}
