//! What enforcing every check would have done in a period.

use std::cmp::Reverse;

use footfall_proto::v1 as pb;
use rusqlite::{Connection, Row, params};
use rustc_hash::FxHashMap;

use crate::database::{Result, Statements, world_id};
use crate::intake::hour_of;
use crate::text::counted;

const WEEK_HOURS: u32 = 7 * 24;
/// One report in so many may go unjudged. In honest play it is about one in a hundred.
const USUAL_UNJUDGED: u64 = 10;
/// How the advice begins when nothing speaks against enforcing.
const SAFE: &str = "Safe to enforce";
const LANDBLOCKS_LISTED: usize = 10;

/// For each player who drew a reject: whether one of its incidents does not count.
type Players = FxHashMap<i64, bool>;

pub(crate) fn readiness(
    db: &Connection,
    asked: &pb::GetReadinessRequest,
    now: f64,
) -> Result<pb::GetReadinessResponse> {
    let hours = if asked.hours == 0 { WEEK_HOURS } else { asked.hours };
    let (world, since) = (world_id(db, &asked.world)?, now - 3600.0 * f64::from(hours));
    let sql = "SELECT unjudged, sum(reports) FROM tallies WHERE world = ? AND hour >= ?
               GROUP BY 1 ORDER BY 2 DESC";
    let mut unjudged = db.all(sql, [world, hour_of(since)], |row: &Row| {
        Ok(pb::ReportCount { check: row.get(0)?, reports: row.get::<_, i64>(1)? as u64 })
    })?;
    let judged = unjudged.extract_if(.., |count| count.check.is_empty()).map(|it| it.reports).sum();

    let (mut all, mut open_incidents, mut has_excused) = (Players::default(), 0, false);
    let mut by_check = FxHashMap::<String, Players>::default();
    let mut by_landblock = FxHashMap::<u32, Players>::default();
    let sql = "SELECT check_name, cell >> 16, player, points = 0, review = 0
               FROM incidents INDEXED BY rejects_by_age WHERE world = ? AND began >= ? AND rejects > 0";
    db.all(sql, params![world, since], |row: &Row| {
        let (check, player, is_wrong) =
            (row.get_ref(0)?.as_str()?, row.get(2)?, row.get::<_, bool>(3)?);
        let of_check = match by_check.get_mut(check) {
            Some(players) => players,
            None => by_check.entry(check.into()).or_default(),
        };
        for players in [&mut all, of_check, by_landblock.entry(row.get(1)?).or_default()] {
            *players.entry(player).or_default() |= is_wrong;
        }
        has_excused |= is_wrong && row.get(4)?;
        open_incidents += u32::from(!is_wrong && row.get(4)?);
        Ok(())
    })?;
    let landblocks = by_landblock.into_iter().map(|(id, players)| (format!("{id:#06X}"), players));
    let mut by_landblock = most_first(landblocks);
    by_landblock.truncate(LANDBLOCKS_LISTED);
    let mut answer = pb::GetReadinessResponse {
        judged,
        unjudged,
        players: Some(pulled_back(String::new(), &all)),
        by_check: most_first(by_check),
        by_landblock,
        open_incidents,
        ..Default::default()
    };
    answer.advice = advice(&answer, has_excused);
    answer.is_safe = answer.advice.starts_with(SAFE);
    Ok(answer)
}

fn pulled_back(label: String, players: &Players) -> pb::PulledBack {
    let wrongly = players.values().filter(|&&is_wrong| is_wrong).count() as u32;
    pb::PulledBack { label, players: players.len() as u32, wrongly }
}

fn most_first(groups: impl IntoIterator<Item = (String, Players)>) -> Vec<pb::PulledBack> {
    let mut all: Vec<_> =
        groups.into_iter().map(|(label, them)| pulled_back(label, &them)).collect();
    all.sort_by_cached_key(|group| (Reverse(group.players), group.label.clone()));
    all
}

fn advice(answer: &pb::GetReadinessResponse, has_excused: bool) -> String {
    let pb::PulledBack { players, wrongly, .. } = answer.players.clone().unwrap_or_default();
    let reports = counted(answer.judged, "report");
    let unjudged = answer.unjudged.iter().filter(|it| it.check != "exempt").map(|it| it.reports);
    let unjudged: u64 = unjudged.sum();
    if answer.judged == 0 {
        "No report was judged in this period, so nothing shows that enforcing is safe.".into()
    } else if unjudged * USUAL_UNJUDGED > answer.judged + unjudged {
        format!(
            "Not safe to enforce yet: {} of {} could not be judged. Make sure that footfall was \
             started with --dat and the game server's own files.",
            unjudged,
            counted(answer.judged + unjudged, "report")
        )
    } else if wrongly > 0 && has_excused {
        format!(
            "Not safe to enforce yet: {} would have been pulled back at a marked place. If they cheated, \
             confirm their incidents. If not, mend the place or exempt its landblock, and choose a period \
             since then.",
            counted(wrongly, "player")
        )
    } else if wrongly > 0 {
        format!(
            "Not safe to enforce yet: {} would have been pulled back in a dismissed incident. Find \
             the cause, or leave that check out, and choose a period since then.",
            counted(wrongly, "player")
        )
    } else if answer.open_incidents > 0 {
        format!(
            "Review {} before you enforce: {} would have been pulled back.",
            counted(answer.open_incidents, "open incident"),
            counted(players, "player")
        )
    } else if players > 0 {
        format!("{SAFE}: in {reports}, it would have pulled back only confirmed cheats.")
    } else {
        format!("{SAFE}: in {reports}, it would have pulled back nobody.")
    }
}
