//! One body's part of a tick: its move, what it reports, and whether it then sleeps.

use footfall_physics::{
    Body, EPSILON, ObjectId, Outcome, Position, Resolution, State, Surface, Vec3,
};
use footfall_walker::{Cause, Ending, is_supported};

use super::roster::{Agent, Supports};
use super::tick::Tick;
use super::walks::{Stride, Walk};
use super::{Event, Happening};
use crate::Refusal;
use crate::area::{Area, Stop};
use crate::commit::Shadow;
use crate::visit::{Gate, Start};

/// Seconds without touching an object after which the next touch is a new collision, as in the game.
const CONTACT_LASTS: f32 = 1.0;
/// Seconds without going anywhere after which a body that is wedged, and so never still, sleeps.
const WEDGED_AFTER: f32 = 2.0;
/// Seconds after which a flight that no gravity will end is stopped. ACE then removes a missile.
const LONGEST_FLIGHT: f32 = 30.0;

/// What becomes of an awake body.
pub(super) enum Fate {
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

impl Tick<'_> {
    pub(super) fn move_body(
        &mut self,
        id: ObjectId,
        agent: &mut Agent,
        next: Option<ObjectId>,
    ) -> Fate {
        if agent.unchecked.is_some() {
            // Its turn to be freed has not come.
            return Fate::Awake;
        }
        let Self { visit, dt, walking, report } = self;
        let start = agent.cell.map_or(Start::HomeOf(id), |cell| Start::Landblock(cell.landblock()));
        let mut stride = None;
        let live = |area: &mut Area| {
            if let (Some(next), Some(zone)) = (next, area.zones.locked.first()) {
                zone.prefetch(next);
            }
            area.live(id, agent, walking, *dt, &mut report.events, &mut stride)
        };
        match visit.within(Gate::Shared, start, live) {
            Ok(fate) => {
                if let Some(stride) = &stride {
                    self.accept(id, agent, stride);
                }
                fate
            }
            Err(Refusal::Hole(_)) => self.halt(id, agent),
            Err(_) => Fate::Dropped,
        }
    }

    /// Stops a body that has met a hole in the data.
    fn halt(&mut self, id: ObjectId, agent: &mut Agent) -> Fate {
        let Ok(position) = self.near(id, |area| area.lay_to_rest(id, &[])) else {
            return Fate::Dropped;
        };
        let ending = Ending::Blocked(Cause::Hole);
        let ended = agent.walk.take().map(|walk| walk.ended(ending));
        self.tell(id, position, ended.unwrap_or(Happening::Halted));
        Fate::Asleep(Supports::new())
    }
}

impl Area<'_, '_> {
    /// Advances a body by `dt`. Like a command, it changes nothing unless it succeeds.
    fn live(
        &mut self,
        id: ObjectId,
        agent: &mut Agent,
        walking: &[ObjectId],
        dt: f32,
        events: &mut Vec<Event>,
        stride: &mut Option<Stride>,
    ) -> Result<Fate, Stop> {
        let resident = self.zones.resident("id", id)?;
        if !resident.attention.simulated {
            return Ok(Fate::Dropped);
        }
        let (before, state) = (resident.body, resident.obstacle.profile().state);
        let timeless = state.intersects(State::FROZEN | State::STATIC);
        if let Some(walk) = agent.walk.take_if(|_| timeless) {
            let what = walk.ended(Ending::Blocked(Cause::Obstructed(None)));
            events.push(Event { id, position: before.position, what });
        }
        let resolution = if let Some(walker) = agent.walk.as_deref().and_then(Walk::walker) {
            self.walk_on(id, walker, walking, dt, stride)?
        } else if !timeless && !is_spent(agent) && !is_at_rest(&before, state) {
            self.recorded_step(id, dt)?
        } else if timeless || is_spent(agent) || self.holds_up(id)? {
            return self.rest(id, agent, events);
        } else {
            let falling = Body { contact: None, sliding_normal: None, ..before };
            self.advance(id, None, |_, _, _| Ok(Resolution::untouched(Outcome::Still, falling)))?
        };
        let moved = Moved { before: &before, state, resolution: &resolution };
        agent.take_note(&moved, dt);
        self.report_collisions(id, agent, &moved, events);
        Ok(Fate::Awake)
    }

    /// Whether a body at rest may stay so: it floats, or its ground is still there.
    fn holds_up(&mut self, id: ObjectId) -> Result<bool, Stop> {
        let (mut pipeline, zones) = self.pipeline();
        let resident = zones.resident("id", id)?;
        Ok(!resident.obstacle.profile().state.contains(State::GRAVITY)
            || is_supported(&mut pipeline, (&resident.obstacle).into(), &resident.body)?)
    }

    fn rest(
        &mut self,
        id: ObjectId,
        agent: &mut Agent,
        events: &mut Vec<Event>,
    ) -> Result<Fate, Stop> {
        if agent.walk.is_some() {
            // A follower that has caught up keeps an eye on its target.
            return Ok(Fate::Awake);
        }
        let supports = self.supports_of(id)?;
        supports.iter().try_for_each(|&support| self.zones.find(support).map(drop))?;
        let position = self.lay_to_rest(id, &supports)?;
        if agent.has_moved {
            events.push(Event { id, position, what: Happening::Rested });
        }
        Ok(Fate::Asleep(supports))
    }

    /// The spawned objects that a body would be in if it sank a little.
    fn supports_of(&mut self, id: ObjectId) -> Result<Supports, Stop> {
        /// Metres: more than any gap that the pipeline leaves under a body.
        const SINK: Vec3 = Vec3::new(0.0, 0.0, -0.05);
        let (mut pipeline, zones) = self.pipeline();
        let resident = zones.resident("id", id)?;
        let sunk = resident.body.position.offset(SINK);
        let mut supports = Supports::new();
        for other in zones.neighbours_of(resident) {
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
    fn lay_to_rest(&mut self, id: ObjectId, supports: &[ObjectId]) -> Result<Position, Stop> {
        let resident = self.zones.resident("id", id)?;
        let (body, state) = (resident.body, resident.obstacle.profile().state);
        if (body.velocity, body.omega) != (Vec3::ZERO, Vec3::ZERO) && !state.contains(State::FROZEN)
        {
            self.zones.change(id, Shadow::<std::iter::Empty<_>>::Stays, &self.world.rules, |r| {
                (r.body.velocity, r.body.omega) = (Vec3::ZERO, Vec3::ZERO);
            });
        }
        for heeded in supports.iter().chain([&id]) {
            let mut zones = self.zones.locked.iter_mut();
            if let Some(resident) = zones.find_map(|zone| zone.residents.get_mut(heeded)) {
                resident.attention.heeded = true;
            }
        }
        Ok(body.position)
    }

    /// Reports each new contact of a body that asks for that, as every missile does.
    fn report_collisions(
        &self,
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
            let mut copies = self.zones.locked.iter().filter_map(|zone| zone.registry.get(other));
            let theirs = copies.next().map_or(State::empty(), |other| other.profile().state);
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
