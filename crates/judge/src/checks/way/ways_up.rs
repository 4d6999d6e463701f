//! Telling from the faces around, with no search, that nothing leads as high as a claim.

use footfall_physics::{Position, Unresolved, Vec3};

use super::{Continued, Question};
use crate::arc::Arc;
use crate::flight::Origin;
use crate::geometry::faces::{self, Face};
use crate::geometry::probe::Probe;
use crate::geometry::support::Support;
use crate::stride::Stride;
use crate::way::ArcCause;

/// How a player may have got as high as it claims.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WaysUp {
    /// There is nothing that it could have fallen from, or been thrown by.
    None,
    /// Only the flight that it is in has the speed to be thrown so high.
    WithoutLanding,
    Any,
}

impl Question<'_> {
    /// What the faces around leave open, for a claim in the air that is above its arc.
    pub(super) fn ways_up(
        &self,
        probe: &mut Probe,
        continued: Option<Continued>,
    ) -> Result<WaysUp, Unresolved> {
        let is_explained =
            self.support.footing().is_some() || continued.is_some_and(|it| it.is_on_arc);
        if is_explained || self.may_have_jumped() || self.is_buried {
            return Ok(WaysUp::Any);
        }
        let z = self.z() - probe.shapes.rise;
        if self.from.footing.is_none()
            && continued.is_some_and(|it| it.flight.is_overdue(z, self.stride.timing))
        {
            return Ok(WaysUp::None);
        }
        let (Stride { from, to, coasting, .. }, shapes) = (self.stride, probe.shapes);
        let Some(mut faces) = self.faces_within(probe, self.length)? else {
            return Ok(WaysUp::Any);
        };
        let take_off = self.from.flight.map_or(*from, |flight| flight.take_off.at);
        let slopes =
            [faces::between(probe, from, to)?, faces::between(probe, &take_off, to)?].concat();
        // A wall can turn a body out of the plane in which it was thrown.
        let is_aimed = |face: &&Face| {
            self.support != Support::Air || face.aims_at(to.origin, shapes.rise + shapes.support)
        };
        let aimed: Vec<_> = slopes.iter().filter(is_aimed).copied().collect();
        let may_be_thrown = |energy| z <= highest_throw(&aimed, energy) + shapes.radius;

        // A body leaves walkable terrain only at a face that is not, or with a landing's speed.
        let has_cliffs =
            coasting.0 > 0.0 || faces.iter().any(|face| face.is_terrain && face.is_steep());
        let fall_from = |top| self.fall_from(top + shapes.step_up());
        faces.retain(|face| {
            face.is_walkable()
                && (has_cliffs || !face.is_terrain)
                && z <= face.highest_fall_to(to.origin, 0.0, fall_from)
        });
        let is_high_enough = |face: &&Face| may_be_thrown(fall_from(face.top).energy);
        faces.extend(slopes.iter().filter(|face| face.is_walkable()).filter(is_high_enough));
        if self.may_stand_on_any(probe, faces, &slopes)? {
            return Ok(WaysUp::Any);
        }
        let own = match continued.filter(|it| it.arc_cause != ArcCause::Fresh) {
            Some(continued) => continued.flight.arc.energy,
            None if self.from.footing.is_some() => self.stride.widest_arc().energy,
            None => f32::MIN,
        };
        Ok(match may_be_thrown(own) {
            false => WaysUp::None,
            true if self.from.footing.is_none() => WaysUp::WithoutLanding,
            true => WaysUp::Any,
        })
    }

    /// Whether the player can have got onto one of these faces since its take-off, if no wall is in its
    /// way. It follows back what leads to them, until that is the terrain or the player's own flight.
    /// The top of a tree, say, is led to only by the tops of higher ones.
    fn may_stand_on_any(
        &self,
        probe: &Probe,
        mut wanted: Vec<Face>,
        slopes: &[Face],
    ) -> Result<bool, Unresolved> {
        if wanted.is_empty() || wanted.iter().any(|face| face.is_terrain) {
            return Ok(!wanted.is_empty());
        }
        let (to, shapes) = (&self.stride.to, probe.shapes);
        let radius = self.length + self.from.flight.map_or(0.0, |flight| flight.metres);
        let Some(mut others) = self.faces_within(probe, radius)? else { return Ok(true) };
        // A body can climb about inside an object that has just changed.
        if !probe.uncertain_objects(to, radius)?.is_empty() {
            return Ok(true);
        }
        others.retain(Face::is_walkable);
        let fall_from = |top| self.fall_from(top + shapes.step_up());
        let mut throwers: Vec<_> = (slopes.iter().filter(|face| face.is_walkable()))
            .map(|face| (*face, highest_throw(slopes, fall_from(face.top).energy)))
            .collect();
        let arcs: Vec<_> = self.own_arcs(shapes.step_up()).collect();
        let energy = arcs.iter().map(|(_, arc)| arc.energy).fold(f32::MIN, f32::max);
        let own_throw = highest_throw(slopes, energy);

        while let Some(face) = wanted.pop() {
            // A body lands on the edge of a polygon that it flies into, even by its head.
            let below = if face.is_polygon() { shapes.height() } else { shapes.radius };
            let z = face.bottom - below - shapes.rise;
            let (middle, margin) = face.disc(shapes.radius);
            let reaches = |(from, arc): &(Position, Arc)| {
                let away = (middle - from.origin_in(to.cell.landblock())).with_z(0.0).length();
                z <= arc.after(Vec3::X * (away - margin).max(0.0)).ceiling()
            };
            if face.is_terrain || z <= own_throw || arcs.iter().any(reaches) {
                return Ok(true);
            }
            wanted.extend(throwers.extract_if(.., |(_, top)| z <= *top).map(|(face, _)| face));
            let leads_to_it = |it: &mut Face| z <= it.highest_fall_to(middle, margin, fall_from);
            wanted.extend(others.extract_if(.., leads_to_it));
            if wanted.iter().any(|face| face.is_terrain) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Where the player is and where it took off, each with the arcs on which it may leave there.
    fn own_arcs(&self, step_up: f32) -> impl Iterator<Item = (Position, Arc)> {
        let take_off = self.from.flight.map(|flight| flight.take_off);
        let arcs = move |Origin { at, arc, .. }| {
            let fall = self.fall_from(at.origin.z + step_up);
            let flight = arc.map(|arc| self.stride.ability.pulled(arc));
            flight.into_iter().chain([fall]).map(move |arc| (at, arc))
        };
        [self.from.origin()].into_iter().chain(take_off).flat_map(arcs)
    }

    fn fall_from(&self, z: f32) -> Arc {
        self.stride.ability.widest_fall(z, self.stride.coasting.0)
    }

    fn faces_within(&self, probe: &Probe, radius: f32) -> Result<Option<Vec<Face>>, Unresolved> {
        let Stride { from, to, .. } = self.stride;
        faces::within(probe, to, radius, !(from.cell.is_room() && to.cell.is_room()))
    }
}

/// The highest z to which any of these faces can throw a body whose speed would buy the height `energy`.
fn highest_throw(slopes: &[Face], energy: f32) -> f32 {
    let throwing = slopes.iter().filter(|face| face.tilt() > 0.0 && face.bottom <= energy);
    throwing.map(|face| face.lift(energy)).fold(f32::MIN, f32::max)
}
