//! What the commands that work without a server share.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};
use footfall_capture::Header;
use footfall_engine::host::Data;

/// The SHA-256 of the portal and cell files, or `None` for the built-in world.
pub(crate) fn digests(data: &Data) -> Result<Option<[String; 2]>> {
    let fingerprints = data.dats.as_ref().map(|dats| dats.fingerprints()).transpose()?;
    Ok(fingerprints.map(|both| [both.portal, both.cell]))
}

/// A warning, if a capture was recorded on other data than that with these digests.
pub(crate) fn other_data(
    header: &Header,
    digests: impl FnOnce() -> Result<Option<[String; 2]>>,
) -> Result<Option<String>> {
    if header.portal_sha256.is_none() && header.cell_sha256.is_none() {
        return Ok(None);
    }
    Ok(match digests()? {
        Some([portal, cell]) => header.other_data(&portal, &cell),
        None => Some("it was recorded on DAT files, not on the built-in world".to_owned()),
    })
}

/// Prints a result as text or as JSON. A reader that has seen enough, such as `head`, is no error.
pub(crate) fn print(result: &(impl Display + serde::Serialize), json: bool) -> Result<()> {
    let text = if json { serde_json::to_string_pretty(result)? + "\n" } else { result.to_string() };
    match io::stdout().lock().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}
