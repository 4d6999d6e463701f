//! Ruling a way out from the rooms alone, with no search.
//!
//! Within a room a body is taken to go straight where it likes, except through a door that cuts the
//! room in two. It leaves by the room's [openings](footfall_physics::Opening), unless something fills
//! them. If the rooms that one end can reach so, within the length allowed, do not hold the other end
//! and do not open outdoors, there is no way even for a body that flies. This can never show that
//! there is one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use footfall_physics::{
    Actor, Bounds, CellId, Kind, Layout, Opening, Pipeline, Plane, Position, Room, State, Surface,
    Unresolved, Vec3,
};

use crate::slim::SlimBody;

/// The most doors that cut one room.
const MOST_CUTS: usize = 4;

/// Whether the rooms at either end of a way keep a body from the other end.
pub struct RoomQuestion<'q> {
    /// The body.
    pub actor: Actor<'q>,
    /// The first is looked at first.
    pub ends: [&'q Position; 2],
    /// The longest way that will do, in horizontal metres.
    pub longest: f32,
    /// The most rooms that are looked at from each end.
    pub most_rooms: usize,
}

/// What the rooms say. It does not depend on which of them had remembered their openings.
#[derive(Default)]
pub struct RoomAnswer {
    /// `None` if there may be a way.
    pub sealed: Option<Sealed>,
    /// The places at which the body was tried.
    pub moves: u32,
    /// The rooms that were looked at.
    pub rooms: u32,
}

/// The part of a building or a dungeon that one end cannot leave by any way that is short enough.
pub struct Sealed {
    /// Its rooms.
    pub rooms: Vec<CellId>,
    /// What fills their openings, the likeliest first.
    pub obstacles: Vec<Surface>,
    /// Where those were met.
    pub stopped_at: Vec<Position>,
}

impl RoomQuestion<'_> {
    /// Asks it of the pipeline's scene.
    pub fn answer(&self, pipeline: &mut Pipeline) -> Result<RoomAnswer, Unresolved> {
        let (mut answer, [first, second]) = (RoomAnswer::default(), self.ends);
        let is_indoors = first.cell.is_room() || second.cell.is_room();
        let Some(body) = is_indoors.then(|| SlimBody::of(self.actor)).flatten() else {
            return Ok(answer);
        };
        for (start, goal) in [(first, second), (second, first)] {
            let layout = pipeline.block(start.cell.landblock())?.landblock.layout();
            let ends = [*start, start.offset(start.displacement_to(goal))]
                .map(|at| at.frame().map_out(self.actor.lower_centre()));
            if !layout.room(start.cell).is_some_and(|room| room.contains(ends[0])) {
                continue;
            }
            let (rooms, stops, moves) = (Vec::new(), Vec::new(), &mut answer.moves);
            let mut flood =
                Flood { pipeline, layout, body: &body, question: self, ends, rooms, stops, moves };
            let is_sealed = flood.is_sealed(start.cell, goal.cell);
            answer.rooms += flood.rooms.len() as u32;
            match is_sealed {
                Ok(true) => {
                    answer.sealed = Some(flood.into_sealed());
                    break;
                }
                Ok(false) | Err(Unresolved::Hole(_)) => {}
                Err(needs) => return Err(needs),
            }
        }
        Ok(answer)
    }
}

/// A room that the flood has come to.
struct Visited<'a> {
    room: &'a Room,
    /// The planes of the doors that nothing can pass. A bit for each says on which side a part lies.
    cuts: Vec<Plane>,
    /// For each opening, a bit for each part from which it has been tried.
    tried: Vec<u16>,
    openings: Arc<[Opening]>,
}

impl Visited<'_> {
    /// A bit for each part that may have a point within `margin` of a box.
    fn parts_at(&self, bounds: &Bounds, margin: f32) -> u16 {
        let corners = bounds.corners();
        let has_side = |part: u16, index: usize| {
            let sign = if part >> index & 1 == 1 { 1.0 } else { -1.0 };
            corners.iter().any(|&corner| sign * self.cuts[index].distance(corner) > -margin)
        };
        let parts = 0..1 << self.cuts.len();
        parts
            .filter(|&part| (0..self.cuts.len()).all(|cut| has_side(part, cut)))
            .map(|part| 1 << part)
            .sum()
    }
}

/// A way into some parts of a room.
#[derive(Clone, Copy)]
struct Entry {
    room: usize,
    parts: u16,
    /// It has come through this box, after so many horizontal metres at least.
    through: Bounds,
    length: f32,
}

/// Where an opening leads.
enum Passage {
    Shut,
    Into(Entry),
    /// Outdoors, or to a room that cannot be looked at.
    Unknown,
}

/// Dijkstra's search, from opening to opening.
struct Flood<'f, 'a> {
    pipeline: &'f mut Pipeline<'a>,
    layout: &'a Layout,
    body: &'f SlimBody,
    question: &'f RoomQuestion<'f>,
    /// The lower sphere's centre at the start and at the goal, in the start's landblock.
    ends: [Vec3; 2],
    rooms: Vec<Visited<'a>>,
    stops: Vec<(Surface, Position)>,
    moves: &'f mut u32,
}

