//! The `solid` check: a point lies in its cell, and in nothing solid.

use std::sync::Arc;

use footfall_builder::{Ground, HOME, House, Landscape, frame, models, outdoors};
use footfall_engine::host::{Check, Command, Limits, Report, Universe};
use footfall_physics::{Kind, Position, Rules};

use crate::test_world::*;

#[test]
fn nobody_stands_in_a_tree_or_under_the_ground() {
    let wood = || Landscape::flat().object(models::TREE, frame(east(3.0), 0.0));
    assert_rejected(&TestWorld::new(wood(), START).stand(1.0, east(3.0)), Check::Solid);
    assert_rejected(&TestWorld::new(wood(), START).stand(1.0, up(-0.5)), Check::Solid);
    assert_accepted(&TestWorld::new(wood(), START).stand(1.0, east(2.25)));
}

#[test]
fn a_point_must_lie_in_the_cell_that_it_names() {
    let mut world = TestWorld::new(Landscape::flat(), START);
    let elsewhere = Position { cell: HOME.land_cell(5, 5), ..world.land.stand(START) };
    assert_rejected(&world.report(1.0, Report::standing(elsewhere)), Check::Solid);
}

#[test]
fn the_foot_of_a_cliff_on_a_border_is_not_under_the_next_landblock() {
    let beyond = HOME.neighbours().find(|id| (id.x(), id.y()) == (HOME.x() + 1, HOME.y())).unwrap();
    let land = Landscape::flat().in_landblock(beyond).land(0, |_, _| 8.0).in_landblock(HOME);
    let mut world = TestWorld::new(land, [190.0, 20.0, 0.0]);
    let border = Position::new(HOME.land_cell(7, 0), [192.0, 20.0, 0.005].into());
    assert_accepted(&world.report(1.0, Report::standing(border)));
}

#[test]
fn a_wader_sinks_far_at_the_foot_of_a_cliff() {
    let shore =
        |x: f32, _| Ground { water: x < 100.0, ..Ground::from(if x < 40.0 { 200.0 } else { 0.0 }) };
    let mut world = TestWorld::new(Landscape::shaped(shore), [50.0, 20.0, -0.9]);
    let in_the_face = world.float(1.0, [47.9, 20.0, -3.0]);
    assert_ne!(in_the_face.check, Some(Check::Solid), "{}", in_the_face.reason);
}

#[test]
fn a_room_that_no_building_leads_to_is_no_part_of_the_outdoors() {
    let leftover = House::doorway().room([-4.0, 0.4, 0.0], [4.0, 8.0, 3.0]);
    let land = Landscape::flat().dungeon(&leftover, frame([30.0, 16.0, 0.0], 0.0));
    let mut world = TestWorld::new(land, START);
    for x in [23.0, 26.1, 30.0, 33.9, 37.0] {
        let judgement = world.report(1.0, Report::standing(outdoors([x, 20.0, 0.005])));
        assert_accepted(&judgement);
        assert!(!judgement.resolved.cell.is_room());
    }
}

#[test]
fn a_scaled_object_may_be_entered_where_it_reaches_beyond_its_shadow() {
    let mut table = thing(Kind::Object, models::TABLE, [20.0, 20.0, 0.0]);
    table.object.profile.scale = 6.0;
    let mut world = TestWorld::furnished(Landscape::flat(), [29.0, 20.0, 0.0], vec![table]);
    assert_accepted(&world.stand(1.0, [23.9, 20.0, 0.0]));
}

#[test]
fn a_block_on_a_border_is_solid_though_ace_lets_a_body_in_from_beyond() {
    let land = Arc::new(Landscape::flat().block([-2.5, 17.0, 0.0], [4.0, 23.0, 4.0]));
    let universe = Universe::new(land.clone(), Limits::default());
    let mut world = TestWorld { land, ..TestWorld::under(Rules::ACE, &universe) };
    world.run(Command::MIRRORED);
    world.teleport([8.0, 20.0, 0.0], 0);
    world.run(Command::SetLimits { id: PLAYER, limits: LIMITS });
    assert_rejected(&world.stand(60.0, [1.0, 20.0, 0.0]), Check::Solid);
}
