//! What a check found. Its size does not depend on the files'.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

/// The result of reading every physics record of a pair of files.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The portal file, then the cell file.
    pub files: [FileReport; 2],
    /// Whether every known figure of the game's last release is matched.
    pub end_of_retail: bool,
    /// How many records of each kind the directories list.
    pub counts: BTreeMap<String, u64>,
    /// Oddities, which leave every answer sound.
    pub warnings: Vec<Finding>,
    /// Holes: whatever touches one cannot be answered.
    pub faults: Vec<Finding>,
}

/// One file as a whole.
#[derive(Clone, Debug, Serialize)]
pub struct FileReport {
    /// Its name, as it is spelt on disk.
    pub name: String,
    /// Its length.
    pub bytes: u64,
    /// How many patches have been applied to it, if it says.
    pub iteration: Option<u64>,
    /// Its records, of every kind.
    pub records: u64,
    /// Where it is unlike the end-of-retail file.
    pub differences: Vec<Difference>,
}

/// A figure that is not the end-of-retail file's.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    /// What was measured.
    pub figure: &'static str,
    /// Its value here.
    pub found: u64,
    /// Its value at the end of retail.
    pub retail: u64,
}

/// Every case of one problem.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// What is wrong.
    pub problem: Problem,
    /// How many cases there are.
    pub count: u64,
    /// The first few, each naming its record.
    pub examples: Vec<String>,
}

/// A sort of thing that can be wrong. It displays as a heading for its cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each heading is the description")]
pub enum Problem {
    DamagedDirectory,
    DamagedRecord,
    MissingRecord,
    MissingShape,
    MismatchedPair,
    HalfPatched,
    RecordZero,
    InfoFlag,
    UncountedRooms,
    WayBack,
    UnknownVisibleRoom,
    IdleRestriction,
    FlatPolygon,
    UnusedPolygon,
}

impl Problem {
    /// How many cases the end-of-retail files are known to have, by the counts of other readers.
    pub fn count_in_retail(self) -> Option<&'static str> {
        match self {
            Self::IdleRestriction => Some("about 3,650"),
            Self::WayBack => Some("up to 1,778"),
            Self::UncountedRooms => Some("38"),
            Self::UnusedPolygon => Some("some"),
            _ => None,
        }
    }

    fn is_fault(self) -> bool {
        use Problem::*;
        matches!(self, DamagedDirectory | DamagedRecord | MissingRecord | MissingShape)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::DamagedDirectory => "damaged parts of a directory",
            Self::DamagedRecord => "damaged records",
            Self::MissingRecord => "records that are needed but missing",
            Self::MissingShape => "rooms whose Environment lacks their shape or an opening",
            Self::MismatchedPair => "files that may not belong together",
            Self::HalfPatched => "files with a gap in their patches",
            Self::RecordZero => "records with id 0, which are ignored",
            Self::InfoFlag => "landblocks whose buildings and objects are absent or switched off",
            Self::UncountedRooms => "landblocks with more rooms than they count; all are loaded",
            Self::WayBack => "portals whose stated way back leads elsewhere",
            Self::UnknownVisibleRoom => "rooms that list a missing room as visible",
            Self::IdleRestriction => "house barriers on no land cell, which are ignored",
            Self::FlatPolygon => "physics polygons with no area, which touch nothing",
            Self::UnusedPolygon => "physics polygons in no leaf, which touch nothing",
        })
    }
}

/// Counts every case, and words only the first few of each problem.
pub(super) struct ProblemLog {
    max_examples: usize,
    found: BTreeMap<Problem, Finding>,
}

impl ProblemLog {
    pub(super) fn new(max_examples: usize) -> Self {
        Self { max_examples, found: BTreeMap::new() }
    }

    pub(super) fn note(&mut self, problem: Problem, case: impl fmt::Display) {
        let new = Finding { problem, count: 0, examples: Vec::new() };
        let finding = self.found.entry(problem).or_insert(new);
        finding.count += 1;
        if finding.examples.len() < self.max_examples {
            finding.examples.push(case.to_string());
        }
    }

    pub(super) fn has(&self, problem: Problem) -> bool {
        self.found.contains_key(&problem)
    }

    /// The faults, then the warnings.
    pub(super) fn split(self) -> (Vec<Finding>, Vec<Finding>) {
        self.found.into_values().partition(|finding| finding.problem.is_fault())
    }
}
