//! The cells that the bounding boxes of an object's parts reach.

use crate::Vec3;

use super::{CellList, Layouts, NotLoaded};
use crate::ids::{CELL_SIDE, CellId, LandblockId};
use crate::layout::{Beyond, Building, Layout, Portal, Room};
use crate::math::{Bounds, EPSILON, Plane, Sphere};
use crate::model::{Mesh, Model};
use crate::obstacle::Obstacle;
use crate::position::{Position, floor, land_cell_under};
use crate::rules::Rules;
use crate::shape::Pose;

/// The most cells that a shadow spreads from a part in any direction: a landblock. It bounds the
/// work that a mesh of absurd size can cause.
const FARTHEST_CELLS: i32 = 8;

/// The parts of one object, whether or not they have physics trees.
pub(super) struct Boxes<'o> {
    model: &'o Model,
    at: Position,
    /// Scales the parts' origins.
    spread: f32,
    rules: &'o Rules,
    /// Whether a portal leads on to a room that the visible list leaves out.
    reach_unlisted_rooms: bool,
    outdoors_added: bool,
}

struct PosedPart<'o> {
    mesh: &'o Mesh,
    pose: Pose,
}

/// Where a box lies, seen from a room through one of its portals.
#[derive(PartialEq)]
enum Side {
    Within,
    Crossing,
    Beyond,
}

impl<'o> Boxes<'o> {
    pub(super) fn of_dynamic(obstacle: &'o Obstacle, rules: &'o Rules) -> Self {
        Self {
            model: obstacle.model(),
            at: *obstacle.position(),
            spread: obstacle.profile().scale,
            rules,
            reach_unlisted_rooms: false,
            outdoors_added: false,
        }
    }

    pub(super) fn of_static(obstacle: &'o Obstacle, spread: f32, rules: &'o Rules) -> Self {
        let reach_unlisted_rooms = rules.shadows_reach_unlisted_rooms;
        Self { spread, reach_unlisted_rooms, ..Self::of_dynamic(obstacle, rules) }
    }

    /// Adds the cells of every part.
    pub(super) fn add_to<'a>(
        mut self,
        list: &mut CellList,
        layouts: &mut impl Layouts<'a>,
    ) -> Result<(), NotLoaded> {
        list.add(self.at.cell);
        let mut cursor = 0;
        while let Some(slot) = list.nth(cursor) {
            cursor += 1;
            let Some(cell) = slot.cell() else { continue };
            let layout = layouts.layout(cell.landblock())?;
            if let Some(room) = layout.room(cell) {
                self.expand_room(list, layout, room);
            } else if let Some(land) = layout.land_cell(cell) {
                self.add_outdoors(list, cell.landblock());
                if let Some(building) = &land.building {
                    self.enter(list, layout, building);
                }
            }
        }
        Ok(())
    }

    fn parts(&self) -> impl Iterator<Item = PosedPart<'o>> + use<'o> {
        let poses = self.model.poses(self.at, self.spread, 1.0);
        self.model.parts.iter().zip(poses).map(|(part, pose)| PosedPart { mesh: &part.mesh, pose })
    }

    fn expand_room(&mut self, list: &mut CellList, layout: &Layout, room: &Room) {
        let mut in_exit = false;
        for portal in &room.portals {
            let mut passing = self.parts().filter(|part| {
                part.past(room, &portal.plane, portal.outward).is_some_and(|(by, r)| by >= -r)
                    && side(&part.bounds_in(room), &portal.plane, portal.outward) != Side::Within
            });
            match self.beyond(portal, layout) {
                Beyond::Outdoors => in_exit |= passing.next().is_some(),
                Beyond::Unknown(number) => passing.take(1).for_each(|_| list.add_unknown(number)),
                Beyond::Known(cell) => {
                    let beyond = layout.room(cell);
                    if passing.any(|p| beyond.is_none_or(|r| r.reached_by_box(&p.bounds_in(r)))) {
                        list.add(cell);
                    }
                }
            }
        }
        if in_exit {
            self.add_outdoors(list, layout.id());
        }
    }

    fn beyond(&self, portal: &Portal, layout: &Layout) -> Beyond {
        match portal.beyond {
            Beyond::Unknown(number) if self.reach_unlisted_rooms => {
                let room = layout.id().cell(number).and_then(|cell| layout.room(cell));
                room.map_or(portal.beyond, |room| Beyond::Known(room.id))
            }
            beyond => beyond,
        }
    }

    fn enter(&mut self, list: &mut CellList, layout: &Layout, building: &Building) {
        for &(cell, index) in &building.entrances {
            let Some(room) = layout.room(cell) else { continue };
            let Some(portal) = room.portals.get(index) else { continue };
            let (plane, excluded) = if self.rules.shadows_enter_buildings {
                (portal.plane, Side::Beyond)
            } else {
                (room.opening(index).unwrap_or(portal.plane), Side::Within)
            };
            let enters = |part: PosedPart| {
                part.past(room, &plane, portal.outward).is_some_and(|(by, r)| by <= r) && {
                    let bounds = part.bounds_in(room);
                    side(&bounds, &plane, portal.outward) != excluded
                        && room.reached_by_box(&bounds)
                }
            };
            if self.parts().any(enters) {
                list.add(cell);
                self.expand_room(list, layout, room);
            }
        }
    }

    /// Adds a rectangle of cells that covers all the parts and the first one's cell. ACE then repeats
    /// it around each other part's cell.
    fn add_outdoors(&mut self, list: &mut CellList, expanding: LandblockId) {
        if std::mem::replace(&mut self.outdoors_added, true) {
            return;
        }
        let (mut low, mut high) = ([0; 2], [0; 2]);
        let just_one = self.rules.one_outdoor_rectangle;
        for anchor in self.parts().take(if just_one { 1 } else { usize::MAX }) {
            let Some((cell, _)) = land_cell_under(anchor.pose.landblock, anchor.pose.frame.origin)
            else {
                continue;
            };
            let within = <[usize; 2]>::from(cell.column_row());
            for part in self.parts() {
                let bounds = part.bounds_outdoors(cell.landblock(), just_one);
                for axis in 0..2 {
                    let cells =
                        |v: Vec3| floor(v[axis] / CELL_SIDE).saturating_sub(within[axis] as i32);
                    low[axis] = cells(bounds.min).clamp(-FARTHEST_CELLS, low[axis]);
                    high[axis] = cells(bounds.max).clamp(high[axis], FARTHEST_CELLS);
                }
            }
            let (x, y) = cell.global();
            (x + low[0]..=x + high[0])
                .flat_map(|x| {
                    (y + low[1]..=y + high[1]).filter_map(move |y| CellId::from_global(x, y))
                })
                .filter(|cell| self.rules.shadows_cross_landblocks || cell.landblock() == expanding)
                .for_each(|cell| list.add(cell));
        }
    }
}

