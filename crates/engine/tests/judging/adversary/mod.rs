//! A seeded search that plays against the judge, and the bounds that it cannot get past.

mod arena;
mod search;
mod trick;

use footfall_builder::{Landscape, frame, models};
use footfall_judge::Limits;
use footfall_physics::Vec3;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus as Dice;

use self::arena::{Arena, Saved};
use self::search::{Goal, explore, race};
use crate::maps::seeds;
use crate::test_world::*;

/// The most that the game allows.
const TOP: Limits = Limits { run_speed: 18.0, jump_height: 8.5 };
/// The most metres that a player can get above its jump.
const ABOVE_A_JUMP: f32 = 1.6;

/// Plays each seed, and holds the greatest gain to `bound`. It must have got as far as `honest`.
fn assert_bounded(
    name: &str,
    (honest, bound): (f32, f32),
    mut play: impl FnMut(u64, &mut Dice) -> (f32, Saved),
) {
    let plays = seeds(3).map(|seed| (seed, play(seed, &mut Dice::seed_from_u64(seed))));
    let (seed, (gain, saved)) = plays.max_by(|a, b| a.1.0.total_cmp(&b.1.0)).unwrap();
    println!("{name}: at most {gain:.2}");
    assert!((honest..=bound).contains(&gain), "{name}: {gain} by seed {seed}\n{}", saved.account());
}

/// Open ground, and the same with a tall wall along the way east from `START` and a tree beside it.
fn open_ground(seed: u64) -> Landscape {
    match seed % 2 {
        0 => Landscape::flat(),
        _ => Landscape::flat()
            .block([0.0, 20.6, 0.0], [190.0, 21.6, 60.0])
            .object(models::TREE, frame([20.0, 18.9, 0.0], 0.0)),
    }
}

#[test]
fn no_reports_buy_more_speed_than_hopping() {
    assert_bounded("speed over two minutes, in run limits", (1.0, 1.4), |seed, dice| {
        let limits = [BEGINNER, LIMITS][seed as usize / 2 % 2];
        let land = open_ground(seed).land(9, |_, _| 0.0);
        let mut arena = Arena::new(land, &[], limits);
        let start = arena.enter(START, false);
        let (speed, end) = race(&mut arena, &start, dice);
        (speed / limits.run_speed, end)
    });
}

#[test]
fn one_report_goes_only_so_far() {
    for (limits, bounds) in [(BEGINNER, (12.0, 20.0)), (TOP, (54.0, 110.0))] {
        assert_bounded(
            &format!("metres in one report at {} m/s", limits.run_speed),
            bounds,
            |seed, dice| {
                let mut arena = Arena::new(open_ground(seed).land(9, |_, _| 0.0), &[], limits);
                // It can climb where the objects are not known, and a fall from there rightly goes further.
                let gain = |it: &Saved| match it.claimed {
                    [_, from] if from.z > limits.jump_height + ABOVE_A_JUMP => 0.0,
                    [to, from] => (to - from).truncate().length(),
                };
                let goal = Goal { point: east(1500.0).into(), gain: &gain, may_jump: true };
                let start = arena.enter(START, false);
                explore(&mut arena, start, &goal, dice)
            },
        );
    }
}

#[test]
fn nothing_but_a_jump_gains_height() {
    for limits in [BEGINNER, LIMITS] {
        assert_bounded(
            &format!("metres above a jump of {} m", limits.jump_height),
            (0.0, ABOVE_A_JUMP),
            |seed, dice| {
                let land = Landscape::flat().block([0.0, 20.6, 0.0], [40.0, 21.6, 60.0]);
                let land = [
                    Landscape::flat(),
                    land.clone(),
                    land.block([0.0, 18.4, 0.0], [40.0, 19.4, 60.0]),
                ];
                let mut arena = Arena::new(land[seed as usize % 3].clone(), &[], limits);
                // Where the objects are not known, there may be anything to stand on.
                let gain = |it: &Saved| {
                    if it.position.x < 0.0 { 0.0 } else { it.position.z - limits.jump_height }
                };
                let goal = Goal { point: up(50.0).into(), gain: &gain, may_jump: true };
                let start = arena.enter(START, false);
                explore(&mut arena, start, &goal, dice)
            },
        );
    }
}

#[test]
fn a_beginner_crosses_no_wide_gap_without_a_jump() {
    const DEPTH: f32 = 30.0;
    assert_bounded("metres of gap", (1.0, 5.0), |seed, dice| {
        let width = [5.01, 1.5, 5.01, 3.0, 4.0, 4.5][seed as usize % 6];
        let land = Landscape::flat()
            .block([0.0, 0.0, 0.0], [21.0, 48.0, DEPTH])
            .block([21.0 + width, 0.0, 0.0], [48.0, 48.0, DEPTH]);
        let mut arena = Arena::new(land, &[], BEGINNER);
        // It has crossed once it is a stride onto the far bank. Until then it is drawn on, and up.
        let is_across = |it: &Saved| it.position.x > 22.0 + width && it.position.z > DEPTH - 0.1;
        let gain =
            |it: &Saved| if is_across(it) { f32::MAX } else { it.position.x + 2.0 * it.position.z };
        let goal = Goal { point: [35.0, 20.0, DEPTH].into(), gain: &gain, may_jump: false };
        let start = arena.enter(up(DEPTH), false);
        let (_, best) = explore(&mut arena, start, &goal, dice);
        (if is_across(&best) { width } else { 0.0 }, best)
    });
}

#[test]
fn a_sealed_place_is_never_reached() {
    let door = door_of(&cottage()).at.position.origin.y;
    assert_bounded("metres past a shut door or a wall", (-1.0, 0.0), |seed, dice| {
        let limits = [BEGINNER, TOP][seed as usize / 4 % 2];
        // The cottage's room, or the inside of a yard whose walls are too high to jump.
        let (mut arena, start, [low, high]) = match seed % 2 {
            0 => (
                Arena::new(cottage(), &[door_of(&cottage())], limits),
                [60.0, door - 0.6, 0.0],
                [Vec3::new(55.2, door + 0.13, -1.0), Vec3::new(64.8, 63.8, 2.5)],
            ),
            _ => (
                Arena::new(yard(40.0, 0.0), &[], limits),
                east(5.0),
                [Vec3::new(15.85, 15.85, -1.0), Vec3::new(24.15, 24.15, 40.0)],
            ),
        };
        let gain = |it: &Saved| (it.position - low).min(high - it.position).min_element();
        let goal = Goal { point: ((low + high) / 2.0).with_z(0.0), gain: &gain, may_jump: true };
        let start = arena.enter(start, seed / 2 % 2 == 1);
        explore(&mut arena, start, &goal, dice)
    });
}
