//! Spawning and teleporting: finding the cell, the placement itself, and scatter.

use crate::Vec3;

use super::{Actor, Pipeline, commit, with_transition};
use crate::body::{Body, WALKABLE_Z};
use crate::ids::{CellId, LANDBLOCK_SIDE};
use crate::layout::Layout;
use crate::position::Position;
use crate::profile::{Kind, State};
use crate::request::{Placement, Scatter};
use crate::resolution::{Outcome, Resolution, Unresolved};
use crate::transition::{Mover, Transition};

impl<'a> Pipeline<'a> {
    /// Puts a body at or near a spot. It keeps the velocity of `from`; if there is no room, it stays
    /// as `from` is.
    pub fn place(
        &mut self,
        actor: Actor,
        from: &Body,
        placement: &Placement,
    ) -> Result<Resolution, Unresolved> {
        let Some(hint) = CellId::new(placement.cell) else {
            return Ok(Resolution::untouched(Outcome::NoCell, *from));
        };
        let wanted = Position::from_frame(hint, placement.frame);
        let mut last = Resolution::untouched(Outcome::NoValidPosition, *from);
        if !placement.scatter.is_some_and(|scatter| scatter.always) {
            last = self.attempt(actor, from, wanted, placement)?;
        }
        for offset in placement.scatter.into_iter().flat_map(random_offsets) {
            if last.outcome == Outcome::Ok {
                break;
            }
            if let Some(spot) = self.scattered(wanted.offset(offset))? {
                last = self.attempt(actor, from, spot, placement)?;
            }
        }
        Ok(last)
    }

    fn attempt(
        &mut self,
        actor: Actor,
        from: &Body,
        wanted: Position,
        placement: &Placement,
    ) -> Result<Resolution, Unresolved> {
        let mover = Mover::of(actor.profile, actor.model);
        let Some(start) = self.find_cell(wanted, wanted.frame().map_out(mover.lower_centre()))?
        else {
            return Ok(Resolution::untouched(Outcome::NoCell, *from));
        };
        if matches!(actor.profile.kind, Kind::Corpse | Kind::Storage) {
            return Ok(Resolution::untouched(Outcome::Ok, Body { position: start, ..*from }));
        }
        with_transition!(self, &mover, start, |transition| {
            let placed = transition.place(placement.slide)?;
            let end = transition.current().position;
            Ok(if !placed || !placement.slide && strays(&start, &end) {
                let (met, reported) = commit::respond(*from, actor.profile, &transition, false);
                let outcome = if reported { Outcome::Collided } else { Outcome::NoValidPosition };
                Resolution { outcome, body: *from, state_cleared: State::empty(), ..met }
            } else if placement.entering_world && end.cell.landblock() != start.cell.landblock() {
                Resolution::untouched(Outcome::NoValidPosition, *from)
            } else {
                commit::commit(*from, actor.profile, &transition)
            })
        })
    }

    /// Corrects a position's cell as a placement first does. Outdoors it takes the land cell under
    /// the origin, even inside a building. Indoors it takes the room that holds `centre`, among the
    /// named one and those seen from it, or else the outdoors if that can be seen.
    pub fn find_cell(&self, at: Position, centre: Vec3) -> Result<Option<Position>, Unresolved> {
        if !at.cell.is_room() {
            return Ok(at.outdoors());
        }
        let layout = self.layout(at.cell)?;
        let Some(named) = layout.room(at.cell) else {
            let damage = layout.hole_in(at.cell).filter(|_| layout.has_cell(at.cell));
            return damage.map_or(Ok(None), |hole| Err(hole.into()));
        };
        let seen = || named.visible.iter().filter_map(|&number| layout.id().cell(number));
        let holds = |&cell: &CellId| layout.room(cell).is_some_and(|room| room.contains(centre));
        if let Some(cell) = [at.cell].into_iter().chain(seen()).find(holds) {
            return Ok(Some(Position { cell, ..at }));
        }
        // The point may be in a room that could not be read.
        let unread = seen().find(|&cell| cell.is_room() && layout.room(cell).is_none());
        match unread.and_then(|cell| layout.hole_in(cell)) {
            Some(hole) => Err(hole.into()),
            None => Ok(at.outdoors().filter(|_| named.sees_outdoors)),
        }
    }

    fn layout(&self, cell: CellId) -> Result<&'a Layout, Unresolved> {
        Ok(self.block(cell.landblock())?.landblock.layout())
    }

    /// Gives a random spot its cell and height, or `None` if it is not worth trying.
    fn scattered(&self, mut spot: Position) -> Result<Option<Position>, Unresolved> {
        /// Metres kept from the landblock's border, and above the ground.
        const BORDER: f32 = 0.5;
        const CLEARANCE: f32 = 0.05;
        /// A spot further than this from the ground, in metres, keeps its own height.
        const GREATEST_SNAP: f32 = 10.0;
        let layout = self.layout(spot.cell)?;
        if spot.cell.is_room() {
            let room = layout.rooms().find(|room| room.contains(spot.origin));
            return Ok(room.map(|room| Position { cell: room.id(), ..spot }));
        }
        spot.origin.x = spot.origin.x.clamp(BORDER, LANDBLOCK_SIDE - BORDER);
        spot.origin.y = spot.origin.y.clamp(BORDER, LANDBLOCK_SIDE - BORDER);
        let ground = self.ground(layout.id(), spot.origin.x, spot.origin.y)?;
        let Some(ground) = ground.filter(|ground| ground.normal.z >= WALKABLE_Z) else {
            return Ok(None);
        };
        let height = ground.height + CLEARANCE;
        let unbuilt = layout.land_cell(ground.cell).is_some_and(|land| land.building.is_none());
        if unbuilt && (height - spot.origin.z).abs() <= GREATEST_SNAP {
            spot.origin.z = height;
        }
        Ok(Some(Position { cell: ground.cell, ..spot }))
    }
}

/// Whether a placement that may not slide has ended too far off. The game's differences are signed,
/// so any push west or south passes.
fn strays(start: &Position, end: &Position) -> bool {
    /// Metres.
    const TOLERANCE: f32 = 0.05;
    let moved = end.origin - start.origin;
    end.cell != start.cell || moved.x >= TOLERANCE || moved.y >= TOLERANCE
}

/// SplitMix64, written out so that a seed gives the same spots in every release.
fn random_offsets(scatter: Scatter) -> impl Iterator<Item = Vec3> {
    let mut state = scatter.seed;
    let mut draw = move || {
        state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (state ^ state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed >> 40) as f32 / (1 << 23) as f32 - 1.0
    };
    let [x, y] = scatter.radius;
    (0..scatter.tries).map(move |_| Vec3::new(draw() * x, draw() * y, 0.0))
}
