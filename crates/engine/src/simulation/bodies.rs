//! Moving the bodies that are awake: each one's move, what it reports, and whether it then sleeps.

use footfall_physics::{
    Body, CellId, EPSILON, ObjectId, Outcome, Position, Resolution, State, Surface, Vec3, prefetch,
};
use footfall_walker::{Cause, Ending, is_supported};
use footfall_world::{Abort, Lock, Refusal, Start};

use super::tick::Tick;
use super::walking::{CommittedStep, accept, walk_on};
use crate::command::{Command, Event, Happening, Reply, Request};
use crate::state::Transaction;
use crate::state::roster::{Agent, Roster, Supports};
use crate::state::walk::Walk;
use crate::world::World;
use crate::{objects, recording};

/// Seconds without touching an object after which the next touch is a new collision, as in the game.
const CONTACT_LASTS: f32 = 1.0;
/// Seconds without going anywhere after which a body that is wedged, and so never still, sleeps.
const WEDGED_AFTER: f32 = 2.0;
/// Seconds after which a flight that no gravity will end is stopped. ACE then removes a missile.
const LONGEST_FLIGHT: f32 = 30.0;

/// Few enough to be short even in a pile, and enough that asking costs nothing.
const BODIES_BETWEEN_PAUSES: usize = 4;

/// What becomes of an awake body.
enum NextState {
    Awake,
    Asleep(Supports),
    /// It is gone, or is its caller's to move.
    Dropped,
}

/// A move that has been committed.
struct Moved<'m> {
    before: &'m Body,
    state: State,
    resolution: &'m Resolution,
}

/// Neighbours are moved one after another, while what they share is in the processor's cache.
pub(super) fn move_bodies(tick: &mut Tick, roster: &mut Roster) {
    let (mut leaving, mut walking, mut planning) = (Vec::new(), 0, 0);
    let mut turns: Vec<_> =
        roster.awake.iter_mut().map(|(&id, agent)| (agent.cell, id, agent)).collect();
    turns.sort_by_key(|&(cell, ..)| cell.map_or(0, CellId::raw));
    let earlier_events = tick.report.events.len();
    let mut rest = &mut turns[..];
    while let Some(&mut (_, id, ref mut agent)) = rest.split_off_first_mut() {
        if rest.len().is_multiple_of(BODIES_BETWEEN_PAUSES) {
            tick.let_others_run();
        }
        prefetch_turns(rest);
        match move_body(tick, id, agent, rest.first().map(|&(_, next, _)| next)) {
            NextState::Awake => {}
            next_state => leaving.push((id, next_state)),
        }
        if let Some(walk) = &agent.walk {
            walking += 1;
            planning += u32::from(walk.is_planning());
        }
        agent.content = agent.walk.as_mut().is_some_and(|walk| walk.is_content(roster.ticks));
    }
    tick.report.events[earlier_events..].sort_by_key(|event| event.id);
    for (id, next_state) in leaving {
        match next_state {
            NextState::Asleep(supports) => roster.put_to_sleep(id, supports),
            _ => drop(roster.awake.remove(&id)),
        }
    }
    let report = &mut *tick.report;
    (report.awake, report.walking, report.planning) =
        (roster.awake.len() as u32, walking, planning);
}

fn move_body(
    tick: &mut Tick,
    id: ObjectId,
    agent: &mut Agent,
    next: Option<ObjectId>,
) -> NextState {
    if agent.unchecked.is_some() {
        // Its turn to be freed has not come.
        return NextState::Awake;
    }
    let Tick { transactor, dt, walking, report } = tick;
    let start = agent.cell.map_or(Start::HomeOf(id), |cell| Start::Landblock(cell.landblock()));
    let (world, mut step) = (transactor.world, None);
    let advanced = transactor.transact(Lock::Shared, start, |tx| {
        if let (Some(next), Some(state)) = (next, tx.landblocks.iter().next()) {
            state.prefetch(next);
        }
        advance(world, tx, (id, agent), (walking, *dt), &mut report.events, &mut step)
    });
    match advanced {
        Ok(next_state) => {
            if let Some(step) = &step {
                accept(tick, id, agent, step);
            }
            next_state
        }
        Err(Refusal::Hole(_)) => halt(tick, id, agent),
        Err(_) => NextState::Dropped,
    }
}

