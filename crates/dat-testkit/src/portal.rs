//! Records of the portal file, other than the Region and Scenes.

use crate::{ANIMATION, Bytes, DEGRADE_INFO, ENVIRONMENT, MESH, MOTION_TABLE, SETUP, SPRITE};

/// The corners of a triangle that faces up: vertices 30, 20 and 10.
pub const FLOOR: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]];

/// [`FLOOR`], and vertex 40 at (−1, −1, 3). No id is its vertex's place in the list.
fn vertices() -> Bytes {
    let all = [(30, FLOOR[0]), (20, FLOOR[1]), (10, FLOOR[2]), (40, [-1.0, -1.0, 3.0])];
    Bytes::of(&[1]).list(&all, |bytes, (id, at)| bytes.u16s(&[*id, 1]).f32s(at).junk(20))
}

/// A polygon with no texture coordinates.
pub fn polygon(id: u16, corners: &[u16]) -> Bytes {
    Bytes::default().u16s(&[id]).u8s(&[corners.len() as u8, 0xC]).u32s(&[2]).junk(4).u16s(corners)
}

/// Two drawn triangles: 5 is [`FLOOR`], textured on both sides; 6 has no area and one side.
fn drawn_polygons() -> Bytes {
    let head = |id, sides| Bytes::default().u16s(&[id]).u8s(&[3, 0x3]).u32s(&[sides]).junk(4);
    head(5, 2).u16s(&[30, 20, 10]).junk(6).then(&head(6, 1)).u16s(&[40, 40, 40]).junk(3)
}

/// A physics leaf. Its bounds have radius 3 if it holds polygons.
pub fn leaf(solid: bool, polygons: &[u16]) -> Bytes {
    let leaf = Bytes::tag(b"LEAF").u32s(&[0, solid.into()]);
    let leaf = if polygons.is_empty() { leaf.junk(16) } else { leaf.f32s(&[1.0, 1.0, 0.0, 3.0]) };
    leaf.list(polygons, |bytes, &id| bytes.u16s(&[id]))
}

/// A physics node that splits at z = 0. Its bounds have radius 4.
pub fn split(tag: &[u8; 4], children: &[Bytes]) -> Bytes {
    let node = Bytes::tag(tag).f32s(&[0.0, 0.0, 1.0, 0.0]).each(children, Bytes::then);
    if tag == b"PORT" { node } else { node.f32s(&[1.0, 1.0, 0.0, 4.0]) }
}

/// A split over an open leaf that holds polygon 7, and an empty solid one.
pub fn floor_tree() -> Bytes {
    split(b"BPnN", &[leaf(false, &[7]), leaf(true, &[])])
}

/// A drawing tree with every tag, and an unknown one. Its root's bounds have radius 9.
pub fn drawing_tree() -> Bytes {
    let head = |tag, children: &[Bytes]| Bytes::tag(tag).junk(16).each(children, Bytes::then);
    let node = |tag, children: &[Bytes]| head(tag, children).junk(16).junk_list(2);
    let leaf = || Bytes::tag(b"LEAF").junk(4);
    let positives = node(b"BPnn", &[node(b"BPIn", &[node(b"BPOL", &[])])]);
    let negatives = node(b"BpIN", &[node(b"BpnN", &[node(b"BpIn", &[])])]);
    let childless = node(b"BPnN", &[node(b"BPFL", &[]), node(b"WHAT", &[])]);
    let portal = head(b"PORT", &[leaf(), childless]).junk(16).u32s(&[1, 2]).junk(10);
    let root = head(b"BPIN", &[node(b"BPIN", &[positives, negatives]), portal]);
    root.f32s(&[0.0, 0.0, 0.0, 9.0]).u32s(&[0])
}

/// The GfxObj [`MESH`], with these physics polygons and trees.
pub fn mesh(polygons: &[Bytes], tree: &Bytes, drawing_tree: &Bytes) -> Bytes {
    let two_byte_count = (0x8000 | polygons.len() as u16).to_be_bytes();
    Bytes::of(&[MESH, 0xB])
        .then(&Bytes::default().u8s(&[1]).junk(4))
        .then(&vertices())
        .then(&Bytes::default().u8s(&two_byte_count).each(polygons, Bytes::then).then(tree))
        .junk(12)
        .then(&Bytes::default().u8s(&[2]).then(&drawn_polygons()).then(drawing_tree))
        .u32s(&[DEGRADE_INFO])
}

/// The [`DEGRADE_INFO`] of [`MESH`], with a level of detail in each of these modes.
pub fn degrade_info(modes: &[u32]) -> Bytes {
    Bytes::of(&[DEGRADE_INFO]).list(modes, |bytes, &mode| bytes.u32s(&[MESH, mode]).junk(12))
}

/// [`MESH`] with [`FLOOR`] as physics polygon 7, under this tree.
pub fn floor_mesh(tree: &Bytes) -> Bytes {
    mesh(&[polygon(7, &[30, 20, 10])], tree, &drawing_tree())
}

