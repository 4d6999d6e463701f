//! The search for the nearest free spot on a body's own side of any wall.

use footfall_physics::{
    Actor, Body, ObjectId, Outcome, Pipeline, Placement, Position, Profile, Resolution, Rotation,
    SweepMode, Unresolved, Vec3,
};
use smallvec::SmallVec;

/// The rings that are tried, in metres from the body.
const RINGS: [f32; 20] = [
    0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1.0, 1.2, 1.4, 1.7, 2.0, 2.4, 2.8, 3.3, 4.0, 5.0,
    6.0, 8.0,
];
/// Spots on each ring.
const SPOKES: u16 = 16;

/// Where to place a body that is in a solid: on ground at its own level if there is any, and
/// otherwise anywhere that it fits. It is not put behind a barrier that keeps it out.
pub(super) fn nearest_free_spot(
    pipeline: &mut Pipeline,
    actor: Actor,
    body: &Body,
) -> Result<Option<Position>, Unresolved> {
    let around = objects_around(pipeline, actor, &body.position)?;
    let mut fallback = None;
    for radius in RINGS {
        for spoke in 0..SPOKES {
            let heading = Rotation::from_heading(f32::from(spoke) * 360.0 / f32::from(SPOKES));
            let offset = heading.rotate(Vec3::Y) * radius;
            let passed = |other: &Profile| other.kind.is_creature() || around.contains(&other.id);
            let reached = pipeline.without(passed, |p| in_sight(p, actor, &body.position, offset));
            let Some(spot) = unless_a_hole(reached)?.flatten() else { continue };
            // Some rule sets waive the barrier of the cell in which a placement begins.
            let placed = match spot.cell == body.position.cell {
                true => fit(pipeline, actor, body, spot),
                false => pipeline.checking_barriers(|strict| fit(strict, actor, body, spot)),
            };
            let Some(placed) = unless_a_hole(placed)?.flatten() else { continue };
            if placed.body.on_walkable() || !body.on_walkable() {
                return Ok(Some(spot));
            }
            fallback = fallback.or(Some(spot));
        }
    }
    Ok(fallback)
}

fn unless_a_hole<T>(result: Result<T, Unresolved>) -> Result<Option<T>, Unresolved> {
    match result {
        Err(Unresolved::Hole(_)) => Ok(None),
        result => result.map(Some),
    }
}

/// The spawned objects of its own cell that a body is inside.
fn objects_around(
    pipeline: &mut Pipeline,
    actor: Actor,
    at: &Position,
) -> Result<SmallVec<[ObjectId; 4]>, Unresolved> {
    let mut found = SmallVec::new();
    for other in pipeline.block(at.cell.landblock())?.registry.shadows(at.cell) {
        if pipeline.overlaps(actor, at, other)? {
            found.push(other.profile().id);
        }
    }
    Ok(found)
}

/// The position `offset` away, in its right cell, if no wall lies between the body's centre and it.
fn in_sight(
    pipeline: &mut Pipeline,
    actor: Actor,
    at: &Position,
    offset: Vec3,
) -> Result<Option<Position>, Unresolved> {
    /// Metres: thin enough to leave a wall that the body is half in.
    const PROBE: f32 = 0.02;
    let lower = actor.model.spheres.first().map_or(Vec3::ZERO, |sphere| sphere.centre);
    let centre = at.rotation.rotate(lower * actor.profile.scale);
    let (from, mode) = (at.offset(centre), SweepMode::PATH_CLIPPED);
    let line = pipeline.sweep(&from, &from.offset(offset), PROBE, mode, Some(actor.profile.id))?;
    let clear = line.outcome == Outcome::Ok && line.collision_normal.is_none();
    Ok(clear.then(|| line.body.position.offset(-centre)))
}

/// The body placed at `spot`, if it fits there without being pushed aside.
fn fit(
    pipeline: &mut Pipeline,
    actor: Actor,
    body: &Body,
    spot: Position,
) -> Result<Option<Resolution>, Unresolved> {
    /// Metres.
    const PUSHED: f32 = 0.05;
    let placed = pipeline.place(actor, body, &Placement::exactly(spot))?;
    let at = placed.body.position;
    let fits = placed.outcome == Outcome::Ok
        && spot.displacement_to(&at).with_z(0.0).length() < PUSHED
        && pipeline.obstruction(actor, &at)?.is_none();
    Ok(fits.then_some(placed))
}
