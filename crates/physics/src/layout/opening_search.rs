//! Where a body can cross the bounds of a room. That is worked out once for each size of body, and
//! goes when the room does.
//!
//! The game never uses a portal's outline, and a body passes wherever no wall is. So all of a room's
//! bounds are tried, at the points of a grid.

use super::opening::{Gauge, Opening, Openings};
use super::{Layout, Room};
use crate::math::{Bounds, Plane, Sphere};
use crate::{Vec3, cross};

/// The sizes of body that a room remembers. The one that has gone unused for longest goes first.
const REMEMBERED: usize = 8;
/// The most points that are tried on one plane: 50 m by 50 for a human.
const MOST_TRIED: f32 = 32_768.0;
/// The most that are kept of one opening: 20 m² for a human.
const MOST_KEPT: usize = 256;
/// Metres past a room's bounds at which the next room must have begun.
const SEAM: f32 = 0.02;

impl Layout {
    /// The openings of one of its rooms, or `None` if they cannot be told.
    pub fn openings(&self, room: &Room, gauge: Gauge) -> Openings {
        let remembered = &mut *room.openings.0.lock();
        let openings = match remembered.iter().position(|(own, _)| *own == gauge) {
            Some(index) => remembered.remove(index).1,
            None => self.find_openings(room, gauge),
        };
        remembered.drain(..remembered.len().saturating_sub(REMEMBERED - 1));
        remembered.push((gauge, openings.clone()));
        openings
    }

    fn find_openings(&self, room: &Room, gauge: Gauge) -> Openings {
        let neighbours: Vec<_> = room.neighbours().filter_map(|cell| self.room(cell)).collect();
        let (sides, mut openings) = (room.sides(), Vec::new());
        for side in &sides {
            let free = room.free_points(side, gauge)?;
            let is_walled_in =
                |&point: &Vec3| neighbours.iter().any(|it| it.contains(point - side.normal * SEAM));
            let mut add = |beyond, points: Vec<Vec3>| {
                let Some(bounds) = Bounds::around(points.iter().copied()) else { return };
                let points = if points.len() <= MOST_KEPT { points.into() } else { Box::default() };
                openings.push(Opening { beyond, bounds, points });
            };
            add(None, free.iter().copied().filter(|point| !is_walled_in(point)).collect());
            for neighbour in &neighbours {
                let is_near = |&centre: &Vec3| {
                    neighbour.reached_by(&[Sphere { centre, radius: gauge.grain + SEAM }])
                };
                add(Some(neighbour.id()), free.iter().copied().filter(is_near).collect());
            }
        }
        (!sides.is_empty()).then(|| openings.into())
    }
}

impl Room {
    /// The points of a grid on a plane through it, at which a body touches none of its own walls.
    /// `None` if it does not bound that plane, or there would be too many to try.
    pub fn free_points(&self, plane: &Plane, gauge: Gauge) -> Option<Vec<Vec3>> {
        let across = cross(plane.normal, Vec3::Z).try_normalize().unwrap_or(Vec3::X);
        let up = cross(plane.normal, across).try_normalize()?;
        let middle = self.pose.frame.origin - plane.normal * plane.distance(self.pose.frame.origin);
        let outline = self.section(middle, [across, up], gauge.grain)?;
        let flat = outline
            .iter()
            .map(|&it| Vec3::new((it - middle).dot(across), (it - middle).dot(up), 0.0));
        let Some(Bounds { min, max }) = Bounds::around(flat) else { return Some(Vec::new()) };
        // The points lie in the middles of equal squares, or a little smaller ones.
        let size = max - min - 2.0 * gauge.grain;
        let counts = (size / (gauge.grain * std::f32::consts::SQRT_2)).ceil().max(Vec3::ONE);
        (counts.x * counts.y <= MOST_TRIED).then_some(())?;
        let touches = |centre| {
            let sphere = Sphere { centre: self.pose.map_in(centre), radius: gauge.radius };
            self.tree().overlaps(&self.tree().touching(sphere, None), false)
        };
        let grid = (0..counts.x as u32)
            .flat_map(|x| (0..counts.y as u32).map(move |y| Vec3::new(x as f32, y as f32, 0.0)));
        let points = grid.map(|index| min + gauge.grain + (index + 0.5) * size / counts);
        let points = points.map(|flat| middle + across * flat.x + up * flat.y);
        let is_free = |&centre: &Vec3| {
            self.reached_by(&[Sphere { centre, radius: gauge.grain }])
                && !touches(centre)
                && !touches(centre + gauge.to_upper)
        };
        Some(points.filter(is_free).collect())
    }

    /// The corners of the part of a plane that lies in it, with its sides moved out by `margin`.
    /// `None` if that has no end.
    fn section(&self, middle: Vec3, [across, up]: [Vec3; 2], margin: f32) -> Option<Vec<Vec3>> {
        /// Metres: more than any room's size.
        const FAR: f32 = 500.0;
        let square = [across + up, across - up, -across - up, up - across];
        let mut corners = square.map(|corner| middle + corner * FAR).to_vec();
        for side in self.sides() {
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let clip = |(&from, &to): (&Vec3, &Vec3)| {
                let [a, b] = [from, to].map(|corner| side.distance(corner) + margin);
                let crossing = ((a < 0.0) != (b < 0.0)).then(|| from + (to - from) * (a / (a - b)));
                (a >= 0.0).then_some(from).into_iter().chain(crossing)
            };
            corners = edges.flat_map(clip).collect();
        }
        corners.iter().all(|corner| corner.distance(middle) < FAR).then_some(corners)
    }
}
