//! The lists of players, places and incidents.

use footfall_proto::v1 as pb;
use rusqlite::{Connection, Row, ToSql, params};

use crate::database::{RecordError, Result, Statements, world_id};
use crate::incidents::{path_of, stored_review};
use crate::players::score;
use crate::text::spot_of;

const USUAL_ROWS: u32 = 50;
const MOST_ROWS: u32 = 1000;
/// Incidents, each with its player's name.
const INCIDENTS: &str = "SELECT incidents.*, (SELECT name FROM players
    WHERE players.world = incidents.world AND players.id = incidents.player) AS name";

fn rows(limit: u32) -> Result<u32> {
    match limit {
        0 => Ok(USUAL_ROWS),
        1..=MOST_ROWS => Ok(limit),
        _ => Err(RecordError::Invalid { field: "limit", why: format!("is at most {MOST_ROWS}") }),
    }
}

pub(crate) fn players(
    db: &Connection,
    asked: &pb::ListPlayersRequest,
    now: f64,
) -> Result<pb::ListPlayersResponse> {
    /// Among equal scores, one whose rejects are only excused goes before one who has none.
    const WORST_FIRST: &str = "rank DESC, rejected DESC, incidents DESC, id";
    let (world, limit) = (world_id(db, &asked.world)?, rows(asked.limit)?);
    let (id, search) = (asked.player as i64, asked.search.trim().to_lowercase());
    let (condition, first, value): (_, _, &dyn ToSql) = match (id, search.is_empty()) {
        (0, true) => ("incidents > 0 AND ?2 = 0", "", &id),
        (0, false) => (
            "(instr(folded_name, ?2) OR instr(folded_account, ?2))",
            "folded_name != ?2, ",
            &search,
        ),
        _ => ("id = ?2", "", &id),
    };
    let sql = format!(
        "SELECT id, name, account, rank, incidents, last_seen FROM players
         WHERE world = ?1 AND {condition} ORDER BY {first}{WORST_FIRST} LIMIT ?3 OFFSET ?4"
    );
    let players = db.all(&sql, params![world, value, limit, asked.offset], |row: &Row| {
        let (id, name, account, rank, incidents, last_seen): (i64, _, _, _, _, _) =
            row.try_into()?;
        let (id, score) = (id as u64, score(rank, now));
        Ok(pb::RecordedPlayer { id, name, account, score, incidents, last_seen })
    })?;
    Ok(pb::ListPlayersResponse { players })
}

pub(crate) fn places(
    db: &Connection,
    asked: &pb::ListPlacesRequest,
) -> Result<pb::ListPlacesResponse> {
    let sql = format!(
        "SELECT * FROM places WHERE world = ?1 AND {}
         ORDER BY marked DESC, players DESC, id LIMIT ?3 OFFSET ?4",
        if asked.place == 0 { "?2 = 0" } else { "id = ?2" }
    );
    let values =
        params![world_id(db, &asked.world)?, asked.place as i64, rows(asked.limit)?, asked.offset];
    let places = db.all(&sql, values, |row: &Row| {
        Ok(pb::RecordedPlace {
            id: row.get::<_, i64>("id")? as u64,
            check: row.get("check_name")?,
            at: spot_of(row)?,
            obstacle: row.get("obstacle")?,
            players: row.get("players")?,
            incidents: row.get("incidents")?,
            marked: row.get("marked")?,
            last_failure: row.get("last_failure")?,
        })
    })?;
    Ok(pb::ListPlacesResponse { places })
}

pub(crate) fn incidents(
    db: &Connection,
    asked: &pb::ListIncidentsRequest,
) -> Result<pb::ListIncidentsResponse> {
    let (player, place, review) =
        (asked.player as i64, asked.place as i64, stored_review(asked.review)?);
    // Each begins from the index that leaves the fewest rows to look at.
    let source = match review {
        _ if player != 0 => "incidents INDEXED BY incidents_by_player WHERE player = ?3",
        _ if place != 0 => {
            "failures CROSS JOIN incidents ON id = incident WHERE place = ?4 AND incident < ?2"
        }
        Some(1..) => "incidents INDEXED BY incidents_by_review WHERE review > 0 AND review = ?6",
        _ if !asked.check.is_empty() => {
            "incidents INDEXED BY incidents_by_check WHERE check_name = ?5"
        }
        _ => "incidents INDEXED BY incidents_by_world WHERE TRUE",
    };
    let order = if player == 0 && place != 0 { "incident" } else { "id" };
    let sql = format!(
        "{INCIDENTS} FROM {source} AND world = ?1 AND id < ?2
         AND (?4 = 0 OR EXISTS (SELECT 1 FROM failures WHERE place = ?4 AND incident = incidents.id))
         AND (?5 = '' OR check_name = ?5) AND (?6 IS NULL OR review = ?6 AND (?6 > 0 OR rejects > 0 AND NOT incidents.excused))
         ORDER BY {order} DESC LIMIT ?7"
    );
    let before = i64::try_from(asked.before).ok().filter(|&id| id > 0).unwrap_or(i64::MAX);
    let (world, limit) = (world_id(db, &asked.world)?, rows(asked.limit)?);
    let values = params![world, before, player, place, asked.check, review, limit];
    Ok(pb::ListIncidentsResponse { incidents: db.all(&sql, values, incident_of)? })
}

pub(crate) fn incident(db: &Connection, world: &str, id: u64) -> Result<pb::GetIncidentResponse> {
    let sql = format!("{INCIDENTS} FROM incidents WHERE world = ? AND id = ?");
    let incident = db.first(&sql, [world_id(db, world)?, id as i64], incident_of)?;
    let incident = Some(incident.ok_or(RecordError::UnknownIncident(id))?);
    Ok(pb::GetIncidentResponse { incident, path: path_of(db, id as i64)? })
}

pub(crate) fn pinned_capture(db: &Connection, world: &str, id: u64) -> Result<Option<Vec<u8>>> {
    let sql = "SELECT capture FROM pinned_captures JOIN incidents ON id = incident WHERE world = ? AND id = ?";
    db.value(sql, [world_id(db, world)?, id as i64])
}

fn incident_of(row: &Row) -> rusqlite::Result<pb::Incident> {
    let unsigned = |column| row.get::<_, i64>(column).map(|number| number as u64);
    let list = |column| {
        row.get::<_, String>(column)
            .map(|list| list.split_terminator(',').map(Into::into).collect())
    };
    Ok(pb::Incident {
        id: unsigned("id")?,
        player: unsigned("player")?,
        name: row.get("name")?,
        instance: unsigned("instance")?,
        began: row.get("began")?,
        ended: row.get("ended")?,
        check: row.get("check_name")?,
        checks: list("checks")?,
        reason: row.get("reason")?,
        at: spot_of(row)?,
        obstacle: row.get("obstacle")?,
        shut_seconds: row.get("shut_seconds")?,
        rejects: row.get("rejects")?,
        suspects: row.get("suspects")?,
        corrections: row.get("corrections")?,
        excused: row.get("excused")?,
        review: row.get("review")?,
        note: row.get("note")?,
        reviewer: row.get("reviewer")?,
        pinned: row.get("pinned")?,
        points: row.get("points")?,
        captures: list("captures")?,
    })
}
