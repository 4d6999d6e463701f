//! The schedule: who is due in which millisecond.

/// Slots in a lap. Whoever is due later waits in its slot for the right lap.
const SLOTS: usize = 1024;
/// Turns of other actors that last as long as a read from memory.
pub(crate) const LOOK_AHEAD: usize = 3;

/// A timing wheel. Once its slots have grown, it allocates nothing.
pub(crate) struct ActorSchedule {
    /// An actor, and the second at which it is due.
    slots: Vec<Vec<(usize, f64)>>,
    spare: Vec<(usize, f64)>,
    next_ms: u64,
}

impl ActorSchedule {
    /// A schedule in which the `n`th actor is first due at the `n`th of `firsts`, in seconds.
    pub(crate) fn new(firsts: impl Iterator<Item = f64>) -> Self {
        let mut schedule = Self { slots: vec![Vec::new(); SLOTS], spare: Vec::new(), next_ms: 0 };
        for (actor, due) in firsts.enumerate() {
            schedule.slots[slot(millisecond(due))].push((actor, due));
        }
        schedule
    }

    /// The first millisecond that has not been run.
    pub(crate) fn next_ms(&self) -> u64 {
        self.next_ms
    }

    /// Runs one millisecond. `act` is told who is due and when, and says when that one is next.
    /// It is also told who comes a few turns later, to fetch from memory meanwhile.
    pub(crate) fn advance(&mut self, mut act: impl FnMut(usize, f64, Option<usize>) -> f64) {
        let now = self.next_ms;
        std::mem::swap(&mut self.spare, &mut self.slots[slot(now)]);
        for (turn, &(actor, mut due)) in self.spare.iter().enumerate() {
            while millisecond(due) <= now {
                due = act(actor, due, self.spare.get(turn + LOOK_AHEAD).map(|later| later.0));
            }
            self.slots[slot(millisecond(due))].push((actor, due));
        }
        self.spare.clear();
        self.next_ms += 1;
    }

    /// Everyone, and when each is next due.
    pub(crate) fn waiting(&self) -> impl Iterator<Item = (usize, f64)> {
        self.slots.iter().flatten().copied()
    }
}

fn millisecond(seconds: f64) -> u64 {
    (seconds * 1000.0) as u64
}

fn slot(millisecond: u64) -> usize {
    (millisecond % SLOTS as u64) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_actor_keeps_its_own_rate_whether_above_a_slot_or_beyond_a_lap() {
        let periods = [0.0004, 1.0 / 30.0, 1.024, 2.5];
        let mut schedule = ActorSchedule::new(periods.iter().map(|period| period / 2.0));
        let mut turns = [0; 4];
        for now in 0..10_000 {
            schedule.advance(|actor, due, _| {
                assert_eq!(millisecond(due), now);
                turns[actor] += 1;
                due + periods[actor]
            });
        }
        assert_eq!(turns, [25_000, 300, 10, 4]);
    }
}
