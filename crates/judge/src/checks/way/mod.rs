//! Way: a walk, a jump or a fall leads from the anchor to the claim, in the distance that the time
//! allows, and passes no closed door.

mod direct;
mod next;
mod refutation;
mod ways_up;

use footfall_physics::{Position, Unresolved, Vec3};

use self::ways_up::WaysUp;
use crate::arc::Arc;
use crate::findings::{Finding, Findings};
use crate::flight::Flight;
use crate::geometry::probe::Probe;
use crate::geometry::shapes::{Fit, Shapes};
use crate::geometry::support::Support;
use crate::player::anchor::{Place, Unproven};
use crate::stride::{STAIRS, Stride};
use crate::verdict::Check;
use crate::way::{self, ArcCause, Coverage, Found, Problem, Way};

/// Moves that a quick judgement may make.
const QUICK_MOVES: u32 = 2_000;
/// The share of the budget that may go on a second question, such as telling a closed door from a wall.
const SECOND_SEARCH_SHARE: u32 = 20;
/// The share that may go on a player whose offence has been found already.
const OFFENDER_SHARE: u32 = 100;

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
    /// Whether a creature may hold it above its footing there.
    pub(crate) is_on_creature: bool,
    pub(crate) unproven: Option<Unproven>,
    /// How a body fits at the claim, and what it stands on there.
    pub(crate) fit: Fit,
    pub(crate) support: Support,
    /// Whether the body has been walked to that footing.
    pub(crate) is_walked: bool,
    /// Whether it has been shown to stand on nothing, or is still in a flight that was rejected. No
    /// slope or edge is then looked for that might explain its height.
    pub(crate) is_flying_falsely: bool,
    /// Whether another check has rejected it, or the flight that it is in.
    pub(crate) is_rejected: bool,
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
    /// The least cause of an arc that can still be so high by then.
    arc_cause: ArcCause,
}

