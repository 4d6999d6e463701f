//! Commands that may run for a second: explicit ticks and rehearsed walks.

use footfall_engine::host::{Refusal, Reply, Request, Session};
use parking_lot::{Condvar, Mutex};

use crate::state::{State, off_the_reactor};

/// Lets only as many run at once as the server has threads, which also bounds their memory.
#[derive(Default)]
pub(crate) struct LongCommandLimit {
    running: Mutex<usize>,
    ended: Condvar,
}

struct Turn<'a>(&'a LongCommandLimit);

/// Waits for a turn and carries out the command, while other connections go on being served.
#[cold]
pub(crate) fn execute(
    state: &State,
    session: &mut Session,
    request: &Request,
) -> Result<Reply, Refusal> {
    let reply = off_the_reactor(|| {
        let _turn = state.long_commands.wait(state.threads());
        session.execute(request)
    })?;
    if let Reply::Ticked(ticked) = &reply {
        state.metrics.simulation.count(ticked);
    }
    Ok(reply)
}

impl LongCommandLimit {
    fn wait(&self, most: usize) -> Turn<'_> {
        let mut running = self.running.lock();
        self.ended.wait_while(&mut running, |running| *running >= most);
        *running += 1;
        Turn(self)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *self.0.running.lock() -= 1;
        self.0.ended.notify_one();
    }
}
