//! The server's answer to "where can movers stand?".

use std::sync::Arc;

use footfall_builder::{Ground, HOME, House, Landscape, builtin, models};
use footfall_engine::host::{Limits, Locale, Setting, Survey, Universe, Unpaced};
use footfall_physics::{LandblockId, RuleSet, Vec3};

fn survey(land: Landscape, setting: Setting) -> Vec<Locale> {
    let universe = Universe::new(Arc::new(land), Limits::default());
    let survey = Survey { setting, setup: models::HUMAN, landblocks: 20, spots: 300, seed: 1 };
    universe
        .survey(&universe.create_world("survey", RuleSet::Retail).unwrap(), &survey, &Unpaced)
        .unwrap()
}

#[test]
fn one_island_is_found_in_a_sea_of_thousands_of_landblocks() {
    let on_island = |v: f32| (24.0..=168.0).contains(&v);
    let ground = |x, y| if on_island(x) && on_island(y) { Ground::from(2.0) } else { Ground::SEA };

    let locales = survey(Landscape::empty().land(30, ground), Setting::Country);

    assert_eq!(locales.iter().map(|l| l.landblock).collect::<Vec<LandblockId>>(), [HOME]);
    assert!(locales[0].surrounded && locales[0].spots.len() == 300);
}

#[test]
fn no_spot_is_in_a_solid_and_the_area_leaves_it_out() {
    let land = Landscape::empty().land(0, |_, _| Ground::from(0.0));
    let land = land.block([48.0, 48.0, 0.0], [144.0, 144.0, 9.0]);

    let field = survey(land, Setting::Country).remove(0);

    let is_in_block = |at: Vec3| (at - 96.0).truncate().abs().max_element() < 48.0;
    assert!(!field.spots.iter().any(|spot| is_in_block(spot.origin)));
    assert!((0.65..0.85).contains(&(field.area / (192.0 * 192.0))), "{}", field.area);
    assert!(!field.surrounded);
}

#[test]
fn a_town_has_spots_indoors_and_out_and_a_doorway_facing_into_each_house() {
    let town = survey(builtin::world(), Setting::Town).remove(0);

    assert!(town.spots.iter().any(|spot| spot.cell.is_room()));
    assert!(town.spots.iter().any(|spot| !spot.cell.is_room()));
    for door in builtin::doors().iter().filter(|door| door.name != "vault") {
        let near = |at: Vec3| at.distance(door.position.origin) < 0.6;
        let found = town.doorways.iter().find(|way| near(way.at.origin)).expect(door.name);
        let [ours, theirs] = [found.at, door.position].map(|at| at.rotation.rotate(Vec3::Y));
        assert!(found.entrance && ours.dot(theirs) > 0.99, "{}", door.name);
        assert!((found.width - House::DOORWAY_WIDTH).abs() < 0.01);
    }
}

#[test]
fn a_dungeon_is_found_under_the_sea_with_spots_on_both_its_floors() {
    let dungeons = survey(builtin::world(), Setting::Dungeon);

    assert_eq!(dungeons.iter().map(|d| d.landblock).collect::<Vec<_>>(), [builtin::DUNGEON]);
    let spots = &dungeons[0].spots;
    assert!(spots.iter().all(|spot| spot.cell.is_room()));
    assert!(spots.iter().any(|s| s.origin.z < -5.0) && spots.iter().any(|s| s.origin.z > -1.0));
}
