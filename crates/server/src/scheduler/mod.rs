//! Runs all long work: searches, walks, ticks, surveys and watchers' news.
//!
//! A job runs on a thread of tokio's blocking pool, but only while it has one of a few slots. Between
//! short pieces of its work it asks its [`Pacer`]. That gives the slot to whoever has had the least
//! time of late, and says when the job's caller has gone. `queue.rs` chooses.

mod queue;

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use footfall_engine::host::Pacer;
use parking_lot::{Condvar, Mutex, MutexGuard};
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use self::queue::{Queue, Ticket};
pub(crate) use self::queue::{Share, WorkKind};

/// How long a job runs before another may have its slot. A change of job costs about 20 µs.
const SLICE: Duration = Duration::from_millis(2);

/// Clones share one queue.
#[derive(Clone)]
pub(crate) struct Scheduler(Arc<Shared>);

struct Shared {
    queue: Mutex<Queue<Waiting>>,
    pool: Handle,
    next_number: AtomicU64,
    started: Instant,
}

type Work = Box<dyn FnOnce(&dyn Pacer) + Send>;

/// A job that has no slot.
enum Waiting {
    New(Arc<Signal>, Work),
    Paused(Arc<Signal>),
}

/// What a job's thread is told.
#[derive(Default)]
struct Signal {
    is_cancelled: AtomicBool,
    /// Set with the queue locked.
    may_go_on: AtomicBool,
    woken: Condvar,
}

/// A job on its thread. Dropping it frees the slot.
struct Running {
    scheduler: Scheduler,
    ticket: Cell<Ticket>,
    signal: Arc<Signal>,
    slice_began: Cell<Instant>,
}

/// Cancels a job when its caller's future is dropped.
struct Cancel<'a> {
    scheduler: &'a Scheduler,
    ticket: Ticket,
    signal: Arc<Signal>,
}

impl Scheduler {
    /// Runs at most `slots` jobs at once, and of those at most `searches` searches.
    pub(crate) fn new(slots: usize, searches: usize) -> Self {
        let (queue, pool) = (Mutex::new(Queue::new(slots, searches)), Handle::current());
        Self(Arc::new(Shared {
            queue,
            pool,
            next_number: AtomicU64::new(0),
            started: Instant::now(),
        }))
    }

    /// Runs `work` on the time of `share`. `None` if it panics, or the runtime is shutting down.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        share: Share,
        work: impl FnOnce(&dyn Pacer) -> T + Send + 'static,
    ) -> Option<T> {
        let (ticket, signal) = (
            Ticket::new(share, self.0.next_number.fetch_add(1, Relaxed)),
            Arc::<Signal>::default(),
        );
        let (sender, result) = oneshot::channel();
        let work = Box::new(move |pacer: &dyn Pacer| _ = sender.send(work(pacer)));
        let _cancel = Cancel { scheduler: self, ticket, signal: Arc::clone(&signal) };
        {
            let mut queue = self.0.queue.lock();
            queue.push(ticket, Waiting::New(signal, work));
            self.fill_slots(&mut queue);
        }
        result.await.ok()
    }

    /// The jobs that have not ended.
    pub(crate) fn jobs(&self) -> usize {
        self.0.queue.lock().jobs()
    }

    /// Forgets the use of those who have had no time for long.
    pub(crate) fn forget_idle(&self) {
        self.0.queue.lock().forget_idle(self.0.started.elapsed());
    }

    fn fill_slots(&self, queue: &mut MutexGuard<Queue<Waiting>>) {
        while let Some((ticket, waiting)) = queue.pop() {
            match waiting {
                Waiting::Paused(signal) => signal.wake(),
                Waiting::New(signal, work) => {
                    let scheduler = self.clone();
                    self.0.pool.spawn_blocking(move || {
                        let (ticket, slice_began) = (Cell::new(ticket), Cell::new(Instant::now()));
                        work(&Running { scheduler, ticket, signal, slice_began });
                    });
                }
            }
        }
    }
}

impl Signal {
    fn wake(&self) {
        self.may_go_on.store(true, Relaxed);
        self.woken.notify_one();
    }
}

impl Running {
    fn give_up_slot(&self, queue: &mut Queue<Waiting>) {
        let (mut ticket, now) = (self.ticket.get(), self.scheduler.0.started.elapsed());
        queue.release(&mut ticket, self.slice_began.get().elapsed(), now);
        self.ticket.set(ticket);
    }

    #[cold]
    fn wait_for_turn(&self) {
        let (Self { scheduler, signal, .. }, mut queue) = (self, self.scheduler.0.queue.lock());
        if signal.is_cancelled.load(Relaxed) {
            return;
        }
        self.give_up_slot(&mut queue);
        queue.push(self.ticket.get(), Waiting::Paused(Arc::clone(signal)));
        scheduler.fill_slots(&mut queue);
        signal.woken.wait_while(&mut queue, |_| !signal.may_go_on.swap(false, Relaxed));
        self.slice_began.set(Instant::now());
    }
}

impl Pacer for Running {
    fn proceed(&self) -> bool {
        if self.slice_began.get().elapsed() >= SLICE {
            self.wait_for_turn();
        }
        !self.signal.is_cancelled.load(Relaxed)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let mut queue = self.scheduler.0.queue.lock();
        self.give_up_slot(&mut queue);
        queue.end(&self.ticket.get());
        self.scheduler.fill_slots(&mut queue);
    }
}

impl Drop for Cancel<'_> {
    fn drop(&mut self) {
        let mut queue = self.scheduler.0.queue.lock();
        self.signal.is_cancelled.store(true, Relaxed);
        let withdrawn = queue.withdraw(&self.ticket);
        if let Some(Waiting::Paused(signal)) = &withdrawn {
            signal.wake();
        }
        // What a job that never began holds is freed with the queue unlocked.
        drop(queue);
    }
}
