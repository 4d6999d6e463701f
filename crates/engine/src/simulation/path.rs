//! Choosing the points of a trip's path, so that a `Move` to each in turn follows it.

use footfall_physics::{Actor, Body, Pipeline, Position, Unresolved, Vec3};

/// Metres between points, where nothing calls for less.
const SPACING: f32 = 0.5;
/// Metres by which a move may miss the spot that the walker passed.
const MISS: f32 = 0.02;

/// A step that has moved a walker.
pub(super) struct WalkedStep {
    /// Where it has asked to go. On a high step or round a corner, only a move there ends as it did.
    pub(super) aim: Position,
    pub(super) end: Body,
}

/// The path of some strides, beginning with `start`.
pub(super) fn along(
    pipeline: &mut Pipeline,
    actor: Actor,
    start: &Body,
    mut rest: &[WalkedStep],
) -> Result<Vec<Position>, Unresolved> {
    let (mut mover, mut path) = (*start, vec![start.position]);
    while !rest.is_empty() {
        let is_far =
            |it: &WalkedStep| mover.position.displacement_to(&it.end.position).length() >= SPACING;
        let last = rest.iter().position(is_far).unwrap_or(rest.len() - 1);
        // No move follows a fall.
        let fall = (last, rest[last].end.position, rest[last].end);
        let (index, point, body) =
            furthest_move(pipeline, actor, &mover, &rest[..=last])?.unwrap_or(fall);
        path.push(point);
        (mover, rest) = (Body { velocity: Vec3::ZERO, ..body }, &rest[index + 1..]);
    }
    Ok(path)
}

/// The last of some strides at whose end a move ends too, with the move's destination and its result.
fn furthest_move(
    pipeline: &mut Pipeline,
    actor: Actor,
    from: &Body,
    strides: &[WalkedStep],
) -> Result<Option<(usize, Position, Body)>, Unresolved> {
    let backwards = || strides.iter().enumerate().rev();
    let ends = backwards().map(|(index, stride)| (index, stride.end.position));
    for (index, point) in ends.chain(backwards().map(|(index, stride)| (index, stride.aim))) {
        let body = match pipeline.move_to(actor, from, &point) {
            Err(Unresolved::Hole(_)) => continue,
            moved => moved?.body,
        };
        if body.position.displacement_to(&strides[index].end.position).length() <= MISS {
            return Ok(Some((index, point, body)));
        }
    }
    Ok(None)
}
