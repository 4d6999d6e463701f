//! Which job has the next slot: fairly between worlds, then between kinds of work, then between owners.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::Duration;

/// Time that was used this many seconds ago counts for 1/e as much.
const MEMORY: f64 = 2.0;
/// Jobs of one kind that may have begun and not ended, in one world. Each holds a thread.
const BEGUN_IN_A_WORLD: usize = 64;
/// The same in all worlds. The four kinds together leave threads of the pool's 512 for other uses.
const BEGUN: usize = 112;
/// An owner who has of late had a large job begins another only while fewer than these have begun, in
/// its world and in all. The other places are kept for everyone else.
const BEGUN_BEFORE_HEAVY: [usize; 2] = [16, 40];
/// How long a large job counts against its owner.
const HEAVY_FOR: Duration = Duration::from_secs(60);
/// A job is large past this much time. A search takes memory as it goes, so only a few grow large at once.
const LARGE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum WorkKind {
    /// The ticks of the service's clock.
    Tick,
    /// A player's report, and its commands behind that.
    Search,
    /// A long command, or a survey.
    Request,
    Watch,
}

/// Whose time a job takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Share {
    /// The world's epoch.
    pub(crate) world: u64,
    pub(crate) kind: WorkKind,
    /// A mover or a connection. One owner's jobs have their turns oldest first.
    pub(crate) owner: u64,
}

/// A job, as the queue knows it.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    share: Share,
    number: u64,
    /// `None` until its first slice has ended.
    used: Option<Duration>,
}

/// A world, a kind of work in it, or an owner of that.
type Level = (u64, Option<WorkKind>, Option<u64>);

/// An owner's use of time in millionths, the number of its oldest job, and the owner.
type Turn = (Option<i64>, u64, u64);

pub(super) struct Queue<T> {
    waiting: HashMap<Share, BTreeMap<u64, (Ticket, T)>>,
    /// The owners whose oldest waiting job has begun. There are only so many such jobs.
    paused: HashSet<Share>,
    /// The other owners that wait, in the order of their turns, by world and kind.
    new: HashMap<(u64, WorkKind), BTreeSet<Turn>>,
    turns: HashMap<Share, Turn>,
    /// The logarithm of the time used, with each slice weighted by e^(its time / `MEMORY`). So the
    /// order of any two is right at any moment, and nothing need be aged.
    used: HashMap<Level, f64>,
    slots: Slots,
    search_slots: Slots,
    /// The jobs that have begun and not ended, by kind, and by world and kind.
    begun: HashMap<(Option<u64>, WorkKind), usize>,
    /// The world of each, by its number.
    large_searches: HashMap<u64, u64>,
    /// When each owner last ran a large job.
    heavy: HashMap<Share, Duration>,
}

struct Slots {
    taken: usize,
    most: usize,
}

impl Share {
    fn levels(self) -> [Level; 3] {
        let Self { world, kind, owner } = self;
        [(world, None, None), (world, Some(kind), None), (world, Some(kind), Some(owner))]
    }

    fn groups(self) -> [(Option<u64>, WorkKind); 2] {
        [(None, self.kind), (Some(self.world), self.kind)]
    }
}

impl Ticket {
    pub(super) fn new(share: Share, number: u64) -> Self {
        Self { share, number, used: None }
    }

    fn is_search(&self) -> bool {
        self.share.kind == WorkKind::Search
    }

    fn is_large_search(&self) -> bool {
        self.is_search() && self.used > Some(LARGE)
    }
}

impl<T> Queue<T> {
    pub(super) fn new(slots: usize, searches: usize) -> Self {
        let (waiting, paused, new, turns, used, begun, large_searches, heavy) = Default::default();
        let [slots, search_slots] =
            [slots.max(searches), searches].map(|most| Slots { taken: 0, most });
        Self {
            waiting,
            paused,
            new,
            turns,
            used,
            slots,
            search_slots,
            begun,
            large_searches,
            heavy,
        }
    }

    pub(super) fn push(&mut self, ticket: Ticket, job: T) {
        self.waiting.entry(ticket.share).or_default().insert(ticket.number, (ticket, job));
        self.index(ticket.share);
    }

    /// Puts an owner in its place, after a change to its jobs or to its use of time.
    fn index(&mut self, share: Share) {
        let group = (share.world, share.kind);
        self.paused.remove(&share);
        if let (Some(turn), Some(turns)) = (self.turns.remove(&share), self.new.get_mut(&group)) {
            turns.remove(&turn);
        }
        match self.oldest(&share).copied() {
            Some(Ticket { used: Some(_), .. }) => drop(self.paused.insert(share)),
            Some(Ticket { number, .. }) => {
                let used = self.used.get(&share.levels()[2]).map(|used| (used * 1e6) as i64);
                self.turns.insert(share, (used, number, share.owner));
                self.new.entry(group).or_default().insert((used, number, share.owner));
            }
            None => {}
        }
    }

