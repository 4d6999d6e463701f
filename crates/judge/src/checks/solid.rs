//! Solid: the point lies in its cell, and not inside a wall, a tree or the ground.

use footfall_physics::{Position, Surface, Unresolved};

use crate::findings::{Finding, describe};
use crate::geometry::probe::Probe;
use crate::geometry::shapes::Build;
use crate::tolerances::Tolerances;
use crate::verdict::{Check, Unit};

/// How well a body fits at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fit {
    /// A ghost does, with room for the body's height.
    Clear,
    /// Only the core does, so it is pressed into something.
    Pressed,
}

pub(crate) fn outside_its_cell(claim: &Position) -> Finding {
    let reason = format!("claims a point that is not in cell {}, nor in any beside it", claim.cell);
    Finding::reject(Check::Solid, reason)
}

/// How a body fits at a point that is in its cell, or what is wrong with it.
pub(crate) fn check(
    probe: &mut Probe,
    at: &Position,
    tolerances: &Tolerances,
) -> Result<Result<Fit, Finding>, Unresolved> {
    if let Some(finding) = underground(probe, at, tolerances)? {
        return Ok(Err(finding));
    }
    if probe.obstruction(Build::Tall, at)?.is_none()
        || probe.obstruction(Build::Ghost, at)?.is_none() && probe.has_headroom(at)?
    {
        return Ok(Ok(Fit::Clear));
    }
    let Some(surface) = probe.obstruction(Build::Core, at)? else { return Ok(Ok(Fit::Pressed)) };
    let finding = match probe.door_name(surface, at) {
        Some(door) => Finding::reject(Check::Door, format!("stands in {door}")),
        None => Finding::reject(Check::Solid, format!("stands inside {}", describe(surface))),
    };
    Ok(Err(finding.blocked_by(Some(surface))))
}

/// Terrain meets a body only at its lowest point, which wades as deep as the water lets it.
fn underground(
    probe: &mut Probe,
    at: &Position,
    tolerances: &Tolerances,
) -> Result<Option<Finding>, Unresolved> {
    if at.cell.is_room() {
        return Ok(None);
    }
    let Some(ground) = probe.pipeline().ground(at.cell.landblock(), at.origin.x, at.origin.y)?
    else {
        return Ok(None);
    };
    let foot = probe.shapes.centre(at).z - probe.shapes.radius;
    // The water's depth is measured square to the slope, so at the foot of a cliff it is far down.
    let wade = ground.water_depth / ground.normal.z;
    let (depth, allowed) = (ground.height - foot, tolerances.overlap + wade);
    Ok((depth > allowed).then(|| {
        Finding::reject(Check::Solid, format!("stands {depth:.1} m under the ground"))
            .measuring(depth, allowed, Unit::Metres)
            .blocked_by(Some(Surface::Terrain(ground.cell)))
    }))
}
