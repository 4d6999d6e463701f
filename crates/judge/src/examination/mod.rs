//! Putting one stride to the checks, from one anchor and with one body. It changes nothing.

mod ground;
mod proven;
mod start;
mod thrown_out;
mod unproven;

use self::ground::course;
use self::unproven::is_mirrored;
use footfall_physics::{Position, Rotation, Surface, Unresolved};

use crate::accounts::link::Timing;
use crate::accounts::time::TimeAccount;
use crate::checks::height;
use crate::checks::speed::{Allowance, Course, STICKING_REACH};
use crate::checks::way::{Effort, Halt, Outcome, Question};
use crate::findings::{Finding, Findings, UNMIRRORED};
use crate::geometry::placement::PLACEMENT_REACH;
use crate::geometry::probe::Probe;
use crate::geometry::shapes::Build;
use crate::geometry::support::{CREATURE_RANGE, creatures_around};
use crate::player::Player;
use crate::player::anchor::{Anchor, Basis, Launch, Place, Unproven};
use crate::report::{Report, SAME_SPOT};
use crate::stride::{Ability, MeleeSpeed, Stride};
use crate::tolerances::Tolerances;
use crate::verdict::Check;
use crate::way::Coverage;

/// A stride, with all that it is judged by.
pub(crate) struct Examination<'e> {
    pub(crate) report: &'e Report,
    pub(crate) timing: &'e Timing,
    pub(crate) tolerances: &'e Tolerances,
    pub(crate) player: &'e Player,
    pub(crate) anchor: &'e Anchor,
    pub(crate) ability: Ability,
    pub(crate) effort: Effort,
    /// Whether the player's body has just changed, and the new one is in a solid at the claim.
    pub(crate) is_outgrown: bool,
}

/// What the checks have made of a stride.
pub(crate) struct Examined {
    pub(crate) findings: Findings,
    pub(crate) progress: Progress,
    /// The player's account of time, if the claim is followed.
    pub(crate) time: TimeAccount,
}

/// How well one anchor and one body explain a claim, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Explanation {
    Rejected,
    Unproven,
    /// The body is pressed into something there, or stands on nothing that the server sees.
    Strained,
    Plain,
}

impl Examined {
    pub(crate) fn explanation(&self) -> Explanation {
        match self.progress {
            _ if self.findings.rejects() => Explanation::Rejected,
            Progress::Proven { is_strained: false, .. } => Explanation::Plain,
            Progress::Proven { .. } => Explanation::Strained,
            Progress::Unproven { .. } | Progress::Refuted => Explanation::Unproven,
        }
    }
}

/// What a claim does to the anchor, unless the player is corrected.
#[expect(clippy::large_enum_variant, reason = "nearly every claim is proven")]
pub(crate) enum Progress {
    Proven {
        anchor: Anchor,
        /// Where the player can be put back to, if it stands there with room to spare.
        safe_spot: Option<Position>,
        /// The metres across to there, if it has only walked.
        on_foot: Option<f32>,
        is_strained: bool,
    },
    /// The anchor stays. The claim `is_withheld` if the player may have brought that about itself.
    Unproven {
        since_anchor: Unproven,
        is_withheld: bool,
    },
    Refuted,
}

