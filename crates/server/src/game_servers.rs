//! Whether a game server has a stream open in a world.

use std::sync::Arc;

use parking_lot::Mutex;

/// One world's. It holds when the last of them left, in seconds since 1970.
#[derive(Default)]
pub(crate) struct GameServers(Arc<Mutex<Option<f64>>>);

/// Counts as one of them until it is dropped.
pub(crate) struct GameServer(Arc<Mutex<Option<f64>>>);

impl GameServers {
    pub(crate) fn join(&self) -> GameServer {
        GameServer(Arc::clone(&self.0))
    }

    pub(crate) fn are_connected(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    pub(crate) fn left_at(&self) -> Option<f64> {
        *self.0.lock()
    }
}

impl Drop for GameServer {
    fn drop(&mut self) {
        *self.0.lock() = Some(footfall_record::now());
    }
}
