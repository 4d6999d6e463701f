//! Where a rejected player is put, and how often.

use footfall_builder::{Landscape, models, outdoors};
use footfall_engine::host::{Check, Command, Report};
use footfall_physics::Kind;

use crate::test_world::*;

#[test]
fn a_correction_is_sent_once_and_repeated_only_if_ignored() {
    let mut world = TestWorld::at_the_door().enforcing();
    let outside = Some(world.land.stand(OUTSIDE));
    assert_eq!(world.stand(1.0, INSIDE).correction, outside);
    let later: Vec<_> = (0..10).map(|_| world.stand(1.0, INSIDE)).collect();
    assert!(later.iter().all(|judgement| judgement.discard));
    let repeats: Vec<_> = later.iter().map(|judgement| judgement.correction).collect();
    assert_eq!(repeats, [[None; 8].as_slice(), &[outside, None]].concat());

    // The client obeys the first, runs off, and is pulled back by the second.
    world.stamps.1 = 1;
    assert_accepted(&world.stand(0.1, OUTSIDE));
    (1..6).for_each(|i| assert_accepted(&world.stand(1.0, [60.0, 53.0 - 10.0 * i as f32, 0.0])));
    world.stamps.1 = 2;
    assert_accepted(&world.stand(0.1, OUTSIDE));
}

#[test]
fn making_up_a_force_stamp_does_not_answer_a_correction() {
    let mut world = TestWorld::at_the_door().enforcing();
    world.stand(1.0, INSIDE);
    world.stamps.1 = 1;
    assert_rejected(&world.stand(1.0, INSIDE), Check::Door);
}

#[test]
fn an_observed_warp_is_not_where_to_put_the_player_back() {
    for metres in [200.0, 5000.0] {
        let mut world = TestWorld::new(Landscape::flat(), START);
        let start = world.land.stand(START);
        let warp = outdoors(east(metres));
        assert_eq!(world.report(1.0, Report::standing(warp)).put_back, Some(start));
    }
}

#[test]
fn a_correction_points_neither_into_the_air_nor_into_a_solid() {
    let table = || thing(Kind::Object, models::TABLE, START);
    let mut after_its_table_went = TestWorld::furnished(Landscape::flat(), up(1.0), vec![table()]);
    after_its_table_went.run(Command::Remove(THING));
    let mut after_a_table_came = TestWorld::new(Landscape::flat(), START);
    after_a_table_came.run(table());
    let mut after_arriving_in_the_air = TestWorld::new(Landscape::flat(), START);
    after_arriving_in_the_air.arrive(up(30.0));

    let cases =
        [(after_its_table_went, 0.0), (after_a_table_came, 0.9), (after_arriving_in_the_air, 0.0)];
    for (world, clearance) in cases {
        let mut world = world.enforcing();
        let to = world.stand(60.0, east(150.0)).correction.unwrap();
        assert!((clearance..4.0).contains(&apart(&to, &world.land.stand(START))), "{to}");
        assert!(to.origin.z < 0.1 || clearance > 0.0, "{to}");
        world.stamps.1 = 1;
        assert_accepted(&world.report(0.2, Report { at: to, ..world.standing(START) }));
        assert_accepted(&world.stand(1.0, east(8.0)));
    }
}
