//! The ways that need no search.

use super::{Continued, Question};
use crate::arc::Arc;
use crate::flight::{Flight, Origin};
use crate::geometry::faces::{self};
use crate::geometry::probe::Probe;
use crate::geometry::shapes::{Build, Fit};
use crate::geometry::support::{CREATURE_RANGE, Footing, Support, collides, creatures_around};
use crate::stride::Stride;
use crate::way::{self, ArcCause, Found};
use footfall_physics::{Kind, Unresolved};

impl Question<'_> {
    /// Tries the ways that need no search, which are those of nearly every honest stride.
    pub(super) fn try_directly(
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
        let flying = flying.map(|it| (self.from.start, ability.pulled(it.arc), ArcCause::Start));
        let falls = self.from.footing.into_iter().flat_map(|Footing { at, .. }| {
            ability.falls(at.origin.z, coasting.0, rise).map(|arc| (at, arc, ArcCause::Fresh))
        });
        for (from, arc, arc_cause) in flying.into_iter().chain(falls) {
            let (distance, ceiling) = (self.distance_from(&from), arc.ceiling() + rise);
            let arc = arc.after(from.displacement_to(to));
            if distance <= self.length
                && arc.covers(self.z(), rise)
                && (way::straight(probe, &from, to)?.is_ok()
                    || way::leaps(probe, &from, to, ceiling)?)
            {
                return Ok(Some(self.at_claim(Some((arc, arc_cause)))));
            }
        }
        for attempt in [Self::try_running_off, Self::try_sliding, Self::try_off_an_object] {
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
            let falls = ability.falls(at.origin.z, coasting.0, rise);
            let falls = falls.map(|arc| arc.after(at.displacement_to(to)));
            if let Some(arc) = falls.into_iter().find(|arc| arc.covers(self.z(), rise))
                && way::straight(probe, &at, to)?.is_ok()
            {
                return Ok(Some(self.at_claim(Some((arc, ArcCause::Fresh)))));
            }
        }
        Ok(None)
    }

    /// A body that is on a steep face may have slid there, as high as its take-off can have carried it.
    fn try_sliding(
        &self,
        probe: &mut Probe,
        continued: Option<Continued>,
    ) -> Result<Option<Found>, Unresolved> {
        let Some(Continued { flight, arc_cause: ArcCause::Start | ArcCause::Thrown, .. }) =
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
            self.at_claim(Some((Arc { energy: flight.arc.energy, ..arc }, ArcCause::Thrown)))
        }))
    }

    /// The search leaves out creatures and objects that have just changed. Either may turn a jump
    /// upwards, as a slope does.
    fn try_off_an_object(
        &self,
        probe: &mut Probe,
        continued: Option<Continued>,
    ) -> Result<Option<Found>, Unresolved> {
        /// Metres by which the client may have had the creature beside the straight line.
        const BESIDE: f32 = 3.0;
        let Some(Continued { flight, arc_cause: ArcCause::Start | ArcCause::Thrown, .. }) =
            continued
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
            && (creatures_around(probe, &middle, radius)?.iter().any(|it| collides(probe, it))
                || probe
                    .uncertain_objects(&middle, radius)?
                    .iter()
                    .any(|it| it.profile().kind != Kind::Door))
            && way::straight(probe, from, to)?.is_ok();
        let arc = Arc {
            energy: flight.arc.energy,
            ..Arc::new(z.min(top), (top - z).max(0.0), flight.arc.speed)
        };
        Ok(is_explained.then(|| self.at_claim(Some((arc, ArcCause::Thrown)))))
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
}