impl PosedPart<'_> {
    fn point_in(&self, room: &Room, local: Vec3) -> Vec3 {
        room.pose.map_in(self.pose.across(room.pose.landblock, local))
    }

    fn bounds_in(&self, room: &Room) -> Bounds {
        carry(&self.mesh.bounds, |corner| self.point_in(room, corner))
    }

    /// With `as_drawn`, a part that turns to face the camera covers all that it can turn through.
    fn bounds_outdoors(&self, landblock: LandblockId, as_drawn: bool) -> Bounds {
        let across = |local| self.pose.across(landblock, local);
        match self.mesh.sphere.filter(|_| as_drawn && self.mesh.faces_camera) {
            Some(sphere) => Sphere { centre: across(Vec3::ZERO), ..sphere }.bounds(),
            None => carry(&self.mesh.bounds, across),
        }
    }

    /// How far its bounding sphere's centre is beyond a portal's plane, and that sphere's reach.
    fn past(&self, room: &Room, plane: &Plane, outward: f32) -> Option<(f32, f32)> {
        let sphere = self.mesh.sphere?;
        let distance = plane.distance(self.point_in(room, sphere.centre));
        Some((outward * distance, sphere.radius + EPSILON))
    }
}

/// A box carried into another frame. As in ACE, the old lowest corner can only lower the new one
/// and the old highest only raise it, which loses nothing unless the frame is tilted.
fn carry(bounds: &Bounds, transform: impl Fn(Vec3) -> Vec3) -> Bounds {
    let [min, others @ .., max] = bounds.corners().map(transform);
    others.into_iter().fold(Bounds { min, max }, |all, v| all.union(Bounds::of_point(v)))
}

fn side(bounds: &Bounds, plane: &Plane, outward: f32) -> Side {
    let lowest = plane.distance(bounds.min);
    let biased = bounds.corners().map(|corner| plane.distance(corner) + EPSILON);
    let in_front = lowest > EPSILON && biased.iter().all(|&distance| distance > EPSILON);
    let behind = lowest < -EPSILON && biased.iter().all(|&distance| distance < -EPSILON);
    match (in_front, behind) {
        (false, false) => Side::Crossing,
        _ if in_front == (outward > 0.0) => Side::Beyond,
        _ => Side::Within,
    }
}
