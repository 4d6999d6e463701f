//! Putting a report to the checks that need the world, the cheapest first.

use footfall_physics::{LANDBLOCK_SIDE, Pipeline, Position, Scratch, Surface};

use crate::case::{Effort, Halt};
use crate::checks::solid::{self, upright};
use crate::checks::speed::{Allowance, PLACEMENT_REACH, Pace};
use crate::checks::way::{self, Ground, Way};
use crate::checks::{doors, height};
use crate::flight::Flight;
use crate::judgement::{Finding, UNMIRRORED, describe};
use crate::player::{Basis, Track};
use crate::probe::{Probe, Shapes};
use crate::stride::{Footing, Stride};
use crate::view::View;
use crate::{Case, Check, Player, Policy, Unfinished, Unit, Verdict};

/// Moves that a quick judgement may make.
const QUICK_MOVES: u32 = 2_000;
/// The share of the budget that may go on telling a closed door from a wall.
const DOOR_SEARCH_SHARE: u32 = 20;
/// Seconds that a client can be on the move and silent with no flight under way, as when it slips
/// off something. Whatever happened longer before a report, it happened while the client stood still.
const LONGEST_SILENCE: f64 = 15.0;

/// What the checks have found so far.
pub(crate) struct Findings<'a> {
    policy: &'a Policy,
    /// An enforced reject if there is one, and otherwise the first of the gravest.
    pub(crate) gravest: Option<Finding>,
    /// Whether the player is to be corrected.
    pub(crate) enforced: bool,
    /// Whether the report is out of date.
    pub(crate) discard: bool,
    pub(crate) exempt: bool,
    pub(crate) work: u32,
}

impl<'a> Findings<'a> {
    pub(crate) fn new(policy: &'a Policy) -> Self {
        Self { policy, gravest: None, enforced: false, discard: false, exempt: false, work: 0 }
    }

    pub(crate) fn add(&mut self, finding: impl Into<Option<Finding>>) {
        let Some(finding) = finding.into().filter(|_| !self.enforced) else { return };
        self.enforced =
            finding.verdict == Verdict::Reject && self.policy.enforce.contains(&finding.check);
        if self.enforced || finding.verdict > self.verdict() {
            self.gravest = Some(finding);
        }
    }

    fn verdict(&self) -> Verdict {
        self.gravest.as_ref().map_or(Verdict::Accept, |finding| finding.verdict)
    }

    /// Whether any of these checks could still change the outcome. Tripping a check that is only
    /// observed must not get a client past one that is enforced.
    fn await_any(&self, checks: &[Check]) -> bool {
        let is_enforced = |check| self.policy.enforce.contains(check);
        !self.enforced && (self.verdict() != Verdict::Reject || checks.iter().any(is_enforced))
    }
}

pub(crate) struct Trial<'t, 'a> {
    pub(crate) case: &'t Case<'a>,
    pub(crate) findings: &'t mut Findings<'a>,
    pub(crate) effort: Effort,
    pub(crate) ground: Option<&'t mut Ground>,
}

impl Trial<'_, '_> {
    /// Judges the report and, unless that corrects the player, follows it.
    pub(crate) fn hold(
        &mut self,
        player: &mut Player,
        scratch: &mut Scratch,
    ) -> Result<(), Unfinished> {
        match self.examine(player, scratch) {
            Err(Halt::Unfinished(unfinished)) => return Err(unfinished),
            Err(Halt::Blind(reason)) => {
                self.findings.add(Finding::unknown(Check::Data, reason));
                if !self.findings.enforced {
                    self.case.trust(player);
                }
            }
            Ok(()) => {}
        }
        Ok(())
    }

