//! The places where players fail, and which of them are likely faults of the data or the mirror.
//!
//! Cheats gather at the same doors and walls too, so numbers alone mark nothing. A door is not to blame
//! if the mirror is seen to follow it, nor a patch of ground if most who go there pass.

use std::collections::BTreeSet;

use footfall_proto::v1::Review;
use rusqlite::{Row, params};

use crate::database::{Result, Statements};
use crate::intake::{Finding, Judged};
use crate::patch::patch_of;
use crate::text::{counted, spot_of, whereabouts};
use crate::writing::Writing;

impl Writing<'_> {
    /// Notes that an incident has had a finding at its place.
    pub(crate) fn fail(&mut self, incident: i64, report: &Judged, finding: &Finding) -> Result<()> {
        let (db, player) = (self.db, report.player.0 as i64);
        let place = self.place_of(report, finding)?;
        let solid_since = finding.blocker.as_ref().map(|blocker| blocker.solid_since);
        let sql = "UPDATE places SET last_failure = ?1, epoch = ?2, solid_since = ?3,
                   is_mirrored = ?4 OR coalesce(epoch = ?2 AND (solid_since != ?3 OR is_mirrored), 0)
                   WHERE id = ?5 RETURNING is_mirrored";
        let has_opened = finding.blocker.as_ref().is_some_and(|blocker| blocker.has_opened);
        let is_mirrored: bool = db.value(
            sql,
            params![report.time, report.epoch as i64, solid_since, has_opened, place],
        )?;

        let sql = "SELECT 1 FROM failures WHERE place = ? AND player = ?";
        let is_new_player = !db.value::<bool>(sql, [place, player])?;
        let sql = "INSERT OR IGNORE INTO failures VALUES (?, ?, ?, ?, ?, 0)";
        if db.run(sql, params![place, incident, player, finding.is_reject, is_mirrored])? > 0 {
            let sql =
                "UPDATE places SET incidents = incidents + 1, players = players + ? WHERE id = ?";
            db.run(sql, params![is_new_player, place])?;
        } else if finding.is_reject {
            db.run(
                "UPDATE failures SET is_reject = 1 WHERE place = ? AND incident = ?",
                [place, incident],
            )?;
        }
        // One more failure takes no mark away, so a busy place's witnesses are not counted each time.
        if !is_mirrored && db.value("SELECT marked FROM places WHERE id = ?", [place])? {
            let sql = "UPDATE failures SET excused = 1 WHERE place = ? AND incident = ?";
            return db.run(sql, [place, incident]).map(drop);
        }
        self.review_place(place)
    }

    fn place_of(&self, report: &Judged, finding: &Finding) -> Result<i64> {
        let (object, patch, at, obstacle) = match &finding.blocker {
            Some(blocker) => (blocker.id.0 as i64, 0, &blocker.at, blocker.name.as_str()),
            None => (0, patch_of(&report.at), &report.at, ""),
        };
        let sql = "SELECT id FROM places
                   WHERE world = ? AND patch = ? AND object = ? AND (object != 0 OR check_name = ?)";
        match self.db.value(sql, params![self.world, patch, object, finding.check])? {
            0 => {
                let sql = "INSERT INTO places
                           (world, object, patch, check_name, cell, x, y, z, obstacle, last_failure)
                           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0) RETURNING id";
                let (cell, [x, y, z]) = (at.cell.raw(), at.origin.to_array());
                let place =
                    params![self.world, object, patch, finding.check, cell, x, y, z, obstacle];
                self.db.value(sql, place)
            }
            place => Ok(place),
        }
    }

    /// The patches in which somebody has failed, the latest first.
    pub(crate) fn watched_patches(&self) -> Result<Vec<i64>> {
        let sql =
            "SELECT patch FROM places WHERE world = ? AND patch != 0 ORDER BY last_failure DESC";
        self.db.ids(sql, [self.world])
    }

    /// Notes that a player was accepted in a patch where somebody has failed.
    pub(crate) fn visit(&mut self, report: &Judged) -> Result<()> {
        let patch = patch_of(&report.at);
        let visit = params![self.world, patch, report.player.0 as i64, report.time];
        self.db.run("INSERT OR REPLACE INTO visits VALUES (?, ?, ?, ?)", visit)?;
        let sql = "SELECT id FROM places WHERE world = ? AND patch = ? AND marked";
        self.db.ids(sql, [self.world, patch])?.into_iter().try_for_each(|it| self.review_place(it))
    }

    /// Takes back the excuses of a place, unless it has enough witnesses who are no confirmed cheats.
    pub(crate) fn doubt_place(&mut self, place: i64) -> Result<()> {
        if !self.has_witnesses(place, self.settings.place_players.into())? {
            let sql =
                "UPDATE failures SET excused = 0 WHERE place = ? AND excused RETURNING incident";
            self.reweigh(self.db.ids(sql, [place])?)?;
        }
        self.review_place(place)
    }

    fn reweigh(&mut self, incidents: Vec<i64>) -> Result<()> {
        let mut players = BTreeSet::new();
        for incident in incidents {
            self.weigh(incident)?;
            players.extend(self.db.ids("SELECT player FROM incidents WHERE id = ?", [incident])?);
        }
        for player in players {
            if self.rescore(player)? {
                self.alert_of_player(player, "a place where it failed is no longer marked")?;
            }
        }
        Ok(())
    }

    /// Marks a place and excuses its incidents, or takes its mark away. Those who failed there before
    /// it was mended stay excused.
    fn review_place(&mut self, place: i64) -> Result<()> {
        let is_fault = self.is_likely_a_fault(place)?;
        if is_fault {
            let sql = "UPDATE failures SET excused = 1
                       WHERE place = ? AND NOT excused AND NOT is_mirrored RETURNING incident";
            self.reweigh(self.db.ids(sql, [place])?)?;
        }
        let sql = "UPDATE places SET marked = ?1 WHERE id = ?2 AND marked != ?1";
        if self.db.run(sql, params![is_fault, place])? == 0 {
            return Ok(());
        }
        self.marks += u64::from(is_fault);
        let sql = "SELECT * FROM places WHERE id = ? AND marked";
        let alert = self.db.first(sql, [place], |row: &Row| {
            let (check, obstacle): (String, String) = (row.get("check_name")?, row.get("obstacle")?);
            let players = counted(row.get::<_, u32>("players")?, "player");
            let what = if obstacle.is_empty() { obstacle } else { format!(" by {obstacle}") };
            let at = whereabouts(&spot_of(row)?.unwrap_or_default());
            Ok(format!(
                "{players} have failed the {check} check{what} at {at}. That is likely a fault of the \
                 data or the mirror, so incidents there count against nobody. If they were cheating, \
                 confirm their incidents."
            ))
        })?;
        self.alerts.extend(alert);
        Ok(())
    }

    fn is_likely_a_fault(&self, place: i64) -> Result<bool> {
        let sql = "SELECT patch FROM places WHERE id = ? AND players >= ? AND NOT is_mirrored";
        let least = i64::from(self.settings.place_players);
        let Some(patch) = self.db.first(sql, [place, least], |row: &Row| row.get::<_, i64>(0))?
        else {
            return Ok(false);
        };
        let sql = "SELECT count(*) FROM visits WHERE world = ? AND patch = ? AND NOT EXISTS
                   (SELECT 1 FROM failures WHERE place = ? AND failures.player = visits.player)";
        self.has_witnesses(place, least.max(self.db.value(sql, [self.world, patch, place])?))
    }

    /// One account's characters are one witness, and one with a confirmed incident there is none.
    fn has_witnesses(&self, place: i64, needed: i64) -> Result<bool> {
        let sql = "SELECT count(*) FROM (
                       SELECT 1 FROM failures
                       CROSS JOIN incidents ON incidents.id = incident
                       CROSS JOIN players ON players.world = incidents.world AND players.id = failures.player
                       WHERE place = ? GROUP BY iif(folded_account = '', players.id, folded_account)
                       HAVING max(is_reject AND NOT is_mirrored) AND NOT max(review = ?))";
        Ok(self.db.value::<i64>(sql, [place, Review::Confirmed as i64])? >= needed)
    }
}
