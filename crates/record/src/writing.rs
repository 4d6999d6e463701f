//! One world's part of a transaction that changes the record.

use rusqlite::{Connection, params};

use crate::Settings;
use crate::database::{Result, Statements, world_id};

/// What every change needs, and the alerts that the changes have given cause for.
pub(crate) struct Writing<'a> {
    pub(crate) db: &'a Connection,
    pub(crate) settings: &'a Settings,
    pub(crate) world: i64,
    pub(crate) now: f64,
    pub(crate) alerts: Vec<String>,
    /// How many places it has marked.
    pub(crate) marks: u64,
}

impl<'a> Writing<'a> {
    pub(crate) fn begin(
        db: &'a Connection,
        settings: &'a Settings,
        world: &str,
        now: f64,
    ) -> Result<Self> {
        let mut id = world_id(db, world)?;
        if id == 0 {
            id = db.value("INSERT INTO worlds (name) VALUES (?) RETURNING id", [world])?;
        }
        Ok(Self { db, settings, world: id, now, alerts: Vec::new(), marks: 0 })
    }

    pub(crate) fn tally(&self, hour: i64, unjudged: &str, reports: i64) -> Result<()> {
        let sql = "INSERT INTO tallies VALUES (?, ?, ?, ?)
                   ON CONFLICT DO UPDATE SET reports = reports + excluded.reports";
        self.db.run(sql, params![self.world, hour, unjudged, reports]).map(drop)
    }
}
