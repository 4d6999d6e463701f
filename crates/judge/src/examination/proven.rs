//! The new anchor of a claim that has been proven.

use super::ground::Ground;
use super::{Examination, Progress};
use crate::flight::{Flight, Origin};
use crate::geometry::probe::Probe;
use crate::geometry::shapes::{Build, Fit};
use crate::geometry::support::{Bearing, Footing, Support};
use crate::player::anchor::{Anchor, Basis, Place, upright};
use crate::report::{ReportKind, SAME_SPOT};
use crate::stride::Stride;
use footfall_physics::{Position, Unresolved};

impl Examination<'_> {
    pub(super) fn proven(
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
        let has_stayed = self.anchor.at.displacement_to(&at).length() <= SAME_SPOT;
        let anchor = Anchor {
            at,
            basis: Basis::Proven(place),
            is_resting: match is_jump {
                true => place.footing.is_none() && self.is_where_it_rested(),
                // One that meets a steep face head on can hang there, with no contact.
                false => report.contact || ground.support == Support::Steep && has_stayed,
            },
            objects_since,
            floor: real_footing.map_or(self.anchor.floor, |footing| footing.at.origin.z),
            bearing: ground.bearing,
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
        let may_have_fallen =
            !ground.is_walked && stride.from.origin.z - z > probe.shapes.step_down();
        let is_on_foot = stride.arc.is_none()
            && place.footing.is_some()
            && stride.coasting.0 == 0.0
            && !may_have_fallen;
        let is_strained = ground.fit == Fit::Pressed || ground.bearing == Some(Bearing::Unseen);
        let on_foot = is_on_foot.then(|| stride.distance());
        Ok(Progress::Proven { anchor, safe_spot, on_foot, is_strained })
    }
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