/// Stops a body that has met a hole in the data.
fn halt(tick: &mut Tick, id: ObjectId, agent: &mut Agent) -> NextState {
    let Ok(position) = tick.near(id, |tx| lay_to_rest(tx, id, &[])) else {
        return NextState::Dropped;
    };
    let ending = Ending::Blocked(Cause::Hole);
    let ended = agent.walk.take().map(|walk| walk.ended(ending));
    tick.tell(id, position, ended.unwrap_or(Happening::Halted));
    NextState::Asleep(Supports::new())
}

/// Advances a body by `dt`. Like a command, it changes nothing unless it succeeds.
fn advance(
    world: &World,
    tx: &mut Transaction,
    (id, agent): (ObjectId, &mut Agent),
    (walking, dt): (&[ObjectId], f32),
    events: &mut Vec<Event>,
    step: &mut Option<CommittedStep>,
) -> Result<NextState, Abort> {
    let resident = tx.landblocks.resident("id", id)?;
    if !resident.attached.attention.simulated {
        return Ok(NextState::Dropped);
    }
    let (before, state) = (resident.body, resident.obstacle.profile().state);
    let timeless = state.intersects(State::FROZEN | State::STATIC);
    if let Some(walk) = agent.walk.take_if(|_| timeless) {
        let what = walk.ended(Ending::Blocked(Cause::Obstructed(None)));
        events.push(Event { id, position: before.position, what });
    }
    let resolution = if let Some(walker) = agent.walk.as_deref().and_then(Walk::walker) {
        walk_on(tx, id, walker, walking, dt, step)?
    } else if !timeless && !is_spent(agent) && !is_at_rest(&before, state) {
        recorded_step(world, tx, id, dt)?
    } else if timeless || is_spent(agent) || holds_up(tx, id)? {
        return rest(tx, id, agent, events);
    } else {
        let falling = Body { contact: None, sliding_normal: None, ..before };
        tx.advance(id, None, |_, _, _| Ok(Resolution::untouched(Outcome::Still, falling)))?
    };
    let moved = Moved { before: &before, state, resolution: &resolution };
    agent.take_note(&moved, dt);
    report_collisions(tx, id, agent, &moved, events);
    Ok(NextState::Awake)
}

/// A step of free motion, which watchers and recorders learn of as they would of a caller's.
#[inline]
fn recorded_step(
    world: &World,
    tx: &mut Transaction,
    id: ObjectId,
    dt: f32,
) -> Result<Resolution, Abort> {
    let step =
        |tx: &mut Transaction| objects::watched_move(world, tx, id, |tx| tx.step(id, dt, None));
    let command = Command::Step { id, dt, velocity: None };
    let request = Request { instance: tx.landblocks.instance.id, time: tx.landblocks.now, command };
    recording::recorded(world, tx, &request, step, |moved| Reply::Resolution(moved.clone()))
}

/// Whether a body at rest may stay so: it floats, or its ground is still there.
fn holds_up(tx: &mut Transaction, id: ObjectId) -> Result<bool, Abort> {
    let (mut pipeline, landblocks) = tx.pipeline();
    let resident = landblocks.resident("id", id)?;
    Ok(!resident.obstacle.profile().state.contains(State::GRAVITY)
        || is_supported(&mut pipeline, (&resident.obstacle).into(), &resident.body)?)
}

fn rest(
    tx: &mut Transaction,
    id: ObjectId,
    agent: &mut Agent,
    events: &mut Vec<Event>,
) -> Result<NextState, Abort> {
    if agent.walk.is_some() {
        // A follower that has caught up keeps an eye on its target.
        return Ok(NextState::Awake);
    }
    let supports = supports_of(tx, id)?;
    supports.iter().try_for_each(|&support| tx.landblocks.find(support).map(drop))?;
    let position = lay_to_rest(tx, id, &supports)?;
    if agent.has_moved {
        events.push(Event { id, position, what: Happening::Rested });
    }
    Ok(NextState::Asleep(supports))
}

/// The spawned objects that a body would be in if it sank a little.
fn supports_of(tx: &mut Transaction, id: ObjectId) -> Result<Supports, Abort> {
    /// Metres: more than any gap that the pipeline leaves under a body.
    const SINK: Vec3 = Vec3::new(0.0, 0.0, -0.05);
    let (mut pipeline, landblocks) = tx.pipeline();
    let resident = landblocks.resident("id", id)?;
    let sunk = resident.body.position.offset(SINK);
    let mut supports = Supports::new();
    for other in landblocks.neighbours_of(resident) {
        let other_id = other.profile().id;
        if !supports.contains(&other_id)
            && pipeline.overlaps((&resident.obstacle).into(), &sunk, other)?
        {
            supports.push(other_id);
        }
    }
    Ok(supports)
}

