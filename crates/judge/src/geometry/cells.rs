//! Which cell a claim is in.

use footfall_physics::{Building, CELL_SIDE, CellId, Layout, Position, Unresolved, Vec3};

use super::probe::Probe;

/// The claim in the cell that holds it, or `None` if it is not in the cell that it names. A client
/// chooses its cell before a step lifts it, so the cell may be a sub-step out of date.
pub(crate) fn locate(probe: &mut Probe, claim: &Position) -> Result<Option<Position>, Unresolved> {
    /// Metres. A point on a cell's very border is taken to be this far inside the cell that it names,
    /// since the ground need not meet across a landblock's edge.
    const BORDER: f32 = 0.001;
    let (centre, slack) = (probe.shapes.centre(claim), probe.shapes.radius);
    let layout = probe.layout(claim.cell.landblock())?;
    if claim.cell.is_room() {
        let nudges = [Vec3::ZERO, Vec3::NEG_Z, Vec3::Z, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y];
        let mut found = probe.pipeline().find_cell(*claim, centre)?;
        if found.is_none_or(|at| !at.cell.is_room()) {
            let holds = |nudge: Vec3| {
                layout.room(claim.cell).is_some_and(|room| room.contains(centre + nudge * slack))
            };
            // Otherwise the outdoors will do only for a room that opens onto it.
            let near = nudges.into_iter().any(holds);
            found = if near { found.or(Some(*claim)) } else { None };
        }
        return Ok(found);
    }
    let (column, row) = claim.cell.column_row();
    let corner = Vec3::new(column as f32, row as f32, 0.0) * CELL_SIDE;
    let within = claim.origin.clamp(corner + BORDER, corner + CELL_SIDE - BORDER);
    let within = within.with_z(claim.origin.z);
    let outside = (claim.origin - within).abs().max_element();
    if outside > slack {
        return Ok(None);
    }
    let on_border = (outside <= 2.0 * BORDER).then_some(Position { origin: within, ..*claim });
    let holds = |&cell: &CellId| layout.room(cell).is_some_and(|room| room.contains(centre));
    Ok((entrance_rooms(layout).find(holds))
        .map(|cell| Position { cell, ..*claim })
        .or(on_border)
        .or_else(|| claim.outdoors()))
}

/// A point that has been moved a little out of its cell, in the cell that holds it now.
pub(crate) fn locate_near(
    probe: &mut Probe,
    at: &Position,
) -> Result<Option<Position>, Unresolved> {
    let centre = probe.shapes.centre(at);
    if at.cell.is_room() { probe.pipeline().find_cell(*at, centre) } else { Ok(at.outdoors()) }
}

/// Whether a body that has come to a spot in the cell `reached` can be said to be there in `claimed`.
/// Rooms can overlap one another, and the outdoors, without meeting.
pub(crate) fn meet(probe: &Probe, reached: CellId, claimed: CellId) -> Result<bool, Unresolved> {
    /// A threshold or a stair can be a room of its own, thinner than a body.
    const PORTALS: usize = 3;
    let (room, other) = if claimed.is_room() { (claimed, reached) } else { (reached, claimed) };
    if room == other || !room.is_room() {
        return Ok(true);
    }
    let layout = probe.layout(room.landblock())?;
    let is_other = |&cell: &CellId| match other.is_room() {
        true => cell == other,
        false => entrance_rooms(layout).any(|entrance| entrance == cell),
    };
    let mut rooms = vec![room];
    for _ in 0..PORTALS {
        if rooms.iter().any(is_other) {
            return Ok(true);
        }
        let known = rooms.iter().filter_map(|&cell| layout.room(cell));
        rooms = known.flat_map(|room| room.neighbours()).collect();
    }
    Ok(rooms.iter().any(is_other))
}

/// The data has other rooms with an exit, which no building leads into.
fn entrance_rooms(layout: &Layout) -> impl Iterator<Item = CellId> {
    layout.buildings().flat_map(Building::entrance_rooms)
}
