//! Gathering findings into incidents, and what moderators make of those.

use footfall_physics::Position;
use footfall_proto::v1::{self as pb, Review};
use prost::Message;
use rusqlite::{Row, params};

use crate::database::{RecordError, Result, Statements};
use crate::intake::{Finding, Judged};
use crate::players::points;
use crate::writing::Writing;

/// Seconds without a finding that end an incident. A slight speed cheat draws one every 15 s or so.
const QUIET: f64 = 30.0;
/// The points of a path, and the captures, that are kept. Past those, the ones in the middle go.
const PATH_POINTS: usize = 64;
const CAPTURES: usize = 8;
const NOTE_CHARACTERS: usize = 2000;

/// A player's incident that is still going on.
struct Ongoing {
    id: i64,
    clock_began: f64,
    checks: String,
    captures: String,
    rejects: u32,
}

impl Writing<'_> {
    /// Adds a finding to the player's incident, or begins one.
    pub(crate) fn add_finding(
        &mut self,
        report: &Judged,
        finding: &Finding,
        capture: Option<&str>,
    ) -> Result<()> {
        let (player, is_reject) = (report.player.0 as i64, finding.is_reject);
        self.see(player, "", "", report.time)?;
        let ongoing = match self.ongoing(report)? {
            Some(ongoing) => ongoing,
            None => self.begin_incident(report, finding)?,
        };
        let is_first_reject = is_reject && ongoing.rejects == 0;
        if is_first_reject {
            self.describe_by(ongoing.id, report, finding)?;
        }
        let sql = "UPDATE incidents SET ended = ?, clock_ended = ?, checks = ?, captures = ?,
                   rejects = rejects + ?, suspects = suspects + ?, corrections = corrections + ?,
                   is_placeless = is_placeless OR ? WHERE id = ?";
        let checks = joined(&ongoing.checks, Some(finding.check), usize::MAX);
        let captures = joined(&ongoing.captures, capture, CAPTURES);
        let (is_suspect, is_placeless) = (!is_reject, !finding.has_place);
        let Judged { time, clock, .. } = report;
        let (is_corrected, id) = (finding.is_corrected, ongoing.id);
        self.db.run(
            sql,
            params![
                time,
                clock,
                checks,
                captures,
                is_reject,
                is_suspect,
                is_corrected,
                is_placeless,
                id
            ],
        )?;
        let verdict = if is_reject { "reject" } else { "suspect" };
        self.extend_path(&ongoing, [(report.clock, &report.at, verdict)])?;
        if finding.has_place {
            self.fail(id, report, finding)?;
        }
        let is_news = self.weigh(id)? || is_first_reject || ongoing.checks.is_empty();
        if is_news && self.rescore(player)? {
            self.alert_of_player(player, &finding.reason)?;
        }
        Ok(())
    }

    /// Adds a report to the path of the player's incident, if that is still going on.
    pub(crate) fn follow(&self, report: &Judged) -> Result<()> {
        match self.ongoing(report)? {
            Some(ongoing) => self.extend_path(&ongoing, [(report.clock, &report.at, "")]),
            None => Ok(()),
        }
    }

    /// What comes after a review has not been reviewed, and so is another incident.
    fn ongoing(&self, report: &Judged) -> Result<Option<Ongoing>> {
        let sql = "SELECT id, clock_began, checks, captures, rejects FROM incidents
                   WHERE id = (SELECT max(id) FROM incidents WHERE world = ?1 AND player = ?2)
                   AND review = 0 AND instance = ?3 AND epoch = ?4
                   AND abs(?5 - clock_ended) <= ?7 AND ?6 - ended <= ?7";
        let [player, instance, epoch] =
            [report.player.0, report.instance, report.epoch].map(|it| it as i64);
        let values = params![self.world, player, instance, epoch, report.clock, report.time, QUIET];
        self.db.first(sql, values, |row: &Row| {
            let (id, clock_began, checks, captures, rejects) = row.try_into()?;
            Ok(Ongoing { id, clock_began, checks, captures, rejects })
        })
    }

    fn begin_incident(&self, report: &Judged, finding: &Finding) -> Result<Ongoing> {
        let sql = "INSERT INTO incidents (world, player, instance, epoch, began, ended, clock_began,
                   clock_ended, check_name, checks, reason, cell, x, y, z, obstacle)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?6, ?6, '', '', '', 0, 0, 0, 0, '') RETURNING id";
        let [player, instance, epoch] =
            [report.player.0, report.instance, report.epoch].map(|it| it as i64);
        let id = self
            .db
            .value(sql, params![self.world, player, instance, epoch, report.time, report.clock])?;
        self.db.run("UPDATE worlds SET incidents = incidents + 1 WHERE id = ?", [self.world])?;
        self.describe_by(id, report, finding)?;
        let (checks, captures) = Default::default();
        let ongoing = Ongoing { id, clock_began: report.clock, checks, captures, rejects: 0 };
        let before = finding.before.iter().filter(|(clock, _)| report.clock - clock <= QUIET);
        self.extend_path(&ongoing, before.map(|(clock, at)| (*clock, at, "")))?;
        Ok(ongoing)
    }

    /// Makes this finding the one that speaks for an incident.
    fn describe_by(&self, id: i64, report: &Judged, finding: &Finding) -> Result<()> {
        let sql = "UPDATE incidents SET check_name = ?, reason = ?, cell = ?, x = ?, y = ?, z = ?,
                   obstacle = ?, shut_seconds = ? WHERE id = ?";
        let (cell, [x, y, z]) = (report.at.cell.raw(), report.at.origin.to_array());
        let obstacle = finding.blocker.as_ref().map_or("", |blocker| &blocker.name);
        let shut = finding.blocker.as_ref().map(|blocker| report.clock - blocker.solid_since);
        // An object that was registered on another clock has no such time.
        let shut = shut.filter(|seconds| (0.0..f64::from(u32::MAX)).contains(seconds));
        let values = params![finding.check, finding.reason, cell, x, y, z, obstacle, shut, id];
        self.db.run(sql, values).map(drop)
    }

    fn extend_path<'p>(
        &self,
        ongoing: &Ongoing,
        reports: impl IntoIterator<Item = (f64, &'p Position, &'p str)>,
    ) -> Result<()> {
        let mut path = path_of(self.db, ongoing.id)?;
        for (clock, at, verdict) in reports {
            if path.len() == PATH_POINTS {
                path.remove(PATH_POINTS / 2);
            }
            let (seconds, [x, y, z]) = (clock - ongoing.clock_began, at.origin.to_array());
            path.push(pb::PathPoint {
                seconds,
                cell: at.cell.raw(),
                x,
                y,
                z,
                verdict: verdict.into(),
            });
        }
        let points = pb::GetIncidentResponse { incident: None, path }.encode_to_vec();
        self.db
            .run("INSERT OR REPLACE INTO paths VALUES (?, ?)", params![ongoing.id, points])
            .map(drop)
    }

    /// Works out whether an incident is excused, and its points. Returns whether those have changed.
    pub(crate) fn weigh(&self, id: i64) -> Result<bool> {
        let sql = "SELECT rejects > 0, review, points, NOT is_placeless AND NOT EXISTS (
                       SELECT 1 FROM failures WHERE incident = incidents.id AND NOT failures.excused)
                   FROM incidents WHERE id = ?";
        let found = self.db.first(sql, [id], |row: &Row| row.try_into())?;
        let (has_reject, review, before, is_excused): (bool, i32, f64, bool) =
            found.unwrap_or_default();
        let points = points(has_reject, review.try_into().unwrap_or_default(), is_excused);
        let sql = "UPDATE incidents SET excused = ?1, points = ?2
                   WHERE id = ?3 AND (excused != ?1 OR points != ?2)";
        self.db.run(sql, params![is_excused, points, id])?;
        Ok(points != before)
    }

    /// Takes a moderator's word. `read` gives the bytes of a capture, if it is still kept.
    pub(crate) fn review(
        &mut self,
        asked: &pb::ReviewIncidentRequest,
        reviewer: &str,
        read: &dyn Fn(&str) -> Option<Vec<u8>>,
    ) -> Result<()> {
        if asked.note.as_ref().is_some_and(|note| note.chars().count() > NOTE_CHARACTERS) {
            let why = format!("is at most {NOTE_CHARACTERS} characters");
            return Err(RecordError::Invalid { field: "note", why });
        }
        let (id, review) = (asked.id as i64, stored_review(asked.review)?);
        let sql = "UPDATE incidents SET review = coalesce(?, review), note = coalesce(?, note),
                   pinned = coalesce(?, pinned), reviewer = ? WHERE id = ? AND world = ?
                   RETURNING player, captures, pinned OR review = ?";
        let values = params![
            review,
            asked.note,
            asked.pinned,
            reviewer,
            id,
            self.world,
            Review::Confirmed as i32
        ];
        let changed = self.db.first(sql, values, |row: &Row| row.try_into())?;
        let (player, captures, needs_evidence): (i64, String, bool) =
            changed.ok_or(RecordError::UnknownIncident(asked.id))?;
        if !needs_evidence {
            self.db.run("DELETE FROM pinned_captures WHERE incident = ?", [id])?;
        } else if let Some(capture) = captures.split_terminator(',').find_map(read) {
            self.db
                .run("INSERT OR IGNORE INTO pinned_captures VALUES (?, ?)", params![id, capture])?;
        }
        for place in self.db.ids("SELECT place FROM failures WHERE incident = ?", [id])? {
            self.doubt_place(place)?;
        }
        self.weigh(id)?;
        self.rescore(player).map(drop)
    }
}

/// What the column holds for a request's review, or `None` if that gives none.
pub(crate) fn stored_review(asked: i32) -> Result<Option<i32>> {
    match Review::try_from(asked) {
        Ok(Review::Unspecified) => Ok(None),
        Ok(Review::Open) => Ok(Some(0)),
        Ok(_) => Ok(Some(asked)),
        Err(_) => Err(RecordError::Invalid { field: "review", why: format!("{asked} is unknown") }),
    }
}

pub(crate) fn path_of(db: &rusqlite::Connection, incident: i64) -> Result<Vec<pb::PathPoint>> {
    let bytes: Vec<u8> = db.value("SELECT points FROM paths WHERE incident = ?", [incident])?;
    let decoded = pb::GetIncidentResponse::decode(&*bytes);
    Ok(decoded.map_err(|why| rusqlite::Error::ToSqlConversionFailure(why.into()))?.path)
}

/// A list with commas between, and a new item at its end. Past `most`, the one in the middle goes.
fn joined(list: &str, new: Option<&str>, most: usize) -> String {
    let mut items: Vec<_> = list.split_terminator(',').collect();
    items.extend(new.filter(|new| !items.contains(new)));
    if items.len() > most {
        items.remove(most / 2);
    }
    items.join(",")
}
