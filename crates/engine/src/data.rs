//! Where the geometry comes from.

use std::path::Path;
use std::sync::Arc;

use footfall_dat::{Dats, OpenError};
use footfall_physics::records::Source;

/// The game's DAT files, or a world made from code. Clones share it.
#[derive(Clone)]
pub struct Data {
    /// Its records.
    pub source: Arc<dyn Source>,
    /// Its files, if it has any.
    pub dats: Option<Arc<Dats>>,
}

impl Data {
    /// The DAT files in `folder`, or without one the built-in world.
    pub fn open(folder: Option<&Path>) -> Result<Self, OpenError> {
        let Some(folder) = folder else { return Ok(Self::built_in()) };
        let dats = Arc::new(Dats::open(folder)?);
        Ok(Self { source: dats.clone(), dats: Some(dats) })
    }

    /// The built-in world.
    pub fn built_in() -> Self {
        Self::built(Arc::new(footfall_builder::builtin::world()))
    }

    /// Geometry that comes from no files.
    pub fn built(source: Arc<dyn Source>) -> Self {
        Self { source, dats: None }
    }
}
