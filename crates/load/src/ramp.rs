//! The search for the most movers that keep within a budget.

/// The first step: few enough for any server.
const FIRST: u32 = 500;
/// The search ends when the answer is known to this share. Runs differ by as much.
const PRECISION: f64 = 0.05;

/// Doubles the movers until a step fails, and then halves the gap.
pub(crate) struct Ramp {
    ceiling: u32,
    /// The most that passed, or 0.
    passed: u32,
    /// The fewest that failed.
    failed: Option<u32>,
}

impl Ramp {
    pub(crate) fn up_to(ceiling: u32) -> Self {
        Self { ceiling, passed: 0, failed: None }
    }

    /// How many to try now, or `None` if the search is over.
    pub(crate) fn next(&self) -> Option<u32> {
        let Some(failed) = self.failed else {
            let more = (2 * self.passed).max(FIRST).min(self.ceiling);
            return (more > self.passed).then_some(more);
        };
        let gap = f64::from(failed - self.passed);
        (gap > (PRECISION * f64::from(failed)).max(1.0)).then_some(self.passed.midpoint(failed))
    }

    pub(crate) fn learn(&mut self, movers: u32, passed: bool) {
        if passed {
            self.passed = movers;
        } else {
            self.failed = Some(movers);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(capacity: u32, ceiling: u32) -> u32 {
        let mut ramp = Ramp::up_to(ceiling);
        while let Some(movers) = ramp.next() {
            ramp.learn(movers, movers <= capacity);
        }
        ramp.passed
    }

    #[test]
    fn a_ramp_ends_within_a_twentieth_below_the_capacity() {
        for capacity in [0, 1, 7, 499, 500, 12_345, 99_999] {
            let found = found(capacity, 100_000);
            assert!(found <= capacity && found * 20 >= capacity * 19, "{found} of {capacity}");
        }
    }

    #[test]
    fn a_ramp_stops_at_its_ceiling() {
        assert_eq!((found(9000, 3000), found(9000, 40)), (3000, 40));
    }
}
