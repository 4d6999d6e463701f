//! Ruling a way out from the rooms alone, with no search.
//!
//! Within a room a body is taken to go where it likes, except through a door that cuts the room in
//! two. It leaves by the room's [openings](footfall_physics::Opening), unless something fills them. If
//! the rooms that one end can reach so do not hold the other end, and do not open outdoors, there is no
//! way even for a body that flies. This can never show that there is one.

use footfall_physics::{
    Bounds, CellId, Gauge, Kind, Layout, Opening, Plane, Position, Room, Scene, Surface,
    Unresolved, Vec3,
};

use super::problem::Problem;
use crate::geometry::probe::{Probe, is_fixture};
use crate::geometry::shapes::Build;

/// The most rooms that are looked at, and the most doors that cut one.
const MOST_ROOMS: usize = 64;
const MOST_CUTS: usize = 4;

/// What a flood has met.
pub(super) struct Sealed {
    /// What has stopped it, the likeliest first.
    pub(super) obstacles: Vec<Surface>,
    /// Where that was.
    pub(super) stopped_at: Vec<Position>,
}

/// Shows that an end of the problem is sealed from the other, if it can.
pub(super) fn seal(probe: &mut Probe, problem: &Problem) -> Result<Option<Sealed>, Unresolved> {
    let Some(gauge) = probe.shapes.gauge().filter(|_| !problem.is_buried) else { return Ok(None) };
    for (start, goal) in [(&problem.to, &problem.from.at), (&problem.from.at, &problem.to)] {
        let layout = probe.layout(start.cell.landblock())?;
        let [centre, goal_centre] =
            [*start, start.offset(start.displacement_to(goal))].map(|at| probe.shapes.centre(&at));
        if !layout.room(start.cell).is_some_and(|room| room.contains(centre)) {
            continue;
        }
        let longest = problem.longest_chain(probe.shapes.spacing()) + problem.near;
        let (rooms, stops) = Default::default();
        let mut flood =
            Flood { probe, layout, gauge, ends: [centre, goal_centre], longest, rooms, stops };
        match flood.is_sealed(start.cell, goal.cell) {
            Ok(true) => return Ok(Some(flood.into_sealed())),
            Ok(false) | Err(Unresolved::Hole(_)) => {}
            Err(needs) => return Err(needs),
        }
    }
    Ok(None)
}

/// A room that the flood has come to.
struct Visited<'a> {
    room: &'a Room,
    /// The planes of the doors that nothing can pass. A bit for each says on which side a part lies.
    cuts: Vec<Plane>,
    /// A bit for each part that has been reached.
    reached: u16,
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

struct Flood<'f, 'a> {
    probe: &'f mut Probe<'a>,
    layout: &'a Layout,
    gauge: Gauge,
    /// The lower sphere's centre at the start and at the goal, in the start's landblock.
    ends: [Vec3; 2],
    /// Horizontal metres from one end to the other, by any point of a way that will do.
    longest: f32,
    rooms: Vec<Visited<'a>>,
    stops: Vec<(Surface, Position)>,
}

