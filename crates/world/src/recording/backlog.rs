//! What a recording has not been told about a zone.

use std::collections::BTreeSet;

use footfall_physics::{CellId, ObjectId};

/// Past this many more changed objects than a zone has residents, it is cheaper to save it whole.
const SPARE_OBJECTS: usize = 256;

/// The changes to a zone that one reel lacks. A reel with no backlog there lacks the whole zone.
pub(crate) struct Backlog {
    pub(super) recorder: u64,
    pub(super) reel: u64,
    pub(super) objects: BTreeSet<ObjectId>,
    pub(super) cells: BTreeSet<CellId>,
    /// The houses that guard its cells, once its geometry has been seen.
    pub(super) guards: Option<Vec<ObjectId>>,
    /// Those of them that the reel has been told are not registered.
    pub(super) absent: Vec<ObjectId>,
    /// The revision of the world's terms and mirror that the reel has been told of.
    pub(super) judging: Option<u64>,
    /// Likewise of the zone's history.
    pub(super) history: Option<u64>,
}

impl Backlog {
    pub(super) fn new(recorder: u64, reel: u64) -> Self {
        let (objects, cells, guards, absent, judging, history) = Default::default();
        Self { recorder, reel, objects, cells, guards, absent, judging, history }
    }

    pub(super) fn is_worth_keeping(&self, residents: usize) -> bool {
        self.objects.len() <= residents + SPARE_OBJECTS
    }
}
