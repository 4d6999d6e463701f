//! The geometry that stores share, and how it is loaded.

use std::sync::Arc;

use footfall_physics::{Atlas, Landblock, LandblockId, Rules};

/// Wraps each load of a landblock, which blocks while it reads the data.
type Loader = dyn Fn(&mut dyn FnMut()) + Send + Sync;

/// An atlas, and the way in which its blocking loads are run. Clones share both.
#[derive(Clone)]
pub struct Geometry {
    atlas: Arc<Atlas>,
    loader: Arc<Loader>,
}

impl Geometry {
    /// Loads on the thread that asks.
    pub fn new(atlas: Arc<Atlas>) -> Self {
        Self { atlas, loader: Arc::new(|load| load()) }
    }

    /// Has each load run by `loader`, which must call its argument once.
    #[must_use]
    pub fn with_loader(self, loader: impl Fn(&mut dyn FnMut()) + Send + Sync + 'static) -> Self {
        Self { loader: Arc::new(loader), ..self }
    }

    /// Its atlas.
    #[inline]
    pub fn atlas(&self) -> &Arc<Atlas> {
        &self.atlas
    }

    /// A landblock's geometry, read through the loader if it is not in memory.
    pub fn landblock(&self, id: LandblockId, rules: &Rules) -> Arc<Landblock> {
        let mut landblock = self.atlas.held_landblock(id, rules);
        if landblock.is_none() {
            (self.loader)(&mut || landblock = Some(self.atlas.landblock(id, rules)));
        }
        landblock.unwrap_or_else(|| self.atlas.landblock(id, rules))
    }
}
