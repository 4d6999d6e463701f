//! The actors of one connection, their schedule, and the count of what they send and hear.

use std::sync::Arc;
use std::time::{Duration, Instant};

use footfall_physics::prefetch;
use footfall_wire::pb;
use footfall_wire::pb::reply::Answer;
use parking_lot::Mutex;

use crate::actors::{CommandTag, LoadActor, Outbox, Purpose};
use crate::audit::AuditEntry;
use crate::measurements::Measurements;
use crate::schedule::{ActorSchedule, LOOK_AHEAD};

/// A batch is closed once it has this many commands: a millisecond or two of a server's time.
pub(crate) const BATCH: usize = 1024;

pub(crate) struct ActorGroup {
    pub(crate) actors: Vec<LoadActor>,
    /// Emptied now and then by whoever shows progress.
    pub(crate) measurements: Arc<Mutex<Measurements>>,
    /// When the schedule began.
    pub(crate) start: Instant,
    pub(crate) last_heard: Instant,
    /// Commands that have been handed out and not answered.
    pub(crate) unanswered: u64,
    /// How many of those are timed, and the sum of the milliseconds in which they were due.
    pending_timed: (u64, u64),
    schedule: ActorSchedule,
    outbox: Outbox,
}

impl ActorGroup {
    /// Also gives the commands that register the actors.
    pub(crate) fn new(
        mut actors: Vec<LoadActor>,
        measurements: Arc<Mutex<Measurements>>,
    ) -> (Self, Vec<pb::Command>) {
        let mut outbox = Outbox::default();
        let schedule = ActorSchedule::new(actors.iter_mut().enumerate().map(|(index, actor)| {
            outbox.actor = index;
            actor.register(&mut outbox, &mut measurements.lock())
        }));
        let (start, last_heard) = (Instant::now(), Instant::now());
        let (unanswered, pending_timed) = Default::default();
        let mut group = Self {
            actors,
            measurements,
            start,
            last_heard,
            unanswered,
            pending_timed,
            schedule,
            outbox,
        };
        let registrations = group.take_batch();
        (group, registrations)
    }

    /// The first millisecond that has not been run.
    pub(crate) fn next_ms(&self) -> u64 {
        self.schedule.next_ms()
    }

    /// The next batch of what is due before millisecond `until`. It may be empty.
    pub(crate) fn due_before(&mut self, until: u64) -> Vec<pb::Command> {
        let mut measurements = self.measurements.lock();
        while self.schedule.next_ms() < until && self.outbox.commands.len() < BATCH {
            self.outbox.due_ms = self.schedule.next_ms();
            self.schedule.advance(|index, now, later| {
                later.inspect(|&later| prefetch(&self.actors[later]));
                self.outbox.actor = index;
                self.actors[index].act(now, &mut self.outbox, &mut measurements)
            });
        }
        drop(measurements);
        self.take_batch()
    }

    fn take_batch(&mut self) -> Vec<pb::Command> {
        let likely = self.outbox.commands.len().min(BATCH) * 3 / 2;
        let commands = std::mem::replace(&mut self.outbox.commands, Vec::with_capacity(likely));
        self.unanswered += commands.len() as u64;
        let tags = commands.iter().filter_map(|command| CommandTag::of(command.id));
        for tag in tags.filter(|tag| tag.purpose.is_timed()) {
            self.pending_timed = (self.pending_timed.0 + 1, self.pending_timed.1 + tag.due_ms);
        }
        commands
    }

    /// Takes in replies that have just been read.
    pub(crate) fn handle_replies(&mut self, replies: &[pb::Reply]) {
        self.last_heard = Instant::now();
        let now = self.last_heard.saturating_duration_since(self.start);
        let mut measurements = self.measurements.lock();
        for (turn, reply) in replies.iter().enumerate() {
            let later = replies.get(turn + LOOK_AHEAD).and_then(|it| CommandTag::of(it.id));
            later.and_then(|tag| self.actors.get(tag.actor)).inspect(|&it| prefetch(it));
            let tag = CommandTag::of(reply.id).filter(|tag| tag.actor < self.actors.len());
            let (Some(tag), Some(answer), 1..) = (tag, &reply.answer, self.unanswered) else {
                measurements.error("unexpected", 1, "a reply answers nothing that was asked");
                continue;
            };
            self.unanswered -= 1;
            let latency = now.saturating_sub(Duration::from_millis(tag.due_ms));
            if matches!(tag.purpose, Purpose::Report | Purpose::TimedReport) {
                measurements.report_latency.record(latency, 1);
            }
            if tag.purpose.is_timed() {
                let (count, due) = self.pending_timed;
                self.pending_timed = (count.saturating_sub(1), due.saturating_sub(tag.due_ms));
                measurements.counts.moves += u64::from(tag.purpose.is_move());
                measurements.latency.record(latency, 1);
            }
            if let Answer::Refusal(refusal) = answer {
                count_refusal(refusal, &mut measurements);
            }
            self.actors[tag.actor].handle_reply(tag, reply, &mut measurements);
        }
    }

    /// The movers among some of the actors, as they are now.
    pub(crate) fn audit_entries(
        &mut self,
        indices: impl Iterator<Item = usize>,
    ) -> Vec<AuditEntry> {
        let entry = |index: usize| Some(AuditEntry::new(index, self.actors[index].snapshot()?));
        indices.filter_map(entry).collect()
    }

    /// Counts an audit's findings, and its refusals.
    pub(crate) fn record_audit(&mut self, entries: Vec<AuditEntry>, refusals: Vec<pb::Refusal>) {
        let mut measurements = self.measurements.lock();
        measurements.counts.checks += entries.len() as u64;
        refusals.iter().for_each(|refusal| count_refusal(refusal, &mut measurements));
        for AuditEntry { index, snapshot, finding, .. } in entries {
            if let Some(finding) = finding {
                self.actors[index].record_finding(snapshot.id(), finding, &mut measurements);
            }
        }
    }

    /// Counts the moves that were due before millisecond `end` and never sent. Each has waited at
    /// least until now, and that goes into the latency, so that falling behind cannot flatter it.
    pub(crate) fn count_missed(&mut self, end: u64) {
        /// A mover's missed moves are recorded in at most this many groups.
        const GROUPS: u64 = 16;
        let (now, end) = (self.start.elapsed().as_secs_f64(), end as f64 / 1000.0);
        let mut measurements = self.measurements.lock();
        for (index, first) in self.schedule.waiting().filter(|&(_, due)| due < end) {
            let Some(period) = self.actors[index].period() else { continue };
            let missed = ((end - first) / period).ceil() as u64;
            measurements.counts.missed += missed;
            for group in 0..GROUPS {
                let [from, to] = [group, group + 1].map(|n| missed * n / GROUPS);
                let waited = now - first - period * to.saturating_sub(1) as f64;
                measurements.latency.record(Duration::from_secs_f64(waited.max(0.0)), to - from);
            }
        }
    }

    /// Counts what was sent and will now never be answered, the moves at their mean wait so far.
    pub(crate) fn count_unanswered(&mut self) {
        let mut measurements = self.measurements.lock();
        if self.unanswered > 0 {
            measurements.error("unanswered", self.unanswered, "a command was never answered");
        }
        let (count, due) = self.pending_timed;
        let mean_due = Duration::from_millis(due.checked_div(count).unwrap_or(0));
        measurements.latency.record(self.start.elapsed().saturating_sub(mean_due), count);
    }
}

#[cold]
fn count_refusal(refusal: &pb::Refusal, measurements: &mut Measurements) {
    measurements.error(refusal.reason().as_str_name(), 1, &refusal.message);
}
