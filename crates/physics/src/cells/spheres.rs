//! The cells that some spheres reach, and the one that holds the first.

use glam::Vec2;

use super::{CellList, Layouts};
use crate::ids::{CELL_SIDE, CellId};
use crate::landblock::{Beyond, Building, Layout, Room};
use crate::math::{EPSILON, Sphere};
use crate::position::{floor, land_cell_under};
use crate::resolution::Unresolved;

/// Spheres in the coordinates of `home`'s landblock.
///
/// As in the game, a room of another landblock is tested against them as if it were in that one.
pub(crate) struct Reach<'s, const N: usize> {
    pub(crate) home: CellId,
    /// Repeating one changes nothing, so a caller with fewer than `N` repeats its last.
    pub(crate) spheres: &'s [Sphere; N],
}

impl<const N: usize> Reach<'_, N> {
    /// Whether the spheres plainly reach no cell but home, which holds them.
    #[inline(always)]
    pub(crate) fn stays_home(&self, layout: &Layout) -> bool {
        match layout.land_cell(self.home) {
            Some(land) => land.building.is_none() && self.within_home_square(),
            None => layout.room(self.home).is_some_and(|room| {
                room.portals_near(self.spheres).next().is_none()
                    && room.contains(self.spheres[0].centre)
            }),
        }
    }

    /// Adds the home cell and all that the spheres reach from any listed cell. Returns whether they
    /// touch an interior: the home cell, or a room behind a building's entrance.
    #[inline(always)]
    pub(crate) fn expand<'a>(
        &self,
        list: &mut CellList,
        layouts: &mut impl Layouts<'a>,
    ) -> Result<bool, Unresolved> {
        let mut interior = self.home.is_room();
        let mut outdoors_added = !interior;
        if interior || self.within_home_square() {
            list.add(self.home);
        } else {
            self.add_outdoors(list);
        }
        let mut cursor = 0;
        while let Some(slot) = list.nth(cursor) {
            cursor += 1;
            let Some(cell) = slot.cell() else { continue };
            let layout = layouts.layout(cell.landblock())?;
            let room = layout.room(cell);
            let outdoors = match room {
                Some(room) => self.add_neighbours(list, layout, room),
                None => !cell.is_room(),
            };
            if outdoors && !outdoors_added {
                outdoors_added = true;
                self.add_outdoors(list);
            }
            if let Some(building) = layout.land_cell(cell).and_then(|land| land.building.as_deref())
            {
                interior |= self.enter(list, layout, building);
            }
        }
        Ok(interior)
    }

    /// The first listed room that holds the first sphere's centre, or else the last such land cell.
    #[inline(always)]
    pub(crate) fn containing<'a>(
        &self,
        list: &CellList,
        layouts: &mut impl Layouts<'a>,
    ) -> Result<Option<CellId>, Unresolved> {
        let mut outdoors = None;
        for cell in list.cells() {
            let layout = layouts.layout(cell.landblock())?;
            let point = self.spheres[0].centre - self.home.offset_to(cell);
            if let Some(land) = layout.land_cell(cell) {
                outdoors = land.square.plane_under(point).map(|_| cell).or(outdoors);
            } else if layout.room(cell).is_some_and(|room| room.contains(point)) {
                return Ok(Some(cell));
            }
        }
        Ok(outdoors)
    }

    /// From indoors, removes every cell that cannot be seen from home, and so all land cells.
    pub(crate) fn prune<'a>(
        &self,
        list: &mut CellList,
        layouts: &mut impl Layouts<'a>,
    ) -> Result<(), Unresolved> {
        if let Some(room) = layouts.layout(self.home.landblock())?.room(self.home) {
            let in_sight = |cell: CellId| {
                cell.landblock() == self.home.landblock() && room.visible.contains(&cell.number())
            };
            list.retain(|cell| cell == self.home || in_sight(cell));
        }
        Ok(())
    }

    /// Whether home is a land cell, and the spheres lie well within its square.
    #[inline]
    fn within_home_square(&self) -> bool {
        /// Metres: far more than the rounding of the exact tests.
        const MARGIN: f32 = 0.001;
        let (column, row) = self.home.column_row();
        let middle = (Vec2::new(column as f32, row as f32) + 0.5) * CELL_SIDE;
        let within = |sphere: &Sphere| {
            let most = CELL_SIDE / 2.0 - MARGIN - sphere.radius;
            (sphere.centre.x - middle.x).abs() < most && (sphere.centre.y - middle.y).abs() < most
        };
        !self.home.is_room() && self.spheres.iter().all(within)
    }

    /// Adds the land cell under each sphere and those that it overhangs, one cell away at most.
    #[inline(never)]
    fn add_outdoors(&self, list: &mut CellList) {
        let mut previous = None;
        for &Sphere { centre, radius } in self.spheres {
            // An upright body's upper sphere covers the same ground as its lower one.
            let disc = Some((centre.x, centre.y, radius));
            if disc == std::mem::replace(&mut previous, disc) {
                continue;
            }
            let Some((cell, point)) = land_cell_under(self.home.landblock(), centre) else {
                return;
            };
            list.add(cell);
            let overhangs = |v: f32| {
                let within = v - floor(v / CELL_SIDE) as f32 * CELL_SIDE;
                [(within > CELL_SIDE - radius).then_some(1), (within < radius).then_some(-1)]
            };
            let (columns, rows) = (overhangs(point.x), overhangs(point.y));
            let (x, y) = cell.global();
            let mut add = |dx, dy| CellId::from_global(x + dx, y + dy).map(|cell| list.add(cell));
            for dx in columns.into_iter().flatten() {
                add(dx, 0);
                rows.into_iter().flatten().for_each(|dy| _ = add(dx, dy));
            }
            rows.into_iter().flatten().for_each(|dy| _ = add(0, dy));
        }
    }

    /// Adds the rooms reached through `room`'s portals. Returns whether a sphere is in an exit.
    #[inline(always)]
    fn add_neighbours(&self, list: &mut CellList, layout: &Layout, room: &Room) -> bool {
        let mut in_exit = false;
        for portal in room.portals_near(self.spheres) {
            let mut distances = self.spheres.iter().map(|sphere| {
                (portal.plane.distance(room.pose.map_in(sphere.centre)), sphere.radius + EPSILON)
            });
            let passes = |(distance, reach): (f32, f32)| portal.outward * distance > -reach;
            match portal.beyond {
                Beyond::Outdoors => {
                    in_exit = in_exit || distances.any(|(distance, reach)| distance.abs() < reach);
                }
                Beyond::Known(cell) if list.contains(cell) => {}
                Beyond::Known(cell) => {
                    // A room that is a hole has no volume to ask, so its portal decides.
                    if layout.room(cell).map_or_else(|| distances.any(passes), |r| self.reaches(r))
                    {
                        list.add(cell);
                    }
                }
                Beyond::Unknown(number) => {
                    if distances.any(passes) {
                        list.add_unknown(number);
                    }
                }
            }
        }
        in_exit
    }

    /// Adds the rooms reached behind a building's entrances. Returns whether there are any.
    fn enter(&self, list: &mut CellList, layout: &Layout, building: &Building) -> bool {
        let mut entered = false;
        for &(cell, _) in &building.entrances {
            // A room that is a hole could be anywhere within the shell.
            if layout.room(cell).map_or_else(|| self.nears(building), |room| self.reaches(room)) {
                list.add(cell);
                entered = true;
            }
        }
        entered
    }

    #[inline]
    fn reaches(&self, room: &Room) -> bool {
        self.spheres.iter().any(|sphere| room.reached_by(sphere))
    }

    #[cold]
    fn nears(&self, building: &Building) -> bool {
        building.tree().is_none_or(|tree| {
            let (root, pose) = (tree.bounds(), building.pose());
            let centre = pose.to_world(self.home.landblock(), root.centre);
            let shell = Sphere { centre, radius: root.radius * pose.scale };
            self.spheres.iter().any(|sphere| sphere.overlaps(&shell))
        })
    }
}
