//! The memory that callers hold in the server, counted for each of them and for the process.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use footfall_engine::host::Refusal;

use crate::config::Limits;

/// One caller may hold this fraction of a pool.
const CALLERS_TO_FILL: usize = 4;
/// What an entry of a request's lists takes once it is decoded. A command is the largest.
pub(crate) const ENTRY_BYTES: usize = size_of::<footfall_wire::pb::Command>();
/// What a reply takes before it is encoded, however little it says.
pub(crate) const REPLY_SLOT_BYTES: usize = size_of::<footfall_wire::pb::Reply>();

/// A pool for each thing that takes memory, so that none can starve another.
pub(crate) struct BytePools {
    /// Messages that are being read, or whose commands have yet to run.
    pub(crate) requests: Arc<BytePool>,
    /// Responses that are being built, or that their callers have yet to read.
    pub(crate) responses: Arc<BytePool>,
    /// Commands that wait behind searches, with their copies of the world.
    pub(crate) waiting: Arc<BytePool>,
    /// What watchers remember.
    pub(crate) watchers: Arc<BytePool>,
    /// The buffers that open streams keep, each as large as its largest message.
    pub(crate) streams: Arc<BytePool>,
    /// The replies of a large `Execute`, before they are encoded.
    pub(crate) replies: Arc<BytePool>,
}

pub(crate) struct BytePool {
    limit: usize,
    used: AtomicUsize,
    /// The accounts that hold anything.
    holders: AtomicUsize,
}

/// One caller's use of a pool. Clones are the same account.
#[derive(Clone)]
pub(crate) struct ByteAccount(Arc<(Arc<BytePool>, AtomicUsize)>);

/// Bytes that are counted against an account until this is dropped.
pub(crate) struct Charge {
    account: ByteAccount,
    bytes: usize,
}

/// One connection's accounts.
#[derive(Clone)]
pub(crate) struct Caller {
    /// No other connection has it.
    pub(crate) id: u64,
    pub(crate) requests: ByteAccount,
    pub(crate) responses: ByteAccount,
    pub(crate) waiting: ByteAccount,
    pub(crate) streams: ByteAccount,
    pub(crate) replies: ByteAccount,
}

impl BytePools {
    pub(crate) fn new(limits: &Limits) -> Self {
        // A caller always has room for the largest message that it may send or ask for.
        let pool = |largest: usize| {
            let limit = limits.buffered_bytes.max(largest.saturating_mul(CALLERS_TO_FILL));
            Arc::new(BytePool { limit, used: AtomicUsize::new(0), holders: AtomicUsize::new(0) })
        };
        let decoded = limits.batch_entries.saturating_mul(ENTRY_BYTES);
        let request = limits.message_bytes.saturating_mul(3).saturating_add(decoded);
        Self {
            requests: pool(request),
            responses: pool(limits.response_bytes),
            waiting: pool(0),
            watchers: pool(0),
            streams: pool(request),
            replies: pool(limits.batch_entries.saturating_mul(REPLY_SLOT_BYTES)),
        }
    }

    pub(crate) fn caller(&self, id: u64) -> Caller {
        let [requests, responses, waiting, streams, replies] =
            [&self.requests, &self.responses, &self.waiting, &self.streams, &self.replies]
                .map(ByteAccount::new);
        Caller { id, requests, responses, waiting, streams, replies }
    }

    /// What each holds, in the order of the fields.
    pub(crate) fn used(&self) -> [usize; 6] {
        [
            &self.requests,
            &self.responses,
            &self.waiting,
            &self.watchers,
            &self.streams,
            &self.replies,
        ]
        .map(|pool| pool.used.load(Relaxed))
    }
}

impl ByteAccount {
    pub(crate) fn new(pool: &Arc<BytePool>) -> Self {
        Self(Arc::new((Arc::clone(pool), AtomicUsize::new(0))))
    }

    /// How much more it may hold. Even in a full pool it has an even share of one caller's limit, so
    /// others cannot shut it out. Those shares add up to less than three times the pool.
    pub(crate) fn room(&self) -> usize {
        let (pool, used) = (&self.0.0, self.0.1.load(Relaxed));
        let own_limit = pool.limit / CALLERS_TO_FILL;
        let assured = own_limit / (pool.holders.load(Relaxed) + 1);
        let free = pool.limit.saturating_sub(pool.used.load(Relaxed));
        free.min(own_limit.saturating_sub(used)).max(assured.saturating_sub(used))
    }

    /// Whether it holds over three quarters of what it may.
    pub(crate) fn is_nearly_full(&self) -> bool {
        self.0.1.load(Relaxed) > 3 * self.room()
    }

    pub(crate) fn charge(&self, bytes: usize) -> Charge {
        let mut charge = Charge { account: self.clone(), bytes: 0 };
        charge.set(bytes);
        charge
    }

    /// The refusal of something that it has no room for.
    pub(crate) fn refusal(&self) -> Refusal {
        Refusal::Limit { name: "buffered_bytes", limit: self.0.0.limit as u64 }
    }
}

impl Charge {
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn set(&mut self, bytes: usize) {
        let (pool, used) = &*self.account.0;
        let change = bytes.wrapping_sub(std::mem::replace(&mut self.bytes, bytes));
        if change != 0 {
            pool.used.fetch_add(change, Relaxed);
            let before = used.fetch_add(change, Relaxed);
            let holders = usize::from(before == 0)
                .wrapping_sub(usize::from(before.wrapping_add(change) == 0));
            pool.holders.fetch_add(holders, Relaxed);
        }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn callers_that_take_all_they_can_neither_shut_out_another_nor_grow_without_bound() {
        let pools = BytePools::new(&Limits::default());
        let greedy = |_| {
            let account = ByteAccount::new(&pools.waiting);
            account.charge(account.room())
        };
        let few: Vec<_> = (0..7).map(greedy).collect();
        assert_eq!(ByteAccount::new(&pools.waiting).room(), 8 << 20);
        let many: Vec<_> = (0..16_384).map(greedy).collect();
        assert!(pools.used()[2] < 4 * Limits::default().buffered_bytes);
        drop((few, many));
        assert_eq!((pools.used(), pools.waiting.holders.load(Relaxed)), ([0; 6], 0));
    }
}
