//! Way: a walk, a jump or a fall leads from the anchor to the claim, in the distance that the time
//! allows, and passes no closed door.

use footfall_physics::{Position, Surface, Unresolved, Vec3};

use super::height;
use super::solid::Fit;
use crate::arc::Arc;
use crate::findings::{Finding, Findings, describe};
use crate::flight::{Flight, Origin};
use crate::geometry::faces::{self, Face};
use crate::geometry::probe::Probe;
use crate::geometry::shapes::Build;
use crate::geometry::support::{CREATURE_RANGE, Footing, Support, collides, creatures_around};
use crate::player::anchor::{Place, Unproven};
use crate::stride::{STAIRS, Stride};
use crate::verdict::{Check, Unit};
use crate::way::{self, Coverage, Found, Lineage, Quest, Way};

/// Moves that a quick judgement may make.
const QUICK_MOVES: u32 = 2_000;
/// The share of the budget that may go on telling a closed door from a wall.
const DOOR_SEARCH_SHARE: u32 = 20;

/// How long a judgement may take. Any that is given is the same with either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    Quick,
    Full,
}

/// Why a check stopped early.
pub(crate) enum Halt {
    Unresolved(Unresolved),
    NeedsSearch,
}

impl From<Unresolved> for Halt {
    fn from(unresolved: Unresolved) -> Self {
        Self::Unresolved(unresolved)
    }
}

/// What the check makes of a claim.
pub(crate) enum Outcome {
    Proven(Place),
    /// It may have come through a hole in the data, and nothing more will ever be known.
    BeyondData(Place),
    Refuted {
        findings: Findings,
        is_sealed: bool,
    },
    Undecided,
}

/// A claim, and where it is to be reached from.
pub(crate) struct Question<'q> {
    pub(crate) stride: &'q Stride<'q>,
    pub(crate) from: &'q Place,
    /// Whether that is in a solid or a hole.
    pub(crate) is_buried: bool,
    pub(crate) unproven: Option<Unproven>,
    /// How a body fits at the claim, and what it stands on there.
    pub(crate) fit: Fit,
    pub(crate) support: Support,
    /// Whether the body has been walked to that footing.
    pub(crate) is_walked: bool,
    /// Whether it has been shown to stand on nothing, or is still in a flight that was rejected. No
    /// slope or edge is then looked for that might explain its height.
    pub(crate) is_flying_falsely: bool,
    /// The longest way that will do.
    pub(crate) length: f32,
    pub(crate) effort: Effort,
}

/// The flight that a player was in, when its claim was sent.
#[derive(Clone, Copy)]
struct Continued {
    flight: Flight,
    /// Whether the claim is under its arc.
    is_on_arc: bool,
    /// The least lineage of an arc that can still be so high by then.
    lineage: Lineage,
}

