//! Counts how far a replay's answers agree with the recorded results.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use serde_json::Value;

use crate::compare::{Difference, difference, exact_difference};
use crate::line::{Entry, Mark};

/// How many of some queries agreed. Displays as `8/9 = 88.888%`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Those that did.
    pub agreed: u64,
    /// All of them.
    pub total: u64,
}

impl Tally {
    /// Whether at least `percent` agreed, as is true of none at all.
    pub fn reaches(self, percent: f64) -> bool {
        100.0 * self.agreed as f64 >= percent * self.total as f64
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rounded down, so that 100.000% means every query.
        let thousandths = (self.agreed * 100_000).checked_div(self.total).unwrap_or(100_000);
        let (whole, part) = (thousandths / 1000, thousandths % 1000);
        write!(f, "{}/{} = {whole}.{part:03}%", self.agreed, self.total)
    }
}

/// A replay's agreement so far. Displays as a summary, a line for each count.
#[derive(Clone, Debug, Default)]
pub struct Score {
    exact: bool,
    scored: Tally,
    fragile: Tally,
    defect: Tally,
    misses_by_field: BTreeMap<String, u64>,
}

impl Score {
    /// With `exact`, an answer agrees only if it has the very bits that were recorded.
    pub fn new(exact: bool) -> Self {
        Self { exact, ..Self::default() }
    }

    /// Counts the JSON `answer` to an entry, if that has a result. Returns a miss that is scored.
    pub fn add(&mut self, entry: &Entry, answer: &str) -> Option<Difference> {
        let miss = self.miss(entry.result.as_deref()?, answer);
        let tally = match entry.mark {
            Mark::Scored => &mut self.scored,
            Mark::Fragile => &mut self.fragile,
            Mark::Defect => &mut self.defect,
        };
        tally.total += 1;
        tally.agreed += u64::from(miss.is_none());
        let miss = miss.filter(|_| entry.mark == Mark::Scored)?;
        *self.misses_by_field.entry(miss.field.clone()).or_default() += 1;
        Some(miss)
    }

    /// The queries that count: those not marked fragile or defect.
    pub fn scored(&self) -> Tally {
        self.scored
    }

    fn miss(&self, recorded: &str, answer: &str) -> Option<Difference> {
        if recorded == answer {
            return None;
        }
        let [expected, actual] =
            [recorded, answer].map(|json| serde_json::from_str(json).unwrap_or(Value::Null));
        difference(&expected, &actual)
            .or_else(|| self.exact.then(|| exact_difference(&expected, &actual))?)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields: Vec<_> = self.misses_by_field.iter().collect();
        fields.sort_by_key(|&(_, count)| Reverse(count));
        if !fields.is_empty() {
            let counts: Vec<_> = fields.iter().map(|(field, n)| format!("{field} {n}")).collect();
            writeln!(f, "misses by first differing field: {}", counts.join(", "))?;
        }
        for (group, Tally { agreed, total }) in [("fragile", self.fragile), ("defect", self.defect)]
        {
            if total > 0 {
                writeln!(f, "{group} (not scored): {agreed}/{total} agree")?;
            }
        }
        match (self.scored.total, self.exact) {
            (0, _) => write!(f, "no recorded results to compare with"),
            (_, true) => write!(f, "identical: {}", self.scored),
            (_, false) => write!(f, "agreement: {}", self.scored),
        }
    }
}
