//! Reads every physics record of a pair of files, and follows each reference between them.
//!
//! The portal file goes first, leaving its ids and the openings of its room shapes. The cell file
//! is then taken a landblock at a time, so its rooms are never all in memory.

mod cell;
mod portal;
mod report;
mod totals;

use std::collections::BTreeMap;
use std::fmt;

use footfall_physics::ModelId;
use footfall_physics::records::{Hole, RecordKind};
use rustc_hash::{FxHashMap, FxHashSet};

use self::report::ProblemLog;
pub use self::report::{Difference, FileReport, Finding, Problem, Report};
use self::totals::{Patches, Totals};
use crate::container::{Container, Entry};
use crate::dats::Dats;
use crate::decode::{self, Cursor};
use crate::error::{Damage, damage};
use crate::ids::kind_of;
use crate::role::Role;

/// How many times over a file's records may add up to its length before reading stops. Sound ones
/// do not overlap, so this only ends the work that a damaged directory could ask for.
const MAX_REREADS: u64 = 16;

/// Checks the files, wording at most `max_examples` cases of each problem. `progress` is told how
/// many records are done, and how many there are.
pub fn check(dats: &Dats, max_examples: usize, progress: &mut dyn FnMut(u64, u64)) -> Report {
    let mut checker = Checker {
        dats,
        findings: ProblemLog::new(max_examples),
        counts: BTreeMap::new(),
        portal_ids: FxHashSet::default(),
        shapes: FxHashMap::default(),
        reported_missing: FxHashSet::default(),
        bytes_allowed: MAX_REREADS * (dats.portal.length + dats.cell.length),
        records_done: 0,
        progress,
    };
    let portal = checker.count_records(&dats.portal);
    let mut cell = checker.count_records(&dats.cell);
    checker.check_pair();
    checker.check_portal_file();
    checker.check_cell_file(&mut cell);

    let files = [portal.report(&dats.portal), cell.report(&dats.cell)];
    let (faults, warnings) = checker.findings.split();
    Report {
        end_of_retail: files.iter().all(|file| file.differences.is_empty()),
        files,
        counts: checker.counts.iter().map(|(kind, &count)| (kind.to_string(), count)).collect(),
        warnings,
        faults,
    }
}

/// A record by kind and id. Displays as `EnvCell 0xA9B40100`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Name(RecordKind, u32);

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} 0x{:08X}", self.0, self.1)
    }
}

struct Checker<'a> {
    dats: &'a Dats,
    findings: ProblemLog,
    counts: BTreeMap<RecordKind, u64>,
    /// The physics records that the portal file lists.
    portal_ids: FxHashSet<Name>,
    /// For each sound Environment, the ids of each shape's drawn polygons.
    shapes: FxHashMap<u32, FxHashMap<u32, FxHashSet<u16>>>,
    reported_missing: FxHashSet<Name>,
    /// How much more may be read.
    bytes_allowed: u64,
    records_done: u64,
    progress: &'a mut dyn FnMut(u64, u64),
}

impl Checker<'_> {
    /// Walks a directory without reading the records. Its damage is reported here alone.
    fn count_records(&mut self, file: &Container) -> Totals {
        let name = file.name();
        let mut totals = Totals::default();
        file.walk(0..=u32::MAX, |entry| match entry {
            Ok(entry) => {
                totals.count(&entry);
                self.count_id(file.role, entry.id);
            }
            Err(why) => {
                self.findings.note(Problem::DamagedDirectory, format_args!("{name}: {why}"))
            }
        });
        if Patches::of(file).is_some_and(|patches| !patches.unbroken) {
            self.findings.note(Problem::HalfPatched, name);
        }
        totals
    }

    fn count_id(&mut self, role: Role, id: u32) {
        if let Some(kind) = kind_of(role, id) {
            *self.counts.entry(kind).or_default() += 1;
            if role == Role::Portal {
                self.portal_ids.insert(Name(kind, id));
            }
        } else if id == 0 && role == Role::Cell {
            let case =
                "WorldBuilder can save a new LandBlockInfo so, and its objects are then lost";
            self.findings.note(Problem::RecordZero, case);
        }
    }

    fn check_pair(&mut self) {
        let (cell, portal) = (self.dats.cell.header.subset, self.dats.region_number);
        if cell != portal {
            let case = format_args!("the cell file is for region {cell}, the portal file {portal}");
            self.findings.note(Problem::MismatchedPair, case);
        }
    }

    /// Decodes a record, or reports why it cannot be.
    fn read<T>(
        &mut self,
        file: &Container,
        (kind, entry): (RecordKind, &Entry),
        decode: impl FnOnce(&mut Cursor) -> Result<T, Damage>,
    ) -> Option<T> {
        self.advance();
        let bytes = self.allow(file, entry).and_then(|()| file.contents(entry));
        let record = bytes.and_then(|bytes| decode::record(&bytes, entry.id, decode));
        record.map_err(|why| self.damaged(&Hole::damaged(kind, entry.id, why))).ok()
    }

    fn allow(&mut self, file: &Container, entry: &Entry) -> Result<(), Damage> {
        let rest = self.bytes_allowed.checked_sub(file.size_of(entry)? as u64);
        self.bytes_allowed = rest.ok_or_else(|| damage!("too many records overlap to read it"))?;
        Ok(())
    }

    fn advance(&mut self) {
        self.records_done += 1;
        (self.progress)(self.records_done, self.counts.values().sum());
    }

    fn damaged(&mut self, hole: &Hole) {
        self.findings.note(Problem::DamagedRecord, hole);
    }

    /// Reports a missing record once, however many others need it.
    fn missing(&mut self, record: Name, needed_by: Name) {
        if self.reported_missing.insert(record) && !self.is_hidden(record) {
            let case = format_args!("{record} is missing; {needed_by} is the first to need it");
            self.findings.note(Problem::MissingRecord, case);
        }
    }

    /// Whether a record would be listed under a damaged directory node, which alone is blamed.
    fn is_hidden(&self, Name(kind, id): Name) -> bool {
        let in_cell_file = kind_of(Role::Cell, id) == Some(kind);
        let file = if in_cell_file { &self.dats.cell } else { &self.dats.portal };
        self.findings.has(Problem::DamagedDirectory) && file.find(id).is_err()
    }

    /// Follows a reference into the portal file.
    fn require(&mut self, record: Name, needed_by: Name) {
        if !self.portal_ids.contains(&record) {
            self.missing(record, needed_by);
        }
    }

    fn require_model(&mut self, ModelId(id): ModelId, needed_by: Name) {
        let kind = kind_of(Role::Portal, id).filter(|&kind| kind == RecordKind::GfxObj);
        self.require(Name(kind.unwrap_or(RecordKind::Setup), id), needed_by);
    }
}
