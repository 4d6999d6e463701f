//! A landscape's records, as physics asks for them.

use std::collections::BTreeMap;

use footfall_physics::records::{
    Hole, Info, Mesh, Recipe, RecordKind, Region, Room, RoomShape, Setup, Source, Terrain,
};
use footfall_physics::{CellId, Frame, LandblockId, ModelId};

use crate::landscape::Landscape;

fn read<T: Clone>(records: &BTreeMap<u32, T>, kind: RecordKind, id: u32) -> Result<T, Hole> {
    records.get(&id).cloned().ok_or(Hole::missing(kind, id))
}

impl Source for Landscape {
    fn region(&self) -> &Region {
        &self.region
    }

    fn landblocks(&self) -> Vec<LandblockId> {
        self.terrain.keys().copied().collect()
    }

    fn terrain(&self, id: LandblockId) -> Result<Terrain, Hole> {
        let terrain =
            self.terrain.get(&id).ok_or(Hole::missing(RecordKind::LandBlock, id.raw()))?;
        Ok(Terrain { has_info: self.info.contains_key(&id), ..*terrain })
    }

    fn info(&self, id: LandblockId) -> Result<Option<Info>, Hole> {
        Ok(self.info.get(&id).cloned())
    }

    fn rooms(&self, id: LandblockId) -> Result<Vec<CellId>, Hole> {
        Ok(self.rooms_of(id).map(|(cell, _)| cell).collect())
    }

    fn room(&self, id: CellId) -> Result<Room, Hole> {
        self.rooms.get(&id).cloned().ok_or(Hole::missing(RecordKind::EnvCell, id.raw()))
    }

    fn environment(&self, id: u32) -> Result<Vec<RoomShape>, Hole> {
        Ok(vec![read(&self.environments, RecordKind::Environment, id)?])
    }

    fn mesh(&self, id: ModelId) -> Result<Mesh, Hole> {
        read(&self.meshes, RecordKind::GfxObj, id.0)
    }

    fn setup(&self, id: ModelId) -> Result<Setup, Hole> {
        read(&self.setups, RecordKind::Setup, id.0)
    }

    fn resting_pose(&self, motion_table: u32) -> Result<Option<Vec<Frame>>, Hole> {
        read(&self.poses, RecordKind::MotionTable, motion_table).map(Some)
    }

    fn scene(&self, id: u32) -> Result<Vec<Recipe>, Hole> {
        read(&self.scenes, RecordKind::Scene, id)
    }
}