impl Flood<'_, '_> {
    fn is_sealed(&mut self, start: CellId, goal: CellId) -> Result<bool, Unresolved> {
        let ([at_start, at_goal], grain) = (self.ends.map(Bounds::of_point), self.body.gauge.grain);
        let Some(room) = self.visit(start)? else { return Ok(false) };
        let parts = self.rooms[room].parts_at(&at_start, grain);
        // An opening is tried when its turn comes, so the first way through it is the shortest.
        let mut steps = vec![(Entry { room, parts, through: at_start, length: 0.0 }, None)];
        // Lengths are not negative, so their bits sort as they do.
        let mut queue = BinaryHeap::from([Reverse((0_u32, 0))]);
        while let Some(Reverse((_, index))) = queue.pop() {
            let entry = match steps[index] {
                (entry, None) => entry,
                (way, Some(opening)) => match self.pass(way, opening)? {
                    Passage::Shut => continue,
                    Passage::Into(entry) => entry,
                    Passage::Unknown => return Ok(false),
                },
            };
            let visited = &self.rooms[entry.room];
            let may_hold_goal = visited.room.id() == goal || visited.room.contains(self.ends[1]);
            if may_hold_goal && visited.parts_at(&at_goal, grain) & entry.parts != 0 {
                return Ok(false);
            }
            for (opening, &Opening { bounds: through, .. }) in visited.openings.iter().enumerate() {
                let length = entry.length + (entry.through.gap(&through) - 2.0 * grain).max(0.0);
                if length + through.gap(&at_goal) - grain <= self.question.longest {
                    queue.push(Reverse((length.to_bits(), steps.len())));
                    steps.push((Entry { through, length, ..entry }, Some(opening)));
                }
            }
        }
        Ok(true)
    }

    /// Tries an opening from the parts of its room that `way` is in, unless a shorter way has.
    fn pass(&mut self, way: Entry, opening: usize) -> Result<Passage, Unresolved> {
        let (from, grain) = (&mut self.rooms[way.room], self.body.gauge.grain);
        let untried = way.parts & !from.tried[opening];
        from.tried[opening] |= untried;
        let (room, openings) = (from.room, Arc::clone(&from.openings));
        let Opening { beyond, bounds, points } = &openings[opening];
        let (mut entry, is_wide) = (None::<Entry>, points.is_empty());
        let spots = points.iter().copied().map(Bounds::of_point).chain(is_wide.then_some(*bounds));
        for spot in spots.filter(|_| untried != 0) {
            let is_known = |it: Entry| self.rooms[it.room].parts_at(&spot, grain) & !it.parts == 0;
            if !self.is_in_reach(&spot)
                || self.rooms[way.room].parts_at(&spot, grain) & untried == 0
                || entry.is_some_and(is_known)
                || !is_wide && self.is_filled(room, spot.min)?
            {
                continue;
            }
            let Some(next) = beyond.map(|cell| self.visit(cell)).transpose()?.flatten() else {
                return Ok(Passage::Unknown);
            };
            entry.get_or_insert(Entry { room: next, parts: 0, ..way }).parts |=
                self.rooms[next].parts_at(&spot, grain);
        }
        Ok(entry.map_or(Passage::Shut, Passage::Into))
    }

    /// Whether a way that will do can pass through a box.
    fn is_in_reach(&self, spot: &Bounds) -> bool {
        self.ends.iter().map(|&end| spot.gap(&Bounds::of_point(end))).sum::<f32>()
            <= self.question.longest
    }

    fn is_filled(&mut self, room: &Room, centre: Vec3) -> Result<bool, Unresolved> {
        let actor = self.body.actor();
        let at = Position::new(room.id(), centre - actor.lower_centre());
        *self.moves += 1;
        let surface = self.pipeline.obstruction(actor, &at)?;
        self.stops.extend(surface.map(|surface| (surface, at)));
        Ok(surface.is_some())
    }

    /// The index of a room, whose doors are tried if it is new.
    fn visit(&mut self, cell: CellId) -> Result<Option<usize>, Unresolved> {
        if let Some(index) = self.rooms.iter().position(|it| it.room.id() == cell) {
            return Ok(Some(index));
        }
        let room = self.layout.room(cell).filter(|_| self.rooms.len() < self.question.most_rooms);
        let openings = room.and_then(|room| self.layout.openings(room, self.body.gauge));
        let Some((room, openings)) = room.zip(openings) else { return Ok(None) };
        let (landblock, mut cuts) = (cell.landblock(), Vec::new());
        let doors = self.pipeline.block(landblock)?.registry.shadows(cell).filter(|it| {
            it.profile().kind == Kind::Door && !it.profile().state.contains(State::ETHEREAL)
        });
        for door in doors.take(MOST_CUTS) {
            let normal = door.position().rotation.rotate(Vec3::Y).normalize_or(Vec3::Y);
            let Some((_, slab, pose)) = door.trees().next() else { continue };
            let plane =
                Plane { normal, d: -normal.dot(pose.to_world(landblock, slab.bounds().centre)) };
            if self.is_cut_by(room, &plane)? {
                cuts.push(plane);
            }
        }
        self.rooms.push(Visited { room, cuts, tried: vec![0; openings.len()], openings });
        Ok(Some(self.rooms.len() - 1))
    }

    fn is_cut_by(&mut self, room: &Room, plane: &Plane) -> Result<bool, Unresolved> {
        let Some(points) = room.free_points(plane, self.body.gauge) else { return Ok(false) };
        for centre in points {
            if !self.is_filled(room, centre)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn into_sealed(mut self) -> Sealed {
        let (ends, mut obstacles) = (self.ends, Vec::new());
        let detour = |at: &Position| at.origin.distance(ends[0]) + at.origin.distance(ends[1]);
        self.stops.sort_by(|a, b| detour(&a.1).total_cmp(&detour(&b.1)));
        for (surface, _) in &self.stops {
            obstacles.extend((!obstacles.contains(surface)).then_some(*surface));
        }
        let rooms = self.rooms.iter().map(|it| it.room.id()).collect();
        Sealed { rooms, obstacles, stopped_at: self.stops.into_iter().map(|(_, at)| at).collect() }
    }
}
