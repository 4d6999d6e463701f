//! The ids of the sample's records.

/// A GfxObj that collides.
pub const MESH: u32 = 0x0100_0001;
/// A GfxObj with nothing in it.
pub const SPRITE: u32 = 0x0100_0002;
/// The Setup.
pub const SETUP: u32 = 0x0200_0001;
/// The Animation.
pub const ANIMATION: u32 = 0x0300_0001;
/// The MotionTable.
pub const MOTION_TABLE: u32 = 0x0900_0001;
/// The Environment.
pub const ENVIRONMENT: u32 = 0x0D00_0001;
/// The GfxObjDegradeInfo of [`MESH`].
pub const DEGRADE_INFO: u32 = 0x1100_0001;
/// The Scene.
pub const SCENE: u32 = 0x1200_0001;
/// The Region.
pub const REGION: u32 = 0x1300_0000;
/// The record of patches, in either file.
pub const ITERATION: u32 = 0xFFFF_0001;
/// The LandBlock.
pub const LANDBLOCK: u32 = 0xA9B4_FFFF;
/// A furnished room, with a portal to the outdoors and one to [`CELLAR`].
pub const HALL: u32 = 0xA9B4_0100;
/// A bare room.
pub const CELLAR: u32 = 0xA9B4_0101;
/// The house object that guards [`HALL`].
pub const HOUSE: u32 = 0x7A9B_4001;
