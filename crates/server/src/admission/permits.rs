//! How many calls and streams are in progress.

use std::sync::Arc;

use dashmap::DashMap;
use footfall_engine::host::Refusal;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{Grant, Mover, Role};
use crate::config::Limits;

/// Calls and streams of one game client. It needs one, and a few while it reconnects.
const CLIENT_PERMITS: usize = 16;
/// One permit in this many is kept for game servers, so that no crowd of others locks them out.
const RESERVED_ONE_IN: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CallKind {
    Call,
    Stream,
}

impl CallKind {
    pub(crate) fn of(path: &str) -> Self {
        if path.ends_with("/Stream") || path.ends_with("/Watch") {
            Self::Stream
        } else {
            Self::Call
        }
    }
}

pub(crate) struct CallPermits {
    calls: Pool,
    streams: Pool,
    clients: DashMap<(String, Mover), usize>,
}

struct Pool {
    name: &'static str,
    limit: usize,
    free: Arc<Semaphore>,
}

/// Given back when dropped.
pub(crate) struct CallPermit {
    _permit: OwnedSemaphorePermit,
    client: Option<(Arc<CallPermits>, (String, Mover))>,
}

impl CallPermits {
    pub(crate) fn new(limits: &Limits) -> Self {
        let pool = |name, limit: u16| Pool {
            name,
            limit: limit.into(),
            free: Arc::new(Semaphore::new(limit.into())),
        };
        Self {
            calls: pool("calls", limits.calls.get()),
            streams: pool("streams", limits.streams.get()),
            clients: DashMap::new(),
        }
    }

    pub(crate) fn take(
        self: &Arc<Self>,
        kind: CallKind,
        grant: &Grant,
    ) -> Result<CallPermit, Refusal> {
        let Pool { name, limit, free } = match kind {
            CallKind::Call => &self.calls,
            CallKind::Stream => &self.streams,
        };
        let reserved = if grant.role == Role::Server { 0 } else { limit / RESERVED_ONE_IN };
        let permit = free.clone().try_acquire_owned().ok();
        let _permit = (permit.filter(|_| free.available_permits() >= reserved))
            .ok_or(Refusal::Limit { name, limit: *limit as u64 })?;
        let Some(client) = grant.game_client() else {
            return Ok(CallPermit { _permit, client: None });
        };
        let mut taken = self.clients.entry(client.clone()).or_default();
        if *taken >= CLIENT_PERMITS {
            let (name, limit) = ("a game client's calls", CLIENT_PERMITS as u64);
            return Err(Refusal::Limit { name, limit });
        }
        *taken += 1;
        Ok(CallPermit { _permit, client: Some((self.clone(), client)) })
    }
}

impl Drop for CallPermit {
    fn drop(&mut self) {
        if let Some((permits, client)) = &self.client {
            permits.clients.remove_if_mut(client, |_, taken| {
                *taken -= 1;
                *taken == 0
            });
        }
    }
}
