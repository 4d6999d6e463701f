//! The record of one server: its worlds' intakes, the writing of those, and the answers to questions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use footfall_proto::v1 as pb;
use parking_lot::Mutex;
use rusqlite::{Connection, Row, TransactionBehavior};
use tempfile::TempDir;

use crate::database::{self, Result, Statements};
use crate::intake::{Batch, Event, Intake};
use crate::writing::Writing;
use crate::{Settings, queries, readiness};

/// Seconds between two looks for what has expired, and between two tries after a failure.
const EXPIRY_PERIOD: f64 = 600.0;
const RETRY: f64 = 2.0;

/// Is given each alert, with its world if it has one. It must not wait.
type Announce = dyn Fn(Option<&str>, &str) + Send + Sync;

/// Seconds since 1970.
pub fn now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

/// One server's record. The file is made on first use. All but [`Self::intake`], [`Self::alerts`] and
/// those that tell of its health may wait for the disk.
pub struct Record {
    settings: Settings,
    /// `None` for a temporary one.
    path: Option<PathBuf>,
    announce: Box<Announce>,
    intakes: Mutex<BTreeMap<String, Arc<Intake>>>,
    writer: Mutex<Writer>,
    reader: Mutex<Option<Connection>>,
    problem: Mutex<Option<String>>,
    lost: AtomicU64,
    marks: AtomicU64,
    temporary: OnceLock<TempDir>,
}

#[derive(Default)]
struct Writer {
    db: Option<Connection>,
    /// Nothing is tried before then, after a failure.
    retry_at: f64,
    expire_at: f64,
}

impl Record {
    /// Unless the settings name a file, it is in the folder of the `captures`, and like that temporary
    /// if that is empty.
    pub fn new(settings: Settings, captures: &Path, announce: Box<Announce>) -> Self {
        let beside = || (captures != Path::new("")).then(|| captures.join("record.sqlite"));
        let path = settings.file.clone().or_else(beside);
        let (intakes, writer, reader, problem, lost, marks, temporary) = Default::default();
        Self { settings, path, announce, intakes, writer, reader, problem, lost, marks, temporary }
    }

    /// What a world tells of its verdicts. Unless it `is_kept`, nothing of that is written.
    pub fn intake(&self, world: &str, is_kept: bool) -> Arc<Intake> {
        if !is_kept {
            return Arc::new(Intake::new(false));
        }
        Arc::clone(
            self.intakes.lock().entry(world.into()).or_insert_with(|| Intake::new(true).into()),
        )
    }

    /// Why it cannot be written, if it cannot.
    pub fn problem(&self) -> Option<String> {
        self.problem.lock().clone()
    }

    /// The findings, names and steps that were dropped because too many were waiting.
    pub fn lost(&self) -> u64 {
        self.lost.load(Relaxed)
    }

    /// How often it has marked a place.
    pub fn marks(&self) -> u64 {
        self.marks.load(Relaxed)
    }

    /// Writes all that waits. If that fails it is kept, and [`Self::problem`] says why.
    pub fn flush(&self, now: f64) {
        let writer = &mut *self.writer.lock();
        if now < writer.retry_at {
            return;
        }
        let intakes = self.intakes.lock().clone();
        let mut outcome = None;
        for (world, intake) in &intakes {
            let (batch, lost) = intake.take();
            self.lost.fetch_add(lost, Relaxed);
            if !batch.is_empty() {
                let written = self.change(writer, world, now, |writing| write(writing, &batch));
                if written.is_err() {
                    intake.put_back(batch);
                }
                outcome = Some(outcome.unwrap_or(Ok(())).and(written));
            }
        }
        drop(intakes);
        self.intakes.lock().retain(|_, it| Arc::strong_count(it) > 1 || it.has_waiting());
        outcome.into_iter().for_each(|outcome| self.note(writer, outcome, now));
    }

    /// Flushes, and leaves everything in the one file, so that this can be copied.
    pub fn close(&self) {
        self.flush(now());
        *self.reader.lock() = None;
        self.writer.lock().db = None;
    }

    /// Flushes, and now and then forgets some of what has expired. Call it a few times a second.
    pub fn maintain(&self, now: f64) {
        self.flush(now);
        let writer = &mut *self.writer.lock();
        let exists = writer.db.is_some() || self.path.as_ref().is_some_and(|path| path.exists());
        if exists && now >= writer.expire_at.max(writer.retry_at) {
            let outcome = self.expire(writer, now);
            self.note(writer, outcome, now);
        }
    }

    fn expire(&self, writer: &mut Writer, now: f64) -> Result<()> {
        let mut has_more = false;
        for world in worlds(self.connection(&mut writer.db)?)? {
            let intake = self.intakes.lock().get(&world).cloned();
            self.change(writer, &world, now, |writing| {
                has_more |= writing.expire()?;
                if let Some(intake) = intake.filter(|_| !has_more) {
                    intake.watch(writing.watched_patches()?);
                }
                Ok(())
            })?;
        }
        writer.expire_at = if has_more { now } else { now + EXPIRY_PERIOD };
        Ok(())
    }

    /// Makes a change to one world in one transaction, and then gives its alerts.
    fn change(
        &self,
        writer: &mut Writer,
        world: &str,
        now: f64,
        change: impl FnOnce(&mut Writing) -> Result<()>,
    ) -> Result<()> {
        let db = self.connection(&mut writer.db)?;
        let tx = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let mut writing = Writing::begin(&tx, &self.settings, world, now)?;
        change(&mut writing)?;
        if writing.is_over_its_limit()? {
            writer.expire_at = writer.expire_at.min(now + RETRY);
        }
        let Writing { alerts, marks, .. } = writing;
        tx.commit()?;
        self.marks.fetch_add(marks, Relaxed);
        alerts.into_iter().for_each(|alert| self.alert(Some(world), alert, now));
        Ok(())
    }

