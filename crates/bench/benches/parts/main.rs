//! The pipeline's parts, a crowd, and loading a landblock, under divan. An item is one query.
//!
//! With the `peers` feature, Rapier's character controller is timed on the same moves.

#[cfg(feature = "peers")]
mod rapier;
#[path = "../reference/mod.rs"]
mod reference;
mod scenes;

use anyhow::Result;
use divan::Bencher;
use footfall_bench::Crowd;
use footfall_engine::host::InstanceId;
use footfall_physics::{LandblockId, RuleSet, Rules, Scratch};

use crate::scenes::Part;

fn main() -> Result<()> {
    scenes::read()?;
    divan::main();
    #[cfg(feature = "peers")]
    rapier::compare();
    Ok(())
}

#[divan::bench(args = Part::ALL, max_time = 1)]
fn pipeline(bencher: Bencher, part: Part) {
    let (scenes, mut scratch) = (scenes::of(part), Scratch::default());
    bencher.counter(scenes::count(part)).bench_local(|| scenes::run(scenes, &mut scratch));
}

/// One tick of creatures in a 60 m square: a move and a commit each.
#[divan::bench(args = [100, 1000], max_time = 1)]
fn crowd(bencher: Bencher, count: usize) {
    let gather = || {
        let world = reference::universe()?.create_world("crowd", RuleSet::Retail)?;
        Crowd::gather(&world, InstanceId::default(), reference::CROWD_LANDBLOCK, count, 60.0)
    };
    let mut crowd = gather().expect("the crowd fits");
    bencher.counter(count).bench_local(|| crowd.tick().expect("no move is refused"));
}

/// From open files with nothing in memory, so with its models and its neighbours' overhangs.
#[divan::bench(args = [Site::Hills, Site::Town, Site::Dungeon], sample_size = 1, max_time = 1)]
fn load_landblock(bencher: Bencher, site: Site) {
    let rules = Rules::from(RuleSet::Retail);
    bencher
        .with_inputs(|| reference::universe().expect("it opened before"))
        .bench_local_refs(|universe| universe.atlas().landblock(site.landblock(), &rules));
}

#[derive(Clone, Copy, Debug)]
enum Site {
    Hills,
    Town,
    Dungeon,
}

impl Site {
    fn landblock(self) -> LandblockId {
        match self {
            Self::Hills => reference::CROWD_LANDBLOCK,
            Self::Town => const { LandblockId::of(0xA9B4_FFFF).expect("it is on the map") },
            Self::Dungeon => const { LandblockId::of(0x01D9_FFFF).expect("it is on the map") },
        }
    }
}
