//! Where a client places itself when the server puts it somewhere, and where it is safe to put it.

use footfall_physics::{
    Body, MAX_QUANTUM, Obstacle, Outcome, Pipeline, Placement, Position, Unresolved,
};

use super::probe::Probe;
use super::shapes::Build;
use super::support::{Footing, collides, creatures_around};
use crate::report::SAME_SPOT;

/// Metres that a client slides from a destination to find room. It slides past walls and doors.
pub(crate) const PLACEMENT_REACH: f32 = 4.0;

/// What a client makes of a destination.
pub(crate) struct Landing {
    /// The body, if it fits anywhere near.
    pub(crate) placed: Option<Body>,
    /// Whether the client may have had to slide elsewhere than the server's own placement did.
    pub(crate) is_crowded: bool,
    /// Whether it may have found no room at all, as the destination is in a solid or taken.
    pub(crate) may_fail: bool,
}

/// Places a body at or near `to`, among what its client is sure to see.
pub(crate) fn land(probe: &mut Probe, to: &Position) -> Result<Landing, Unresolved> {
    /// Metres between where the server has a creature that stands about, and where a client may.
    const DRIFT: f32 = 1.5;
    let placed = place(probe, to, &[])?.map(|body| {
        let at = body.position;
        let is_same = at.cell == to.cell && to.displacement_to(&at).length() <= SAME_SPOT;
        Body { position: if is_same { *to } else { at }, ..body }
    });
    let radius = probe.shapes.radius;
    let slid = placed.map_or(0.0, |body| to.displacement_to(&body.position).with_z(0.0).length());
    let mut is_crowded = slid > radius;
    for object in probe.uncertain_objects(to, radius)? {
        is_crowded |= probe.overlaps(Build::Own, to, object)?;
    }
    let creatures = creatures_around(probe, to, 2.0 * PLACEMENT_REACH)?;
    let may_fail = placed.is_none()
        || is_crowded
        || !creatures.is_empty() && place(probe, to, &creatures)?.is_none();
    for creature in creatures {
        let towards = to.displacement_to(creature.position()).with_z(0.0).clamp_length_max(DRIFT);
        let actor = probe.shapes.actor(Build::Own);
        is_crowded |= collides(probe, creature)
            && probe.true_pipeline().overlaps(actor, &to.offset(towards), creature)?;
    }
    Ok(Landing { placed, is_crowded, may_fail })
}

/// Where a body that is put at `at` would come to stand, in the world as it is now, and clear of
/// these creatures if it can be. `None` if there is no room on its own side of every wall, or it
/// would never land.
pub(crate) fn safe_spot(
    probe: &mut Probe,
    at: &Position,
    creatures: &[&Obstacle],
) -> Result<Option<Position>, Unresolved> {
    /// Seconds: enough to fall 2,500 m.
    const LONGEST_FALL: f32 = 60.0;
    /// Metres within which the spot itself will do.
    const SAME: f32 = 0.05;
    let mut placed = place(probe, at, creatures)?;
    if !is_joined(probe, at, placed)? {
        placed = place(probe, at, &[])?;
    }
    let is_joined = is_joined(probe, at, placed)?;
    let Some(mut body) = placed.filter(|_| is_joined) else { return Ok(None) };
    let actor = probe.shapes.actor(Build::Own);
    for _ in 0..(LONGEST_FALL / MAX_QUANTUM) as u32 {
        if let Some(Footing { at: spot, .. }) = Footing::of(&body) {
            let is_same = at.displacement_to(&spot).length() <= SAME;
            return Ok(Some(if is_same {
                *at
            } else {
                Position { rotation: at.rotation, ..spot }
            }));
        }
        let mut pipeline = probe.true_pipeline();
        let fall = |rest: &mut Pipeline| rest.step(actor, &body, MAX_QUANTUM);
        body = pipeline.without(|other| other.kind.is_creature(), fall)?.body;
    }
    Ok(None)
}

fn place(
    probe: &mut Probe,
    to: &Position,
    creatures: &[&Obstacle],
) -> Result<Option<Body>, Unresolved> {
    let (actor, placement) = (probe.shapes.actor(Build::Own), Placement::near(*to));
    let placed = probe.true_pipeline().without(
        |other| {
            other.kind.is_creature() && creatures.iter().all(|one| one.profile().id != other.id)
        },
        |pipeline| pipeline.place(actor, &Body::at(*to), &placement),
    )?;
    Ok((placed.outcome == Outcome::Ok).then_some(placed.body))
}

/// Whether a placement has stayed on its own side of every wall. One that began inside a wall or
/// under the ground has no side.
fn is_joined(probe: &mut Probe, from: &Position, placed: Option<Body>) -> Result<bool, Unresolved> {
    let Some(Body { position, .. }) = placed else { return Ok(false) };
    let across = from.displacement_to(&position).with_z(0.0);
    let start =
        Position { origin: from.origin.with_z(from.origin.z.max(position.origin.z)), ..*from };
    Ok(probe.obstruction(Build::Core, &start)?.is_some()
        || probe.fly(Build::Core, &start, across)?.is_ok())
}
