//! Ruling a way out, and saying why there is none.

use super::{Continued, Halt, Outcome, Question, SECOND_SEARCH_SHARE, no_way_within};
use crate::checks::height;
use crate::findings::{Finding, Findings, describe};
use crate::geometry::faces::{self, Face};
use crate::geometry::probe::Probe;
use crate::geometry::support::Support;
use crate::stride::Stride;
use crate::verdict::{Check, Unit};
use crate::way::{self, ArcCause, Problem, Way};
use footfall_physics::{Surface, Unresolved};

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
        let (Stride { from, to, ability, coasting, .. }, shapes) = (self.stride, probe.shapes);
        let is_outdoors = !(from.cell.is_room() && to.cell.is_room());
        let Some(faces) = faces::within(probe, to, self.length, is_outdoors)? else {
            return Ok(WaysUp::Any);
        };
        // A body leaves walkable terrain only at a face that is not, or with a landing's speed.
        let has_cliffs =
            coasting.0 > 0.0 || faces.iter().any(|face| face.is_terrain && face.is_steep());
        let fall_from = |top: f32| ability.widest_fall(top + shapes.step_up(), coasting.0);
        let mut edges =
            faces.iter().filter(|face| face.is_walkable() && (has_cliffs || !face.is_terrain));
        if edges.any(|face| z <= face.highest_fall_to(to.origin, fall_from)) {
            return Ok(WaysUp::Any);
        }
        let take_off = self.from.flight.map_or(*from, |flight| flight.take_off.at);
        let slopes =
            [faces::between(probe, from, to)?, faces::between(probe, &take_off, to)?].concat();
        // A wall can turn a body out of the plane in which it was thrown.
        let is_aimed = |face: &Face| {
            self.support != Support::Air || face.aims_at(to.origin, shapes.rise + shapes.support)
        };
        let may_be_thrown = |energy: f32| {
            let throws =
                |face: &&Face| face.tilt() > 0.0 && face.bottom <= energy && is_aimed(face);
            slopes.iter().filter(throws).any(|face| z <= face.lift(energy) + shapes.radius)
        };
        let walkable = slopes.iter().filter(|face| face.is_walkable());
        let after_landing =
            walkable.map(|face| fall_from(face.top).energy).fold(f32::MIN, f32::max);
        let own = match continued.filter(|it| it.arc_cause != ArcCause::Fresh) {
            Some(continued) => continued.flight.arc.energy,
            None if self.from.footing.is_some() => self.stride.widest_arc().energy,
            None => f32::MIN,
        };
        Ok(match (may_be_thrown(after_landing), may_be_thrown(own)) {
            (false, false) => WaysUp::None,
            (false, true) if self.from.footing.is_none() => WaysUp::WithoutLanding,
            _ => WaysUp::Any,
        })
    }

    /// Says why there is no way. A claim that is both behind something and too high is told as both,
    /// so that `way` cannot be used to get past `height`.
    pub(super) fn refute(
        &self,
        probe: &mut Probe,
        problem: &Problem,
        mut obstacles: Vec<Surface>,
        is_sealed: bool,
    ) -> Result<Outcome, Halt> {
        let (stride, rise) = (self.stride, probe.shapes.rise);
        let too_high = height::out_of_reach(stride, self.support.footing().is_some(), rise);
        let has_risen = self.z() > stride.widest_arc().apex + rise;
        let mut findings = Findings::default();
        match way::straight(probe, &self.from.start, &stride.to)? {
            Ok(()) if !is_sealed => findings.add(too_high),
            straight => {
                obstacles.splice(0..0, straight.err().flatten());
                let door = self.door_among(probe, problem, &obstacles)?;
                findings.add(self.no_way(door, obstacles.first().copied()));
                findings.add((has_risen || self.support.footing().is_none()).then_some(too_high));
            }
        }
        Ok(Outcome::Refuted { findings, is_sealed })
    }

    /// The first of these that is a closed door or a barrier, if there is a way with those open.
    fn door_among(
        &self,
        probe: &mut Probe,
        problem: &Problem,
        obstacles: &[Surface],
    ) -> Result<Option<(Surface, String)>, Halt> {
        let named =
            |&surface: &Surface| Some((surface, probe.door_name(surface, &self.from.start)?));
        let Some(door) = obstacles.iter().find_map(named) else { return Ok(None) };
        let budget = probe.work + self.stride.tolerances.search_moves / SECOND_SEARCH_SHARE;
        probe.view.unlocked = true;
        let way = self.search(probe, problem.clone(), budget, None);
        probe.view.unlocked = false;
        Ok(matches!(way?, Way::Found(_)).then_some(door))
    }

    fn no_way(&self, door: Option<(Surface, String)>, first: Option<Surface>) -> Finding {
        let (distance, length) = (self.distance_from(&self.from.start), self.length);
        let finding = match (door, first) {
            (Some((door, name)), _) => {
                let reason = format!("passed {name}, with no way round it within {length:.0} m");
                Finding::reject(Check::Door, reason).blocked_by(Some(door))
            }
            (None, Some(surface)) => {
                let reason = format!(
                    "passed {}, with no way round it within {length:.0} m",
                    describe(surface)
                );
                Finding::reject(Check::Way, reason).blocked_by(first)
            }
            (None, None) => no_way_within(length),
        };
        finding.measuring(distance, length, Unit::Metres)
    }
}
