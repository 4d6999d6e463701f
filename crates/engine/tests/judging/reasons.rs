//! Reasons that an admin can read.

use footfall_builder::Landscape;
use footfall_engine::host::Verdict;

use crate::test_world::*;

#[test]
fn a_speed_reject_tells_the_whole_offence_and_the_real_limit() {
    let mut world = TestWorld::new(Landscape::flat(), START);
    let strides = (1..60_u16).map(|second| world.stand(1.0, east(f32::from(second % 2 * 15))));
    let rejects: Vec<_> =
        strides.filter(|judgement| judgement.verdict == Verdict::Reject).collect();
    assert_eq!(rejects[0].reason, "ran at 15.0 m/s for 10 s; its limit is 10.0 m/s");
    assert!(rejects.iter().all(|judgement| judgement.measure.unwrap().allowed == 10.0));
}

#[test]
fn a_warp_and_a_high_jump_name_the_limit() {
    let world = || TestWorld::new(Landscape::flat(), START);
    assert_eq!(
        world().stand(1.0, east(100.0)).reason,
        "moved 100.0 m in one report; at its limit of 10.0 m/s the most is 32.0 m"
    );
    assert_eq!(
        world().jump(1.0, START, [0.0, 0.0, 14.0]).reason,
        "jumps 10.0 m high; its limit is 3.0 m"
    );
}

#[test]
fn a_rise_far_below_the_take_off_is_told_without_a_negative_height() {
    let mut world = TestWorld::new(Landscape::flat(), START);
    world.arrive(up(100.0));
    assert_accepted(&world.float(2.0, up(80.0)));
    assert_accepted(&world.float(1.0, up(55.0)));
    let reason = world.float(0.1, up(95.0)).reason;
    assert!(reason.contains("5.0 m below its take-off"), "{reason}");
}
