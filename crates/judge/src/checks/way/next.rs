//! Where the next way begins, once one has been found.

use super::{Continued, Question};
use crate::arc::Arc;
use crate::flight::{Flight, Origin};
use crate::geometry::shapes::Fit;
use crate::geometry::support::Footing;
use crate::player::anchor::Place;
use crate::stride::Stride;
use crate::way::{ArcCause, Found};
use footfall_physics::{Position, Vec3};

impl Question<'_> {
    /// Where the next way begins.
    pub(super) fn place_after(
        &self,
        continued: Option<Continued>,
        found: Found,
        rise: f32,
    ) -> Place {
        let (start, footing) = match self.fit {
            Fit::Clear => {
                let footing = self.support.footing();
                (self.stride.to, footing.filter(|it| !self.falls_short_of(it, &found, rise)))
            }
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

    /// A rim beside the claim is a footing for a body that has just run off it, but not for one that
    /// is flying towards it and cannot get there.
    fn falls_short_of(&self, footing: &Footing, found: &Found, rise: f32) -> bool {
        let to_footing = self.from.start.displacement_to(&footing.at).with_z(0.0).length();
        let beyond = to_footing - self.distance_from(&self.from.start);
        let gets_there =
            |arc: Arc| footing.at.origin.z <= arc.after(Vec3::X * beyond).ceiling() + rise;
        beyond > rise && found.arc.is_some_and(|(arc, _)| !gets_there(arc))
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
            (Some((arc, ArcCause::Fresh)), Some(Continued { flight, .. }))
                if self.from.footing.is_none() =>
            {
                flight.relaunched(self.length).continued_on(arc, z, time)
            }
            (Some((arc, ArcCause::Start | ArcCause::Thrown)), Some(it)) => {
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
}
