//! Records of the cell file.

use crate::{Bytes, ENVIRONMENT, HOUSE, LANDBLOCK, MESH, SETUP};

/// A LandBlock in which vertex `i` has height index `i` and terrain word `1000 + i`.
pub fn terrain(id: u32, has_info: bool) -> Bytes {
    let words: Vec<u16> = (1000..1081).collect();
    let heights: Vec<u8> = (0..81).collect();
    Bytes::of(&[id, has_info.into()]).u16s(&words).u8s(&heights).align()
}

/// The LandBlockInfo of [`LANDBLOCK`]: an object at x = 5, a building at x = 6 with a door into
/// room `0x0100` and a disabled one, a building without doors at x = 7, and these barriers.
pub fn info(room_count: u32, barrier_cells: &[u32]) -> Bytes {
    let door = Bytes::default().u16s(&[0x2, 0x0100, 0, 1, 0x0101]).junk(2);
    let disabled_door = Bytes::default().u16s(&[0x2, 0x0101, 0xFFFF, 0]);
    Bytes::of(&[LANDBLOCK - 1, room_count])
        .then(&Bytes::of(&[1, SETUP]).frame(5.0))
        .u16s(&[2, 0x1])
        .then(&Bytes::of(&[MESH]).frame(6.0).u32s(&[2, 2]).then(&door).then(&disabled_door))
        .then(&Bytes::of(&[MESH]).frame(7.0).u32s(&[2, 0]))
        .u16s(&[barrier_cells.len() as u16, 8])
        .each(barrier_cells, |bytes, &cell| bytes.u32s(&[cell, HOUSE]))
}

/// An EnvCell at x = 8.
#[derive(Clone, Debug)]
pub struct EnvCell {
    /// Its id.
    pub id: u32,
    /// The Environment of its shape.
    pub environment: u32,
    /// The shape's id there.
    pub shape: u16,
    /// For each portal: flags, polygon, other cell and other portal.
    pub portals: Vec<[u16; 4]>,
    /// The rooms in sight.
    pub visible: Vec<u16>,
    /// Whether it sees the outdoors, has an object at x = 9 and belongs to [`HOUSE`].
    pub furnished: bool,
}

impl EnvCell {
    /// A bare room with no way in.
    pub fn sealed(id: u32) -> Self {
        let (portals, visible) = (Vec::new(), Vec::new());
        Self { id, environment: ENVIRONMENT, shape: 3, portals, visible, furnished: false }
    }

    /// The record.
    pub fn bytes(&self) -> Bytes {
        let bare = Bytes::of(&[self.id, if self.furnished { 0xB } else { 0 }, self.id])
            .u8s(&[1, self.portals.len() as u8])
            .u16s(&[self.visible.len() as u16, 0xFFFF, self.environment as u16, self.shape])
            .frame(8.0)
            .u16s(self.portals.as_flattened())
            .u16s(&self.visible);
        if self.furnished { bare.u32s(&[1, MESH]).frame(9.0).u32s(&[HOUSE]) } else { bare }
    }
}
