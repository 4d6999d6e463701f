//! Saying why there is no way.

use super::{Halt, Outcome, Question, SECOND_SEARCH_SHARE, no_way_within};
use crate::checks::height;
use crate::findings::{Finding, Findings, describe};
use crate::geometry::probe::Probe;
use crate::verdict::{Check, Unit};
use crate::way::{self, Problem, Way};
use footfall_physics::Surface;

impl Question<'_> {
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
