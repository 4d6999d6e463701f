//! The portals of rooms that a door would fit.

use std::ops::RangeInclusive;

use footfall_physics::records::{Portal, Room as Record, Source};
use footfall_physics::{Bounds, CellId, Plane, Position, Room, Rotation, Vec3, heading_of};
use rustc_hash::FxHashMap;

use super::Doorway;

/// In metres: from what a human just passes through, to a gate.
const WIDTH: RangeInclusive<f32> = 1.0..=3.0;
const HEIGHT: RangeInclusive<f32> = 1.9..=4.0;
/// Openings nearer than this, in metres, are one doorway seen from both sides of its wall.
const APART: f32 = 1.5;
/// The greatest z of an upright opening's normal.
const UPRIGHT: f32 = 0.05;

/// The doorways of some rooms of one landblock, entrances first.
pub(super) fn of(source: &dyn Source, rooms: &[&Room]) -> Vec<Doorway> {
    let mut environments = FxHashMap::default();
    let mut openings = Vec::new();
    for cell in rooms.iter().map(|room| room.id()) {
        let Ok(room) = source.room(cell) else { continue };
        let shapes = (environments.entry(room.environment))
            .or_insert_with(|| source.environment(room.environment).unwrap_or_default());
        let Some(shape) = shapes.iter().find(|shape| shape.id == room.shape) else { continue };
        openings.extend(room.portals.iter().filter_map(|portal| {
            let (_, outline) = shape.drawn.iter().find(|(id, _)| *id == portal.polygon)?;
            doorway(cell, &room, portal, outline)
        }));
    }
    openings.sort_by_key(|opening| !opening.entrance);
    let mut doorways = Vec::<Doorway>::new();
    for opening in openings {
        if doorways.iter().all(|known| known.at.origin.distance(opening.at.origin) >= APART) {
            doorways.push(opening);
        }
    }
    doorways
}

fn doorway(cell: CellId, room: &Record, portal: &Portal, outline: &[Vec3]) -> Option<Doorway> {
    let Bounds { min, max } = Bounds::around(outline.iter().map(|&c| room.frame.map_out(c)))?;
    let (width, height) = ((max - min).truncate().length(), max.z - min.z);
    if !WIDTH.contains(&width) || !HEIGHT.contains(&height) {
        return None;
    }
    let normal = room.frame.rotation.rotate(Plane::of_polygon(outline).normal);
    let inwards = if portal.faces_room { normal } else { -normal };
    let rotation = Rotation::from_heading(heading_of(inwards));
    let at = Position { cell, origin: min.midpoint(max).with_z(min.z), rotation };
    (normal.z.abs() <= UPRIGHT).then_some(Doorway { at, width, entrance: portal.beyond.is_none() })
}
