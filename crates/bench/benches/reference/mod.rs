//! The reference world and vectors, which are not in this repository. `$SHARED` names their folder.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use footfall_dat::Dats;
use footfall_engine::host::{Limits, Universe};
use footfall_physics::LandblockId;

/// The files that hold `move` queries.
pub(crate) const MOVE_FILES: [&str; 6] =
    ["terrain", "objects", "buildings", "dungeon", "airborne", "missiles"];

/// Hills with scenery, where ACE's crowd stood.
pub(crate) const CROWD_LANDBLOCK: LandblockId =
    LandblockId::of(0xA9B5_FFFF).expect("it is on the map");

pub(crate) fn folder() -> PathBuf {
    let beside = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    std::env::var_os("SHARED").map_or_else(beside, PathBuf::from)
}

pub(crate) fn vectors(name: &str) -> PathBuf {
    folder().join("vectors").join(format!("{name}.jsonl.gz"))
}

/// The folder of the DAT files.
pub(crate) fn world() -> PathBuf {
    folder().join("worlds/proving-ground")
}

pub(crate) fn universe() -> Result<Universe> {
    let dats = Dats::open(&world()).context("set SHARED to the reference data")?;
    Ok(Universe::new(Arc::new(dats), Limits::default()))
}
