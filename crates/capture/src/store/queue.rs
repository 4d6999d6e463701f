//! The bounded queue between the threads that carry out commands and the one that writes them.

use std::time::Duration;

use footfall_engine::host::{Command, Recorder, Reply, Request};
use parking_lot::{Condvar, Mutex};

use super::Settings;

/// Generous sizes of the parts of a line, in bytes, for judging how full the queue and the file are
/// without holding up a command to write it.
const LINE_BYTES: usize = 1200;
const OBJECT_BYTES: usize = 1000;
const PLAYER_BYTES: usize = 8000;
const ID_BYTES: usize = 24;
/// How often the writer collects what has come, which is also about what a crash loses.
const COLLECTION_PERIOD: Duration = Duration::from_millis(50);

/// A command that waits to be written.
pub(super) struct QueuedCommand {
    pub(super) segment: u64,
    pub(super) request: Request,
    pub(super) reply: Reply,
    /// Commands lost just before it.
    pub(super) lost: u64,
    /// What it counts for, in bytes.
    pub(super) weight: u64,
}

/// All that has come since the writer last asked.
pub(super) struct Collection {
    pub(super) commands: Vec<QueuedCommand>,
    /// Whether nothing will follow.
    pub(super) is_last: bool,
}

pub(super) struct Queue {
    file_bytes: u64,
    queue_bytes: u64,
    state: Mutex<State>,
    closing: Condvar,
}

#[derive(Default)]
struct State {
    commands: Vec<QueuedCommand>,
    /// The weight of what is queued or being written.
    unwritten: u64,
    segment: u64,
    /// The length of the segment's file, with its unwritten lines by their weight.
    segment_bytes: u64,
    /// Commands lost since the last that was queued.
    lost: u64,
    closed: bool,
}

impl Queue {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            file_bytes: settings.file_bytes,
            queue_bytes: settings.queue_bytes,
            state: Mutex::new(State { segment: 1, ..State::default() }),
            closing: Condvar::new(),
        }
    }

    pub(super) fn close(&self) {
        self.state.lock().closed = true;
        self.closing.notify_all();
    }

    /// Waits for the next collection. Commands never wake the writer, which would cost them a call
    /// to the system.
    pub(super) fn collect(&self) -> Collection {
        let mut state = self.state.lock();
        if !state.closed && state.unwritten <= self.queue_bytes / 4 {
            self.closing.wait_for(&mut state, COLLECTION_PERIOD);
        }
        Collection { commands: std::mem::take(&mut state.commands), is_last: state.closed }
    }

    /// Frees the room of commands of this `weight`, which have added `bytes` to the file of `segment`.
    pub(super) fn written(&self, segment: u64, weight: u64, bytes: u64) {
        let mut state = self.state.lock();
        state.unwritten -= weight;
        if state.segment == segment {
            state.segment_bytes = state.segment_bytes + bytes - weight;
        }
    }

    /// The commands lost since the last that was queued.
    pub(super) fn lost_at_the_end(&self) -> u64 {
        std::mem::take(&mut self.state.lock().lost)
    }
}

impl Recorder for Queue {
    fn segment(&self) -> Option<u64> {
        let mut state = self.state.lock();
        if state.closed || state.unwritten > self.queue_bytes {
            return None;
        }
        if state.segment_bytes > 0 && state.segment_bytes + 2 * LINE_BYTES as u64 > self.file_bytes
        {
            (state.segment, state.segment_bytes) = (state.segment + 1, 0);
        }
        Some(state.segment)
    }

    fn lose(&self) {
        let mut state = self.state.lock();
        state.lost += u64::from(!state.closed);
    }

    fn record(&self, segment: u64, request: Request, reply: Reply) {
        let weight = weight(&request.command, &reply) as u64;
        let mut state = self.state.lock();
        state.unwritten += weight;
        if state.segment == segment {
            state.segment_bytes += weight;
        }
        let lost = std::mem::take(&mut state.lost);
        state.commands.push(QueuedCommand { segment, request, reply, lost, weight });
    }
}

fn weight(command: &Command, reply: &Reply) -> usize {
    LINE_BYTES
        + match (command, reply) {
            (Command::Restore(restore), _) => {
                let shadows: usize = restore.cells.iter().map(|cell| cell.ids.len() + 2).sum();
                let players = restore.objects.iter().filter(|saved| saved.player.is_some()).count();
                (shadows + restore.gone.len() + restore.absent.len()) * ID_BYTES
                    + restore.objects.len() * OBJECT_BYTES
                    + players * PLAYER_BYTES
            }
            (Command::LoadLandblock { objects, .. }, _) => objects.len() * OBJECT_BYTES,
            (_, Reply::Statics(statics)) => statics.len() * OBJECT_BYTES,
            _ => 0,
        }
}
