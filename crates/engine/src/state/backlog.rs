//! What a recording has not been told about a landblock.

use std::collections::BTreeSet;

use footfall_physics::{CellId, ObjectId};

/// Past this many more changed objects than a landblock has residents, it is cheaper to save it whole.
const SPARE_OBJECTS: usize = 256;

/// The changes to a landblock that one segment lacks. A segment with no backlog there lacks the whole landblock.
pub(crate) struct Backlog {
    pub(crate) recorder: u64,
    pub(crate) segment: u64,
    pub(crate) objects: BTreeSet<ObjectId>,
    pub(crate) cells: BTreeSet<CellId>,
    /// The houses that guard its cells, once its geometry has been seen.
    pub(crate) guards: Option<Vec<ObjectId>>,
    /// Those of them that the segment has been told are not registered.
    pub(crate) absent: Vec<ObjectId>,
    /// The revision of the world's terms and mirror that the segment has been told of.
    pub(crate) judging: Option<u64>,
    /// Likewise of the landblock's history.
    pub(crate) history: Option<u64>,
}

impl Backlog {
    pub(crate) fn new(recorder: u64, segment: u64) -> Self {
        let (objects, cells, guards, absent, judging, history) = Default::default();
        Self { recorder, segment, objects, cells, guards, absent, judging, history }
    }

    pub(crate) fn is_worth_keeping(&self, residents: usize) -> bool {
        self.objects.len() <= residents + SPARE_OBJECTS
    }
}
