//! The built-in world is as its documentation says.

use footfall_builder::{builtin, models, outdoors};
use footfall_engine::host::{QueryPlace, QueryStatics, Reply};
use footfall_physics::records::Source;
use footfall_physics::{Placement, Position, Rules, StaticSource, Surface, Vec3};

use crate::test_scene::{DOOR, OPEN, PLAYER, STRIDE, TestScene, assert_near, door, end, player};

fn tour(stops: &[Position]) {
    for rules in [Rules::RETAIL, Rules::ACE] {
        let mut scene = TestScene::under(rules, builtin::world());
        scene.stand(player(), stops[0]);
        stops.iter().chain(stops.iter().rev()).for_each(|&stop| scene.walk_to(stop, STRIDE));
    }
}

#[test]
fn a_human_fits_at_every_site_exactly() {
    let mut scene = TestScene::new(builtin::world());
    for (name, site) in builtin::sites().named() {
        let placed =
            scene.resolve(QueryPlace { object: player(), placement: Placement::exactly(site) });
        let at = placed.body.position;
        assert!(placed.body.on_walkable(), "{name}: {placed:?}");
        assert!(at.cell == site.cell && at.origin.distance(site.origin) < 0.001, "{name}: {at:?}");
    }
}

#[test]
fn the_sites_of_the_inn_are_joined_by_straight_walks() {
    let s = builtin::sites();
    tour(&[s.crossroads, s.outside_door, s.inside_door, s.hall]);
    tour(&[s.inside_door, s.stairs_foot, s.stairs_top, s.upstairs]);
    tour(&[s.inside_door, s.cellar_stairs_top, s.cellar_stairs_foot, s.cellar]);
}

#[test]
fn the_dungeon_leads_straight_from_its_entrance_to_its_vault() {
    let s = builtin::sites();
    tour(&[s.dungeon_entrance, s.dungeon_ramp_top, s.dungeon_ramp_foot, s.dungeon_vault]);
}

#[test]
fn the_roads_the_wall_and_the_stage_can_be_walked() {
    let s = builtin::sites();
    let off = |site: Position, by: Vec3| site.offset(by).outdoors().unwrap();
    for way in [Vec3::X, Vec3::Y] {
        tour(&[off(s.crossroads, way * -70.0), off(s.crossroads, way * 70.0)]);
    }
    tour(&[s.wall_start, s.wall_end]);
    tour(&[s.paddock, off(s.paddock, Vec3::Y * 20.0)]);
    let [north, west] = [[0.0, 9.0, -1.5], [-10.0, 0.0, -1.5]].map(|by| off(s.stage, by.into()));
    tour(&[north, s.stage, west]);
}

#[test]
fn every_door_keeps_a_mover_out_until_it_opens() {
    for rules in [Rules::RETAIL, Rules::ACE] {
        let mut scene = TestScene::under(rules, builtin::world());
        for builtin::Door { name, position, .. } in builtin::doors() {
            let inwards = position.rotation.rotate(Vec3::Y).with_z(0.0);
            let outside = position.offset(inwards * -2.0 + Vec3::Z * models::HUMAN_CLEARANCE);
            let outside =
                scene.resolve(QueryPlace { object: player(), placement: Placement::near(outside) });
            scene.spawn(door(), position);
            scene.stand(player(), outside.body.position);
            let mut depth = |state| {
                scene.set_state(DOOR, state);
                scene.walk(inwards * 4.0);
                position.displacement_to(&scene.get(PLAYER).body.position).dot(inwards)
            };
            assert!(depth(door().profile.state) < -0.47, "the closed door of the {name}");
            assert!(depth(OPEN) > 3.0, "the open door of the {name}");
        }
    }
}

#[test]
fn the_crag_is_too_steep_to_climb() {
    let mut scene = TestScene::new(builtin::world());
    let foot = end(&scene.stand(player(), builtin::sites().crag_foot));
    assert_near(scene.walk([20.0, 0.0, 0.0]), foot + Vec3::X * 6.0, 0.5);
}

#[test]
fn the_sea_stops_a_walker_on_every_side() {
    let mut scene = TestScene::new(builtin::world());
    for outwards in [Vec3::X, Vec3::Y, -Vec3::X, -Vec3::Y] {
        let beach = outdoors(Vec3::new(100.0, 100.0, 0.0) + outwards * 280.0);
        scene.spawn(player(), beach);
        scene.place(PLAYER, Placement::near(beach));
        let last = scene.strides(outwards * 30.0, 1.0).pop().unwrap();
        assert!(matches!(last.hit, Some(Surface::Terrain(_))), "{last:?}");
        assert!((end(&last) - 96.0).dot(outwards) < 288.001, "{last:?}");
    }
}

#[test]
fn trees_and_rocks_grow_in_the_hills_and_nothing_in_the_sea() {
    let mut scene = TestScene::new(builtin::world());
    let mut grown = Vec::new();
    for landblock in scene.land.landblocks() {
        let Reply::Statics(statics) = scene.run(QueryStatics { landblock }) else { panic!() };
        let scenery: Vec<_> =
            statics.iter().filter(|s| s.source == StaticSource::Scenery).collect();
        if builtin::VILLAGE.neighbours().any(|hills| hills == landblock) {
            assert!(scenery.len() > 15, "{landblock} has {}", scenery.len());
        } else if landblock != builtin::VILLAGE {
            assert!(scenery.is_empty(), "{landblock}");
        }
        grown.extend(scenery.iter().map(|s| s.model));
    }
    assert!(grown.contains(&models::TREE) && grown.contains(&models::ROCK));
}