    fn oldest(&self, share: &Share) -> Option<&Ticket> {
        Some(&self.waiting.get(share)?.first_key_value()?.1.0)
    }

    /// The jobs among which the next is chosen: the paused ones, and the first new one of each world and
    /// kind. A few more of those are offered, as an owner of large jobs may have to wait.
    fn candidates(&self) -> impl Iterator<Item = &Ticket> {
        const NEW: usize = 8;
        let new = self.new.iter().flat_map(|(&(world, kind), turns)| {
            turns.iter().take(NEW).map(move |&(.., owner)| Share { world, kind, owner })
        });
        self.paused.iter().copied().chain(new).filter_map(|share| self.oldest(&share))
    }

    /// Gives a free slot to the job whose turn it is. One more slot is kept for the first slice of a tick
    /// that is likely to be short, since a late tick loses its time for good.
    pub(super) fn pop(&mut self) -> Option<(Ticket, T)> {
        if self.slots.taken > self.slots.most {
            return None;
        }
        let has_slot = |ticket: &&Ticket| {
            self.slots.taken < self.slots.most
                || ticket.share.kind == WorkKind::Tick
                    && ticket.used.is_none()
                    && !self.heavy.contains_key(&ticket.share)
        };
        let rank = |ticket: &Ticket| {
            (ticket.share.levels().map(|level| self.used.get(&level).copied()), ticket.number)
        };
        let ranked = self
            .candidates()
            .filter(has_slot)
            .filter(|ticket| self.may_run(ticket))
            .map(|ticket| (rank(ticket), *ticket));
        let (_, ticket) = ranked.reduce(|best, next| if next.0 < best.0 { next } else { best })?;
        let (_, job) = self.take(&ticket)?;
        self.occupy(&ticket);
        Some((ticket, job))
    }

    /// Takes out a job that is no longer wanted. One that has begun is given a slot to end in, even if
    /// none is free.
    pub(super) fn withdraw(&mut self, ticket: &Ticket) -> Option<T> {
        let (ticket, job) = self.take(ticket)?;
        if ticket.used.is_some() {
            self.occupy(&ticket);
        }
        Some(job)
    }

    /// Frees the slot of a job that has had it for `slice`.
    pub(super) fn release(&mut self, ticket: &mut Ticket, slice: Duration, now: Duration) {
        self.slots.taken -= 1;
        self.search_slots.taken -= usize::from(ticket.is_search());
        ticket.used = Some(ticket.used.unwrap_or_default() + slice);
        if ticket.used > Some(LARGE) {
            self.heavy.insert(ticket.share, now);
        }
        let added = slice.as_secs_f64().max(f64::MIN_POSITIVE).ln() + now.as_secs_f64() / MEMORY;
        for level in ticket.share.levels() {
            let sum = |old: &mut f64| *old = old.max(added) + (-(*old - added).abs()).exp().ln_1p();
            self.used.entry(level).and_modify(sum).or_insert(added);
        }
        self.index(ticket.share);
    }

    /// Notes that a job has ended, once it has been released.
    pub(super) fn end(&mut self, ticket: &Ticket) {
        for group in ticket.share.groups() {
            self.begun.entry(group).and_modify(|count| *count -= 1);
        }
        self.large_searches.remove(&ticket.number);
    }

    pub(super) fn jobs(&self) -> usize {
        self.slots.taken + self.waiting.values().map(BTreeMap::len).sum::<usize>()
    }

    pub(super) fn forget_idle(&mut self, now: Duration) {
        /// Seconds.
        const NEGLIGIBLE: f64 = 1e-5;
        self.used.retain(|_, used| *used > NEGLIGIBLE.ln() + now.as_secs_f64() / MEMORY);
        self.new.retain(|_, turns| !turns.is_empty());
        self.begun.retain(|_, count| *count > 0);
        self.heavy.retain(|_, last| now < *last + HEAVY_FOR);
    }

    fn may_run(&self, ticket: &Ticket) -> bool {
        let [all, own] =
            ticket.share.groups().map(|group| self.begun.get(&group).copied().unwrap_or(0));
        let may_begin = || {
            let is_heavy = own > 0 && self.heavy.contains_key(&ticket.share);
            let [most_own, most] =
                if is_heavy { BEGUN_BEFORE_HEAVY } else { [BEGUN_IN_A_WORLD, BEGUN] };
            all < most && own < most_own
        };
        let may_grow = || {
            self.large_searches.contains_key(&ticket.number)
                || self.large_searches.len() <= self.search_slots.most
                || !self.large_searches.values().any(|&world| world == ticket.share.world)
        };
        (ticket.used.is_some() || may_begin())
            && (!ticket.is_search() || self.search_slots.taken < self.search_slots.most)
            && (!ticket.is_large_search() || may_grow())
    }

