//! Holding a game client's questions to its own mover, and to the ground near that.

use footfall_engine::host::{
    Cause, Command, Ending, NEARBY, Refusal, Request, Trip, World, is_nearby,
};
use footfall_physics::{Body, Surface, Vec3};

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

/// Cuts a game client's trip where it leaves what is near its start, and names no object that is in
/// its way, since that may be one that players are not shown.
pub(crate) fn confine_trip(trip: &mut Trip) {
    let Some(&start) = trip.path.first() else { return };
    if let Some(far) = trip.path.iter().position(|spot| !is_nearby(&start, spot)) {
        trip.path.truncate(far);
    }
    if !is_nearby(&start, &trip.body.position) {
        trip.body = Body::at(*trip.path.last().unwrap_or(&start));
    }
    if let Ending::Blocked(Cause::Obstructed(by)) | Ending::Unreachable(Cause::Obstructed(by)) =
        &mut trip.ending
    {
        by.take_if(|by| matches!(by, Surface::Object(_)));
    }
}
