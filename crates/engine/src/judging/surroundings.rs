//! The locked landblocks, as the judge sees them.

use footfall_judge::Surroundings;
use footfall_physics::{Admission, Block, LandblockId, ObjectId, Obstacle, Scene};

use crate::state::LockedLandblocks;
use crate::state::judge::JudgeState;

pub(super) struct LiveSurroundings<'a, 'z> {
    pub(super) landblocks: &'a LockedLandblocks<'z>,
    pub(super) judge: &'a JudgeState,
}

impl Scene for LiveSurroundings<'_, '_> {
    #[inline]
    fn block(&self, id: LandblockId) -> Option<Block<'_>> {
        self.landblocks.block(id)
    }

    fn admission(&self, house: ObjectId, player: ObjectId) -> Admission {
        self.landblocks.admission(house, player)
    }
}

impl Surroundings for LiveSurroundings<'_, '_> {
    fn changed_at(&self, id: ObjectId) -> f64 {
        self.landblocks.instance.directory.solid_since(id).unwrap_or(f64::MIN)
    }

    fn former_objects(&self, landblock: LandblockId, since: f64) -> Vec<&Obstacle> {
        self.landblocks.get(landblock).map(|state| state.history.since(since)).unwrap_or_default()
    }

    fn is_mirror_finished(&self) -> bool {
        self.judge.is_finished()
    }

    fn is_mirrored(&self, landblock: LandblockId) -> bool {
        self.judge.is_mirrored(self.landblocks.instance.id, landblock)
    }
}