    fn take(&mut self, ticket: &Ticket) -> Option<(Ticket, T)> {
        let jobs = self.waiting.get_mut(&ticket.share)?;
        let taken = jobs.remove(&ticket.number);
        if jobs.is_empty() {
            self.waiting.remove(&ticket.share);
        }
        self.index(ticket.share);
        taken
    }

    fn occupy(&mut self, ticket: &Ticket) {
        self.slots.taken += 1;
        self.search_slots.taken += usize::from(ticket.is_search());
        if ticket.used.is_none() {
            for group in ticket.share.groups() {
                *self.begun.entry(group).or_default() += 1;
            }
        }
        if ticket.is_large_search() {
            self.large_searches.insert(ticket.number, ticket.share.world);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SLICE: Duration = Duration::from_millis(2);

    /// One slot, and jobs that never end, each named by its owner.
    struct Endless(Queue<u64>, Duration);

    impl Endless {
        fn new() -> Self {
            Self(Queue::new(1, 1), Duration::ZERO)
        }

        fn add(&mut self, world: u64, kind: WorkKind, owner: u64) {
            self.0.push(Ticket::new(Share { world, kind, owner }, owner), owner);
        }

        fn turns(&mut self, count: usize) -> Vec<u64> {
            let turn = |_| {
                let (mut ticket, owner) = self.0.pop().unwrap();
                assert!(self.0.pop().is_none());
                self.1 += SLICE;
                self.0.release(&mut ticket, SLICE, self.1);
                self.0.push(ticket, owner);
                owner
            };
            (0..count).map(turn).collect()
        }
    }

    #[test]
    fn a_world_gets_its_half_however_many_jobs_another_has() {
        let mut queue = Endless::new();
        (0..20).for_each(|owner| queue.add(1, WorkKind::Request, owner));
        queue.add(1, WorkKind::Watch, 50);
        queue.add(2, WorkKind::Watch, 60);
        let turns = queue.turns(400);
        let count = |owner| turns.iter().filter(|&&turn| turn == owner).count();
        assert_eq!([60, 50, 7].map(count), [200, 100, 5]);
    }

    #[test]
    fn a_new_tick_does_not_wait_for_a_slice_to_end() {
        let mut queue = Endless::new();
        queue.add(1, WorkKind::Request, 1);
        assert!(queue.0.pop().is_some());
        queue.add(1, WorkKind::Request, 2);
        queue.add(2, WorkKind::Tick, 3);
        queue.add(3, WorkKind::Tick, 4);
        assert_eq!([(); 2].map(|()| queue.0.pop().map(|(_, owner)| owner)), [Some(3), None]);
    }

    #[test]
    fn a_newcomer_goes_before_those_who_have_had_much_time() {
        let mut queue = Endless::new();
        (0..10).for_each(|owner| queue.add(1, WorkKind::Search, owner));
        queue.turns(400);
        queue.add(1, WorkKind::Search, 99);
        assert_eq!(queue.turns(25), [99; 25]);
    }

    #[test]
    fn only_so_many_jobs_begin_and_only_a_few_searches_grow_large() {
        let mut queue = Endless::new();
        (0..200).for_each(|owner| queue.add(1, WorkKind::Search, owner));
        let owners = |turns: Vec<u64>| turns.into_iter().collect::<HashSet<_>>().len();
        assert_eq!(owners(queue.turns(5000)), BEGUN_IN_A_WORLD);
        assert_eq!(owners(queue.turns(100)), 2);
        queue.add(2, WorkKind::Search, 999);
        queue.turns(5000);
        assert!(queue.turns(10).contains(&999), "another world's large search goes on");
    }

    #[test]
    fn the_choice_is_among_few_however_many_wait() {
        let mut queue = Endless::new();
        (0..20_000).for_each(|owner| queue.add(1, WorkKind::Request, owner));
        assert_eq!(queue.turns(3), [0, 1, 2]);
        queue.turns(1000);
        assert!(queue.0.candidates().count() < 100);
    }

    #[test]
    fn owners_of_large_jobs_leave_places_for_others() {
        let mut queue = Endless::new();
        for owner in 0..200 {
            queue.add(1, WorkKind::Search, owner);
            let (mut ticket, _) = queue.0.pop().unwrap();
            queue.0.release(&mut ticket, 2 * LARGE, Duration::ZERO);
            queue.0.end(&ticket);
        }
        (0..200).for_each(|owner| queue.add(1, WorkKind::Search, owner));
        queue.turns(500);
        queue.add(1, WorkKind::Search, 999);
        assert_eq!(queue.turns(10), [999; 10]);
    }
}
