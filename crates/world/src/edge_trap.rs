//! Letting a mover out of an edge trap.
//!
//! A fall can end where no walk could have led: on the very rim of a roof, or on the floor that a
//! wedged body is given. No stride from there finds enough support, so the rule that keeps a walker
//! from going over an edge refuses every one. In the game only a jump gets it down again.

use footfall_physics::trace::Event;
use footfall_physics::{
    Actor, Body, EPSILON, Pipeline, Position, Profile, Resolution, Rotation, State, Surface,
    Unresolved, Vec3,
};

/// The directions in which a mover must be held before it counts as trapped.
const WAYS: u8 = 16;
/// Metres of a stride. Shorter ones prove nothing, and longer ones are cut into pieces anyway.
const LENGTHS: (f32, f32) = (0.05, 0.5);

/// Moves as the pipeline does, except that an edge does not hold a mover that can go nowhere else:
/// that one takes one stride of its move.
#[inline]
pub(crate) fn move_to(
    pipeline: &mut Pipeline,
    actor: Actor,
    from: &Body,
    to: &Position,
) -> Result<Resolution, Unresolved> {
    let resolution = pipeline.move_to(actor, from, to)?;
    if resolution.hit == Some(Surface::Edge) && got_nowhere(from, &resolution) {
        return move_from_an_edge(pipeline, actor, from, to);
    }
    Ok(resolution)
}

/// The move is made last, since its cell list becomes the mover's shadow.
#[cold]
fn move_from_an_edge(
    pipeline: &mut Pipeline,
    actor: Actor,
    from: &Body,
    to: &Position,
) -> Result<Resolution, Unresolved> {
    let free = Body { sliding_normal: None, ..*from };
    let stride = from.position.displacement_to(to).with_z(0.0);
    let is_creature = |other: &Profile| other.kind.is_creature();
    let trapped = pipeline.without(is_creature, |alone| is_trapped(alone, actor, &free, stride))?;
    pipeline.restart_observer();
    if !trapped {
        return pipeline.move_to(actor, from, to);
    }
    let heedless = Profile { state: actor.profile.state - State::EDGE_SLIDE, ..*actor.profile };
    pipeline.observe(&from.position, Event::EdgeTrap);
    // Past the edge nothing would stop a long move from going on through the air.
    let step = from.position.displacement_to(to).clamp_length_max(LENGTHS.1);
    let to = Position { rotation: to.rotation, ..from.position.offset(step) };
    pipeline.move_to(Actor { profile: &heedless, ..actor }, &free, &to)
}

/// Whether strides of this length get nowhere in any direction. Backwards is tried first, which
/// settles it at an ordinary edge.
fn is_trapped(
    pipeline: &mut Pipeline,
    actor: Actor,
    from: &Body,
    stride: Vec3,
) -> Result<bool, Unresolved> {
    let back = -stride.normalize_or(Vec3::Y) * stride.length().clamp(LENGTHS.0, LENGTHS.1);
    for way in 0..WAYS {
        let turn = Rotation::from_heading(f32::from(way) * 360.0 / f32::from(WAYS));
        match pipeline.move_to(actor, from, &from.position.offset(turn.rotate(back))) {
            Ok(tried) if got_nowhere(from, &tried) => {}
            // What a hole in the data hides may be a way off, and must not fail this move.
            Ok(_) | Err(Unresolved::Hole(_)) => return Ok(false),
            Err(needs) => return Err(needs),
        }
    }
    Ok(true)
}

fn got_nowhere(from: &Body, resolution: &Resolution) -> bool {
    from.position.displacement_to(&resolution.body.position).abs_diff_eq(Vec3::ZERO, EPSILON)
}
