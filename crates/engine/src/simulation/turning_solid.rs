//! Things that turn solid or appear: doors that wait to close, and whoever is in the way.

use footfall_physics::{Kind, ObjectId, Position, Profile, State};
use footfall_world::Abort;
use rustc_hash::FxHashSet;

use super::Ids;
use super::tick::Tick;
use crate::command::Happening;
use crate::state::Transaction;
use crate::state::roster::Roster;

/// Metres from a door's origin within which a route may be through it. The game's are 2 to 4 wide.
const DOORWAY: f32 = 2.5;

pub(super) fn close_doors(tick: &mut Tick, roster: &mut Roster) {
    for id in roster.closing.clone() {
        match tick.near(id, |tx| try_to_close(tx, id)) {
            Ok(None) => continue,
            Ok(Some(position)) => {
                tick.tell(id, position, Happening::Closed);
                reroute_past(roster, &position);
            }
            Err(_) => {}
        }
        roster.closing.remove(&id);
    }
}

/// Wakes the simulated bodies that an object has been put on, itself included, to be freed.
/// Those that are `woken` already are passed over, so that each body of a pile is tested once.
pub(super) fn make_way_for(
    tick: &mut Tick,
    roster: &mut Roster,
    id: ObjectId,
    woken: &mut FxHashSet<ObjectId>,
) {
    let found = tick.near(id, |tx| {
        let intruder = tx.landblocks.resident("id", id)?;
        let (obstacle, profile) = (&intruder.obstacle, intruder.obstacle.profile());
        let is_open = profile.state.contains(State::ETHEREAL);
        let door = (profile.kind == Kind::Door).then_some((*obstacle.position(), is_open));
        let mut inside = occupants(tx, id, *profile, woken)?;
        inside.push(id);
        let is_simulated =
            |body| Ok((body, tx.landblocks.resident("id", body)?.attached.attention.simulated));
        Ok((inside.into_iter().map(is_simulated).collect::<Result<Vec<_>, Abort>>()?, door))
    });
    let Ok((bodies, door)) = found else { return };
    for (body, is_simulated) in bodies {
        woken.insert(body);
        if is_simulated {
            roster.wake(body);
        }
    }
    match door {
        Some((door, true)) => roster.chases.values_mut().for_each(|it| it.note_open_door(&door)),
        Some((door, false)) => reroute_past(roster, &door),
        None => {}
    }
}

/// Has the walkers whose routes pass a door that has shut plan again.
fn reroute_past(roster: &mut Roster, door: &Position) {
    roster.chases.values_mut().for_each(|chase| chase.routes.forget_ways());
    for agent in roster.awake.values_mut() {
        if agent.walk.as_mut().is_some_and(|walk| walk.doubt_route_near(door, DOORWAY)) {
            agent.content = false;
        }
    }
}

/// Turns a door solid unless it is occupied. Returns where it is if it now is solid.
fn try_to_close(tx: &mut Transaction, id: ObjectId) -> Result<Option<Position>, Abort> {
    let door = &tx.landblocks.resident("id", id)?.obstacle;
    let (open, position) = (*door.profile(), *door.position());
    let closed = Profile { state: open.state - State::ETHEREAL, ..open };
    if closed != open && !occupants(tx, id, closed, &FxHashSet::default())?.is_empty() {
        return Ok(None);
    }
    tx.landblocks.change_in_place(id, |door| {
        door.obstacle.set(closed, position);
    });
    Ok(Some(position))
}

/// The bodies that an object would overlap if it had this profile.
fn occupants(
    tx: &mut Transaction,
    id: ObjectId,
    profile: Profile,
    apart_from: &FxHashSet<ObjectId>,
) -> Result<Ids, Abort> {
    let (mut pipeline, landblocks) = tx.pipeline();
    let resident = landblocks.resident("id", id)?;
    let mut solid = resident.obstacle.clone();
    solid.set(profile, resident.body.position);
    let mut inside = Ids::new();
    for other in landblocks.neighbours_of(resident) {
        let (other_id, state) = (other.profile().id, other.profile().state);
        if !state.contains(State::STATIC)
            && !apart_from.contains(&other_id)
            && pipeline.overlaps(other.into(), other.position(), &solid)?
        {
            inside.push(other_id);
        }
    }
    inside.sort_unstable();
    inside.dedup();
    Ok(inside)
}