    /// Tells staff when writing begins to fail, and when it works again.
    fn note(&self, writer: &mut Writer, outcome: Result<()>, now: f64) {
        let file = self.path.as_ref().map_or("it".into(), |path| path.display().to_string());
        let problem = outcome
            .err()
            .map(|why| format!("{why}; make {file} writable, or move it away to start afresh"));
        if problem.is_some() {
            (writer.db, writer.retry_at) = (None, now + RETRY);
        }
        let before = std::mem::replace(&mut *self.problem.lock(), problem.clone());
        match (before, problem) {
            (None, Some(why)) => {
                tracing::error!(file = ?self.path, why, "the record is not being written");
                self.alert(None, format!("Judging goes on, but {why}."), now);
            }
            (Some(_), None) => self.alert(None, "The record is being written again.".into(), now),
            _ => {}
        }
    }

    fn alert(&self, world: Option<&str>, text: String, now: f64) {
        tracing::warn!(world, text, "alert");
        (self.announce)(world, &text);
        let intakes = self.intakes.lock();
        for (_, intake) in intakes.iter().filter(|(name, _)| world.is_none_or(|it| it == *name)) {
            intake.alerts.lock().add(text.clone(), now);
        }
    }

    fn connection<'a>(&self, slot: &'a mut Option<Connection>) -> Result<&'a mut Connection> {
        match (slot, &self.path) {
            (Some(db), _) => Ok(db),
            (none, Some(path)) => Ok(none.insert(database::open(path)?)),
            (none, None) => {
                let made = TempDir::with_prefix("footfall-record-")?;
                let path = self.temporary.get_or_init(|| made).path().join("record.sqlite");
                Ok(none.insert(database::open(&path)?))
            }
        }
    }

    /// Answers a question, with all that had come before it written.
    fn read<T>(&self, ask: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.flush(now());
        let reader = &mut *self.reader.lock();
        let answer = ask(self.connection(reader)?);
        // The file may have been mended or replaced by the next question.
        reader.take_if(|_| matches!(answer, Err(database::RecordError::Database(_))));
        answer
    }

    /// The worlds that it has anything of, by name.
    pub fn worlds(&self) -> Result<Vec<String>> {
        self.read(worlds)
    }

    /// Lists players.
    pub fn players(&self, asked: &pb::ListPlayersRequest) -> Result<pb::ListPlayersResponse> {
        self.read(|db| queries::players(db, asked, now()))
    }

    /// Lists places.
    pub fn places(&self, asked: &pb::ListPlacesRequest) -> Result<pb::ListPlacesResponse> {
        self.read(|db| queries::places(db, asked))
    }

    /// Lists incidents.
    pub fn incidents(&self, asked: &pb::ListIncidentsRequest) -> Result<pb::ListIncidentsResponse> {
        self.read(|db| queries::incidents(db, asked))
    }

    /// One incident, with its path.
    pub fn incident(&self, asked: &pb::GetIncidentRequest) -> Result<pb::GetIncidentResponse> {
        self.read(|db| queries::incident(db, &asked.world, asked.id))
    }

    /// The copy of its capture that an incident has if it is pinned.
    pub fn pinned_capture(&self, asked: &pb::GetIncidentRequest) -> Result<Option<Vec<u8>>> {
        self.read(|db| queries::pinned_capture(db, &asked.world, asked.id))
    }

    /// Says what enforcing would have done.
    pub fn readiness(&self, asked: &pb::GetReadinessRequest) -> Result<pb::GetReadinessResponse> {
        self.read(|db| readiness::readiness(db, asked, now()))
    }

    /// Takes a moderator's word on an incident. `capture` gives the bytes of one, if it is still kept.
    pub fn review(
        &self,
        asked: &pb::ReviewIncidentRequest,
        reviewer: &str,
        capture: &dyn Fn(&str) -> Option<Vec<u8>>,
    ) -> Result<pb::ReviewIncidentResponse> {
        let review = |writing: &mut Writing| writing.review(asked, reviewer, capture);
        self.flush(now());
        self.change(&mut self.writer.lock(), &asked.world, now(), review)?;
        let incident = self.read(|db| queries::incident(db, &asked.world, asked.id))?.incident;
        Ok(pb::ReviewIncidentResponse { incident })
    }

    /// A world's latest alerts.
    pub fn alerts(&self, asked: &pb::ListAlertsRequest) -> pb::ListAlertsResponse {
        let intake = self.intakes.lock().get(&asked.world).cloned();
        intake.unwrap_or_else(|| Intake::new(false).into()).alerts.lock().after(asked.after, now())
    }
}

fn worlds(db: &Connection) -> Result<Vec<String>> {
    db.all("SELECT name FROM worlds ORDER BY name", [], |row: &Row| row.get(0))
}

fn write(writing: &mut Writing, batch: &Batch) -> Result<()> {
    for (&(hour, unjudged), &reports) in &batch.tallies {
        writing.tally(hour, unjudged, reports)?;
    }
    batch.events.iter().try_for_each(|event| match event {
        Event::Named { player, name, account, time } => {
            writing.see(player.0 as i64, name, account, *time)
        }
        Event::Found(report, finding, capture) => {
            writing.add_finding(report, finding, capture.as_deref())
        }
        Event::Followed(report) => writing.follow(report),
        Event::Visited(report) => writing.visit(report),
    })
}
