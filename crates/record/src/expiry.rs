//! Forgetting what is too old, or too much. Each world has limits of its own.

use std::collections::BTreeSet;

use rusqlite::params;

use crate::database::{Result, Statements};
use crate::intake::hour_of;
use crate::writing::Writing;

/// Incidents that go in one transaction, so that no write waits long.
const AT_ONCE: i64 = 500;

impl Writing<'_> {
    /// Whether the world has more incidents than it may.
    pub(crate) fn is_over_its_limit(&self) -> Result<bool> {
        Ok(self.excess()? > 0)
    }

    fn excess(&self) -> Result<i64> {
        let kept: i64 = self.db.value("SELECT incidents FROM worlds WHERE id = ?", [self.world])?;
        Ok(kept - i64::from(self.settings.incidents))
    }

    /// Returns whether there is more to forget.
    pub(crate) fn expire(&mut self) -> Result<bool> {
        let (db, world) = (self.db, self.world);
        let oldest = self.now - 86_400.0 * f64::from(self.settings.days);
        let excess = self.excess()?.min(AT_ONCE);
        let (before, most) = if excess > 0 { (f64::MAX, excess) } else { (oldest, AT_ONCE) };
        let sql = "SELECT id FROM incidents WHERE world = ? AND NOT pinned AND began < ?
                   ORDER BY began LIMIT ?";
        let going = db.ids(sql, params![world, before, most])?;
        if !going.is_empty() {
            return self.forget(&going).map(|()| true);
        }
        db.run("DELETE FROM tallies WHERE world = ? AND hour < ?", [world, hour_of(oldest)])?;
        db.run("DELETE FROM visits WHERE world = ? AND time < ?", params![world, oldest])?;
        let sql = "DELETE FROM players WHERE world = ? AND incidents = 0 AND last_seen < ?";
        db.run(sql, params![world, oldest])?;
        Ok(false)
    }

    fn forget(&mut self, incidents: &[i64]) -> Result<()> {
        let (db, mut players, mut places) = (self.db, BTreeSet::new(), BTreeSet::new());
        for &id in incidents {
            places.extend(db.ids("SELECT place FROM failures WHERE incident = ?", [id])?);
            players.extend(db.ids("DELETE FROM incidents WHERE id = ? RETURNING player", [id])?);
        }
        let sql = "UPDATE worlds SET incidents = incidents - ? WHERE id = ?";
        db.run(sql, [incidents.len() as i64, self.world])?;
        for place in places {
            let sql = "UPDATE places SET (incidents, players) =
                       (SELECT count(*), count(DISTINCT player) FROM failures WHERE place = ?1) WHERE id = ?1";
            db.run(sql, [place])?;
            // A place keeps its mark as its witnesses expire, or the last of them would come to count.
            db.run("DELETE FROM places WHERE id = ? AND incidents = 0", [place])?;
        }
        players.into_iter().try_for_each(|player| self.rescore(player).map(drop))
    }
}
