//! What can be asked of the pipeline, beyond a plain move.

use bitflags::bitflags;

use crate::math::Frame;

/// A request to put a body somewhere without travelling there: a spawn or a teleport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// A raw cell id. It is only a hint: the pipeline corrects it, or answers `NoCell`.
    pub cell: u32,
    /// The wanted frame, in that cell's landblock.
    pub frame: Frame,
    /// Whether to search up to 4 m around for a free spot.
    pub slide: bool,
    /// Whether this is a spawn, which refuses a spot in another landblock.
    pub entering_world: bool,
    /// Random spots to try if the wanted one fails.
    pub scatter: Option<Scatter>,
}

impl Placement {
    /// A teleport: a placement that may slide.
    pub fn near(position: crate::Position) -> Self {
        Self { slide: true, ..Self::exactly(position) }
    }

    /// A placement that fails unless the body fits where it is asked to.
    pub fn exactly(position: crate::Position) -> Self {
        Self {
            cell: position.cell.raw(),
            frame: position.frame(),
            slide: false,
            entering_world: false,
            scatter: None,
        }
    }
}

/// Random spots around a placement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scatter {
    /// The greatest offset in x and in y, in metres.
    pub radius: [f32; 2],
    /// How many spots to try. The game uses 20.
    pub tries: u32,
    /// The same seed gives the same spots.
    pub seed: u64,
    /// Whether to skip the wanted spot itself, and try only the random ones.
    pub always: bool,
}

bitflags! {
    /// How a bare sphere is swept. The camera uses all four.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct SweepMode: u8 {
        /// Passes through creatures, advances by whole radii, and has its own rule for terrain.
        const VIEWER = 1;
        /// Stops at the first hit instead of sliding.
        const PATH_CLIPPED = 2;
        /// Takes the destination's rotation at once.
        const FREE_ROTATE = 4;
        /// Finds the point of impact within the sub-step.
        const PERFECT_CLIP = 8;
    }
}

/// The radius of the game's camera, in metres.
pub const CAMERA_RADIUS: f32 = 0.3;
