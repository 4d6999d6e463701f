//! The worlds that seeded play is tried in, and how much of it.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::{env, fs};

use footfall_builder::{builtin, models};
use footfall_engine::host::{Limits, Object, Spawn, Universe};
use footfall_physics::{Body, CellId, Kind, ModelId, ObjectId, Position, Profile, Rotation, State};
use serde_json::Value;

use crate::test_world::CLOSED;

pub(crate) struct Map {
    pub(crate) universe: Universe,
    /// Where a player can start.
    pub(crate) sites: Vec<Position>,
    /// Its doors and other objects.
    pub(crate) objects: Vec<Spawn>,
    /// Models that a player can stand on.
    pub(crate) fixtures: Vec<ModelId>,
}

impl Map {
    pub(crate) fn built_in() -> Self {
        let closed = |door: builtin::Door| Spawn {
            object: Object::new(Profile::new(door.id, Kind::Door, CLOSED), models::DOOR),
            at: Body::at(door.position),
        };
        Self {
            universe: Universe::new(Arc::new(builtin::world()), Limits::default()),
            sites: builtin::sites().named().into_iter().map(|(_, site)| site).collect(),
            objects: builtin::doors().into_iter().map(closed).collect(),
            fixtures: vec![models::CRATE, models::TABLE, models::STUMP],
        }
    }

    pub(crate) fn proving_ground() -> Self {
        let shared =
            PathBuf::from(env::var_os("SHARED").expect("$SHARED names the reference data"));
        let folder = shared.join("worlds/proving-ground");
        let list: Value =
            serde_json::from_slice(&fs::read(folder.join("sites.json")).unwrap()).unwrap();
        let id = |text: &Value| u32::from_str_radix(&text.as_str().unwrap()[2..], 16).unwrap();
        let numbers = |list: &Value| serde_json::from_value::<Vec<f32>>(list.clone()).unwrap();
        let position = |item: &Value, point: &str| {
            let origin: [f32; 3] = numbers(&item[point]).try_into().unwrap();
            Position::new(CellId::new(id(&item["cell"])).unwrap(), origin.into())
        };
        let spawn = |item: &Value| {
            let kind = match item["name"].as_str().unwrap() {
                "door" => Kind::Door,
                "chest" | "arch" | "no_collision" => Kind::Object,
                _ => Kind::Creature,
            };
            let profile = Profile::new(
                ObjectId(id(&item["id"]).into()),
                kind,
                State::from_bits_retain(id(&item["state"])),
            );
            let [w, x, y, z] = numbers(&item["rotation"]).try_into().unwrap();
            let motion_table = item.get("motion_table").map(id);
            Spawn {
                object: Object {
                    motion_table,
                    ..Object::new(profile, ModelId(id(&item["setup"])))
                },
                at: Body::at(Position {
                    rotation: Rotation { w, x, y, z },
                    ..position(item, "origin")
                }),
            }
        };
        let all = |key: &str| list[key].as_array().unwrap().iter();
        Self {
            universe: Universe::new(
                Arc::new(footfall_dat::Dats::open(&folder).unwrap()),
                Limits::default(),
            ),
            sites: all("sites").map(|site| position(site, "position")).collect(),
            objects: all("objects").map(spawn).collect(),
            fixtures: ["crate", "table", "ramp", "steps"]
                .map(|name| ModelId(id(&list["models"][name])))
                .into(),
        }
    }
}

/// The first `usual` seeds, or those of a thorough run: `SEEDS=0..5000`.
pub(crate) fn seeds(usual: u64) -> Range<u64> {
    let Ok(range) = env::var("SEEDS") else { return 0..usual };
    let (first, end) = range.split_once("..").expect("SEEDS is like 0..5000");
    first.parse().unwrap()..end.parse().unwrap()
}
