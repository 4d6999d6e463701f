//! What a player's report costs, over the traces of simulated play and in blinks through shut doors:
//! `cargo bench -p footfall-bench --bench reports`.

#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod reference;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use footfall_bench::{Moves, Pass};
use footfall_builder::{builtin, models};
use footfall_capture::{Line, Reader};
use footfall_engine::host::{
    Command, Execution, Limits, Object, PlayerLimits, PlayerReport, Reply, Report, Request,
    Session, Spawn, Teleport, Universe, Unpaced,
};
use footfall_physics::{Body, Kind, ObjectId, Profile, RuleSet, State, Vec3};

/// A report counts at the least of this many times, which leaves out what else the machine did.
const PASSES: usize = 3;

/// What one report took.
#[derive(Clone, Copy)]
struct Cost {
    /// With its landblocks locked, and so in the way of others.
    at_once: Duration,
    whole: Duration,
    work: u32,
    deferred: bool,
}

fn main() -> Result<()> {
    let universe = reference::universe()?;
    let mut costs = Vec::new();
    for trace in 1..=4 {
        let mut requests = Vec::new();
        for line in
            Reader::open(&reference::folder().join(format!("players/trace-{trace}.jsonl.gz")))?
        {
            if let Line::Entry(entry) = line? {
                requests.push(entry.request?);
            }
        }
        let mut least = pass(&universe, &requests)?;
        for _ in 1..PASSES {
            for (least, cost) in least.iter_mut().zip(pass(&universe, &requests)?) {
                least.at_once = least.at_once.min(cost.at_once);
                least.whole = least.whole.min(cost.whole);
            }
        }
        costs.extend(least);
    }
    let read = |name| Moves::read(&reference::vectors(name), &universe, Some(RuleSet::Ace));
    let time = |name| read(name)?.fastest(&universe, PASSES);
    let a_move = reference::MOVE_FILES.into_iter().map(time).sum::<Result<Pass>>()?.ns_per_move();
    let in_moves = |time: Duration| time.as_secs_f64() * 1e9 / a_move;
    let mean =
        |costs: &[Cost]| in_moves(costs.iter().map(|it| it.whole).sum()) / costs.len() as f64;
    print(&mut costs);
    let quick: Vec<_> = costs.iter().copied().filter(|cost| !cost.deferred).collect();
    println!("a move                   {a_move:.0} ns");
    println!("a report                 {:.0} moves' time", mean(&costs));
    println!("one with no long search  {:.0} moves' time", mean(&quick));
    println!("a blink through a door   {:.0} moves' time", mean(&blinks()?));
    Ok(())
}

/// 200 players of differing limits, each through one of the built-in village's doors. The geometry is
/// loaded, and nothing else has been worked out.
fn blinks() -> Result<Vec<Cost>> {
    let (land, mut doors, mut requests) = (builtin::world(), builtin::doors(), Vec::new());
    doors.retain(|door| door.name != "vault");
    for door in &doors {
        let object =
            Object::new(Profile::new(door.id, Kind::Door, State::HAS_PHYSICS_BSP), models::DOOR);
        requests.push(Command::from(Spawn { object, at: Body::at(door.position) }).into());
    }
    for (number, door) in (0..200_u8).zip(doors.iter().cycle()) {
        let (id, share) = (ObjectId(0x5000_0000 + u64::from(number)), f32::from(number) / 200.0);
        let limits = PlayerLimits {
            run_speed: 4.0 + 14.0 * share,
            jump_height: 0.35 + 8.0 * (7.0 * share).fract(),
        };
        let [outside, inside] =
            [-1.0, 2.0].map(|metres| land.stand(door.position.frame().map_out(Vec3::Y * metres)));
        let report = |at| PlayerReport { id, report: Report::standing(at), explain: false }.into();
        let teleport =
            Command::Teleport { id, teleport: Teleport::to(outside), object: None, identity: None };
        let commands =
            [teleport, Command::SetLimits { id, limits }, report(outside), report(inside)];
        requests.extend(
            commands
                .into_iter()
                .zip(60..)
                .map(|(command, time)| Request { time: time.into(), ..command.into() }),
        );
    }
    let costs = pass(&Universe::new(Arc::new(land), Limits::default()), &requests)?;
    Ok(costs.into_iter().skip(1).step_by(2).collect())
}

fn pass(universe: &Universe, requests: &[Request]) -> Result<Vec<Cost>> {
    let mut session = Session::new(universe.create_world("reports", RuleSet::Ace)?);
    session.execute(&Command::MIRRORED.into())?;
    let mut costs = Vec::new();
    for request in requests {
        let began = Instant::now();
        let heard = session.execute_quickly(request)?;
        let (at_once, deferred) = (began.elapsed(), matches!(heard, Execution::Search(_)));
        let reply = match heard {
            Execution::Answered(reply) => reply,
            Execution::Search(search) => session.finish_report(search, &Unpaced)?,
        };
        if let Reply::Judgement(judgement) = reply {
            costs.push(Cost { at_once, whole: began.elapsed(), work: judgement.work, deferred });
        }
    }
    universe.drop_world("reports")?;
    Ok(costs)
}

fn print(costs: &mut [Cost]) {
    costs.sort_by_key(|cost| cost.whole);
    let total: Duration = costs.iter().map(|cost| cost.whole).sum();
    let at = |share: f64| costs[((costs.len() - 1) as f64 * share) as usize];
    let at_once = costs.iter().map(|cost| cost.at_once).max().unwrap_or_default();
    println!("reports                  {}", costs.len());
    println!("with a long search       {}", costs.iter().filter(|cost| cost.deferred).count());
    println!("mean                     {:.1?}", total / costs.len().max(1) as u32);
    println!("median                   {:.1?}", at(0.5).whole);
    println!("99th percentile          {:.1?}", at(0.99).whole);
    println!("longest                  {:.1?}, for {} moves", at(1.0).whole, at(1.0).work);
    println!("longest with locks held  {at_once:.1?}");
}
