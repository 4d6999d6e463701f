//! Prints the in-process figures of `docs/performance.md`, each beside ACE's on this machine.
//!
//! Name any of `moves`, `crowd`, `threads`, `memory` and `scaling` to run only those.

#[path = "../reference/mod.rs"]
mod reference;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use footfall_bench::{AceCosts, Crowd, Moves, Pass, calibrate};
use footfall_engine::host::{Command, InstanceId, Request, Session, Universe, World};
use footfall_physics::{LandblockId, RuleSet};

/// As many passes as it takes for the fastest to be steady on a shared machine.
const PASSES: usize = 200;
const BOTH_RULES: [RuleSet; 2] = [RuleSet::Ace, RuleSet::Retail];

fn main() -> Result<()> {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let calibration = calibrate(3);
    println!("calibration loop: {calibration:.1?}");
    type Section = fn(&AceCosts) -> Result<()>;
    let sections: [(&str, Section); 5] = [
        ("moves", moves),
        ("crowd", crowd),
        ("threads", threads),
        ("memory", memory),
        ("scaling", scaling),
    ];
    for (name, section) in sections {
        if wanted.is_empty() || wanted.iter().any(|own| own == name) {
            section(&AceCosts::scaled_to(calibration))?;
        }
    }
    Ok(())
}

fn beside_ace(what: &str, ours: f64, ace: f64) {
    println!("{what}: {ours:.0} ns, against ACE's {ace:.0}: {:.1} times as fast", ace / ours);
}

fn moves(ace: &AceCosts) -> Result<()> {
    let universe = reference::universe()?;
    for rules in BOTH_RULES {
        let read = |name| Moves::read(&reference::vectors(name), &universe, Some(rules));
        let mut files = reference::MOVE_FILES.into_iter().map(read).collect::<Result<Vec<_>>>()?;
        beside_ace(&format!("a move ({rules})"), time_files(&mut files, &universe)?, ace.any_move);
        for moves in &mut files {
            moves.retain(|query| query.from.position.displacement_to(&query.to).length() <= 0.5);
        }
        let short = time_files(&mut files, &universe)?;
        beside_ace(&format!("a short move ({rules})"), short, ace.short_move);
    }
    Ok(())
}

/// Nanoseconds a move, from each file's fastest pass. The files take turns, so that a busy spell of
/// the machine does not fall on all of one's passes.
fn time_files(files: &mut [Moves], universe: &Universe) -> Result<f64> {
    let mut fastest = vec![Pass { moves: 0, time: Duration::MAX }; files.len()];
    for _ in 0..PASSES {
        for (moves, fastest) in files.iter_mut().zip(&mut fastest) {
            *fastest = std::cmp::min_by_key(*fastest, moves.pass(universe)?, |pass| pass.time);
        }
    }
    Ok(fastest.into_iter().sum::<Pass>().ns_per_move())
}

/// Nanoseconds a move in the fastest of some passes, each of a few ticks of every crowd.
fn time_crowds(crowds: &mut [Crowd]) -> Result<f64> {
    const TICKS: usize = 3;
    let moves = TICKS * crowds.iter().map(|crowd| crowd.positions().len()).sum::<usize>();
    let mut fastest = f64::INFINITY;
    for _ in 0..PASSES {
        let began = Instant::now();
        (0..TICKS).try_for_each(|_| crowds.iter_mut().try_for_each(Crowd::tick))?;
        fastest = fastest.min(began.elapsed().as_secs_f64());
    }
    Ok(fastest * 1e9 / moves as f64)
}

fn world(rules: RuleSet) -> Result<Arc<World>> {
    Ok(reference::universe()?.create_world("figures", rules)?)
}

fn gather(world: &Arc<World>, landblock: LandblockId, count: usize, side: f32) -> Result<Crowd> {
    Crowd::gather(world, InstanceId::default(), landblock, count, side)
}

/// The 5 × 5 landblocks around the reference world's town, less those that are all sea.
fn land(world: &World) -> Vec<LandblockId> {
    let around =
        (0xA7..=0xAB).flat_map(|x| (0xB2..=0xB6).filter_map(move |y| LandblockId::new(x, y)));
    around.filter(|&id| !world.atlas().layout(id).is_all_water()).collect()
}

