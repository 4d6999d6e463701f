//! Rules about a summary's numbers, which set the exit status.

use std::str::FromStr;

use serde_json::{Map, Value};

use crate::summary::{Summary, ThresholdResult};

/// Longer signs come first, since they begin with the shorter.
const SIGNS: [(&str, Comparison); 6] = [
    ("<=", f64::le),
    (">=", f64::ge),
    ("==", f64::eq),
    ("<", f64::lt),
    (">", f64::gt),
    ("=", f64::eq),
];

type Comparison = fn(&f64, &f64) -> bool;

/// A rule such as `p99_ms<33`.
#[derive(Clone, Debug)]
pub(crate) struct Threshold {
    key: String,
    sign: &'static str,
    holds: Comparison,
    bound: f64,
}

impl FromStr for Threshold {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let split = |&(sign, holds)| Some((sign, holds, text.split_once(sign)?));
        let (sign, holds, (key, bound)) =
            SIGNS.iter().find_map(split).ok_or("give a rule such as 'p99_ms<33'")?;
        let bound = bound.trim().parse().ok().filter(|bound: &f64| bound.is_finite());
        let bound = bound.ok_or("the bound must be a plain number, as in 'p99_ms<33'")?;
        let key = key.trim().to_lowercase();
        let known = numbers(&Summary { capacity: Some(0), ..Summary::default() });
        if !known.contains_key(&key) {
            let keys: Vec<_> = known.keys().map(String::as_str).collect();
            return Err(format!("{key:?} is not one of {}", keys.join(", ")));
        }
        Ok(Self { key, sign, holds, bound })
    }
}

impl Threshold {
    pub(crate) fn key(&self) -> &str {
        &self.key
    }

    pub(crate) fn check(&self, numbers: &Map<String, Value>) -> ThresholdResult {
        let Self { key, sign, holds, bound } = self;
        let value = numbers.get(key).and_then(Value::as_f64).unwrap_or(f64::NAN);
        ThresholdResult { rule: format!("{key}{sign}{bound}"), value, passed: holds(&value, bound) }
    }
}

/// The figures of a run that a threshold can name.
pub(crate) fn numbers(summary: &Summary) -> Map<String, Value> {
    let Ok(Value::Object(mut fields)) = serde_json::to_value(summary) else { return Map::new() };
    fields.retain(|_, value| value.is_number());
    fields
}

/// Whether a key, or a rule, is about how long the timed commands took.
pub(crate) fn is_latency(key: &str) -> bool {
    ["p50_ms", "p90_ms", "p99_ms", "p999_ms", "max_ms"].iter().any(|it| key.starts_with(it))
}
