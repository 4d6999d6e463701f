//! The service, beside a tonic service that only echoes: the floor for gRPC.
//!
//! Each runs in a process of its own, which is this program started again. After divan's tables come
//! the ratios, from turns that alternate between the two.

mod caller;
mod echo;
mod peer;
#[path = "../reference/mod.rs"]
mod reference;
mod script;

use std::time::{Duration, Instant};

use anyhow::Result;
use divan::Bencher;
use footfall_bench::{AceCosts, calibrate};

use crate::caller::Caller;
use crate::peer::Kind;
use crate::script::Script;

const BATCH: usize = 64;
/// How often the two take turns, so that a busy spell falls on both.
const TURNS: usize = 40;

fn main() -> Result<()> {
    if let Some(kind) = Kind::of_this_process() {
        return peer::serve(kind);
    }
    divan::main();
    if std::env::args().any(|arg| arg == "--bench") {
        let ace = AceCosts::scaled_to(calibrate(3));
        compare_cpu("registered movers' strides", &Script::strides()?, &ace)?;
        compare_cpu("the vectors' short moves, as queries", &Script::short_queries()?, &ace)?;
        compare_round_trips("streamed", |caller| caller.send(1))?;
        compare_round_trips("unary", |caller| caller.call())?;
    }
    Ok(())
}

fn time(bencher: Bencher, kind: Kind, exchange: impl Fn(&mut Caller) -> Result<()>) {
    let script = Script::strides().expect("the reference world has room for a crowd");
    let mut caller = Caller::start(kind, &script).expect("the service starts");
    bencher.bench_local(|| exchange(&mut caller).expect("every move is resolved"));
}

#[divan::bench(args = Kind::BOTH, sample_count = 5000)]
fn streamed_move(bencher: Bencher, kind: Kind) {
    time(bencher, kind, |caller| caller.send(1));
}

#[divan::bench(args = Kind::BOTH, sample_count = 5000)]
fn unary_move(bencher: Bencher, kind: Kind) {
    time(bencher, kind, |caller| caller.call());
}

#[divan::bench(args = Kind::BOTH, sample_count = 2000)]
fn batch_of_64(bencher: Bencher, kind: Kind) {
    time(bencher.counter(BATCH), kind, |caller| caller.send(BATCH));
}

fn both(script: &Script) -> Result<[Caller<'_>; 2]> {
    Ok([Caller::start(Kind::Footfall, script)?, Caller::start(Kind::Echo, script)?])
}

/// All of each server's CPU time, user and system, with one batch in flight at a time.
fn compare_cpu(what: &str, script: &Script, ace: &AceCosts) -> Result<()> {
    /// Enough for a second of CPU in all, since the system reports it in hundredths.
    const BATCHES_A_TURN: usize = 500;
    let mut callers = both(script)?;
    let before = [callers[0].spent()?, callers[1].spent()?];
    for _ in 0..TURNS {
        for caller in &mut callers {
            (0..BATCHES_A_TURN).try_for_each(|_| caller.send(BATCH))?;
        }
    }
    let ours = callers[0].spent()?.ns_per_move_since(before[0]);
    let echo = callers[1].spent()?.ns_per_move_since(before[1]);
    println!(
        "server CPU a move in batches of {BATCH}, {what}: {ours:.0} ns, {:.2} of ACE's {:.0} \
         in process; the echo's is {echo:.0}",
        ours / ace.short_move,
        ace.short_move,
    );
    Ok(())
}

fn compare_round_trips(what: &str, exchange: fn(&mut Caller) -> Result<()>) -> Result<()> {
    const TRIPS_A_TURN: usize = 250;
    let script = Script::strides()?;
    let (mut callers, mut trips) = (both(&script)?, [Vec::new(), Vec::new()]);
    for _ in 0..TURNS {
        for (caller, trips) in callers.iter_mut().zip(&mut trips) {
            for _ in 0..TRIPS_A_TURN {
                let began = Instant::now();
                exchange(caller)?;
                trips.push(began.elapsed());
            }
        }
    }
    let [ours, echo] = trips.map(median);
    let ratio = ours.div_duration_f64(echo);
    println!(
        "round trip of a lone move, {what}: {ours:.1?}, {ratio:.2} times the echo's {echo:.1?}"
    );
    Ok(())
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 2]
}
