//! Solid: the point lies in its cell, and not inside a wall, a tree or the ground.

use footfall_physics::{CELL_SIDE, Position, Rotation, Surface, Unresolved, Vec3};

use crate::checks::doors;
use crate::judgement::{Finding, describe};
use crate::probe::{Build, Probe};
use crate::{Check, Tolerances, Unit};

/// The claim without its rotation, which says nothing of where an upright body fits.
pub(crate) fn upright(claim: &Position) -> Position {
    Position { rotation: Rotation::IDENTITY, ..*claim }
}

/// The claim in the cell that holds it, or what is wrong with it.
pub(crate) fn check(
    probe: &mut Probe,
    claim: &Position,
    tolerances: &Tolerances,
) -> Result<Result<Position, Finding>, Unresolved> {
    let Some(at) = locate(probe, claim)? else {
        let reason = format!("the point is not in cell {}, nor in any beside it", claim.cell);
        return Ok(Err(Finding::reject(Check::Solid, reason)));
    };
    if let Some(finding) = underground(probe, &at, tolerances)? {
        return Ok(Err(finding));
    }
    let Some(surface) = probe.overlap(Build::Core, &at)? else { return Ok(Ok(at)) };
    let finding = match doors::name(probe, surface, &at) {
        Some(door) => Finding::reject(Check::Door, format!("stands in {door}")),
        None => Finding::reject(Check::Solid, format!("stands inside {}", describe(surface))),
    };
    Ok(Err(finding.blocked_by(Some(surface))))
}

/// A client chooses its cell before a step lifts it, so the cell may be a sub-step out of date.
fn locate(probe: &Probe, claim: &Position) -> Result<Option<Position>, Unresolved> {
    /// Metres. A point on a cell's very border is taken to be this far inside the cell that it names,
    /// since the ground need not meet across a landblock's edge.
    const BORDER: f32 = 0.001;
    let (centre, slack) = (probe.shapes.centre(claim), probe.shapes.radius);
    let layout = probe.pipeline.block(claim.cell.landblock())?.landblock.layout();
    if claim.cell.is_room() {
        let nudges = [Vec3::ZERO, Vec3::NEG_Z, Vec3::Z, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y];
        let mut found = probe.pipeline.find_cell(*claim, centre)?;
        if found.is_none_or(|at| !at.cell.is_room()) {
            let holds = |nudge: Vec3| {
                layout.room(claim.cell).is_some_and(|room| room.contains(centre + nudge * slack))
            };
            // Otherwise the outdoors will do only for a room that opens onto it.
            let near = nudges.into_iter().any(holds);
            found = if near { found.or(Some(*claim)) } else { None };
        }
        return Ok(found);
    }
    let (column, row) = claim.cell.column_row();
    let corner = Vec3::new(column as f32, row as f32, 0.0) * CELL_SIDE;
    let within = claim.origin.clamp(corner + BORDER, corner + CELL_SIDE - BORDER);
    let within = within.with_z(claim.origin.z);
    let outside = (claim.origin - within).abs().max_element();
    if outside > slack {
        return Ok(None);
    }
    let on_border = (outside <= 2.0 * BORDER).then_some(Position { origin: within, ..*claim });
    let porch = layout.rooms().find(|room| room.has_exit() && room.contains(centre));
    Ok(porch
        .map(|room| Position { cell: room.id(), ..*claim })
        .or(on_border)
        .or_else(|| claim.outdoors()))
}

/// Terrain meets a body only at its lowest point, which wades as deep as the water lets it.
fn underground(
    probe: &Probe,
    at: &Position,
    tolerances: &Tolerances,
) -> Result<Option<Finding>, Unresolved> {
    if at.cell.is_room() {
        return Ok(None);
    }
    let Some(ground) = probe.pipeline.ground(at.cell.landblock(), at.origin.x, at.origin.y)? else {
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
