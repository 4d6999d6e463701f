//! Moving a body out of a solid.

mod spot;

use footfall_physics::{
    Actor, Body, ObjectId, Pipeline, Placement, Position, Profile, State, Surface, Unresolved,
};
use footfall_world::Abort;

use self::spot::nearest_free_spot;
use super::tick::Tick;
use crate::command::Happening;
use crate::state::Transaction;
use crate::state::roster::{Roster, Solids};

/// Searches for a free spot among those woken in one tick. Each may take a millisecond, so the rest
/// wait their turn. A walker that stops in a solid does not wait, and is not counted.
const MOST_IN_A_TICK: u32 = 8;

pub(super) fn free_the_embedded(tick: &mut Tick, roster: &mut Roster) {
    let mut searches = 0;
    for (&id, agent) in &mut roster.awake {
        let Some(solids) = agent.unchecked else { continue };
        let may_search = searches < MOST_IN_A_TICK;
        match tick.near(id, |tx| free(tx, id, solids, may_search)) {
            Ok(Rescue::Waits) => continue,
            Ok(Rescue::Searched(body, what)) => {
                tick.tell(id, body.position, what);
                searches += 1;
                if let (Happening::Freed { .. }, Some(walk)) = (what, &mut agent.walk) {
                    walk.doubt_route();
                }
            }
            // Whatever stopped the test will stop the body's move too, which reports it.
            Ok(Rescue::Clear) | Err(_) => {}
        }
        agent.unchecked = None;
    }
}

/// Frees a walker that has stopped in a solid. Returns its body if it was in one.
pub(super) fn free_at_a_stop(tick: &mut Tick, id: ObjectId) -> Option<Body> {
    let check = tick.near(id, |tx| free(tx, id, Solids::Inanimate, true));
    let Ok(Rescue::Searched(body, what)) = check else { return None };
    tick.tell(id, body.position, what);
    Some(*body)
}

enum Rescue {
    Clear,
    Waits,
    Searched(Box<Body>, Happening),
}

fn free(
    tx: &mut Transaction,
    id: ObjectId,
    solids: Solids,
    may_search: bool,
) -> Result<Rescue, Abort> {
    let (mut pipeline, landblocks) = tx.pipeline();
    let resident = landblocks.resident("id", id)?;
    let (actor, from) = (Actor::from(&resident.obstacle), resident.body.position);
    if !resident.attached.attention.simulated || actor.profile.state.contains(State::FROZEN) {
        return Ok(Rescue::Clear);
    }
    let Some(solid) = embedded_in(&mut pipeline, actor, &from, solids)? else {
        return Ok(Rescue::Clear);
    };
    if !may_search {
        return Ok(Rescue::Waits);
    }
    let Some(spot) = nearest_free_spot(&mut pipeline, actor, &resident.body)? else {
        return Ok(Rescue::Searched(Box::new(resident.body), Happening::Trapped { solid }));
    };
    let placement = Placement::exactly(spot);
    let placed =
        tx.advance(id, None, |pipeline, actor, body| Ok(pipeline.place(actor, body, &placement)?))?;
    Ok(Rescue::Searched(Box::new(placed.body), Happening::Freed { solid, from }))
}

/// The body as a tick would leave it: freed, if it is in a solid and can be.
pub(super) fn freed(
    pipeline: &mut Pipeline,
    actor: Actor,
    body: &Body,
    solids: Solids,
) -> Result<Body, Unresolved> {
    if embedded_in(pipeline, actor, &body.position, solids)?.is_some()
        && let Some(spot) = nearest_free_spot(pipeline, actor, body)?
    {
        return Ok(pipeline.place(actor, body, &Placement::exactly(spot))?.body);
    }
    Ok(*body)
}

/// The solid or barrier that a body is in. One that it only touches does not count, and a missile
/// that starts in something is left to hit it.
fn embedded_in(
    pipeline: &mut Pipeline,
    actor: Actor,
    at: &Position,
    solids: Solids,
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
    let harmless = |other: &Profile| solids == Solids::Inanimate && other.kind.is_creature();
    pipeline.without(harmless, |rest| rest.obstruction(Actor { profile: &core, ..actor }, at))
}
