use std::sync::Arc;

use footfall_builder::{builtin, models};
use footfall_explain::inspect::{PositionInfo, SetupInfo};
use footfall_physics::{Atlas, Loc, Position, Rules, Vec3};

use crate::harness::*;

fn atlas() -> Arc<Atlas> {
    Arc::new(Atlas::new(Arc::new(builtin::world())))
}

fn survey(at: Position) -> serde_json::Value {
    json(&PositionInfo::survey(&atlas(), &Rules::RETAIL, at).unwrap())
}

#[test]
fn a_setup_says_which_of_its_shapes_collide() {
    let text = |id| SetupInfo::read(&atlas(), id, None).unwrap().to_string();
    assert_says(&text(models::DOOR), "1.925 x 0.261 x 2.490 m");
    assert_says(&text(models::DOOR), "collides, by 6 polygons");
    assert_says(&text(models::TREE), "collides by its cylinders");
    assert_says(
        &text(models::HUMAN),
        "sphere 1: radius 0.480 m at [0.000 0.000 1.350]: collides, and is its shape",
    );
}

#[test]
fn a_point_upstairs_is_found_in_its_room_whatever_cell_it_names() {
    let site = survey(SITES.upstairs.offset(Vec3::Z).outdoors().unwrap());
    assert_eq!(site["cell"], SITES.upstairs.cell.to_string());
    let [ground, terrain] =
        ["ground", "terrain"].map(|it| site[it]["height"].as_f64().unwrap() as f32);
    assert!((ground - SITES.upstairs.origin.z).abs() < 0.01);
    assert_eq!(terrain, builtin::VILLAGE_HEIGHT);
}

#[test]
fn a_rooms_furniture_is_among_its_shadows() {
    let site = survey(SITES.dungeon_vault);
    let setups: Vec<_> = site["shadows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["surface"]["setup"].clone())
        .collect();
    assert_eq!(setups, [models::CRATE.to_string(), models::TABLE.to_string()]);
    assert!(site["terrain"].is_null());
}

#[test]
fn the_rock_around_a_dungeon_is_in_no_cell() {
    assert!(survey(SITES.dungeon_vault.offset(Vec3::X * 30.0))["cell"].is_null());
}

#[test]
fn a_room_that_the_data_lacks_is_named() {
    let at = "0x80800999 [1 2 3]".parse::<Loc>().unwrap().position;
    let error = PositionInfo::survey(&atlas(), &Rules::RETAIL, at).err().unwrap();
    assert_says(&error.to_string(), "0x80800999");
}
