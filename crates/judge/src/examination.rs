//! Putting one stride to the checks, from one anchor and with one body. It changes nothing.

use footfall_physics::{MAX_SPEED, Position, Rotation, Unresolved, Vec3};

use crate::accounts::link::Timing;
use crate::accounts::time::TimeAccount;
use crate::arc::Arc;
use crate::checks::height;
use crate::checks::solid::{self, Fit};
use crate::checks::speed::{Allowance, Course, STICKING_REACH};
use crate::checks::way::{Effort, Halt, Outcome, Question, no_way_within};
use crate::findings::{Finding, Findings, UNMIRRORED};
use crate::flight::{Flight, Origin};
use crate::geometry::placement::PLACEMENT_REACH;
use crate::geometry::probe::Probe;
use crate::geometry::shapes::Build;
use crate::geometry::support::{
    Bearing, CREATURE_RANGE, Footing, Support, creature_under, creatures_around,
};
use crate::geometry::{cells, faces};
use crate::limits::height_of_speed;
use crate::player::Player;
use crate::player::anchor::{Anchor, Basis, Launch, Place, Unproven, upright};
use crate::report::{REPORT_INTERVAL, Report, ReportKind, SAME_SPOT};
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

/// What a claim does to the anchor, unless the player is corrected.
#[expect(clippy::large_enum_variant, reason = "nearly every claim is proven")]
pub(crate) enum Progress {
    Proven {
        anchor: Anchor,
        /// Where the player can be put back to, if it stands there with room to spare.
        safe_spot: Option<Position>,
        /// Whether it has only walked there.
        is_on_foot: bool,
    },
    /// The anchor stays. The claim `is_withheld` if the player may have brought that about itself.
    Unproven {
        since_anchor: Unproven,
        is_withheld: bool,
    },
    Refuted,
}

/// What has been found at the claim itself.
struct Ground {
    fit: Fit,
    support: Support,
    /// Whether the straight line to that support can be walked.
    is_walked: bool,
    /// How surely it is borne, if that is by a creature or by being wedged.
    bearing: Option<Bearing>,
}

