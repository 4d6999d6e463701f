//! Holding a game client's questions to its own mover, and to the ground near that.

use footfall_engine::host::{Command, NEARBY, Refusal, Request, World, is_nearby};
use footfall_physics::Vec3;

use super::Mover;

/// Refuses a question about a far place, or makes it one about the client's own mover.
pub(super) fn confine(
    world: &World,
    (instance, id): Mover,
    request: &mut Request,
) -> Result<(), Refusal> {
    let mover = world.find(instance, id).ok_or(Refusal::UnknownObject { field: "mover", id })?;
    let at = mover.body.position;
    let is_near = match &mut request.command {
        Command::QueryCamera(query) => {
            query.viewer = Some(id);
            is_nearby(&at, &query.from) && is_nearby(&at, &query.to)
        }
        Command::QueryGround(query) => {
            let point = Vec3::new(query.point[0], query.point[1], 0.0);
            (point - at.origin_in(query.landblock)).truncate().length() <= NEARBY
        }
        Command::QueryWalk(query) => {
            (query.object, query.from) = (mover.object, mover.body);
            is_nearby(&at, &query.to)
        }
        _ => false,
    };
    let why = || format!("a game client may ask only about what is within {NEARBY} m of its mover");
    (is_near && request.instance == instance).then_some(()).ok_or_else(|| Refusal::Denied(why()))
}
