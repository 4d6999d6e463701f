//! Asking the rooms whether a search that is taking long can succeed at all.

use footfall_physics::{Bounds, Position, Unresolved, Vec3};
use footfall_route::{RoomQuestion, Sealed};

use crate::stepper::{ON_THE_SPOT, Stepper, radius};
use crate::{Goal, Target};

/// The most rooms that are looked at from each end. They are all looked at within one tick.
const MOST_ROOMS: f32 = 16.0;
/// What each is charged, in moves: about what it costs a room to find its openings for a new size of body.
const MOVES_FOR_A_ROOM: f32 = 300.0;
/// The radius of the body that those are for, in metres. For one of half that size a room has four times
/// as many points to try, so a quarter as many rooms are looked at.
const USUAL_RADIUS: f32 = 0.48;
/// The moves after which a search asks. That is about as many as asking can cost.
pub(super) const MOVES_BEFORE_ASKING: u32 = 10_000;

/// Whether the rooms show that no walk from `start` meets the goal. `aim` is where the walker would
/// stand on it.
pub(super) fn is_out_of_reach(
    stepper: &mut Stepper,
    [start, aim]: [&Position; 2],
    goal: &Goal,
) -> Result<bool, Unresolved> {
    let (actor, longest) = (stepper.actor, f32::INFINITY);
    let share = (radius(actor) / USUAL_RADIUS).powi(2).min(1.0);
    let most_rooms = (MOST_ROOMS * share) as usize;
    let question = RoomQuestion { actor, ends: [aim, start], longest, most_rooms };
    let answer = question.answer(stepper.pipeline)?;
    stepper.moves += answer.moves + answer.rooms * (MOVES_FOR_A_ROOM / share) as u32;
    match (answer.sealed, goal.target) {
        (Some(sealed), Some(target)) => Ok(!may_see_through(stepper, &sealed, goal, &target)?),
        (sealed, _) => Ok(sealed.is_some()),
    }
}

/// A follower can meet its target through a window that it cannot pass, or over what fills a doorway.
fn may_see_through(
    stepper: &Stepper,
    sealed: &Sealed,
    goal: &Goal,
    target: &Target,
) -> Result<bool, Unresolved> {
    let own_height = stepper.actor.model.height * stepper.actor.profile.scale;
    let reach = goal.reach() + ON_THE_SPOT;
    // Every line of sight on which a follower arrives lies within this of the target's origin.
    let sight = Vec3::new(reach, reach, reach + own_height + target.height);
    let stride = Vec3::splat(radius(stepper.actor));
    let is_near =
        |at: &Position| goal.position.displacement_to(at).abs().cmple(sight + stride).all();
    if sealed.stopped_at.iter().any(is_near) {
        return Ok(true);
    }
    for &cell in &sealed.rooms {
        let layout = stepper.pipeline.block(cell.landblock())?.landblock.layout();
        let middle = goal.position.origin_in(cell.landblock());
        let around = Bounds { min: middle - sight, max: middle + sight };
        let mut beyond = layout.room(cell).into_iter().flat_map(|room| room.portals_across(around));
        if beyond.any(|cell| cell.is_none_or(|room| !sealed.rooms.contains(&room))) {
            return Ok(true);
        }
    }
    Ok(false)
}