impl Question<'_> {
    pub(crate) fn answer(
        &self,
        probe: &mut Probe,
        coverage: Option<&mut Coverage>,
    ) -> Result<Outcome, Halt> {
        let continued = self.continued(probe.shapes.rise);
        let proven = |found| Outcome::Proven(self.place_after(continued, found));
        if let Some(found) = self.try_directly(probe, continued)? {
            return Ok(proven(found));
        }
        let quest = self.quest(continued);
        if self.is_flying_falsely
            && self.support == Support::Air
            && way::straight(probe, &self.from.start, &self.stride.to)?.is_ok()
            || self.is_far_too_high(probe, continued)?
        {
            return self.refute(probe, &quest, Vec::new(), false);
        }
        let budget = self.stride.tolerances.search_moves;
        let mut way = self.search(probe, quest.clone(), budget, coverage)?;
        if let (Way::Barred { is_sealed: false, .. }, Some(continued)) = (&way, continued)
            && let Some(again) = self.quest_from_take_off(&quest, continued)
        {
            way = match self.search(probe, again, budget, None)? {
                Way::Barred { .. } => way,
                // It is the same flight whatever it has touched, so its time runs on.
                Way::Found(found) => Way::Found(Found {
                    arc: found.arc.map(|(arc, _)| (arc, Lineage::Thrown)),
                    ..found
                }),
                other => other,
            };
        }
        Ok(match way {
            Way::Found(found) => proven(found),
            Way::Barred { obstacles, is_sealed } => {
                self.refute(probe, &quest, obstacles, is_sealed)?
            }
            Way::BeyondData => Outcome::BeyondData(self.place_after(None, self.at_claim(None))),
            Way::Undecided if self.unproven.is_some_and(|since| since.is_beyond_data) => {
                Outcome::BeyondData(self.place_after(None, self.at_claim(None)))
            }
            Way::Undecided => Outcome::Undecided,
        })
    }

    /// Whether there is no way even over objects that footfall does not know of.
    pub(crate) fn is_sealed(&self, probe: &mut Probe) -> Result<bool, Halt> {
        let mut quest = self.quest(None);
        let climb = STAIRS * self.length / 2.0 + self.stride.ability.limits.highest_jump();
        quest.from.arc = Some(Arc::unbounded(self.z().max(self.from.start.origin.z) + climb));
        let budget = self.stride.tolerances.search_moves;
        Ok(matches!(self.search(probe, quest, budget, None)?, Way::Barred { .. }))
    }

    fn z(&self) -> f32 {
        self.stride.to.origin.z
    }

    fn distance_from(&self, at: &Position) -> f32 {
        at.displacement_to(&self.stride.to).with_z(0.0).length()
    }

    fn may_have_jumped(&self) -> bool {
        self.unproven.is_some_and(|since| since.may_have_jumped || since.may_have_climbed)
    }

    fn continued(&self, rise: f32) -> Option<Continued> {
        let mut before = self.from.flight.filter(|_| !self.may_have_jumped())?;
        before.arc = self.stride.ability.pulled(before.arc);
        let (z, timing) = (self.z() - rise, self.stride.timing);
        let flight =
            before.advanced(self.from.start.displacement_to(&self.stride.to), self.z(), timing);
        let lineage = if z <= before.advanced(Vec3::ZERO, self.z(), timing).arc.ceiling() {
            Lineage::Start
        } else if z <= flight.sliding_ceiling() {
            Lineage::Thrown
        } else {
            Lineage::Fresh
        };
        Some(Continued { flight, is_on_arc: flight.arc.covers(self.z(), rise), lineage })
    }

    fn at_claim(&self, arc: Option<(Arc, Lineage)>) -> Found {
        Found { last: self.stride.to, footing: self.support.footing(), arc }
    }

    /// Tries the ways that need no search, which are those of nearly every honest stride.
    fn try_directly(
        &self,
        probe: &mut Probe,
        continued: Option<Continued>,
    ) -> Result<Option<Found>, Unresolved> {
        if self.is_walked {
            return Ok(Some(self.at_claim(None)));
        }
        if self.is_buried || self.fit != Fit::Clear {
            return Ok(None);
        }
        let (Stride { to, ability, coasting, .. }, rise) = (self.stride, probe.shapes.rise);
        // One that has landed may have stood there for any time.
        let is_in_time =
            self.support.footing().is_some() || continued.is_some_and(|it| it.is_on_arc);
        let flying = self.from.flight.filter(|_| is_in_time);
        let arcs = [
            flying.map(|flight| (self.from.start, ability.pulled(flight.arc), Lineage::Start)),
            (self.from.footing).map(|Footing { at, .. }| {
                (at, ability.arc(at.origin.z, 0.0, coasting.0), Lineage::Fresh)
            }),
        ];
        for (from, arc, lineage) in arcs.into_iter().flatten() {
            let (distance, ceiling) = (self.distance_from(&from), arc.ceiling() + rise);
            let arc = arc.after(from.displacement_to(to));
            if distance <= self.length
                && arc.covers(self.z(), rise)
                && (way::straight(probe, &from, to)?.is_ok()
                    || way::leaps(probe, &from, to, ceiling)?)
            {
                return Ok(Some(self.at_claim(Some((arc, lineage)))));
            }
        }
        for attempt in [Self::try_running_off, Self::try_sliding, Self::try_off_a_creature] {
            if let Some(found) = attempt(self, probe, continued)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// A body may leave the ground anywhere along the straight line: at a ledge, or over a crest.
    fn try_running_off(
        &self,
        probe: &mut Probe,
        _: Option<Continued>,
    ) -> Result<Option<Found>, Unresolved> {
        let (Stride { to, ability, coasting, .. }, rise) = (self.stride, probe.shapes.rise);
        let (leg, mut footing) = (2.0 * probe.shapes.radius, self.from.footing);
        if self.support.footing().is_some() || self.distance_from(&self.from.start) > self.length {
            return Ok(None);
        }
        while let Some(last) =
            footing.filter(|it| it.ground.is_some() && self.distance_from(&it.at) > leg)
        {
            let next =
                last.at.offset(last.at.displacement_to(to).with_z(0.0).clamp_length_max(leg));
            footing = probe
                .walk(Build::Own, &last.body(), &next, leg / 8.0)?
                .ok()
                .as_ref()
                .and_then(Footing::of);
            let Some(Footing { at, .. }) = footing else { break };
            let arc = ability.arc(at.origin.z, 0.0, coasting.0).after(at.displacement_to(to));
            if arc.covers(self.z(), rise) && way::straight(probe, &at, to)?.is_ok() {
                return Ok(Some(self.at_claim(Some((arc, Lineage::Fresh)))));
            }
        }
        Ok(None)
    }

    /// A creature's round top turns a jump upwards as a slope does, and the search leaves creatures out.
    fn try_off_a_creature(
        &self,
        probe: &mut Probe,
        continued: Option<Continued>,
    ) -> Result<Option<Found>, Unresolved> {
        /// Metres by which the client may have had the creature beside the straight line.
        const BESIDE: f32 = 3.0;
        let Some(Continued { flight, lineage: Lineage::Start | Lineage::Thrown, .. }) = continued
        else {
            return Ok(None);
        };
        let Origin { at: take_off, arc: Some(arc), .. } = flight.take_off else { return Ok(None) };
        let (from, to, z, rise) = (&self.from.start, &self.stride.to, self.z(), probe.shapes.rise);
        let middle = take_off.offset(take_off.displacement_to(to) / 2.0);
        let radius = (self.distance_from(&take_off) / 2.0 + BESIDE).min(CREATURE_RANGE / 2.0);
        let top = arc.sphere_ceiling(take_off.origin.z);
        let is_explained = z <= top.min(flight.sliding_ceiling()) + rise
            && self.distance_from(from) <= self.length
            && creatures_around(probe, &middle, radius)?.iter().any(|it| collides(probe, it))
            && way::straight(probe, from, to)?.is_ok();
        let arc = Arc {
            energy: flight.arc.energy,
            ..Arc::new(z.min(top), (top - z).max(0.0), flight.arc.speed)
        };
        Ok(is_explained.then(|| self.at_claim(Some((arc, Lineage::Thrown)))))
    }

    /// A body that is on a steep face may have slid there, as high as its take-off can have carried it.
    fn try_sliding(
        &self,
        probe: &mut Probe,
        continued: Option<Continued>,
    ) -> Result<Option<Found>, Unresolved> {
        let Some(Continued { flight, lineage: Lineage::Start | Lineage::Thrown, .. }) =
            continued.filter(|_| self.support == Support::Steep)
        else {
            return Ok(None);
        };
        let (from, to, z, rise) = (&self.from.start, &self.stride.to, self.z(), probe.shapes.rise);
        let top = self.slide_ceiling(probe, &flight)?;
        if z > top.min(flight.sliding_ceiling()) + rise || self.distance_from(from) > self.length {
            return Ok(None);
        }
        let is_clear = way::straight(probe, from, to)?.is_ok()
            || way::leaps(probe, from, to, z.max(from.origin.z) + rise)?;
        let arc = Arc {
            turned_at: Some(z),
            ..Arc::new(z.min(top), (top - z).max(0.0), flight.arc.speed_off(z, 1.0))
        };
        Ok(is_clear.then(|| {
            self.at_claim(Some((Arc { energy: flight.arc.energy, ..arc }, Lineage::Thrown)))
        }))
    }

    /// The highest z to which the steep faces along the stride can have carried a flight.
    fn slide_ceiling(&self, probe: &Probe, flight: &Flight) -> Result<f32, Unresolved> {
        let Origin { at, arc, .. } = flight.take_off;
        let arc = arc.unwrap_or_else(|| Arc {
            energy: flight.arc.energy,
            ..self.stride.ability.arc(at.origin.z, 0.0, self.stride.coasting.0)
        });
        let faces = faces::between(probe, &self.from.start, &self.stride.to)?;
        let steep = faces.iter().filter(|face| face.is_steep());
        Ok(steep
            .map(|face| arc.slide_ceiling(at.origin.z, face.gentlest_steep()))
            .fold(f32::MIN, f32::max))
    }

    /// Whether a claim in the air is above its arc, with nothing around that it could have fallen
    /// from or been thrown by.
    fn is_far_too_high(
        &self,
        probe: &mut Probe,
        continued: Option<Continued>,
    ) -> Result<bool, Unresolved> {
        let is_explained =
            self.support.footing().is_some() || continued.is_some_and(|it| it.is_on_arc);
        if is_explained || self.may_have_jumped() || self.is_buried {
            return Ok(false);
        }
        let z = self.z() - probe.shapes.rise;
        if self.from.footing.is_none()
            && continued.is_some_and(|it| it.flight.is_overdue(z, self.stride.timing))
        {
            return Ok(true);
        }
        let (Stride { from, to, ability, coasting, .. }, shapes) = (self.stride, probe.shapes);
        let is_outdoors = !(from.cell.is_room() && to.cell.is_room());
        let Some(faces) = faces::within(probe, to, self.length, is_outdoors)? else {
            return Ok(false);
        };
        // A body leaves walkable terrain only at a face that is not, or with a landing's speed.
        let has_cliffs =
            coasting.0 > 0.0 || faces.iter().any(|face| face.is_terrain && face.is_steep());
        let fall_from = |face: &Face| ability.arc(face.top + shapes.step_up(), 0.0, coasting.0);
        let edges =
            faces.iter().filter(|face| face.is_walkable() && (has_cliffs || !face.is_terrain));
        if edges
            .map(|face| fall_from(face).after(Vec3::X * face.distance))
            .any(|arc| self.z() <= arc.ceiling() + shapes.rise)
        {
            return Ok(false);
        }
        let take_off = self.from.flight.map_or(*from, |flight| flight.take_off.at);
        let slopes =
            [faces::between(probe, from, to)?, faces::between(probe, &take_off, to)?].concat();
        let walkable = slopes.iter().filter(|face| face.is_walkable());
        let mut energy = walkable.map(|face| fall_from(face).energy).fold(f32::MIN, f32::max);
        if let Some(continued) = continued.filter(|it| it.lineage != Lineage::Fresh) {
            energy = energy.max(continued.flight.arc.energy);
        } else if self.from.footing.is_some() {
            energy = energy.max(self.stride.widest_arc().energy);
        }
        // A wall can turn a body out of the plane in which it was thrown.
        let is_aimed = |face: &Face| {
            self.support != Support::Air || face.aims_at(to.origin, shapes.rise + shapes.support)
        };
        let mut throwers = slopes
            .iter()
            .filter(|face| face.tilt() > 0.0 && face.bottom <= energy && is_aimed(face));
        Ok(!throwers.any(|face| self.z() <= face.lift(energy) + shapes.rise + shapes.radius))
    }

    fn quest(&self, continued: Option<Continued>) -> Quest {
        let mut from = self.from.origin();
        if self.unproven.is_some_and(|since| since.may_have_climbed) {
            from.arc = Some(Arc::unbounded(self.stride.widest_arc().apex.max(self.z())));
        }
        let in_the_air = continued.filter(|_| self.support.footing().is_none());
        Quest {
            from,
            is_buried: self.is_buried,
            to: self.stride.to,
            fit: self.fit,
            footing: self.support.footing(),
            lineage: in_the_air.map_or(Lineage::Start, |continued| continued.lineage),
            near: 0.0,
            length: self.length,
            ability: self.stride.ability,
            coasting: self.stride.coasting.0,
            may_jump: self.may_have_jumped(),
            shortest: false,
        }
    }

    /// The reports of a flight may have fitted one arc while the body was on another, having touched
    /// something on the way. So what fails from the last of them is tried from the take-off.
    fn quest_from_take_off(&self, quest: &Quest, continued: Continued) -> Option<Quest> {
        let Flight { take_off, metres, .. } = self.from.flight?;
        let is_in_time = self.support.footing().is_some() || continued.lineage != Lineage::Fresh;
        (is_in_time && take_off != quest.from).then(|| Quest {
            from: take_off,
            lineage: Lineage::Thrown,
            length: metres + self.length,
            ..quest.clone()
        })
    }

    fn search(
        &self,
        probe: &mut Probe,
        quest: Quest,
        budget: u32,
        coverage: Option<&mut Coverage>,
    ) -> Result<Way, Halt> {
        let allowed = if self.effort == Effort::Quick { QUICK_MOVES.min(budget) } else { budget };
        let way = way::search(probe, quest, allowed, coverage)?;
        if allowed < budget && probe.work >= allowed { Err(Halt::NeedsSearch) } else { Ok(way) }
    }

    /// Where the next way begins.
    fn place_after(&self, continued: Option<Continued>, found: Found) -> Place {
        let (start, footing) = match self.fit {
            Fit::Clear => (self.stride.to, self.support.footing()),
            Fit::Pressed => {
                // What bears the claim may lie beyond the wall, so only its height is taken.
                let beside = |under: Footing| {
                    let down = found.last.displacement_to(&under.at).z.min(0.0);
                    Footing { at: found.last.offset(Vec3::Z * down), ground: None }
                };
                (
                    found.last,
                    self.support.footing().map(|under| found.footing.unwrap_or(beside(under))),
                )
            }
        };
        let (z, time) = (self.z(), self.stride.timing.arrived);
        let on_arc = continued.filter(|it| it.is_on_arc).map(|it| it.flight.seen_at(z, time));
        let flight = match footing {
            Some(_) if self.stride.report.claims_ground() => None,
            Some(footing) if self.may_have_jumped() => {
                Some(self.lost_jump(start, footing.at.origin.z))
            }
            // It may be passing close over the ground, or have just glanced off it.
            Some(_) => {
                on_arc.or(continued.filter(|_| self.from.footing.is_none()).map(|it| it.flight))
            }
            None => Some(on_arc.unwrap_or_else(|| self.flight_after(continued, found, start))),
        };
        Place { start, footing, flight }
    }

    /// The flight of a jump from the height `base`, whose report may have been lost.
    fn lost_jump(&self, start: Position, base: f32) -> Flight {
        let (Stride { ability, timing, .. }, z) = (self.stride, self.z());
        let arc = ability.arc_to(z, base + ability.limits.highest_jump(), 0.0);
        Flight::new(
            Origin { at: start, footing: None, arc: Some(arc) },
            0.0,
            arc,
            z,
            timing.arrived,
        )
    }

    /// The flight of a claim in the air that is not on the arc that it was on before.
    fn flight_after(&self, continued: Option<Continued>, found: Found, start: Position) -> Flight {
        let (Stride { ability, timing, .. }, z) = (self.stride, self.z());
        let (time, jump) = (timing.arrived, ability.limits.highest_jump());
        match (found.arc.filter(|(arc, _)| !arc.is_unbounded()), continued) {
            (Some((arc, Lineage::Fresh)), Some(Continued { flight, .. }))
                if self.from.footing.is_none() =>
            {
                flight.relaunched(self.length).continued_on(arc, z, time)
            }
            (Some((arc, Lineage::Start | Lineage::Thrown)), Some(it)) => {
                it.flight.continued_on(arc, z, time)
            }
            (Some((arc, _)), _) if !self.may_have_jumped() => {
                Flight::new(self.from.origin(), self.length, arc, z, time)
            }
            // The way that was found need not be the one that it took, so it may still be rising.
            (found, _) => {
                let arc = match found {
                    Some((arc, _)) => ability.arc_to(z, arc.apex, arc.speed),
                    None => ability.arc(z, jump, self.stride.widest_arc().speed),
                };
                Flight::new(Origin { at: start, footing: None, arc: Some(arc) }, 0.0, arc, z, time)
            }
        }
    }

    /// Says why there is no way. A claim that is too high has none either, and is told as both, so
    /// that neither check can be used to get past the other.
    fn refute(
        &self,
        probe: &mut Probe,
        quest: &Quest,
        mut obstacles: Vec<Surface>,
        is_sealed: bool,
    ) -> Result<Outcome, Halt> {
        let (stride, rise) = (self.stride, probe.shapes.rise);
        let too_high = height::out_of_reach(stride, self.support.footing().is_some(), rise);
        let has_risen = self.z() > stride.widest_arc().apex + rise;
        let mut findings = Findings::default();
        match way::straight(probe, &self.from.start, &stride.to)? {
            Ok(()) if !is_sealed => {
                findings.add(too_high);
                findings.add(has_risen.then(|| self.no_way(None, None)));
            }
            straight => {
                obstacles.splice(0..0, straight.err().flatten());
                let door = self.door_among(probe, quest, &obstacles)?;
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
        quest: &Quest,
        obstacles: &[Surface],
    ) -> Result<Option<(Surface, String)>, Halt> {
        let named =
            |&surface: &Surface| Some((surface, probe.door_name(surface, &self.from.start)?));
        let Some(door) = obstacles.iter().find_map(named) else { return Ok(None) };
        let budget = probe.work + self.stride.tolerances.search_moves / DOOR_SEARCH_SHARE;
        probe.view.unlocked = true;
        let way = self.search(probe, quest.clone(), budget, None);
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

pub(crate) fn no_way_within(length: f32) -> Finding {
    Finding::reject(Check::Way, format!("went where no way of up to {length:.0} m leads"))
}
