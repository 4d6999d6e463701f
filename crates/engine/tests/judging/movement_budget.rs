//! The limits on a game client's own `Move` and `Step`.

use footfall_builder::outdoors;
use footfall_engine::host::{LimitedMover, MovementBudget, OverBudget};
use footfall_physics::Body;

use crate::test_world::*;

fn mover() -> LimitedMover {
    LimitedMover { body: Body::at(outdoors(START)), limits: LIMITS, scale: 1.0 }
}

#[test]
fn a_stall_is_made_up_but_a_long_rest_earns_no_sprint() {
    let mut budget = MovementBudget::default();
    let mut spend_all =
        |now| (0..).take_while(|_| budget.spend_step(&mover(), 0.125, None, now).is_ok()).count();
    assert_eq!([0.0, 0.0, 1.0, 1.25, 600.0].map(&mut spend_all), [16, 0, 9, 2, 16]);
}

#[test]
fn only_a_flight_that_falls_behind_the_clock_is_overdue() {
    let overdue_after = |dt| {
        let mut budget = MovementBudget::default();
        let is_overdue = |&frame: &u8| {
            let now = f64::from(frame) * 0.25;
            budget.note_moved(&mover().body, dt, now);
            budget.overdue_flight(now).is_some()
        };
        (0..100).find(is_overdue)
    };
    assert_eq!([0.25, 0.125, 0.0].map(overdue_after), [None, Some(17), Some(9)]);
}

#[test]
fn a_second_that_a_report_has_run_cannot_be_moved_again() {
    let mut budget = MovementBudget::default();
    budget.note_report(&mover(), &outdoors(east(30.0)), 10.0).unwrap();
    assert_eq!(budget.spend_command(10.0), Ok(()));
    assert_eq!(budget.spend_step(&mover(), 0.125, None, 10.0), Err(OverBudget::TooFast));
    assert_eq!(budget.spend_step(&mover(), 0.125, None, 11.0), Ok(()));
}
