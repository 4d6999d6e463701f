//! The registered objects: where they crowd, those in view, and one in full.

use std::collections::BTreeMap;

use footfall_engine::host::Registered;
use footfall_explain::solid::DrawnSolid;
use footfall_explain::words::{self, AsText};
use footfall_physics::{
    CellId, Kind, LandblockId, MapCoordinates, ObjectId, Obstacle, Position, Shape, State, Vec3,
};
use serde::{Deserialize, Serialize};

use crate::Host;
use crate::outline::{flattened, hull, rounded};
use crate::request::{HttpError, IdQuery, NoQuery, WorldQuery, bad_request, not_found};

/// A cell id, and x, y and z in its landblock.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct MapPosition(u32, f32, f32, f32);

impl From<&Position> for MapPosition {
    fn from(at: &Position) -> Self {
        Self(at.cell.raw(), rounded(at.origin.x), rounded(at.origin.y), rounded(at.origin.z))
    }
}

/// A landblock in which objects stand.
#[derive(Serialize)]
pub(crate) struct OccupiedLandblock {
    landblock: AsText<LandblockId>,
    objects: usize,
    /// Whether that one is in a dungeon, or else its map coordinates if it is outdoors.
    is_dungeon: bool,
    coordinates: Option<AsText<MapCoordinates>>,
    /// Where the one nearest to their middle stands.
    at: MapPosition,
}

/// The busiest first.
pub(crate) fn places(
    host: &dyn Host,
    at: WorldQuery,
    _: NoQuery,
) -> Result<Vec<OccupiedLandblock>, HttpError> {
    let mut all = Vec::new();
    if let Ok(world) = at.world(host) {
        world.look(at.instance(), |_| true, |_, body| all.push(body.position));
    }
    let mut by_landblock = BTreeMap::<_, Vec<_>>::new();
    all.into_iter().for_each(|at| by_landblock.entry(at.cell.landblock()).or_default().push(at));
    let has_buildings = |id| host.universe().atlas().layout(id).buildings().next().is_some();
    let place = |(landblock, positions): (LandblockId, Vec<Position>)| {
        let middle = positions.iter().map(|at| at.origin).sum::<Vec3>() / positions.len() as f32;
        let away = |at: &&Position| at.origin.distance(middle);
        let central = positions.iter().min_by(|a, b| away(a).total_cmp(&away(b)))?;
        Some(OccupiedLandblock {
            landblock: AsText(landblock),
            objects: positions.len(),
            is_dungeon: central.cell.is_room() && !has_buildings(landblock),
            coordinates: MapCoordinates::of(central).map(AsText),
            at: central.into(),
        })
    };
    let mut places: Vec<_> = by_landblock.into_iter().filter_map(place).collect();
    places.sort_by_key(|place| std::cmp::Reverse(place.objects));
    Ok(places)
}

/// A rectangle of landblocks, by their columns and rows. Its edges are included.
#[derive(Deserialize)]
pub(crate) struct Window {
    west: i32,
    south: i32,
    east: i32,
    north: i32,
}

/// An object's id, kind, spot, heading and radius, and its outline if it collides by polygons.
/// Thousands are sent several times a second, so it has no field names.
#[derive(Serialize)]
pub(crate) struct ObjectRow(AsText<ObjectId>, &'static str, MapPosition, i32, f32, Vec<f32>);

pub(crate) fn within(
    host: &dyn Host,
    at: WorldQuery,
    it: Window,
) -> Result<Vec<ObjectRow>, HttpError> {
    let wanted = |id: LandblockId| {
        (it.west..=it.east).contains(&id.x()) && (it.south..=it.north).contains(&id.y())
    };
    let (mut rows, mut outlined) = (Vec::new(), Vec::new());
    // A world that only the record still has can be looked at too.
    let Ok(world) = at.world(host) else { return Ok(rows) };
    world.look(at.instance(), wanted, |obstacle, _| match obstacle.shape() {
        Shape::Parts => outlined.push(obstacle.clone()),
        Shape::Cylinders | Shape::Spheres => rows.push(row(obstacle, Vec::new())),
    });
    rows.extend(outlined.iter().map(|obstacle| {
        let solid = DrawnSolid::obstacle(obstacle, obstacle.position().cell.landblock());
        row(obstacle, flattened(hull(&solid)))
    }));
    Ok(rows)
}

fn row(obstacle: &Obstacle, outline: Vec<f32>) -> ObjectRow {
    let (profile, model, at) = (obstacle.profile(), obstacle.model(), obstacle.position());
    let radii = model.cylinders.iter().map(|it| it.radius);
    let radius = radii.chain(model.spheres.iter().map(|it| it.radius)).next().unwrap_or(0.0);
    let (heading, radius) = (at.rotation.heading() as i32, rounded(radius * profile.scale));
    ObjectRow(AsText(profile.id), words::kind(profile), at.into(), heading, radius, outline)
}

#[derive(Serialize)]
pub(crate) struct Description {
    id: AsText<ObjectId>,
    title: String,
    /// A player's, if the game server has given it.
    name: Option<String>,
    is_player: bool,
    at: MapPosition,
    /// Labelled lines for people.
    facts: Vec<(&'static str, String)>,
    /// Its shadow cells.
    cells: Vec<u32>,
}

pub(crate) fn describe(
    host: &dyn Host,
    at: WorldQuery,
    it: IdQuery,
) -> Result<Description, HttpError> {
    let id = hex(&it.id).map(ObjectId).ok_or_else(|| bad_request("an id is written in hex"))?;
    let Registered { object, body, cells } = registered(host, &at, id)?;
    let (profile, position) = (&object.profile, &body.position);
    let names = profile.state.iter_names().map(|(name, _)| name.to_lowercase());
    let mut facts = vec![
        ("Position", format!("{position:#.3}")),
        ("Heading", format!("{:.0}°", position.rotation.heading())),
        ("Setup", format!("{} at scale {}", object.setup, profile.scale)),
        ("State", if profile.state.is_empty() { "none".to_owned() } else { words::list(names) }),
    ];
    facts.splice(1..1, MapCoordinates::of(position).map(|it| ("Coordinates", it.to_string())));
    if profile.state.contains(State::GRAVITY) && profile.kind != Kind::Door {
        facts.push(("Footing", words::footing(&body).to_owned()));
    }
    if body.velocity != Vec3::ZERO {
        facts.push(("Velocity", words::vector(body.velocity)));
    }
    facts.extend(body.sliding_normal.map(|normal| ("Sliding on", words::vector(normal))));
    facts.push((
        "Shadow cells",
        if cells.is_empty() { "none".to_owned() } else { words::list(&cells) },
    ));
    let cells = cells.into_iter().map(CellId::raw).collect();
    Ok(Description {
        id: AsText(id),
        title: words::object(profile),
        name: host.name_of(&at.world, id),
        is_player: profile.kind == Kind::Player,
        at: position.into(),
        facts,
        cells,
    })
}

fn registered(host: &dyn Host, at: &WorldQuery, id: ObjectId) -> Result<Registered, HttpError> {
    let found = at.world(host)?.find(at.instance(), id);
    found.ok_or_else(|| not_found(format!("{id} is not in this instance")))
}

pub(crate) fn hex(text: &str) -> Option<u64> {
    u64::from_str_radix(text.trim().to_ascii_lowercase().trim_start_matches("0x"), 16).ok()
}
