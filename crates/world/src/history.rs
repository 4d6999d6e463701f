//! The recent past of a landblock's solid objects, which a client may still be seeing.

use std::collections::VecDeque;

use footfall_physics::Obstacle;

/// States that one landblock keeps. An object that never stops moving leaves five a second.
const MOST_KEPT: usize = 4096;
/// Of the states that an object has within one such span of seconds, only the last is kept.
const SPAN: f64 = 0.2;

/// An object as it was before it moved, changed or went.
#[derive(Clone, Debug)]
pub struct Former {
    /// The object.
    pub obstacle: Obstacle,
    /// When it ceased to be so.
    pub until: f64,
}

/// Former states, oldest first.
#[derive(Clone, Default)]
pub struct History {
    states: VecDeque<Former>,
    /// Counts its changes.
    pub revision: u64,
}

impl History {
    /// Whether a state that held from `since` until `now` is worth keeping.
    pub(crate) fn has_lasted(since: f64, now: f64) -> bool {
        (since / SPAN).floor() != (now / SPAN).floor()
    }

    /// Adds a state, and forgets those that ended over `seconds` before it.
    pub(crate) fn push(&mut self, former: Former, seconds: f64) {
        self.forget_before(former.until - seconds);
        if self.states.len() == MOST_KEPT {
            self.states.pop_front();
        }
        self.states.push_back(former);
        self.revision += 1;
    }

    pub(crate) fn forget_before(&mut self, time: f64) {
        while self.states.pop_front_if(|oldest| oldest.until < time).is_some() {}
    }

    pub(crate) fn replace(&mut self, states: Vec<Former>) {
        (self.states, self.revision) = (states.into(), self.revision + 1);
    }

    /// All of them.
    pub fn states(&self) -> impl Iterator<Item = &Former> {
        self.states.iter()
    }

    /// The objects as they were before each change after `time`.
    pub fn since(&self, time: f64) -> Vec<&Obstacle> {
        self.states.iter().filter(|one| one.until > time).map(|one| &one.obstacle).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.states.is_empty()
    }
}
