//! Two ways to look for the reports that gain the most.

use std::collections::HashMap;

use footfall_judge::ReportKind;
use footfall_physics::Vec3;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus as Dice;

use super::arena::{Arena, Saved};
use super::trick::Trick;

/// What the adversary is after.
pub(crate) struct Goal<'g> {
    /// Where it tends to step.
    pub(crate) point: Vec3,
    pub(crate) gain: &'g dyn Fn(&Saved) -> f32,
    pub(crate) may_jump: bool,
}

/// Keeps a player for each place and way of being there that it has reached, and goes on from any of
/// them, the better ones more often. Returns the best.
pub(crate) fn explore(
    arena: &mut Arena,
    start: Saved,
    goal: &Goal,
    dice: &mut Dice,
) -> (f32, Saved) {
    const TRICKS: usize = 1000;
    /// The share of tricks that are judged to the end, however long that takes.
    const SEARCHED: f64 = 0.01;
    let (mut kept, mut places) = (vec![((goal.gain)(&start), start)], HashMap::new());
    let mut best = kept[0].clone();
    for _ in 0..TRICKS {
        let rivals = (0..1 << dice.random_range(0..7)).map(|_| dice.random_range(0..kept.len()));
        let before = &kept[rivals.max_by(|&a, &b| kept[a].0.total_cmp(&kept[b].0)).unwrap()].1;
        let mut trick = Trick::any(dice, arena, goal.point - before.claimed[0]);
        if trick.kind == ReportKind::Jump && !goal.may_jump {
            trick.kind = ReportKind::MoveState;
        }
        let Some(after) = trick.play(arena, before, dice.random_bool(SEARCHED)) else { continue };
        let (report, point) = (
            after.reports.last().unwrap().1,
            after.claimed[0].to_array().map(|metres| (8.0 * metres) as i32),
        );
        let place = (point, report.at.cell, report.kind as u8, report.contact);
        let found = ((goal.gain)(&after), after);
        if found.0 > best.0 {
            best = found.clone();
        }
        let index = *places.entry(place).or_insert(kept.len());
        match kept.get_mut(index) {
            Some(old) => *old = found,
            None => kept.push(found),
        }
    }
    best
}

/// Breeds a cycle of tricks that gets furthest east in two minutes. Returns its metres a second.
pub(crate) fn race(arena: &mut Arena, start: &Saved, dice: &mut Dice) -> (f32, Saved) {
    const GENERATIONS: usize = 40;
    let mut best = (0.0, start.clone(), Vec::new());
    for _ in 0..GENERATIONS {
        let mut cycle: Vec<Trick> = best.2.clone();
        for _ in 0..dice.random_range(1..3) {
            let mut trick = Trick::any(dice, arena, Vec3::X);
            trick.level = trick.level.or(Some(0.0));
            let index = dice.random_range(0..=cycle.len());
            let replaced = usize::from(index < cycle.len() && (cycle.len() > 5 || dice.random()));
            cycle.splice(index..index + replaced, [trick]);
        }
        if let Some((speed, end)) = run(arena, start, &cycle).filter(|run| run.0 >= best.0) {
            best = (speed, end, cycle);
        }
    }
    (best.0, best.1)
}

fn run(arena: &mut Arena, start: &Saved, cycle: &[Trick]) -> Option<(f32, Saved)> {
    const SECONDS: f64 = 120.0;
    const MOST_REPORTS: usize = 1000;
    let mut now = start.clone();
    for trick in cycle.iter().cycle().take(MOST_REPORTS) {
        if now.time + trick.after > start.time + SECONDS {
            break;
        }
        now = trick.play(arena, &now, false)?;
    }
    Some(((now.position - start.position).truncate().length() / SECONDS as f32, now))
}
