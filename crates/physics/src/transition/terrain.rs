//! Terrain, which meets a mover at one point only: straight below its lower sphere's centre.

use crate::Vec3;

use super::Transition;
use crate::body::WALKABLE_Z;
use crate::ids::{CELL_SIDE, CellId};
use crate::layout::{Layout, Square};
use crate::math::{EPSILON, Plane};
use crate::resolution::Surface;
use crate::survey::Water;
use crate::trace::{Answer, ContactSource, Event, Feature};

impl<const TRACED: bool> Transition<'_, TRACED> {
    #[inline(always)]
    pub(super) fn test_terrain(
        &mut self,
        cell: CellId,
        square: &Square,
        layout: &Layout,
    ) -> Answer {
        let offset = self.check_cell().offset_to(cell);
        let low_point = self.check.low_point - offset;
        let Some(plane) = square.plane_under(low_point) else { return Answer::Clear };
        let (surface, centre) = (Surface::Terrain(cell), self.check.centres[0] - offset);
        let answer = if self.mover.is_viewer() {
            self.meet_terrain_as_viewer(plane, centre, surface)
        } else if layout.is_all_water() && !self.mover.is_missile() {
            // The open sea is a wall, at any height.
            self.work.obstruction = Some(surface);
            Answer::Blocked
        } else {
            let foot = centre.with_z(centre.z - self.mover.radius());
            let gap = plane.distance(foot) + square.depth(low_point);
            self.meet_terrain(cell, plane, gap, square.water() != Water::None)
        };
        if answer != Answer::Clear {
            self.trace(|_| Event::Touched {
                surface,
                feature: Feature::Triangle,
                normal: plane.normal,
            });
        }
        self.trace(|t| Event::Tested(surface, t.mode(), answer));
        answer
    }

    /// `gap` is how far the mover's foot is above where it would stand.
    #[inline(always)]
    fn meet_terrain(&mut self, cell: CellId, plane: &Plane, gap: f32, water: bool) -> Answer {
        let surface = Surface::Terrain(cell);
        let sunk = gap < -EPSILON;
        if gap > EPSILON {
            return Answer::Clear;
        }
        if sunk && self.work.seeking_support {
            return Answer::Blocked;
        }
        let probing = self.work.probing;
        if !probing && self.found.on_walkable && plane.normal.z < WALKABLE_Z {
            // ACE repeats `Adjusted` until its rounds run out, and so stops the walker dead. The
            // client lets ground following find the slope, and slides along its foot.
            self.note_obstruction(surface);
            let stops = sunk && !self.rules.slide_along_steep_terrain;
            return if stops { Answer::Adjusted } else { Answer::Clear };
        }
        self.take_contact(*plane, Some(cell), water, ContactSource::Surface(surface));
        if sunk {
            let depth = gap / plane.normal.z;
            if probing {
                let share = (-1.0 / (self.work.probe_height * self.work.interpolation)) * depth;
                let Some(left) = self.remaining_after(share) else { return Answer::Blocked };
                self.work.interpolation = left;
            }
            self.shift(Vec3::new(0.0, 0.0, -depth));
        }
        if !self.found.grounded && !probing {
            self.strike_terrain(plane, surface);
        }
        if sunk { Answer::Adjusted } else { Answer::Clear }
    }

    fn strike_terrain(&mut self, plane: &Plane, surface: Surface) {
        self.deflect(plane.normal);
        self.found.hit_environment = true;
        self.note_obstruction(surface);
    }

    /// Moves a camera along its line of travel until it only touches the plane.
    fn meet_terrain_as_viewer(&mut self, plane: &Plane, centre: Vec3, surface: Surface) -> Answer {
        let gap = plane.distance(centre) - self.mover.radius();
        let travel = self.check.centres[0] - self.current.centres[0] + self.crossing();
        let share = gap / travel.dot(plane.normal);
        let began_indoors = self.begin.is_room();
        let above = gap > -EPSILON && (began_indoors || self.rules.camera_clears_terrain);
        if above || began_indoors && (share <= 0.0 || share > 1.0) {
            return Answer::Clear;
        }
        self.strike_terrain(plane, surface);
        // Travel nearly parallel to the plane would throw it out of the world.
        let back = travel * -share;
        if back.length() <= CELL_SIDE {
            self.shift(back);
            Answer::Adjusted
        } else {
            Answer::Blocked
        }
    }
}
