//! Opening the database, and bringing it up to date.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use rusqlite::{Connection, OptionalExtension, Params, Row, TransactionBehavior};

/// Each takes a database from the version that is its index to the next. Released ones never change.
const MIGRATIONS: [&str; 1] = [include_str!("schema-1.sql")];
/// How long to wait for another server that shares the file.
const BUSY: Duration = Duration::from_secs(5);

/// Why the record could not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    /// The request is at fault.
    #[error("{field}: {why}")]
    Invalid {
        /// The request's field.
        field: &'static str,
        /// What is wrong with it.
        why: String,
    },
    /// The world has no incident with this id.
    #[error("id: this world has no incident {0}, or no longer keeps it")]
    UnknownIncident(u64),
    /// The file is not this release's to change.
    #[error("the record has format {0}, which only a newer footfall reads")]
    Newer(usize),
    /// Its folder cannot be made.
    #[error("the record's folder cannot be used: {0}")]
    Folder(#[from] io::Error),
    /// SQLite has failed.
    #[error("the record cannot be used: {0}")]
    Database(#[from] rusqlite::Error),
}

pub(crate) type Result<T> = std::result::Result<T, RecordError>;

pub(crate) fn open(path: &Path) -> Result<Connection> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let mut db = Connection::open(path)?;
    db.busy_timeout(BUSY)?;
    db.set_prepared_statement_cache_capacity(64);
    // With these a crash of the process loses nothing that was committed, and one of the machine at
    // most the last moments.
    db.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;
         PRAGMA journal_size_limit = 16777216;",
    )?;
    if version(&db)? < MIGRATIONS.len() {
        let tx = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        MIGRATIONS[version(&tx)?..].iter().try_for_each(|step| tx.execute_batch(step))?;
        tx.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
        tx.commit()?;
    }
    Ok(db)
}

fn version(db: &Connection) -> Result<usize> {
    let version = db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    if version > MIGRATIONS.len() { Err(RecordError::Newer(version)) } else { Ok(version) }
}

/// Statements that are prepared once for each connection.
pub(crate) trait Statements {
    /// Returns how many rows it has changed.
    fn run(&self, sql: &str, values: impl Params) -> Result<usize>;

    fn first<T>(&self, sql: &str, values: impl Params, read: impl Read<T>) -> Result<Option<T>>;

    fn all<T>(&self, sql: &str, values: impl Params, read: impl Read<T>) -> Result<Vec<T>>;

    /// The first column of the first row, or its default if there is none.
    fn value<T: rusqlite::types::FromSql + Default>(
        &self,
        sql: &str,
        values: impl Params,
    ) -> Result<T> {
        Ok(self.first(sql, values, |row: &Row| row.get(0))?.unwrap_or_default())
    }

    /// The first column of every row.
    fn ids(&self, sql: &str, values: impl Params) -> Result<Vec<i64>> {
        self.all(sql, values, |row: &Row| row.get(0))
    }
}

pub(crate) trait Read<T>: FnMut(&Row) -> rusqlite::Result<T> {}

impl<T, F: FnMut(&Row) -> rusqlite::Result<T>> Read<T> for F {}

impl Statements for Connection {
    fn run(&self, sql: &str, values: impl Params) -> Result<usize> {
        Ok(self.prepare_cached(sql)?.execute(values)?)
    }

    fn first<T>(&self, sql: &str, values: impl Params, read: impl Read<T>) -> Result<Option<T>> {
        Ok(self.prepare_cached(sql)?.query_row(values, read).optional()?)
    }

    fn all<T>(&self, sql: &str, values: impl Params, read: impl Read<T>) -> Result<Vec<T>> {
        Ok(self.prepare_cached(sql)?.query_map(values, read)?.collect::<rusqlite::Result<_>>()?)
    }
}

/// The number of the world with this name, or 0, which none has.
pub(crate) fn world_id(db: &Connection, name: &str) -> Result<i64> {
    db.value("SELECT id FROM worlds WHERE name = ?", [name])
}