fn crowd(ace: &AceCosts) -> Result<()> {
    for rules in BOTH_RULES {
        let crowd = gather(&world(rules)?, reference::CROWD_LANDBLOCK, 1000, 60.0)?;
        beside_ace(
            &format!("move and commit in a crowd ({rules})"),
            time_crowds(&mut [crowd])?,
            ace.crowded_move,
        );
    }
    Ok(())
}

fn threads(_: &AceCosts) -> Result<()> {
    const TICKS: usize = 30;
    let world = world(RuleSet::Retail)?;
    let crowds = land(&world).into_iter().take(16).map(|id| gather(&world, id, 200, 150.0));
    let mut crowds = crowds.collect::<Result<Vec<_>>>()?;
    let mut fastest = [f64::INFINITY; 2];
    for pass in 0..PASSES {
        let threads = pass % 2 + 1;
        let began = Instant::now();
        std::thread::scope(|scope| {
            for share in crowds.chunks_mut(16 / threads) {
                scope.spawn(|| {
                    (0..TICKS)
                        .try_for_each(|_| share.iter_mut().try_for_each(Crowd::tick))
                        .expect("no move is refused");
                });
            }
        });
        fastest[threads - 1] = fastest[threads - 1].min(began.elapsed().as_secs_f64());
    }
    println!(
        "two threads against one, in one instance: {:.2} times the rate",
        fastest[0] / fastest[1]
    );
    Ok(())
}

/// The bytes that `make` leaves allocated on this thread.
fn retained<T>(make: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let mut made = None;
    let bytes = allocation_counter::measure(|| made = Some(make())).bytes_current;
    Ok((made.expect("it was run")?, bytes as f64))
}

fn memory(_: &AceCosts) -> Result<()> {
    const DUNGEON: u32 = 0x01D9_FFFF;
    let landblocks: Vec<_> =
        land(&*world(RuleSet::Retail)?).into_iter().chain(LandblockId::of(DUNGEON)).collect();
    let world = world(RuleSet::Retail)?;
    let mut session = Session::new(Arc::clone(&world));
    let mut load = |instance| {
        landblocks.iter().try_for_each(|&landblock| {
            let command = Command::LoadLandblock { landblock, objects: Vec::new(), replace: false };
            session.execute(&Request { instance: InstanceId(instance), ..command.into() }).map(drop)
        })
    };
    let ((), first) = retained(|| Ok(load(0)?))?;
    let held = world.atlas().held_landblocks().len();
    let ((), others) = retained(|| Ok((1..=100).try_for_each(&mut load)?))?;
    let ratio = AceCosts::LANDBLOCK_BYTES as f64 / first;
    println!("{} landblocks: {:.2} MB, 1/{ratio:.1} of ACE's", landblocks.len(), first / 1e6);
    let added = world.atlas().held_landblocks().len() - held;
    println!(
        "100 more instances of them: {:.1} kB each, and {added} more geometries",
        others / 1e5
    );
    Ok(())
}

fn scaling(_: &AceCosts) -> Result<()> {
    let landblocks = land(&*world(RuleSet::Retail)?);
    let cases = [
        ("200 movers in a 50 m square", 1, 200, 50.0),
        ("2,000 at the same density", 1, 2000, 50.0 * 10_f32.sqrt()),
        ("400 movers in 2 landblocks", 2, 200, 150.0),
        ("4,000 in 20 landblocks", 20, 200, 150.0),
    ];
    for (what, blocks, count, side) in cases {
        let world = world(RuleSet::Retail)?;
        let chosen =
            if blocks == 1 { &[reference::CROWD_LANDBLOCK] } else { &landblocks[..blocks] };
        let ((), geometry) = retained(|| {
            chosen.iter().for_each(|&id| drop(world.atlas().landblock(id, world.rules())));
            Ok(())
        })?;
        let (mut crowds, bytes) = retained(|| {
            chosen.iter().map(|&id| gather(&world, id, count, side)).collect::<Result<Vec<_>>>()
        })?;
        let (ns, each) = (time_crowds(&mut crowds)?, bytes / (blocks * count) as f64);
        println!(
            "{what}: {ns:.0} ns a move, {each:.0} bytes a mover, {:.0} kB of geometry",
            geometry / 1e3
        );
    }
    Ok(())
}