impl Examination<'_> {
    /// Makes a stride in which the player may be sticking to a target.
    pub(crate) fn melee_speed(
        probe: &Probe,
        target: &Position,
        [from, to]: [&Position; 2],
    ) -> Result<MeleeSpeed, Unresolved> {
        if creatures_around(probe, to, CREATURE_RANGE)?.is_empty() {
            let [before, after] =
                [from, to].map(|at| target.displacement_to(at).with_z(0.0).length());
            // One whose teleport has failed is drawn from where it stayed, however far that is.
            let reach = before.min(after).max(STICKING_REACH);
            return Ok(MeleeSpeed::Following { moved: (after - reach).max(0.0), reach });
        }
        Ok(MeleeSpeed::Sticking)
    }

    /// Judges the stride on its speed alone, whatever slopes it may have met.
    pub(crate) fn by_speed(&self) -> Examined {
        let stride = self.stride(None);
        let (findings, time) = self.check_speed(&stride, &Allowance::of(&stride, &Course::ANY));
        Examined { findings, progress: Progress::Refuted, time }
    }

    pub(crate) fn run(
        &self,
        probe: &mut Probe,
        coverage: Option<&mut Coverage>,
    ) -> Result<Examined, Halt> {
        let examined = self.by_every_check(probe, coverage)?;
        if !examined.findings.rejects() {
            return Ok(examined);
        }
        match self.thrown_out(probe) {
            Err(Halt::Unresolved(Unresolved::Hole(_))) => Ok(examined),
            thrown => Ok(thrown?.unwrap_or(examined)),
        }
    }

    fn by_every_check(
        &self,
        probe: &mut Probe,
        coverage: Option<&mut Coverage>,
    ) -> Result<Examined, Halt> {
        // Speed alone needs no geometry, so a warp cannot hide where there is none.
        let stride = self.stride(None);
        let widest = Allowance::of(&stride, &Course::ANY);
        if widest.check_reach().is_some() {
            return Ok(self.refuted(&stride, &Allowance::of(&stride, &Course::default()), None));
        }
        if let Some(examined) = self.in_missing_cell(probe, &stride)? {
            return Ok(examined);
        }
        match self.against_geometry(probe, coverage) {
            Err(Halt::Unresolved(Unresolved::Hole(hole))) => {
                let finding = Finding::unknown(Check::Data, format!("hole in the data: {hole}"));
                Ok(self.unproven(&stride, finding, |since| since.is_beyond_data = true))
            }
            examined => examined,
        }
    }

    /// Without its `place`, the anchor is taken to be on the widest arc that it can be.
    fn stride(&self, place: Option<&Place>) -> Stride<'_> {
        let Self { report, timing, tolerances, anchor, ability, .. } = *self;
        let from = *anchor.last_claim();
        let jump = ability.arc(from.origin.z, ability.limits.highest_jump(), 0.0);
        let arc = match (anchor.unproven, place, &anchor.basis) {
            (Some(_), ..) => Some(jump),
            (_, Some(place), _) | (_, _, Basis::Proven(place)) => {
                place.flight.map(|flight| flight.arc)
            }
            (.., &Basis::Given { launch, .. }) => Some(self.launch_arc(launch)),
        };
        let time = &self.player.time;
        Stride {
            report,
            timing,
            tolerances,
            from,
            to: Position { rotation: Rotation::IDENTITY, ..report.at },
            ability,
            arc: arc.map(|arc| ability.pulled(arc)),
            floor: anchor.floor,
            coasting: (time.coasting_speed(timing), time.coasting_metres(timing)),
            unreported: anchor.unproven.map_or(0.0, |since| since.unreported),
        }
    }

    fn check_speed(&self, stride: &Stride, allowance: &Allowance) -> (Findings, TimeAccount) {
        let (mut findings, mut time) = (Findings::default(), self.player.time);
        let charge = || time.charge(&allowance.cost, stride.timing, stride.tolerances);
        findings.add(allowance.check_reach().or_else(charge));
        (findings, time)
    }

    fn refuted(&self, stride: &Stride, allowance: &Allowance, first: Option<Finding>) -> Examined {
        let (speed, time) = self.check_speed(stride, allowance);
        let mut findings = Findings::default();
        findings.add(first);
        findings.extend(speed);
        Examined { findings, progress: Progress::Refuted, time }
    }

    /// The longest way from the anchor that will do.
    fn length(&self, stride: &Stride, allowance: &Allowance) -> f32 {
        let earlier = self.anchor.unproven.map_or(0.0, |since| since.metres);
        earlier + allowance.longest_way(stride, self.player.time.seconds_left(self.timing))
    }

    fn against_geometry(
        &self,
        probe: &mut Probe,
        coverage: Option<&mut Coverage>,
    ) -> Result<Examined, Halt> {
        let objects_since = probe.view.since.min(self.anchor.objects_since);
        let (place, is_buried, is_in_object) = self.anchor_place(probe, objects_since)?;
        let place = height::lifted_by_cliff(probe, place, &self.stride(Some(&place)))?;
        let mut stride = self.stride(Some(&place));
        let occupied = probe.view.occupied.len();
        let (to, ground) = match self.ground_at_claim(probe, &place, &stride)? {
            Ok(found) => found,
            Err(finding) if finding.check == Check::Door && !probe.view.unlocked => {
                return self.in_a_door(probe, finding, coverage);
            }
            Err(finding) if is_buried && self.is_still_in(probe, finding.blocked_by)? => {
                let reason = "moves inside the solid that it was put in";
                return Ok(self.unproven(&stride, Finding::unknown(Check::Solid, reason), |_| {}));
            }
            Err(finding) => {
                return Ok(self.refuted(
                    &stride,
                    &Allowance::of(&stride, &Course::ANY),
                    Some(finding),
                ));
            }
        };
        stride.to = to;
        let objects_since = match (probe.view.occupied.len() > occupied, is_in_object) {
            (true, _) => f64::MIN,
            (false, true) => objects_since,
            (false, false) => probe.view.since,
        };
        let allowance = Allowance::of(&stride, &course(probe, &place, &stride, &ground)?);
        if allowance.check_reach().is_some() {
            return Ok(self.refuted(&stride, &allowance, None));
        }
        let mut findings = Findings::default();
        findings.add(height::check_take_off(&stride));
        let contact = height::check_contact(&stride, ground.support, place.footing.is_some())
            .filter(|_| !self.is_where_it_rested());
        let is_blind =
            [&self.anchor.at, &stride.from, &to].iter().any(|at| !is_mirrored(probe, at));
        let has_climbed = self.anchor.unproven.is_some_and(|since| since.may_have_climbed);
        let could_climb = is_blind && stride.could_have_climbed();
        let is_unsupported = ground.support.footing().is_none();
        if is_unsupported && (could_climb && contact.is_some() || has_climbed)
            || has_climbed && !stride.could_have_climbed()
        {
            return Ok(self.among_unknown_objects(probe, &stride));
        }
        let is_flying_falsely = contact.is_some() || self.anchor.is_offending;
        findings.add(contact);

        let question = Question {
            stride: &stride,
            from: &place,
            is_buried,
            is_on_creature: self.is_on_creature(probe, &place)?,
            unproven: self.anchor.unproven,
            fit: ground.fit,
            support: ground.support,
            is_walked: ground.is_walked,
            is_flying_falsely,
            is_rejected: findings.rejects() || self.anchor.is_offending,
            length: self.length(&stride, &allowance),
            effort: self.effort,
        };
        let next = match question.answer(probe, coverage)? {
            Outcome::Proven(next) => Some(next),
            Outcome::BeyondData(next) => {
                let reason = "the way there may lead through a hole in the data";
                findings.add((!is_buried).then(|| Finding::unknown(Check::Data, reason)));
                Some(next)
            }
            Outcome::Undecided if !findings.rejects() => {
                let most = question.budget();
                let reason = format!("no way was found or ruled out in {most} moves");
                let finding = Finding::unknown(Check::Way, reason).counted_as_doubt();
                let was_full = most == self.tolerances.search_moves;
                return Ok(self.unproven(&stride, finding, |since| since.has_run_out = was_full));
            }
            Outcome::Undecided => {
                findings.preclude(&[Check::Way]);
                None
            }
            // The body that was proven to be there may have been another, of another size.
            Outcome::Refuted { .. } if self.has_not_moved_since_it_rested(&to) => Some(place),
            Outcome::Refuted { is_sealed: false, .. }
                if could_climb && !question.is_sealed(probe)? =>
            {
                return Ok(self.among_unknown_objects(probe, &stride));
            }
            Outcome::Refuted { .. } if self.may_have_slid(probe, &stride)? => {
                let reason =
                    "arrived beyond a wall or a door, as it may when the destination is occupied";
                findings.add(Finding::suspect(Check::Way, reason).counted_as_doubt());
                Some(self.place_at(to, ground.support.footing(), Launch::Rest))
            }
            Outcome::Refuted { findings: no_way, .. } => {
                findings.extend(no_way);
                None
            }
        };
        let next = next.filter(|_| !findings.rejects());
        let (speed, time) = self.check_speed(&stride, &allowance);
        findings.extend(speed);
        findings.add(is_blind.then(|| Finding::unknown(Check::Data, UNMIRRORED)));
        let progress = match next {
            Some(next) => self.proven(probe, &stride, &ground, next, objects_since)?,
            None => Progress::Refuted,
        };
        Ok(Examined { findings, progress, time })
    }

    /// A claim in a closed door is put to the other checks with the doors open, or a door would be a
    /// place to warp to wherever `door` is only observed.
    fn in_a_door(
        &self,
        probe: &mut Probe,
        finding: Finding,
        coverage: Option<&mut Coverage>,
    ) -> Result<Examined, Halt> {
        probe.view.unlocked = true;
        let with_doors_open = self.by_every_check(probe, coverage)?;
        probe.view.unlocked = false;
        let mut findings = Findings::from(finding);
        findings.extend(with_doors_open.findings);
        Ok(Examined { findings, progress: Progress::Refuted, time: with_doors_open.time })
    }

    /// Whether the anchor is in this building or scenery too. Only their faces stop a body, so one that
    /// has been placed inside can move about there.
    fn is_still_in(&self, probe: &mut Probe, solid: Option<Surface>) -> Result<bool, Unresolved> {
        let at = Position { rotation: Rotation::IDENTITY, ..self.anchor.at };
        let is_same = |own| match (own, solid) {
            (Surface::Building { model, .. }, Some(Surface::Building { model: other, .. }))
            | (Surface::Scenery { model, .. }, Some(Surface::Scenery { model: other, .. })) => {
                model == other
            }
            _ => false,
        };
        Ok(probe.obstruction(Build::Core, &at)?.is_some_and(is_same))
    }

    /// The game gives a floor to a body that is wedged, and it may try to jump from that. It may
    /// have been wedged as it arrived.
    fn is_where_it_rested(&self) -> bool {
        (self.anchor.is_resting || self.player.arrival.is_some())
            && self.anchor.at.displacement_to(&self.report.at).length() <= SAME_SPOT
    }

    /// Whether a claim is the very spot that was proven, so that it needs no way. Rooms can overlap, so
    /// the cell counts. No rounding is allowed, since that would add up over many reports.
    fn has_not_moved_since_it_rested(&self, to: &Position) -> bool {
        let at = &self.anchor.at;
        self.anchor.is_resting && at.cell == to.cell && at.origin == to.origin
    }

    /// Whether the client's own placement explains a claim that no way leads to.
    fn may_have_slid(&self, probe: &mut Probe, stride: &Stride) -> Result<bool, Unresolved> {
        let Some(arrival) = self.player.arrival.as_ref().filter(|arrival| arrival.is_crowded)
        else {
            return Ok(false);
        };
        let back = stride.to.displacement_to(&arrival.to);
        let beyond = back.with_z(0.0).length() - PLACEMENT_REACH - probe.shapes.radius;
        // One that arrives running gets a little further before it reports.
        Ok(back.z.abs() <= probe.shapes.step_down()
            && beyond <= PLACEMENT_REACH
            && (beyond <= 0.0
                || probe
                    .fly(Build::Ghost, &stride.to, back.with_z(0.0).normalize() * beyond)?
                    .is_ok()))
    }
}
