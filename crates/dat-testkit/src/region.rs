//! The Region, and a Scene.

use crate::{Bytes, REGION, SCENE, SETUP};

/// Region 1, in which height index `i` is `i²` metres and there is one [`SCENE`]. Objects in its
/// sky take 36 bytes in files since August 2012, and 32 before.
pub fn region(sky_object_bytes: usize) -> Bytes {
    let heights: Vec<_> = (0..256).map(|i| (i * i) as f32).collect();
    let calendar = Bytes::default().junk(20).string("P.Y.").junk_list(8).string("Dawn");
    let calendar = calendar.u32s(&[1]).string("Monday").junk_list(4).string("Thaw");
    let sky = Bytes::default().junk(16).junk_list(4).string("Sunny").junk_list(sky_object_bytes);
    let sounds = Bytes::default().junk_list(4).junk_list(20);
    let scene_groups = Bytes::of(&[2, 0, 1, SCENE, 0, 0]);
    let terrain_types = Bytes::of(&[1]).string("Grass").u32s(&[0, 3, 0, 1, u32::MAX]);
    let textures = Bytes::of(&[0, 1024]).junk_list(8).junk_list(8).junk_list(8).junk_list(44);
    Bytes::of(&[REGION, 1, 3])
        .string("Dereth")
        .junk(32)
        .f32s(&heights)
        .then(&calendar)
        .u32s(&[0x21F])
        .then(&sky.junk_list(44).junk_list(24))
        .each(&[sounds, scene_groups, terrain_types, textures], Bytes::then)
        .junk(24)
}

/// The [`SCENE`]: a recipe for [`SETUP`], one with model 0, and a spawn point.
pub fn scene() -> Bytes {
    let numbers = [0.25, -1.0, 2.0, 0.7, 1.5, 360.0, 0.8, 1.0];
    Bytes::of(&[SCENE, 3])
        .then(&Bytes::of(&[SETUP]).frame(3.0).f32s(&numbers).u32s(&[1, 0, 0]))
        .then(&Bytes::of(&[0]).frame(0.0).f32s(&numbers).u32s(&[0, 0, 0]))
        .then(&Bytes::of(&[0x0200_DEAD]).frame(0.0).f32s(&numbers).u32s(&[0, 0, 1]))
}
