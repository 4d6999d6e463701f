//! Saves a small capture of each rejected report, at a bounded rate.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use footfall_engine::host::{Reply, Request, Scope, World};
use footfall_physics::ObjectId;
use parking_lot::Mutex;

use super::folder::{Folder, Info, Part};
use super::{Label, Violation};
use crate::request_line;

/// Seconds' worth of the rate that may be spent at once, as when a crowd is rejected together.
const BURST_SECONDS: f64 = 10.0;
/// More than are likely to be cheating at one moment.
const PLAYERS_REMEMBERED: usize = 64;
/// Captures that may wait for the disk.
const WAITING: usize = 256;

/// Takes rejected reports from any thread, and writes them on its own.
pub struct Violations {
    folder: Arc<Folder>,
    allowance: Mutex<Allowance>,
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
        let allowance = Mutex::new(Allowance {
            left: f64::MAX,
            as_of: Instant::now(),
            latest: VecDeque::new(),
        });
        Self { folder, allowance, writer: Mutex::default() }
    }

    /// Whether one more of this player's may be saved now. A yes uses up some of the allowance,
    /// half of which is kept for players who have not just had one.
    pub fn has_room(&self, player: ObjectId) -> bool {
        let settings = &self.folder.settings;
        let rate = f64::from(settings.violations_per_second);
        let Allowance { left, as_of, latest } = &mut *self.allowance.lock();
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

    /// Queues a capture, once [`Self::has_room`] has said yes.
    pub fn save(&self, world: &World, evidence: Evidence) {
        let (instance, object) = (Some(evidence.report.instance), Some(evidence.player));
        let scope = Scope { instance, object, landblock: None };
        let case =
            (Info::new(world, Label::new(scope, Some(evidence.violation.clone()))), evidence);
        let mut writer = self.writer.lock();
        if writer.is_none() {
            let ((cases, waiting), folder) = (sync_channel(WAITING), Arc::clone(&self.folder));
            let write_all = move || waiting.iter().for_each(|case| write(&folder, case));
            let thread = thread::Builder::new().name("violations".into()).spawn(write_all);
            *writer = thread.ok().map(|thread| (cases, thread));
        }
        if writer.as_ref().is_none_or(|(cases, _)| cases.try_send(case).is_err()) {
            tracing::warn!("a violation was not captured, since the disk is behind");
        }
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

fn write(folder: &Folder, (mut info, Evidence { scene, report, reply, .. }): Case) {
    let mut text = folder.header(&info);
    let report = request_line(&report, Some((Violations::QUERY, &reply)));
    for line in scene.iter().map(|request| request_line(request, None)).chain([report]) {
        text.extend([&line, "\n"]);
    }
    if let Err(error) = folder.append(&info.label.id, 1, &text) {
        return tracing::warn!(%error, "a violation was not captured");
    }
    info.commands = 1;
    info.files.push(Part { number: 1, bytes: text.len() as u64 });
    folder.publish(&info);
    folder.prune_violations();
    let player = info.label.scope.object.map(|id| id.to_string());
    tracing::info!(id = info.label.id, world = info.world, player, "violation captured");
}
