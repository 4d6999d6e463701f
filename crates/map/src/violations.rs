//! Rejected reports, as the captures that were saved of them tell.

use std::io::Cursor;

use footfall_capture::Reader;
use footfall_capture::store::{Info, Violations};
use footfall_explain::words::AsText;
use footfall_physics::ObjectId;
use serde::Serialize;

use crate::Host;
use crate::objects::MapPosition;
use crate::request::{HttpError, IdQuery, NoQuery, WorldQuery, fault, not_found};

/// How many are listed. `footfall capture list` has them all.
const MOST_LISTED: usize = 50;

#[derive(Serialize)]
pub(crate) struct ListedViolation {
    id: String,
    /// Seconds since 1970.
    time: f64,
    instance: AsText<u64>,
    player: Option<AsText<ObjectId>>,
    check: String,
    reason: String,
    at: Option<MapPosition>,
}

/// The newest first, over all of the world's instances.
pub(crate) fn recent(
    host: &dyn Host,
    at: WorldQuery,
    _: NoQuery,
) -> Result<Vec<ListedViolation>, HttpError> {
    let listed = |Info { label, .. }| {
        let violation = label.violation?;
        Some(ListedViolation {
            id: label.id,
            time: label.started,
            instance: AsText(label.scope.instance.unwrap_or_default().0),
            player: label.scope.object.map(AsText),
            check: violation.check,
            reason: violation.reason,
            at: violation.to.or(violation.from).as_ref().map(MapPosition::from),
        })
    };
    let own = host.captures().list().into_iter().rev().filter(|info| info.world == at.world);
    Ok(own.filter_map(listed).take(MOST_LISTED).collect())
}

#[derive(Serialize)]
pub(crate) struct Explained {
    text: String,
    svg: String,
    /// The capture itself, to keep as evidence.
    capture: String,
}

/// Replays the violation's capture in a world of its own.
pub(crate) fn explain(
    host: &dyn Host,
    at: WorldQuery,
    it: IdQuery,
) -> Result<Explained, HttpError> {
    let is_own = |info: &Info| info.world == at.world && info.label.violation.is_some();
    let kept = host.captures().find(&it.id).ok().filter(is_own);
    kept.ok_or_else(|| not_found("this world has no such violation, or no longer keeps it"))?;
    let bytes = host.captures().read(&it.id, 1, 0, u64::MAX).map_err(fault)?;
    let capture = String::from_utf8_lossy(&bytes).into_owned();
    let reader = Reader::new(&it.id, Cursor::new(bytes)).map_err(fault)?;
    let found = footfall_explain::find(reader, Some(Violations::QUERY), host.source(), None);
    let explanation = found.map_err(fault)?.explanation;
    Ok(Explained { text: explanation.to_string(), svg: explanation.svg(), capture })
}
