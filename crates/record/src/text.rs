//! Places and players as people read them.

use footfall_physics::{CellId, MapCoordinates, ObjectId, Position, Vec3};
use footfall_proto::v1 as pb;
use rusqlite::Row;

pub(crate) fn spot(at: &Position) -> pb::Spot {
    let coordinates = MapCoordinates::of(at).map(|it| it.to_string()).unwrap_or_default();
    pb::Spot { loc: format!("{at:#.2}"), coordinates }
}

/// Of a row's columns `cell`, `x`, `y` and `z`.
pub(crate) fn spot_of(row: &Row) -> rusqlite::Result<Option<pb::Spot>> {
    let origin = Vec3::new(row.get("x")?, row.get("y")?, row.get("z")?);
    Ok(CellId::new(row.get("cell")?).map(|cell| spot(&Position::new(cell, origin))))
}

/// "42.1N, 33.6E (0xA9B40019 [84.00 7.10 94.00])", or indoors the second alone.
pub(crate) fn whereabouts(pb::Spot { loc, coordinates }: &pb::Spot) -> String {
    if coordinates.is_empty() { loc.clone() } else { format!("{coordinates} ({loc})") }
}

/// As ACE logs one.
pub(crate) fn player(name: &str, id: i64) -> String {
    let id = ObjectId(id as u64);
    if name.is_empty() { format!("Player {id}") } else { format!("{name} ({id})") }
}

/// "1 player", "3 players".
pub(crate) fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A caller's text, with nothing in it that ends a line or steers a terminal.
pub(crate) fn one_line(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.replace(steers, " ").trim().to_owned()
}