impl Flood<'_, '_> {
    fn is_sealed(&mut self, start: CellId, goal: CellId) -> Result<bool, Unresolved> {
        let [at_start, at_goal] = self.ends.map(point);
        let Some(first) = self.visit(start)? else { return Ok(false) };
        let mut waiting = vec![(first, self.rooms[first].parts_at(&at_start, self.gauge.grain))];
        self.rooms[first].reached = waiting[0].1;
        while let Some((index, parts)) = waiting.pop() {
            let room = self.rooms[index].room;
            let may_hold_goal = room.id() == goal || room.contains(self.ends[1]);
            if may_hold_goal && self.rooms[index].parts_at(&at_goal, self.gauge.grain) & parts != 0
            {
                return Ok(false);
            }
            let Some(openings) = self.layout.openings(room, self.gauge) else { return Ok(false) };
            for opening in openings.iter() {
                if !self.pass(index, parts, opening, &mut waiting)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Adds what can be reached through an opening from some parts of a room. Returns false if that
    /// is more than rooms that can be looked at.
    fn pass(
        &mut self,
        from: usize,
        parts: u16,
        opening: &Opening,
        waiting: &mut Vec<(usize, u16)>,
    ) -> Result<bool, Unresolved> {
        let (grain, is_wide) = (self.gauge.grain, opening.points.is_empty());
        for spot in
            opening.points.iter().copied().map(point).chain(is_wide.then_some(opening.bounds))
        {
            if !self.is_in_reach(&spot) || self.rooms[from].parts_at(&spot, grain) & parts == 0 {
                continue;
            }
            let known = self.rooms.iter().find(|it| Some(it.room.id()) == opening.beyond);
            if known.is_some_and(|it| it.parts_at(&spot, grain) & !it.reached == 0)
                || !is_wide && self.is_filled(self.rooms[from].room, spot.min)?
            {
                continue;
            }
            let Some(next) = opening.beyond.map(|cell| self.visit(cell)).transpose()?.flatten()
            else {
                return Ok(false);
            };
            let beyond = &mut self.rooms[next];
            let new = beyond.parts_at(&spot, grain) & !beyond.reached;
            beyond.reached |= new;
            waiting.push((next, new));
        }
        Ok(true)
    }

    /// Whether a way that will do can pass through a box.
    fn is_in_reach(&self, Bounds { min, max }: &Bounds) -> bool {
        let away = |end: Vec3| (end.clamp(*min, *max) - end).with_z(0.0).length();
        away(self.ends[0]) + away(self.ends[1]) <= self.longest
    }

    fn is_filled(&mut self, room: &Room, centre: Vec3) -> Result<bool, Unresolved> {
        let at =
            Position::new(room.id(), centre - self.probe.shapes.actor(Build::Own).lower_centre());
        let surface = self.probe.obstruction(Build::Slim, &at)?;
        self.stops.extend(surface.map(|surface| (surface, at)));
        Ok(surface.is_some())
    }

    /// The index of a room, whose doors are tried if it is new.
    fn visit(&mut self, cell: CellId) -> Result<Option<usize>, Unresolved> {
        if let Some(index) = self.rooms.iter().position(|it| it.room.id() == cell) {
            return Ok(Some(index));
        }
        let Some(room) = self.layout.room(cell).filter(|_| self.rooms.len() < MOST_ROOMS) else {
            return Ok(None);
        };
        let (landblock, mut cuts) = (cell.landblock(), Vec::new());
        let block =
            self.probe.view.surroundings.block(landblock).ok_or(Unresolved::Needs(landblock))?;
        let doors = block
            .registry
            .shadows(cell)
            .filter(|it| it.profile().kind == Kind::Door && is_fixture(it));
        for door in doors.take(MOST_CUTS) {
            let normal = door.position().rotation.rotate(Vec3::Y).normalize_or(Vec3::Y);
            let Some((_, slab, pose)) = door.trees().next() else { continue };
            let plane =
                Plane { normal, d: -normal.dot(pose.to_world(landblock, slab.bounds().centre)) };
            if !self.probe.view.overlooks(door.profile()) && self.is_cut_by(room, &plane)? {
                cuts.push(plane);
            }
        }
        self.rooms.push(Visited { room, cuts, reached: 0 });
        Ok(Some(self.rooms.len() - 1))
    }

    fn is_cut_by(&mut self, room: &Room, plane: &Plane) -> Result<bool, Unresolved> {
        let Some(points) = room.free_points(plane, self.gauge) else { return Ok(false) };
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
        Sealed { obstacles, stopped_at: self.stops.into_iter().map(|(_, at)| at).collect() }
    }
}

fn point(at: Vec3) -> Bounds {
    Bounds { min: at, max: at }
}
