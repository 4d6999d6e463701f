//! What a player's report costs, over the traces of simulated play: `cargo bench --bench reports`.

#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod reference;

use std::time::{Duration, Instant};

use anyhow::Result;
use footfall_capture::{Line, Reader};
use footfall_engine::host::{Command, Execution, Reply, Request, Session, Universe, Unpaced};
use footfall_physics::RuleSet;

/// A report counts at the least of this many times, which leaves out what else the machine did.
const PASSES: usize = 3;

/// What one report took.
#[derive(Clone, Copy)]
struct Cost {
    /// With its zones locked, and so in the way of others.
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
    print(&mut costs);
    Ok(())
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
    println!("left to a search thread  {}", costs.iter().filter(|cost| cost.deferred).count());
    println!("mean                     {:.1?}", total / costs.len().max(1) as u32);
    println!("median                   {:.1?}", at(0.5).whole);
    println!("99th percentile          {:.1?}", at(0.99).whole);
    println!("longest                  {:.1?}, for {} moves", at(1.0).whole, at(1.0).work);
    println!("longest with locks held  {at_once:.1?}");
}
