//! What the anchor stands on, or the flight that it is in.

use super::Examination;
use crate::arc::Arc;
use crate::checks::solid::{self};
use crate::flight::{Flight, Origin};
use crate::geometry::cells;
use crate::geometry::probe::Probe;
use crate::geometry::support::{Bearing, Footing, Support, creature_under};
use crate::limits::height_of_speed;
use crate::player::anchor::{Basis, Launch, Place};
use crate::report::SAME_SPOT;
use footfall_physics::{MAX_SPEED, Position, Rotation, Unresolved};

impl Examination<'_> {
    /// The anchor's place, whether it is in a solid or a hole, and whether it is in an object that the
    /// player may leave.
    pub(super) fn anchor_place(
        &self,
        probe: &mut Probe,
        objects_since: f64,
    ) -> Result<(Place, bool, bool), Unresolved> {
        let at = Position { rotation: Rotation::IDENTITY, ..self.anchor.at };
        let found = probe.occupy(&at, objects_since).and_then(|mut is_in_object| {
            if let Some(take_off) = self.take_off_beneath() {
                is_in_object |= probe.occupy(&take_off, objects_since)?;
            }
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

    /// Whether a creature may be holding the anchor a little above its footing.
    pub(super) fn is_on_creature(&self, probe: &Probe, place: &Place) -> Result<bool, Unresolved> {
        let is_above = |it: Footing| place.start.origin.z > it.at.origin.z + probe.shapes.layer();
        Ok(self.anchor.is_resting
            && place.footing.is_some_and(is_above)
            && creature_under(probe, &place.start, self.anchor.floor)? == Some(Bearing::Here))
    }

    /// The take-off of its flight, if the anchor is straight above that. A client does not report a
    /// landing on the spot that it last reported, so it may have been standing there since.
    fn take_off_beneath(&self) -> Option<Position> {
        let Basis::Proven(Place { flight: Some(flight), .. }) = &self.anchor.basis else {
            return None;
        };
        let way = flight.take_off.at.displacement_to(&self.anchor.at);
        (way.z > 0.0 && way.with_z(0.0).length() <= SAME_SPOT).then_some(flight.take_off.at)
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
    pub(super) fn place_at(
        &self,
        start: Position,
        footing: Option<Footing>,
        launch: Launch,
    ) -> Place {
        let is_flying = footing.is_none() || launch != Launch::Rest;
        let arc = is_flying.then(|| {
            Arc::raised(self.launch_arc(launch), start.origin.z - self.anchor.at.origin.z)
        });
        let take_off = Origin { at: start, footing, arc };
        let flight =
            arc.map(|arc| Flight::new(take_off, 0.0, arc, start.origin.z, self.timing.arrived));
        Place { start, footing, flight }
    }

    pub(super) fn launch_arc(&self, launch: Launch) -> Arc {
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
}