impl Examination<'_> {
    /// Makes a stride in which the player may be sticking to a target.
    pub(crate) fn melee_speed(
        probe: &Probe,
        target: &Position,
        to: &Position,
    ) -> Result<MeleeSpeed, Unresolved> {
        if creatures_around(probe, to, CREATURE_RANGE)?.is_empty() {
            let distance = target.displacement_to(to).with_z(0.0).length();
            return Ok(MeleeSpeed::Following((distance - STICKING_REACH).max(0.0)));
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

    fn launch_arc(&self, launch: Launch) -> Arc {
        let (ability, z) = (self.ability, self.anchor.at.origin.z);
        match launch {
            Launch::Rest => ability.arc(z, 0.0, 0.0),
            Launch::Jump => ability.arc(z, ability.limits.highest_jump(), 0.0),
            Launch::Velocity(velocity) => {
                let (across, up) = (velocity.with_z(0.0).length(), velocity.z.min(MAX_SPEED));
                let arc = ability.arc(z, height_of_speed(up.max(0.0)), across.min(MAX_SPEED));
                Arc { energy: arc.energy + height_of_speed(up.clamp(-MAX_SPEED, 0.0)), ..arc }
            }
        }
    }

    fn check_speed(&self, stride: &Stride, allowance: &Allowance) -> (Findings, TimeAccount) {
        let (mut findings, mut time) = (Findings::default(), self.player.time);
        match allowance.check_reach() {
            Some(too_far) => {
                findings.add(too_far);
                findings.add(no_way_within(allowance.reach));
            }
            None => findings.add(time.charge(&allowance.cost, stride.timing, stride.tolerances)),
        }
        (findings, time)
    }

    fn refuted(&self, stride: &Stride, allowance: &Allowance, first: Option<Finding>) -> Examined {
        let (speed, time) = self.check_speed(stride, allowance);
        let mut findings = Findings::default();
        findings.add(first);
        findings.extend(speed);
        Examined { findings, progress: Progress::Refuted, time }
    }

    /// A claim that can be judged only on its speed. No slope is taken to have helped it along.
    fn unproven(
        &self,
        stride: &Stride,
        finding: Finding,
        note: impl FnOnce(&mut Unproven),
    ) -> Examined {
        let allowance =
            Allowance::of(stride, &Course { landing_tilt: Some(0.0), ..Course::default() });
        let (mut findings, time) = self.check_speed(stride, &allowance);
        let metres = match self.anchor.unproven {
            Some(since) if since.unreported == 0.0 => {
                let detour = self.ability.top_speed() * self.timing.gap.min(REPORT_INTERVAL);
                since.metres + stride.distance() + detour
            }
            _ => self.length(stride, &allowance),
        };
        let before = self.anchor.unproven.unwrap_or(Unproven::at(stride.to));
        let mut since_anchor = Unproven { at: stride.to, metres, unreported: 0.0, ..before };
        since_anchor.may_have_jumped |= self.report.kind == ReportKind::Jump;
        note(&mut since_anchor);
        let is_withheld = finding.is_doubt;
        findings.add(finding);
        Examined { findings, progress: Progress::Unproven { since_anchor, is_withheld }, time }
    }

    /// The longest way from the anchor that will do.
    fn length(&self, stride: &Stride, allowance: &Allowance) -> f32 {
        let earlier = self.anchor.unproven.map_or(0.0, |since| since.metres);
        earlier + allowance.longest_way(stride, self.player.time.seconds_left(self.timing))
    }

    /// Deals with a claim in a cell that the data does not have. Unless the data shows that it lacks
    /// some there, or the server has put the player in one, the cell is made up.
    fn in_missing_cell(
        &self,
        probe: &Probe,
        stride: &Stride,
    ) -> Result<Option<Examined>, Unresolved> {
        let (cell, anchored) = (stride.to.cell, self.anchor.at.cell);
        let layout = probe.layout(cell.landblock())?;
        if layout.has_cell(cell) {
            return Ok(None);
        }
        let is_plausible = cell.landblock() == anchored.landblock()
            && (!layout.has_cell(anchored) || cell.is_room() && layout.lacks_rooms());
        let finding = Finding::unknown(Check::Data, format!("the data has no cell {cell}"));
        if is_plausible {
            return Ok(Some(self.unproven(stride, finding, |since| since.is_beyond_data = true)));
        }
        // A fall to a made-up place, or from one, buys no distance.
        let level = stride.to.offset(Vec3::NEG_Z * stride.displacement().z);
        Ok(Some(self.unproven(
            &Stride { to: level, ..*stride },
            finding.counted_as_doubt(),
            |_| {},
        )))
    }

    fn against_geometry(
        &self,
        probe: &mut Probe,
        coverage: Option<&mut Coverage>,
    ) -> Result<Examined, Halt> {
        let objects_since = probe.view.since.min(self.anchor.objects_since);
        let (place, is_buried, is_in_object) = self.anchor_place(probe, objects_since)?;
        let place = height::lifted_by_cliff(probe, place, &self.report.at)?;
        let mut stride = self.stride(Some(&place));
        let occupied = probe.view.occupied.len();
        let (to, ground) = match self.ground_at_claim(probe, &place, &stride)? {
            Ok(found) => found,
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
            unproven: self.anchor.unproven,
            fit: ground.fit,
            support: ground.support,
            is_walked: ground.is_walked,
            is_flying_falsely,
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
                let most = self.tolerances.search_moves;
                let reason = format!("no way was found or ruled out in {most} moves");
                let finding = Finding::unknown(Check::Way, reason).counted_as_doubt();
                return Ok(self.unproven(&stride, finding, |_| {}));
            }
            Outcome::Undecided => {
                findings.add(no_way_within(question.length));
                None
            }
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

    /// The game gives a floor to a body that is wedged, and it may try to jump from that.
    fn is_where_it_rested(&self) -> bool {
        self.anchor.is_resting
            && self.anchor.at.displacement_to(&self.report.at).length() <= SAME_SPOT
    }

    /// A claim that needs something to stand on where the objects are not known.
    fn among_unknown_objects(&self, probe: &Probe, stride: &Stride) -> Examined {
        let finding = Finding::unknown(Check::Data, UNMIRRORED);
        let finding =
            if is_mirrored(probe, &stride.to) { finding.counted_as_doubt() } else { finding };
        let mut examined = self.unproven(stride, finding, |since| since.may_have_climbed = true);
        if !stride.could_have_climbed() {
            examined.findings.add(height::out_of_reach(stride, false, probe.shapes.rise));
        }
        examined
    }

    /// The anchor's place, whether it is in a solid or a hole, and whether it is in an object that the
    /// player may leave.
    fn anchor_place(
        &self,
        probe: &mut Probe,
        objects_since: f64,
    ) -> Result<(Place, bool, bool), Unresolved> {
        let at = Position { rotation: Rotation::IDENTITY, ..self.anchor.at };
        let found = probe.occupy(&at, objects_since).and_then(|is_in_object| {
            let place = match self.anchor.basis {
                Basis::Proven(place) => Some(place),
                Basis::Given { ground: ground @ Some(_), launch } => {
                    Some(self.place_at(at, Some(Footing { at, ground }), launch))
                }
                Basis::Given { ground: None, launch } => self.find_place(probe, &at, launch)?,
            };
            Ok((place, is_in_object))
        });
        let (place, is_in_object) = match found {
            Err(Unresolved::Hole(_)) => (None, false),
            found => found?,
        };
        let is_buried = place.is_none();
        let mut place = place.unwrap_or_else(|| self.place_at(at, None, Launch::Jump));
        if self.anchor.is_resting {
            place.flight = place.flight.map(|flight| flight.resting_until(self.timing.arrived));
        }
        Ok((place, is_buried, is_in_object))
    }

    /// `None` if it is in a solid.
    fn find_place(
        &self,
        probe: &mut Probe,
        at: &Position,
        launch: Launch,
    ) -> Result<Option<Place>, Unresolved> {
        let Some(at) = cells::locate(probe, at)? else { return Ok(None) };
        if solid::check(probe, &at, self.tolerances)?.is_err() {
            return Ok(None);
        }
        Ok(Some(self.place_at(at, Support::at(probe, &at)?.footing(), launch)))
    }

    /// The place of a position that was not judged. Its client may have begun to move only now.
    fn place_at(&self, start: Position, footing: Option<Footing>, launch: Launch) -> Place {
        let is_flying = footing.is_none() || launch != Launch::Rest;
        let arc = is_flying.then(|| {
            Arc::raised(self.launch_arc(launch), start.origin.z - self.anchor.at.origin.z)
        });
        let take_off = Origin { at: start, footing, arc };
        let flight =
            arc.map(|arc| Flight::new(take_off, 0.0, arc, start.origin.z, self.timing.arrived));
        Place { start, footing, flight }
    }

    /// The claim in the cell that holds it and what is there, or what is wrong with it.
    fn ground_at_claim(
        &self,
        probe: &mut Probe,
        from: &Place,
        stride: &Stride,
    ) -> Result<Result<(Position, Ground), Finding>, Unresolved> {
        let Some(to) = cells::locate(probe, &stride.to)? else {
            return Ok(Err(solid::outside_its_cell(&stride.to)));
        };
        let (to, fit) = match solid::check_or_enter(probe, &to, &from.start, self.tolerances)? {
            Ok(found) => found,
            Err(finding) => return Ok(Err(finding)),
        };
        // Too little to carry the core, which is tested where it stands, through anything.
        let near = probe.shapes.radius / 4.0;
        let walked = walk_straight(probe, from, &to, near)?;
        let is_at = |z: f32| move |footing: &Footing| (footing.at.origin.z - z).abs() <= 2.0 * near;
        if let Some(footing) = walked.filter(is_at(to.origin.z)) {
            let support = Support::Firm(footing);
            return Ok(Ok((
                to,
                Ground { fit: Fit::Clear, support, is_walked: true, bearing: None },
            )));
        }
        let mut support = Support::at(probe, &to)?;
        let mut bearing = None;
        if self.report.claims_ground() {
            if support.footing().is_none() {
                bearing = creature_under(probe, &to, self.anchor.floor)?;
            }
            if self.is_outgrown && !support.footing().as_ref().is_some_and(is_at(to.origin.z)) {
                bearing = bearing.max(Some(Bearing::Unseen));
            }
        }
        let is_where_it_was =
            |spot: Position| spot.displacement_to(&to).length() <= 4.0 * probe.shapes.radius;
        let bearing = bearing.filter(|&bearing| {
            bearing == Bearing::Here || self.anchor.unseen_footing.is_none_or(is_where_it_was)
        });
        if bearing.is_some() {
            support = Support::Firm(Footing { at: to, ground: None });
        }
        let under = support
            .footing()
            .filter(|footing| footing.at.displacement_to(&to).with_z(0.0).length() <= near);
        let is_walked = fit == Fit::Clear
            && under.is_some_and(|under| walked.as_ref().is_some_and(is_at(under.at.origin.z)));
        Ok(Ok((to, Ground { fit, support, is_walked, bearing })))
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

    fn proven(
        &self,
        probe: &mut Probe,
        stride: &Stride,
        ground: &Ground,
        mut place: Place,
        objects_since: f64,
    ) -> Result<Progress, Unresolved> {
        let (report, z) = (self.report, stride.to.origin.z);
        let is_jump = report.kind == ReportKind::Jump;
        if is_jump {
            // What is not known to bear a body earns it no height.
            let jump = self.ability.limits.highest_jump();
            let apex = match (place.footing, place.flight) {
                (None, Some(flight)) => flight.arc.apex.min(z).max(z.min(self.anchor.floor) + jump),
                (Some(footing), _) => z.min(footing.at.origin.z + probe.shapes.support) + jump,
                (None, None) => z + jump,
            };
            let arc = self.ability.arc_to(z, apex, 0.0);
            let take_off = Origin { arc: Some(arc), ..place.origin() };
            place.flight = Some(Flight::new(take_off, 0.0, arc, z, self.timing.arrived));
        }
        let real_footing = place.footing.filter(|_| ground.bearing.is_none());
        let unseen_footing = match ground.bearing {
            Some(Bearing::Unseen) => self.anchor.unseen_footing.or(Some(stride.to)),
            _ => self.anchor.unseen_footing.filter(|_| real_footing.is_none()),
        };
        let at = Position { rotation: upright(&report.at).rotation, ..stride.to };
        let anchor = Anchor {
            at,
            basis: Basis::Proven(place),
            is_resting: match is_jump {
                true => place.footing.is_none() && self.is_where_it_rested(),
                false => report.contact,
            },
            objects_since,
            floor: real_footing.map_or(self.anchor.floor, |footing| footing.at.origin.z),
            unseen_footing,
            is_offending: self.anchor.is_offending && place.footing.is_none(),
            unproven: None,
        };
        let safe_spot = match real_footing
            .filter(|footing| report.claims_ground() && footing.ground.is_some())
        {
            Some(footing) => roomy_spot(probe, &at, &footing, ground.is_walked)?,
            None => None,
        };
        let is_on_foot =
            stride.arc.is_none() && place.footing.is_some() && stride.coasting.0 == 0.0;
        Ok(Progress::Proven { anchor, safe_spot, is_on_foot })
    }
}

fn is_mirrored(probe: &Probe, at: &Position) -> bool {
    // A claim may name a landblock that it is not in.
    let is_in_it = probe.layout(at.cell.landblock()).is_ok_and(|layout| layout.has_cell(at.cell));
    let cell = if is_in_it { at.cell } else { at.outdoors().map_or(at.cell, |at| at.cell) };
    probe.view.surroundings.is_mirrored(cell.landblock())
}

/// Walks the straight line with the player's own body, and returns where that leaves it standing.
/// Most honest strides are proved by this.
fn walk_straight(
    probe: &mut Probe,
    from: &Place,
    to: &Position,
    near: f32,
) -> Result<Option<Footing>, Unresolved> {
    let Some(footing) = from.footing else { return Ok(None) };
    let walked = if footing.at.displacement_to(to).with_z(0.0).length() <= near {
        Some(footing)
    } else if footing.ground.is_some() {
        probe.walk(Build::Own, &footing.body(), to, near)?.ok().as_ref().and_then(Footing::of)
    } else {
        None
    };
    let Some(walked) = walked else { return Ok(None) };
    Ok(cells::meet(probe, walked.at.cell, to.cell)?.then_some(walked))
}

/// What the stride may have met, as far as its speed goes.
fn course(
    probe: &Probe,
    from: &Place,
    stride: &Stride,
    ground: &Ground,
) -> Result<Course, Unresolved> {
    let footing = ground.support.footing();
    let tilt =
        |footing: Footing| footing.ground.map_or(0.0, |on| on.plane.normal.with_z(0.0).length());
    let mut course = Course {
        is_walked: ground.is_walked,
        landing_tilt: footing.map(tilt),
        ..Course::default()
    };
    let descends = stride.from.origin.z - stride.to.origin.z > probe.shapes.radius;
    if stride.arc.is_some() || descends && !ground.is_walked {
        course = course.past(&faces::between(probe, &stride.from, &stride.to)?, stride);
    }
    if let Some(take_off) =
        from.flight.map(|flight| flight.take_off.at).filter(|&at| at != from.start)
    {
        course = course.past(&faces::between(probe, &take_off, &stride.to)?, stride);
    }
    Ok(course)
}

/// The claim, or else its footing, if the whole body has room to stand there.
fn roomy_spot(
    probe: &mut Probe,
    claim: &Position,
    footing: &Footing,
    is_walked: bool,
) -> Result<Option<Position>, Unresolved> {
    /// Metres within which a claim is where the pipeline stands a body.
    const SAME: f32 = 0.02;
    let is_same = claim.displacement_to(&footing.at).length() <= SAME;
    let spot = if is_same { *claim } else { Position { rotation: claim.rotation, ..footing.at } };
    Ok((is_walked || probe.obstruction(Build::Own, &footing.at)?.is_none()).then_some(spot))
}
