//! Players' names, and their scores.

use footfall_proto::v1::Review;
use rusqlite::{Row, params};

use crate::database::{Result, Statements};
use crate::text::{self, counted};
use crate::writing::Writing;

/// The score, for people.
pub const SCORE_RULE: &str = "Each incident adds 10 points if a report was rejected and 1 if it was only \
    suspect, double if confirmed and none if dismissed or at a marked place, and points halve every 7 days.";
/// Seconds.
const HALF_LIFE: f64 = 7.0 * 86_400.0;

/// What an incident adds to a score.
pub(crate) fn points(has_reject: bool, review: Review, is_excused: bool) -> f64 {
    let points = if has_reject { 10.0 } else { 1.0 };
    match review {
        Review::Confirmed => 2.0 * points,
        Review::Dismissed => 0.0,
        _ if is_excused => 0.0,
        _ => points,
    }
}

/// All scores halve alike, so the order of ranks is that of scores at any time, and none need be aged.
pub(crate) fn score(rank: Option<f64>, now: f64) -> f64 {
    rank.map_or(0.0, |rank| (rank - now / HALF_LIFE).exp2())
}

impl Writing<'_> {
    /// Notes that a player was there. An empty name or account leaves the old one.
    pub(crate) fn see(&self, player: i64, name: &str, account: &str, time: f64) -> Result<()> {
        let sql = "INSERT INTO players (world, id, name, account, folded_name, folded_account, last_seen)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET last_seen = ?7,
                   name = iif(?3 = '', name, ?3), folded_name = iif(?3 = '', folded_name, ?5),
                   account = iif(?4 = '', account, ?4), folded_account = iif(?4 = '', folded_account, ?6)";
        let folded = [name, account].map(str::to_lowercase);
        self.db.run(sql, params![self.world, player, name, account, folded[0], folded[1], time])?;
        Ok(())
    }

    /// Works a player's score out afresh. Returns whether that has taken it past the threshold.
    pub(crate) fn rescore(&self, player: i64) -> Result<bool> {
        let (mut total, mut incidents, mut rejected) = (0.0, 0, 0);
        let sql = "SELECT began, points, rejects > 0 AND review != ? FROM incidents
                   WHERE world = ? AND player = ?";
        self.db.all(sql, [Review::Dismissed as i64, self.world, player], |row: &Row| {
            total +=
                row.get::<_, f64>(1)? * ((row.get::<_, f64>(0)? - self.now) / HALF_LIFE).exp2();
            (incidents, rejected) = (incidents + 1, rejected + row.get::<_, i64>(2)?);
            Ok(())
        })?;
        let key = [self.world, player];
        let before = self.db.value("SELECT rank FROM players WHERE world = ? AND id = ?", key)?;
        let rank = (total > 0.0).then(|| f64::log2(total) + self.now / HALF_LIFE);
        let sql =
            "UPDATE players SET rank = ?, incidents = ?, rejected = ? WHERE world = ? AND id = ?";
        self.db.run(sql, params![rank, incidents, rejected, self.world, player])?;
        // A score is shown in whole tenths, so one that has just been earned counts as whole.
        let has_passed = |score: f64| score + 0.05 >= self.settings.alert_score;
        Ok(has_passed(total) && !has_passed(score(before, self.now)))
    }

    /// Tells staff of a player's score, and of what it has just done.
    pub(crate) fn alert_of_player(&mut self, player: i64, latest: &str) -> Result<()> {
        let sql = "SELECT name, rank, incidents FROM players WHERE world = ? AND id = ?";
        let alert = self.db.first(sql, [self.world, player], |row: &Row| {
            let who = text::player(&row.get::<_, String>(0)?, player);
            let (score, incidents) = (score(row.get(1)?, self.now), row.get::<_, u32>(2)?);
            let incidents = counted(incidents, "incident");
            Ok(format!("{who} has a score of {score:.0}, from {incidents}. The latest: {latest}."))
        })?;
        self.alerts.extend(alert);
        Ok(())
    }
}
