//! Testing one cell: its barrier, then its terrain and building or its walls, then its objects.

use crate::Vec3;

use super::tree::Owner;
use super::{Insert, Transition};
use crate::cells::Layouts;
use crate::ids::{CELL_SIDE, CellId, ObjectId};
use crate::layout::{Building, LandCell, Layout, Room};
use crate::profile::Kind;
use crate::resolution::Surface;
use crate::scene::Admission;
use crate::trace::{Answer, Event};

impl<'a, const TRACED: bool> Transition<'a, TRACED> {
    /// The first answer other than `Clear` is the cell's.
    pub(super) fn test_cell(&mut self, cell: CellId) -> Answer {
        self.trace(|t| Event::Cell(cell, t.mode()));
        let layout = match self.scene.layout(cell.landblock()) {
            Ok(layout) => layout,
            Err(fault) => return self.fail(fault),
        };
        let mut answer = if let Some(room) = layout.room(cell).filter(|room| room.hole.is_none()) {
            self.test_room(room)
        } else if let Some(land) = layout.land_cell(cell).filter(|land| land.hole.is_none()) {
            self.test_land(cell, land, layout)
        } else {
            self.fail_at_hole(cell, layout)
        };
        if answer == Answer::Clear && self.work.insert != Insert::InitialPlacement {
            answer = self.test_objects(cell);
        }
        if answer == Answer::Slid {
            self.drop_contact();
        }
        answer
    }

    /// Tests a cell whose shapes are known to be clear of the check position.
    #[inline(always)]
    pub(super) fn retest_cell(&mut self, cell: CellId) -> Answer {
        if cell.is_room() { Answer::Clear } else { self.retest_terrain(cell) }
    }

    #[inline(never)]
    fn retest_terrain(&mut self, cell: CellId) -> Answer {
        let layout = self.scene.layout(cell.landblock()).ok();
        let land = layout.and_then(|layout| Some((layout.square(cell)?, layout)));
        land.map_or(Answer::Clear, |(square, layout)| self.test_terrain(cell, square, layout))
    }

    #[cold]
    fn fail_at_hole(&mut self, cell: CellId, layout: &Layout) -> Answer {
        layout.hole_in(cell).map_or(Answer::Blocked, |hole| self.fail(hole))
    }

    #[inline]
    fn test_land(&mut self, cell: CellId, land: &'a LandCell, layout: &Layout) -> Answer {
        if land.restriction.is_some_and(|house| self.is_barred(cell, house)) {
            return Answer::Blocked;
        }
        match (self.test_terrain(cell, &land.square, layout), &land.building) {
            (Answer::Clear, Some(building)) => self.test_building(cell, building),
            (answer, _) => answer,
        }
    }

    #[inline]
    fn test_building(&mut self, cell: CellId, building: &'a Building) -> Answer {
        // The flag is cleared afterwards, not restored, as in the game.
        self.work.testing_building = true;
        let near = building.tree().filter(|_| self.footprint(cell).overlaps(building.footprint));
        let answer = near.map_or(Answer::Clear, |tree| {
            self.test_tree(tree, building.pose(), Owner::Building(building), false)
        });
        self.work.testing_building = false;
        self.note_environment(building.surface(), answer)
    }

    #[inline]
    fn test_room(&mut self, room: &'a Room) -> Answer {
        if room.restriction.is_some_and(|house| self.is_barred(room.id, house)) {
            return Answer::Blocked;
        }
        let answer = self.test_tree(room.tree(), &room.pose, Owner::Room(room), false);
        self.note_environment(Surface::Room(room.id), answer)
    }

    #[inline]
    fn note_environment(&mut self, surface: Surface, answer: Answer) -> Answer {
        self.trace(|t| Event::Tested(surface, t.mode(), answer));
        if answer != Answer::Clear {
            self.found.hit_environment |= !self.found.grounded;
            self.note_obstruction(surface);
        }
        answer
    }

    /// Whether a house keeps the mover out of a cell. It acts at any height, and as soon as a sphere
    /// comes within its radius of the cell.
    fn is_barred(&mut self, cell: CellId, house: ObjectId) -> bool {
        let profile = &self.mover.profile;
        let exempt =
            !self.rules.barriers_always_checked && (self.work.admitted || cell == self.begin);
        if profile.kind != Kind::Player || profile.ignores_barriers || exempt {
            return false;
        }
        match self.scene.scene.admission(house, profile.id) {
            Admission::Admitted => {
                self.work.admitted = true;
                return false;
            }
            Admission::Refused if !cell.is_room() => self.deflect(self.barrier_normal(cell)),
            Admission::Refused | Admission::NoSuchHouse => {}
        }
        let surface = Surface::Barrier { cell, house };
        self.work.obstruction = Some(surface);
        self.trace(|t| Event::Tested(surface, t.mode(), Answer::Blocked));
        true
    }

    /// The side of a land cell on which the mover stands.
    fn barrier_normal(&self, cell: CellId) -> Vec3 {
        const HALF: f32 = CELL_SIDE / 2.0;
        let (column, row) = cell.column_row();
        let centre =
            Vec3::new(CELL_SIDE * column as f32 + HALF, CELL_SIDE * row as f32 + HALF, 0.0);
        match self.current.spot.position.origin_in(cell.landblock()) - centre {
            away if away.y < -HALF => Vec3::NEG_Y,
            away if away.y > HALF => Vec3::Y,
            away if away.x < -HALF => Vec3::NEG_X,
            _ => Vec3::X,
        }
    }
}
