//! The search for the nearest free spot on a body's own side of any wall.

use footfall_physics::{
    Actor, Body, Kind, ObjectId, Obstacle, Outcome, Pipeline, Placement, Position, Profile,
    Resolution, Rotation, SweepMode, Unresolved, Vec3,
};

use crate::simulation::Ids;

/// The rings that are tried, in metres from the body.
const RINGS: [f32; 20] = [
    0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1.0, 1.2, 1.4, 1.7, 2.0, 2.4, 2.8, 3.3, 4.0, 5.0,
    6.0, 8.0,
];
/// Spots on each ring.
const SPOKES: u16 = 16;

/// Metres: the radius of a body's very centre, thin enough to leave a wall that it is half in.
const PROBE: f32 = 0.02;

/// Where to place a body that is in a solid. An object that holds its centre has no sides to keep
/// to. Any other is a wall, unless that leaves no way out; a door is a wall even then.
pub(super) fn nearest_free_spot(
    pipeline: &mut Pipeline,
    actor: Actor,
    body: &Body,
) -> Result<Option<Position>, Unresolved> {
    let at = &body.position;
    let (mut holding, mut grazed) = (Ids::new(), Ids::new());
    let neighbours = pipeline.block(at.cell.landblock())?.registry.shadows(at.cell);
    for other in neighbours.filter(|other| !other.profile().kind.is_creature()) {
        if holds_centre(pipeline, actor, at, other)? {
            holding.push(other.profile().id);
        } else if other.profile().kind != Kind::Door && pipeline.overlaps(actor, at, other)? {
            grazed.push(other.profile().id);
        }
    }
    match search_rings(pipeline, actor, body, &holding)? {
        None if !grazed.is_empty() => {
            search_rings(pipeline, actor, body, &[&holding[..], &grazed].concat())
        }
        found => Ok(found),
    }
}

/// The nearest spot on ground at the body's own level, or else anywhere that it fits. The way there
/// may lead through creatures and `passable`, and the spot is in no other house that keeps it out.
fn search_rings(
    pipeline: &mut Pipeline,
    actor: Actor,
    body: &Body,
    passable: &[ObjectId],
) -> Result<Option<Position>, Unresolved> {
    let passed = |other: &Profile| other.kind.is_creature() || passable.contains(&other.id);
    let own_house = house_at(pipeline, &body.position)?;
    let mut fallback = None;
    let step_up = actor.model.step_up * actor.profile.scale;
    for radius in RINGS {
        // A floor that has risen by no more than a step is stood on again.
        if radius <= step_up {
            let up = Vec3::Z * radius;
            let above = pipeline.without(passed, |p| in_sight(p, actor, &body.position, up));
            if let Some(spot) = unless_a_hole(above)?.flatten()
                && let Some(placed) = unless_a_hole(fit(pipeline, actor, body, spot))?.flatten()
                && placed.body.on_walkable()
            {
                return Ok(Some(spot));
            }
        }
        for spoke in 0..SPOKES {
            let heading = Rotation::from_heading(f32::from(spoke) * 360.0 / f32::from(SPOKES));
            let offset = heading.rotate(Vec3::Y) * radius;
            let reached = pipeline.without(passed, |p| in_sight(p, actor, &body.position, offset));
            let Some(spot) = unless_a_hole(reached)?.flatten() else { continue };
            // Some rule sets waive the barrier of the cell in which a placement begins.
            let placed = match house_at(pipeline, &spot)? == own_house {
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

fn house_at(pipeline: &Pipeline, at: &Position) -> Result<Option<ObjectId>, Unresolved> {
    Ok(pipeline.block(at.cell.landblock())?.landblock.layout().restriction(at.cell))
}

fn unless_a_hole<T>(result: Result<T, Unresolved>) -> Result<Option<T>, Unresolved> {
    match result {
        Err(Unresolved::Hole(_)) => Ok(None),
        result => result.map(Some),
    }
}

/// Whether the body would still be in `other` if it shrank about its centre to a probe's size.
fn holds_centre(
    pipeline: &mut Pipeline,
    actor: Actor,
    at: &Position,
    other: &Obstacle,
) -> Result<bool, Unresolved> {
    let radius = actor.model.spheres.first().map_or(0.0, |sphere| sphere.radius);
    let scale = actor.profile.scale.min(PROBE / radius);
    let shrunk = Actor { profile: &Profile { scale, ..*actor.profile }, ..actor };
    let centre = |actor: Actor| at.rotation.rotate(actor.lower_centre());
    pipeline.overlaps(shrunk, &at.offset(centre(actor) - centre(shrunk)), other)
}

/// The position `offset` away, in its right cell, if no wall lies between the body's centre and it.
fn in_sight(
    pipeline: &mut Pipeline,
    actor: Actor,
    at: &Position,
    offset: Vec3,
) -> Result<Option<Position>, Unresolved> {
    let centre = at.rotation.rotate(actor.lower_centre());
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
