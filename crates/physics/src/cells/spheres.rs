//! The cells that some spheres reach, and the one that holds the first.

use std::mem::replace;

use glam::Vec4;

use super::{CellList, Layouts, NotLoaded};
use crate::ids::{CELL_SIDE, CellId};
use crate::layout::{Beyond, Building, Layout, Portal, Room, Square};
use crate::math::{EPSILON, Sphere};
use crate::position::{floor, land_cell_under};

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
        if let Some(land) = layout.land_cell(self.home) {
            return self.within(&land.square)
                && land.building.as_deref().is_none_or(|building| self.stays_out_of(building));
        }
        let Some(room) = layout.room(self.home) else { return false };
        room.is_far_from_portals(self.spheres) && room.contains(self.spheres[0].centre)
    }

    #[inline(never)]
    fn stays_out_of(&self, building: &Building) -> bool {
        building.rooms.iter().all(|(_, walls)| walls.exclude(self.spheres))
    }

    /// Adds the home cell and all that the spheres reach from any listed cell. Returns whether they
    /// touch an interior: the home cell, or a room behind a building's entrance.
    #[inline(always)]
    pub(crate) fn expand<'a>(
        &self,
        list: &mut CellList,
        layouts: &mut impl Layouts<'a>,
    ) -> Result<bool, NotLoaded> {
        let mut interior = self.home.is_room();
        let mut outdoors_added = !interior;
        let square = layouts.layout(self.home.landblock())?.square(self.home);
        if interior || square.is_some_and(|square| self.within(square)) {
            list.add(self.home);
        } else {
            self.add_outdoors(list);
        }
        let mut cursor = 0;
        while let Some(slot) = list.nth(cursor) {
            cursor += 1;
            let Some(cell) = slot.cell() else { continue };
            let layout = layouts.layout(cell.landblock())?;
            if let Some(room) = layout.room(cell) {
                if self.add_neighbours(list, layout, room) && !replace(&mut outdoors_added, true) {
                    self.add_outdoors(list);
                }
            } else if !cell.is_room() {
                if !replace(&mut outdoors_added, true) {
                    self.add_outdoors(list);
                }
                if let Some(building) = layout.building(cell) {
                    interior |= self.enter(list, layout, building);
                }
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
    ) -> Result<Option<CellId>, NotLoaded> {
        let mut outdoors = None;
        for cell in list.cells() {
            let layout = layouts.layout(cell.landblock())?;
            let point = self.spheres[0].centre - self.home.offset_to(cell);
            if let Some(room) = layout.room(cell) {
                if room.contains(point) {
                    return Ok(Some(cell));
                }
            } else if layout.square(cell).is_some_and(|square| square.plane_under(point).is_some())
            {
                outdoors = Some(cell);
            }
        }
        Ok(outdoors)
    }

    /// From indoors, removes every cell that cannot be seen from home, and so all land cells.
    pub(crate) fn prune<'a>(
        &self,
        list: &mut CellList,
        layouts: &mut impl Layouts<'a>,
    ) -> Result<(), NotLoaded> {
        if let Some(room) = layouts.layout(self.home.landblock())?.room(self.home) {
            let in_sight = |cell: CellId| {
                cell.landblock() == self.home.landblock() && room.visible.contains(&cell.number())
            };
            list.retain(|cell| cell == self.home || in_sight(cell));
        }
        Ok(())
    }

    /// Whether the spheres lie well within a square, seen from above.
    #[inline(always)]
    fn within(&self, square: &Square) -> bool {
        /// Metres: far more than the rounding of the exact tests.
        const MARGIN: f32 = 0.001;
        let mut least = Vec4::MAX;
        for sphere in self.spheres {
            least = least.min(square.depths(sphere.centre) - sphere.radius);
        }
        least.cmpgt(Vec4::splat(MARGIN)).all()
    }

    /// Adds the land cell under each sphere and those that it overhangs, one cell away at most.
    #[inline(never)]
    fn add_outdoors(&self, list: &mut CellList) {
        let mut previous = None;
        for &Sphere { centre, radius } in self.spheres {
            // An upright body's upper sphere covers the same ground as its lower one.
            let disc = Some((centre.x, centre.y, radius));
            if disc == replace(&mut previous, disc) {
                continue;
            }
            let Some((cell, point)) = land_cell_under(self.home.landblock(), centre) else {
                return;
            };
            list.add(cell);
            let overhangs = |v: f32| {
                let within = v - floor(v / CELL_SIDE) as f32 * CELL_SIDE;
                [(1, within > CELL_SIDE - radius), (-1, within < radius)]
            };
            let (columns, rows) = (overhangs(point.x), overhangs(point.y));
            let (x, y) = cell.global();
            let mut add_if = |overhung: bool, dx, dy| {
                if overhung && let Some(cell) = CellId::from_global(x + dx, y + dy) {
                    list.add(cell);
                }
            };
            for (dx, overhung) in columns {
                if overhung {
                    add_if(true, dx, 0);
                    rows.into_iter().for_each(|(dy, overhung)| add_if(overhung, dx, dy));
                }
            }
            rows.into_iter().for_each(|(dy, overhung)| add_if(overhung, 0, dy));
        }
    }

    /// Adds the rooms reached through `room`'s portals. Returns whether a sphere is in an exit.
    #[inline(always)]
    fn add_neighbours(&self, list: &mut CellList, layout: &Layout, room: &Room) -> bool {
        let mut in_exit = false;
        room.for_each_portal_near(
            self.spheres,
            #[inline(always)]
            |portal| match portal.beyond {
                Beyond::Known(cell) if list.contains(cell) => {}
                Beyond::Known(cell) => {
                    // A room that is a hole has no volume to ask, so its portal decides.
                    let reached = match layout.room(cell) {
                        Some(beyond) => beyond.reached_by(self.spheres),
                        None => self.passes(room, portal),
                    };
                    if reached {
                        list.add(cell);
                    }
                }
                Beyond::Outdoors => in_exit = in_exit || self.straddles(room, portal),
                Beyond::Unknown(number) if self.passes(room, portal) => list.add_unknown(number),
                Beyond::Unknown(_) => {}
            },
        );
        in_exit
    }

    /// How far each centre is beyond a portal's plane, and its sphere's reach.
    #[inline(always)]
    fn beyond(&self, room: &Room, portal: &Portal) -> impl Iterator<Item = (f32, f32)> {
        self.spheres.iter().map(|sphere| {
            let distance = portal.plane.distance(room.pose.map_in(sphere.centre));
            (portal.outward * distance, sphere.radius + EPSILON)
        })
    }

    #[cold]
    fn passes(&self, room: &Room, portal: &Portal) -> bool {
        self.beyond(room, portal).any(|(distance, reach)| distance > -reach)
    }

    #[inline(never)]
    fn straddles(&self, room: &Room, portal: &Portal) -> bool {
        self.beyond(room, portal).any(|(distance, reach)| distance.abs() < reach)
    }

    /// Adds the rooms reached behind a building's entrances. Returns whether there are any.
    fn enter(&self, list: &mut CellList, layout: &Layout, building: &Building) -> bool {
        let mut entered = false;
        for &(cell, _) in building.rooms.iter().filter(|(_, walls)| !walls.exclude(self.spheres)) {
            // A room that is a hole could be anywhere within the shell.
            let reached = match layout.room(cell) {
                Some(room) => room.reached_by(self.spheres),
                None => self.nears(building),
            };
            if reached {
                list.add(cell);
                entered = true;
            }
        }
        entered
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
