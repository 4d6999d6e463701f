//! Rejected reports, as the captures that were saved of them tell.

use std::io::Cursor;

use footfall_capture::Reader;
use footfall_capture::store::{Info, Violations};
use footfall_explain::words::AsText;
use footfall_physics::ObjectId;
use serde::{Deserialize, Serialize};

use crate::Host;
use crate::objects::MapPosition;
use crate::request::{HttpError, IdQuery, WorldQuery, fault, not_found};

/// How many are listed at once.
const MOST_LISTED: usize = 50;

#[derive(Deserialize)]
pub(crate) struct PageQuery {
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize)]
pub(crate) struct ListedViolation {
    id: String,
    /// Seconds since 1970.
    time: f64,
    instance: AsText<u64>,
    player: Option<AsText<ObjectId>>,
    name: Option<String>,
    check: String,
    reason: String,
    at: Option<MapPosition>,
}

/// The newest first, over all of the world's instances.
pub(crate) fn recent(
    host: &dyn Host,
    at: WorldQuery,
    page: PageQuery,
) -> Result<Vec<ListedViolation>, HttpError> {
    let listed = |Info { label, .. }| {
        let violation = label.violation?;
        Some(ListedViolation {
            id: label.id,
            time: label.started,
            instance: AsText(label.scope.instance.unwrap_or_default().0),
            player: label.scope.object.map(AsText),
            name: label.scope.object.and_then(|player| host.name_of(&at.world, player)),
            check: violation.check,
            reason: violation.reason,
            at: violation.to.or(violation.from).as_ref().map(MapPosition::from),
        })
    };
    let own = host.captures().list().into_iter().rev().filter(|info| info.world == at.world);
    Ok(own.filter_map(listed).skip(page.offset).take(MOST_LISTED).collect())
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
    explained(host, &it.id, host.captures().whole(&it.id).map_err(fault)?)
}

/// Replays the bytes of a violation's capture, which its errors call `name`.
pub(crate) fn explained(
    host: &dyn Host,
    name: &str,
    bytes: Vec<u8>,
) -> Result<Explained, HttpError> {
    let capture = String::from_utf8_lossy(&bytes).into_owned();
    let reader = Reader::new(name, Cursor::new(bytes)).map_err(fault)?;
    let found = footfall_explain::find(reader, Some(Violations::QUERY), host.source(), None);
    let explanation = found.map_err(fault)?.explanation;
    Ok(Explained { text: explanation.to_string(), svg: explanation.svg(), capture })
}
