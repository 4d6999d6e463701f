//! Moving a body out of a solid, to the nearest free spot on its own side of any wall.

use footfall_physics::{
    Actor, Body, ObjectId, Outcome, Pipeline, Placement, Position, Profile, Resolution, Rotation,
    State, Surface, SweepMode, Unresolved, Vec3,
};
use smallvec::SmallVec;

use super::Happening;
use super::roster::Roster;
use super::tick::Tick;
use crate::area::{Area, Stop};

/// Searches for a free spot in one tick. Each may take a millisecond; other bodies wait their turn.
const MOST_IN_A_TICK: u32 = 8;
/// The rings that are tried, in metres from the body.
const RINGS: [f32; 20] = [
    0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1.0, 1.2, 1.4, 1.7, 2.0, 2.4, 2.8, 3.3, 4.0, 5.0,
    6.0, 8.0,
];
/// Spots on each ring.
const SPOKES: u16 = 16;

impl Tick<'_> {
    pub(super) fn free_the_embedded(&mut self, roster: &mut Roster) {
        let mut searches = 0;
        for (&id, agent) in roster.awake.iter_mut().filter(|(_, agent)| agent.unchecked) {
            let may_search = searches < MOST_IN_A_TICK;
            match self.near(id, |area| area.free(id, may_search)) {
                Ok(Check::Waits) => continue,
                Ok(Check::Searched(position, what)) => {
                    self.tell(id, position, what);
                    searches += 1;
                    if let (Happening::Freed { .. }, Some(walk)) = (what, &mut agent.walk) {
                        walk.doubt_route();
                    }
                }
                // Whatever stopped the test will stop the body's move too, which reports it.
                Ok(Check::Clear) | Err(_) => {}
            }
            agent.unchecked = false;
        }
    }
}

enum Check {
    Clear,
    Waits,
    Searched(Position, Happening),
}

impl Area<'_, '_> {
    fn free(&mut self, id: ObjectId, may_search: bool) -> Result<Check, Stop> {
        let (mut pipeline, zones) = self.pipeline();
        let resident = zones.resident("id", id)?;
        let (actor, from) = (Actor::from(&resident.obstacle), resident.body.position);
        if !resident.attention.simulated || actor.profile.state.contains(State::FROZEN) {
            return Ok(Check::Clear);
        }
        let Some(solid) = embedded_in(&mut pipeline, actor, &from)? else {
            return Ok(Check::Clear);
        };
        if !may_search {
            return Ok(Check::Waits);
        }
        let Some(spot) = nearest_free_spot(&mut pipeline, actor, &resident.body)? else {
            return Ok(Check::Searched(from, Happening::Trapped { solid }));
        };
        let placement = Placement::exactly(spot);
        let placed = self.advance(id, None, |pipeline, actor, body| {
            Ok(pipeline.place(actor, body, &placement)?)
        })?;
        Ok(Check::Searched(placed.body.position, Happening::Freed { solid, from }))
    }
}

/// The solid or barrier that a body is in. One that it only touches does not count, and a missile
/// that starts in something is left to hit it.
pub(super) fn embedded_in(
    pipeline: &mut Pipeline,
    actor: Actor,
    at: &Position,
) -> Result<Option<Surface>, Unresolved> {
    /// A move may leave a body this far in by rounding, as a share of its size.
    const TOUCH: f32 = 0.02;
    if actor.profile.state.contains(State::MISSILE) || actor.model.spheres.is_empty() {
        return Ok(None);
    }
    if pipeline.obstruction(actor, at)?.is_none() {
        return Ok(None);
    }
    let core = Profile { scale: actor.profile.scale * (1.0 - TOUCH), ..*actor.profile };
    pipeline.obstruction(Actor { profile: &core, ..actor }, at)
}

/// Where to place a body that is in a solid: on ground at its own level if there is any, and
/// otherwise anywhere that it fits. It is not taken through a barrier that keeps it out.
pub(super) fn nearest_free_spot(
    pipeline: &mut Pipeline,
    actor: Actor,
    body: &Body,
) -> Result<Option<Position>, Unresolved> {
    // Some rule sets exempt the cell in which a placement begins, which is the spot's own.
    match pipeline.checking_barriers(|strict| strict.obstruction(actor, &body.position))? {
        Some(Surface::Barrier { cell, .. }) if cell == body.position.cell => {
            search_rings(pipeline, actor, body)
        }
        _ => pipeline.checking_barriers(|strict| search_rings(strict, actor, body)),
    }
}

fn search_rings(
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
            let Some(placed) = unless_a_hole(fit(pipeline, actor, body, spot))?.flatten() else {
                continue;
            };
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

/// The spawned objects that a body is inside.
fn objects_around(
    pipeline: &mut Pipeline,
    actor: Actor,
    at: &Position,
) -> Result<SmallVec<[ObjectId; 4]>, Unresolved> {
    let mut found = SmallVec::<[ObjectId; 4]>::new();
    loop {
        let known = |other: &Profile| other.kind.is_creature() || found.contains(&other.id);
        match pipeline.without(known, |pipeline| pipeline.obstruction(actor, at))? {
            Some(Surface::Object(id)) if !found.contains(&id) => found.push(id),
            _ => return Ok(found),
        }
    }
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
