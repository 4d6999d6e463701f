//! Where the geometry comes from.

use std::path::Path;
use std::sync::Arc;

use footfall_capture::Header;
use footfall_dat::{Dats, OpenError, Role};
use footfall_physics::records::Source;
use footfall_wire::pb;

/// The geometry that a server's worlds share.
#[derive(Clone)]
pub struct Data {
    pub(crate) source: Arc<dyn Source>,
    dats: Option<Arc<Dats>>,
}

impl Data {
    /// The DAT files in `dir`, or without one the built-in world.
    pub fn open(dir: Option<&Path>) -> Result<Self, OpenError> {
        let Some(dir) = dir else {
            return Ok(Self::built(Arc::new(footfall_builder::builtin::world())));
        };
        let dats = Arc::new(Dats::open(dir)?);
        Ok(Self { source: dats.clone(), dats: Some(dats) })
    }

    /// Geometry that comes from no files.
    pub fn built(source: Arc<dyn Source>) -> Self {
        Self { source, dats: None }
    }

    /// What a capture's header says of it. It blocks as [`Self::files`] does.
    pub(crate) fn header(&self) -> Header {
        let hashes = self.dats.as_ref().and_then(|dats| dats.fingerprints().ok());
        let (portal_sha256, cell_sha256) = hashes.map(|both| (both.portal, both.cell)).unzip();
        Header { portal_sha256, cell_sha256, built_in: self.dats.is_none(), ..Header::default() }
    }

    /// The files' fingerprints. The first call blocks while it reads them from end to end.
    pub(crate) fn files(&self) -> Result<Vec<pb::DataFile>, OpenError> {
        let Some(dats) = &self.dats else { return Ok(Vec::new()) };
        let hashes = dats.fingerprints()?;
        let file = |role: Role, sha256| pb::DataFile {
            name: role.file_name().into(),
            size: dats.size(role),
            iteration: dats.iteration(role).unwrap_or(0),
            sha256,
        };
        Ok(vec![file(Role::Portal, hashes.portal), file(Role::Cell, hashes.cell)])
    }
}
