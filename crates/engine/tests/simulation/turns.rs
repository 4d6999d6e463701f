//! Walkers that meet where there is no room to pass.

use footfall_builder::{House, Landscape, Side, Solid, frame};
use footfall_engine::host::Ending;
use footfall_physics::ObjectId;

use crate::test_simulation::*;

/// Three walk from `near` to `far` and three the other way, in each order of their ids.
fn exchange(land: impl Fn() -> Landscape, near: [f32; 3], far: [f32; 3]) {
    for sides in [0b000111_u8, 0b111000, 0b010101, 0b100110] {
        let mut simulation = TestSimulation::new(land());
        let ids = (0..6).map(|number| ObjectId(0x8000_0100 + number));
        let mut columns = [-1.5; 2];
        for (number, id) in ids.clone().enumerate() {
            let side = usize::from(sides >> number & 1);
            let [from, to] =
                [[near, far], [far, near]][side].map(|[x, y, z]| [x + columns[side], y, z]);
            columns[side] += 1.5;
            simulation.enter(id, from);
            simulation.send(id, to);
        }
        simulation.tick(30 * 40);
        for id in ids {
            assert_eq!(
                simulation.endings(id),
                [Ending::Arrived],
                "{sides:06b}: {id} at {}",
                simulation.at(id)
            );
        }
    }
}

#[test]
fn three_each_way_get_through_a_doorway() {
    let land =
        || Landscape::flat().house(&House::one_room(10.0, 8.0), frame([60.0, 56.0, 0.0], 0.0));
    exchange(land, [60.0, 53.0, 0.0], [60.0, 59.0, 0.0]);
}

#[test]
fn three_each_way_get_through_a_gap_for_one() {
    let land = || {
        Landscape::flat().wall([5.0, 56.0], [59.3, 56.0], 3.0).wall(
            [60.7, 56.0],
            [150.0, 56.0],
            3.0,
        )
    };
    exchange(land, [60.0, 53.0, 0.0], [60.0, 59.0, 0.0]);
}

#[test]
fn three_each_way_get_along_a_narrow_ramp() {
    let ramp = || Solid::ramp([59.6, 50.0, 0.0], [60.4, 56.0, 2.5], Side::North);
    let land = || Landscape::flat().block([55.0, 56.0, 0.0], [65.0, 64.0, 2.5]).solid(ramp());
    exchange(land, [60.0, 46.0, 0.0], [60.0, 60.0, 2.5]);
}