    fn examine(&mut self, player: &mut Player, scratch: &mut Scratch) -> Result<(), Halt> {
        let Case { report, tolerances, actor, time, .. } = *self.case;
        let blind = |reason: &str| Halt::Blind(reason.into());
        let track = player.track.clone();
        if !self.case.is_mirrored(&track.at) {
            return Err(blind(UNMIRRORED));
        }
        if report.charging {
            player.limits.charge(time);
        }
        let silence = if track.flight.is_some() { f64::MAX } else { LONGEST_SILENCE };
        // The earliest that the client can have set out, on the server's clock.
        let began = track.time.max(time - silence) - f64::from(tolerances.lag);
        let limits = (player.limits.highest_since(began - f64::from(tolerances.limits_delay)))
            .ok_or_else(|| blind("the player has not been given limits"))?;
        let shapes =
            Shapes::of(actor, tolerances).ok_or_else(|| blind("its setup has no spheres"))?;
        if track.basis == Basis::Unsure {
            return Err(blind("its last position is not known"));
        }
        let (speed, jump_height) = (limits.top_speed(actor.profile.scale), limits.jump_height);
        let thrown = speed.max(player.pace.coasting(track.time));
        let flight =
            track.flight.unwrap_or_else(|| Flight::new(track.at, time, jump_height, thrown));
        let to = upright(&report.at);
        let stride =
            Stride { track: &track, report, tolerances, to, time, speed, jump_height, flight };

        // Speed alone needs no geometry, so a warp cannot hide where there is none.
        let widest = player.pace.widest_allowance(&stride);
        self.findings.add(widest.check(&stride));
        if self.findings.enforced {
            return Ok(());
        }
        if !self.case.is_mirrored(&to) {
            return Err(blind(UNMIRRORED));
        }
        if self.case.policy.exempt_landblocks.contains(&to.cell.landblock()) {
            self.findings.exempt = self.findings.verdict() == Verdict::Accept;
            self.case.trust(player);
            return Ok(());
        }
        if !(..LANDBLOCK_SIDE).contains(&stride.distance()) {
            let length = way::longest(&stride, &widest);
            self.findings.add((stride.distance() > length).then(|| barred(length, None, None)));
            return Err(blind("it has gone too far to be followed"));
        }
        let since = began - f64::from(tolerances.door_delay);
        self.survey(player, stride, &shapes, since, scratch)
    }

    /// Finds what the client may have passed through, and tries the stride without it.
    fn survey(
        &mut self,
        player: &mut Player,
        stride: Stride,
        shapes: &Shapes,
        since: f64,
        scratch: &mut Scratch,
    ) -> Result<(), Halt> {
        let Case { surroundings, rules, .. } = *self.case;
        let mut probe =
            Probe { pipeline: Pipeline::new(surroundings, rules, scratch), shapes, work: 0 };
        let cell = stride.to.cell;
        let layout = probe.pipeline.block(cell.landblock())?.landblock.layout();
        if cell.is_room() && !layout.has_cell(cell) {
            // Either the data differs or the cell is made up. Neither is a place to be judged from.
            let reason = format!("the data has no cell {cell}");
            self.findings.add(Finding::unknown(Check::Data, reason));
            player.track.basis = Basis::Interrupted;
            return Ok(());
        }
        let doors_since = since.min(stride.track.doors_since);
        let held = doors::held(&mut probe, surroundings, stride.track, doors_since)?;
        let view = View { surroundings, since, held: &held.objects, unlocked: false };
        let next = self.try_stride(player, stride, shapes, view, scratch)?;

        let doubt =
            self.findings.gravest.as_ref().and_then(|finding| {
                player.doubts.weigh(finding, self.case.time, self.case.tolerances)
            });
        self.findings.add(doubt);
        if !self.findings.enforced {
            let (track, pace) = next;
            if self.findings.verdict() == Verdict::Accept && self.case.report.claims_ground() {
                player.put_back = Position { cell: track.at.cell, ..self.case.report.at };
            }
            let doors_since = if held.in_door { doors_since } else { since };
            (player.track, player.pace) = (Track { doors_since, ..track }, pace);
        }
        Ok(())
    }

