//! The world as the judge sees it: the locked landblocks, or a copy.

use std::cell::Cell;

use footfall_judge::Surroundings;
use footfall_physics::{Admission, Block, LandblockId, ObjectId, Obstacle, Scene};
use footfall_world::Snapshot;
use rustc_hash::FxHashMap;

use crate::pacer::Pacer;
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

/// Looks at a landblock between two questions to the pacer. Each trial move makes at least one.
const LOOKS_BETWEEN_QUESTIONS: u32 = 32;

pub(super) struct CopiedSurroundings<'a> {
    pub(super) snapshot: &'a Snapshot,
    /// When the player, and each creature near it, had last changed.
    pub(super) creatures: FxHashMap<ObjectId, f64>,
    pub(super) is_mirror_finished: bool,
    pub(super) is_mirrored: &'a dyn Fn(LandblockId) -> bool,
    pub(super) pacer: &'a dyn Pacer,
    pub(super) looks_left: Cell<u32>,
}

impl Scene for CopiedSurroundings<'_> {
    /// Once the search is no longer wanted it has no landblocks, which ends the search at its next move.
    #[inline]
    fn block(&self, id: LandblockId) -> Option<Block<'_>> {
        let left = self.looks_left.get().checked_sub(1);
        self.looks_left
            .set(left.or_else(|| self.pacer.proceed().then_some(LOOKS_BETWEEN_QUESTIONS))?);
        self.snapshot.block(id)
    }

    fn admission(&self, house: ObjectId, player: ObjectId) -> Admission {
        self.snapshot.admission(house, player)
    }
}

impl Surroundings for CopiedSurroundings<'_> {
    fn changed_at(&self, id: ObjectId) -> f64 {
        let of_creature = self.creatures.get(&id).copied();
        of_creature.or_else(|| self.snapshot.solid_since(id)).unwrap_or(f64::MIN)
    }

    fn former_objects(&self, landblock: LandblockId, since: f64) -> Vec<&Obstacle> {
        self.snapshot.history(landblock).map(|history| history.since(since)).unwrap_or_default()
    }

    fn is_mirror_finished(&self) -> bool {
        self.is_mirror_finished
    }

    fn is_mirrored(&self, landblock: LandblockId) -> bool {
        (self.is_mirrored)(landblock)
    }
}
