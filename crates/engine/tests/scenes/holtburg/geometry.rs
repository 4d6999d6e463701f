//! Holtburg's polygons, which come without trees, built into a landscape.

use std::path::Path;

use footfall_builder::{ConvexRoom, Landscape, Opening, Polygon, Solid, models};
use footfall_engine::host::Object;
use footfall_physics::records::{Placed, Setup};
use footfall_physics::{CellId, Frame, Plane, Position, Rotation, Sphere, State, Vec3};
use serde_json::Value;

use crate::test_scene::thing;

/// The portal flag that says that its polygon faces into the room.
const FACES_ROOM: u64 = 2;
/// The room number that stands for the outdoors.
const OUTDOORS: u16 = 0xFFFF;

pub(super) fn read(file: &str) -> Value {
    let shared = std::env::var_os("SHARED").expect("SHARED names the folder that holds holtburg/");
    let text = std::fs::read_to_string(Path::new(&shared).join("holtburg").join(file)).unwrap();
    serde_json::from_str(&text).unwrap()
}

/// The items of an array, or none if it is absent.
pub(super) fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

pub(super) fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

pub(super) fn vector(value: &Value) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| number(&value[axis])))
}

pub(super) fn plane(value: &Value) -> Plane {
    Plane { normal: vector(value), d: number(&value[3]) }
}

pub(super) fn cell(value: &Value) -> CellId {
    CellId::new(hex(value)).unwrap()
}

fn hex(value: &Value) -> u32 {
    u32::from_str_radix(value.as_str().unwrap().trim_start_matches("0x"), 16).unwrap()
}

fn frame(placed: &Value) -> Frame {
    let rotation = placed.get("rotation").map_or(Rotation::IDENTITY, |parts| {
        let [x, y, z, w] = [0, 1, 2, 3].map(|part| number(&parts[part]));
        Rotation { w, x, y, z }
    });
    Frame { origin: vector(&placed["origin"]), rotation }
}

fn polygon(value: &Value) -> Polygon {
    items(&value["vertices"]).map(vector).collect()
}

fn solid(model: &Value) -> Solid {
    Solid { polygons: items(&model["physics_polygons"]).map(polygon).collect() }
}

fn by_id<'a>(table: &'a Value, id: &Value) -> Option<&'a Value> {
    items(table).find(|entry| entry["id"] == *id)
}

fn room(record: &Value) -> ConvexRoom {
    let opening = |portal: &Value| Opening {
        polygon: polygon(portal),
        faces_room: portal["flags"].as_u64().unwrap() & FACES_ROOM != 0,
        beyond: Some(hex(&portal["other"]) as u16).filter(|&room| room != OUTDOORS),
    };
    ConvexRoom {
        number: cell(&record["id"]).number(),
        frame: frame(record),
        polygons: solid(record).polygons,
        hull: items(&record["hull"]).map(plane).collect(),
        openings: items(&record["portals"]).map(opening).collect(),
        visible: items(&record["visible"]).map(|room| hex(room) as u16).collect(),
        sees_outdoors: true,
        ..ConvexRoom::default()
    }
}

/// One entry of the cases' `geometry` table. Terrain that is not known is left far below.
pub(super) fn landscape(geometry: &Value) -> Landscape {
    let file = read(geometry["file"].as_str().unwrap());
    let height = geometry["terrain_z"].as_f64().unwrap_or(0.0) as f32;
    let around =
        |id: &Value| Landscape::empty().in_landblock(cell(id).landblock()).land(1, |_, _| height);
    match by_id(&file["models"], &geometry["model"]) {
        Some(model) => placements(around(&model["placements"][0]["cell"]), model),
        None => house(around(&file["cells"][0]["id"]), &file),
    }
}

fn placements(mut land: Landscape, model: &Value) -> Landscape {
    let mesh = land.add_mesh(solid(model).mesh());
    items(&model["placements"]).fold(land, |land, placed| match placed["role"] == "building" {
        true => land.building(&solid(model), frame(placed), Vec::new()),
        false => land.object(mesh, frame(placed)),
    })
}

/// One of the two houses has no published shell, and gets an empty one.
fn house(mut land: Landscape, file: &Value) -> Landscape {
    let mut rooms: Vec<ConvexRoom> = items(&file["cells"]).map(room).collect();
    let mut shell = (Solid::default(), rooms[0].frame);
    for model in items(&file["models"]) {
        if model["role"] == "building" {
            shell = (solid(model), frame(model));
        } else {
            let placed = Placed { model: land.add_mesh(solid(model).mesh()), frame: frame(model) };
            let number = cell(&model["cell"]).number();
            rooms.iter_mut().find(|room| room.number == number).unwrap().objects.push(placed);
        }
    }
    land.building(&shell.0, shell.1, rooms)
}

/// The spheres and step heights of a mover or a setup.
pub(super) fn setup(record: &Value) -> Setup {
    let sphere = |value: &Value| Sphere { centre: vector(value), radius: number(&value[3]) };
    Setup {
        step_up: number(&record["step_up"]),
        step_down: number(&record["step_down"]),
        ..models::of_spheres(&items(&record["spheres"]).map(sphere).collect::<Vec<_>>())
    }
}

/// One entry of the cases' `objects` table: a post or a door.
pub(super) fn object(land: &mut Landscape, id: u64, record: &Value) -> (Object, Position) {
    let (setup, state) = match record.get("cylinder") {
        Some(post) => {
            (models::of_cylinder(number(&post["radius"]), number(&post["height"])), State::STATIC)
        }
        None => (door(land, &record["setup"]), State::from_bits_retain(hex(&record["state"]))),
    };
    let at = Position::from_frame(cell(&record["cell"]), frame(record));
    (thing(id, land.add_setup(setup), state), at)
}

/// The parts that are only drawn are not published, and are left out.
fn door(land: &mut Landscape, id: &Value) -> Setup {
    let file = read("models.json");
    let record = by_id(&file["setups"], id).unwrap();
    let part = |part: &Value| {
        let mesh = land.add_mesh(solid(by_id(&file["models"], &part["model"])?).mesh());
        Some(((mesh, Vec3::ONE), frame(part)))
    };
    let (parts, pose) = items(&record["parts"]).filter_map(part).unzip();
    Setup { parts, pose, ..setup(record) }
}