    /// Returns the track and the pace that following the report would leave.
    fn try_stride(
        &mut self,
        player: &Player,
        mut stride: Stride,
        shapes: &Shapes,
        view: View,
        scratch: &mut Scratch,
    ) -> Result<(Track, Pace), Halt> {
        let rules = self.case.rules;
        let mut probe = Probe { pipeline: Pipeline::new(&view, rules, scratch), shapes, work: 0 };
        let mut basis = Basis::Reported;
        match solid::check(&mut probe, &stride.to, stride.tolerances)? {
            Ok(at) => stride.to = at,
            Err(finding) => {
                self.findings.add(finding);
                basis = Basis::Buried;
            }
        }
        let mut pace = player.pace;
        let is_near = stride.distance() <= pace.widest_allowance(&stride).longest_stride();
        let footing = Footing::of(&stride, is_near, &mut probe)?;
        let allowance = pace.allowance(&stride, &footing, &probe)?;
        self.findings.add(allowance.check(&stride));
        let (finding, flight) = height::check(&stride, footing.support, &probe)?;
        self.findings.add(finding);
        self.findings.work = probe.work;

        let has_start = stride.track.basis != Basis::Buried;
        if !footing.walked && has_start && self.findings.await_any(&[Check::Way, Check::Door]) {
            let finding = self.seek_way(&stride, &allowance, shapes, view, scratch)?;
            self.findings.add(finding);
        }
        pace.spend(&stride, &allowance);
        if stride.report.claims_ground() {
            pace.land(&stride, &allowance, &footing);
        }
        let ground = footing.support.ground().filter(|_| stride.report.claims_ground());
        Ok((Track { ground, flight, ..Track::new(stride.to, stride.time, basis) }, pace))
    }

    fn seek_way(
        &mut self,
        stride: &Stride,
        allowance: &Allowance,
        shapes: &Shapes,
        view: View,
        scratch: &mut Scratch,
    ) -> Result<Option<Finding>, Halt> {
        let (rules, work, most) =
            (self.case.rules, self.findings.work, stride.tolerances.search_moves);
        let budget = if self.effort == Effort::Quick { QUICK_MOVES.min(most) } else { most };
        let length = way::longest(stride, allowance);
        let mut probe = Probe { pipeline: Pipeline::new(&view, rules, scratch), shapes, work };
        let way = way::seek(stride, length, &mut probe, budget, self.ground.as_deref_mut())?;
        self.findings.work = probe.work;
        let obstacles = match way {
            Way::Found => return Ok(None),
            _ if budget < most => return Err(Halt::Unfinished(Unfinished::NeedsSearch)),
            Way::Undecided => {
                let reason = format!("no way was found or ruled out in {most} moves");
                return Ok(Some(Finding::unknown(Check::Way, reason)));
            }
            Way::Barred(obstacles) => obstacles,
        };
        let named =
            |&surface: &Surface| Some((surface, doors::name(&probe, surface, stride.from())?));
        let mut door = obstacles.iter().find_map(named);
        if door.is_some() {
            let (unlocked, work) = (View { unlocked: true, ..view }, probe.work);
            let mut probe =
                Probe { pipeline: Pipeline::new(&unlocked, rules, scratch), shapes, work };
            let way = way::seek(stride, length, &mut probe, work + most / DOOR_SEARCH_SHARE, None)?;
            door.take_if(|_| !matches!(way, Way::Found));
            self.findings.work = probe.work;
        }
        let finding = barred(length, door, obstacles.first().copied());
        let finding = finding.measuring(stride.distance(), length, Unit::Metres);
        // A placement slides past thin walls, to wherever the client's own creatures leave room.
        let may_have_slid =
            stride.track.basis == Basis::Placed && stride.distance() <= 2.0 * PLACEMENT_REACH;
        let is_hearsay = may_have_slid || stride.track.basis == Basis::Trusted;
        Ok(Some(if is_hearsay { finding.only_suspect() } else { finding }))
    }
}

fn barred(length: f32, door: Option<(Surface, String)>, first: Option<Surface>) -> Finding {
    match (door, first) {
        (Some((door, name)), _) => {
            let reason = format!("passed {name}, with no way round within {length:.0} m");
            Finding::reject(Check::Door, reason).blocked_by(Some(door))
        }
        (None, Some(surface)) => {
            let reason = format!("no way within {length:.0} m leads past {}", describe(surface));
            Finding::reject(Check::Way, reason).blocked_by(first)
        }
        (None, None) => {
            Finding::reject(Check::Way, format!("no way within {length:.0} m leads there"))
        }
    }
}
