//! Putting a report to the checks that need the world, the cheapest first.

use footfall_physics::{LANDBLOCK_SIDE, Pipeline, Position, Scratch, Surface};

use crate::case::{Effort, Halt};
use crate::checks::solid::{self, upright};
use crate::checks::speed::{Allowance, Pace};
use crate::checks::way::{self, Ground, Way};
use crate::checks::{doors, height};
use crate::excuses::{LONGEST_SILENCE, longest_silence, may_have_slid};
use crate::findings::Findings;
use crate::flight::Flight;
use crate::judgement::{Finding, UNMIRRORED, describe};
use crate::player::{Basis, Track};
use crate::probe::{Probe, Shapes};
use crate::stride::{Footing, REPORT_INTERVAL, Stride};
use crate::support::Support;
use crate::view::View;
use crate::{Case, Check, Player, ReportKind, Unfinished, Unit, Verdict};

/// Moves that a quick judgement may make.
const QUICK_MOVES: u32 = 2_000;
/// The checks that a search for a way can trip.
const SEEKERS: [Check; 3] = [Check::Way, Check::Door, Check::Doubt];
/// The share of the budget that may go on telling a closed door from a wall.
const DOOR_SEARCH_SHARE: u32 = 20;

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
                    self.case.trust(player, self.findings);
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
        // A flight keeps the limits that it began with, however long it takes.
        let silence = if track.flight.is_some() { f64::MAX } else { LONGEST_SILENCE };
        let began = self.set_out(&track, silence);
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
        let is_far = !(..LANDBLOCK_SIDE).contains(&stride.distance());
        let is_exempt = self.case.policy.exempt_landblocks.contains(&to.cell.landblock());
        if !self.case.is_mirrored(&to) && (is_exempt || !is_far) {
            return Err(blind(UNMIRRORED));
        }
        if is_exempt {
            self.findings.exempt = self.findings.verdict() == Verdict::Accept;
            self.case.trust(player, self.findings);
            return Ok(());
        }
        let Case { surroundings, rules, .. } = *self.case;
        let pipeline = Pipeline::new(surroundings, rules, scratch);
        let mut probe = Probe { pipeline, shapes: &shapes, work: 0 };
        if self.is_in_no_room(player, &stride, &probe)? {
            return Ok(());
        }
        if is_far {
            return self.try_far_stride(player, &stride, &shapes, scratch);
        }
        let silence = longest_silence(&stride, &mut probe)?;
        let since = self.set_out(&track, silence) - f64::from(tolerances.door_delay);
        self.survey(player, stride, &shapes, since, scratch)
    }

    /// The earliest that the client can have set out, on the server's clock.
    fn set_out(&self, track: &Track, silence: f64) -> f64 {
        track.time.max(self.case.time - silence) - f64::from(self.case.tolerances.lag)
    }

    fn weigh_doubt(&mut self, player: &mut Player) {
        let Case { time, tolerances, .. } = *self.case;
        if let Some(doubt) = self.findings.doubt.take().filter(|_| !self.findings.enforced) {
            self.findings.add(player.doubts.weigh(&doubt, time, tolerances));
        }
    }

    /// Deals with a report from a room that the data does not have. That is no place to be judged
    /// from, so the player stays where it was, with the time that the report may stand for.
    fn is_in_no_room(
        &mut self,
        player: &mut Player,
        stride: &Stride,
        probe: &Probe,
    ) -> Result<bool, Halt> {
        let cell = stride.to.cell;
        let layout = probe.pipeline.block(cell.landblock())?.landblock.layout();
        if !cell.is_room() || layout.has_cell(cell) {
            return Ok(false);
        }
        let reason = format!("the data has no cell {cell}");
        player.track.unseen += REPORT_INTERVAL;
        let from = stride.from().cell;
        let was_put_in_one = from.landblock() == cell.landblock() && !layout.has_cell(from);
        if was_put_in_one || layout.lacks_rooms() {
            let jump = Flight::duration(stride.jump_height, 0.0, 0.0);
            player.track.unseen += stride.tolerances.freeze + jump;
            self.findings.add(Finding::unknown(Check::Data, reason));
        } else {
            self.findings.add_provoked(reason);
            self.weigh_doubt(player);
        }
        Ok(true)
    }

    /// Judges a stride too long for a way to be sought, by its length and its end alone.
    fn try_far_stride(
        &mut self,
        player: &mut Player,
        stride: &Stride,
        shapes: &Shapes,
        scratch: &mut Scratch,
    ) -> Result<(), Halt> {
        let Case { surroundings, rules, tolerances, time, report, .. } = *self.case;
        let allowance = player.pace.far_allowance(stride);
        self.findings.add(allowance.check(stride));
        let (length, z) = (way::longest(stride, &allowance), stride.to.origin.z);
        let is_too_high = z > stride.flight.energy + tolerances.rise && stride.track.unseen == 0.0;
        let no_way = || barred(length, None, None);
        self.findings.add((stride.distance() > length || is_too_high).then(no_way));
        self.findings.add_provoked("it has gone too far for a way to be sought");
        self.weigh_doubt(player);

        let since = self.set_out(stride.track, f64::MAX) - f64::from(tolerances.door_delay);
        let view = View { surroundings, since, held: &[], unlocked: false };
        let mut probe = Probe { pipeline: Pipeline::new(&view, rules, scratch), shapes, work: 0 };
        let (at, basis) = match solid::check(&mut probe, &stride.to, tolerances)? {
            Ok(at) => (at, Basis::Trusted),
            Err(finding) => {
                self.findings.add(finding);
                self.findings.add(no_way());
                (stride.to, Basis::Buried)
            }
        };
        if !self.findings.enforced {
            let mut flight = stride.flight.resumed(z, time, stride.flight.energy);
            flight.from = at;
            let is_flying = !report.contact || report.kind == ReportKind::Jump;
            let flight = is_flying.then_some(flight.held_up());
            player.track = Track { flight, doors_since: since, ..Track::new(at, time, basis) };
            player.pace.spend(stride, &allowance);
            let footing = Footing { walked: false, support: Support::Air };
            if report.claims_ground() {
                player.pace.land(stride, &allowance, &footing);
            }
        }
        Ok(())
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
        let doors_since = since.min(stride.track.doors_since);
        let held = doors::held(&mut probe, surroundings, stride.track, doors_since)?;
        let view = View { surroundings, since, held: &held.objects, unlocked: false };
        let next = self.try_stride(player, stride, shapes, view, scratch)?;

        self.weigh_doubt(player);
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

        let finding = match stride.track.basis {
            Basis::Buried => self.seek_way_out(&stride, &allowance, shapes, view, scratch)?,
            _ if footing.walked || !self.findings.await_any(&SEEKERS) => None,
            _ => self.seek_way(&stride, &allowance, shapes, view, scratch)?,
        };
        self.findings.add(finding);
        pace.spend(&stride, &allowance);
        if stride.report.claims_ground() {
            pace.land(&stride, &allowance, &footing);
        }
        let ground = footing.support.ground().filter(|_| stride.report.claims_ground());
        let burial =
            stride.track.buried_after(stride.distance()).filter(|_| basis == Basis::Buried);
        Ok((Track { ground, flight, burial, ..Track::new(stride.to, stride.time, basis) }, pace))
    }

    /// Seeks a way from the last position outside a solid. Going in was the offence and has been
    /// rejected, so this matters only where it leads to a correction.
    fn seek_way_out(
        &mut self,
        stride: &Stride,
        allowance: &Allowance,
        shapes: &Shapes,
        view: View,
        scratch: &mut Scratch,
    ) -> Result<Option<Finding>, Halt> {
        let matters = !self.findings.enforced && self.findings.enforces_any(&SEEKERS);
        let Some(burial) = stride.track.burial.filter(|_| matters) else { return Ok(None) };
        let track = Track::new(burial.from, stride.track.time, burial.basis);
        let whole = Stride { track: &track, ..*stride };
        let allowance = allowance.longer_by(burial.metres);
        if whole.distance() >= LANDBLOCK_SIDE {
            return Ok(Some(barred(way::longest(&whole, &allowance), None, None)));
        }
        self.seek_way(&whole, &allowance, shapes, view, scratch)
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
        let mut probe = Probe { pipeline: Pipeline::new(&view, rules, scratch), shapes, work: 0 };
        let is_hearsay = stride.track.basis == Basis::Trusted
            || may_have_slid(stride, finding.check, &mut probe)?;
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
