//! Checks the records of the cell file, a landblock at a time.

use std::collections::BTreeMap;

use footfall_physics::CellId;
use footfall_physics::records::{Info, RecordKind, Room};
use rustc_hash::FxHashSet;

use super::totals::Totals;
use super::{Checker, Name, Problem};
use crate::container::Entry;
use crate::decode::cell::{self, NONE};
use crate::ids::kind_of;
use crate::role::Role;

/// The numbers, within a landblock, of its two records that are not rooms.
const INFO: u16 = 0xFFFE;
const TERRAIN: u16 = 0xFFFF;

/// What is known of the landblock in hand.
struct Landblock {
    /// The high half of its ids.
    prefix: u32,
    /// The low half of each id that the directory lists.
    listed: FxHashSet<u16>,
    /// For each sound room's portals: the room beyond, and the stated index of the portal back.
    portals: BTreeMap<u16, Vec<(Option<u16>, u16)>>,
}

impl Landblock {
    fn name(&self, kind: RecordKind, number: u16) -> Name {
        Name(kind, self.prefix | u32::from(number))
    }

    fn has_room(&self, number: u16) -> bool {
        number < INFO && self.listed.contains(&number)
    }

    /// Whether a room's portal leads anywhere but `expected`. A damaged room is not blamed again.
    fn leads_elsewhere(&self, room: u16, portal: u16, expected: Option<u16>) -> bool {
        let portals = self.portals.get(&room);
        portals.is_some_and(|all| all.get(usize::from(portal)).is_none_or(|p| p.0 != expected))
    }
}

