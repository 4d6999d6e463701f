//! Which file holds which record, and under what id.

use footfall_physics::records::RecordKind;
use footfall_physics::{CellId, LandblockId};

use crate::role::Role;

/// The id of the one Region record.
pub(crate) const REGION: u32 = 0x1300_0000;

/// The id of a landblock's LandBlockInfo.
pub(crate) fn info_of(landblock: LandblockId) -> u32 {
    landblock.raw() - 1
}

/// The kind of record that has this id in this file, if physics reads that kind.
pub(crate) fn kind_of(role: Role, id: u32) -> Option<RecordKind> {
    match role {
        Role::Cell => LandblockId::of(id).and_then(|_| match id as u16 {
            0xFFFF => Some(RecordKind::LandBlock),
            0xFFFE => Some(RecordKind::LandBlockInfo),
            _ => CellId::new(id).filter(|cell| cell.is_room()).map(|_| RecordKind::EnvCell),
        }),
        Role::Portal => match id >> 24 {
            0x01 => Some(RecordKind::GfxObj),
            0x02 => Some(RecordKind::Setup),
            0x03 => Some(RecordKind::Animation),
            0x09 => Some(RecordKind::MotionTable),
            0x0D => Some(RecordKind::Environment),
            0x11 => Some(RecordKind::GfxObjDegradeInfo),
            0x12 => Some(RecordKind::Scene),
            _ => (id == REGION).then_some(RecordKind::Region),
        },
    }
}
