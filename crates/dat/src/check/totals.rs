//! Totals over a file, and how they compare with those of the game's last release.

use super::report::{Difference, FileReport};
use crate::container::{Container, Entry};
use crate::decode::Cursor;
use crate::role::Role;

/// The record that lists the patches applied to a file.
const ITERATION: u32 = 0xFFFF_0001;

#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    bytes: u64,
    iteration: u64,
    pub(super) records: u64,
    id_sum: u64,
    size_sum: u64,
    /// Editing terrain changes no id or size, so its contents are summed too.
    pub(super) height_sum: u64,
    pub(super) terrain_sum: u64,
}

/// The end-of-retail figures are those published by the OpenAC project.
const RETAIL_PORTAL: Totals = Totals {
    bytes: 926_941_184,
    iteration: 2072,
    records: 79_694,
    id_sum: 12_954_366_271_963,
    size_sum: 852_004_981,
    height_sum: 0,
    terrain_sum: 0,
};
const RETAIL_CELL: Totals = Totals {
    bytes: 348_127_232,
    iteration: 982,
    records: 805_348,
    id_sum: 885_331_203_500_348,
    size_sum: 210_460_134,
    height_sum: 121_748_928,
    terrain_sum: 31_651_457_476,
};

impl Totals {
    pub(super) fn count(&mut self, entry: &Entry) {
        self.records += 1;
        self.id_sum += u64::from(entry.id);
        self.size_sum += u64::from(entry.size);
    }

    fn figures(self) -> [(&'static str, u64); 7] {
        [
            ("size", self.bytes),
            ("iteration", self.iteration),
            ("records", self.records),
            ("sum of ids", self.id_sum),
            ("sum of record sizes", self.size_sum),
            ("sum of heights", self.height_sum),
            ("sum of terrain types", self.terrain_sum),
        ]
    }

    fn differences(self, role: Role) -> Vec<Difference> {
        let retail = if role == Role::Portal { RETAIL_PORTAL } else { RETAIL_CELL };
        let pairs = self.figures().into_iter().zip(retail.figures());
        pairs
            .map(|((figure, found), (_, retail))| Difference { figure, found, retail })
            .filter(|difference| difference.found != difference.retail)
            .collect()
    }

    pub(super) fn report(self, file: &Container) -> FileReport {
        let iteration = Patches::of(file).map(|patches| patches.total);
        let whole = Self { bytes: file.length, iteration: iteration.unwrap_or(0), ..self };
        FileReport {
            name: file.name(),
            bytes: file.length,
            iteration,
            records: self.records,
            differences: whole.differences(file.role),
        }
    }
}

impl crate::Dats {
    /// A file's length in bytes.
    pub fn size(&self, role: Role) -> u64 {
        self.file(role).length
    }

    /// How many patches a file has had, which is what the game compares; `None` if it does not say.
    pub fn iteration(&self, role: Role) -> Option<u32> {
        Patches::of(self.file(role))?.total.try_into().ok()
    }
}

/// The set of patches applied to a file.
pub(super) struct Patches {
    total: u64,
    /// Whether they are all of those from 1 to `total`.
    pub(super) unbroken: bool,
}

impl Patches {
    /// `None` if the record is missing or unreadable; nothing depends on it.
    pub(super) fn of(file: &Container) -> Option<Self> {
        let bytes = file.record(ITERATION).ok()??;
        let mut cursor = Cursor::new(&bytes);
        let total = u64::try_from(cursor.i32().ok()?).ok()?;
        let (mut counted, mut unbroken) = (0, true);
        while counted < total {
            // One patch's number, or minus the length of a run and then its first number.
            let item = cursor.i32().ok()?;
            let first = if item < 0 { cursor.i32().ok()? } else { item };
            unbroken &= u64::try_from(first) == Ok(counted + 1);
            counted += u64::from(item.min(-1).unsigned_abs());
        }
        Some(Self { total, unbroken })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_raised_vertex_tells_a_file_from_the_retail_one() {
        assert!(RETAIL_CELL.differences(Role::Cell).is_empty());
        let edited = Totals { height_sum: RETAIL_CELL.height_sum + 1, ..RETAIL_CELL };
        let figures: Vec<_> = edited.differences(Role::Cell).iter().map(|d| d.figure).collect();
        assert_eq!(figures, ["sum of heights"]);
    }
}
