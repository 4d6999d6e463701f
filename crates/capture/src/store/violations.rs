//! Saves a small capture of each rejected report, at a bounded rate.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use footfall_engine::host::{Reply, Request, Scope, World};
use footfall_physics::ObjectId;
use parking_lot::Mutex;

use super::folder::{Folder, Info, Part};
use super::{Label, StoreError, Violation};
use crate::request_line;

/// Seconds' worth of the rate that may be spent at once, as when a crowd is rejected together.
const BURST_SECONDS: f64 = 10.0;
/// More than are likely to be cheating at one moment.
const PLAYERS_REMEMBERED: usize = 64;
/// How long after one of a player's captures is logged its further ones are not.
const LOG_PAUSE: Duration = Duration::from_secs(5);
/// Captures that may wait for the disk.
const WAITING: usize = 256;

/// Takes rejected reports from any thread, and writes them on its own.
pub struct Violations {
    folder: Arc<Folder>,
    /// By world, for those that have used some of late.
    allowances: Mutex<HashMap<String, Allowance>>,
    writer: Mutex<Option<(SyncSender<Case>, JoinHandle<()>)>>,
}

struct Allowance {
    /// How many may be saved.
    left: f64,
    as_of: Instant,
    /// The players whose captures were saved last.
    latest: VecDeque<ObjectId>,
}

/// A rejected report, with all that it takes to judge it again.
pub struct Evidence {
    /// Who made it.
    pub player: ObjectId,
    /// What was wrong with it.
    pub violation: Violation,
    /// The commands that set the scene.
    pub scene: Vec<Request>,
    /// The report.
    pub report: Request,
    /// The verdict.
    pub reply: Reply,
}

type Case = (Info, Evidence);

impl Violations {
    /// The name of the rejected report in its capture.
    pub const QUERY: &str = "violation";

    pub(super) fn new(folder: Arc<Folder>) -> Self {
        Self { folder, allowances: Mutex::default(), writer: Mutex::default() }
    }

    /// Whether one more of this player's may be saved now. A yes uses up some of its world's allowance,
    /// half of which is kept for players who have not just had one.
    pub fn has_room(&self, world: &str, player: ObjectId) -> bool {
        let settings = &self.folder.settings;
        let rate = f64::from(settings.violations_per_second);
        let mut allowances = self.allowances.lock();
        allowances.retain(|_, it| it.as_of.elapsed().as_secs_f64() < BURST_SECONDS);
        let whole = || Allowance { left: f64::MAX, as_of: Instant::now(), latest: VecDeque::new() };
        let Allowance { left, as_of, latest } =
            allowances.entry(world.into()).or_insert_with(whole);
        let waited = std::mem::replace(as_of, Instant::now()).elapsed().as_secs_f64();
        *left = (*left + waited * rate).min(BURST_SECONDS * rate);
        let reserve = if latest.contains(&player) { BURST_SECONDS * rate / 2.0 } else { 0.0 };
        let allowed = *left >= reserve + 1.0 && settings.violations > 0;
        if allowed {
            *left -= 1.0;
            latest.retain(|&other| other != player);
            latest.push_front(player);
            latest.truncate(PLAYERS_REMEMBERED);
        }
        allowed
    }

    /// Queues a capture, once [`Self::has_room`] has said yes, and returns the id that it will have.
    pub fn save(&self, world: &World, evidence: Evidence) -> Option<String> {
        let (instance, object) = (Some(evidence.report.instance), Some(evidence.player));
        let scope = Scope { instance, object, landblock: None };
        let case =
            (Info::new(world, Label::new(scope, Some(evidence.violation.clone()))), evidence);
        let (id, mut writer) = (case.0.label.id.clone(), self.writer.lock());
        if writer.is_none() {
            let ((cases, waiting), folder) = (sync_channel(WAITING), Arc::clone(&self.folder));
            let thread = thread::Builder::new()
                .name("violations".into())
                .spawn(move || write_all(&folder, waiting));
            *writer = thread.ok().map(|thread| (cases, thread));
        }
        if writer.as_ref().is_none_or(|(cases, _)| cases.try_send(case).is_err()) {
            tracing::warn!("a violation was not captured, since the disk is behind");
            return None;
        }
        Some(id)
    }

    /// Waits until all that has come is written.
    pub(super) fn finish(&self) {
        let writer = self.writer.lock().take();
        if let Some((cases, thread)) = writer {
            drop(cases);
            // A writer that panicked has said so already.
            let _ = thread.join();
        }
    }
}

/// `logged` holds the players whose captures the log has named of late, and when.
fn write(
    folder: &Folder,
    (info, Evidence { scene, report, reply, player, .. }): Case,
    logged: &mut HashMap<ObjectId, Instant>,
) -> Result<(), StoreError> {
    let mut info = folder.own(info)?;
    let mut text = folder.header(&info);
    let report = request_line(&report, Some((Violations::QUERY, &reply)));
    for line in scene.iter().map(|request| request_line(request, None)).chain([report]) {
        text.extend([&line, "\n"]);
    }
    let (bytes, appended) = folder.append(&info.label.id, 1, &text);
    let part = Part { number: 1, bytes };
    // Without its last line, which is the report, it shows nothing.
    appended.inspect_err(|_| folder.delete(&info.label.id, part))?;
    info.commands = 1;
    info.files.push(part);
    folder.publish(&info);
    folder.prune_violations(&info.world);
    logged.retain(|_, when| when.elapsed() < LOG_PAUSE);
    if let Entry::Vacant(unlogged) = logged.entry(player) {
        unlogged.insert(Instant::now());
        tracing::info!(id = info.label.id, world = info.world, %player, "violation captured");
    }
    Ok(())
}

fn write_all(folder: &Folder, waiting: Receiver<Case>) {
    let (mut logged, mut was_failing) = (HashMap::new(), false);
    for case in waiting {
        let written = write(folder, case, &mut logged);
        if let (Err(error), false) =
            (&written, std::mem::replace(&mut was_failing, written.is_err()))
        {
            tracing::warn!(%error, "violations are not being captured");
        }
    }
}
