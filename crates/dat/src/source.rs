//! The files as physics sees them.

use footfall_physics::records::{
    Hole, Info, Mesh, Recipe, RecordKind, Region, Room, RoomShape, Setup, Source, Terrain,
};
use footfall_physics::{CellId, Frame, LandblockId, ModelId};

use crate::container::Container;
use crate::dats::Dats;
use crate::decode::motion::Clip;
use crate::decode::{self, Cursor};
use crate::error::Damage;
use crate::ids::{info_of, kind_of};

/// Finds and decodes a record. An id that belongs to another kind names no record of this one.
fn read<T>(
    file: &Container,
    kind: RecordKind,
    id: u32,
    decode: impl FnOnce(&mut Cursor) -> Result<T, Damage>,
) -> Result<T, Hole> {
    let damaged = |why| Hole::damaged(kind, id, why);
    let is_of_kind = kind_of(file.role, id) == Some(kind);
    let bytes = if is_of_kind { file.record(id).map_err(damaged)? } else { None };
    decode::record(&bytes.ok_or(Hole::missing(kind, id))?, id, decode).map_err(damaged)
}

impl Dats {
    pub(crate) fn starting_pose(&self, clip: Clip) -> Result<Option<Vec<Frame>>, Hole> {
        read(&self.portal, RecordKind::Animation, clip.animation, |cursor| {
            decode::motion::starting_pose(cursor, clip)
        })
    }

    /// A mesh whose levels of detail are missing is whole without them, and is drawn as it stands.
    fn faces_camera(&self, degrade_info: u32) -> Result<bool, Hole> {
        let kind = RecordKind::GfxObjDegradeInfo;
        match read(&self.portal, kind, degrade_info, decode::geometry::faces_camera) {
            Err(Hole { damage: None, .. }) => Ok(false),
            answer => answer,
        }
    }
}

impl Source for Dats {
    fn region(&self) -> &Region {
        &self.region
    }

    fn landblocks(&self) -> Vec<LandblockId> {
        let mut landblocks = Vec::new();
        self.cell.walk(0..=u32::MAX, |entry| {
            let terrain = entry.ok().filter(|entry| entry.id as u16 == 0xFFFF);
            landblocks.extend(terrain.and_then(|entry| LandblockId::of(entry.id)));
        });
        landblocks
    }

    fn terrain(&self, id: LandblockId) -> Result<Terrain, Hole> {
        read(&self.cell, RecordKind::LandBlock, id.raw(), decode::cell::terrain)
    }

    fn info(&self, id: LandblockId) -> Result<Option<Info>, Hole> {
        match read(&self.cell, RecordKind::LandBlockInfo, info_of(id), decode::cell::info) {
            Err(Hole { damage: None, .. }) => Ok(None),
            info => info.map(Some),
        }
    }

    fn rooms(&self, id: LandblockId) -> Result<Vec<CellId>, Hole> {
        let first = id.raw() & 0xFFFF_0000 | 0x0100;
        let mut entries = Vec::new();
        self.cell.walk(first..=info_of(id) - 1, |entry| entries.push(entry));
        let rooms = entries.into_iter().filter_map(|e| e.map(|e| CellId::new(e.id)).transpose());
        rooms
            .collect::<Result<_, _>>()
            .map_err(|why| Hole::damaged(RecordKind::EnvCell, first, why))
    }

    fn room(&self, id: CellId) -> Result<Room, Hole> {
        read(&self.cell, RecordKind::EnvCell, id.raw(), decode::cell::room).map(|(room, _)| room)
    }

    fn environment(&self, id: u32) -> Result<Vec<RoomShape>, Hole> {
        read(&self.portal, RecordKind::Environment, id, decode::geometry::environment)
    }

    fn mesh(&self, id: ModelId) -> Result<Mesh, Hole> {
        let (mesh, degrade_info) =
            read(&self.portal, RecordKind::GfxObj, id.0, decode::geometry::mesh)?;
        let faces_camera = degrade_info.map_or(Ok(false), |id| self.faces_camera(id))?;
        Ok(Mesh { faces_camera, ..mesh })
    }

    fn setup(&self, id: ModelId) -> Result<Setup, Hole> {
        let (mut setup, animation) =
            read(&self.portal, RecordKind::Setup, id.0, decode::setup::setup)?;
        if let Some(animation) = animation
            && let Some(mut pose) = self.starting_pose(Clip::whole(animation))?
        {
            // Parts that the animation has no frame for stay where the placement put them.
            pose.extend(setup.pose.iter().skip(pose.len()));
            setup.pose = pose;
        }
        Ok(setup)
    }

    fn resting_pose(&self, motion_table: u32) -> Result<Option<Vec<Frame>>, Hole> {
        read(&self.portal, RecordKind::MotionTable, motion_table, decode::motion::resting_clip)?
            .map_or(Ok(None), |clip| self.starting_pose(clip))
    }

    fn scene(&self, id: u32) -> Result<Vec<Recipe>, Hole> {
        read(&self.portal, RecordKind::Scene, id, decode::region::scene)
    }
}
