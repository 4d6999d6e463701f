//! The metrics of ticks, walkers and watchers.

use std::time::Duration;

use footfall_engine::host::{Happening, Ticked};
use metrics::{Counter, Gauge, Histogram};

use super::{Buckets, counter, counters, gauge, histogram};

/// From a few bodies, through the lengths of a tick at 60 and at 30 Hz, to a stall that players see.
pub(super) const TICK: Buckets = Buckets(
    "footfall_tick_duration_seconds",
    "Time for one world's tick of the service's clock, when any body is awake.",
    &[1e-4, 1e-3, 4e-3, 8e-3, 0.016, 0.025, 0.033, 0.05, 0.1, 0.5],
);

const WALK_OUTCOMES: [&str; 3] = ["arrived", "unreachable", "blocked"];
const EVENT_KINDS: [&str; 6] = ["collided", "rested", "freed", "trapped", "closed", "halted"];

pub(crate) struct SimulationMetrics {
    tick: Histogram,
    late_ticks: Counter,
    awake: Gauge,
    walking: Gauge,
    planning: Gauge,
    planning_moves: Counter,
    walks: [Counter; WALK_OUTCOMES.len()],
    events: [Counter; EVENT_KINDS.len()],
    pub(crate) watchers: Gauge,
    pub(crate) missed_events: Counter,
}

/// The bodies that are awake, those of them that walk, and those that wait for a route.
#[derive(Clone, Copy, Default)]
pub(crate) struct BodyCounts([u32; 3]);

impl BodyCounts {
    pub(crate) fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + other.0[index]))
    }
}

impl SimulationMetrics {
    pub(super) fn register() -> Self {
        Self {
            tick: histogram(TICK),
            late_ticks: counter("footfall_late_ticks_total", "Ticks that ran into the next one."),
            awake: gauge("footfall_awake_bodies", "Simulated bodies that are not asleep."),
            walking: gauge("footfall_walkers", "Bodies that are on a walk."),
            planning: gauge("footfall_planning_walkers", "Walkers that are waiting for a route."),
            planning_moves: counter(
                "footfall_planning_moves_total",
                "Trial moves that walkers spent on finding routes.",
            ),
            walks: counters(
                "footfall_walks_total",
                "Walks that have ended.",
                ("outcome", WALK_OUTCOMES),
            ),
            events: counters(
                "footfall_simulation_events_total",
                "Events of simulated bodies, other than the ends of walks.",
                ("kind", EVENT_KINDS),
            ),
            watchers: gauge("footfall_watchers", "Watch streams that are open."),
            missed_events: counter(
                "footfall_watch_missed_events_total",
                "Events that were dropped for a watcher that fell behind.",
            ),
        }
    }

    /// Counts what one instance's ticks did, whoever's clock they were on.
    pub(crate) fn count(&self, ticked: &Ticked) -> BodyCounts {
        self.planning_moves.increment(ticked.planning_moves);
        for event in &ticked.events {
            let (names, counters) = match event.what {
                Happening::Ended { .. } => (&WALK_OUTCOMES[..], &self.walks[..]),
                _ => (&EVENT_KINDS[..], &self.events[..]),
            };
            if let Some(index) = names.iter().position(|&name| name == event.what.name()) {
                counters[index].increment(1);
            }
        }
        BodyCounts([ticked.awake, ticked.walking, ticked.planning])
    }

    /// Notes the bodies of all the worlds that the service's clock ticks.
    pub(crate) fn set_bodies(&self, counts: BodyCounts) {
        for (gauge, count) in [&self.awake, &self.walking, &self.planning].iter().zip(counts.0) {
            gauge.set(count);
        }
    }

    /// Notes one world's tick of the service's clock.
    pub(crate) fn ticked(&self, took: Duration, is_late: bool) {
        self.tick.record(took);
        self.late_ticks.increment(is_late.into());
    }
}