/// Stops a body, and has any later change to it or its supports noted. Returns where it is.
fn lay_to_rest(
    tx: &mut Transaction,
    id: ObjectId,
    supports: &[ObjectId],
) -> Result<Position, Abort> {
    let resident = tx.landblocks.resident("id", id)?;
    let (body, state) = (resident.body, resident.obstacle.profile().state);
    if (body.velocity, body.omega) != (Vec3::ZERO, Vec3::ZERO) && !state.contains(State::FROZEN) {
        tx.landblocks.change_in_place(id, |r| {
            (r.body.velocity, r.body.omega) = (Vec3::ZERO, Vec3::ZERO);
        });
    }
    supports.iter().chain([&id]).for_each(|&one| tx.landblocks.flag_next_change(one));
    Ok(body.position)
}

/// Reports each new contact of a body that asks for that, as every missile does.
fn report_collisions(
    tx: &Transaction,
    id: ObjectId,
    agent: &mut Agent,
    Moved { before, state, resolution }: &Moved,
    events: &mut Vec<Event>,
) {
    if !state.intersects(State::REPORT_COLLISIONS | State::MISSILE) {
        return;
    }
    let (position, velocity) = (resolution.body.position, before.velocity);
    let mut report = |with| {
        events.push(Event { id, position, what: Happening::Collided { with, velocity } });
    };
    let mut met_scenery = resolution.body.touching_environment && !before.touching_environment;
    for &other in &resolution.collided {
        let theirs =
            tx.landblocks.shadowed(other).map_or(State::empty(), |other| other.profile().state);
        if agent.touch(other) && !theirs.contains(State::IGNORE_COLLISIONS) {
            report(Surface::Object(other));
            met_scenery &= resolution.hit_environment;
        }
    }
    // The hops of a body that has landed are one collision.
    if met_scenery && agent.touch(ObjectId::SCENERY) {
        let cell = position.cell;
        let floor = if cell.is_room() { Surface::Room(cell) } else { Surface::Terrain(cell) };
        report(resolution.hit.unwrap_or(floor));
    }
}

fn is_at_rest(body: &Body, state: State) -> bool {
    let unmoved = body.velocity == Vec3::ZERO && body.omega == Vec3::ZERO;
    state.contains(State::HIDDEN)
        || unmoved && (body.on_walkable() || !state.contains(State::GRAVITY))
}

fn is_spent(agent: &Agent) -> bool {
    agent.still_for >= WEDGED_AFTER || agent.adrift_for >= LONGEST_FLIGHT
}

impl Agent {
    fn take_note(&mut self, Moved { before, state, resolution }: &Moved, dt: f32) {
        let way = before.position.displacement_to(&resolution.body.position);
        let went = !way.abs_diff_eq(Vec3::ZERO, EPSILON * 10.0);
        self.has_moved |= went;
        self.cell = Some(resolution.body.position.cell);
        let is_free = self.walk.is_none();
        self.still_for = if went || !is_free { 0.0 } else { self.still_for + dt };
        let drifts = is_free && !state.contains(State::GRAVITY);
        self.adrift_for = if drifts { self.adrift_for + dt } else { 0.0 };
        if !self.touching.is_empty() {
            self.touching.retain(|(_, since)| {
                *since += dt;
                *since <= CONTACT_LASTS
            });
        }
    }

    /// Notes a touch. Returns whether it begins a contact.
    fn touch(&mut self, other: ObjectId) -> bool {
        let known = self.touching.iter().position(|&(id, _)| id == other);
        match known {
            Some(index) => self.touching[index].1 = 0.0,
            None => self.touching.push((other, 0.0)),
        }
        known.is_none()
    }
}

/// Each turn's agent points to its walk, and that to its route. So they are fetched a turn apart.
fn prefetch_turns(coming: &[(Option<CellId>, ObjectId, &mut Agent)]) {
    if let [(.., next), (.., second), (.., third), ..] = coming {
        prefetch::<Agent>(third);
        second.walk.as_deref().into_iter().for_each(prefetch);
        next.walk.iter().for_each(|walk| walk.prefetch_route());
    }
}
