//! Reads a stream's batches, and notes when each arrived.
//!
//! A batch waits first for a thread and then behind earlier batches. The first wait is seen by
//! noting when the connection wakes this task, and the second by reading a little ahead.

use std::collections::VecDeque;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::time::Instant;

use footfall_wire::pb;
use futures_util::StreamExt;
use futures_util::task::AtomicWaker;
use parking_lot::Mutex;
use tonic::{Status, Streaming};

/// Reading ahead stops at this many batches. Further ones wait in HTTP/2's window, and then at the
/// sender.
const READ_AHEAD_BATCHES: usize = 64;
/// It also stops at this many commands: a few milliseconds of work.
const READ_AHEAD_COMMANDS: usize = 4096;

pub(super) struct Batch {
    pub(super) world: String,
    pub(super) commands: Vec<pb::Command>,
    pub(super) arrived: Instant,
}

pub(super) struct Arrivals {
    requests: Streaming<pb::StreamRequest>,
    doorbell: Arc<Doorbell>,
    /// Rings `doorbell`.
    waker: Waker,
    queue: VecDeque<Batch>,
    queued_commands: usize,
    /// How the requests ended, once they have.
    end: Option<Result<(), Status>>,
}

/// Passes a wake-up on to the task, and remembers when it came.
#[derive(Default)]
struct Doorbell {
    task: AtomicWaker,
    rung: Mutex<Option<Instant>>,
}

impl Wake for Doorbell {
    fn wake(self: Arc<Self>) {
        self.rung.lock().get_or_insert_with(Instant::now);
        self.task.wake();
    }
}

impl Arrivals {
    pub(super) fn new(requests: Streaming<pb::StreamRequest>) -> Self {
        let doorbell = Arc::<Doorbell>::default();
        let waker = Waker::from(doorbell.clone());
        Self { requests, doorbell, waker, queue: VecDeque::new(), queued_commands: 0, end: None }
    }

    /// The next batch, or `None` when the caller has sent its last.
    pub(super) fn poll(&mut self, task: &Context<'_>) -> Poll<Result<Option<Batch>, Status>> {
        self.doorbell.task.register(task.waker());
        self.read_ahead();
        match (self.queue.pop_front(), &self.end) {
            (Some(batch), _) => {
                self.queued_commands -= batch.commands.len();
                Poll::Ready(Ok(Some(batch)))
            }
            (None, Some(end)) => Poll::Ready(end.clone().map(|()| None)),
            (None, None) => Poll::Pending,
        }
    }

    fn read_ahead(&mut self) {
        let mut rung = self.doorbell.rung.lock().take();
        while self.end.is_none()
            && self.queue.len() < READ_AHEAD_BATCHES
            && self.queued_commands < READ_AHEAD_COMMANDS
        {
            match self.requests.poll_next_unpin(&mut Context::from_waker(&self.waker)) {
                Poll::Ready(Some(Ok(pb::StreamRequest { world, commands }))) => {
                    let arrived = *rung.get_or_insert_with(Instant::now);
                    self.queued_commands += commands.len();
                    self.queue.push_back(Batch { world, commands, arrived });
                }
                Poll::Ready(Some(Err(status))) => self.end = Some(Err(status)),
                Poll::Ready(None) => self.end = Some(Ok(())),
                Poll::Pending => break,
            }
        }
    }
}
