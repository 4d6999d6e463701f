//! Cutting elapsed time into the quanta by which the game advances a body.

use crate::rules::Rules;

/// The game lets time gather until it has this many seconds.
pub const MIN_QUANTUM: f32 = 1.0 / 30.0;
/// ACE's longest quantum, in seconds. Both sets of rules take one of this length whole.
pub const MAX_QUANTUM: f32 = 0.1;
/// The client's longest quantum, in seconds.
const MAX_CLIENT_QUANTUM: f32 = 0.2;
/// A gap of more seconds than this is dropped, not run.
const MAX_GAP: f64 = 2.0;

/// The time that has passed for one body, and has not yet been run.
///
/// ```
/// use footfall_physics::{QuantumClock, Rules};
///
/// let mut clock = QuantumClock::default();
/// assert_eq!(clock.advance(0.03125, &Rules::RETAIL).count(), 0);
/// assert!(clock.advance(0.03125, &Rules::RETAIL).eq([0.0625]));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct QuantumClock {
    /// The seconds carried over to the next advance: at most [`MIN_QUANTUM`].
    pub carried: f64,
}

impl QuantumClock {
    /// Lets `elapsed` seconds pass, and gives the length of each quantum to run now, in order. There
    /// are 20 at most. A time that is negative or NaN counts as none.
    pub fn advance(&mut self, elapsed: f32, rules: &Rules) -> impl Iterator<Item = f32> + use<> {
        let longest = if rules.long_quanta { MAX_CLIENT_QUANTUM } else { MAX_QUANTUM };
        let gap = self.carried + f64::from(elapsed.max(0.0));
        let (mut whole, mut rest) = (0, if gap > MAX_GAP { 0.0 } else { gap });
        while rest > f64::from(longest) {
            (whole, rest) = (whole + 1, rest - f64::from(longest));
        }
        // The client runs a short gap whole, where ACE treats it as a remainder.
        let least = f64::from(MIN_QUANTUM);
        let runs = if rules.long_quanta && whole == 0 { rest >= least } else { rest > least };
        self.carried = if runs { 0.0 } else { rest };
        std::iter::repeat_n(longest, whole).chain(runs.then_some(rest as f32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The quanta of each gap in turn, in whole milliseconds.
    fn cut(gaps: &[f32], rules: Rules) -> Vec<Vec<u32>> {
        let mut clock = QuantumClock::default();
        let millis = |quantum: f32| (quantum * 1000.0).round() as u32;
        gaps.iter().map(|&gap| clock.advance(gap, &rules).map(millis).collect()).collect()
    }

    #[test]
    fn a_short_remainder_is_carried_over() {
        assert_eq!(cut(&[0.42, 0.02], Rules::RETAIL), [vec![200, 200], vec![40]]);
        assert_eq!(cut(&[0.42, 0.02], Rules::ACE), [vec![100; 4], vec![40]]);
    }

    #[test]
    fn a_gap_of_over_two_seconds_is_dropped_with_what_was_carried() {
        assert_eq!(cut(&[2.0], Rules::RETAIL), [[200; 10]]);
        assert_eq!(cut(&[2.0], Rules::ACE), [[100; 20]]);
        for rules in [Rules::RETAIL, Rules::ACE] {
            assert_eq!(cut(&[0.02, 1.99, f32::INFINITY, 0.05], rules), [&[][..], &[], &[], &[50]]);
        }
    }

    #[test]
    fn at_exactly_30_hz_the_client_runs_every_frame_and_ace_every_other() {
        assert_eq!(cut(&[1.0 / 30.0; 2], Rules::RETAIL), [[33], [33]]);
        assert_eq!(cut(&[1.0 / 30.0; 2], Rules::ACE), [vec![], vec![67]]);
    }

    #[test]
    fn time_never_runs_backwards() {
        let gaps = [0.02, -1.0, f32::NAN, 0.02];
        assert_eq!(cut(&gaps, Rules::RETAIL), [&[][..], &[], &[], &[40]]);
    }
}