impl Checker<'_> {
    pub(super) fn check_cell_file(&mut self, totals: &mut Totals) {
        let mut records: Vec<(RecordKind, Entry)> = Vec::new();
        self.dats.cell.walk(0..=u32::MAX, |entry| {
            let Ok(entry) = entry else { return };
            if records.last().is_some_and(|(_, last)| last.id >> 16 != entry.id >> 16) {
                self.check_landblock(&records, totals);
                records.clear();
            }
            records.extend(kind_of(Role::Cell, entry.id).map(|kind| (kind, entry)));
        });
        self.check_landblock(&records, totals);
    }

    /// Takes the records in the order of their ids: rooms, then the info, then the terrain.
    fn check_landblock(&mut self, records: &[(RecordKind, Entry)], totals: &mut Totals) {
        let Some(&(first_kind, first)) = records.first() else { return };
        let mut landblock = Landblock {
            prefix: first.id & 0xFFFF_0000,
            listed: records.iter().map(|(_, entry)| entry.id as u16).collect(),
            portals: BTreeMap::new(),
        };
        for (kind, entry) in records {
            self.check_cell_record((*kind, entry), &mut landblock, totals);
        }
        self.check_ways_back(&landblock);
        if !landblock.listed.contains(&TERRAIN) {
            self.missing(
                landblock.name(RecordKind::LandBlock, TERRAIN),
                Name(first_kind, first.id),
            );
        }
    }

    /// `None` if the record is damaged.
    fn check_cell_record(
        &mut self,
        record @ (kind, entry): (RecordKind, &Entry),
        landblock: &mut Landblock,
        totals: &mut Totals,
    ) -> Option<()> {
        let (file, name) = (&self.dats.cell, Name(kind, entry.id));
        match entry.id as u16 {
            TERRAIN => {
                let terrain = self.read(file, record, cell::terrain)?;
                totals.height_sum += terrain.heights.map(u64::from).iter().sum::<u64>();
                totals.terrain_sum += terrain.words.map(u64::from).iter().sum::<u64>();
                self.check_info_flag(terrain.has_info, name, landblock);
            }
            INFO => {
                let info = self.read(file, record, cell::info)?;
                self.check_info(&info, name, landblock);
                self.check_buildings(&info, name, landblock);
            }
            number => {
                let (room, ways_back) = self.read(file, record, cell::room)?;
                self.check_room(&room, name, landblock);
                self.check_shape(&room, name);
                let beyond = room.portals.iter().map(|portal| portal.beyond);
                landblock.portals.insert(number, beyond.zip(ways_back).collect());
            }
        }
        Some(())
    }

    fn check_info_flag(&mut self, has_info: bool, name: Name, landblock: &Landblock) {
        let info = landblock.name(RecordKind::LandBlockInfo, INFO);
        let case = match (has_info, landblock.listed.contains(&INFO)) {
            (true, false) if !self.is_hidden(info) => "asks for a LandBlockInfo, but has none",
            (false, true) => "has a LandBlockInfo, but does not ask for it",
            _ => return,
        };
        self.findings.note(Problem::InfoFlag, format_args!("{name} {case}"));
    }

    fn check_info(&mut self, info: &Info, name: Name, landblock: &Landblock) {
        for object in &info.objects {
            self.require_model(object.model, name);
        }
        let rooms = landblock.listed.iter().filter(|&&number| number < INFO).count();
        if rooms > info.room_count as usize {
            let case = format_args!("{name} counts {} of {rooms}", info.room_count);
            self.findings.note(Problem::UncountedRooms, case);
        }
        for &(key, _) in &info.restrictions {
            let on_land = CellId::new(key).is_some_and(|cell| !cell.is_room());
            if !on_land || key & 0xFFFF_0000 != landblock.prefix {
                self.findings.note(Problem::IdleRestriction, format_args!("{name}, 0x{key:08X}"));
            }
        }
    }

    fn check_buildings(&mut self, info: &Info, name: Name, landblock: &Landblock) {
        for building in &info.buildings {
            self.require_model(building.shell.model, name);
            for entrance in &building.entrances {
                let Some(portal) = entrance.portal else { continue };
                let room = landblock.name(RecordKind::EnvCell, entrance.room);
                if !landblock.has_room(entrance.room) {
                    self.missing(room, name);
                } else if landblock.leads_elsewhere(entrance.room, portal, None) {
                    self.findings.note(Problem::WayBack, format_args!("{name}, into {room}"));
                }
            }
        }
    }

    fn check_room(&mut self, room: &Room, name: Name, landblock: &Landblock) {
        for object in &room.objects {
            self.require_model(object.model, name);
        }
        for beyond in room.portals.iter().filter_map(|portal| portal.beyond) {
            if !landblock.has_room(beyond) {
                self.missing(landblock.name(RecordKind::EnvCell, beyond), name);
            }
        }
        let unlisted = room.visible.iter().find(|&&number| !landblock.has_room(number));
        if let Some(unknown) = unlisted.map(|&number| landblock.name(RecordKind::EnvCell, number))
            && !self.is_hidden(unknown)
        {
            self.findings.note(Problem::UnknownVisibleRoom, format_args!("{name} lists {unknown}"));
        }
    }

    fn check_shape(&mut self, room: &Room, name: Name) {
        let environment = Name(RecordKind::Environment, room.environment);
        self.require(environment, name);
        let Some(shapes) = self.shapes.get(&room.environment) else { return };
        let shape = format_args!("shape {} of {environment}", room.shape);
        let Some(drawn) = shapes.get(&room.shape) else {
            return self.findings.note(Problem::MissingShape, format_args!("{name} needs {shape}"));
        };
        if let Some(portal) = room.portals.iter().find(|portal| !drawn.contains(&portal.polygon)) {
            let case = format_args!("{name} needs polygon {} of {shape}", portal.polygon);
            self.findings.note(Problem::MissingShape, case);
        }
    }

    fn check_ways_back(&mut self, landblock: &Landblock) {
        for (&room, portals) in &landblock.portals {
            for (index, &(beyond, back)) in portals.iter().enumerate() {
                let astray = |beyond| landblock.leads_elsewhere(beyond, back, Some(room));
                if back != NONE && beyond.is_some_and(astray) {
                    let name = landblock.name(RecordKind::EnvCell, room);
                    self.findings.note(Problem::WayBack, format_args!("{name}, portal {index}"));
                }
            }
        }
    }
}
