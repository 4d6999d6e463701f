//! What the followers of one target have in common.

use footfall_physics::{ModelId, ObjectId, Obstacle, Position};
use footfall_walker::SharedRoutes;

use crate::command::Follow;

/// Seconds after which those who found no way look again: the first time, and at most.
const RETRY_AFTER: (f32, f32) = (15.0, 120.0);
/// Metres from a target within which a door that opens is worth a new search.
const NEAR_A_DOOR: f32 = 50.0;

/// Followers with the same key can walk one another's routes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ChaseKey {
    target: ObjectId,
    setup: ModelId,
    /// The bits of the follower's scale, and of the distance to which it is to come.
    sizes: [u32; 2],
    search_moves: Option<u32>,
}

impl ChaseKey {
    pub(crate) fn of(follower: &Obstacle, follow: &Follow) -> Self {
        let &Follow { target, distance, search_moves, .. } = follow;
        let sizes = [follower.profile().scale, distance].map(f32::to_bits);
        Self { target, setup: follower.model().id, sizes, search_moves }
    }
}

#[derive(Default)]
pub(crate) struct Chase {
    pub(crate) routes: SharedRoutes,
    /// Counts the times that those who found no way have been told to look again.
    pub(crate) round: u64,
    /// Where the target is, once a follower has looked in this tick.
    pub(crate) target_at: Option<Position>,
    /// Whether a follower has been found waiting for a way in this tick.
    pub(crate) has_waiters: bool,
    /// Seconds of such waiting in this round, and in the round before.
    waited: (f32, f32),
}

impl Chase {
    /// Forgets what the last tick has noted of its followers.
    pub(crate) fn begin_tick(&mut self, dt: f32) {
        if self.has_waiters {
            self.waited.0 += dt;
        }
        if self.waited.0 >= (self.waited.1 * 2.0).clamp(RETRY_AFTER.0, RETRY_AFTER.1) {
            self.look_again();
        }
        (self.target_at, self.has_waiters, self.routes.is_searching) = (None, false, false);
    }

    pub(crate) fn look_again(&mut self) {
        self.routes.forget_failures();
        (self.round, self.waited) = (self.round + 1, (0.0, self.waited.0));
    }

    pub(crate) fn note_open_door(&mut self, door: &Position) {
        if self.target_at.is_some_and(|at| at.displacement_to(door).length() < NEAR_A_DOOR) {
            self.look_again();
        }
    }
}
