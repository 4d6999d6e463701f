//! Asking the rooms whether a search that is taking long can succeed at all.

use footfall_physics::{Position, Unresolved, Vec3};
use footfall_route::{RoomQuestion, Sealed};

use crate::Goal;
use crate::stepper::{Stepper, flat};

/// The most rooms that are looked at from each end. They are all looked at within one tick.
const MOST_ROOMS: usize = 16;
/// What each is charged, in moves: about what it costs a room to find its openings for a new size of body.
const MOVES_FOR_A_ROOM: u32 = 300;
/// Metres from the middle of a window to its furthest corner, and from a doorway's to the door in it.
const WINDOW: f32 = 3.0;
const DOORWAY: f32 = 1.0;

/// Whether the rooms show that no walk from `start` meets the goal. `aim` is where the walker would
/// stand on it.
pub(super) fn is_out_of_reach(
    stepper: &mut Stepper,
    [start, aim]: [&Position; 2],
    goal: &Goal,
) -> Result<bool, Unresolved> {
    let (actor, longest) = (stepper.actor, f32::INFINITY);
    let question = RoomQuestion { actor, ends: [aim, start], longest, most_rooms: MOST_ROOMS };
    let answer = question.answer(stepper.pipeline)?;
    stepper.moves += answer.moves + MOVES_FOR_A_ROOM * answer.rooms;
    match answer.sealed {
        Some(sealed) if goal.target.is_some() => Ok(!has_window_near(stepper, &sealed, goal)?),
        sealed => Ok(sealed.is_some()),
    }
}

/// A follower can meet its target through a window that it cannot pass.
fn has_window_near(stepper: &Stepper, sealed: &Sealed, goal: &Goal) -> Result<bool, Unresolved> {
    for &cell in &sealed.rooms {
        let layout = stepper.pipeline.block(cell.landblock())?.landblock.layout();
        let is_within = |metres: f32, middle: Vec3, at: &Position| {
            flat(at.origin_in(cell.landblock()) - middle).length() <= metres
        };
        let is_window = |(middle, beyond): (Vec3, Option<_>)| {
            beyond.is_none_or(|room| !sealed.rooms.contains(&room))
                && is_within(goal.reach() + WINDOW, middle, &goal.position)
                && !sealed.stopped_at.iter().any(|at| is_within(DOORWAY, middle, at))
        };
        if layout.room(cell).is_some_and(|room| room.doorways().any(is_window)) {
            return Ok(true);
        }
    }
    Ok(false)
}
