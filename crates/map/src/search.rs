//! Finding a player, an object or a place by whatever an admin has to hand.

use footfall_engine::host::World;
use footfall_explain::solid::DrawnSolid;
use footfall_explain::words::AsText;
use footfall_physics::{
    Atlas, CellId, LandblockId, Loc, MapCoordinates, NotALoc, ObjectId, Position,
};
use footfall_proto::v1::ListPlayersRequest;
use serde::{Deserialize, Serialize};

use crate::Host;
use crate::objects::{MapPosition, hex};
use crate::request::{HttpError, WorldQuery, bad_request, not_found};

#[derive(Deserialize)]
pub(crate) struct SearchQuery {
    text: String,
}

#[derive(Default, Serialize)]
pub(crate) struct SearchResult {
    /// Unless it is a player who is not online.
    at: Option<MapPosition>,
    /// If it is a registered object.
    id: Option<AsText<ObjectId>>,
    /// If the text named one, or an object was found in one.
    instance: Option<AsText<u64>>,
    /// The players in the record that it may mean, the likeliest first.
    players: Vec<AsText<ObjectId>>,
}

/// By a name, an id in any instance, `Name (0x50000001)`, a position, map coordinates, or the id of a
/// cell or a landblock.
pub(crate) fn search(
    host: &dyn Host,
    at: WorldQuery,
    it: SearchQuery,
) -> Result<SearchResult, HttpError> {
    let (atlas, text) = (host.universe().atlas(), it.text.trim());
    if let Some(coordinates) = MapCoordinates::parse(text) {
        return place(atlas, coordinates.position().map(|it| on_the_ground(atlas, it)), None);
    }
    let logged = text.split_once("(0x").and_then(|(_, rest)| hex(rest.split_once(')')?.0));
    // A line of ACE's log has a player and then two positions, and is about the player.
    match text.parse() {
        _ if logged.is_some() && !text.contains('[') || text.contains(") failed the ") => {}
        Ok(Loc { position, instance }) => return place(atlas, Some(position), instance),
        Err(NotALoc::NoCell) => {}
        Err(why) => return Err(bad_request(why)),
    }
    let ids: Vec<u64> = logged.into_iter().chain(hex(text)).chain(text.parse().ok()).collect();
    let mut players = Vec::new();
    let by_id = ids.iter().filter(|&&id| id != 0).map(|&id| (id, ""));
    for (player, search) in by_id.chain([(0, text)]).filter(|_| !text.is_empty()) {
        let (world, search) = (at.world.clone(), search.into());
        let asked = ListPlayersRequest { world, player, search, offset: 0, limit: 2 };
        // The map is of use even while the record is not.
        players.extend(host.record().players(&asked).into_iter().flat_map(|found| found.players));
    }
    // An exact name is no list of choices.
    if players.first().is_some_and(|first| first.name.to_lowercase() == text.to_lowercase()) {
        players.truncate(1);
    }
    let players: Vec<_> = players.into_iter().map(|player| player.id).collect();
    let world = at.world(host).ok();
    let online = |&id: &u64| registered(world.as_deref()?, &at, ObjectId(id));
    let found = ids.iter().chain(players.first()).find_map(online);
    match (found, hex(text).and_then(|id| middle_of(atlas, id))) {
        (None, Some(middle)) if players.is_empty() || text.starts_with("0x") => {
            place(atlas, Some(middle), None)
        }
        (None, _) if players.is_empty() => {
            Err(not_found("no player, object, cell or landblock has that name or id"))
        }
        (found, _) => {
            let players = players.into_iter().map(|id| AsText(ObjectId(id))).collect();
            Ok(SearchResult { players, ..found.unwrap_or_default() })
        }
    }
}

/// In the instance that is shown, or else in any.
fn registered(world: &World, at: &WorldQuery, id: ObjectId) -> Option<SearchResult> {
    [at.instance()].into_iter().chain(world.instance_ids()).find_map(|instance| {
        let at = Some((&world.find(instance, id)?.body.position).into());
        Some(SearchResult {
            at,
            id: Some(AsText(id)),
            instance: Some(AsText(instance.0)),
            players: Vec::new(),
        })
    })
}

fn place(
    atlas: &Atlas,
    at: Option<Position>,
    instance: Option<u64>,
) -> Result<SearchResult, HttpError> {
    let at = at.filter(|at| atlas.layout(at.cell.landblock()).has_cell(at.cell));
    let at = at.ok_or_else(|| not_found("that place is outside the data that this server has"))?;
    Ok(SearchResult {
        at: Some((&at).into()),
        instance: instance.map(AsText),
        ..Default::default()
    })
}

/// At about the height of its cell's terrain.
fn on_the_ground(atlas: &Atlas, at: Position) -> Position {
    let z = middle_of(atlas, at.cell.raw().into()).map_or(0.0, |middle| middle.origin.z);
    Position { origin: at.origin.with_z(z), ..at }
}

/// The middle of a cell, or of a landblock written as `A9B4` or `0xA9B4FFFF`, that the data has.
fn middle_of(atlas: &Atlas, id: u64) -> Option<Position> {
    let raw = u32::try_from(if id <= 0xFFFF { id << 16 | 0xFFFF } else { id }).ok()?;
    let landblock = LandblockId::of(raw)?;
    let layout = atlas.layout(landblock);
    let cell = if raw == landblock.raw() {
        let dungeon = layout.rooms().next().filter(|_| layout.buildings().next().is_none());
        dungeon.map_or(landblock.land_cell(4, 4), |room| room.id())
    } else {
        CellId::new(raw)?
    };
    let room = layout.room(cell).map(|room| DrawnSolid::room(room, landblock));
    let bounds = room.or_else(|| DrawnSolid::terrain(&layout, cell, landblock))?.bounds()?;
    Some(Position::new(cell, bounds.min.midpoint(bounds.max).with_z(bounds.min.z)))
}
