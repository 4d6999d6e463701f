//! Places that the rooms alone show to be sealed, which need no search.

use footfall_builder::builtin::{self, Door};
use footfall_builder::{Landscape, Plan, models};
use footfall_engine::Engine;
use footfall_engine::host::{Check, Judgement, Object, PlayerLimits, Report, Spawn, Teleport};
use footfall_physics::{Body, CellId, Frame, Kind, ObjectId, Position, Profile, RuleSet, Vec3};

use crate::test_world::*;

/// A search of the smallest house takes more than twice as many moves.
const NO_SEARCH: u32 = 1000;

/// The built-in world, with every door shut but that one.
fn world_with_open(open: &str) -> Engine {
    let mut engine = Engine::built_in(RuleSet::Retail);
    for Door { id, name, position } in builtin::doors() {
        let state = if name == open { OPEN } else { CLOSED };
        let object = Object::new(Profile::new(id, Kind::Door, state), models::DOOR);
        engine.spawn(Spawn { object, at: Body::at(position) }).unwrap();
    }
    engine.set_mirror(true, false).unwrap();
    engine
}

fn blink(engine: &mut Engine, id: u64, [from, to]: [Position; 2]) -> Judgement {
    let id = ObjectId(0x5000_0000 + id);
    engine.set_time(60.0);
    engine.teleport(id, Teleport::to(from), None).unwrap();
    engine.set_limits(id, PlayerLimits { run_speed: 15.0, jump_height: 6.0 }).unwrap();
    engine.set_time(61.0);
    assert_accepted(&engine.report(id, Report::standing(from)).unwrap());
    engine.set_time(62.0);
    engine.report(id, Report::standing(to)).unwrap()
}

/// The spots before and behind each house's door, and the vault's.
fn crossings() -> Vec<(&'static str, [Position; 2])> {
    let (world, sites) = (builtin::world(), builtin::sites());
    let crossing = |door: Door| {
        let spot = |metres| world.stand(door.position.frame().map_out(Vec3::Y * metres));
        match door.name {
            "vault" => (door.name, [sites.dungeon_outside_door, sites.dungeon_vault]),
            name => (name, [-1.0, 2.0].map(spot)),
        }
    };
    builtin::doors().into_iter().map(crossing).collect()
}

#[test]
fn a_blink_through_a_shut_door_needs_no_search_either_way_and_whatever_was_remembered() {
    let mut engine = world_with_open("");
    for (player, (name, [outside, inside])) in (0..).step_by(3).zip(crossings()) {
        let first = blink(&mut engine, player, [outside, inside]);
        let out = blink(&mut engine, player + 1, [inside, outside]);
        let again = blink(&mut engine, player + 2, [outside, inside]);

        assert_rejected(&first, Check::Door);
        assert_rejected(&out, Check::Door);
        assert!(first.work.max(out.work) < NO_SEARCH, "{name}: {} and {}", first.work, out.work);
        assert_eq!((first.reason, first.work), (again.reason, again.work), "{name}");
    }
}

#[test]
fn a_house_whose_door_is_open_is_entered_from_round_its_corner() {
    let (world, doors) = (builtin::world(), builtin::doors());
    let hut = doors.iter().find(|door| door.name == "hut").unwrap();
    let spots = [[-4.5, 3.0], [-2.0, 3.0]];
    let spots = spots.map(|[x, y]| world.stand(hut.position.frame().map_out(Vec3::new(x, y, 0.0))));

    assert_accepted(&blink(&mut world_with_open("hut"), 1, spots));
    assert_rejected(&blink(&mut world_with_open(""), 1, spots), Check::Door);
}

#[test]
fn a_way_round_by_the_rooms_that_is_too_long_for_the_time_needs_no_search() {
    let rows = ["...", ".#.", ".#.", ".#.", ".#.", ".#.", ".#.", ".#.", "a#b"];
    for (rows, is_too_long) in [(&rows[..], true), (&["...", "a#b"], false)] {
        let (plan, corner) = (Plan::from_map(rows, 4.0, 3.0), Vec3::new(20.0, 20.0, -10.0));
        let [from, to] = ['a', 'b'].map(|mark| (plan.mark(mark) + corner).to_array());
        let land = Landscape::flat().dungeon(&plan, Frame::at(corner));
        let judgement = TestWorld::new(land, from).stand(1.0, to);
        if is_too_long {
            assert_rejected(&judgement, Check::Way);
            assert!(judgement.work < NO_SEARCH, "{}", judgement.work);
        } else {
            assert_accepted(&judgement);
        }
    }
}

#[test]
fn a_player_at_rest_cannot_name_a_room_that_overlaps_its_own() {
    let (place, spot) = (Frame::at(Vec3::new(20.0, 20.0, -10.0)), [22.0, 22.0, -10.0]);
    let [own, other] = [["."], ["..."]].map(|rows| Plan::from_map(&rows, 4.0, 3.0));
    let land = Landscape::flat().dungeon(&own, place).dungeon(&other, place);
    let mut world = TestWorld::new(land, [22.5, 22.0, -10.0]);
    assert_accepted(&world.stand(1.0, spot));
    let mut report = world.standing(spot);
    report.at.cell = CellId::new(report.at.cell.raw() + 1).unwrap();
    assert_rejected(&world.report(1.0, report), Check::Way);
}
