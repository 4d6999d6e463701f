//! What is at the claim itself, and along the straight line to it.

use super::Examination;
use crate::checks::solid;
use crate::checks::speed::Course;
use crate::findings::Finding;
use crate::geometry::probe::Probe;
use crate::geometry::shapes::{Build, Fit};
use crate::geometry::support::{Bearing, Footing, Support, can_be_stopped_dead, creature_under};
use crate::geometry::{cells, faces};
use crate::player::anchor::Place;
use crate::stride::Stride;
use footfall_physics::{Position, Unresolved};

/// What has been found at the claim itself.
pub(super) struct Ground {
    pub(super) fit: Fit,
    pub(super) support: Support,
    /// Whether the straight line to that support can be walked.
    pub(super) is_walked: bool,
    /// How surely it is borne, if that is by a creature or by being wedged.
    pub(super) bearing: Option<Bearing>,
}

impl Examination<'_> {
    /// The claim in the cell that holds it and what is there, or what is wrong with it.
    pub(super) fn ground_at_claim(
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
            // Standing on what is not the ground does not make it so.
            let (support, bearing) = (Support::Firm(footing), self.anchor.bearing);
            return Ok(Ok((to, Ground { fit: Fit::Clear, support, is_walked: true, bearing })));
        }
        let mut support = Support::at(probe, &to)?;
        let mut bearing = None;
        if self.report.claims_ground() {
            if support.footing().is_none() {
                let wedged = can_be_stopped_dead(probe, &to)?.then_some(Bearing::Unseen);
                bearing = creature_under(probe, &to, self.anchor.floor)?.or(wedged);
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
pub(super) fn course(
    probe: &Probe,
    from: &Place,
    stride: &Stride,
    ground: &Ground,
) -> Result<Course, Unresolved> {
    let footing = ground.support.footing();
    let normal = |footing: Footing| footing.ground.map(|on| on.plane.normal);
    let tilt = |footing| normal(footing).map_or(0.0, |normal| normal.with_z(0.0).length());
    let mut course = Course {
        is_walked: ground.is_walked,
        landing_tilt: footing.map(tilt),
        normals: [from.footing, footing].map(|footing| footing.and_then(normal)),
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
