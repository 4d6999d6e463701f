//! Solid: the point lies in its cell, and not inside a wall, a tree or the ground.

use std::f32::consts::FRAC_PI_4;

use footfall_physics::{
    Body, CELL_SIDE, CellId, Obstacle, Position, Surface, Unresolved, Vec3, WALKABLE_Z,
};

use crate::findings::{Finding, describe};
use crate::geometry::cells;
use crate::geometry::probe::Probe;
use crate::geometry::shapes::{Build, Fit};
use crate::tolerances::Tolerances;
use crate::verdict::{Check, Unit};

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

/// As [`check`], but for a point that the game lets a body get to all the same. A solid stops a body
/// only in the cells that it is shadowed in, and a scaled one can reach beyond those. Such an object
/// is left out of the view from here on. For scenery and cliffs, a spot outside stands for the point.
pub(crate) fn check_or_enter(
    probe: &mut Probe,
    at: &Position,
    from: &Position,
    tolerances: &Tolerances,
) -> Result<Result<(Position, Fit), Finding>, Unresolved> {
    let finding = match check(probe, at, tolerances)? {
        Ok(fit) => return Ok(Ok((*at, fit))),
        Err(finding) if finding.check == Check::Solid => finding,
        Err(finding) => return Ok(Err(finding)),
    };
    match finding.blocked_by {
        Some(Surface::Object(id)) => match probe.object_near(id, at) {
            Some(object) if reaches_beyond_shadow(probe, at, from, object)? => {
                probe.view.occupied.push(id);
                check_or_enter(probe, at, from, tolerances)
            }
            _ => Ok(Err(finding)),
        },
        Some(Surface::Scenery { cell, .. }) => {
            Ok(entrance(probe, at, from, cell)?.map(|at| (at, Fit::Clear)).ok_or(finding))
        }
        Some(Surface::Terrain(_)) => match out_of_cliff(probe, at)? {
            Some(outside) => Ok(check(probe, &outside, tolerances)?
                .map(|fit| (outside, fit))
                .map_err(|_| finding)),
            None => Ok(Err(finding)),
        },
        _ => Ok(Err(finding)),
    }
}

/// A body keeps the level ground under it until it is its radius into the foot of a cliff.
fn out_of_cliff(probe: &mut Probe, at: &Position) -> Result<Option<Position>, Unresolved> {
    let ground = probe.pipeline().ground(at.cell.landblock(), at.origin.x, at.origin.y)?;
    let outwards = ground
        .filter(|ground| ground.normal.z < WALKABLE_Z)
        .map(|ground| ground.normal.with_z(0.0).normalize());
    Ok(outwards.and_then(|outwards| at.offset(outwards * probe.shapes.radius).outdoors()))
}

/// Whether there is a spot near `at`, or on the way there, where a body overlaps the object and is not
/// stopped by it.
fn reaches_beyond_shadow(
    probe: &mut Probe,
    at: &Position,
    from: &Position,
    object: &Obstacle,
) -> Result<bool, Unresolved> {
    /// Spots along the way.
    const SPOTS: u8 = 32;
    let (radius, stride) = (probe.shapes.radius, from.displacement_to(at));
    let way = (0..SPOTS).map(|spot| from.offset(stride * (f32::from(spot) / f32::from(SPOTS))));
    for near in across_borders(at, radius).into_iter().map(|by| at.offset(by)).chain(way) {
        for radii in [0.0, 3.0, -3.0, 6.0] {
            if let Some(spot) = cells::locate_near(probe, &near.offset(Vec3::Z * radii * radius))?
                && is_shadowed_as_by_a_client(probe, &spot, object.position().cell)
                && probe.overlaps(Build::Own, &spot, object)?
                && probe.obstruction(Build::Own, &spot)?.is_none()
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Steps from `at` to where a body may be clear of the cells that it touches there. Outdoors they end
/// on either side of its cell's borders, and in a room, whose borders are anywhere, all round it.
fn across_borders(at: &Position, radius: f32) -> Vec<Vec3> {
    /// Metres along a border, either way.
    const ALONG: i8 = 12;
    /// Radii from the point in a room.
    const AROUND: i8 = 6;
    if at.cell.is_room() {
        let steps = || (-AROUND..=AROUND).map(|step| f32::from(step) * radius);
        return steps().flat_map(|x| steps().map(move |y| Vec3::new(x, y, 0.0))).collect();
    }
    let (within, clear) = (at.origin.rem_euclid(Vec3::splat(CELL_SIDE)), 1.1 * radius);
    let lines = [-clear, clear, CELL_SIDE - clear, CELL_SIDE + clear];
    let spots = |along: f32| {
        lines.map(|line| {
            [Vec3::new(line - within.x, along, 0.0), Vec3::new(along, line - within.y, 0.0)]
        })
    };
    (-ALONG..=ALONG).map(f32::from).flat_map(spots).flatten().collect()
}

/// Only ACE lets a body into a solid that stands in `home` from the next landblock, and no client does.
fn is_shadowed_as_by_a_client(probe: &Probe, at: &Position, home: CellId) -> bool {
    probe.rules.shadows_cross_landblocks || at.cell.landblock() == home.landblock()
}

/// A free spot from which the body itself can go straight to a point inside the solid that stands in
/// `home`, the nearer to `from` the better.
fn entrance(
    probe: &mut Probe,
    at: &Position,
    from: &Position,
    home: CellId,
) -> Result<Option<Position>, Unresolved> {
    const METRES: [f32; 4] = [1.0, 2.0, 4.0, 8.0];
    const EIGHTHS_OF_A_TURN: [f32; 8] = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0];
    let back = at.displacement_to(from).with_z(0.0).try_normalize().unwrap_or(Vec3::X);
    for (metres, eighths) in
        METRES.into_iter().flat_map(|metres| EIGHTHS_OF_A_TURN.map(|turn| (metres, turn)))
    {
        let away = back.rotate_z(eighths * FRAC_PI_4) * metres;
        let Some(start) = cells::locate_near(probe, &at.offset(away))? else { continue };
        if !is_shadowed_as_by_a_client(probe, &start, home)
            || probe.obstruction(Build::Own, &start)?.is_some()
        {
            continue;
        }
        let end = probe.push(Build::Own, &Body::at(start), -away)?.body.position;
        if end.displacement_to(at).length() <= probe.shapes.radius / 4.0
            && probe.obstruction(Build::Core, &end)?.is_some()
        {
            return Ok(Some(start));
        }
    }
    Ok(None)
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