/// The GfxObj [`SPRITE`], which has no vertices and nothing to draw.
pub fn empty_mesh() -> Bytes {
    Bytes::of(&[SPRITE, 0x2]).u8s(&[0]).u32s(&[1, 0]).junk(12).u8s(&[0]).u8s(b"FAEL").junk(4)
}

/// The [`ENVIRONMENT`]: shape 3, and shape 1 without a drawing tree. Each lies between z = 0 and
/// z = 3, with [`floor_tree`] and this polygon for an opening.
pub fn environment(opening: u16) -> Bytes {
    Bytes::of(&[ENVIRONMENT]).list(&[(3, true), (1, false)], |bytes, &(id, is_drawn)| {
        let bytes = bytes
            .u32s(&[id, 2, 1, 1])
            .then(&vertices())
            .then(&drawn_polygons())
            .u16s(&[opening])
            .align()
            .then(&Bytes::tag(b"BPnn").f32s(&[0.0, 0.0, 1.0, 0.0]))
            .then(&Bytes::tag(b"BPFL").f32s(&[0.0, 0.0, -1.0, 3.0]))
            .then(&polygon(7, &[30, 20, 10]))
            .then(&floor_tree())
            .u32s(&[is_drawn.into()]);
        if is_drawn { bytes.then(&drawing_tree()).align() } else { bytes.align() }
    })
}

/// A list of hooks of every kind, with both forms of kind 5.
pub fn every_hook() -> Bytes {
    let kinds_by_size: [(usize, &[u32]); 7] = [
        (0, &[0, 4, 17]),
        (4, &[1, 2, 6, 14, 15, 16, 18, 25]),
        (8, &[12, 19, 23]),
        (12, &[8, 10, 20, 22, 24]),
        (16, &[7, 9, 11, 21]),
        (28, &[3]),
        (40, &[13, 26]),
    ];
    let short_id = Bytes::of(&[5, 0]).u8s(&[1]).u16s(&[0x00B4]).align();
    let long_id = Bytes::of(&[5, 0]).u8s(&[1]).u16s(&[0x8001, 0x0002]).align();
    Bytes::of(&[28]).then(&short_id).then(&long_id).each(&kinds_by_size, |bytes, (size, kinds)| {
        bytes.each(kinds, |bytes, &kind| bytes.u32s(&[kind, 0]).junk(*size))
    })
}

/// The [`SETUP`]: [`MESH`] at half scale and [`SPRITE`], a cylinder and a sphere. Each placement
/// is a key and the x of both parts.
pub fn setup(placements: &[(u32, f32)], default_animation: u32) -> Bytes {
    Bytes::of(&[SETUP, 0x7, 2, MESH, SPRITE])
        .junk(8)
        .f32s(&[0.5, 0.5, 0.5, 1.0, 1.0, 1.0])
        .junk_list(36)
        .junk_list(36)
        .list(placements, |bytes, &(key, x)| bytes.u32s(&[key]).frame(x).frame(x).u32s(&[0]))
        .then(&Bytes::of(&[1]).f32s(&[0.0, 0.0, 0.1, 0.2, 0.3]))
        .then(&Bytes::of(&[1]).f32s(&[0.0, 0.0, 0.4, 0.5]))
        .f32s(&[1.8, 0.7, 0.6, 1.5])
        .f32s(&[0.0, 0.0, 0.9, 1.1])
        .junk(16)
        .junk_list(48)
        .u32s(&[default_animation])
        .junk(16)
}

/// The [`ANIMATION`], of one part, which is at each of these x in turn.
pub fn animation(xs: &[f32], hooks: &Bytes) -> Bytes {
    let head = Bytes::of(&[ANIMATION, 0x3, 1, xs.len() as u32]).junk(28 * xs.len());
    head.each(xs, |bytes, &x| bytes.frame(x).then(hooks))
}

/// A door's [`MOTION_TABLE`], whose closed cycle has these clips of [`ANIMATION`]: the low frame,
/// the high frame and the rate.
pub fn motion_table(closed: &[(i32, i32, f32)]) -> Bytes {
    let motion = |key, clips: &[(i32, i32, f32)]| {
        let head = Bytes::of(&[key]).u8s(&[clips.len() as u8, 0, 0x3]).align();
        let clip = |bytes: Bytes, &(low, high, rate): &(i32, i32, f32)| {
            bytes.u32s(&[ANIMATION, low as u32, high as u32]).f32s(&[rate])
        };
        head.each(clips, clip).junk(24)
    };
    let (non_combat, off) = (0x8000_003D, 0x4000_000C);
    Bytes::of(&[MOTION_TABLE, non_combat, 2, 0x8000_003C, 0x4000_000B, non_combat, off])
        .list(&[motion(0x003D_000B, &[(2, 2, 0.0)]), motion(0x003D_000C, closed)], Bytes::then)
        .list(&[motion(0x003D_000D, &[])], Bytes::then)
        .u32s(&[1, 0x003D_000B])
        .list(&[motion(off, &[(0, -1, -30.0)])], Bytes::then)
}
