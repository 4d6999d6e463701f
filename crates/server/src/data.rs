//! How the server describes its data.

use footfall_capture::Header;
use footfall_dat::{OpenError, Role};
use footfall_engine::host::Data;
use footfall_wire::pb;

/// What a capture's header says of it. It blocks as [`files`] does.
pub(crate) fn header(data: &Data) -> Header {
    let hashes = data.dats.as_ref().and_then(|dats| dats.fingerprints().ok());
    let (portal_sha256, cell_sha256) = hashes.map(|both| (both.portal, both.cell)).unzip();
    Header { portal_sha256, cell_sha256, built_in: data.dats.is_none(), ..Header::default() }
}

/// The files' fingerprints. The first call blocks while it reads them from end to end.
pub(crate) fn files(data: &Data) -> Result<Vec<pb::DataFile>, OpenError> {
    let Some(dats) = &data.dats else { return Ok(Vec::new()) };
    let hashes = dats.fingerprints()?;
    let file = |role: Role, sha256| pb::DataFile {
        name: role.file_name().into(),
        size: dats.size(role),
        iteration: dats.iteration(role).unwrap_or(0),
        sha256,
    };
    Ok(vec![file(Role::Portal, hashes.portal), file(Role::Cell, hashes.cell)])
}
