//! The actors of one lane, their schedule, and the count of what they send and hear.

use std::sync::Arc;
use std::time::{Duration, Instant};

use footfall_wire::pb;
use footfall_wire::pb::reply::Answer;
use parking_lot::Mutex;

use crate::actors::{Actor, Outbox, Purpose, Ticket};
use crate::audit::Patient;
use crate::tally::Tally;
use crate::wheel::Wheel;

/// A batch is closed once it has this many commands: a millisecond or two of a server's time.
pub(crate) const BATCH: usize = 1024;

pub(crate) struct Troupe {
    pub(crate) actors: Vec<Actor>,
    /// Emptied now and then by whoever shows progress.
    pub(crate) tally: Arc<Mutex<Tally>>,
    /// When the schedule began.
    pub(crate) start: Instant,
    pub(crate) last_heard: Instant,
    /// Commands that have been handed out and not answered.
    pub(crate) unanswered: u64,
    /// How many of those are moves, and the sum of the milliseconds in which they were due.
    pending_moves: (u64, u64),
    wheel: Wheel,
    outbox: Outbox,
}

impl Troupe {
    /// Also gives the commands that register the actors.
    pub(crate) fn new(
        mut actors: Vec<Actor>,
        tally: Arc<Mutex<Tally>>,
    ) -> (Self, Vec<pb::Command>) {
        let mut outbox = Outbox::default();
        let wheel = Wheel::new(actors.iter_mut().enumerate().map(|(index, actor)| {
            outbox.actor = index;
            actor.enter(&mut outbox, &mut tally.lock())
        }));
        let (start, last_heard) = (Instant::now(), Instant::now());
        let (unanswered, pending_moves) = Default::default();
        let mut troupe =
            Self { actors, tally, start, last_heard, unanswered, pending_moves, wheel, outbox };
        let entrances = troupe.hand_out();
        (troupe, entrances)
    }

    /// The first millisecond that has not been played.
    pub(crate) fn next_ms(&self) -> u64 {
        self.wheel.next_ms()
    }

    /// The next batch of what is due before millisecond `until`. It may be empty.
    pub(crate) fn due_before(&mut self, until: u64) -> Vec<pb::Command> {
        let mut tally = self.tally.lock();
        while self.wheel.next_ms() < until && self.outbox.commands.len() < BATCH {
            self.outbox.due_ms = self.wheel.next_ms();
            self.wheel.turn(|index, now| {
                self.outbox.actor = index;
                self.actors[index].act(now, &mut self.outbox, &mut tally)
            });
        }
        drop(tally);
        self.hand_out()
    }

    fn hand_out(&mut self) -> Vec<pb::Command> {
        let likely = self.outbox.commands.len().min(BATCH) * 3 / 2;
        let commands = std::mem::replace(&mut self.outbox.commands, Vec::with_capacity(likely));
        self.unanswered += commands.len() as u64;
        let tickets = commands.iter().filter_map(|command| Ticket::of(command.id));
        for ticket in tickets.filter(|ticket| ticket.purpose.is_move()) {
            self.pending_moves = (self.pending_moves.0 + 1, self.pending_moves.1 + ticket.due_ms);
        }
        commands
    }

    /// Takes in replies that have just been read.
    pub(crate) fn hear(&mut self, replies: &[pb::Reply]) {
        self.last_heard = Instant::now();
        let now = self.last_heard.saturating_duration_since(self.start);
        let mut tally = self.tally.lock();
        for reply in replies {
            let ticket = Ticket::of(reply.id).filter(|ticket| ticket.actor < self.actors.len());
            let (Some(ticket), Some(answer), 1..) = (ticket, &reply.answer, self.unanswered) else {
                tally.error("unexpected", 1, "a reply answers nothing that was asked");
                continue;
            };
            self.unanswered -= 1;
            let latency = now.saturating_sub(Duration::from_millis(ticket.due_ms));
            if ticket.purpose == Purpose::Report {
                tally.report_latency.record(latency, 1);
            } else if ticket.purpose.is_move() {
                let (count, due) = self.pending_moves;
                self.pending_moves = (count.saturating_sub(1), due.saturating_sub(ticket.due_ms));
                tally.counts.moves += 1;
                tally.latency.record(latency, 1);
            }
            if let Answer::Refusal(refusal) = answer {
                count_refusal(refusal, &mut tally);
            }
            self.actors[ticket.actor].hear(ticket, reply, &mut tally);
        }
    }

    /// The movers among some of the actors, as they are now.
    pub(crate) fn patients(&mut self, indices: impl Iterator<Item = usize>) -> Vec<Patient> {
        let patient = |index: usize| Some(Patient::new(index, self.actors[index].subject()?));
        indices.filter_map(patient).collect()
    }

    /// Counts an audit's findings, and its refusals.
    pub(crate) fn discharge(&mut self, patients: Vec<Patient>, refusals: Vec<pb::Refusal>) {
        let mut tally = self.tally.lock();
        tally.counts.checks += patients.len() as u64;
        refusals.iter().for_each(|refusal| count_refusal(refusal, &mut tally));
        for Patient { index, subject, finding, .. } in patients {
            if let Some(finding) = finding {
                self.actors[index].convict(subject.id(), finding, &mut tally);
            }
        }
    }

    /// Counts the moves that were due before millisecond `end` and never sent. Each has waited at
    /// least until now, and that goes into the latency, so that falling behind cannot flatter it.
    pub(crate) fn count_missed(&mut self, end: u64) {
        /// A mover's missed moves are recorded in at most this many groups.
        const GROUPS: u64 = 16;
        let (now, end) = (self.start.elapsed().as_secs_f64(), end as f64 / 1000.0);
        let mut tally = self.tally.lock();
        for (index, first) in self.wheel.waiting().filter(|&(_, due)| due < end) {
            let Some(period) = self.actors[index].rover().map(|r| r.period()) else { continue };
            let missed = ((end - first) / period).ceil() as u64;
            tally.counts.missed += missed;
            for group in 0..GROUPS {
                let [from, to] = [group, group + 1].map(|n| missed * n / GROUPS);
                let waited = now - first - period * to.saturating_sub(1) as f64;
                tally.latency.record(Duration::from_secs_f64(waited.max(0.0)), to - from);
            }
        }
    }

    /// Counts what was sent and will now never be answered, the moves at their mean wait so far.
    pub(crate) fn count_unanswered(&mut self) {
        let mut tally = self.tally.lock();
        if self.unanswered > 0 {
            tally.error("unanswered", self.unanswered, "a command was never answered");
        }
        let (count, due) = self.pending_moves;
        let mean_due = Duration::from_millis(due.checked_div(count).unwrap_or(0));
        tally.latency.record(self.start.elapsed().saturating_sub(mean_due), count);
    }
}

#[cold]
fn count_refusal(refusal: &pb::Refusal, tally: &mut Tally) {
    tally.error(refusal.reason().as_str_name(), 1, &refusal.message);
}
