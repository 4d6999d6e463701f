//! A tiny, sound world with a record of every kind.

use std::path::Path;
use std::{fs, io};

use crate::cell::{self, EnvCell};
use crate::ids::*;
use crate::{Bytes, DatFile, Layout, portal, region};

/// A portal file and a cell file.
#[derive(Clone, Debug)]
pub struct Pair {
    /// `client_portal.dat`.
    pub portal: DatFile,
    /// `client_cell_1.dat`.
    pub cell: DatFile,
}

impl Pair {
    /// One landblock, in which `footfall check` finds nothing to remark on.
    pub fn sample() -> Self {
        let portal = [
            portal::floor_mesh(&portal::floor_tree()),
            portal::degrade_info(&[1, 2]),
            portal::empty_mesh(),
            portal::setup(&[(0, 1.0), (101, 2.0)], 0),
            portal::animation(&[10.0, 11.0, 12.0], &portal::every_hook()),
            portal::motion_table(&[(1, 1, 0.0)]),
            portal::environment(5),
            region::scene(),
            region::region(36),
        ];
        let portals = vec![[0x7, 5, 0xFFFF, 0xFFFF], [0x1, 5, 0x0101, 0]];
        let hall =
            EnvCell { portals, visible: vec![0x0101], furnished: true, ..EnvCell::sealed(HALL) };
        let cell = [
            cell::terrain(LANDBLOCK, true),
            cell::info(2, &[0xA9B4_0001]),
            hall.bytes(),
            EnvCell { portals: vec![[0x3, 5, 0x0100, 1]], ..EnvCell::sealed(CELLAR) }.bytes(),
        ];
        Self { portal: file(1, 0, portal), cell: file(2, 1, cell) }
    }

    /// The sample with `count` more rooms, a thousand to a landblock from the map's south-west
    /// corner. Each is as busy as retail's average room: it opens into two others and sees 77.
    pub fn with_rooms(count: u32) -> Self {
        let mut pair = Self::sample();
        for index in 0..count.next_multiple_of(1000) {
            let landblock = (index / 1000 / 255) << 24 | (index / 1000 % 255) << 16;
            let near = |step: u32| 0x0100 + ((index + step) % 1000) as u16;
            let portals = vec![[0, 5, near(1), 1], [0, 5, near(999), 0]];
            let room = EnvCell::sealed(landblock | u32::from(near(0)));
            pair.cell
                .put(EnvCell { portals, visible: (1..78).map(near).collect(), ..room }.bytes());
            if index % 1000 == 0 {
                pair.cell.put(cell::terrain(landblock | 0xFFFF, false));
            }
        }
        pair
    }

    /// Writes both files into `dir`.
    pub fn write(&self, dir: &Path) -> io::Result<()> {
        fs::write(dir.join("client_portal.dat"), self.portal.to_bytes())?;
        fs::write(dir.join("client_cell_1.dat"), self.cell.to_bytes())
    }
}

fn file(data_set: u32, subset: u32, records: impl IntoIterator<Item = Bytes>) -> DatFile {
    let iteration = (ITERATION, Bytes::of(&[7, -7_i32 as u32, 1]).0);
    let layout = Layout::default();
    let mut file = DatFile { data_set, subset, records: [iteration].into(), layout };
    records.into_iter().for_each(|record| file.put(record));
    file
}