impl Question<'_> {
    pub(crate) fn answer(
        &self,
        probe: &mut Probe,
        coverage: Option<&mut Coverage>,
    ) -> Result<Outcome, Halt> {
        let rise = probe.shapes.rise;
        let continued = self.continued(rise);
        let proven = |found| Outcome::Proven(self.place_after(continued, found, rise));
        if let Some(found) = self.try_directly(probe, continued)? {
            return Ok(proven(found));
        }
        let mut problem = self.problem(continued, probe.shapes);
        let is_still_flying = self.is_flying_falsely
            && self.support == Support::Air
            && way::straight(probe, &self.from.start, &self.stride.to)?.is_ok();
        match if is_still_flying { WaysUp::None } else { self.ways_up(probe, continued)? } {
            WaysUp::None => return self.refute(probe, &problem, Vec::new(), false),
            ways_up => problem.may_land = ways_up == WaysUp::Any,
        }
        let budget = self.budget();
        let mut way = self.search(probe, problem.clone(), budget, coverage)?;
        if let (Way::Barred { is_sealed: false, .. }, Some(continued)) = (&way, continued)
            && let Some(again) = self.quest_from_take_off(&problem, continued)
        {
            way = match self.search(probe, again, budget, None)? {
                Way::Barred { .. } => way,
                // It is the same flight whatever it has touched, so its time runs on.
                Way::Found(found) => Way::Found(Found {
                    arc: found.arc.map(|(arc, _)| (arc, ArcCause::Thrown)),
                    ..found
                }),
                other => other,
            };
        }
        Ok(match way {
            Way::Found(found) => proven(found),
            Way::Barred { obstacles, is_sealed } => {
                self.refute(probe, &problem, obstacles, is_sealed)?
            }
            Way::BeyondData => {
                Outcome::BeyondData(self.place_after(None, self.at_claim(None), rise))
            }
            Way::Undecided if self.unproven.is_some_and(|since| since.is_beyond_data) => {
                Outcome::BeyondData(self.place_after(None, self.at_claim(None), rise))
            }
            Way::Undecided => Outcome::Undecided,
        })
    }

    /// Whether there is no way even over objects that footfall does not know of.
    pub(crate) fn is_sealed(&self, probe: &mut Probe) -> Result<bool, Halt> {
        let mut problem = self.problem(None, probe.shapes);
        let climb = STAIRS * self.length / 2.0 + self.stride.ability.limits.highest_jump();
        problem.from.arc = Some(Arc::unbounded(self.z().max(self.from.start.origin.z) + climb));
        let budget = self.stride.tolerances.search_moves;
        Ok(matches!(self.search(probe, problem, budget, None)?, Way::Barred { .. }))
    }

    /// Whether a body that keeps below the height `ceiling` can get there, flying as it pleases.
    pub(crate) fn has_way_below(&self, probe: &mut Probe, ceiling: f32) -> Result<bool, Halt> {
        let mut problem = self.problem(None, probe.shapes);
        problem.from.arc = Some(Arc::unbounded(ceiling));
        let budget = probe.work + self.stride.tolerances.search_moves / SECOND_SEARCH_SHARE;
        Ok(matches!(self.search(probe, problem, budget, None)?, Way::Found(_)))
    }

    /// The moves that its search may make. A player's searches do not run out at full length twice
    /// in a row, and one whose flight is unproven has its next full search when it has landed.
    pub(crate) fn budget(&self) -> u32 {
        let share = match self.unproven {
            _ if self.is_rejected => OFFENDER_SHARE,
            Some(since) if since.has_run_out || self.support.footing().is_none() => {
                SECOND_SEARCH_SHARE
            }
            _ => 1,
        };
        self.stride.tolerances.search_moves.div_ceil(share)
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
        let arc_cause = if z <= before.advanced(Vec3::ZERO, self.z(), timing).arc.ceiling() {
            ArcCause::Start
        } else if z <= flight.sliding_ceiling() {
            ArcCause::Thrown
        } else {
            ArcCause::Fresh
        };
        // A glance gives a flight a new arc, but no more time.
        let is_overdue = self.from.footing.is_none() && flight.is_overdue(z, timing);
        let is_on_arc = flight.arc.covers(self.z(), rise) && !is_overdue;
        Some(Continued { flight, is_on_arc, arc_cause })
    }

    fn at_claim(&self, arc: Option<(Arc, ArcCause)>) -> Found {
        Found { last: self.stride.to, footing: self.support.footing(), arc }
    }

    fn problem(&self, continued: Option<Continued>, shapes: &Shapes) -> Problem {
        let mut from = self.from.origin();
        // A body that is wedged, or on a creature, may be above its footing, and steps up from there.
        let (stood, is_wedged) =
            (self.stride.from.origin.z, from.footing.is_some_and(|it| it.ground.is_none()));
        let is_held_up = is_wedged && stood > from.at.origin.z || self.is_on_creature;
        if is_held_up && self.unproven.is_none() {
            let top = stood + shapes.step_up() + shapes.layer() - shapes.rise;
            from.arc.get_or_insert(self.stride.ability.arc(top, 0.0, 0.0));
        }
        if self.unproven.is_some_and(|since| since.may_have_climbed) {
            from.arc = Some(Arc::unbounded(self.stride.widest_arc().apex.max(self.z())));
        }
        let in_the_air = continued.filter(|_| self.support.footing().is_none());
        Problem {
            from,
            is_buried: self.is_buried,
            to: self.stride.to,
            fit: self.fit,
            footing: self.support.footing(),
            arc_cause: in_the_air.map_or(ArcCause::Start, |continued| continued.arc_cause),
            near: 0.0,
            length: self.length,
            ability: self.stride.ability,
            coasting: self.stride.coasting.0,
            may_jump: self.may_have_jumped(),
            may_land: true,
            shortest: false,
        }
    }

    /// The reports of a flight may have fitted one arc while the body was on another, having touched
    /// something on the way. So what fails from the last of them is tried from the take-off.
    fn quest_from_take_off(&self, problem: &Problem, continued: Continued) -> Option<Problem> {
        let Flight { take_off, metres, .. } = self.from.flight?;
        let is_in_time = self.support.footing().is_some() || continued.arc_cause != ArcCause::Fresh;
        (is_in_time && take_off != problem.from).then(|| Problem {
            from: take_off,
            arc_cause: ArcCause::Thrown,
            length: metres + self.length,
            ..problem.clone()
        })
    }

    fn search(
        &self,
        probe: &mut Probe,
        problem: Problem,
        budget: u32,
        coverage: Option<&mut Coverage>,
    ) -> Result<Way, Halt> {
        let allowed = if self.effort == Effort::Quick { QUICK_MOVES.min(budget) } else { budget };
        let way = way::search(probe, problem, allowed, coverage)?;
        if allowed < budget && probe.work >= allowed { Err(Halt::NeedsSearch) } else { Ok(way) }
    }
}

fn no_way_within(length: f32) -> Finding {
    Finding::reject(Check::Way, format!("went where no way of up to {length:.0} m leads"))
}
