//! A player's limits and body, with the earlier ones that its client may not have heard the end of.

use serde::{Deserialize, Serialize};

use crate::geometry::shapes::Physique;
use crate::limits::Limits;

/// Earlier states that are kept apart.
const MOST_REMEMBERED: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LimitHistory {
    current: Option<Limits>,
    /// Each with the time at which it ended, oldest first.
    past: Vec<(f64, Limits)>,
}

impl LimitHistory {
    pub(crate) fn current(&self) -> Option<Limits> {
        self.current
    }

    /// The oldest limits are merged, which only ever allows more.
    pub(crate) fn set(&mut self, limits: Limits, time: f64) {
        let old = self.current.replace(limits);
        self.past.extend(old.filter(|&old| old.max(limits) != limits).map(|old| (time, old)));
        if self.past.len() > MOST_REMEMBERED {
            let (_, oldest) = self.past.remove(0);
            self.past[0].1 = self.past[0].1.max(oldest);
        }
    }

    pub(crate) fn forget_before(&mut self, time: f64) {
        self.past.retain(|&(ended, _)| ended >= time);
    }

    /// The highest limits that have held at any time after `since`.
    pub(crate) fn highest_since(&self, since: f64) -> Option<Limits> {
        let past = self.past.iter().filter(|&&(ended, _)| ended >= since);
        Some(past.fold(self.current?, |all, &(_, past)| all.max(past)))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PhysiqueHistory {
    current: Option<Physique>,
    /// As the limits' are.
    past: Vec<(f64, Physique)>,
}

impl PhysiqueHistory {
    /// Notes the body that the player has, since `changed` if it is a new one.
    pub(crate) fn note(&mut self, physique: Physique, changed: impl FnOnce() -> f64) {
        if let Some(old) = self.current.replace(physique).filter(|&old| old != physique) {
            self.past.retain(|&(_, past)| past != old && past != physique);
            self.past.push((changed(), old));
            if self.past.len() > MOST_REMEMBERED {
                // The oldest is the one that may have got it to where it is.
                self.past.remove(1);
            }
        }
    }

    pub(crate) fn has_any_before(&self, time: f64) -> bool {
        self.past.iter().any(|&(ended, _)| ended < time)
    }

    pub(crate) fn forget_before(&mut self, time: f64) {
        self.past.retain(|&(ended, _)| ended >= time);
    }

    /// The earlier bodies, the newest first.
    pub(crate) fn past(&self) -> impl Iterator<Item = &Physique> {
        self.past.iter().rev().map(|(_, physique)| physique)
    }
}
